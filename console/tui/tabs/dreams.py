"""Dreams: one as it happens, their tallies over time, and what each did to each page."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal

from agents.fleet.actions import mind, runs
from agents.fleet.queue import Run
from brain.history import Dream
from brain.wiki.text import count
from console.tui import evidence
from console.tui.figures import arrow, spent, tally_words
from console.tui.layout import BLANK, Block, Item, field_line, section
from console.tui.tabs.tab import Tab
from console.tui.text import BAD, DREAM, GOOD, MUTED, WARN, columns, fit, link, say
from console.tui.widgets.plot import Plot, Series
from console.tui.widgets.rows import Rows
from console.tui.widgets.sheet import Sheet

if TYPE_CHECKING:
    from console.tui.deck import Deck

SUMMARY = "Summary"
MOST_PLOTTED = 30


@dataclass(frozen=True)
class Night:
    key: str
    dream: Dream | None  # once it has committed something
    run: Run | None  # while it is queued or running


class Dreams(Tab):
    NAME = "dreams"
    ON_PULSE = True

    def __init__(self, deck: "Deck") -> None:
        super().__init__(deck)
        self.rows = Rows[Night](
            "Dreams",
            self._draw,
            lambda night: night.key,
            id="nights",
            moved=self._moved,
            opened=lambda _: "do:next_pane",
        )
        self.woven = Plot("Pages woven")
        self.cost = Plot("Tokens")
        self.pages = Rows[str](
            "Changes",
            lambda path, width: fit(
                (path, "bold") if path == SUMMARY else path.removeprefix("wiki/")[:-3], width
            ),
            str,
            id="changes",
            words=str,
            moved=lambda: self._detail.ask(),
            opened=lambda path: "do:next_pane" if path == SUMMARY else f"page:{path}",
        )
        self.reading = self.sheet = Sheet(SUMMARY)
        self._detail = self.feed(self._load_detail)
        self._seen: tuple[Night, mind.DreamView] | None = None

    def compose(self) -> ComposeResult:
        yield from (
            self.rows,
            Horizontal(self.woven, self.cost, id="plots"),
            Horizontal(self.pages, self.sheet),
        )

    def _draw(self, night: Night, width: int) -> Text:
        if run := night.run:
            words = (
                evidence.phases(run.phase) if run.outcome == "running" else say(("queued", MUTED))
            )
            return columns(width, (("now", DREAM), 16), (evidence.outcome(run), 1), (words, 0))
        dream = night.dream
        assert dream
        glyph = ("↶", WARN) if dream.undone else ("✓", GOOD) if dream.finished else ("■", WARN)
        tally = (
            tally_words(dream.tally),
            "" if dream.counts and not dream.undone else MUTED,
        )
        at = (self.live.when(dream.at, "%Y-%m-%d %H:%M"), MUTED)
        return columns(
            width, (at, 16), (glyph, 1), (say(("undone: " * dream.undone, WARN), tally), 0)
        )

    def _moved(self) -> None:
        self.pages.move_to(0)
        self._detail.ask()

    async def load(self) -> None:
        caller = self.caller
        agent = self.id_of_agent
        under_way = {
            run.key: run
            for run in await runs.runs(caller, agent, 20)
            if run.beat == "dream" and not run.ended
        }
        dreams = {dream.run: dream for dream in await mind.dreams(caller, agent)}
        nights = [
            Night(key, dreams.get(key), under_way.get(key)) for key in {**under_way, **dreams}
        ]
        self.rows.show(nights, f"It has not dreamt yet. {self.keys['dream']} dreams now.")
        standing = [dream for dream in dreams.values() if dream.finished and not dream.undone][
            :MOST_PLOTTED
        ][::-1]
        days = [self.live.when(dream.at, "%b %d") for dream in standing]
        woven = [dream.counts.get("pages", 0) for dream in standing]
        tokens = [dream.tokens or 0 for dream in standing]
        self.woven.show(Series(days, woven, DREAM, bars=True), "No dream has woven a page yet.")
        self.cost.show(Series(days, tokens, WARN, bars=True), "")
        self.cost.display = any(tokens)
        self._detail.ask()

    async def _load_detail(self) -> None:
        caller = self.caller
        agent = self.id_of_agent
        night = self.rows.current
        if not night:
            self.pages.clear("")
            self.sheet.clear("A dream's phases, cost and changes show here.")
            return
        dream = night.dream if not night.run and night.dream and not night.dream.expired else None
        if not self._seen or self._seen[0] != night:
            self._seen = (
                night,
                await mind.dream(caller, agent, dream.commit)
                if dream
                else mind.DreamView([], [], []),
            )
        view = self._seen[1]
        self.pages.show([SUMMARY, *view.pages])
        self.pages.label(f"Changes · {len(view.pages):,}")
        path = self.pages.current or SUMMARY
        if dream and path != SUMMARY:
            changes = await mind.diff(caller, agent, dream.commit, [path])
            blocks = [block for change in changes for block in evidence.diff(change)]
        else:
            turns = evidence.transcript(await mind.transcript(caller, agent, night.key))
            blocks = (
                self._streaming(night.run, turns)
                if night.run
                else self._summary(night, view, turns)
            )
        self.sheet.show(blocks, (night.key, path), "No visible change.")
        self.sheet.label(
            path, "" if path == SUMMARY else f"{self.pages.cursor:,} of {len(view.pages):,}"
        )

    def _streaming(self, run: Run, turns: list[Item]) -> list[Block]:
        """The newest turn is on top, where it shows without the pane having to scroll."""
        detail = run.detail or ("Waiting for its turn." if run.outcome == "queued" else "")
        return [
            evidence.phases(run.phase, fraction=run.fraction),
            say((detail, MUTED)),
            *reversed(turns),
        ]

    def _summary(self, night: Night, view: mind.DreamView, turns: list[Item]) -> list[Block]:
        dream = night.dream
        assert dream
        blocks: list[Block] = [
            evidence.phases(None, done=dream.finished),
            BLANK,
            say((tally_words(dream.tally), "bold")),
        ]
        if dream.finished:
            cost = spent(dream.tokens or 0, dream.dollars)
            blocks += [
                BLANK,
                field_line("Cost", f"{dream.seconds:g} s, {cost}", width=10),
            ]
        if dream.no_model:
            blocks.append(field_line("No model", (dream.no_model, MUTED), width=10))
        if lint := dream.lint:
            found = ", ".join(f"{number} {kind.replace('_', ' ')}" for kind, number in lint.items())
            blocks.append(field_line("Lint", (found, WARN), width=10))
        if dream.expired:
            blocks.append(
                field_line("Expired", "Its changes are too old to be shown or undone.", width=10)
            )
        if view.refused:
            blocks += section(f"The guard refused {count(len(view.refused), 'write')}")
            blocks += [Item(say(("✕ ", BAD)), say(refusal)) for refusal in view.refused]
        blocks += section("Yearnings") if view.moves else []
        for move in view.moves:
            name = link(move.yearning, f"yearning:{move.yearning}")
            lead = say(arrow(move.now - move.was), " ")
            blocks.append(
                Item(lead, say(name, f" {move.was:.2f} → {move.now:.2f}  ", (move.reason, MUTED)))
            )
        return [*blocks, *section("What the model did"), *turns] if turns else blocks

    def spot(self) -> str | None:
        return self.rows.current.key if self.rows.current else None

    def reveal(self, spot: str) -> None:
        self.rows.select(spot)
        self.reload()

    def obstacle(self, command: str) -> str | None:
        if command != "undo":
            return super().obstacle(command)
        if not (night := self.rows.current) or not night.dream or night.run:
            return "Select a dream that has ended."
        if night.dream.undone:
            return "That dream has been undone already."
        return "That dream is too old to be undone." if night.dream.expired else None

    async def do_undo(self) -> None:
        night = self.rows.current
        status = self.live.status
        assert night and night.dream and status
        self.rows.narrow_to("")  # so that the later dreams that are counted are all of them
        later = [
            other
            for other in self.rows.shown[: self.rows.cursor]
            if other.dream and not other.dream.undone
        ]
        await self.deck.steering.undo(status, night.dream, len(later))
