"""A market's sources: how each is doing, and the homes that wait to be looked up."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

from textual.app import ComposeResult

from agents.errors import HomeZeroError
from agents.fleet.action import Caller
from agents.fleet.status import Status
from agents.market import source_actions
from agents.market.source_actions import QueuedHome, SourceState
from console.tui.admin.markets import of_each
from console.tui.commands import Command, Group, Handler, Handlers
from console.tui.figures import age, ago, until
from console.tui.layout import Block, field_line
from console.tui.state import ConsoleState
from console.tui.text import BAD, GOOD, MUTED, WARN, Part
from console.tui.views.view import View
from console.tui.widgets.columns import Column
from console.tui.widgets.sheet import Sheet
from console.tui.widgets.table import Table

# By a source's state, worst first.
_SIGNS = {
    "failing": ("✕", BAD),
    "blocked": ("✕", BAD),
    "working": ("●", GOOD),
    "not yet tried": ("○", MUTED),
    "needs a key": ("▲", WARN),
    "off": ("·", MUTED),
}
_FAILED = ("failing", "blocked")


@dataclass(frozen=True)
class _Source:
    market: Status
    now: SourceState

    @property
    def says(self) -> str:
        return self.now.last_error or self.now.found or self.now.gives


@dataclass(frozen=True)
class _Waiting:
    market: Status
    home: QueuedHome


def _says(row: _Source) -> Part:
    if row.now.state in _FAILED:
        return row.says, BAD
    return row.says, "" if row.now.state == "working" else MUTED


class Sources(View):
    TITLE = "Sources"
    ABOUT = "each source's state, with fetch now and retry now"
    GROUP = Group.ADMIN
    HINTS: ClassVar[Mapping[Command, str]] = {
        Command.TRY: "fetch now",
        Command.RETRY: "retry all that failed",
    }

    def __init__(self, state: ConsoleState) -> None:
        super().__init__(state)
        self.table = Table[_Source](
            "Sources",
            self._columns(),
            lambda row: (row.market.id, row.now.source),
            moved=self._show_source,
        )
        self.table.filter_example = "state=failing"
        self.sheet = Sheet("", "source")
        self.queue = Table[_Waiting](
            "Waiting to be looked up",
            self._queue_columns(),
            lambda row: (row.market.id, row.home.listing),
            id="queue",
            opened=lambda row: f"agent:{row.market.id}:page:{row.home.page}",
        )
        self.queue.display = False

    def compose(self) -> ComposeResult:
        yield from (self.table, self.sheet, self.queue)

    def handlers(self) -> Handlers:
        return {
            **super().handlers(),
            Command.TRY: Handler(self._fetch, self._cannot_fetch),
            Command.RETRY: Handler(self._retry, self._nothing_failed),
        }

    def _columns(self) -> list[Column[_Source]]:
        def worked(row: _Source) -> Part:
            return age(row.now.worked_at, self.live.now), MUTED

        return [
            Column("", lambda row: None, lambda row: _SIGNS[row.now.state]),
            Column("MARKET", lambda row: None if self.agent else row.market.name, least=10),
            Column("SOURCE", lambda row: row.now.source),
            Column("TIER", lambda row: row.now.tier, right=True, rank=4),
            Column("STATE", lambda row: row.now.state),
            Column("WORKED", lambda row: row.now.worked_at, worked, right=True, rank=1),
            Column("NEWEST", lambda row: row.now.newest, rank=2),
            Column("CALLS", lambda row: row.now.calls or None, right=True, rank=3, descending=True),
            Column("SAYS", lambda row: row.says, _says, least=30),
        ]

    def _queue_columns(self) -> list[Column[_Waiting]]:
        def next_try(row: _Waiting) -> Part:
            return until(row.home.retry_at, self.live.now) if row.home.retry_at else "next drain"

        return [
            Column("MARKET", lambda row: None if self.agent else row.market.name, rank=1),
            Column("HOME", lambda row: row.home.title, least=20),
            Column("FOR", lambda row: ", ".join(row.home.sources) or "a briefing", least=10),
            Column("NEXT", lambda row: row.home.retry_at or "", next_try),
            Column("ERROR", lambda row: row.home.error, least=20),
        ]

    async def load(self) -> None:
        sources = [_Source(*pair) for pair in await of_each(self, source_actions.sources)]
        sources.sort(key=lambda row: list(_SIGNS).index(row.now.state))
        self.table.show(sources, "There is no market yet.")
        self._show_source()
        waiting = [_Waiting(*pair) for pair in await of_each(self, source_actions.tier_two_queue)]
        if self.queue.has_focus and not waiting:
            self.table.take_focus()
        self.queue.show(waiting)
        self.queue.label(f"Waiting to be looked up · {len(waiting):,}")
        self.queue.styles.height = len(waiting) + 3
        self.queue.display = bool(waiting)

    def _show_source(self) -> None:
        if not (row := self.table.current):
            self.sheet.clear("")
            return
        source = row.now
        table = f"[markets.{row.market.name}.sources.{source.source}]"
        rest = f"until {self.live.when(source.resting_until)}; {self.keys[Command.TRY]} ends it"
        lines = {
            "Needs" if source.state == "needs a key" else "Error": source.last_error,
            "Resting": source.resting_until and rest,
            "Gives": source.gives,
            "Found": source.found and f"{source.found}, {ago(source.worked_at, self.live.now)}",
            "Off": source.state == "off" and f"{table} in the config switches it on.",
        }
        blocks: list[Block] = [
            field_line(name, text, width=9) for name, text in lines.items() if text
        ]
        self.sheet.show(blocks, (row.market.id, source.source))
        tried = f"tried {ago(source.tried_at, self.live.now)}" if source.tried_at else ""
        self.sheet.label(source.source, tried)

    def pointed_at(self) -> str | None:
        return self.table.current.market.id if self.table.current else None

    def _cannot_fetch(self) -> str | None:
        if not (row := self.table.current):
            return "No source is selected."
        return "That source is off." if row.now.state == "off" else None

    def _failed(self) -> dict[str, list[str]]:
        """Name the sources that failed, for a whole market or for one home, by market."""
        pairs = [
            (row.market, row.now.source) for row in self.table.shown if row.now.state in _FAILED
        ]
        for row in self.queue.shown:
            pairs += [(row.market, name) for name in row.home.sources if row.home.error]
        found: dict[str, list[str]] = {}
        for market, name in dict.fromkeys((market.id, name) for market, name in pairs):
            found.setdefault(market, []).append(name)
        return found

    def _nothing_failed(self) -> str | None:
        return None if self._failed() else "No source has failed."

    async def _fetch(self) -> None:
        row = self.table.current
        assert row
        self._try({row.market.id: [row.now.source]})

    async def _retry(self) -> None:
        self._try(self._failed())

    def _try(self, by_market: Mapping[str, Sequence[str]]) -> None:
        async def work(caller: Caller) -> str:
            tried = []
            for market, names in by_market.items():
                tried += await source_actions.retry_sources(caller, market, names)
            if failed := [one for one in tried if one.state in _FAILED]:
                lines = (f"{one.source} is still {one.state}: {one.last_error}" for one in failed)
                raise HomeZeroError("\n".join(lines))
            return "\n".join(f"{one.source}: {one.found or one.state}" for one in tried)

        self.state.jobs.start("Fetching", work)
