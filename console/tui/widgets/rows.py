"""A list of any length, whose cursor stays on its row whatever is added or removed around it."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from rich.style import Style
from rich.text import Text

from console.tui.commands import Command
from console.tui.messages import Go
from console.tui.text import ACCENT, MUTED, say
from console.tui.themes import CURSOR, RESTING_CURSOR
from console.tui.widgets.pane import LOADING, Line, Pane, lines_moved

T = TypeVar("T")
MAX_DRAWN = 400


@dataclass(frozen=True)
class Heading:
    text: str


class Rows(Pane, Generic[T]):
    """`draw` makes a row's lines at a width. `opened` may return a link's target to follow."""

    MARGIN = 0  # the cursor's bar stands there
    HEAD_LINES = 0
    filter_example = ""

    def __init__(
        self,
        title: str | None,
        draw: Callable[[T, int], Text | Sequence[Text]],
        key: Callable[[T], Hashable],
        *,
        id: str | None = None,
        height: int = 1,
        words: Callable[[T], str] | None = None,
        moved: Callable[[], None] = lambda: None,
        opened: Callable[[T], str | None] = lambda item: None,
        glance: bool = False,
        color: str | None = None,
    ) -> None:
        """A `glance` list has a cursor only while it has the focus, and stays at its first row."""
        super().__init__(title, id, color)
        self._draw = draw
        self._key = key
        self._height = height
        self._words = words or self._drawn_words
        self._moved = moved
        self._opened = opened
        self._glance = glance
        self._all: Sequence[T | Heading] = ()
        self.items: Sequence[T | Heading] = ()
        self.cursor = 0
        self.filter = ""
        self._wanted: Hashable = None
        self._held = False  # whether someone has moved the cursor off the first row
        self._drawn: dict[tuple[int, int, str], list[Line]] = {}

    @property
    def current(self) -> T | None:
        item = self.items[self.cursor] if self.cursor < len(self.items) else None
        return None if isinstance(item, Heading) else item

    @property
    def shown(self) -> list[T]:
        return [item for item in self.items if not isinstance(item, Heading)]

    @property
    def _room(self) -> int:
        return max(self.room - self.HEAD_LINES, 1)

    @property
    def length(self) -> int:
        return len(self.items) * self._height + self.HEAD_LINES

    def _current_key(self) -> Hashable:
        item = self.current
        return None if item is None else self._key(item)

    def _find(self, key: Hashable) -> int | None:
        if key is not None:
            for index, item in enumerate(self.items):
                if not isinstance(item, Heading) and self._key(item) == key:
                    return index
        return None

    def clear(self, placeholder: str = LOADING) -> None:
        self._all = ()
        self.items = ()
        self.cursor = 0
        self.filter = ""
        self._wanted = None
        self.top = 0
        self._held = False
        super().clear(placeholder)

    def to_show(self, items: Sequence[T | Heading]) -> Sequence[T | Heading]:
        """Choose and order the rows to show."""
        terms = self.filter.casefold().split()
        if not terms:
            return items
        kept = [item for item in items if not isinstance(item, Heading) and self.has(item, terms)]
        self.label(note=f"/{self.filter} · {len(kept):,}")
        return kept

    def has(self, item: T, terms: Sequence[str]) -> bool:
        words = self._words(item).casefold()
        return all(term in words for term in terms)

    def _drawn_words(self, item: T) -> str:
        return " ".join(line.plain for line in self._lines(item, 400))

    def show(self, items: Sequence[T | Heading], empty: str = "", select: Hashable = None) -> None:
        was = self._current_key()
        before = self.cursor
        self._all = items
        self.items = self.to_show(items)
        self.placeholder = empty or self.placeholder
        wanted = self._find(self._wanted if select is None else select)
        if wanted is not None:
            self.cursor = wanted
            self._wanted = None
            self._held = wanted > 0
            self._reveal()
        else:
            follows_top = self._glance and not self.has_focus and not self._held
            kept = 0 if follows_top else self._find(was)
            self.cursor = self._nearest(before if kept is None else kept, 1)
            if self.top or (self.room and (self.cursor + 1) * self._height > self._room):
                self.scroll(self.top + (self.cursor - before) * self._height)
        self.redraw()
        if self._current_key() != was:
            self._moved()

    def rearrange(self) -> None:
        """Arrange the same rows afresh, and go to the first."""
        was = self._current_key()
        self.items = self.to_show(self._all)
        self.cursor = self._nearest(0, 1)
        self.top = 0
        self.redraw()
        if self._current_key() != was:
            self._moved()

    def narrow_to(self, text: str) -> None:
        self.filter = text
        self.label(note="")
        self.show(self._all)
        self._reveal()

    def select(self, key: Hashable) -> None:
        """Move to a row now, or when it arrives."""
        if self.filter and self._find(key) is None:
            self.narrow_to("")
        if (found := self._find(key)) is None:
            self._wanted = key
        else:
            self.move_to(found)

    def move_to(self, index: int, direction: int = 1) -> None:
        was = self.cursor
        self._wanted = None
        self.cursor = self._nearest(index, direction)
        self._held = self.cursor > 0
        self._reveal()
        if self.cursor != was:
            self.refresh()
            self._moved()

    def _nearest(self, index: int, direction: int) -> int:
        """Find the row at this place or the next one that is no heading, or else the one before."""
        if not self.items:
            return 0
        index = min(max(index, 0), len(self.items) - 1)
        for step in (direction, -direction):
            for at in range(index, len(self.items) if step > 0 else -1, step):
                if not isinstance(self.items[at], Heading):
                    return at
        return 0

    def _reveal(self) -> None:
        if self.room:
            top = self.cursor * self._height
            margin = min(2, self._room // 4)
            self.scroll(min(max(self.top, top + self._height + margin - self._room), top - margin))

    def redraw(self) -> None:
        self._drawn.clear()
        self.refresh()

    def restyled(self) -> None:
        self._drawn.clear()

    def press(self, command: Command) -> str | None:
        page = max(self._room // self._height - 1, 1)
        if step := lines_moved(command, page, len(self.items)):
            self.move_to(self.cursor + step, 1 if step > 0 else -1)
        elif command in (Command.NEXT_GROUP, Command.PREVIOUS_GROUP):
            starts = [at + 1 for at, item in enumerate(self.items) if isinstance(item, Heading)]
            if command is Command.NEXT_GROUP:
                self.move_to(min((at for at in starts if at > self.cursor), default=self.cursor))
            else:
                self.move_to(max((at for at in starts if at < self.cursor), default=0))
        elif command is Command.OPEN and (item := self.current) is not None:
            return self._opened(item)
        return None

    def clicked(self, x: int, y: int, style: Style) -> None:
        index = (y - self.HEAD_LINES + self.top) // self._height
        if index != self.cursor:
            if index < len(self.items):
                self.move_to(index)
        elif target := self.press(Command.OPEN):
            self.post_message(Go(target))

    def on_resize(self) -> None:
        self._reveal()

    def _lines(self, item: T, width: int) -> Sequence[Text]:
        drawn = self._draw(item, width)
        return [drawn] if isinstance(drawn, Text) else drawn

    def _background_of(self, index: int) -> str:
        if index != self.cursor:
            return ""
        if self.has_focus:
            return CURSOR
        return "" if self._glance else RESTING_CURSOR

    def _paint_row(self, item: T | Heading, style: str) -> list[Line]:
        if isinstance(item, Heading):
            return [self.paint(say((f" {item.text}", f"bold {MUTED}")))]
        bar = ("▌" if style else " ", ACCENT)
        return [self.paint(say(bar, text), style) for text in self._lines(item, self.width - 2)]

    def line(self, y: int) -> Line:
        if not self.items and self.filter:
            words = "Nothing matches. Esc clears the filter." if y == 0 else ""
            return self.paint(say(" ", (words, MUTED)))
        if not self.items:
            return self.empty_line(y)
        index, line = divmod(y - self.HEAD_LINES + self.top, self._height)
        if index >= len(self.items):
            return self.blank
        style = self._background_of(index)
        key = (index, self.width, style)
        if key not in self._drawn:
            if len(self._drawn) > MAX_DRAWN:
                self._drawn.clear()
            self._drawn[key] = self._paint_row(self.items[index], style)
        return self._drawn[key][line] if line < len(self._drawn[key]) else self.blank
