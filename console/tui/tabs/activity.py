"""What has happened: runs, events, the model's transcript, and the audit log."""

import json
from collections.abc import Mapping
from typing import TYPE_CHECKING, ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical

from agents.fleet.action import Caller
from agents.fleet.actions import mind, runs
from agents.fleet.audit import Audited
from agents.fleet.queue import Run
from brain.events import Event
from brain.wiki.text import clip
from console.tui import evidence
from console.tui.figures import gauge
from console.tui.layout import Block, field_line, section
from console.tui.tabs.tab import Tab
from console.tui.text import BAD, DREAM, GOOD, MUTED, columns, link, say
from console.tui.widgets.rows import Rows
from console.tui.widgets.sheet import Sheet

if TYPE_CHECKING:
    from console.tui.deck import Deck

MOST = 500


class Activity(Tab):
    NAME = "activity"
    ON_PULSE = True
    HINTS: ClassVar[Mapping[str, str]] = {"view": "view", "cancel": "cancel"}

    def __init__(self, deck: "Deck") -> None:
        super().__init__(deck)
        self.runs = Rows[Run](
            "Runs",
            self._draw_run,
            lambda run: run.key,
            moved=lambda: self._detail.ask(),
            opened=self._open_run,
        )
        self.events = Rows[Event](
            "Events",
            self._draw_event,
            lambda event: event.id,
            moved=self._show_event,
            opened=lambda _: "do:next_pane",
        )
        self.audit = Rows[Audited]("Audit log", self._draw_audited, lambda entry: entry.id)
        self.run = Sheet("Run").add_class("detail")
        self.event = Sheet("Event").add_class("detail")
        self.transcript = Sheet("Transcript", tail=True)
        self._detail = self.feed(self._load_run)

    def compose(self) -> ComposeResult:
        yield self.switcher
        yield Vertical(self.runs, self.run, id="runs", classes="view")
        yield Vertical(self.events, self.event, id="events", classes="view")
        yield Vertical(self.transcript, id="transcript", classes="view")
        yield Vertical(self.audit, id="audit", classes="view")

    def reset(self) -> None:
        self.views = ("runs", "events", "transcript", "audit") if self.agent else ("runs", "audit")

    def _draw_run(self, run: Run, width: int) -> Text:
        sign = evidence.outcome(run)
        whose = [] if self.agent else [(run.agent.partition("/")[2], 15)]
        words = (evidence.doing(run), "" if run.outcome == "ok" else sign[1])
        at = (self.live.when(run.started_at), MUTED)
        return columns(width, (at, 12), (sign, 1), *whose, ((run.beat, "bold"), 8), (words, 0))

    def _draw_event(self, event: Event, width: int) -> Text:
        at = (self.live.when(event.at), MUTED)
        id = (str(event.id), DREAM)
        return columns(width, (at, 12), (id, -6), ((event.type, "bold"), 9), (event.text[:400], 0))

    def _draw_audited(self, entry: Audited, width: int) -> Text:
        at = (self.live.when(entry.at), MUTED)
        sign = ("✓", GOOD) if entry.allowed else ("✕", BAD)
        what = say(
            (entry.action.replace("_", " "), "bold"),
            f" {entry.agent or ''}",
            (" refused" * (not entry.allowed), BAD),
        )
        return columns(
            width, (at, 12), (sign, 1), (entry.who, 14), ((entry.role, MUTED), 8), (what, 0)
        )

    def _open_run(self, run: Run) -> str:
        return f"dream:{run.key}" if run.beat == "dream" and self.agent else "do:next_pane"

    async def load(self) -> None:
        caller = self.caller
        agent = self.agent
        if self.view == "runs":
            self.runs.show(
                await runs.runs(caller, agent, MOST),
                f"Nothing has run. {self.keys['beat']} runs a beat.",
            )
            self._detail.ask()
        elif self.view == "events":
            self.events.show(
                (await mind.events(caller, self.id_of_agent, None, MOST))[::-1], "No events yet."
            )
            self._show_event()
        elif self.view == "transcript":
            turns = evidence.transcript(await mind.transcript(caller, self.id_of_agent), 900)
            self.transcript.show(
                turns, agent, "No model has run for this agent. With one, its turns stream here."
            )
        else:
            ref = self.live.status.agent if self.live.status else None
            self.audit.show(
                await runs.audit(caller, MOST, ref), "Nobody has changed anything lately."
            )

    async def _load_run(self) -> None:
        if not (run := self.runs.current):
            self.run.clear("")
            return
        sign = evidence.outcome(run)
        share = "" if run.fraction is None else say(" ", gauge(run.fraction, 20, DREAM))
        words = evidence.doing(run) if run.outcome == "running" else run.summary
        blocks: list[Block] = [
            field_line("Outcome", (f"{sign[0]} {run.outcome}", sign[1]), share),
            field_line("Agent", link(run.agent, f"agent:{run.agent_id}")),
            field_line(
                "Started by",
                run.by,
                (f", after {run.failures} failed tries" if run.failures else "", BAD),
            ),
            *([field_line("Says", words)] if words else []),
        ]
        self.run.label(f"Run {run.run} · {run.beat}")
        try:
            if turns := evidence.transcript(
                await mind.transcript(self.caller, run.agent_id, run.key)
            ):
                blocks += [*section("Transcript"), *turns]
        finally:  # why a run failed matters most when its brain cannot be read
            if run == self.runs.current:
                self.run.show(blocks, run.key)

    def _show_event(self) -> None:
        if not (event := self.events.current):
            self.event.clear("")
            return
        blocks = evidence.event(self.live, event)
        for name, value in event.data.items():
            words = clip(
                value if isinstance(value, str) else json.dumps(value, ensure_ascii=False), 600
            )
            blocks.append(
                field_line(name, link(words, f"page:{words}") if name == "page" else (words, MUTED))
            )
        self.event.show(blocks, (self.agent, event.id))

    def pointed_at(self) -> str | None:
        return self.runs.current.agent_id if self.runs.current and self.view == "runs" else None

    def spot(self) -> str | None:
        return self.runs.current.key if self.runs.current and self.view == "runs" else None

    def reveal(self, spot: str) -> None:
        self.switch("runs")
        self.runs.select(spot)

    def obstacle(self, command: str) -> str | None:
        run = self.runs.current if self.view == "runs" else None
        if command == "retry" and not (run and run.outcome in ("failed", "stopped")):
            return "Select a run that failed or was stopped."
        if command == "cancel" and not (run and not run.ended):
            return self.deck.steering.obstacle(command)
        return super().obstacle(command)

    async def do_retry(self) -> None:
        run = self.runs.current
        assert run

        async def work(caller: Caller) -> str:
            ended = await runs.wait(caller, [await runs.retry(caller, run.agent_id, run.run)])
            return " ".join(f"{again.beat}: {evidence.doing(again)}" for again in ended)

        self.deck.jobs.start(f"Retrying {run.beat}", work)

    async def do_cancel(self) -> None:
        run = self.runs.current
        if self.view != "runs" or not run or run.ended:
            await self.deck.steering.do_cancel()
            return

        async def work(caller: Caller) -> str:
            await runs.cancel(caller, run.agent_id, run.run)
            return f"Cancelled the {run.beat}. What it had committed stays."

        self.deck.jobs.start("Cancelling", work)
