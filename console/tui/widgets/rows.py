"""A list of any length, whose cursor stays on its row whatever is added or taken away around it."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from rich.style import Style
from rich.text import Text

from console.tui.text import ACCENT, MUTED, say
from console.tui.themes import CURSOR, RESTING_CURSOR
from console.tui.widgets.pane import LOADING, Go, Line, Pane

T = TypeVar("T")
MAX_DRAWN = 400


@dataclass(frozen=True)
class Heading:
    text: str


class Rows(Pane, Generic[T]):
    """`draw` makes a row's lines at a width. `opened` may return a link's target, which is then followed."""

    MARGIN = 0  # the cursor's bar stands there

    def __init__(
        self,
        title: str | None,
        draw: Callable[[T, int], Text | Sequence[Text]],
        key: Callable[[T], Hashable],
        *,
        id: str | None = None,
        height: int = 1,
        head: Callable[[int], Text] | None = None,
        words: Callable[[T], str] | None = None,
        moved: Callable[[], None] = lambda: None,
        opened: Callable[[T], str | None] = lambda item: None,
        glance: bool = False,
    ) -> None:
        """A `glance` list has a cursor only while it has the focus, and shows its newest row until it is moved in."""
        super().__init__(title, id)
        self._draw = draw
        self._key = key
        self._height = height
        self._head = head
        self._words = words or (
            lambda item: " ".join(line.plain for line in self._lines(item, 400))
        )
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
        return max(self.room - bool(self._head), 1)

    def _current_key(self) -> Hashable:
        return None if (item := self.current) is None else self._key(item)

    def _find(self, key: Hashable) -> int | None:
        found = (
            n
            for n, item in enumerate(self.items)
            if not isinstance(item, Heading) and self._key(item) == key
        )
        return None if key is None else next(found, None)

    def clear(self, placeholder: str = LOADING) -> None:
        self._all = self.items = ()
        self.cursor = 0
        self.filter = ""
        self._wanted = None
        self.top = 0
        self._held = False
        self.label(note="")
        super().clear(placeholder)

    def show(self, items: Sequence[T | Heading], empty: str = "") -> None:
        was = self._current_key()
        before = self.cursor
        terms = self.filter.casefold().split()
        self._all = self.items = items
        self.placeholder = empty or self.placeholder
        if terms:
            self.items = [
                item
                for item in items
                if not isinstance(item, Heading) and self._matches(item, terms)
            ]
            self.label(note=f"/{self.filter} · {len(self.items):,}")
        wanted = self._find(self._wanted)
        if self._glance and not self.has_focus and not self._held:
            self.cursor = self._nearest(0, 1)
        else:
            kept = self._find(was) if wanted is None else wanted
            self.cursor = self._nearest(before, 1) if kept is None else kept
        if wanted is not None:
            self._wanted = None
            self._reveal()
        elif self.top or (self.room and (self.cursor + 1) * self._height > self._room):
            self.scroll(self.top + (self.cursor - before) * self._height)
        self.redraw()
        if self._current_key() != was:
            self._moved()

    def _matches(self, item: T, terms: Sequence[str]) -> bool:
        words = self._words(item).casefold()
        return all(term in words for term in terms)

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
        index = min(max(index, 0), len(self.items) - 1)
        for step in (direction, -direction):
            for at in range(index, len(self.items) if step > 0 else -1, step) if self.items else ():
                if not isinstance(self.items[at], Heading):
                    return at
        return 0

    @property
    def length(self) -> int:
        return len(self.items) * self._height + bool(self._head)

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

    def press(self, command: str) -> bool:
        page = max(self._room // self._height - 1, 1)
        everything = len(self.items) or 1
        steps = {
            "down": 1,
            "up": -1,
            "page_down": page,
            "page_up": -page,
            "bottom": everything,
            "top": -everything,
        }
        if step := steps.get(command):
            self.move_to(self.cursor + step, 1 if step > 0 else -1)
        elif command in ("next_group", "previous_group"):
            starts = [n + 1 for n, item in enumerate(self.items) if isinstance(item, Heading)]
            later = [n for n in starts if n > self.cursor]
            earlier = [n for n in starts if n < self.cursor]
            self.move_to(
                min(later, default=self.cursor)
                if command == "next_group"
                else max(earlier, default=0)
            )
        elif command == "open":
            if (item := self.current) is not None and (target := self._opened(item)):
                self.post_message(Go(target))
        else:
            return False
        return True

    def clicked(self, y: int, style: Style) -> None:
        if y >= bool(self._head):
            index = (y - bool(self._head) + self.top) // self._height
            if index == self.cursor:
                self.press("open")
            elif index < len(self.items):
                self.move_to(index)

    def on_resize(self) -> None:
        self._reveal()

    def _lines(self, item: T, width: int) -> Sequence[Text]:
        drawn = self._draw(item, width)
        return [drawn] if isinstance(drawn, Text) else drawn

    def line(self, y: int) -> Line:
        if not self.items:
            if self.filter:
                return self.paint(
                    say(("Nothing matches. Esc clears the filter." if y == 0 else "", MUTED))
                )
            return self.empty_line(y)
        if self._head and y == 0:
            head = say(" ", self._head(self.width - 2))
            head.stylize(MUTED)
            return self.paint(head)
        index, line = divmod(y - bool(self._head) + self.top, self._height)
        if index >= len(self.items):
            return self.blank
        style = (
            ""
            if index != self.cursor
            else CURSOR
            if self.has_focus
            else ""
            if self._glance
            else RESTING_CURSOR
        )
        if (key := (index, self.width, style)) not in self._drawn:
            if len(self._drawn) > MAX_DRAWN:
                self._drawn.clear()
            item = self.items[index]
            if isinstance(item, Heading):
                lines = [say((f" {item.text}", f"bold {MUTED}"))]
            else:
                lines = [
                    say(("▌" if style else " ", ACCENT), text)
                    for text in self._lines(item, self.width - 2)
                ]
            self._drawn[key] = [self.paint(text, style) for text in lines]
        return self._drawn[key][line] if line < len(self._drawn[key]) else self.blank
