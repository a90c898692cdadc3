"""Homes as numbers, on the scale of one market."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property, lru_cache
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from agents.advisor.preferences.traits import FIGURES, ONLY_IF_NAMED, POSITIONS, Trait, trait
from agents.board import criteria, fields
from agents.board.criteria import Criterion
from agents.board.entry import Entry
from agents.board.fields import MILES, Viewpoint

Floats = NDArray[np.float64]
Rows = NDArray[np.intp]

BASE = "base"
MILES_A_DEGREE = 69.05
LIMIT = 4.0  # standard deviations; one ranch among town lots must not decide a taste
CACHED_COLUMNS = 96
_ANYONE = Viewpoint(date.min)


@dataclass(frozen=True)
class Scale:
    """One figure across a market."""

    trait: Trait
    values: Floats  # for each home, in the field's own unit; NaN where unknown
    mean: float
    spread: float
    varies: bool

    @classmethod
    def of(cls, how: Trait, values: Floats) -> "Scale":
        known = _bent(how, values[~np.isnan(values)])
        if not len(known):
            return cls(how, values, 0.0, 1.0, varies=False)
        trimmed = np.clip(known, *np.quantile(known, [0.002, 0.998]))
        spread = max(float(trimmed.std()), how.grain)
        return cls(how, values, float(trimmed.mean()), spread, bool(np.ptp(known) > 1e-9))

    @cached_property
    def market_scores(self) -> Floats:
        return self.scores(self.values)

    def scores(self, values: Floats) -> Floats:
        """Standardize values. An unknown one stays NaN."""
        return LIMIT * np.tanh((_bent(self.trait, values) - self.mean) / self.spread / LIMIT)


def _bent(how: Trait, values: Floats) -> Floats:
    return np.log(np.maximum(values, 0) + how.knee) if how.knee else values


@dataclass(frozen=True)
class Labels:
    """The type or the area of each of some homes, as numbers, which are quick to compare."""

    codes: Rows
    names: tuple[str, ...]  # by code; "" is unknown

    @classmethod
    def of(cls, labels: Iterable[str | None]) -> "Labels":
        codes: dict[str, int] = {}
        found = [codes.setdefault(label or "", len(codes)) for label in labels]
        return cls(np.array(found, dtype=np.intp), tuple(codes))

    def __getitem__(self, rows: Rows | slice) -> "Labels":
        return Labels(self.codes[rows], self.names)

    def are(self, name: str) -> NDArray[np.bool_]:
        return np.asarray(self.codes == (self.names.index(name) if name in self.names else -1))

    def held_by(self, fewest: int) -> list[str]:
        counts = np.bincount(self.codes, minlength=len(self.names))
        return sorted(filter(None, compress(self.names, counts >= fewest)))


class Space:
    """The homes on the market. Row numbers are positions in `entries`."""

    def __init__(self, catalogue: Sequence[Entry]) -> None:
        self.entries = tuple(catalogue)
        self.rows = {entry.listing: row for row, entry in enumerate(self.entries)}
        points = _points(self.entries)
        located = points[~np.isnan(points).any(axis=1)]
        self._middle = np.median(located, axis=0) if len(located) else np.full(2, np.nan)
        self.types = Labels.of(entry.type for entry in self.entries)
        self.areas = Labels.of(entry.area for entry in self.entries)
        # Reading a field of 20,000 homes takes longer than all the arithmetic on it.
        self._scale = lru_cache(CACHED_COLUMNS)(self._read_scale)
        self.meeting = lru_cache(CACHED_COLUMNS)(self._read_meeting)

    def __len__(self) -> int:
        return len(self.entries)

    def scale(self, name: str, viewpoint: Viewpoint) -> Scale:
        is_personal = name in ONLY_IF_NAMED or name.startswith(MILES)
        return self._scale(name, viewpoint if is_personal else _ANYONE)

    def values(self, name: str, entries: Sequence[Entry], viewpoint: Viewpoint) -> Floats:
        """Read a figure, or one of POSITIONS, of any homes. NaN is unknown."""
        if name in POSITIONS:
            points = _points(entries)
            north, east = ((points - self._middle) * MILES_A_DEGREE).T
            east = east * np.cos(np.radians(points[:, 0]))
            sides = {"position:north": north, "position:east": east}
            return np.asarray(sides.get(name, np.hypot(north, east)))
        read = fields.field(name).read
        found = np.array([read(entry, viewpoint) for entry in entries], dtype=float)
        if name in ("ask", "sqft", "year_built"):
            found[found <= 0] = np.nan  # how some files say that they do not know
        unstated = trait(name).unstated
        return found if unstated is None else np.nan_to_num(found, nan=unstated)

    def _read_scale(self, name: str, viewpoint: Viewpoint) -> Scale:
        return Scale.of(trait(name), self.values(name, self.entries, viewpoint))

    def _read_meeting(self, criterion: Criterion, viewpoint: Viewpoint) -> Floats:
        return _meeting(criterion, self.entries, viewpoint)


def _points(entries: Sequence[Entry]) -> Floats:
    points = np.array([(entry.lat, entry.lon) for entry in entries], dtype=float).reshape(-1, 2)
    points[(points == 0).all(axis=1)] = np.nan  # how some files say that they do not know
    return points


def _meeting(criterion: Criterion, entries: Sequence[Entry], viewpoint: Viewpoint) -> Floats:
    """Give 1 for each home that meets a criterion, 0 for one that misses it, and NaN otherwise."""
    return np.array(list(map(criteria.checker(criterion, viewpoint), entries)), dtype=float)


@dataclass(frozen=True)
class Homes:
    """Some homes, as one household sees them. Each array has an item for each home."""

    figures: dict[str, Floats]
    scores: dict[str, Floats]  # the same, standardized
    types: Labels
    areas: Labels
    preferences: dict[str, Floats]  # by column name, as `_meeting` gives them

    def __len__(self) -> int:
        return len(self.types.codes)

    def __getitem__(self, rows: Rows | slice) -> "Homes":
        return Homes(
            {name: values[rows] for name, values in self.figures.items()},
            {name: values[rows] for name, values in self.scores.items()},
            self.types[rows],
            self.areas[rows],
            {name: values[rows] for name, values in self.preferences.items()},
        )

    def groups(self, fewest: int = 1) -> list[str]:
        """Name a column for each type and area that at least this many of the homes have."""
        types = [f"type:{name}" for name in self.types.held_by(fewest)]
        return types + [f"area:{name}" for name in self.areas.held_by(fewest)]

    def within(self, group: str) -> NDArray[np.bool_]:
        field, _, name = group.partition(":")
        return (self.types if field == "type" else self.areas).are(name)

    def column(self, name: str) -> Floats:
        """Give one column of a regression. What is unknown counts as average."""
        kind, _, which = name.partition(":")
        if name == BASE:
            return np.ones(len(self))
        if kind in ("type", "area"):
            return self.within(name).astype(float)
        if kind == "prefer":
            column = self.preferences[name] - 0.5
        elif kind == "peak":
            column = self.scores[which] ** 2 - 1
        else:
            column = self.scores[name]
        return np.where(np.isnan(column), 0.0, column)

    def design(self, names: Sequence[str]) -> Floats:
        return np.array([self.column(name) for name in names]).T


class Lens:
    """A market as one household sees it: with its places, and its preferences."""

    def __init__(
        self,
        space: Space,
        viewpoint: Viewpoint,
        preferences: Sequence[Criterion] = (),
        named: Iterable[str] = (),
    ) -> None:
        """`named` are fields that the household has spoken of."""
        self.space = space
        self.viewpoint = viewpoint
        self.preferences = {f"prefer:{criterion}": criterion for criterion in preferences}
        unnamed = ONLY_IF_NAMED - set(named)
        names = [name for name in FIGURES if name not in unnamed]
        names += [MILES + place.name for place in viewpoint.places]
        scales = {name: space.scale(name, viewpoint) for name in (*names, *POSITIONS)}
        self.scales = {name: scale for name, scale in scales.items() if scale.varies}
        self.market = Homes(
            {name: scale.values for name, scale in self.scales.items()},
            {name: scale.market_scores for name, scale in self.scales.items()},
            space.types,
            space.areas,
            {name: space.meeting(each, viewpoint) for name, each in self.preferences.items()},
        )

    def homes(self, entries: Sequence[Entry]) -> Homes:
        """Read any homes, on the market or not."""
        viewpoint = self.viewpoint
        figures = {name: self.space.values(name, entries, viewpoint) for name in self.scales}
        return Homes(
            figures,
            {name: self.scales[name].scores(values) for name, values in figures.items()},
            Labels.of(entry.type for entry in entries),
            Labels.of(entry.area for entry in entries),
            {name: _meeting(each, entries, viewpoint) for name, each in self.preferences.items()},
        )
