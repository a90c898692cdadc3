"""What a buyer's reactions show, in plain language with counts that a reader can check.

A leaning must pass two tests. It must explain the reactions better than the other leanings do without it, which keeps
bathrooms from taking credit for size. And it must show in a simple count.
"""

import functools
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from agents.advisor.preferences.belief import Belief, Verdicts, believe
from agents.advisor.preferences.reactions import Reaction
from agents.advisor.preferences.space import COLUMNS, Floats, Homes, Space
from agents.advisor.preferences.traits import MEASURES, TYPE_NAMES

Mask = NDArray[np.bool_]

FEWEST = 3  # homes liked, homes passed over, and homes in an area
# Log Bayes factors. With dozens of candidates, each must pay its way, and the less likely ones more.
EVIDENCE = 3.0
COST = 0.5
AREA_COST = 3.0
TYPE_COST = 2.0
MINOR_COST = 5.0
MOST = 5
GAP = 0.15  # between the shares of liked and of passed homes that are counted
CONTRAST = 2.1  # that gap, in standard errors
HUNCHES = 2
HUNCH_SURE = 1.0
HUNCH_CONTRAST = 1.6
HUNCH_FEWEST = 2
SPREAD = 2.0  # priors, in log odds
GROUP_SPREAD = 3.0


@dataclass(frozen=True, slots=True)
class Leaning:
    trait: str  # one of TRAITS, "area:NAME" or "type:NAME"
    text: str
    strength: float
    listings: tuple[str, ...]  # the homes that bear it out


@dataclass(frozen=True)
class _Split:
    """One way to count a leaning."""

    headline: str
    phrase: str
    known: Mask
    counted: Mask
    wanted: bool = True

    def gap(self, liked: Mask, contrast: float = CONTRAST, fewest: int = FEWEST) -> float:
        """How much commoner it is among liked homes, or 0 where that could well be chance."""
        yes = self.counted[self.known & liked]
        no = self.counted[self.known & ~liked]
        if min(len(yes), len(no)) < fewest:
            return 0.0
        gap = float(yes.mean() - no.mean()) * (1 if self.wanted else -1)
        error = float(self.counted[self.known].std()) * math.sqrt(1 / len(yes) + 1 / len(no))
        return gap if gap >= contrast * error else 0.0

    def text(self, liked: Mask, lately: bool) -> str:
        yes, no = (
            f"{self.counted[self.known & side].sum()} of {(self.known & side).sum()}"
            for side in (liked, ~liked)
        )
        return f"{self.headline}{' lately' * lately}: {yes} liked homes {self.phrase}, against {no} passed over"


def find_leanings(space: Space, reactions: Sequence[Reaction], *, lately: bool) -> list[Leaning]:
    liked = np.array([reaction.liked for reaction in reactions], dtype=bool)
    if min(liked.sum(), (~liked).sum()) < FEWEST:
        return []
    homes = space.place([reaction.entry for reaction in reactions])
    areas = homes.areas_with(FEWEST)
    names = ["base", *COLUMNS, *(f"area:{area}" for area in areas)]
    # A strong reaction is still one home, and must not pass for several.
    weights = np.array([min(reaction.weight, 1.0) for reaction in reactions])
    found = []
    for name, mean, evidence in _supported(
        Verdicts(homes.design(areas), liked.astype(float), weights), names
    ):
        trait = name.removeprefix("peak:")
        splits = _bands(homes, liked, mean) if name == "peak:size" else _splits(homes, name, mean)
        split = max(splits, key=lambda split: split.gap(liked), default=None)
        if split and split.gap(liked) >= GAP:
            bearing = split.known & (
                split.counted == liked if split.wanted else split.counted & ~liked
            )
            listings = tuple(
                reactions[row].entry.listing for row in np.flatnonzero(bearing).tolist()
            )
            found.append(
                Leaning(trait, split.text(liked, lately), 1 - math.exp(-evidence / 6), listings)
            )
    return sorted(found, key=lambda leaning: -leaning.strength)


def find_hunches(
    space: Space, reactions: Sequence[Reaction], sureness: Mapping[str, float]
) -> list[Leaning]:
    """What the ranking already acts on and a count supports, though it could still be chance. Worded as such.

    `sureness` is each measure's weight in standard errors.
    """
    liked = np.array([reaction.liked for reaction in reactions], dtype=bool)
    homes = space.place([reaction.entry for reaction in reactions])
    found = []
    for name, sure in sorted(sureness.items(), key=lambda item: -abs(item[1])):
        if abs(sure) * MEASURES[name].sway < HUNCH_SURE:
            continue
        gaps = [
            (split.gap(liked, HUNCH_CONTRAST, HUNCH_FEWEST), split)
            for split in _splits(homes, name, sure)
        ]
        gap, split = max(gaps, key=lambda pair: pair[0], default=(0.0, None))
        if split and gap >= GAP:
            rows = np.flatnonzero(split.known & (split.counted == liked)).tolist()
            text = (
                split.text(liked, False).replace("Prefers", "May prefer", 1)
                + " (too few to be sure)"
            )
            found.append(
                Leaning(name, text, 0.0, tuple(reactions[row].entry.listing for row in rows))
            )
    return found[:HUNCHES]


def _supported(verdicts: Verdicts, names: Sequence[str]) -> Iterator[tuple[str, float, float]]:
    """Stepwise selection. Each survivor comes with its weight, and the evidence that would be lost without it."""
    spreads = np.array(
        [GROUP_SPREAD if name.startswith(("area:", "type:")) else SPREAD for name in names]
    )

    def columns(chosen: frozenset[str]) -> list[int]:
        # A peak needs its slope, which says where it lies.
        return sorted(
            {
                0,
                *map(names.index, chosen),
                *(names.index(name.removeprefix("peak:")) for name in chosen),
            }
        )

    @functools.cache
    def weigh(chosen: frozenset[str]) -> Belief:
        used = columns(chosen)
        return believe(verdicts.using(used), np.zeros(len(used)), spreads[used])

    def merit(chosen: frozenset[str]) -> float:
        return weigh(chosen).evidence - math.fsum(map(_cost, chosen))

    varied = [
        name for name, column in zip(names, verdicts.design.T, strict=True) if np.ptp(column) > 1e-9
    ]
    candidates = [name for name in varied if name == "peak:size" or not name.startswith("peak:")]
    path: list[frozenset[str]] = [frozenset()]
    # It goes on past steps that gain nothing, since two traits that are traded off may show only together.
    for _ in range(min(MOST, len(candidates))):
        path.append(
            max((path[-1] | {name} for name in candidates if name not in path[-1]), key=merit)
        )
    while path[-1]:
        path.append(max((path[-1] - {name} for name in sorted(path[-1])), key=merit))
    chosen = max(path, key=merit)
    if merit(chosen) - merit(frozenset()) >= EVIDENCE:
        means = dict(
            zip((names[column] for column in columns(chosen)), weigh(chosen).mean, strict=True)
        )
        for name in sorted(chosen - {"size"} if "peak:size" in chosen else chosen):
            if (evidence := merit(chosen) - merit(chosen - {name})) > 0:
                yield name, float(means[name]), evidence + _cost(name)


def _cost(name: str) -> float:
    if name in MEASURES:
        return COST + MINOR_COST * (1 - MEASURES[name].sway)
    return {"area": AREA_COST, "type": TYPE_COST}.get(name.partition(":")[0], 2 * COST)


def _splits(homes: Homes, name: str, weight: float) -> Iterator[_Split]:
    kind, _, which = name.partition(":")
    verb = "Prefers" if weight > 0 else "Avoids"
    if kind == "area":
        yield _Split(
            f"{verb} {which}", "are there", homes.areas != "", homes.areas == which, weight > 0
        )
    elif kind == "type":
        typed = homes.matrix[:, -len(TYPE_NAMES) :].sum(axis=1) > 0
        plural = TYPE_NAMES[which][1]
        counted = homes.matrix[:, COLUMNS.index(name)] > 0
        yield _Split(f"{verb} {plural}", f"are {plural}", typed, counted, weight > 0)
    else:
        trait = MEASURES[name]
        measures = homes.measures[:, COLUMNS.index(name)]
        high = weight * trait.sign > 0
        for cut in trait.cuts or _rounded(measures, trait.digits):
            counted = measures >= cut if high else measures < cut
            phrase = trait.counted[high].format(trait.show(cut))
            yield _Split(f"Prefers {trait.prefers[high]}", phrase, ~np.isnan(measures), counted)


def _bands(homes: Homes, liked: Mask, curve: float) -> Iterator[_Split]:
    """An ideal size, which needs homes passed over on both sides of it."""
    sizes = homes.measures[:, COLUMNS.index("size")]
    known = ~np.isnan(sizes)
    bands = []
    if curve < 0 and (known & liked).any():
        ideal = float(np.median(sizes[known & liked]))
        for width in (1.15, 1.25, 1.35, 1.5):
            low = round(ideal / width, -2)
            high = round(ideal * width, -2)
            if all(
                (outside & ~liked).sum() >= 2 and liked[outside].mean() < 0.5
                for outside in (sizes < low, sizes > high)
            ):
                headline = f"Prefers homes of about {round(ideal, -2):,.0f} sq ft"
                bands.append(
                    _Split(
                        headline,
                        f"are {low:,.0f} to {high:,.0f} sq ft",
                        known,
                        (sizes >= low) & (sizes <= high),
                    )
                )
    yield from bands or (*_splits(homes, "size", 1), *_splits(homes, "size", -1))


def _rounded(measures: Floats, digits: int) -> list[float]:
    return sorted({float(f"{measure:.{digits}g}") for measure in measures[~np.isnan(measures)]})
