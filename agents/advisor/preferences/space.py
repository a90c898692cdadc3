"""Homes as numbers, on the scale of one market."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from agents.advisor.preferences.traits import MEASURES, PEAKED, TYPE_NAMES
from agents.board.entry import Entry

Floats = NDArray[np.float64]
Rows = NDArray[np.intp]

COLUMNS = (
    *MEASURES,
    *(f"peak:{name}" for name in PEAKED),
    *(f"type:{name}" for name in TYPE_NAMES),
)
MILES_A_DEGREE = 69.05
LIMIT = 4.0  # standard deviations; one ranch among town lots must not decide a taste
_LOGGED = np.array([trait.log for trait in MEASURES.values()])
_SIGNS = np.array([trait.sign for trait in MEASURES.values()])
_GRAINS = np.array([trait.grain for trait in MEASURES.values()])


@dataclass(frozen=True)
class Homes:
    """A row for each home."""

    measures: Floats  # a column for each of MEASURES, in its own unit; NaN where unknown
    matrix: Floats  # a column for each of COLUMNS, standardised; 0, the average, where unknown
    areas: NDArray[np.str_]

    def __getitem__(self, rows: Rows | slice) -> "Homes":
        return Homes(self.measures[rows], self.matrix[rows], self.areas[rows])

    def areas_with(self, fewest: int) -> list[str]:
        areas, counts = np.unique(self.areas, return_counts=True)
        return [str(area) for area in areas[counts >= fewest] if area]

    def design(self, areas: Sequence[str]) -> Floats:
        """The columns of a regression: a constant, COLUMNS, then one for each of these areas."""
        within = self.areas[:, None] == np.array(areas, dtype=np.str_)
        return np.hstack([np.ones((len(self.matrix), 1)), self.matrix, within])


class Space:
    """The homes on the market. Row numbers are positions in `entries`."""

    def __init__(self, catalogue: Sequence[Entry]) -> None:
        self.entries = tuple(catalogue)
        places = np.array([(entry.lat, entry.lon) for entry in self.entries], dtype=float).reshape(
            -1, 2
        )
        places = places[np.isfinite(places).all(axis=1) & places.any(axis=1)]
        self._centre = np.median(places, axis=0) if len(places) else np.full(2, np.nan)
        measures = self._measure(self.entries)
        self.medians, self._means, spreads = np.full((3, len(MEASURES)), np.nan)
        for column, (raw, scaled) in enumerate(zip(measures.T, _scaled(measures).T, strict=True)):
            if (known := ~np.isnan(raw)).any():
                self.medians[column] = np.median(raw[known])
                trimmed = np.clip(scaled[known], *np.quantile(scaled[known], [0.002, 0.998]))
                self._means[column] = trimmed.mean()
                spreads[column] = trimmed.std()
        self._spreads = np.fmax(spreads, _GRAINS)
        self.homes = self._standardise(self.entries, measures)
        self._areas, self._area_rows = np.unique(self.homes.areas, return_inverse=True)
        self.varied = {
            name
            for name, column in zip(COLUMNS, self.homes.matrix.T, strict=True)
            if _varies(column)
        }

    def __len__(self) -> int:
        return len(self.entries)

    def place(self, entries: Sequence[Entry]) -> Homes:
        """Any homes, on the market or not, on this market's scale."""
        return self._standardise(entries, self._measure(entries))

    def scores(self, weights: Floats, by_area: Mapping[str, float]) -> Floats:
        """Every home's weighted sum, without building a column for each area."""
        bonuses: Floats = np.array([by_area.get(area, 0.0) for area in self._areas])
        return self.homes.matrix @ weights + bonuses[self._area_rows]

    def _measure(self, entries: Sequence[Entry]) -> Floats:
        def field(name: str) -> Floats:
            return np.array([getattr(entry, name) for entry in entries], dtype=float)

        def feature(name: str) -> Floats:
            return np.array([entry.features.get(name, np.nan) for entry in entries], dtype=float)

        lat = field("lat")
        lon = field("lon")
        lat[(lat == 0) & (lon == 0)] = np.nan  # how some files say that they do not know
        north = (lat - self._centre[0]) * MILES_A_DEGREE
        east = (lon - self._centre[1]) * MILES_A_DEGREE * np.cos(np.radians(lat))
        year = field("year_built")
        columns = {
            "price": field("ask"),
            "lot": field("lot_sqft"),
            "size": field("sqft"),
            "beds": field("beds"),
            "baths": field("baths"),
            "age": np.where(year > 1000, year, np.nan),
            "centre": np.hypot(north, east),
            "water": np.sign(np.fmax(feature("waterfront"), feature("irrigation_rights"))),
            "basement": np.sign(feature("basement_sqft")),
            "fireplace": np.sign(feature("fireplaces")),
            "pool": np.sign(feature("pool")),
            "north": north,
            "east": east,
        }
        measures = np.column_stack(
            [columns[name] if name in columns else feature(name) for name in MEASURES]
        )
        return np.where(np.isinf(measures) | (_LOGGED & (measures <= 0)), np.nan, measures)

    def _standardise(self, entries: Sequence[Entry], measures: Floats) -> Homes:
        scores = LIMIT * np.tanh(_SIGNS * (_scaled(measures) - self._means) / self._spreads / LIMIT)
        peaks = scores[:, [COLUMNS.index(name) for name in PEAKED]] ** 2 - 1
        types = np.array([entry.type or "" for entry in entries], dtype=np.str_)[
            :, None
        ] == np.array([*TYPE_NAMES])
        areas = np.array([entry.area or "" for entry in entries], dtype=np.str_)
        return Homes(measures, np.nan_to_num(np.hstack([scores, peaks, types])), areas)


def _scaled(measures: Floats) -> Floats:
    scaled = measures.copy()
    scaled[:, _LOGGED] = np.log(measures[:, _LOGGED])
    return scaled


def _varies(column: Floats) -> bool:
    return len(column) > 1 and bool(np.ptp(column) > 1e-9)
