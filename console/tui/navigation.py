"""The way from any place to any other, and back."""

from dataclasses import dataclass, replace
from functools import partial

from textual.screen import Screen

from console.tui.commands import Command, Handler, Handlers
from console.tui.roster import Roster
from console.tui.stage import Stage
from console.tui.state import ConsoleState
from console.tui.tabs import AGENT_TABS, FLEET_TABS, Tab, tabs_for, tabs_of
from console.tui.widgets.pane import Pane

# Where each kind of link leads: the first view of these tabs.
_TAB_OF = {"page": Tab.WIKI, "yearning": Tab.YEARNINGS, "dream": Tab.DREAMS, "run": Tab.ACTIVITY}


@dataclass(frozen=True)
class Place:
    agent: str | None
    tab: Tab
    view: str | None = None  # its title; "" is the tab's first, and None the one it last showed
    spot: str | None = None  # as that view's `reveal` takes it
    pane: Pane | None = None  # that had the focus


class Navigation:
    def __init__(self, state: ConsoleState, roster: Roster, stage: Stage) -> None:
        self._state = state
        self._roster = roster
        self._stage = stage
        self._trail: list[Place] = []
        self._ahead: list[Place] = []

    @property
    def _screen(self) -> Screen[object]:
        return self._stage.screen

    def handlers(self) -> Handlers:
        tabs = {
            tab.value: Handler(partial(self.to_tab, tab), partial(self._no_tab, tab)) for tab in Tab
        }
        return tabs | {
            Command.VIEW: Handler(partial(self._step_view, 1), self._one_view),
            Command.PREVIOUS_VIEW: Handler(partial(self._step_view, -1), self._one_view),
            Command.NEXT_PANE: Handler(partial(self._step_pane, 1)),
            Command.PREVIOUS_PANE: Handler(partial(self._step_pane, -1)),
            Command.NEXT_AGENT: Handler(partial(self._step_agent, Command.DOWN)),
            Command.PREVIOUS_AGENT: Handler(partial(self._step_agent, Command.UP)),
            Command.BACK: Handler(self._back),
            Command.FORWARD: Handler(self._forward),
            Command.ZOOM: Handler(self._zoom),
            Command.FIND: Handler(self._find, partial(self._no_tab, Tab.WIKI)),
        }

    def _agent_for(self, tab: Tab) -> str | None:
        """From the fleet's tabs, one that needs an agent takes the one under the cursor."""
        live = self._state.live
        if tab not in AGENT_TABS or (tab in FLEET_TABS and not live.agent):
            return None
        return live.agent or self._stage.view.pointed_at() or next(iter(live.agents), None)

    def _no_tab(self, tab: Tab) -> str | None:
        agents = self._state.live.agents
        if not agents:
            return None if tab in tabs_for(self._state) else "There are no agents yet."
        status = agents.get(self._agent_for(tab) or "")
        if status and tab not in tabs_of(status.kind):
            return f"A {status.kind} has no {tab.title} tab."
        return None

    async def to_tab(self, tab: Tab) -> None:
        self._trail.clear()
        view = "" if tab is Tab.ALL_AGENTS else None
        await self.visit(Place(self._agent_for(tab), tab, view))

    async def visit(self, place: Place) -> None:
        state = self._state
        stage = self._stage
        if place.agent != state.live.agent:
            await self._select(place.agent)
        stage.choose(place.tab, place.view)
        await stage.update()
        if pane := stage.view.first_pane:
            pane.take_focus()
        if place.spot:
            stage.view.reveal(place.spot)
        if place.pane and place.pane in stage.view.panes:
            place.pane.take_focus()

    async def _select(self, agent: str | None) -> None:
        live = self._state.live
        if agent and agent not in live.agents:  # it was added a moment ago, or removed
            await live.read_agents()
        live.watch(agent if agent in live.agents else None)
        self._roster.update()

    def _here(self) -> Place:
        view = self._stage.view
        focused = self._screen.focused
        pane = focused if isinstance(focused, Pane) else None
        tab = self._stage.tab or self._stage.wanted
        return Place(self._state.live.agent, tab, view.TITLE, view.spot(), pane)

    async def go(self, target: str) -> None:
        """Follow a link.

        `view:TITLE/SPOT` is another view of this tab, and `here:WHAT` is the view's own to follow.
        `event:N` opens its evidence. `page:`, `yearning:`, `dream:`, `run:` and
        `tab:NAME/TITLE/SPOT` lead elsewhere, and to another agent's with `agent:ID:` before them.
        """
        view = self._stage.view
        kind, _, what = target.partition(":")
        if kind == "view":
            title, _, spot = what.partition("/")
            await self.visit(replace(self._here(), view=title, spot=spot))
        elif kind == "here":
            await view.follow(what)
        elif self._state.is_buyer:
            return
        elif kind == "event":
            view.explain([int(what)], view.page_citing(int(what)))
        else:
            self._trail.append(self._here())
            self._ahead.clear()
            await self.visit(self._place_of(target, None))

    def _place_of(self, target: str, agent: str | None) -> Place:
        kind, _, what = target.partition(":")
        if kind == "agent":
            agent, _, rest = what.partition(":")
            return self._place_of(rest or f"tab:{Tab.OVERVIEW.name}", agent)
        if kind != "tab":
            return Place(agent or self._stage.view.owner, _TAB_OF[kind], "", what)
        name, _, rest = what.partition("/")
        title, _, spot = rest.partition("/")
        return Place(agent or self._agent_for(Tab[name]), Tab[name], title, spot)

    def _one_view(self) -> str | None:
        return "This tab has only one view." if len(self._stage.views) == 1 else None

    async def _step_view(self, step: int) -> None:
        views = self._stage.views
        at = views.index(type(self._stage.view))
        await self.go(f"view:{views[(at + step) % len(views)].TITLE}")

    async def _step_pane(self, step: int) -> None:
        panes = self._stage.view.panes
        if self._roster.in_use:
            panes.insert(0, self._roster)
        focused = self._screen.focused
        at = next((number for number, pane in enumerate(panes) if pane is focused), -step)
        if panes:
            panes[(at + step) % len(panes)].take_focus()

    async def _step_agent(self, command: Command) -> None:
        pane = self._roster if self._roster.in_use else self._stage.view.first_pane
        if pane:
            pane.press(command)

    async def _back(self) -> None:
        on_roster = self._screen.focused is self._roster
        if self._screen.maximized:
            self._screen.minimize()
        elif on_roster and self._roster.filter:
            self._roster.narrow_to("")
        elif on_roster:
            await self._to_all_agents()
        elif self._stage.view.has_filter:
            self._stage.view.back()
        elif self._trail:
            self._ahead.append(self._here())
            await self.visit(self._trail.pop())
        elif not self._stage.view.back():
            await self._up_a_level()

    async def _up_a_level(self) -> None:
        state = self._state
        if type(self._stage.view) is not self._stage.views[0]:
            await self.go("view:")
        elif self._roster.in_use:
            self._roster.take_focus()
        elif self._stage.tab is Tab.ALL_AGENTS:
            state.marked.clear()
            state.only_trouble = False
            state.selection_changed()
        elif not state.is_buyer:
            await self._to_all_agents()

    async def _to_all_agents(self) -> None:
        self._trail.clear()
        await self.visit(Place(None, Tab.ALL_AGENTS, "", self._state.live.agent))

    async def _forward(self) -> None:
        if self._ahead:
            self._trail.append(self._here())
            await self.visit(self._ahead.pop())

    async def _zoom(self) -> None:
        screen = self._screen
        if screen.maximized:
            screen.minimize()
        elif screen.focused:
            screen.maximize(screen.focused, container=False)

    async def _find(self) -> None:
        await self.go(f"tab:{Tab.ALL_AGENTS.name}/Search")
        await self._stage.view.own_handlers[Command.SEARCH].run()
