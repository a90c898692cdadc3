"""Simulated buyers. Each states a budget and hides a taste, which shows only in their reactions."""

import math
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from agents.board.entry import Entry
from agents.board.places import Place

Floats = NDArray[np.float64]

# A positive weight wants a larger lot, a home nearer the middle of town, an older one, better
# condition, more room, a lower fee and a shorter trip to work. Each is given as this reason.
REASONS = {
    "lot": "acres",
    "middle": "area",
    "age": "year_built",
    "condition": "condition",
    "size": "sqft",
    "fee": "hoa",
    "commute": "miles:work",
}
TRAITS = tuple(REASONS)
LIKED_SHARE = 0.15
ERROR_RATE = 0.1
DISLIKED_SHARE = 0.2  # of a town's areas, for a particular buyer


@dataclass(frozen=True)
class Wishes:
    budget: int
    weights: Mapping[str, float]  # for each standard deviation of a trait in TRAITS
    ideal_sqft: int | None = None
    disliked_areas: frozenset[str] = frozenset()
    work: Place | None = None
    liked_share: float = LIKED_SHARE  # of the homes that they can afford
    # Whether a home is only as good as its worst trait, with no trading one for another.
    strict: bool = False


class Town:
    """The homes that buyers judge any one home against."""

    def __init__(self, catalogue: Sequence[Entry]) -> None:
        self.homes = [entry for entry in catalogue if entry.ask]
        if not self.homes:
            raise ValueError("Simulated buyers need at least one home with an ask.")
        self._facts = _facts(self.homes)
        self._middle = np.ma.masked_invalid(self._facts[:, :2]).mean(axis=0).filled(0)
        self._asks = np.array([entry.ask for entry in self.homes])
        self._areas = np.array([entry.area or "" for entry in self.homes])

    def buyer(self, wishes: Wishes, seed: int = 0) -> "Buyer":
        traits = np.ma.masked_invalid(self.traits(wishes, self._facts))
        means = traits.mean(axis=0).filled(0)
        spreads = np.maximum(traits.std(axis=0).filled(1), 1e-6)
        affordable = self._asks <= wishes.budget
        merits = _merits(wishes, traits.filled(np.nan), self._areas, means, spreads)[affordable]
        if not len(merits):
            return Buyer(wishes, seed, math.inf, self, means, spreads, np.zeros(len(TRAITS)))
        appeal = _appeal(wishes, merits)
        bar = float(np.quantile(appeal, 1 - wishes.liked_share))
        return Buyer(wishes, seed, bar, self, means, spreads, merits[appeal >= bar].mean(axis=0))

    def random_buyer(self, seed: int, *, particular: bool = False) -> "Buyer":
        """A `particular` one wants a certain size, not more or less, and dislikes some areas."""
        dice = random.Random(seed)
        budget = math.ceil(np.quantile(self._asks, dice.uniform(0.3, 0.9)) / 1000) * 1000
        weights = {trait: dice.gauss(0, 1) for trait in TRAITS[:5]}
        if not particular:
            return self.buyer(Wishes(budget, weights), seed)
        sizes = [home.sqft for home in self.homes if home.sqft and (home.ask or 0) <= budget]
        ideal = round(np.quantile(sizes, dice.uniform(0.2, 0.8))) if sizes else None
        areas = [str(area) for area in np.unique(self._areas) if area]
        disliked = frozenset(dice.sample(areas, round(DISLIKED_SHARE * len(areas))))
        return self.buyer(Wishes(budget, weights | {"size": 0.0}, ideal, disliked), seed)

    def traits(self, wishes: Wishes, facts: Floats) -> Floats:
        """Give a column for each of TRAITS."""
        lat, lon, lot, year, condition, size, fee = facts.T

        def distance(to_lat: float, to_lon: float) -> Floats:
            return np.asarray(np.hypot(lat - to_lat, (lon - to_lon) * np.cos(np.radians(lat))))

        middle = distance(*self._middle)
        commute = distance(wishes.work.lat, wishes.work.lon) if wishes.work else middle
        columns = [np.log(lot), -middle, -year, condition, np.log(size), -np.sqrt(fee), -commute]
        return np.column_stack(columns)


@dataclass(frozen=True, eq=False)
class Buyer:
    wishes: Wishes
    seed: int
    bar: float  # the appeal above which a home is liked
    town: Town = field(repr=False)
    means: Floats = field(repr=False)
    spreads: Floats = field(repr=False)
    hoped_for: Floats = field(repr=False)  # the average merits of the homes that they want

    @property
    def budget(self) -> int:
        return self.wishes.budget

    def wanted(self, entries: Sequence[Entry]) -> NDArray[np.bool_]:
        """Give the true verdict on each home, without mistakes."""
        affordable = np.array([(entry.ask or 0) <= self.budget for entry in entries])
        return np.asarray(affordable & (_appeal(self.wishes, self._merits(entries)) >= self.bar))

    def likes(self, entry: Entry) -> bool:
        """Give the thumb. A mistake belongs to the home, so the order of asking changes nothing."""
        is_mistake = random.Random(f"{self.seed} {entry.listing}").random() < ERROR_RATE
        return bool(self.wanted([entry])[0]) != is_mistake

    def reason(self, entry: Entry) -> str:
        """Name the field in which a home falls farthest short of what they hope for."""
        shortfalls = self.hoped_for - self._merits([entry])[0]
        return REASONS[TRAITS[int(np.where(_cared_for(self.wishes), shortfalls, -np.inf).argmax())]]

    def _merits(self, entries: Sequence[Entry]) -> Floats:
        traits = self.town.traits(self.wishes, _facts(entries))
        areas = np.array([entry.area or "" for entry in entries])
        return _merits(self.wishes, traits, areas, self.means, self.spreads)


def _facts(entries: Sequence[Entry]) -> Floats:
    def row(entry: Entry) -> list[float | None]:
        figures = (entry.lat, entry.lon, entry.lot_sqft, entry.year_built)
        condition = entry.features.get("condition")
        return [*(each or None for each in figures), condition, entry.sqft or None, entry.hoa or 0]

    return np.array([row(entry) for entry in entries], dtype=float)


def _merits(
    wishes: Wishes, traits: Floats, areas: NDArray[np.str_], means: Floats, spreads: Floats
) -> Floats:
    """Give what each trait adds to each home's appeal."""
    scores = np.nan_to_num((traits - means) / spreads)
    weights = np.array([wishes.weights.get(trait, 0.0) for trait in TRAITS])
    merits: Floats = scores * weights / (np.linalg.norm(weights) or 1)
    if wishes.ideal_sqft:
        size = TRAITS.index("size")
        ideal = (math.log(wishes.ideal_sqft) - means[size]) / spreads[size]
        merits[:, size] -= np.abs(scores[:, size] - ideal)
    merits[:, TRAITS.index("middle")] -= 2.0 * np.isin(areas, sorted(wishes.disliked_areas))
    return merits


def _cared_for(wishes: Wishes) -> list[bool]:
    also = {"size": wishes.ideal_sqft, "middle": wishes.disliked_areas}
    return [bool(wishes.weights.get(trait) or also.get(trait)) for trait in TRAITS]


def _appeal(wishes: Wishes, merits: Floats) -> Floats:
    if wishes.strict:
        return np.asarray(merits[:, _cared_for(wishes)].min(axis=1))
    return np.asarray(merits.sum(axis=1))
