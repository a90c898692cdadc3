"""The one table: any number of rows, under columns that sort, filter and fill the width."""

from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar, cast

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text
from textual.geometry import Region
from textual.strip import Strip

from agents.errors import BadInput
from console.tui.commands import Command
from console.tui.text import ACCENT, MUTED, fit, say
from console.tui.widgets.columns import (
    Column,
    has_values,
    in_order,
    is_condition,
    keep_meeting,
    share,
)
from console.tui.widgets.pane import LOADING, Line
from console.tui.widgets.rows import MAX_DRAWN, Heading, Rows

T = TypeVar("T")


class Table(Rows[T]):
    """Only the rows on screen are measured, so a column widens when a longer value scrolls in."""

    HEAD_LINES = 1

    def __init__(
        self,
        title: str,
        columns: Sequence[Column[T]],
        key: Callable[[T], Hashable],
        *,
        id: str | None = None,
        words: Callable[[T], str] | None = None,
        moved: Callable[[], None] = lambda: None,
        opened: Callable[[T], str | None] = lambda item: None,
        glance: bool = False,
    ) -> None:
        """A filter's plain words are looked for in `words`, or else in every cell."""
        super().__init__(
            title,
            self._row,
            key,
            id=id,
            words=words or self._all_cells,
            moved=moved,
            opened=opened,
            glance=glance,
        )
        self.sorted_by: Column[T] | None = None  # with none, the rows stay in the order given
        self.descending = False
        self._columns = columns
        self._in_use: Sequence[Column[T]] = ()
        self._needs: dict[Column[T], int] = {}
        self._sizes: dict[Column[T], int] = {}
        self._gap = 0
        self._laid_for: object = None
        self._cells: dict[int, dict[Column[T], Text]] = {}  # by the identity of a row
        self._orders: dict[Column[T], tuple[list[T], list[T]]] = {}  # of the rows last shown
        self._head: Line | None = None
        self.filtered: Callable[[], None] = lambda: None  # told of a new filter or sort

    def set_columns(self, columns: Sequence[Column[T]]) -> None:
        """Change the columns before the next `show`. The sort holds if its column remains."""
        title = self.sorted_by.title if self.sorted_by else None
        needs = {column.title: need for column, need in self._needs.items()}
        self._columns = columns
        self._needs = {column: needs[column.title] for column in columns if column.title in needs}
        self.sorted_by = next((column for column in columns if column.title == title), None)

    def clear(self, placeholder: str = LOADING) -> None:
        self._needs = {}
        self._orders = {}
        super().clear(placeholder)

    def show(self, items: Sequence[T | Heading], empty: str = "", select: Hashable = None) -> None:
        self._orders = {}
        if items is not self._all:
            rows = cast(Sequence[T], items)
            self._in_use = [
                column for column in self._columns if not column.title or has_values(rows, column)
            ]
        super().show(items, empty, select)

    def meeting(self, rows: Sequence[T], condition: str) -> Sequence[T]:
        """Keep the rows that meet one condition of a filter. It may raise BadInput."""
        return keep_meeting(rows, condition, self._columns)

    def terms(self) -> list[str]:
        """Split the filter into conditions and plain words."""
        return self.filter.split()

    def to_show(self, items: Sequence[T | Heading]) -> Sequence[T | Heading]:
        rows = cast(Sequence[T], items)
        terms = self.terms()
        trouble = ""
        for condition in filter(is_condition, terms):
            try:
                rows = self.meeting(rows, condition)
            except BadInput as error:  # as it is while half typed
                trouble = f"▲ {error}"
        if words := [term.casefold() for term in terms if not is_condition(term)]:
            rows = [row for row in rows if self.has(row, words)]
        if terms:
            self.label(note=trouble or f"/{self.filter} · {len(rows):,} of {len(items):,}")
        return self._sorted(rows, self.sorted_by) if self.sorted_by else rows

    def _sorted(self, rows: Sequence[T], column: Column[T]) -> list[T]:
        """Blanks come last either way. The other way is the same order, upside down."""
        if column not in self._orders:
            self._orders[column] = in_order(rows, column, column.descending)
        stated, blank = self._orders[column]
        return (stated if self.descending == column.descending else stated[::-1]) + blank

    def sort_by(self, column: Column[T] | None, descending: bool) -> None:
        self.sorted_by = column
        self.descending = descending
        self.rearrange()
        self.filtered()

    def narrow_to(self, text: str) -> None:
        super().narrow_to(text)
        self.filtered()

    @property
    def sortable(self) -> list[Column[T]]:
        return [column for column in self._in_use if column.title]

    def sort_by_title(self, title: str) -> None:
        """Sort by a column, or the other way if it is already the one."""
        for column in self.sortable:
            if column.title == title:
                again = column is self.sorted_by
                self.sort_by(column, not self.descending if again else column.descending)

    def press(self, command: Command) -> str | None:
        if command in (Command.SORT, Command.SORT_BACK):
            choices = [None, *self.sortable]
            at = choices.index(self.sorted_by) if self.sorted_by in choices else 0
            step = 1 if command is Command.SORT else -1
            column = choices[(at + step) % len(choices)]
            self.sort_by(column, bool(column and column.descending))
        elif command is Command.REVERSE and self.sorted_by:
            self.sort_by(self.sorted_by, not self.descending)
        return super().press(command)

    def clicked(self, x: int, y: int, style: Style) -> None:
        if y >= self.HEAD_LINES:
            super().clicked(x, y, style)
            return
        edge = 1
        for column, size in self._sizes.items():
            edge += size + self._gap
            if x < edge and column.title:
                self.sort_by_title(column.title)
                return

    def redraw(self) -> None:
        self._cells.clear()
        self._laid_for = None
        super().redraw()

    def restyled(self) -> None:
        self._head = None
        super().restyled()

    def _all_cells(self, item: T) -> str:
        return " ".join(say(column.cell(item)).plain for column in self._in_use)

    def _cells_of(self, item: T) -> dict[Column[T], Text]:
        if id(item) not in self._cells:
            if len(self._cells) > MAX_DRAWN:
                self._cells.clear()
            cells = {column: say(column.cell(item)) for column in self._in_use}
            for column, cell in cells.items():
                self._needs[column] = max(self._needs.get(column, 0), cell_len(cell.plain))
            self._cells[id(item)] = cells
        return self._cells[id(item)]

    def _heading(self, column: Column[T]) -> str:
        if column is not self.sorted_by:
            return column.title
        return f"{column.title} {'▼' if self.descending else '▲'}"

    def render_lines(self, crop: Region) -> list[Strip]:
        for item in self.items[self.top : self.top + self.room]:
            self._cells_of(cast(T, item))
        needs = {
            column: max(self._needs.get(column, 0), cell_len(self._heading(column)))
            for column in self._in_use
        }
        needs = {column: need for column, need in needs.items() if need}
        if needs and self._laid_for != (needs, self.width):
            self._laid_for = (needs, self.width)
            self._sizes, self._gap = share(needs, self.width - 2, self.sorted_by)
            self.restyled()
            if crop.height < self.outer_size.height:
                self.refresh()
        return super().render_lines(crop)

    def _join(self, cells: dict[Column[T], Text]) -> Text:
        gap = " " * self._gap
        parts: list[str | Text] = []
        for column, size in self._sizes.items():
            parts += [fit(cells[column], size, right=column.right), gap]
        return say(*parts[:-1])

    def _row(self, item: T, width: int) -> Text:
        return self._join(self._cells_of(item))

    def line(self, y: int) -> Line:
        if y >= self.HEAD_LINES or not self.items:
            return super().line(y)
        if self._head is None:
            titles = {
                column: say((self._heading(column), ACCENT if column is self.sorted_by else MUTED))
                for column in self._sizes
            }
            self._head = self.paint(say(" ", self._join(titles)), "bold")
        return self._head
