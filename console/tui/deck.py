"""The main screen: the agents, one tab, and the way from any place to any other and back."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Label

from agents.fleet.action import Caller, Role
from console.tui import chrome, commands
from console.tui.commands import TABS, Command
from console.tui.dialogs.picker import Picker
from console.tui.dialogs.reader import Reader
from console.tui.feed import SLOW_SECONDS, Feed
from console.tui.jobs import Jobs
from console.tui.layout import Block
from console.tui.live import Live
from console.tui.roster import ALL, Roster
from console.tui.steering import Steering
from console.tui.tabs.tab import Tab
from console.tui.text import clean
from console.tui.widgets.bar import Bar
from console.tui.widgets.pane import Pane
from console.tui.widgets.prompt import Prompt

if TYPE_CHECKING:
    from console.tui.app import Console

NARROW, SHORT = 110, 30
_TAB_OF = {"page": "wiki", "yearning": "yearnings", "dream": "dreams", "run": "activity"}


@dataclass(frozen=True)
class Place:
    agent: str | None
    tab: str
    spot: str | None  # as that tab's `reveal` takes it
    pane: Pane | None = None  # that had the focus


class Deck(Screen[None]):
    AUTO_FOCUS = ""
    ALLOW_IN_MAXIMIZED_VIEW = "#header, #footer, Prompt"

    def __init__(self, console: "Console") -> None:
        super().__init__()
        self.console, self.caller, self.keys = console, console.caller, console.keys
        self.owns_daemon, self.daemon_starting = (
            console.daemon_alive is not None,
            console.daemon_alive or (lambda: False),
        )
        self.is_buyer = self.caller.role is Role.BUYER
        self.feeds: list[Feed] = []
        self.live = Live(self.caller, self.feed, self._fleet_changed, self._brain_changed)
        self.jobs = Jobs(self.caller, self.tell, self._jobs_changed, console.crash)
        self.steering, self.roster = Steering(self), Roster(self.live, self._agent_moved)
        self.prompt, self._notice, self._stage = Prompt(), Label(id="notice"), Vertical(id="stage")
        self._bars = {name: Bar(self._drawer(name), name) for name in ("header", "tabs", "footer")}
        self._tabs: dict[str, Tab] = {}
        self._wanted = "board" if self.is_buyer else "overview"
        self.tab = Tab(self)
        self._trail: list[Place] = []
        self._ahead: list[Place] = []
        self._opened, self._staging = asyncio.Event(), asyncio.Lock()
        self.notice = ""

    def _drawer(self, name: str) -> Callable[[int], Text]:
        return lambda width: getattr(chrome, name)(self, width)

    @property
    def narrow(self) -> bool:
        return self.app.size.width < NARROW

    @property
    def settled(self) -> bool:
        """Whether what is on screen is all that has been asked for."""
        busy = self.jobs.running or self._staging.locked() or any(feed.busy for feed in self.feeds)
        return self._opened.is_set() and not busy and self.live.seq >= 0 and self._tabs.get(self._module()) is self.tab

    def compose(self) -> ComposeResult:
        yield self._bars["header"]
        yield self._bars["tabs"]
        with Horizontal(id="body"):
            yield self.roster
            with self._stage:
                yield self._notice
        yield self._bars["footer"]
        yield self.prompt

    def on_mount(self) -> None:
        self._notice.display = False
        self.set_class(self.app.no_color, "colourless")
        self._arrange()
        self.run_worker(self.live.poll())

    async def on_unmount(self) -> None:
        await self.jobs.stop()
        for feed in self.feeds:
            feed.stop()

    def on_resize(self) -> None:
        self._arrange()

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        self._arrange()

    def _arrange(self) -> None:
        self.set_class(self.narrow, "narrow")
        self.set_class(self.app.size.height < SHORT, "short")
        alone = self.is_buyer or self.tab.NAME == ""
        needed = self.focused is self.roster or self.prompt.returns_to is self.roster
        self.roster.display = not alone and (needed or not self.narrow)
        self._bars["tabs"].display = not alone
        self.redraw()

    def redraw(self) -> None:
        for bar in self._bars.values():
            bar.refresh()

    def feed(self, read: Callable[[], Awaitable[None]]) -> Feed:
        self.feeds.append(Feed(read, self._troubled, self.console.crash))
        return self.feeds[-1]

    def tell(self, message: str, failed: bool = False) -> None:
        text = "\n".join(map(clean, message.split("\n")))
        self.notify(text, severity="error" if failed else "information", timeout=10 if failed else 5, markup=False)

    def read(self, title: str, fetch: Callable[[Caller], Awaitable[Sequence[Block]]]) -> None:
        """Open a reader on what `fetch` brings."""

        async def work(caller: Caller) -> None:
            blocks = await fetch(caller)
            if self.is_active:
                await self.app.push_screen(Reader(self.keys, title, blocks))

        self.jobs.start("Reading", work)

    # Keeping current

    def _troubled(self) -> None:
        feeds = (self.live.fleet_feed, *self.tab.feeds, self.live.brain_feed)
        why = next((feed.trouble for feed in feeds if feed.trouble), None)
        if why and self.is_buyer:
            why = "Your board cannot be reached just now."  # the reason can name the server's files
        state = "Stale" if self.tab.loaded else "Not loaded"
        self.notice = f"{state}: {why} Trying again; there is nothing to press." if why and self.is_buyer else ""
        if why and not self.is_buyer:
            self.notice = f"{state}: {why.rstrip('.')}. Trying again; {self.keys['reboot']} reopens the brain."
        self._notice.update(Content(clean(self.notice)))
        self._notice.display = bool(why)
        if why:
            self.tab.failed()

    def _jobs_changed(self, ended: bool) -> None:
        if self.is_attached and self.app.is_running:
            self._bars["footer"].refresh()
            if ended:
                self.live.refresh()

    def _fleet_changed(self) -> None:
        self.roster.update()
        if not self._opened.is_set() and (len(self.live.agents) == 1 or self.caller.fleet.clock.simulated):
            self.roster.move_to(1)
        self._opened.set()
        self.tab.fleet_changed()
        self.call_later(self._restage)
        self.redraw()

    def _brain_changed(self) -> None:
        self.tab.brain_changed()

    def _agent_moved(self) -> None:
        self.live.watch(None if self.roster.current == ALL else self.roster.current)
        self.call_later(self._restage)

    def _module(self) -> str:
        if self.is_buyer or self.live.agent:
            return self._wanted
        return "welcome" if not self.live.agents else "activity" if self._wanted == "activity" else "morning"

    async def _restage(self) -> None:
        async with self._staging:
            name, old = self._module(), self.tab
            if name not in self._tabs:
                self._tabs[name] = getattr(import_module(f"console.tui.tabs.{name}"), name.capitalize())(self)
                await self._stage.mount(self._tabs[name])
            self.tab = self._tabs[name]
            if self.tab is old and old.agent == self.live.agent:
                return
            if self.tab is not old:
                self.minimize()
                old.leave()
            self.tab.enter()
            if self.is_buyer or not self.tab.NAME or (old.NAME and self.focused is not self.roster):
                if self.tab is not old and self.focused is not self.prompt.input:
                    self.focus_on(self.tab.home)
            elif not old.NAME:
                self.focus_on(self.tab.home if self.narrow and name == "morning" else self.roster)
            self._troubled()
            self._arrange()

    # Getting about

    def focus_on(self, pane: Pane | None) -> None:
        if self.maximized not in (None, pane):
            self.minimize()
        if pane is self.roster:
            self.roster.display = True
        self.set_focus(pane, scroll_visible=False)

    async def visit(self, place: Place) -> None:
        self._wanted = place.tab
        if place.agent != self.live.agent:
            if self.roster.only_trouble and place.agent not in (None, *self.roster.shown):
                self.roster.only_trouble = False
                self.roster.update()
            self.roster.select(place.agent or ALL)
        await self._restage()
        self.focus_on(self.tab.home)
        if place.spot:
            self.tab.reveal(place.spot)
        if place.pane in self.tab.panes:
            self.focus_on(place.pane)

    def _here(self) -> Place:
        pane = self.focused if isinstance(self.focused, Pane) else None
        return Place(self.live.agent, self._wanted, self.tab.spot(), pane)

    async def go(self, target: str) -> None:
        kind, _, what = target.partition(":")
        if kind == "do":
            await self.run(next(command for command in commands.on(self.tab.NAME) if command.name == what))
        elif kind == "tab":
            await self.tab.follow(what)
        elif self.is_buyer:
            return
        elif kind == "event":
            self.tab.explain([int(what)])
        else:
            self._trail.append(self._here())
            self._ahead.clear()
            agent = what if kind == "agent" else self.tab.owner
            await self.visit(Place(agent, "overview", None) if kind == "agent" else Place(agent, _TAB_OF[kind], what))

    def obstacle(self, command: Command) -> str | None:
        """Why a command cannot be used just now, if it cannot."""
        if why := command.refusal(self.caller):
            return why
        if command.name in TABS and not self.live.agents:
            return "There are no agents yet."
        own = hasattr(self.tab, f"do_{command.name}")
        return self.tab.obstacle(command.name) if own else self.steering.obstacle(command.name)

    async def press(self, key: str) -> bool:
        """Take a key before the focused widget sees it."""
        if not self._opened.is_set() and not self.notice:
            with suppress(TimeoutError):  # a key typed while it starts is meant for the agents that are about to show
                await asyncio.wait_for(self._opened.wait(), SLOW_SECONDS)
        if self.focused is self.prompt.input:
            return self.prompt.press(key)
        if command := self.keys.command(key, self.tab.NAME):
            await self.run(command)
        return True

    async def run(self, command: Command) -> None:
        if self._opened.is_set():
            await self._restage()  # a key that was typed ahead may have changed the agent
        if why := self.obstacle(command):
            self.tell(why, True)
        elif command.name in TABS:
            self._trail.clear()
            whole_fleet = command.name in ("overview", "activity")
            agent = self.live.agent or (None if whole_fleet else self.tab.pointed_at() or next(iter(self.live.agents)))
            await self.visit(Place(agent, command.name, None))
        elif handler := next(filter(None, (getattr(o, f"do_{command.name}", None) for o in self._handlers())), None):
            await handler()
        elif isinstance(self.focused, Pane):
            pane = self.tab.reading if command.name.endswith("_link") and self.tab.reading else self.focused
            self.focus_on(pane)
            pane.press(command.name)
        self._bars["footer"].refresh()

    def _handlers(self) -> tuple[object, ...]:
        return self.tab, self, self.steering

    def _step_pane(self, step: int) -> None:
        panes = [*([] if self.is_buyer or not self.tab.NAME else [self.roster]), *self.tab.panes]
        at = next((n for n, pane in enumerate(panes) if pane is self.focused), -step)
        if panes:
            self.focus_on(panes[(at + step) % len(panes)])

    async def do_next_pane(self) -> None:
        self._step_pane(1)

    async def do_previous_pane(self) -> None:
        self._step_pane(-1)

    async def do_back(self) -> None:
        on_roster = self.focused is self.roster
        if self.maximized:
            self.minimize()
        elif on_roster and self.roster.filter:
            self.roster.narrow_to("")
        elif self._trail:
            self._ahead.append(self._here())
            await self.visit(self._trail.pop())
        elif on_roster:
            self.roster.marked.clear()
            self.roster.only_trouble = False
            self.roster.update()
            self.tab.fleet_changed()
        elif not self.tab.back() and not self.is_buyer and self.tab.NAME:
            self.focus_on(self.roster)

    async def do_forward(self) -> None:
        if self._ahead:
            self._trail.append(self._here())
            await self.visit(self._ahead.pop())

    async def do_zoom(self) -> None:
        if self.maximized:
            self.minimize()
        elif self.focused:
            self.maximize(self.focused, container=False)

    async def do_theme(self) -> None:
        self.app.theme = "light" if self.app.theme == "dark" else "dark"

    async def do_palette(self) -> None:
        await self.app.push_screen(Picker("Commands", chrome.palette(self), self.go))

    async def do_help(self) -> None:
        await self.app.push_screen(Reader(self.keys, "Keys", chrome.help_page(self)))

    async def do_quit(self) -> None:
        self.app.exit()
