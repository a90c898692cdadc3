"""Why one home does or does not suit a taste, in words that are true of that home."""

import statistics
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from agents.advisor.preferences.reactions import Reaction
from agents.advisor.preferences.space import Space
from agents.advisor.preferences.traits import MEASURES, TYPE_NAMES
from agents.board.entry import Entry

Weights = Mapping[
    str, tuple[float, float]
]  # for each column, its weight and the doubt about that weight

MOST = 3
SURE = 0.8  # standard errors
NOTABLE = 0.3  # log odds


@dataclass(frozen=True, slots=True)
class Reason:
    trait: str
    text: str


def find_reasons(
    space: Space, entry: Entry, weights: Weights, reactions: Sequence[Reaction]
) -> tuple[list[Reason], list[Reason]]:
    sure = {name: mean for name, (mean, spread) in weights.items() if abs(mean) >= SURE * spread}
    effects = {reason.trait: (effect, reason) for effect, reason in _by_measure(space, entry, sure)}
    sizes = [
        reaction.entry.sqft for reaction in reactions if reaction.liked and reaction.entry.sqft
    ]
    # Only where the best size is one that homes come in; a peak far off is just a leaning.
    if len(sizes) >= 3 and abs(weights["size"][0]) < -3 * sure.get("peak:size", 0):
        effects.pop("size", None)
        for effect, reason in _by_ideal_size(
            entry, statistics.median(sizes), max(-sure["peak:size"], NOTABLE)
        ):
            effects["size"] = effect, reason
    if (name := f"area:{entry.area}") in sure:
        effects[name] = sure[name], Reason(name, f"in {entry.area}")
    if (name := f"type:{entry.type}") in sure and name in space.varied:
        effects[name] = sure[name], Reason(name, TYPE_NAMES[str(entry.type)][0])
    ranked = sorted(effects.values(), key=lambda found: -abs(found[0]))
    fits = [reason for effect, reason in ranked if effect >= NOTABLE]
    misfits = [reason for effect, reason in ranked if effect <= -NOTABLE]
    return fits[:MOST], misfits[:MOST]


def _by_measure(
    space: Space, entry: Entry, sure: Mapping[str, float]
) -> Iterator[tuple[float, Reason]]:
    home = space.place([entry])
    for column, (name, trait) in enumerate(MEASURES.items()):
        measure = float(home.measures[0, column])
        score = float(home.matrix[0, column])
        # The weight works from the mean and the words from the median, so a home between the two gets no reason.
        if name in sure and (measure - space.medians[column]) * score * trait.sign > 0:
            text = trait.described[score * trait.sign > 0].format(trait.show(measure))
            yield sure[name] * score, Reason(name, text)


def _by_ideal_size(entry: Entry, usual: float, pull: float) -> Iterator[tuple[float, Reason]]:
    if not entry.sqft or entry.sqft < 0:
        return
    ratio = max(entry.sqft / usual, usual / entry.sqft)
    how = "close to" if ratio <= 1.15 else "well over" if entry.sqft > usual else "well under"
    if not 1.15 < ratio < 1.3:
        text = f"{entry.sqft:,} sq ft, {how} the {usual:,.0f} typical of liked homes"
        yield (pull if ratio <= 1.15 else -pull * ratio), Reason("size", text)
