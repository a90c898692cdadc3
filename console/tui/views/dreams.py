"""Dreams: one as it happens, what each learned, and what it changed on each page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from agents.fleet.action import Caller
from agents.fleet.actions import mind, runs, wiki
from agents.fleet.queue import Run
from brain.history import Diff, Dream
from brain.wiki.text import count
from console.tui import diffs, dreaming, evidence
from console.tui.commands import Command, Group, Handler, Handlers
from console.tui.dialogs.undo import undo_form
from console.tui.figures import short, spark
from console.tui.layout import BLANK, Block, Item, section
from console.tui.state import ConsoleState
from console.tui.text import BAD, DREAM, GOOD, MUTED, WARN, columns, fit, say
from console.tui.views.view import View
from console.tui.widgets.rows import Rows
from console.tui.widgets.sheet import Sheet

EVERYTHING = "All changes"
MODEL = "What the model did"
LIVE = "As it happens"
OF_THE_WHOLE = (EVERYTHING, MODEL, LIVE)
# What it concluded comes first. The yearnings' pages only repeat what it learned, so come last.
_SHELF_PLACES = {"wiki/profile": -1, "wiki/theme": -1, "wiki/question": 1}
ROOMY_COLUMNS = 140
PAGES_TOGETHER = 20
LINES_A_PAGE = 40
MOST_CITED = 100
SPARKED_DREAMS = 14
TURNS_SHOWN = 12


@dataclass(frozen=True)
class Night:
    key: str
    dream: Dream | None  # once it has committed something
    run: Run | None  # while it is queued or running


def _draw_part(part: str, width: int) -> Text:
    if part in OF_THE_WHOLE:
        return fit((part, "bold"), width)
    shelf, _, name = part.removeprefix("wiki/").removesuffix(".md").rpartition("/")
    return fit(say((f"{shelf}/" if shelf and width > 24 else "", MUTED), name), width)


def _in_reading_order(pages: Sequence[str]) -> list[str]:
    return sorted(pages, key=lambda path: _SHELF_PLACES.get(path.rpartition("/")[0], 0))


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
            opened=lambda part: self._read_on(part) if part in OF_THE_WHOLE else f"page:{part}",
        )
        self.learned = Sheet("What it learned", "learned", color=DREAM)
        self.sheet = Sheet(EVERYTHING)
        self.reading = self.sheet
        self._detail = self.feed(self._load_detail)
        self._seen: tuple[Dream | None, mind.DreamView] | None = None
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
        self.nights.styles.height = 2 * max(len(nights), 1) + 2
        tokens = [dream.tokens for dream in dreams.values() if dream.finished][::-1]
        if any(tokens) and not self.nights.filter:
            self.nights.label(note=f"tokens {spark(tokens, SPARKED_DREAMS, max(tokens))}")
        self._detail.ask()

    async def _load_detail(self) -> None:
        night = self.nights.current
        self.learned.display = not self.state.short
        if not night:
            self.parts.clear("")
            self.learned.display = False
            self.sheet.clear(f"It has not dreamed yet. {self.keys[Command.DREAM]} dreams now.")
            return
        turns = evidence.deeds(await mind.transcript(self.caller, self.agent_id, night.key))
        view = await self._view_of(night)
        pages = _in_reading_order(view.pages)
        whole = [LIVE] if night.run else [EVERYTHING, *([MODEL] if turns else [])]
        self.parts.show([*whole, *pages])
        self.parts.label(f"Pages · {len(pages):,}")
        part = self.parts.current or whole[0]
        paths = [part] if part not in OF_THE_WHOLE else pages[:PAGES_TOGETHER]
        self._changes = ()
        if night.dream and paths and part != MODEL:
            self._changes = await mind.diff(self.caller, self.agent_id, night.dream.commit, paths)

        title, note, lead = self._lead(night, view)
        self.learned.show(lead, night.key)
        self.learned.label(title, note)
        blocks = self._body(part, view, turns)
        if self.state.short and part == whole[0]:  # there is room for one pane, so both scroll
            blocks = [*lead, BLANK, *blocks]
        else:
            title = part
            note = f"{self.keys[Command.NEXT_GROUP]} next page" if self._changes[1:] else ""
        self.sheet.show(blocks, (night.key, part), self._why_empty(night))
        self.sheet.label(title, note)

    async def _view_of(self, night: Night) -> mind.DreamView:
        if not self._seen or self._seen[0] != night.dream:
            view = mind.DreamView([], [], [])
            if night.dream and not night.dream.expired:
                view = await mind.dream(self.caller, self.agent_id, night.dream.commit)
            self._seen = (night.dream, view)
        return self._seen[1]

    def _lead(self, night: Night, view: mind.DreamView) -> tuple[str, str, list[Block]]:
        """Give the title, note and text of what stands above the changes."""
        if run := night.run:
            title = "Dreaming" if run.outcome == "running" else "Waiting for its turn"
            stop = f"{self.keys[Command.CANCEL]} stops it"
            return title, stop, dreaming.progress(run.phase, run.detail, run.fraction)
        dream = night.dream
        assert dream
        blocks = dreaming.learned(dream, view.moves, roomy=self.app.size.width >= ROOMY_COLUMNS)
        return f"What it learned · {self.live.when(dream.at)}", dreaming.cost(dream), blocks

    def _body(self, part: str, view: mind.DreamView, turns: Sequence[Item]) -> list[Block]:
        if part == MODEL:
            return list(turns)
        blocks: list[Block] = []
        if part == LIVE and turns:  # the newest on top, where it shows without scrolling
            blocks += [*turns[: -TURNS_SHOWN - 1 : -1], BLANK]
        if part == EVERYTHING and view.refused:
            blocks += section(f"The guard refused {count(len(view.refused), 'write')}")[1:]
            blocks += [*(Item(say(("✕ ", BAD)), say(why)) for why in view.refused), BLANK]
        most = LINES_A_PAGE if part in OF_THE_WHOLE else diffs.MAX_LINES
        for change in self._changes:
            blocks += [dreaming.page_heading(change), *diffs.blocks(change, most), BLANK]
        if part in OF_THE_WHOLE and (more := view.pages[PAGES_TOGETHER:]):
            blocks.append(say((f"And {count(len(more), 'more page')}, listed at the left.", MUTED)))
        return blocks

    def _why_empty(self, night: Night) -> str:
        if night.run:
            return "Each page shows here as it is changed."
        is_old = night.dream and night.dream.expired
        return "Its changes are too old to be shown." if is_old else "It changed no page."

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
        is_whole = self.parts.current in OF_THE_WHOLE
        moves = self._seen[1].moves if self._seen and is_whole else []
        changes = self._changes
        cited = dreaming.cited(moves, changes)[:MOST_CITED]
        if not (moves or cited):
            self.state.tell("These changes cite no event. Code worked them out from its tables.")
            return
        agent = self.agent_id

        async def fetch(caller: Caller) -> list[Block]:
            events = {one.event.id: one.event for one in await wiki.why(caller, agent, cited)}
            return dreaming.why(self.live, moves, changes, events)

        self.state.read("Why it believes that", fetch)

    async def _undo(self) -> None:
        night = self.nights.current
        assert night and self.live.status
        self.nights.narrow_to("")  # so that the later dreams that are counted are all of them
        above = self.nights.shown[: self.nights.cursor]
        later = sum(1 for other in above if other.dream and not other.dream.undone)
        await self.state.ask(undo_form(self.live.status, night.dream, later))
