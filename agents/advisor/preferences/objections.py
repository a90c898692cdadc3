"""What the reasons given with passes rule out.

A reason says that a home lies outside some acceptable range of one field. Every possible range is
weighed against all the reactions, so the first reason already counts, and later ones narrow it.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from agents.advisor.preferences.reactions import Reaction
from agents.advisor.preferences.space import Floats, Homes
from agents.advisor.preferences.traits import trait

STEPS = 25
BAND = 0.08  # the prior share of ranges that are closed at both ends
# How much likelier each reaction is to a home outside the range than to one inside it.
IF_LIKED = 0.15
IF_BLAMED = 10.0
IF_OTHERWISE_BLAMED = 0.6
GROUP_ODDS = 0.3  # that a type or an area is ruled out, before any reaction

_EDGES = np.linspace(0, 1, STEPS + 1)
_LOWS, _HIGHS = (_EDGES[ends] for ends in np.triu_indices(STEPS + 1, 1))


@dataclass(frozen=True)
class Range:
    """What is known of the acceptable range of one figure."""

    name: str
    typical: Floats  # sorted, of homes that meet their musts
    acceptable: Floats  # the chance for each of STEPS equal shares of those homes, lowest first
    way: float  # from -1, surely less is wanted, to 1

    def passes(self, homes: Homes) -> Floats:
        """Give each home's chance of not being ruled out by this."""
        values = homes.figures[self.name]
        chances = self.acceptable[_steps(self.typical, values)]
        return np.where(np.isnan(values), self.acceptable.mean(), chances)


@dataclass(frozen=True)
class Group:
    """A type or an area that a pass was blamed on."""

    name: str
    acceptable: float

    def passes(self, homes: Homes) -> Floats:
        return np.where(homes.within(self.name), self.acceptable, 1.0)


Objection = Range | Group


def find_objections(reactions: Sequence[Reaction], homes: Homes, typical: Homes) -> list[Objection]:
    """`homes` are those of the reactions, and `typical` a sample of those that meet their musts."""
    blamed = {name for each in reactions if not each.liked for name in each.reasons}
    found: list[Objection] = []
    for name in sorted(blamed & homes.figures.keys()):
        known = ~np.isnan(homes.figures[name])
        sample = np.sort(typical.figures[name][~np.isnan(typical.figures[name])])
        if len(sample) and (known & _blaming(reactions, name)).any():
            found.append(_range(name, reactions, homes.figures[name], sample))
    for group in homes.groups():
        within = homes.within(group)
        if (within & _blaming(reactions, group)).any():
            odds = GROUP_ODDS * _ratios(reactions, group)[within].prod()
            found.append(Group(group, float(1 / (1 + odds))))
    return found


def _blaming(reactions: Sequence[Reaction], name: str) -> NDArray[np.bool_]:
    return np.array([not each.liked and each.cites(name) for each in reactions], dtype=bool)


def _ratios(reactions: Sequence[Reaction], name: str) -> Floats:
    ratios = np.ones(len(reactions))
    ratios[[bool(each.reasons) for each in reactions]] = IF_OTHERWISE_BLAMED
    ratios[[each.liked for each in reactions]] = IF_LIKED
    ratios[_blaming(reactions, name)] = IF_BLAMED
    ratios[[each.is_silent_on(name) for each in reactions]] = 1.0
    return ratios


def _steps(typical: Floats, values: Floats) -> NDArray[np.intp]:
    ranks = np.searchsorted(typical, values, "left") + np.searchsorted(typical, values, "right")
    return np.asarray(np.minimum(ranks * STEPS // (2 * len(typical)), STEPS - 1))


def _range(name: str, reactions: Sequence[Reaction], values: Floats, typical: Floats) -> Range:
    middles = (_EDGES[:-1] + _EDGES[1:]) / 2
    too_low = middles < _LOWS[:, None]  # a row for each range, and a column for each step
    too_high = middles > _HIGHS[:, None]

    known = ~np.isnan(values)
    steps = _steps(typical, values[known])
    ways = np.array([each.reasons.get(name, 0) * (not each.liked) for each in reactions])[known]
    outside = (too_low[:, steps] & (ways >= 0)) | (too_high[:, steps] & (ways <= 0))
    evidence = outside @ np.log(_ratios(reactions, name)[known])

    wants_more = trait(name).wants_more
    has_floor = _LOWS > 0
    has_ceiling = _HIGHS < 1
    is_band = has_floor & has_ceiling
    prior = (
        (has_floor & ~has_ceiling) * wants_more / STEPS
        + (has_ceiling & ~has_floor) * (1 - wants_more) / STEPS
        + is_band * BAND * 4 * wants_more * (1 - wants_more) / is_band.sum()
    )
    belief = prior * np.exp(np.maximum(evidence - evidence.max(), -500))
    belief /= belief.sum()
    way = belief @ (has_floor.astype(float) - has_ceiling)
    return Range(name, typical, belief @ ~(too_low | too_high), float(way))
