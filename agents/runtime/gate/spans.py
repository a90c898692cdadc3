"""The spans of time between dates in the evidence, such as "five months from now"."""

from collections.abc import Iterator, Sequence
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
        points = _points([months(piece) for piece in pieces], months(text))
        yield from ((later - earlier) % 12 for earlier, later in permutations(points, 2))
    elif claimed.unit in _DAYS:
        days = _points([_dates(piece) for piece in pieces], _dates(text))
        for earlier, later in permutations(days, 2):
            yield (later - earlier).days % 366 / _DAYS[claimed.unit]
    elif claimed.unit == DATE:
        today = [day for piece in pieces if piece.startswith("<today") for day in _dates(piece)]
        ages = [one.value for piece in pieces for one in figures(piece) if one.unit == "day"]
        for day, age in product(today, ages):
            then = day - timedelta(min(age, 366))
            yield then.month * 100 + then.day


def _points(shown: Sequence[set[Point]], named: set[Point]) -> set[Point]:
    return {point for found in shown for point in (found if len(found) <= FEW else found & named)}


def _dates(text: str) -> set[date]:
    found = set()
    for figure in figures(text):
        if figure.unit == DATE:
            with suppress(ValueError):  # "February 31"
                found.add(date(_LEAP_YEAR, *divmod(int(figure.value), 100)))
    return found
