"""The main screen: the agents and one tab, kept current, and the handler for each key."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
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
from console.tui.dialogs.reader import Reader
from console.tui.feed import SLOW_SECONDS, Feed
from console.tui.jobs import Jobs
from console.tui.layout import Block
from console.tui.live import Live
from console.tui.navigation import Navigation
from console.tui.roster import ALL, Roster
from console.tui.steering import Steering
from console.tui.tabs.tab import Tab
from console.tui.text import clean
from console.tui.widgets.bar import Bar
from console.tui.widgets.pane import Pane
from console.tui.widgets.prompt import Prompt

if TYPE_CHECKING:
    from console.tui.app import Console

NARROW = 110
SHORT = 30
REST_SECONDS = 0.06
READY_SECONDS = 1.0
_WITHIN_A_LIST = ("down", "up", "page_down", "bottom", "next_group", "open")


class Deck(Screen[None]):
    AUTO_FOCUS = ""
    ALLOW_IN_MAXIMIZED_VIEW = "#header, #footer, Prompt"

    def __init__(self, console: "Console") -> None:
        super().__init__()
        self.console = console
        self.caller = console.caller
        self.keys = console.keys
        self.owns_daemon = console.daemon_alive is not None
        self.daemon_starting = console.daemon_alive or (lambda: False)
        self.is_buyer = self.caller.role is Role.BUYER
        self.feeds: list[Feed] = []
        self.live = Live(self.caller, self.feed, self._fleet_changed, self._brain_changed)
        self.jobs = Jobs(self.caller, self.tell, self._jobs_changed, console.crash)
        self.steering = Steering(self)
        self.roster = Roster(self.live, self._agent_moved)
        self.navigation = Navigation(self)
        self.prompt = Prompt()
        self._notice = Label(id="notice")
        self._stage = Vertical(id="stage")
        self._bars = {name: Bar(self._drawer(name), name) for name in ("header", "tabs", "footer")}
        self._tabs: dict[str, Tab] = {}
        self.wanted = "board" if self.is_buyer else "overview"
        self.tab = Tab(self)
        self._opened = asyncio.Event()
        self._staging = asyncio.Lock()
        self._following = self.feed(self._follow)
        self._moved_at = 0.0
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
        return self._opened.is_set() and not busy and self.live.seq >= 0 and self._staged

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
            bar.update()

    def feed(self, read: Callable[[], Awaitable[None]]) -> Feed:
        self.feeds.append(Feed(read, self._troubled, self.console.crash))
        return self.feeds[-1]

    def tell(self, message: str, failed: bool = False) -> None:
        text = "\n".join(map(clean, message.split("\n")))
        self.notify(
            text,
            severity="error" if failed else "information",
            timeout=10 if failed else 5,
            markup=False,
        )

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
        self.notice = (
            f"{state}: {why} Trying again; there is nothing to press."
            if why and self.is_buyer
            else ""
        )
        if why and not self.is_buyer:
            self.notice = f"{state}: {why.rstrip('.')}. Trying again; {self.keys['reboot']} reopens the brain."
        self._notice.update(Content(clean(self.notice)))
        self._notice.display = bool(why)
        if why:
            self.tab.failed()

    def _jobs_changed(self, ended: bool) -> None:
        if self.is_attached and self.app.is_running:
            self._bars["footer"].update()
            if ended:
                self.live.refresh()

    def _fleet_changed(self) -> None:
        self.roster.update()
        if not self._opened.is_set() and (
            len(self.live.agents) == 1 or self.caller.fleet.clock.simulated
        ):
            self.roster.move_to(1)
        self._opened.set()
        self.tab.fleet_changed()
        self._following.ask()
        self.redraw()

    def _brain_changed(self) -> None:
        self.tab.brain_changed()

    def _agent_moved(self) -> None:
        self.live.watch(None if self.roster.current == ALL else self.roster.current)
        self._bars["tabs"].update()
        self._moved_at = time.monotonic()
        self._following.ask()

    async def _follow(self) -> None:
        """Bring the tab to the agent once the cursor rests, with no frame of "Loading…" if it loads quickly."""
        while self.tab.NAME and (rest := self._moved_at + REST_SECONDS - time.monotonic()) > 0:
            await asyncio.sleep(rest)
        if not self._staged:
            try:
                with self.app.batch_update():
                    await self.restage()
                    await self._tab_ready(REST_SECONDS)
            finally:
                self.check_idle()

    @property
    def _staged(self) -> bool:
        return self._tabs.get(self._module()) is self.tab and self.tab.agent == self.live.agent

    def _module(self) -> str:
        if self.is_buyer or self.live.agent:
            return self.wanted
        return (
            "welcome"
            if not self.live.agents
            else "activity"
            if self.wanted == "activity"
            else "morning"
        )

    async def restage(self) -> None:
        async with self._staging:
            name = self._module()
            old = self.tab
            if name not in self._tabs:
                self._tabs[name] = getattr(
                    import_module(f"console.tui.tabs.{name}"), name.capitalize()
                )(self)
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

    # Keys

    def focus_on(self, pane: Pane | None) -> None:
        if self.maximized not in (None, pane):
            self.minimize()
        if pane is self.roster:
            self.roster.display = True
        self.set_focus(pane, scroll_visible=False)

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
            with suppress(
                TimeoutError
            ):  # a key typed while it starts is meant for the agents that are about to show
                await asyncio.wait_for(self._opened.wait(), SLOW_SECONDS)
        if self.focused is self.prompt.input:
            return self.prompt.press(key)
        if command := self.keys.command(key, self.tab.NAME):
            await self.run(command)
        return True

    async def run(self, command: Command) -> None:
        # A key that was typed ahead is meant for what is about to show.
        if self._opened.is_set() and command.name not in (
            "down",
            "up",
            "next_agent",
            "previous_agent",
        ):
            await self.restage()
        own = command in commands.GROUPS.get(self.tab.NAME, ())
        within = (
            command.name in _WITHIN_A_LIST
            and self.focused is not self.roster
            and not self.tab.loaded
        )
        if (own or within) and not command.refusal(self.caller):
            await self._tab_ready(READY_SECONDS)
        if own and not self.tab.ready and not command.refusal(self.caller):
            self.tell("That has not loaded yet.", True)
        elif why := self.obstacle(command):
            self.tell(why, True)
        elif command.name in TABS:
            await self.navigation.to_tab(command.name)
        elif handler := next(
            filter(None, (getattr(o, f"do_{command.name}", None) for o in self._handlers())), None
        ):
            await handler()
        elif isinstance(self.focused, Pane):
            pane = (
                self.tab.reading
                if command.name.endswith("_link") and self.tab.reading
                else self.focused
            )
            self.focus_on(pane)
            pane.press(command.name)
        self._bars["footer"].update()

    async def _tab_ready(self, seconds: float) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not (self.tab.ready or self.notice):
                    await asyncio.sleep(0.005)

    def _handlers(self) -> tuple[object, ...]:
        return self.tab, self.navigation, self.steering
