"""One agent at a glance: its last dream, its yearnings, what is next and what it has done."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal

from agents.fleet.actions import mind, runs, views
from agents.fleet.queue import Run
from agents.fleet.status import Status
from brain.history import Dream
from brain.wiki.text import count
from brain.yearnings import Yearning
from console.tui import dreaming, evidence
from console.tui.commands import Command
from console.tui.figures import ago, until
from console.tui.layout import Item, bullet
from console.tui.roster import LEVEL_SIGNS
from console.tui.state import ConsoleState
from console.tui.text import ACCENT, BAD, DREAM, MUTED, columns, link, say
from console.tui.views.view import View
from console.tui.views.yearnings import trends, yearning_row
from console.tui.widgets.rows import Rows
from console.tui.widgets.sheet import Sheet

LogLine = tuple[str, Run | Item]  # a run, or a turn of one that is under way, with its key
RECENT_RUNS = 200
TURNS_SHOWN = 8


class Overview(View):
    TITLE = "Schedule"
    ABOUT = "what runs next, and what it has done"
    HINTS: ClassVar[Mapping[Command, str]] = {Command.SEARCH: ""}

    def __init__(self, state: ConsoleState) -> None:
        super().__init__(state)
        self._trends: dict[str, list[float]] = {}
        self.problems = Sheet("Needs attention", "problems", color=BAD)
        self.dream = Sheet("Last dream", "dream", color=DREAM)
        self.yearnings = Rows[Yearning](
            "Yearnings",
            lambda yearning, width: yearning_row(yearning, self._trends, width),
            lambda yearning: yearning.key,
            opened=lambda yearning: f"yearning:{yearning.key}",
            glance=True,
        )
        self.next = Rows[tuple[str, str]](
            "Next",
            self._draw_next,
            lambda slot: slot[0],
            id="next",
            opened=lambda _: Command.BEAT.target,
            glance=True,
        )
        self.beliefs = Sheet("What it believes", "beliefs")
        self.log_rows = Rows[LogLine](
            "Live", self._draw_line, lambda line: line[0], opened=self._open_line, glance=True
        )
        self.problems.display = False
        self.problems.can_focus = False

    def compose(self) -> ComposeResult:
        yield from (self.problems, self.dream, Horizontal(self.yearnings, self.next, id="middle"))
        yield from (self.beliefs, self.log_rows)

    def reset(self) -> None:
        self.problems.display = False

    def _draw_next(self, slot: tuple[str, str], width: int) -> Text:
        beat, at = slot
        status = self.live.status
        when = "paused" if status and status.paused else until(at, self.live.now)
        if width < 20:
            return columns(width, (beat, 7), ((when, ACCENT), 0))
        note = self.live.when(at, "%H:%M")
        if status and beat == "dream" and status.unread:
            note = f"{status.unread:,} unread"
        return columns(width, (beat, 7), ((when, ACCENT), 6), ((note, MUTED), 0))

    def _draw_line(self, line: LogLine, width: int) -> Text:
        run = line[1]
        if isinstance(run, Item):
            return columns(width, ("", 7), (say(run.lead, run.text), 0))
        outcome = evidence.outcome(run)
        words = (evidence.news(run), "" if run.outcome == "ok" else outcome[1])
        at = (self.live.when(run.started_at, "%a %H:%M"), MUTED)
        return columns(width, (at, 9), (outcome, 1), ((run.beat, "bold"), 8), (words, 0))

    def _open_line(self, line: LogLine) -> str | None:
        key, run = line
        if isinstance(run, Item):
            return None
        return f"dream:{key}" if run.beat == "dream" and run.outcome == "ok" else f"run:{key}"

    async def load(self) -> None:
        caller = self.caller
        agent = self.agent_id
        if not (status := self.live.agents.get(agent)):
            return
        # The fleet's half comes first, since it is what explains a brain that cannot be read.
        problems = [
            Item(say(LEVEL_SIGNS[one.level], " "), say(self.live.shortened(one.text)))
            for one in status.own_problems
        ]
        self.problems.show(problems)
        self.problems.display = bool(problems)
        self.next.show(list((await runs.upcoming(caller, agent)).items()), "Nothing is scheduled.")
        await self._load_log(await runs.runs(caller, agent, RECENT_RUNS))
        dreams = await mind.dreams(caller, agent, 1)
        lesson = await views.last_lesson(caller, agent)
        yearnings = await mind.yearnings(caller, agent)
        self._trends = trends(await mind.moves(caller, agent))
        self._show_dream(status, dreams[0] if dreams else None, lesson)
        self.yearnings.show(yearnings, "It has no yearnings.")
        answered = [each for each in yearnings if each.answer and not each.lacks]
        answered.sort(key=lambda each: -each.confidence)
        self.beliefs.show(
            [bullet(link(it.key, f"yearning:{it.key}"), ": ", it.answer or "") for it in answered],
            agent,
            "Nothing yet. Its dreams answer its yearnings as the evidence comes in.",
        )
        notes = [count(status.pages, "page")]
        if status.model_backlog:
            notes.append(f"{count(status.model_backlog, 'event')} for its model to read")
        self.beliefs.label(note=" · ".join(notes))

    async def _load_log(self, recent: Sequence[Run]) -> None:
        """List the runs that changed something, went wrong, or are under way."""
        lines: list[LogLine] = []
        committed = set[str]()
        turns: dict[str, list[Item]] = {}
        try:
            committed = await views.committed(self.caller, self.agent_id, [r.key for r in recent])
            for run in recent:
                if run.outcome == "running":
                    found = await mind.transcript(self.caller, self.agent_id, run.key, TURNS_SHOWN)
                    turns[run.key] = evidence.deeds(found)[::-1]
        finally:  # the failures matter most when the brain cannot be read
            for run in recent:
                if run.outcome != "ok" or (run.key in committed and evidence.news(run)):
                    lines.append((run.key, run))
                own = enumerate(turns.get(run.key, ()))
                lines += [(f"{run.key}/{number}", turn) for number, turn in own]
            self.log_rows.show(lines, f"Nothing yet. {self.keys[Command.BEAT]} runs a beat.")

    def _show_dream(self, status: Status, last: Dream | None, lesson: Dream | None) -> None:
        if status.beat == "dream":
            self.dream.label("Dreaming", "")
            self.dream.show(dreaming.progress(status.phase, status.detail, status.fraction))
        elif last:
            self.dream.label(f"Last dream · {ago(last.at, self.live.now)}", dreaming.cost(last))
            blocks = dreaming.learned(last)
            if lesson and lesson.run != last.run:
                day = link(self.live.when(lesson.at, "%b %d"), f"dream:{lesson.run}")
                blocks.append(Item(say(day, " "), say(" ".join(lesson.learned))))
            self.dream.show(blocks)
        else:
            self.dream.label("No dream yet", "")
            self.dream.show([say((f"Press {self.keys[Command.DREAM]} to dream now.", MUTED))])
