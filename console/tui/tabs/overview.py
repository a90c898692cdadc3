"""One agent at a glance: its last dream, its yearnings, what is next and what is happening."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal

from agents.fleet.actions import mind, runs
from agents.fleet.queue import Run
from agents.fleet.status import Status
from brain.history import Dream
from brain.wiki.text import count
from brain.yearnings import Move, Yearning
from console.tui import evidence
from console.tui.figures import ago, arrow, gauge, spark, spent, tally_words, until
from console.tui.layout import Block, Item
from console.tui.tabs.tab import Tab
from console.tui.text import ACCENT, BAD, DREAM, GOOD, MUTED, columns, link, say
from console.tui.widgets.rows import Rows
from console.tui.widgets.sheet import Sheet

if TYPE_CHECKING:
    from console.tui.deck import Deck

Line = tuple[str, Run | Item]  # of the live log, with its key


def trends(moves: Sequence[Move]) -> dict[str, list[float]]:
    """Each yearning's confidence before its first move, and after every one."""
    found: dict[str, list[float]] = defaultdict(list)
    for move in moves:
        found[move.yearning] += [move.now] if found[move.yearning] else [move.was, move.now]
    return found


def yearning_row(yearning: Yearning, trend: Sequence[float], width: int) -> Text:
    resolved = yearning.status == "resolved"
    note = (
        ("resolved", GOOD)
        if resolved
        else (yearning.lacks, MUTED)
        if yearning.lacks
        else (spark(trend, 12), ACCENT)
    )
    level = say(
        gauge(yearning.confidence, 10 if width >= 44 else 5, GOOD if resolved else ACCENT),
        f" {yearning.confidence:.2f} ",
        arrow(trend[-1] - trend[-2] if trend else 0),
    )
    return columns(
        width, (yearning.key, 17), (level, level.cell_len), *([(note, 0)] if width >= 36 else [])
    )


class Overview(Tab):
    NAME = "overview"
    ON_PULSE = True

    def __init__(self, deck: "Deck") -> None:
        super().__init__(deck)
        self._trends: dict[str, list[float]] = {}
        self.problems = Sheet("Needs attention", "problems", colour=BAD)
        self.dream = Sheet("Last dream", "dream")
        self.yearnings = Rows[Yearning](
            "Yearnings",
            lambda yearning, width: yearning_row(
                yearning, self._trends.get(yearning.key, ()), width
            ),
            lambda yearning: yearning.key,
            id="yearnings",
            opened=lambda yearning: f"yearning:{yearning.key}",
            glance=True,
        )
        self.next = Rows[tuple[str, str]](
            "Next",
            self._draw_next,
            lambda slot: slot[0],
            id="next",
            opened=lambda _: "do:beat",
            glance=True,
        )
        self.learnt = Sheet("What it believes", "learnt")
        self.log_rows = Rows[Line](
            "Live", self._draw_line, lambda line: line[0], opened=self._open_line, glance=True
        )
        self.problems.display = self.problems.can_focus = False

    def compose(self) -> ComposeResult:
        yield from (self.problems, self.dream, Horizontal(self.yearnings, self.next, id="middle"))
        yield from (self.learnt, self.log_rows)

    def _draw_next(self, slot: tuple[str, str], width: int) -> Text:
        status = self.live.status
        when = "paused" if status and status.paused else until(slot[1], self.live.now)
        if width < 20:
            return columns(width, (slot[0], 7), ((when, ACCENT), 0))
        note = (
            f"{status.unread:,} unread" if status and slot[0] == "dream" and status.unread else ""
        )
        return columns(
            width,
            (slot[0], 7),
            ((when, ACCENT), 6),
            ((note or self.live.when(slot[1], "%H:%M"), MUTED), 0),
        )

    def _draw_line(self, line: Line, width: int) -> Text:
        if isinstance(run := line[1], Item):
            return columns(width, ("", 7), (say(run.lead, run.text), 0))
        words = (evidence.doing(run), "" if run.outcome == "ok" else evidence.outcome(run)[1])
        at = (self.live.when(run.started_at, "%a %H:%M"), MUTED)
        return columns(
            width, (at, 9), (evidence.outcome(run), 1), ((run.beat, "bold"), 8), (words, 0)
        )

    def _open_line(self, line: Line) -> str | None:
        return (
            None
            if isinstance(line[1], Item)
            else f"{'dream' if line[1].beat == 'dream' else 'run'}:{line[0]}"
        )

    async def load(self) -> None:
        caller = self.caller
        agent = self.id_of_agent
        if not (status := self.live.agents.get(agent)):
            return
        # The fleet's half comes first, since it is what explains a brain that cannot be read.
        self.problems.show([Item(say(("✕ ", BAD)), say(problem)) for problem in status.problems])
        self.problems.display = bool(status.problems)
        self.next.show(list((await runs.upcoming(caller, agent)).items()), "Nothing is scheduled.")
        recent = await runs.runs(caller, agent, 50)
        lines: list[Line] = []
        for run in recent:
            lines.append((run.key, run))
            if run.outcome == "running":
                turns = evidence.transcript(await mind.transcript(caller, agent, run.key, 8))
                lines += [(f"{run.key}/{n}", turn) for n, turn in enumerate(reversed(turns))]
        self.log_rows.show(lines, f"Nothing has run yet. {self.keys['beat']} runs a beat.")
        dreams = await mind.dreams(caller, agent, 1)
        yearnings = await mind.yearnings(caller, agent)
        self._trends = trends(await mind.moves(caller, agent))
        self._show_dream(status, dreams[0] if dreams else None)
        self.yearnings.show(yearnings, "It has no yearnings.")
        answered = sorted(
            (y for y in yearnings if y.answer and not y.lacks), key=lambda y: -y.confidence
        )
        self.learnt.show(
            [
                Item(
                    say(("• ", MUTED)), say(link(y.key, f"yearning:{y.key}"), ": ", y.answer or "")
                )
                for y in answered
            ],
            agent,
            "Nothing yet. Its dreams answer its yearnings as the evidence comes in.",
        )
        self.learnt.label(note=count(status.pages, "page"))

    def _show_dream(self, status: Status, last: Dream | None) -> None:
        blocks: list[Block]
        if status.beat == "dream":
            title = "Dreaming"
            blocks = [
                evidence.phases(status.phase, fraction=status.fraction),
                say((status.detail or "…", DREAM)),
            ]
        elif last:
            title = f"Last dream · {ago(last.at, self.live.now)}{' · undone' * last.undone}"
            cost = spent(last.tokens, last.dollars) if last.tokens else ""
            cost = f"no model: {last.no_model}" if last.no_model else cost
            self.dream.label(
                note=" · ".join(
                    filter(None, (cost, f"{last.seconds:g} s" if last.finished else ""))
                )
            )
            blocks = [
                evidence.phases(None, done=last.finished),
                link(tally_words(last.tally), f"dream:{last.run}", "bold"),
            ]
        else:
            title = "No dream yet"
            blocks = [
                evidence.phases(None),
                say((f"Press {self.keys['dream']} to dream now.", MUTED)),
            ]
        self.dream.label(title, None if title.startswith("Last") else "")
        self.dream.show(blocks)
