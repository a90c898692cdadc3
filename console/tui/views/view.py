"""What every view shares: loading for the agent on screen, filtering, and going back."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar

from textual.containers import Vertical

from agents.fleet.action import Caller
from agents.fleet.actions import wiki
from agents.fleet.queue import Run
from agents.fleet.status import Status
from console.tui import evidence
from console.tui.commands import Command, Group, Handler, Handlers
from console.tui.feed import Feed
from console.tui.layout import Block
from console.tui.messages import OffersChanged
from console.tui.state import ConsoleState
from console.tui.text import MUTED, say
from console.tui.widgets.pane import LOADING, Pane
from console.tui.widgets.rows import Rows
from console.tui.widgets.sheet import Sheet
from console.tui.widgets.table import Table


class View(Vertical):
    TITLE = ""
    ABOUT = ""  # for the palette, which finds the view by these words
    GROUP: ClassVar[Group | None] = None  # of the commands that are its own
    HINTS: ClassVar[Mapping[Command, str]] = {}  # the footer's words for other keys that matter
    TAKES: ClassVar[Sequence[Command]] = ()  # commands that bring it up from its tab's other views
    FOLLOWS_FLEET = True  # whether it shows the fleet's or the board's data, not only the brain's
    reading: Sheet | None = None  # where the link keys go

    def __init__(self, state: ConsoleState) -> None:
        super().__init__()
        self.state = state
        self.live = state.live
        self.caller = state.caller
        self.keys = state.keys
        self.agent: str | None = ""  # whose data it holds: None is the fleet's, "" nobody's yet
        self.feeds: list[Feed] = []
        self.loaded = False
        self.display = False
        self._loading = self.feed(self._load)

    def feed(self, read: Callable[[], Awaitable[None]]) -> Feed:
        self.feeds.append(self.state.feed(read))
        return self.feeds[-1]

    @property
    def agent_id(self) -> str:
        assert self.agent
        return self.agent

    @property
    def ready(self) -> bool:
        """Whether what its own keys act on is on screen."""
        return self.loaded

    @property
    def owner(self) -> str | None:
        """The agent whose pages its links lead to."""
        return self.agent or self.pointed_at()

    def handlers(self) -> Handlers:
        return {Command.SEARCH: Handler(self.filter_list, self._no_list)}

    @cached_property
    def own_handlers(self) -> Handlers:
        return self.handlers()

    async def load(self) -> None:
        """Read through the actions, and show what came."""

    async def _load(self) -> None:
        await self.load()
        self.loaded = True
        self.post_message(OffersChanged())

    def reload(self) -> None:
        if self.display and self.agent == self.live.agent:
            self._loading.ask()

    def load_afresh(self) -> None:
        """Give up the read that is under way, and start another."""
        self._loading.restart()

    def reset(self) -> None:
        """Forget the last agent."""

    def enter(self) -> None:
        self.display = True
        if self.agent != self.live.agent:
            self.agent = self.live.agent
            self.loaded = False
            for feed in self.feeds:
                feed.stop()
            for pane in self.query(Pane):
                pane.clear()
            self.reset()
        self._loading.restart()

    def leave(self) -> None:
        self.display = False
        for feed in self.feeds:
            feed.stop()

    def failed(self) -> None:
        for pane in self.query(Pane):
            if pane.placeholder == LOADING:
                pane.placeholder = "Not loaded yet."
                pane.refresh()

    def fleet_changed(self) -> None:
        if self.FOLLOWS_FLEET:
            self.reload()

    @property
    def panes(self) -> list[Pane]:
        return [
            pane
            for pane in self.query(Pane)
            if pane.can_focus and all(node.display for node in pane.ancestors_with_self)
        ]

    @property
    def first_pane(self) -> Pane | None:
        return next(iter(self.panes), None)

    @property
    def table_in_hand(self) -> Table[Any] | None:
        """The table that the sorting keys work on, whichever pane has the focus."""
        return next((pane for pane in self.panes if isinstance(pane, Table)), None)

    def spot(self) -> str | None:
        """Say where the reader is, for coming back to."""
        return None

    def reveal(self, spot: str) -> None:
        """Show a page, a dream or whatever else this view lists."""

    def pointed_at(self) -> str | None:
        """Name the agent under the cursor, on a view that lists several."""
        return None

    def listed_agents(self) -> Sequence[Status]:
        """List the agents that its filter leaves, on a view that lists them."""
        return ()

    def run_started(self, run: Run) -> None:
        """Show a run that a key has just started, if this view lists it."""

    async def follow(self, what: str) -> None:
        """Follow one of its own `here:` links."""

    @property
    def has_filter(self) -> bool:
        focused = self.screen.focused
        return isinstance(focused, Rows) and bool(focused.filter)

    def back(self) -> bool:
        """Take one step back within the view, if there is one to take."""
        focused = self.screen.focused
        if isinstance(focused, Rows) and focused.filter:
            focused.narrow_to("")
        elif self.first_pane and focused is not self.first_pane:
            self.first_pane.take_focus()
        else:
            return False
        return True

    def _no_list(self) -> str | None:
        has_list = self.is_attached and (isinstance(self.screen.focused, Rows) or self.query(Rows))
        return None if has_list else "There is no list here to filter."

    async def filter_list(self) -> None:
        for pane in (self.screen.focused, *self.panes):
            if isinstance(pane, Rows):
                self.state.prompt.open(
                    "Filter", pane, pane.filter, typed=pane.narrow_to, example=pane.filter_example
                )
                return

    def page_citing(self, event: int) -> str | None:
        """Name the page on this view whose claim an event supports."""
        return None

    def explain(self, cited: Sequence[int], path: str | None, lead: Sequence[Block] = ()) -> None:
        """Open these events, each with the claim that it supports and the run that wrote that."""
        agent = self.owner or self.agent_id

        async def fetch(caller: Caller) -> list[Block]:
            content = (await wiki.page(caller, agent, path)).content if path else ""
            sources = await wiki.why(caller, agent, cited, path)
            found = evidence.provenance(self.live, sources, path, content)
            return [*lead, *found][:-1] or [say(("The brain has no such event.", MUTED))]

        self.state.read("Why it believes that", fetch)
