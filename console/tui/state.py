"""What every part of the console shares: who is here, the live fleet, and work in the background."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field

from textual.screen import Screen

from agents.fleet.action import Caller, Role
from agents.fleet.status import Status
from console.tui.dialogs.form import Form
from console.tui.dialogs.reader import Reader
from console.tui.feed import Feed
from console.tui.jobs import Jobs
from console.tui.keymap import Keymap
from console.tui.layout import Block
from console.tui.live import Live, needs_attention
from console.tui.messages import FleetChanged, OffersChanged, TroubleChanged
from console.tui.text import clean
from console.tui.widgets.prompt import Prompt

NARROW_COLUMNS = 110
SHORT_ROWS = 30
FEW_AGENTS = 2


@dataclass
class Visit:
    """What the console remembers of one agent's board until it closes."""

    person: str | None = None  # who is at the keyboard: "" is the household
    has_said_who: bool = False
    marked: list[str] = field(default_factory=list)  # homes to compare
    viewed: set[str] = field(default_factory=set)
    last: str | None = None  # the home that was last acted on
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)  # keeps signals in the order typed

    def speak_as(self, person: str | None) -> None:
        """None is the operator."""
        self.person = person
        self.has_said_who = True


class ConsoleState:
    def __init__(
        self,
        screen: Screen[None],
        caller: Caller,
        keys: Keymap,
        go: Callable[[str], Awaitable[None]],
        crash: Callable[[Exception], None],
    ) -> None:
        """`screen` is sent the messages, and `crash` any error that nothing expected.

        `go` follows a link at once. A `Go` message would wait behind keys that were typed ahead.
        """
        self.go = go
        self._screen = screen
        self._crash = crash
        self.caller = caller
        self.keys = keys
        self.is_buyer = caller.role is Role.BUYER
        self.feeds: list[Feed] = []
        self.live = Live(caller, self.feed, screen.post_message)
        self.jobs = Jobs(caller, self.tell, self._jobs_changed, crash)
        self.prompt = Prompt()
        self.marked: set[str] = set()  # agents' ids
        self.only_trouble = False
        self.visits: dict[str, Visit] = defaultdict(Visit)

    @property
    def narrow(self) -> bool:
        return self._screen.app.size.width < NARROW_COLUMNS

    @property
    def short(self) -> bool:
        return self._screen.app.size.height < SHORT_ROWS

    @property
    def shows_roster(self) -> bool:
        """Whether the list of agents is worth its width when it does not have the focus."""
        return not self.narrow and len(self.live.agents) > FEW_AGENTS

    @property
    def listed(self) -> list[Status]:
        """The agents that `!` leaves."""
        agents = self.live.agents.values()
        return [status for status in agents if needs_attention(status) or not self.only_trouble]

    def selection_changed(self) -> None:
        self._screen.post_message(FleetChanged())

    def feed(self, read: Callable[[], Awaitable[None]]) -> Feed:
        feed = Feed(read, lambda: self._screen.post_message(TroubleChanged()), self._crash)
        self.feeds.append(feed)
        return feed

    def tell(self, message: str, failed: bool = False) -> None:
        self._screen.notify(
            "\n".join(map(clean, message.split("\n"))),
            severity="error" if failed else "information",
            timeout=10 if failed else 4,
            markup=False,
        )

    async def ask(self, form: Form) -> None:
        await self._screen.app.push_screen(form.run_by(self.jobs, self.feed))

    async def show(self, title: str, blocks: Sequence[Block], *, wide: bool = False) -> None:
        await self._screen.app.push_screen(Reader(self.keys, title, blocks).set_class(wide, "wide"))

    def read(
        self,
        title: str,
        fetch: Callable[[Caller], Awaitable[Sequence[Block]]],
        *,
        wide: bool = False,
    ) -> None:
        """Open a reader on what `fetch` brings."""

        async def work(caller: Caller) -> None:
            blocks = await fetch(caller)
            if self._screen.is_active:
                await self.show(title, blocks, wide=wide)

        self.jobs.start("Reading", work)

    def _jobs_changed(self, ended: bool) -> None:
        if self._screen.is_attached and self._screen.app.is_running:
            self._screen.post_message(OffersChanged())
            if ended:
                self.live.refresh()

    async def close(self) -> None:
        await self.jobs.stop()
        for feed in self.feeds:
            feed.stop()
