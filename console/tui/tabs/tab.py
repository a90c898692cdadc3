"""What every tab shares: loading for the agent on screen, views, filtering and going back."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import TYPE_CHECKING, ClassVar

from rich.text import Text
from textual.containers import Vertical

from agents.fleet.action import Caller
from agents.fleet.actions import wiki
from console.tui import evidence
from console.tui.feed import Feed
from console.tui.layout import Block
from console.tui.text import ACCENT, FAINT, MUTED, link, say
from console.tui.widgets.bar import Bar
from console.tui.widgets.pane import LOADING, Pane
from console.tui.widgets.rows import Rows
from console.tui.widgets.sheet import Sheet

if TYPE_CHECKING:
    from console.tui.deck import Deck


class Tab(Vertical):
    NAME = ""  # which of the eight it stands under
    HINTS: ClassVar[Mapping[str, str]] = {}  # the footer's words for general keys that matter here
    ON_PULSE = False  # whether it shows the fleet's or the board's data, and not only the brain's
    views: Sequence[str] = ()  # each is the id of a child, of which one is shown at a time
    reading: Sheet | None = None  # where the link keys go

    def __init__(self, deck: "Deck") -> None:
        super().__init__()
        self.deck = deck
        self.live = deck.live
        self.caller = deck.caller
        self.keys = deck.keys
        self.agent: str | None = (
            ""  # whose data it holds: None is the whole fleet's, and "" nobody's yet
        )
        self.feeds: list[Feed] = []
        self.loaded = False
        self.view = ""
        self.display = False
        self.switcher = Bar(self._draw_views).add_class("views")
        self._loading = self.feed(self._load)

    def feed(self, read: Callable[[], Awaitable[None]]) -> Feed:
        self.feeds.append(self.deck.feed(read))
        return self.feeds[-1]

    @property
    def id_of_agent(self) -> str:
        assert self.agent
        return self.agent

    @property
    def ready(self) -> bool:
        """Whether what its own keys act on is on screen."""
        return self.loaded

    @property
    def owner(self) -> str | None:
        """The agent whose pages its links lead to."""
        return self.agent

    async def load(self) -> None:
        """Read through the actions, and show what came."""

    async def _load(self) -> None:
        await self.load()
        self.loaded = True
        self.deck.redraw()

    def reload(self) -> None:
        if self.display and self.agent == self.live.agent:
            self._loading.ask()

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
            self.show_view(self.view if self.view in self.views else next(iter(self.views), ""))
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
        if self.ON_PULSE:
            self.reload()

    def brain_changed(self) -> None:
        self.reload()

    @property
    def panes(self) -> list[Pane]:
        return [
            pane
            for pane in self.query(Pane)
            if pane.can_focus and all(node.display for node in pane.ancestors_with_self)
        ]

    @property
    def home(self) -> Pane | None:
        return next(iter(self.panes), None)

    def spot(self) -> str | None:
        """Where the reader is, for coming back to."""
        return None

    def reveal(self, spot: str) -> None:
        """Show a page, a dream or whatever else this tab lists."""

    def pointed_at(self) -> str | None:
        """The agent under the cursor, on a tab that lists several."""
        return None

    def obstacle(self, command: str) -> str | None:
        return "This tab has only one view." if command == "view" and not self.views else None

    def back(self) -> bool:
        """Take one step back within the tab, if there is one to take."""
        if self.deck.focused is not self.home and not getattr(self.deck.focused, "filter", ""):
            self.deck.focus_on(self.home)
        elif isinstance(rows := self.deck.focused, Rows) and rows.filter:
            rows.narrow_to("")
        elif self.views and self.view != self.views[0]:
            self.switch(self.views[0])
        else:
            return False
        return True

    def explain(
        self, cited: Sequence[int], path: str | None = None, lead: Sequence[Block] = ()
    ) -> None:
        """Open these events, each with the claim that it supports on a page and the run that wrote it there."""
        agent = self.owner or self.id_of_agent

        async def fetch(caller: Caller) -> list[Block]:
            content = (await wiki.page(caller, agent, path)).content if path else ""
            found = evidence.provenance(
                self.live, await wiki.why(caller, agent, cited, path), path, content
            )
            return [*lead, *found][:-1] or [say(("The brain has no such event.", MUTED))]

        self.deck.read("Why it believes that", fetch)

    def show_view(self, view: str) -> None:
        self.view = view
        for child in self.query(".view"):
            child.display = child.id == view
        self.switcher.display = len(self.views) > 1
        self.switcher.update()

    def switch(self, view: str) -> None:
        self.show_view(view)
        self.deck.focus_on(self.home)
        self._loading.restart()

    async def follow(self, what: str) -> None:
        """A `tab:` link was followed."""
        self.switch(what)

    async def do_view(self) -> None:
        self.switch(self.views[(self.views.index(self.view) + 1) % len(self.views)])

    async def do_search(self) -> None:
        focused = self.deck.focused
        if lists := [pane for pane in (focused, *self.panes) if isinstance(pane, Rows)]:
            self.deck.prompt.open("Filter", lists[0], lists[0].filter, typed=lists[0].narrow_to)
        else:
            self.deck.tell("There is no list here to filter.", True)

    def _draw_views(self, width: int) -> Text:
        names = [
            link(
                view.replace("-", " ").capitalize(),
                f"tab:{view}",
                f"bold underline {ACCENT}" if view == self.view else MUTED,
            )
            for view in self.views
        ]
        return say(
            "  ", say(("  ·  ", FAINT)).join(names), (f"     {self.keys['view']} switches", MUTED)
        )
