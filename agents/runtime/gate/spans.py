"""The spans of time between dates in the evidence, such as "five months from now"."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import date, timedelta
from itertools import permutations, product
from typing import TypeVar

from agents.runtime.gate.figures import DATE, Figure, figures, months

Point = TypeVar("Point", int, date)
FEW = 4  # Among more dates than these, such as a home's comps, some pair gives any span.
_DAYS = {"day": 1, "week": 7}
_LEAP_YEAR = 2000  # a figure holds a date's month and day, and this year has them all


def worked_out(claimed: Figure, text: str, pieces: Sequence[str]) -> Iterator[float]:
    """Yield the spans that a figure could mean, in its unit, or the dates if it is one."""
    if claimed.unit == "month":
        for earlier, later in _pairs(months, text, pieces):
            # Which day of each month is meant is not known.
            yield from ((later - earlier) % 12 + half for half in (-0.5, 0, 0.5))
    elif claimed.unit in _DAYS:
        for start, end in _pairs(_dates, text, pieces):
            yield (end - start).days % 366 / _DAYS[claimed.unit]
    elif claimed.unit == DATE:
        ages = [one.value for piece in pieces for one in figures(piece) if one.unit == "day"]
        for day, age in product(_dates(_today(pieces)), ages):
            then = day - timedelta(min(age, 366))
            yield then.month * 100 + then.day


def _pairs(
    read: Callable[[str], set[Point]], text: str, pieces: Sequence[str]
) -> Iterator[tuple[Point, Point]]:
    """Pair the points in time of each piece with one another, and with today."""
    today = read(_today(pieces))
    named = read(text)
    for found in map(read, pieces):
        yield from permutations(today | (found if len(found) <= FEW else found & named), 2)


def _today(pieces: Sequence[str]) -> str:
    return next((piece for piece in pieces if piece.startswith("<today")), "")


def _dates(text: str) -> set[date]:
    found = set()
    for figure in figures(text):
        if figure.unit == DATE:
            with suppress(ValueError):  # "February 31"
                found.add(date(_LEAP_YEAR, *divmod(int(figure.value), 100)))
    return found
