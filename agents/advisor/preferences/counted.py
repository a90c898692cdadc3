"""The leanings that thumbs show, each with counts that a reader can check.

A leaning must pass two tests. It must explain the reactions better than the other leanings do
without it, which keeps bathrooms from taking credit for size. And it must show in a simple count.
"""

import functools
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from agents.advisor.preferences.leaning import (
    Leaning,
    group_criteria,
    group_name,
)
from agents.advisor.preferences.reactions import Reaction
from agents.advisor.preferences.regression import Fit, Verdicts, regress
from agents.advisor.preferences.space import BASE, Floats, Homes
from agents.advisor.preferences.taste import Taste, trait_of, verdicts_on
from agents.advisor.preferences.traits import POSITIONS, trait
from agents.board import criteria, fields
from agents.board.criteria import Criterion
from brain.wiki.text import listed

Mask = NDArray[np.bool_]

FEWEST = 3  # homes liked, homes passed over, and homes in an area
# Log Bayes factors. Of dozens of candidates each must pay its way, and the less likely ones more.
EVIDENCE = 3.0
SURE = 2.0  # with less of its own, a leaning is often borrowing from a related trait
COST = 0.5
MINOR_COST = 5.0
COSTS = {"area": 3.0, "type": 2.0, "position": 2.5, "peak": 1.0}
MOST = 5
MOST_AREAS = 3
GAP = 0.15  # between the shares of liked and of passed homes that are counted
CONTRAST = 2.1  # that gap, in standard errors
HUNCH_SURE = 1.0
HUNCH_CONTRAST = 1.6
HUNCH_FEWEST = 2
SPREAD = 2.0  # priors, in log odds
GROUP_SPREAD = 3.0


@dataclass(frozen=True)
class _Split:
    """One way to count a leaning."""

    what: str
    way: int
    phrase: str  # what is true of the homes that are counted
    known: Mask
    counted: Mask
    suits: tuple[Criterion, ...]
    tolerates: tuple[Criterion, ...]

    def gap(self, liked: Mask, contrast: float, fewest: int) -> float:
        """Give how much commoner it is among liked homes, or 0 where that could well be chance."""
        yes = self.counted[self.known & liked]
        no = self.counted[self.known & ~liked]
        if min(len(yes), len(no)) < fewest:
            return 0.0
        gap = float(yes.mean() - no.mean()) * (1 if self.suits else -1)
        error = float(self.counted[self.known].std()) * math.sqrt(1 / len(yes) + 1 / len(no))
        return gap if gap >= contrast * error else 0.0

    def grounds(self, liked: Mask) -> str:
        yes, no = (
            f"{self.counted[self.known & side].sum()} of {(self.known & side).sum()}"
            for side in (liked, ~liked)
        )
        return f"{yes} liked homes {self.phrase}, against {no} passed over"


class Counts:
    """One person's own reactions, ready to be counted."""

    def __init__(self, taste: Taste, person: str, reactions: Sequence[Reaction]) -> None:
        self._taste = taste
        self._person = person
        self._reactions = reactions
        self._liked = np.array([reaction.liked for reaction in reactions], dtype=bool)
        self._homes = taste.lens.homes([reaction.entry for reaction in reactions])

    def leanings(self) -> list[Leaning]:
        if min(self._liked.sum(), (~self._liked).sum()) < FEWEST:
            return []
        figures = list(self._homes.figures)
        peaks = ["peak:sqft"] if "sqft" in figures else []
        names = [BASE, *figures, *peaks, *self._homes.groups(FEWEST)]
        verdicts = verdicts_on(self._homes, self._reactions, names)
        found = {}
        for name, weight, evidence in _supported(verdicts, names):
            strength = 1 - math.exp(-evidence / 6) if evidence >= SURE else 0.0
            if leaning := self._best(name, weight, strength):
                found[leaning.trait] = leaning
        return list(found.values())

    def hunches(self) -> list[Leaning]:
        """List what the ranking already acts on and a count supports, though it could be chance."""
        sureness = {name: self._taste.sureness(name) for name in self._homes.figures}
        found = [
            self._best(name, sureness[name], 0.0)
            for name in sorted(sureness, key=lambda name: -abs(sureness[name]))
            if name not in POSITIONS and abs(sureness[name]) * trait(name).sway >= HUNCH_SURE
        ]
        return [hunch for hunch in found if hunch]

    def _best(self, column: str, weight: float, strength: float) -> Leaning | None:
        """Make a leaning of the clearest count on a column, if any is clear enough."""
        name = trait_of(column)
        liked = self._liked
        taught = np.array([not each.is_silent_on(name) for each in self._reactions], dtype=bool)
        bar = (CONTRAST, FEWEST) if strength else (HUNCH_CONTRAST, HUNCH_FEWEST)
        splits = self._splits(column, weight, taught)
        split = max(splits, key=lambda split: split.gap(liked, *bar), default=None)
        if not split or split.gap(liked, *bar) < GAP:
            return None
        bearing = split.counted == liked if split.suits else split.counted & ~liked
        events = tuple(each.event for each in compress(self._reactions, split.known & bearing))
        grounds = split.grounds(liked)
        if self._taste.lately:
            grounds = f"lately, {grounds}"
        if not strength:
            grounds += " (too few to be sure)"
        said = (split.way, split.what, grounds, strength, events, split.suits, split.tolerates)
        return Leaning(self._person, name, *said)

    def _splits(self, column: str, weight: float, taught: Mask) -> list[_Split]:
        homes = self._homes
        way = 1 if weight > 0 else -1
        if column in POSITIONS:
            return list(self._around(taught))
        if column.startswith(("type:", "area:")):
            return [_group(homes, column, way, taught)]
        if column != "peak:sqft":
            return list(_cuts(column, homes.figures[column], way, taught))
        sizes = homes.figures["sqft"]
        bands = list(_bands(sizes, self._liked, taught)) if way < 0 else []
        return bands or [*_cuts("sqft", sizes, 1, taught), *_cuts("sqft", sizes, -1, taught)]

    def _around(self, taught: Mask) -> Iterator[_Split]:
        """Count a liking for one part of town by the names of the areas there."""
        areas = self._homes.areas
        votes = Counter[str]()
        for code, reaction in zip(areas.codes.tolist(), self._reactions, strict=True):
            area = areas.names[code]
            if area and not reaction.is_silent_on(f"area:{area}"):
                votes[area] += 1 if reaction.liked else -1
        best = [area for area, lead in votes.most_common(MOST_AREAS) if lead >= 2]
        if best:
            there = (Criterion("area", "=", tuple(best)),)
            known = taught & ~areas.are("")
            counted = np.any([areas.are(area) for area in best], axis=0)
            yield _Split(listed(best), 1, "are there", known, counted, there, ())


def _group(homes: Homes, group: str, way: int, taught: Mask) -> _Split:
    is_area = group.startswith("area:")
    known = taught & ~(homes.areas if is_area else homes.types).are("")
    phrase = "are there" if is_area else f"are {group_name(group)}"
    counted = homes.within(group)
    return _Split(group_name(group), way, phrase, known, counted, *group_criteria(group, way))


def _cuts(name: str, values: Floats, way: int, taught: Mask) -> Iterator[_Split]:
    how = trait(name)
    known = taught & ~np.isnan(values)
    own_cuts = sorted({float(f"{value:.2g}") for value in values[known]})
    for cut in how.cuts or own_cuts:
        counted = values >= cut if way > 0 else values <= cut
        if not counted[known].any() or counted[known].all():
            continue
        criterion = Criterion(name, ">=" if way > 0 else "<=", cut, must=False)
        if fields.field(name).unit == "yes_no":
            criterion = Criterion(name, "=", way > 0, must=False)
        described = criteria.describe(criterion)
        if not described[1].isupper():
            described = described[0].lower() + described[1:]
        if how.unstated is not None and way < 0:
            described += ", or none stated"
        what = how.more if way > 0 else how.less
        yield _Split(
            what, way, f"fit that ({described})", known, counted, (criterion,), (criterion,)
        )


def _bands(sizes: Floats, liked: Mask, taught: Mask) -> Iterator[_Split]:
    """Count an ideal size, which needs homes passed over on both sides of it."""
    known = taught & ~np.isnan(sizes)
    if not (known & liked).any():
        return
    ideal = float(np.median(sizes[known & liked]))
    for width in (1.15, 1.25, 1.35, 1.5):
        low = round(ideal / width, -2)
        high = round(ideal * width, -2)
        sides = (sizes < low, sizes > high)
        if all((side & ~liked).sum() >= 2 and liked[side].mean() < 0.5 for side in sides):
            what = f"homes of about {round(ideal, -2):,.0f} sq ft"
            phrase = f"are {low:,.0f} to {high:,.0f} sq ft"
            band = (Criterion("sqft", ">=", low), Criterion("sqft", "<=", high))
            yield _Split(what, 0, phrase, known, (sizes >= low) & (sizes <= high), band, band)


def _supported(verdicts: Verdicts, names: Sequence[str]) -> Iterator[tuple[str, float, float]]:
    """Select columns stepwise. Each comes with its weight, and the evidence that it alone adds."""
    is_group = [name.startswith(("area:", "type:")) for name in names]
    spreads = np.where(is_group, GROUP_SPREAD, SPREAD)

    def columns(chosen: frozenset[str]) -> list[int]:
        # A peak needs its slope, which says where it lies.
        slopes = {name.removeprefix("peak:") for name in chosen}
        return sorted(map(names.index, {BASE, *chosen, *slopes}))

    @functools.cache
    def weigh(chosen: frozenset[str]) -> Fit:
        used = columns(chosen)
        return regress(verdicts.using(used), np.zeros(len(used)), spreads[used])

    def merit(chosen: frozenset[str]) -> float:
        return weigh(chosen).evidence - math.fsum(map(_cost, chosen))

    candidates = list(compress(names, np.ptp(verdicts.design, axis=0) > 1e-9))
    path: list[frozenset[str]] = [frozenset()]
    # It goes on past steps that gain nothing, since traits that are traded off show only together.
    for _ in range(min(MOST, len(candidates))):
        path.append(max((path[-1] | {n} for n in candidates if n not in path[-1]), key=merit))
    while path[-1]:
        path.append(max((path[-1] - {name} for name in sorted(path[-1])), key=merit))
    chosen = max(path, key=merit)
    if merit(chosen) - merit(frozenset()) < EVIDENCE:
        return
    weights = dict(zip(columns(chosen), weigh(chosen).mean, strict=True))
    for name in sorted(chosen - {"sqft"} if "peak:sqft" in chosen else chosen):
        if (evidence := merit(chosen) - merit(chosen - {name})) > 0:
            yield name, float(weights[names.index(name)]), evidence + _cost(name)


def _cost(column: str) -> float:
    kind = column.partition(":")[0]
    return COSTS.get(kind) or COST + MINOR_COST * max(1 - trait(column).sway, 0)
