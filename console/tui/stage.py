"""The part of the screen that shows one view of one tab, and says when that view is stale."""

import asyncio
from contextlib import suppress

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import Label

from console.tui.commands import Command
from console.tui.state import ConsoleState
from console.tui.tabs import Tab, Views, tabs_for
from console.tui.text import ACCENT, MUTED, clean, link, say
from console.tui.views.view import View
from console.tui.widgets.bar import Bar


class Stage(Vertical):
    def __init__(self, state: ConsoleState) -> None:
        super().__init__(id="stage")
        self._state = state
        self.wanted = Tab.ALL_AGENTS
        self.tab: Tab | None = None  # the one on screen
        self.view = View(state)
        self.notice = ""
        self.switcher = Bar(self._draw_views, "views")
        self.switcher.display = False
        self._notice = Label(id="notice")
        self._notice.display = False
        self._noticed = ""
        self._views: dict[type[View], View] = {}
        self._chosen: dict[Tab, str] = {}  # the title of the view that each tab last showed
        self._changing = asyncio.Lock()

    def compose(self) -> ComposeResult:
        yield self.switcher
        yield self._notice

    def _available(self) -> tuple[Tab, Views]:
        """Find the wanted tab and its views, or the first tab if this agent lacks that one."""
        tabs = tabs_for(self._state)
        tab = self.wanted if self.wanted in tabs else next(iter(tabs))
        return tab, tabs[tab]()

    @property
    def views(self) -> Views:
        return self._available()[1]

    def _due(self) -> tuple[Tab, type[View]]:
        tab, views = self._available()
        chosen = self._chosen.get(tab)
        return tab, next((view for view in views if chosen == view.TITLE), views[0])

    def choose(self, tab: Tab, title: str | None = None) -> None:
        """Say what the next `update` should show. With no title, a tab keeps its last view."""
        self.wanted = tab
        if title is not None:
            self._chosen[tab] = title

    @property
    def is_current(self) -> bool:
        if self._changing.locked() or self.view.agent != self._state.live.agent:
            return False
        return self._due() == (self.tab, type(self.view))

    async def update(self) -> bool:
        """Show the chosen view for the agent on screen. Returns whether the view is another."""
        async with self._changing:
            self.tab, due = self._due()
            old = self.view
            if due not in self._views:
                self._views[due] = due(self._state)
                await self.mount(self._views[due])
            self.view = self._views[due]
            if self.view is old and old.agent == self._state.live.agent:
                return False
            if self.view is not old:
                self.screen.minimize()
                old.leave()
            self.view.enter()
            # The first screen needs every line, and its search has a key of its own.
            self.switcher.display = len(self.views) > 1 and self.tab is not Tab.ALL_AGENTS
            self.switcher.update()
            self.show_trouble()
            return self.view is not old

    async def wait_until_ready(self, seconds: float) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not (self.view.ready or self.notice):
                    await asyncio.sleep(0.005)

    def show_trouble(self) -> None:
        live = self._state.live
        feeds = (live.fleet_feed, *self.view.feeds, live.brain_feed)
        why = next((feed.trouble for feed in feeds if feed.trouble), None)
        self.notice = self._explain(why) if why else ""
        if (text := self.notice or self._of_the_service()) != self._noticed:
            self._noticed = text
            self._notice.update(Content(clean(text)))
            self._notice.display = bool(text)
        if why:
            self.view.failed()

    def _of_the_service(self) -> str:
        """Say what is wrong with the whole service, unless the first screen is there to list it."""
        live = self._state.live
        if not live.service_problems or self.tab is Tab.ALL_AGENTS:
            return ""
        others = len(live.service_problems) - 1
        more = f" {self._state.keys[Command.ALL_AGENTS]} shows {others} more." if others else ""
        return live.shortened(live.service_problems[0].text) + more

    def _explain(self, why: str) -> str:
        state = "Stale" if self.view.loaded else "Not loaded"
        if self._state.is_buyer:  # the reason can name the server's files
            return f"{state}: Your board cannot be reached just now. Trying again."
        return f"{state}: {why.rstrip('.')}. Trying again."

    def _draw_views(self, width: int) -> Text:
        names = []
        for view in self.views:
            style = f"bold underline {ACCENT}" if view is type(self.view) else MUTED
            names.append(link(view.TITLE, f"view:{view.TITLE}", style))
        line = say("  ", Text("   ").join(names))
        hint = f"     {self._state.keys[Command.VIEW]} switches"
        return say(line, (hint, MUTED)) if line.cell_len + len(hint) <= width else line
