"""An agent's standing questions: how sure it is, what it thinks now, and why each move was made."""

from typing import TYPE_CHECKING

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal

from agents.errors import BadInput
from agents.fleet.action import Caller
from agents.fleet.actions import mind
from brain.history import Dream
from brain.yearnings import Move, Yearning
from console.tui.dialogs.form import Answers, Field, Form
from console.tui.figures import arrow
from console.tui.layout import BLANK, Block, Item, field_line, section
from console.tui.tabs.overview import trends, yearning_row
from console.tui.tabs.tab import Tab
from console.tui.text import DREAM, MUTED, WARN, link, say
from console.tui.widgets.plot import Plot, Series
from console.tui.widgets.rows import Rows
from console.tui.widgets.sheet import Sheet

if TYPE_CHECKING:
    from console.tui.deck import Deck

MOST_CITED = 8


class Yearnings(Tab):
    NAME = "yearnings"

    def __init__(self, deck: "Deck") -> None:
        super().__init__(deck)
        self._moves: list[Move] = []
        self._dreams: dict[str, Dream] = {}
        self._trends: dict[str, list[float]] = {}
        self.rows = Rows[Yearning](
            "Yearnings",
            lambda yearning, width: yearning_row(
                yearning, self._trends.get(yearning.key, ()), width
            ),
            lambda yearning: yearning.key,
            moved=self._show,
            opened=lambda yearning: f"page:{yearning.page}" if yearning.page else "do:next_pane",
        )
        self.plot = Plot("Confidence")
        self.reading = self.sheet = Sheet("")

    def compose(self) -> ComposeResult:
        yield from (Horizontal(self.rows, self.plot, classes="top"), self.sheet)

    async def load(self) -> None:
        caller = self.caller
        agent = self.id_of_agent
        yearnings = await mind.yearnings(caller, agent)
        self._moves = await mind.moves(caller, agent)
        self._dreams = {
            dream.at: dream for dream in reversed(await mind.dreams(caller, agent, 200))
        }
        self._trends = trends(self._moves)
        self.rows.show(yearnings, f"It has no yearnings. {self.keys['add_yearning']} adds one.")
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

    def obstacle(self, command: str) -> str | None:
        if command in ("why", "reword", "resolve") and not self.rows.current:
            return "No yearning is selected."
        return super().obstacle(command)

    async def do_why(self) -> None:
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

    async def do_add_yearning(self) -> None:
        agent = self.id_of_agent

        async def submit(caller: Caller, answers: Answers) -> str:
            if answers["key"] in {yearning.key for yearning in await mind.yearnings(caller, agent)}:
                raise BadInput(
                    f"It has a yearning {answers['key']} already. Choose another key, or reword that one."
                )
            await mind.set_yearning(caller, agent, answers["key"], prompt=answers["prompt"])
            self.rows.select(answers["key"])
            return f"Added {answers['key']}."

        fields = [
            Field("key", "Key", "school-run"),
            Field("prompt", "Question", "How long a school run is too long?"),
        ]
        intro = [say("A standing question, which its dreams will try to answer.")]
        await self.app.push_screen(
            Form(self.deck.jobs, "Add a yearning", intro, fields, "add", submit)
        )

    async def do_reword(self) -> None:
        yearning = self.rows.current
        agent = self.id_of_agent
        assert yearning

        async def submit(caller: Caller, answers: Answers) -> str:
            await mind.set_yearning(caller, agent, yearning.key, prompt=answers["prompt"])
            return f"Reworded {yearning.key}."

        fields = [Field("prompt", "Question", value=yearning.prompt)]
        intro = [say((yearning.prompt, MUTED))]
        await self.app.push_screen(
            Form(self.deck.jobs, f"Reword {yearning.key}", intro, fields, "save", submit)
        )

    async def do_resolve(self) -> None:
        yearning = self.rows.current
        agent = self.id_of_agent
        assert yearning
        status = "open" if yearning.status == "resolved" else "resolved"

        async def work(caller: Caller) -> str:
            await mind.set_yearning(caller, agent, yearning.key, status=status)
            return f"{yearning.key} is {status}."

        self.deck.jobs.start("Saving", work)
