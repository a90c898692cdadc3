"""A table's columns: how they share a width, and how rows are sorted and filtered by them."""

import operator
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import compress, repeat
from typing import Any, Generic, TypeVar

from agents.errors import BadInput
from console.tui.text import Part

T = TypeVar("T")
GAP = 2
WIDEST_GAP = 5
_CONDITION = re.compile(r"([\w$][\w:/]*?)(<=|>=|!=|!~|<|>|=|~)(.*)")
_NUMBER = re.compile(r"\$?(-?\d[\d,]*\.?\d*|\.\d+)([km%]?)")
_SCALES = {"": 1, "%": 0.01, "k": 1_000, "m": 1_000_000}
_COMPARE: dict[str, Callable[[Any, Any], bool]] = {
    "<=": operator.le,
    "<": operator.lt,
    ">=": operator.ge,
    ">": operator.gt,
    "=": operator.eq,
    "!=": operator.ne,
    "~": operator.contains,
    "!~": lambda text, part: part not in text,
}


@dataclass(frozen=True, eq=False)
class Column(Generic[T]):
    title: str  # one with no title is a glyph, which neither sorts nor filters
    value: Callable[[T], float | str | None]  # what it sorts and filters by; None is a blank
    show: Callable[[T], Part] | None = None  # by default, the value
    right: bool = False
    rank: int = 0  # where there is no room for all, the highest are left out first
    least: int | None = None  # for words, which may be cut down to this many columns
    descending: bool = False  # how it first sorts

    def cell(self, item: T) -> Part:
        if self.show:
            return self.show(item)
        value = self.value(item)
        if value is None:
            return ""
        return value if isinstance(value, str) else f"{value:,g}"


def share(
    needs: dict[Column[T], int], width: int, keep: Column[T] | None
) -> tuple[dict[Column[T], int], int]:
    """Fit columns into a width, never leaving out `keep`. Returns their widths, and the gap."""
    sizes = {column: min(need, column.least or need) for column, need in needs.items()}

    def spare() -> int:
        return width - sum(sizes.values()) - GAP * (len(sizes) - 1)

    left_out = []
    while spare() < 0 and len(sizes) > 2:
        droppable = (column for column in reversed(sizes) if column is not keep)
        column = max(droppable, key=lambda column: column.rank)
        left_out.append((column, sizes.pop(column)))
    for column, size in reversed(left_out):  # a narrow one may fit where a wide one did not
        if size + GAP <= spare():
            sizes[column] = size
    sizes = {column: sizes[column] for column in needs if column in sizes}

    while spare() > 0 and (cut := [column for column in sizes if sizes[column] < needs[column]]):
        sizes[min(cut, key=lambda column: sizes[column])] += 1
    wider = min(max(spare(), 0) // max(len(sizes) - 1, 1), WIDEST_GAP - GAP)
    rest = spare() - wider * (len(sizes) - 1)
    stretching = next((column for column in reversed(sizes) if column.least), list(sizes)[-1])
    sizes[stretching] = max(sizes[stretching] + rest, 1)
    return sizes, GAP + wider


def in_order(items: Sequence[T], column: Column[T], descending: bool) -> tuple[list[T], list[T]]:
    """Sort by a column, keeping the order of ties. Returns those with a value, and the blanks."""
    # With `map` and not a loop, since 20,000 rows must sort within a frame.
    values: list[Any] = list(map(column.value, items))
    stated = list(map(operator.is_not, values, repeat(None)))
    blank = list(compress(items, map(operator.not_, stated))) if not all(stated) else []
    if blank:
        items = list(compress(items, stated))
        values = list(compress(values, stated))
    keys = map(str.casefold, values) if values and isinstance(values[0], str) else iter(values)
    return sorted(items, key=partial(next, keys), reverse=descending), blank


def has_values(items: Sequence[T], column: Column[T]) -> bool:
    return any(map(operator.is_not, map(column.value, items), repeat(None)))


def is_condition(term: str) -> bool:
    return bool(_CONDITION.fullmatch(term))


def keep_meeting(items: Sequence[T], term: str, columns: Sequence[Column[T]]) -> list[T]:
    """Keep the rows that meet a condition on a column, such as `tokens>10k`."""
    shape = _CONDITION.fullmatch(term.casefold())
    assert shape
    name, op, text = shape.groups()
    named = {column.title.casefold().split()[0]: column for column in columns if column.title}
    if name not in named:
        raise BadInput(f"No column is called {name}. Try {', '.join(named)}.")
    number = _NUMBER.fullmatch(text)

    def meets(value: float | str | None) -> bool:
        if value is None:
            return op.startswith("!")
        if isinstance(value, str):
            return _COMPARE[op](value.casefold(), text)
        if not number or "~" in op:
            raise BadInput(f"{name} takes a number, such as {name}>3.")
        return _COMPARE[op](value, float(number[1].replace(",", "")) * _SCALES[number[2]])

    return [item for item in items if meets(named[name].value(item))]
