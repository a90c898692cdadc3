"""Counting the homes for sale in each download, and telling which counts can be compared."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from math import ceil
from operator import attrgetter

import numpy as np

from agents.market.comps.columns import Floats, known
from agents.market.homes import Home, Sighting

_WEEK = 7
_REDFIN_CAP = 350
_STRAY = 0.15  # the share of one count that may be of homes unlike any in another


@dataclass(frozen=True, slots=True)
class Offered:
    """What a search could have picked a home by, and when it was listed."""

    ask: int | None
    area: str | None
    type: str | None = None
    beds: float | None = None
    listed_on: date | None = None

    @classmethod
    def of(cls, home: Home) -> "Offered":
        return cls(home.ask or home.price, home.area, home.type, home.beds, home.listed_on)


@dataclass(frozen=True, slots=True)
class Count:
    """The homes for sale on one day, without land."""

    day: int
    homes: Mapping[str, Offered]
    rows: int = 0  # of that day's downloads, with land and pending homes: what a cap limits

    def __len__(self) -> int:
        return len(self.homes)

    @property
    def asks(self) -> Floats:
        return np.array([home.ask for home in self.homes.values()], dtype=float)


def weekly_counts(sightings: Iterable[Sighting], homes: Iterable[Home]) -> list[Count]:
    """Count the homes for sale once a week, oldest first. `homes` gives types and list dates."""
    by_day: dict[int, dict[str, Sighting]] = defaultdict(dict)
    for seen in sightings:
        by_day[seen.day.toordinal()][seen.listing] = seen
    described = {home.key: home for home in homes}
    days = sorted(by_day)
    counts = []
    while days:
        last = days.pop()
        week = dict(by_day[last])
        while days and days[-1] > last - _WEEK:
            earlier = by_day[days.pop()]
            # Another part of the market is added. An older download of the same part is not.
            if 2 * len(earlier.keys() & week.keys()) < len(earlier):
                week = earlier | week
        counts.append(Count(last, _offered(week.values(), described), len(by_day[last])))
    return [count for count in reversed(counts) if not _is_partial(count, counts)]


def comparable(counts: Sequence[Count]) -> list[Count]:
    """Return the latest run of counts that look like downloads of one and the same search."""
    start = max(len(counts) - 1, 0)
    while start and _same_search(counts[start - 1], counts[start]):
        start -= 1
    return list(counts[start:])


def capped(counts: Sequence[Count]) -> bool:
    """Say whether these downloads were cut off at a round number of rows."""
    if not counts:
        return False
    cap = 50 * ceil(max(count.rows for count in counts) / 50)
    # A few rows of a full download may have been unreadable.
    full = [count.rows >= 0.985 * cap for count in counts]
    if cap == _REDFIN_CAP:
        return sum(full) >= min(2, len(counts))
    return sum(full) >= max(2, len(counts) / 2)


def same_ground(first: Count, second: Count) -> bool:
    """Say whether two sets of homes cover about the same areas, kinds and range of asks."""
    return max(_outside(first, second), _outside(second, first)) <= _STRAY


def _offered(week: Iterable[Sighting], described: Mapping[str, Home]) -> dict[str, Offered]:
    offered = {}
    for seen in week:
        home = described.get(seen.listing)
        if seen.status != "for_sale" or (home and home.type == "land"):
            continue
        facts = (home.type, home.beds, home.listed_on) if home else ()
        offered[seen.listing] = Offered(seen.ask, seen.area, *facts)
    return offered


def _is_partial(count: Count, counts: Sequence[Count]) -> bool:
    """Say whether a count is of a few homes, imported between whole downloads."""
    near = [len(other) for other in counts if abs(other.day - count.day) <= 2 * _WEEK]
    return not len(count) or 3 * len(count) < max(near)


def _same_search(earlier: Count, later: Count) -> bool:
    # Even in a hot market, half of the homes for sale are still there a week later.
    expected = len(earlier) * 0.5 ** ((later.day - earlier.day) / _WEEK)
    narrowed = len(earlier.homes.keys() & later.homes.keys()) < int(expected)
    # A wider search turns up homes that were already listed when the earlier one was made.
    old = [
        key
        for key, home in later.homes.items()
        if home.listed_on and home.listed_on.toordinal() < earlier.day - 1
    ]
    missed = sum(key not in earlier.homes for key in old)
    widened = missed > max(0.2 * len(old), 4)
    return not narrowed and not widened and same_ground(earlier, later)


def _outside(count: Count, other: Count) -> float:
    """Return the share of a count that is of an area, type, size or ask that the other lacks."""
    share = 0.0
    for trait in map(attrgetter, ("area", "type", "beds")):
        ours = Counter(filter(None, map(trait, count.homes.values())))
        theirs = Counter(filter(None, map(trait, other.homes.values())))
        if theirs:
            # A small area often has nothing for sale.
            least = 6 * max(ours.total() / theirs.total(), 1)
            lacking = [homes for value, homes in ours.items() if value not in theirs]
            share += sum(homes for homes in lacking if homes >= least) / max(ours.total(), 20)
    if len(limits := known(other.asks)):
        beyond = (count.asks < 0.95 * limits.min()) | (count.asks > 1.05 * limits.max())
        share += beyond.sum() / max(len(count), 20)
    return share
