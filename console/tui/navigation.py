"""The way from any place to any other, and back."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from console.tui import chrome, commands
from console.tui.dialogs.picker import Picker
from console.tui.dialogs.reader import Reader
from console.tui.roster import ALL
from console.tui.widgets.pane import Pane

if TYPE_CHECKING:
    from console.tui.deck import Deck

_TAB_OF = {"page": "wiki", "yearning": "yearnings", "dream": "dreams", "run": "activity"}


@dataclass(frozen=True)
class Place:
    agent: str | None
    tab: str
    spot: str | None  # as that tab's `reveal` takes it
    pane: Pane | None = None  # that had the focus


class Navigation:
    def __init__(self, deck: "Deck") -> None:
        self._deck = deck
        self._trail: list[Place] = []
        self._ahead: list[Place] = []

    async def to_tab(self, name: str) -> None:
        """From All agents, a tab that needs one agent takes the one under the cursor."""
        deck = self._deck
        agent = self._deck.live.agent
        if not agent and name not in ("overview", "activity"):
            agent = deck.tab.pointed_at() or next(iter(deck.live.agents))
        self._trail.clear()
        await self.visit(Place(agent, name, None))

    async def visit(self, place: Place) -> None:
        deck = self._deck
        deck.wanted = place.tab
        if place.agent != deck.live.agent:
            if deck.roster.only_trouble and place.agent not in (None, *deck.roster.shown):
                deck.roster.only_trouble = False
                deck.roster.update()
            deck.roster.select(place.agent or ALL)
        await deck.restage()
        deck.focus_on(deck.tab.home)
        if place.spot:
            deck.tab.reveal(place.spot)
        if place.pane in deck.tab.panes:
            deck.focus_on(place.pane)

    def _here(self) -> Place:
        deck = self._deck
        pane = deck.focused if isinstance(deck.focused, Pane) else None
        return Place(deck.live.agent, deck.wanted, deck.tab.spot(), pane)

    async def go(self, target: str) -> None:
        deck = self._deck
        kind, _, what = target.partition(":")
        if kind == "do":
            await deck.run(
                next(command for command in commands.on(deck.tab.NAME) if command.name == what)
            )
        elif kind == "tab":
            await deck.tab.follow(what)
        elif deck.is_buyer:
            return
        elif kind == "event":
            deck.tab.explain([int(what)])
        else:
            self._trail.append(self._here())
            self._ahead.clear()
            agent = what if kind == "agent" else deck.tab.owner
            await self.visit(
                Place(agent, "overview", None)
                if kind == "agent"
                else Place(agent, _TAB_OF[kind], what)
            )

    def _step_pane(self, step: int) -> None:
        deck = self._deck
        panes = [*([] if deck.is_buyer or not deck.tab.NAME else [deck.roster]), *deck.tab.panes]
        at = next((n for n, pane in enumerate(panes) if pane is deck.focused), -step)
        if panes:
            deck.focus_on(panes[(at + step) % len(panes)])

    async def do_next_pane(self) -> None:
        self._step_pane(1)

    async def do_previous_pane(self) -> None:
        self._step_pane(-1)

    async def do_back(self) -> None:
        deck = self._deck
        on_roster = deck.focused is deck.roster
        if deck.maximized:
            deck.minimize()
        elif on_roster and deck.roster.filter:
            deck.roster.narrow_to("")
        elif self._trail:
            self._ahead.append(self._here())
            await self.visit(self._trail.pop())
        elif on_roster:
            deck.roster.marked.clear()
            deck.roster.only_trouble = False
            deck.roster.update()
            deck.tab.fleet_changed()
        elif not deck.tab.back() and not deck.is_buyer and deck.tab.NAME:
            deck.focus_on(deck.roster)

    async def do_forward(self) -> None:
        if self._ahead:
            self._trail.append(self._here())
            await self.visit(self._ahead.pop())

    async def do_zoom(self) -> None:
        deck = self._deck
        if deck.maximized:
            deck.minimize()
        elif deck.focused:
            deck.maximize(deck.focused, container=False)

    async def do_theme(self) -> None:
        self._deck.app.theme = "light" if self._deck.app.theme == "dark" else "dark"

    async def do_palette(self) -> None:
        await self._deck.app.push_screen(Picker("Commands", chrome.palette(self._deck), self.go))

    async def do_help(self) -> None:
        deck = self._deck
        await deck.app.push_screen(Reader(deck.keys, "Keys", chrome.help_page(deck)))

    async def do_quit(self) -> None:
        self._deck.app.exit()
