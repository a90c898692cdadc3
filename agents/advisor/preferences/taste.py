"""Fitting one person's taste to their reactions."""

import functools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from agents.advisor.preferences.leaning import LOCATION
from agents.advisor.preferences.objections import Objection, Range, find_objections
from agents.advisor.preferences.reactions import Reaction, standing
from agents.advisor.preferences.regression import SLIP, Fit, Verdicts, regress
from agents.advisor.preferences.space import BASE, Floats, Homes, Lens, Rows
from agents.advisor.preferences.traits import POSITIONS, trait

# Priors are in log odds for each standard deviation of a trait.
SPREAD = 0.8
GROUP_SWAY = 1.0
BASE_ODDS = -1.5  # an average home is usually passed over
BASE_SPREAD = 1.5
HINT = 1.5  # for a leaning stated as strongly as can be
PREFERENCE = 2.5  # for meeting a stated preference rather than missing it
PLACE_HINT = -0.4  # whoever names a place would probably like to be near it
REASON_HINT = 0.7
NEVER_CITED = 0.3  # what is left of a trait's sway, if every pass has had some other reason
OBJECTION_POWER = 0.5  # below 1, since the regression has learned from the same passes
REFITS = 2
TAIL = 1.5  # how firmly a refit holds to the first prior

MEMORY = 400  # reactions
HALF_LIFE = 200
# How many reactions ago a change of mind is looked for.
TURNS = (7, 10, 15, 22, 33, 50, 75, 110, 160, 240, 340)
TURN_EVIDENCE = 4.0  # a log Bayes factor; a run of bad luck must not cost all that was learned
BAR_SPREAD = 3.0


@dataclass(frozen=True)
class Taste:
    lens: Lens
    reactions: Sequence[Reaction]  # those since they last changed their mind
    lately: bool  # whether earlier ones were set aside
    names: Sequence[str]  # of the columns
    fit: Fit
    objections: Sequence[Objection]
    reason_hints: Mapping[str, float]
    unhinted_spread: Floats

    def promise(self, homes: Homes) -> Floats:
        """Give each home's log chance of being wanted, were the fit certain. It is quick."""
        scores = np.zeros(len(homes))
        for name, weight in zip(self.names, self.fit.mean, strict=True):
            scores += weight * homes.column(name)
        return np.asarray(np.log(self.acceptable(homes) + 1e-9) - np.logaddexp(0, -scores))

    def acceptable(self, homes: Homes) -> Floats:
        """Give each home's chance of being ruled out by none of their reasons."""
        chances = np.ones(len(homes))
        for objection in self.objections:
            chances *= objection.passes(homes) ** OBJECTION_POWER
        return chances

    def chances(self, homes: Homes) -> Floats:
        """Give each home's chance of a thumbs-up."""
        wanted = self.fit.chances(homes.design(self.names)) * self.acceptable(homes)
        return SLIP + (1 - 2 * SLIP) * wanted

    def sureness(self, name: str) -> float:
        """Give a column's weight, in standard errors."""
        column = self.names.index(name)
        return float(self.fit.mean[column] / self.fit.spread[column])

    def doubt(self, name: str) -> float:
        """Give 1 while nothing is known of a field, and 0 once no answer could change a ranking."""
        if name not in self.names:
            return 0.0
        column = self.names.index(name)
        narrowed = min(1.0, float(self.fit.spread[column] / self.unhinted_spread[column]))
        return narrowed * math.exp(-(self.sureness(name) ** 2) / 4)


def fit_taste(
    lens: Lens,
    reactions: Sequence[Reaction],
    hints: Mapping[str, float],
    typical: Homes,
    caution: float,
) -> Taste:
    """`reactions` come oldest first. More `caution` is slower to conclude."""
    everything = standing(reactions)
    recent = everything[-MEMORY:]
    homes = lens.homes([reaction.entry for reaction in recent])
    peaks = [f"peak:{name}" for name, scale in lens.scales.items() if scale.trait.peak]
    names = [BASE, *lens.scales, *peaks, *lens.preferences, *homes.groups()]
    verdicts = verdicts_on(homes, recent, names)
    unhinted = np.array([BASE_SPREAD, *(SPREAD / caution**0.5 * _sway(n) for n in names[1:])])

    # Reactions from before a change of mind are so many and so sure that even a trace misleads.
    start = 0
    while turn := _turn(verdicts[start:], *_prior(names, unhinted, hints)):
        start += turn
    current = recent[start:]

    objections = find_objections(current, homes[start:], typical)
    given = _hints_from_reasons(current, homes[start:], objections)
    center, spread = _prior(names, unhinted, {**hints, **given})
    spread *= _narrowing(names, center, current)
    fading = 0.5 ** (np.arange(len(recent))[::-1] / HALF_LIFE)
    faded = Verdicts(verdicts.design, verdicts.liked, fading)[start:]
    fit = _sharpen(faded, center, spread, np.isin(names, peaks).nonzero()[0])
    lately = len(current) < len(everything)
    return Taste(lens, current, lately, names, fit, objections, given, unhinted)


def verdicts_on(homes: Homes, reactions: Sequence[Reaction], names: Sequence[str]) -> Verdicts:
    """Lay out reactions for a regression, leaving blank what they must not teach."""
    design = homes.design(names)
    for row, reaction in enumerate(reactions):
        if reaction.disputed:
            design[row, [reaction.is_silent_on(trait_of(name)) for name in names]] = 0
    liked = np.array([reaction.liked for reaction in reactions], dtype=float)
    return Verdicts(design, liked, np.ones(len(liked)))


def trait_of(column: str) -> str:
    """Name the trait that a column is about."""
    return LOCATION if column.startswith("position:") else column.removeprefix("peak:")


def _narrowing(names: Sequence[str], center: Floats, reactions: Sequence[Reaction]) -> Floats:
    """Someone who explains their passes has also shown what they do not mind."""
    passes = [each for each in reactions if not each.liked]
    explained = sum(bool(each.reasons) for each in passes) / (len(passes) + 1)
    if not explained:
        return np.ones(len(names))
    traits = ["area:" if name in POSITIONS else trait_of(name) for name in names]
    is_cited = np.array([any(each.cites(name) for each in reactions) for name in traits])
    return np.where(is_cited | (center != 0), 1.0, 1 - (1 - NEVER_CITED) * explained)


def _sway(column: str) -> float:
    kind, _, name = column.partition(":")
    if kind in ("type", "area", "prefer"):
        return GROUP_SWAY
    return trait(name).peak if kind == "peak" else trait(column).sway


def _prior(
    names: Sequence[str], unhinted: Floats, hints: Mapping[str, float]
) -> tuple[Floats, Floats]:
    """Give the center and the spread of each column's weight, before any reaction."""
    center = np.zeros(len(names))
    spread = unhinted.copy()
    center[0] = BASE_ODDS
    for column, name in enumerate(names):
        if name.startswith("prefer:"):
            center[column] = PREFERENCE
        elif name in hints:
            hint = min(max(hints[name], -1), 1)
            center[column] = HINT * hint
            spread[column] *= 0.6 + 0.4 * abs(hint)
        elif name.startswith("miles:"):
            center[column] = HINT * PLACE_HINT
    return center, spread


def _hints_from_reasons(
    reactions: Sequence[Reaction], homes: Homes, objections: Sequence[Objection]
) -> dict[str, float]:
    """A reason for a like points to the home's side of the market; one for a pass, away from it."""
    hints = {}
    for row, reaction in enumerate(reactions):
        for name in (reaction.reasons.keys() & homes.figures.keys()) - reaction.disputed:
            if reaction.liked and (score := homes.column(name)[row]):
                hints[name] = REASON_HINT * float(np.clip(score, -1, 1))
    ranges = [each for each in objections if isinstance(each, Range)]
    return hints | {each.name: REASON_HINT * each.way for each in ranges}


def _turn(verdicts: Verdicts, center: Floats, spread: Floats) -> int:
    """Find their last change of mind: a split at which two tastes explain far more than one."""
    total = len(verdicts.liked)
    possible = range(TURNS[1], total - TURNS[0] + 1)
    if not possible:
        return 0
    whole = regress(verdicts, center, spread).evidence

    @functools.cache
    def gain(split: int) -> float:
        parts = (verdicts[:split], verdicts[split:])
        return sum(regress(part, center, spread).evidence for part in parts) - whole

    turn = max((total - ago for ago in TURNS if total - ago in possible), key=gain)
    step = (total - turn) // 4
    while step and gain(turn) > 0:
        nearby = (split for split in (turn, turn - step, turn + step) if split in possible)
        turn = max(nearby, key=gain)
        step //= 2
    if gain(turn) <= TURN_EVIDENCE:
        return 0
    # In a small market the good homes run out. Liking fewer of the rest is no change of mind.
    one_taste = _with_a_new_bar(verdicts, turn, center, spread).evidence
    return turn if whole + gain(turn) > one_taste else 0


def _with_a_new_bar(verdicts: Verdicts, split: int, center: Floats, spread: Floats) -> Fit:
    """Fit one taste throughout, with the odds of liking any home changing at the split."""
    is_later = np.arange(len(verdicts.liked)) >= split
    shifted = replace(verdicts, design=np.column_stack([verdicts.design, is_later]))
    return regress(shifted, np.append(center, 0), np.append(spread, BAR_SPREAD))


def _sharpen(verdicts: Verdicts, center: Floats, spread: Floats, peaks: Rows) -> Fit:
    """Refit with a looser prior on the traits that seem to matter, and a tighter on the rest."""
    fit = regress(verdicts, center, spread)
    for _ in range(REFITS):
        moved = (fit.mean - center) ** 2 + fit.spread**2
        loosened = np.sqrt((TAIL * spread**2 + moved) / (TAIL + 1))
        # Nobody wants only the tiny and the huge: a peak that bends up has its slope's credit.
        loosened[peaks[fit.mean[peaks] > 0]] *= 0.2
        fit = regress(verdicts, center, loosened, fit.mean)
    return fit
