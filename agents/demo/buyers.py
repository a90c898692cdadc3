"""Simulated buyers. Each states a budget and hides a taste, which an advisor can learn only from their thumbs."""

import math
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from agents.board.entry import Entry

Floats = NDArray[np.float64]

# A positive weight wants a larger lot, a home nearer the centre, an older one, better condition and more room.
WEIGHED = ("lot", "centre", "age", "condition", "size")
LIKED_SHARE = 0.15
ERROR_RATE = 0.1
DISLIKED_SHARE = 0.2  # of a town's areas, for a particular buyer


@dataclass(frozen=True)
class Wishes:
    budget: int
    weights: Mapping[str, float]  # for each standard deviation of a trait in WEIGHED
    ideal_sqft: int | None = None
    disliked_areas: frozenset[str] = frozenset()


# The demo's households, for Ames.
HOUSEHOLDS: Mapping[str, Wishes] = {
    "gardeners": Wishes(260_000, {"lot": 1.0, "centre": -0.3, "condition": 0.2}),
    "restorers": Wishes(170_000, {"age": 1.0, "centre": 0.6, "size": 0.4}),
    "downsizers": Wishes(
        240_000, {"age": -1.0, "lot": -0.6}, 1300, frozenset({"Edwards", "Old Town"})
    ),
}


@dataclass(frozen=True)
class Buyer:
    wishes: Wishes
    seed: int
    bar: float  # the appeal above which a home is liked
    town: "Town" = field(repr=False)

    @property
    def budget(self) -> int:
        return self.wishes.budget

    def wants(self, entry: Entry) -> bool:
        """The true verdict, without mistakes."""
        return (entry.ask or 0) <= self.budget and self.town.appeal(self.wishes, entry) >= self.bar

    def likes(self, entry: Entry) -> bool:
        """The thumb. A mistake belongs to the home, so that the order of asking changes nothing."""
        return self.wants(entry) != (
            random.Random(f"{self.seed} {entry.listing}").random() < ERROR_RATE
        )


class Town:
    """The homes that buyers judge any one home against."""

    def __init__(self, catalogue: Sequence[Entry]) -> None:
        homes = [entry for entry in catalogue if entry.ask]
        if not homes:
            raise ValueError("Simulated buyers need at least one home with an ask.")
        places = [(entry.lat, entry.lon) for entry in homes if entry.lat and entry.lon]
        self._centre = np.mean(places, axis=0) if places else np.zeros(2)
        traits = np.ma.masked_invalid([self._traits(entry) for entry in homes])
        self._means = traits.mean(axis=0).filled(0)
        self._spreads = np.maximum(traits.std(axis=0).filled(1), 1e-6)
        self._scores = self._standard(traits.filled(np.nan))
        self._asks = np.array([entry.ask for entry in homes])
        self._sizes = np.array([entry.sqft or np.nan for entry in homes])
        self._areas = np.array([entry.area or "" for entry in homes])

    def buyer(self, wishes: Wishes, seed: int = 0) -> Buyer:
        affordable = self._appeal(wishes, self._scores, self._areas)[self._asks <= wishes.budget]
        bar = float(np.quantile(affordable, 1 - LIKED_SHARE)) if len(affordable) else math.inf
        return Buyer(wishes, seed, bar, self)

    def random_buyer(self, seed: int, *, particular: bool = False) -> Buyer:
        """A `particular` one wants a certain size, not more or less of it, and dislikes some areas."""
        dice = random.Random(seed)
        budget = math.ceil(np.quantile(self._asks, dice.uniform(0.3, 0.9)) / 1000) * 1000
        weights = {trait: dice.gauss(0, 1) for trait in WEIGHED}
        if not particular:
            return self.buyer(Wishes(budget, weights), seed)
        sizes = self._sizes[(self._asks <= budget) & ~np.isnan(self._sizes)]
        ideal = round(np.quantile(sizes, dice.uniform(0.2, 0.8))) if len(sizes) else None
        areas = [str(area) for area in np.unique(self._areas) if area]
        disliked = frozenset(dice.sample(areas, round(DISLIKED_SHARE * len(areas))))
        return self.buyer(Wishes(budget, weights | {"size": 0.0}, ideal, disliked), seed)

    def appeal(self, wishes: Wishes, entry: Entry) -> float:
        scores = self._standard(np.array([self._traits(entry)]))
        return float(self._appeal(wishes, scores, np.array([entry.area or ""]))[0])

    def _appeal(self, wishes: Wishes, scores: Floats, areas: NDArray[np.str_]) -> Floats:
        weights = np.array([wishes.weights.get(trait, 0.0) for trait in WEIGHED])
        appeal: Floats = (scores * weights).sum(axis=1) / (np.linalg.norm(weights) or 1)
        if wishes.ideal_sqft:
            size = WEIGHED.index("size")
            appeal -= np.abs(
                scores[:, size]
                - (math.log(wishes.ideal_sqft) - self._means[size]) / self._spreads[size]
            )
        return appeal - 2.0 * np.isin(areas, sorted(wishes.disliked_areas))

    def _standard(self, traits: Floats) -> Floats:
        scores: Floats = np.nan_to_num((traits - self._means) / self._spreads)
        return scores

    def _traits(self, entry: Entry) -> tuple[float, ...]:
        distance = math.nan
        if entry.lat and entry.lon:
            east = (entry.lon - self._centre[1]) * math.cos(math.radians(entry.lat))
            distance = math.hypot(entry.lat - self._centre[0], east)
        return (
            math.log(entry.lot_sqft or math.nan),
            -distance,
            -(entry.year_built or math.nan),
            entry.features.get("condition", math.nan),
            math.log(entry.sqft or math.nan),
        )
