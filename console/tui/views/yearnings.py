"""An agent's standing questions: how sure it is, what it thinks now, and why each move was made."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal

from agents.fleet.action import Caller
from agents.fleet.actions import mind
from brain.history import Dream
from brain.yearnings import Move, Yearning
from console.tui.commands import Command, Group, Handler, Handlers
from console.tui.dialogs.form import Answers, Field, FieldErrors, Form
from console.tui.figures import arrow, gauge, spark
from console.tui.layout import BLANK, Block, Item, field_line, section
from console.tui.state import ConsoleState
from console.tui.text import ACCENT, DREAM, GOOD, MUTED, WARN, columns, link, say
from console.tui.views.view import View
from console.tui.widgets.plot import Plot, Series
from console.tui.widgets.rows import Rows
from console.tui.widgets.sheet import Sheet

MOST_CITED = 8


def trends(moves: Sequence[Move]) -> dict[str, list[float]]:
    """List each yearning's confidence before its first move, and after every one."""
    found: dict[str, list[float]] = defaultdict(list)
    for move in moves:
        found[move.yearning] += [move.now] if found[move.yearning] else [move.was, move.now]
    return found


def yearning_row(
    yearning: Yearning, every_trend: Mapping[str, Sequence[float]], width: int
) -> Text:
    trend = every_trend.get(yearning.key, ())
    color = ACCENT
    note = (yearning.answer or "", MUTED)
    if yearning.status == "resolved":
        color = GOOD
        note = ("resolved", GOOD)
    elif yearning.lacks:
        note = (yearning.lacks, MUTED)
    level = say(
        gauge(yearning.confidence, 10 if width >= 80 else 5, color),
        f" {yearning.confidence:.2f} ",
        arrow(trend[-1] - trend[-2] if trend else 0),
    )
    cells = [(say(yearning.key), 17), (level, level.cell_len), (say(note), 0)]
    if width >= 80:
        cells.insert(2, (say((spark(trend, 8), ACCENT)), 8))
    return columns(width, *(cells if width >= 36 else cells[:2]))


class Yearnings(View):
    TITLE = "Yearnings"
    GROUP = Group.YEARNINGS
    FOLLOWS_FLEET = False

    def __init__(self, state: ConsoleState) -> None:
        super().__init__(state)
        self._moves: list[Move] = []
        self._dreams: dict[str, Dream] = {}
        self._trends: dict[str, list[float]] = {}
        self.rows = Rows[Yearning](
            "Yearnings",
            lambda yearning, width: yearning_row(yearning, self._trends, width),
            lambda yearning: yearning.key,
            moved=self._show,
            opened=lambda yearning: (
                f"page:{yearning.page}" if yearning.page else Command.NEXT_PANE.target
            ),
        )
        self.plot = Plot("Confidence")
        self.sheet = Sheet("")
        self.reading = self.sheet

    def compose(self) -> ComposeResult:
        yield from (Horizontal(self.rows, self.plot, classes="top"), self.sheet)

    async def load(self) -> None:
        caller = self.caller
        agent = self.agent_id
        yearnings = await mind.yearnings(caller, agent)
        self._moves = await mind.moves(caller, agent)
        self._dreams = {
            dream.at: dream for dream in reversed(await mind.dreams(caller, agent, 200))
        }
        self._trends = trends(self._moves)
        self.rows.show(
            yearnings, f"It has no yearnings. {self.keys[Command.ADD_YEARNING]} adds one."
        )
        self._show()

    def _own_moves(self, yearning: Yearning) -> list[Move]:
        return [move for move in self._moves if move.yearning == yearning.key]

    def _move(self, move: Move, *, cite: bool = True) -> Item:
        when = self.live.when(move.at, "%Y-%m-%d")
        dream = self._dreams.get(move.at)
        day = (
            link(when, f"dream:{dream.run}")
            if dream and move.author != "operator"
            else say((when, MUTED))
        )
        cited = [link(f"[{id}]", f"event:{id}", DREAM) for id in move.evidence[:MOST_CITED] if cite]
        lead = say(day, f"  {move.was:.2f} → {move.now:.2f} ", arrow(move.now - move.was), "  ")
        return Item(lead, say(move.reason, " ", Text().join(cited), (f" {move.author}", MUTED)))

    def _about(self, yearning: Yearning) -> list[Block]:
        blocks: list[Block] = [say((yearning.prompt, f"bold {DREAM}")), BLANK]
        blocks.append(field_line("Answer", yearning.answer or ("None yet.", MUTED), width=8))
        if yearning.lacks:
            blocks.append(field_line("Lacks", (yearning.lacks, WARN), width=8))
        if yearning.page:
            blocks.append(field_line("Page", link(yearning.page, f"page:{yearning.page}"), width=8))
        return blocks

    def _show(self) -> None:
        if not (yearning := self.rows.current):
            self.sheet.clear("")
            self.plot.clear("")
            return
        moves = self._own_moves(yearning)
        history: list[Block] = [self._move(move) for move in reversed(moves)]
        history = history or [say(("It has not moved yet.", MUTED))]
        self.sheet.show(
            [*self._about(yearning), *section("Why it moved"), *history], (self.agent, yearning.key)
        )
        self.sheet.label(
            yearning.key, f"{yearning.status} · {yearning.source} · weight {yearning.weight:g}"
        )
        days = [
            self.live.when(at, "%b %d") for at in (yearning.added_at, *(move.at for move in moves))
        ]
        trend = Series(days, self._trends.get(yearning.key, []), top=1, unit="{:.1f}".format)
        self.plot.show(trend, "It has not moved yet.")

    def spot(self) -> str | None:
        return self.rows.current.key if self.rows.current else None

    def reveal(self, spot: str) -> None:
        self.rows.select(spot)

    def handlers(self) -> Handlers:
        return {
            **super().handlers(),
            Command.WHY: Handler(self._why, self._none),
            Command.ADD_YEARNING: Handler(self._add_yearning),
            Command.REWORD: Handler(self._reword, self._none),
            Command.RESOLVE: Handler(self._resolve, self._none),
        }

    def _none(self) -> str | None:
        return None if self.rows.current else "No yearning is selected."

    async def _why(self) -> None:
        yearning = self.rows.current
        assert yearning
        moves = self._own_moves(yearning)[::-1]
        cited = list(dict.fromkeys(id for move in moves for id in move.evidence))[:MOST_CITED]
        lead = [
            *self._about(yearning),
            BLANK,
            *(self._move(move, cite=False) for move in moves[:3]),
            BLANK,
        ]
        self.explain(cited, yearning.page, lead)

    async def _add_yearning(self) -> None:
        agent = self.agent_id

        async def submit(caller: Caller, answers: Answers) -> str:
            if answers["key"] in {yearning.key for yearning in await mind.yearnings(caller, agent)}:
                raise FieldErrors({"key": "It has one with that key already."})
            await mind.set_yearning(caller, agent, answers["key"], prompt=answers["prompt"])
            self.rows.select(answers["key"])
            return f"Added {answers['key']}."

        fields = [
            Field("key", "Key", "school-run"),
            Field("prompt", "Question", "How long a school run is too long?"),
        ]
        intro = [say("A standing question, which its dreams will try to answer.")]
        await self.state.ask(Form("Add a yearning", intro, fields, submit))

    async def _reword(self) -> None:
        yearning = self.rows.current
        agent = self.agent_id
        assert yearning

        async def submit(caller: Caller, answers: Answers) -> str:
            await mind.set_yearning(caller, agent, yearning.key, prompt=answers["prompt"])
            return f"Reworded {yearning.key}."

        fields = [Field("prompt", "Question", value=yearning.prompt)]
        intro = [say((yearning.prompt, MUTED))]
        await self.state.ask(Form(f"Reword {yearning.key}", intro, fields, submit, verb="save"))

    async def _resolve(self) -> None:
        yearning = self.rows.current
        agent = self.agent_id
        assert yearning
        status = "open" if yearning.status == "resolved" else "resolved"

        async def work(caller: Caller) -> str:
            await mind.set_yearning(caller, agent, yearning.key, status=status)
            return f"{yearning.key} is {status}."

        self.state.jobs.start("Saving", work)
