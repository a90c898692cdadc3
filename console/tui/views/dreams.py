"""Dreams: one as it happens, what each learned, and what it changed on each page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from agents.fleet.actions import mind, runs
from agents.fleet.queue import Run
from brain.history import Diff, Dream
from brain.wiki.page import Page
from brain.wiki.text import count
from console.tui import diffs, dreaming, evidence
from console.tui.commands import Command, Group, Handler, Handlers
from console.tui.dialogs.undo import undo_form
from console.tui.figures import short, spark
from console.tui.layout import BLANK, Block, Item, Section, section
from console.tui.state import ConsoleState
from console.tui.text import BAD, DREAM, GOOD, MUTED, TITLE, WARN, columns, fit, link, say
from console.tui.views.view import View
from console.tui.widgets.rows import Rows
from console.tui.widgets.sheet import Sheet

EVERYTHING = "All changes"
MODEL = "What the model did"
PAGES_TOGETHER = 20
LINES_A_PAGE = 40
MOST_CITED = 30
SPARKED_DREAMS = 14


@dataclass(frozen=True)
class Night:
    key: str
    dream: Dream | None  # once it has committed something
    run: Run | None  # while it is queued or running


def _draw_part(part: str, width: int) -> Text:
    if part in (EVERYTHING, MODEL):
        return fit((part, "bold"), width)
    shelf, _, name = part.removeprefix("wiki/").removesuffix(".md").rpartition("/")
    return fit(say((f"{shelf}/" if shelf and width > 24 else "", MUTED), name), width)


def _page_heading(change: Diff) -> Section:
    title = Page.parse(change.after or change.before or "").title(change.path)
    if change.after is None:
        return Section(say((title, TITLE), (" removed", BAD)))
    new = (" new", GOOD) if change.before is None else ""
    return Section(say(link(title, f"page:{change.path}", TITLE), new))


class Dreams(View):
    TITLE = "Dreams"
    GROUP = Group.DREAMS
    HINTS: ClassVar[Mapping[Command, str]] = {
        Command.DREAM: "dream",
        Command.UNDO: "undo",
        Command.NEXT_PANE: "pane",
    }

    def __init__(self, state: ConsoleState) -> None:
        super().__init__(state)
        self.nights = Rows[Night](
            "Dreams",
            self._draw_night,
            lambda night: night.key,
            id="nights",
            height=2,
            moved=self._moved,
            opened=self._read_on,
        )
        self.parts = Rows[str](
            "Pages",
            _draw_part,
            str,
            words=str,
            moved=lambda: self._detail.ask(),
            opened=lambda part: (
                self._read_on(part) if part in (EVERYTHING, MODEL) else f"page:{part}"
            ),
        )
        self.learned = Sheet("What it learned", "learned", color=DREAM)
        self.sheet = Sheet(EVERYTHING)
        self.reading = self.sheet
        self._detail = self.feed(self._load_detail)
        self._seen: tuple[Night, mind.DreamView] | None = None
        self._changes: Sequence[Diff] = ()

    def compose(self) -> ComposeResult:
        left = Vertical(self.nights, self.parts, id="dream-lists")
        yield Horizontal(left, Vertical(self.learned, self.sheet))

    def handlers(self) -> Handlers:
        return {
            **super().handlers(),
            Command.UNDO: Handler(self._undo, self._cannot_undo),
            Command.WHY: Handler(self._why, self._not_ended),
        }

    def _read_on(self, row: object) -> str | None:
        self.sheet.take_focus()
        return None

    def _draw_night(self, night: Night, width: int) -> list[Text]:
        if run := night.run:
            doing = run.phase or "queued"
            return [
                say(evidence.outcome(run), (" Now", f"bold {DREAM}")),
                say("  ", (doing, DREAM)),
            ]
        dream = night.dream
        assert dream
        sign = ("✓", GOOD) if dream.finished else ("■", WARN)
        words = (dreaming.headline(dream), MUTED)
        if dream.undone:
            sign = ("↶", WARN)
            words = ("Undone", WARN)
        pages = dream.counts.get("pages", 0)
        size = count(pages, "page") if width > 24 else short(pages)
        day = self.live.when(dream.at, "%a %b %d %H:%M" if width > 30 else "%b %d")
        first = columns(width, (sign, 1), ((day, "bold"), 0), ((size, MUTED), -len(size)))
        return [first, fit(say("  ", words), width)]

    def _moved(self) -> None:
        self.parts.move_to(0)
        self._detail.ask()

    async def load(self) -> None:
        recent = await runs.runs(self.caller, self.agent_id, 20)
        under_way = {run.key: run for run in recent if run.beat == "dream" and not run.ended}
        dreams = {dream.run: dream for dream in await mind.dreams(self.caller, self.agent_id)}
        nights = [Night(key, dreams.get(key), under_way.get(key)) for key in under_way | dreams]
        self.nights.show(nights, "None yet.")
        tokens = [dream.tokens for dream in dreams.values() if dream.finished][::-1]
        if any(tokens) and not self.nights.filter:
            self.nights.label(note=f"tokens {spark(tokens, SPARKED_DREAMS, max(tokens))}")
        self._detail.ask()

    async def _load_detail(self) -> None:
        night = self.nights.current
        if not night:
            self.parts.clear("")
            self.learned.clear(f"It has not dreamed yet. {self.keys[Command.DREAM]} dreams now.")
            self.sheet.clear("What a dream changes on each page shows here.")
            return
        turns = evidence.transcript(await mind.transcript(self.caller, self.agent_id, night.key))
        if night.run:
            self._show_running(night.run, turns)
            return
        dream = night.dream
        assert dream
        if not self._seen or self._seen[0] != night:
            view = mind.DreamView([], [], [])
            if not dream.expired:
                view = await mind.dream(self.caller, self.agent_id, dream.commit)
            self._seen = (night, view)
        view = self._seen[1]
        self.learned.show(dreaming.learned(dream, view.moves), night.key)
        self.learned.label(f"What it learned · {self.live.when(dream.at)}", dreaming.cost(dream))
        self.parts.show([EVERYTHING, *([MODEL] if turns else []), *view.pages])
        self.parts.label(f"Pages · {len(view.pages):,}")
        await self._show_part(dream, view, turns)

    def _show_running(self, run: Run, turns: Sequence[Item]) -> None:
        self._changes = ()
        self.parts.clear("")
        self.learned.show(dreaming.progress(run.phase, run.detail, run.fraction), run.key)
        self.learned.label("Dreaming" if run.outcome == "running" else "Waiting for its turn", "")
        # The newest turn is on top, where it shows without the pane having to scroll.
        self.sheet.show(turns[::-1], run.key, "What it changed will show here.")
        self.sheet.label("As it happens", "")

    async def _show_part(self, dream: Dream, view: mind.DreamView, turns: Sequence[Item]) -> None:
        part = self.parts.current or EVERYTHING
        paths = {EVERYTHING: view.pages[:PAGES_TOGETHER], MODEL: []}.get(part, [part])
        self._changes = ()
        if paths:
            self._changes = await mind.diff(self.caller, self.agent_id, dream.commit, paths)
        blocks: list[Block] = list(turns) if part == MODEL else []
        if view.refused and part == EVERYTHING:
            blocks += section(f"The guard refused {count(len(view.refused), 'write')}")[1:]
            blocks += [*(Item(say(("✕ ", BAD)), say(why)) for why in view.refused), BLANK]
        most = LINES_A_PAGE if part == EVERYTHING else diffs.MAX_LINES
        for change in self._changes:
            blocks += [_page_heading(change), *diffs.blocks(change, most), BLANK]
        if part == EVERYTHING and (more := view.pages[PAGES_TOGETHER:]):
            blocks.append(say((f"And {count(len(more), 'more page')}, listed at the left.", MUTED)))
        empty = "Its changes are too old to be shown." if dream.expired else "It changed no page."
        self.sheet.show(blocks, (dream.run, part), empty)
        jumps = f"{self.keys[Command.NEXT_GROUP]} next page" if len(self._changes) > 1 else ""
        self.sheet.label(part, jumps)

    @property
    def ready(self) -> bool:
        return self.loaded and not self._detail.busy

    def spot(self) -> str | None:
        return self.nights.current.key if self.nights.current else None

    def reveal(self, spot: str) -> None:
        self.nights.select(spot)
        self.reload()

    def run_started(self, run: Run) -> None:
        if run.beat == "dream" and run.agent_id == self.agent:
            self.reveal(run.key)

    def page_citing(self, event: int) -> str | None:
        cites = (change for change in self._changes if f"[^{event}]" in (change.after or ""))
        return next((change.path for change in cites), None)

    def _not_ended(self) -> str | None:
        night = self.nights.current
        return None if night and night.dream and not night.run else "Select a dream that has ended."

    def _cannot_undo(self) -> str | None:
        night = self.nights.current
        if not night or not night.dream or night.run:
            return self._not_ended()
        if night.dream.undone:
            return "That dream has been undone already."
        return "That dream is too old to be undone." if night.dream.expired else None

    async def _why(self) -> None:
        """Open the chosen citation, or else all that moved a yearning or is newly cited."""
        kind, _, chosen = (self.sheet.chosen or "").partition(":")
        if kind == "event":
            self.explain([int(chosen)], self.page_citing(int(chosen)))
            return
        moves = self._seen[1].moves if self._seen else []
        cited = [event for move in moves for event in move.evidence]
        cited += [event for change in self._changes for event in diffs.new_citations(change)]
        if not cited:
            self.state.tell("These changes cite no event. Code worked them out from its tables.")
            return
        page = self._changes[0].path if self._changes and self._changes[0].after else None
        self.explain(list(dict.fromkeys(cited))[:MOST_CITED], page)

    async def _undo(self) -> None:
        night = self.nights.current
        assert night and self.live.status
        self.nights.narrow_to("")  # so that the later dreams that are counted are all of them
        above = self.nights.shown[: self.nights.cursor]
        later = sum(1 for other in above if other.dream and not other.dream.undone)
        await self.state.ask(undo_form(self.live.status, night.dream, later))
