"""What has happened: runs, events, the model's transcript, and the audit log."""

import json
from collections.abc import Mapping
from typing import ClassVar

from textual.app import ComposeResult

from agents.fleet.action import Caller
from agents.fleet.actions import mind, runs
from agents.fleet.audit import Audited
from agents.fleet.queue import Run
from brain.events import Event
from brain.wiki.text import clip
from console.tui import evidence
from console.tui.commands import Command, Group, Handler, Handlers
from console.tui.figures import gauge
from console.tui.layout import Block, field_line, section
from console.tui.live import Live
from console.tui.state import ConsoleState
from console.tui.text import BAD, DREAM, MUTED, Part, link
from console.tui.views.view import View
from console.tui.widgets.columns import Column
from console.tui.widgets.sheet import Sheet
from console.tui.widgets.table import Table

MOST = 500


def _says(run: Run) -> Part:
    if not (words := evidence.news(run)):
        return "nothing to do", MUTED
    return words, "" if run.outcome == "ok" else evidence.outcome(run)[1]


def _failed(run: Run) -> Part:
    return f"{len(run.failed_attempts)}×" if run.failed_attempts else "", BAD


def _run_columns(live: Live, with_agent: bool) -> list[Column[Run]]:
    agent = Column[Run]("AGENT", lambda run: run.agent.partition("/")[2], least=12)
    return [
        Column("", lambda run: run.outcome, evidence.outcome),
        live.time_column("STARTED", lambda run: run.started_at),
        *([agent] if with_agent else []),
        Column("BEAT", lambda run: run.beat, lambda run: (run.beat, "bold")),
        Column("OUTCOME", lambda run: run.outcome, rank=2),
        Column(
            "FAILED", lambda run: len(run.failed_attempts) or None, _failed, True, descending=True
        ),
        Column("BY", lambda run: run.by, rank=3, least=10),
        Column("SAYS", evidence.doing, _says, least=24),
    ]


class Runs(View):
    TITLE = "Runs"
    ABOUT = "every run and attempt, with its error"
    GROUP = Group.ACTIVITY
    HINTS: ClassVar[Mapping[Command, str]] = {Command.CANCEL: "cancel", Command.SORT: "sort"}

    def __init__(self, state: ConsoleState) -> None:
        super().__init__(state)
        self.table = Table[Run](
            "Runs", (), lambda run: run.key, moved=lambda: self._detail.ask(), opened=self._open
        )
        self.table.filter_example = "outcome=failed dream"
        self.sheet = Sheet("Run").add_class("detail")
        self._detail = self.feed(self._load_run)

    def compose(self) -> ComposeResult:
        yield from (self.table, self.sheet)

    def handlers(self) -> Handlers:
        return {
            **super().handlers(),
            Command.RETRY: Handler(self._retry, self._cannot_retry),
            Command.CANCEL: Handler(self._cancel, self._cannot_cancel),
        }

    def reset(self) -> None:
        self.table.set_columns(_run_columns(self.live, with_agent=not self.agent))

    def _open(self, run: Run) -> str:
        is_readable = run.beat == "dream" and run.outcome in ("ok", "running")
        return f"dream:{run.key}" if is_readable else Command.NEXT_PANE.target

    async def load(self) -> None:
        found = await runs.runs(self.caller, self.agent, MOST)
        self.table.show(found, f"Nothing has run. {self.keys[Command.BEAT]} runs a beat.")
        self._detail.ask()

    async def _load_run(self) -> None:
        if not (run := self.table.current):
            self.sheet.clear("")
            return
        glyph, color = evidence.outcome(run)
        share = "" if run.fraction is None else gauge(run.fraction, 20, DREAM)
        blocks: list[Block] = [
            field_line("Outcome", (f"{glyph} {run.outcome} ", color), share),
            field_line("Agent", link(run.agent, f"agent:{run.agent_id}")),
            field_line("Started by", run.by),
        ]
        if words := evidence.doing(run) if run.outcome == "running" else run.summary:
            blocks.append(field_line("Says", words))
        for number, attempt in enumerate(run.failed_attempts, 1):
            when = (f"{self.live.when(attempt.at)}  ", MUTED)
            blocks.append(field_line(f"Attempt {number}", when, (attempt.error, BAD)))
        self.sheet.label(f"Run {run.run} · {run.beat}")
        try:
            turns = await mind.transcript(self.caller, run.agent_id, run.key)
            if shown := evidence.transcript(turns):
                blocks += [*section("Transcript"), *shown]
        finally:  # why a run failed matters most when its brain cannot be read
            if run == self.table.current:
                self.sheet.show(blocks, run.key)

    def pointed_at(self) -> str | None:
        return self.table.current.agent_id if self.table.current else None

    def spot(self) -> str | None:
        return self.table.current.key if self.table.current else None

    def reveal(self, spot: str) -> None:
        self.table.select(spot)

    def _cannot_retry(self) -> str | None:
        run = self.table.current
        is_over = run and run.outcome in ("failed", "stopped")
        return None if is_over else "Select a run that failed or was stopped."

    def _cannot_cancel(self) -> str | None:
        run = self.table.current
        return None if run and not run.ended else "Select a run that is queued or running."

    async def _retry(self) -> None:
        run = self.table.current
        assert run

        async def work(caller: Caller) -> str:
            ended = await runs.wait(caller, [await runs.retry(caller, run.agent_id, run.run)])
            return " ".join(f"{again.beat}: {evidence.doing(again)}" for again in ended)

        self.state.jobs.start(f"Retrying {run.beat}", work)

    async def _cancel(self) -> None:
        run = self.table.current
        assert run

        async def work(caller: Caller) -> str:
            await runs.cancel(caller, run.agent_id, run.run)
            return f"Canceled the {run.beat}. What it had committed stays."

        self.state.jobs.start("Canceling", work)


class Events(View):
    TITLE = "Events"
    ABOUT = "the raw record of what it heard and saw"

    def __init__(self, state: ConsoleState) -> None:
        super().__init__(state)
        columns: list[Column[Event]] = [
            self.live.time_column("WHEN", lambda event: event.at),
            Column("EVENT", lambda event: event.id, lambda event: (str(event.id), DREAM), True),
            Column("TYPE", lambda event: event.type, lambda event: (event.type, "bold")),
            Column("FROM", lambda event: event.origin, rank=1),
            Column("TEXT", lambda event: event.text[:400], least=24),
        ]
        self.table = Table[Event](
            "Events",
            columns,
            lambda event: event.id,
            moved=self._show_event,
            opened=lambda _: Command.NEXT_PANE.target,
        )
        self.sheet = Sheet("Event").add_class("detail")

    def compose(self) -> ComposeResult:
        yield from (self.table, self.sheet)

    async def load(self) -> None:
        found = await mind.events(self.caller, self.agent_id, None, MOST)
        self.table.show(found[::-1], "No events yet.")
        self._show_event()

    def _show_event(self) -> None:
        if not (event := self.table.current):
            self.sheet.clear("")
            return
        blocks = evidence.event(self.live, event)
        for name, value in event.data.items():
            text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
            words = clip(text, 600)
            shown = link(words, f"page:{words}") if name == "page" else (words, MUTED)
            blocks.append(field_line(name, shown))
        self.sheet.show(blocks, (self.agent, event.id))


class Transcript(View):
    TITLE = "Transcript"
    ABOUT = "what its model was shown, said and did"

    def __init__(self, state: ConsoleState) -> None:
        super().__init__(state)
        self.sheet = Sheet("Transcript", tail=True)

    def compose(self) -> ComposeResult:
        yield self.sheet

    async def load(self) -> None:
        turns = evidence.transcript(await mind.transcript(self.caller, self.agent_id), 900)
        empty = "No model has run for this agent. With one, its turns stream here."
        self.sheet.show(turns, self.agent, empty)


def _audit_sign(entry: Audited) -> Part:
    # It has not ended, or nobody recorded how.
    if entry.outcome in (None, "begun") and entry.allowed:
        return "·", MUTED
    return evidence.OUTCOMES.get(entry.outcome or "", ("✕", BAD))


def _did(entry: Audited) -> str:
    """Join an action and what it was given, so that "start beat" and "beat dream" share a word."""
    *first, last = entry.action.split("_")
    detail = (entry.detail or "").removeprefix(f"{last} ")
    return " ".join([*first, last, detail]).strip()


def _ended(entry: Audited) -> str | None:
    outcome = entry.outcome if entry.allowed else "forbidden"
    return f"{outcome}: {entry.error}" if entry.error else outcome


class Audit(View):
    TITLE = "Audit log"
    ABOUT = "who did what, and how it ended"

    def __init__(self, state: ConsoleState) -> None:
        super().__init__(state)
        columns: list[Column[Audited]] = [
            Column("", lambda entry: None, _audit_sign),
            self.live.time_column("WHEN", lambda entry: entry.at),
            Column("WHO", lambda entry: entry.who, rank=1, least=8),
            Column("ROLE", lambda entry: entry.role, rank=2),
            Column("DID", _did, least=16),
            Column("AGENT", lambda entry: entry.agent and entry.agent.partition("/")[2], least=10),
            Column("ENDED", _ended, least=10),
        ]
        self.table = Table[Audited](
            "Audit log", columns, lambda entry: entry.id, opened=lambda _: "here:entry"
        )

    def compose(self) -> ComposeResult:
        yield self.table

    async def follow(self, what: str) -> None:
        if entry := self.table.current:
            lines = {
                "When": self.live.when(entry.at),
                "Who": f"{entry.who} ({entry.role})",
                "Did": _did(entry),
                "To": entry.agent,
                "Ended": _ended(entry),
            }
            blocks = [field_line(name, text) for name, text in lines.items() if text]
            await self.state.show("Audit log", blocks)

    async def load(self) -> None:
        ref = self.live.status.agent if self.live.status else None
        self.table.show(await runs.audit(self.caller, MOST, ref), "Nobody has changed anything.")
