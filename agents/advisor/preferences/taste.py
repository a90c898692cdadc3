"""Fitting a taste to reactions, and choosing homes by it."""

import functools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from agents.advisor.preferences.belief import Belief, Verdicts, believe
from agents.advisor.preferences.leanings import Leaning, find_hunches, find_leanings
from agents.advisor.preferences.reactions import Reaction, standing
from agents.advisor.preferences.reasons import Reason, find_reasons
from agents.advisor.preferences.space import COLUMNS, Floats, Space
from agents.advisor.preferences.traits import MEASURES, PEAKED, TYPE_NAMES
from agents.board.entry import Entry

# Priors are in log odds for each standard deviation of a trait.
SPREAD = 0.8
AREA_SWAY = 1.0
TYPE_SWAY = 1.0
BASE_ODDS = -1.5  # an average home is usually passed over
BASE_SPREAD = 1.5
HINT = 1.5  # for a leaning stated as strongly as can be
REFITS = 2
TAIL = 1.5  # how firmly a refit holds to the first prior

MEMORY = 400  # reactions
HALF_LIFE = 200
TURNS = (
    7,
    10,
    15,
    22,
    33,
    50,
    75,
    110,
    160,
    240,
    340,
)  # how many reactions ago a change of mind is looked for
TURN_EVIDENCE = 4.0  # a log Bayes factor; a run of bad luck must not cost all that was learnt

SHORTLIST = 300
BOLDNESS = 2.0  # standard errors of optimism, at explore=1 with nothing known
PATIENCE = 35  # reactions, after which that is halved
ORDINARY = 1.5  # standard deviations
FIRST_IMPRESSION = 5  # reactions
LESSON = 0.25  # the information in one thumb

_PLAIN = [
    1 + COLUMNS.index(name) for name in ("price", "lot", "size", "beds", "baths", "condition")
]
_PEAKS = np.array([1 + COLUMNS.index(f"peak:{name}") for name in PEAKED])


@dataclass(frozen=True)
class Taste:
    space: Space
    reactions: Sequence[Reaction]  # those that still stand, since the buyer last changed their mind
    lately: bool  # whether earlier ones were set aside
    _names: Sequence[str]
    _areas: Sequence[str]
    _belief: Belief
    _unhinted_spread: Floats

    def chances(self, entries: Sequence[Entry]) -> list[float]:
        """For each home, the chance of a thumbs-up."""
        return [
            float(chance)
            for chance in self._belief.chances(self.space.place(entries).design(self._areas))
        ]

    def pick(
        self, allowed: Sequence[int], count: int, *, explore: float, seed: int
    ) -> list[tuple[Entry, float]]:
        """Up to `count` homes from these rows of the space, best first. At `explore=0` it takes the likeliest."""
        random = np.random.default_rng(seed % 2**64)
        rows = random.permutation(np.unique(np.asarray(allowed, dtype=np.intp)))
        mean = self._belief.mean
        by_area = dict(zip(self._areas, mean[1 + len(COLUMNS) :], strict=True))
        scores = self.space.scores(mean[1 : 1 + len(COLUMNS)], by_area)[rows]
        # The favourites, and as many others by lot, since what is worth trying may be nothing like them.
        size = max(SHORTLIST, count)
        kept = np.union1d(np.argsort(-scores, kind="stable")[:size], np.arange(len(rows))[:size])
        rows = rows[kept]
        design = self.space.homes[rows].design(self._areas)
        chances = self._belief.chances(design)
        boldness = BOLDNESS * min(max(explore, 0), 1) / (1 + (len(self.reactions) / PATIENCE) ** 2)
        shared = design @ self._belief.covariance
        variance = (shared * design).sum(axis=1)
        promise = design @ mean / np.sqrt(1 + np.pi * variance / 8)
        # A shack or a mansion would teach the most, and would make a poor first impression.
        shyness = boldness / (1 + (len(self.reactions) / FIRST_IMPRESSION) ** 2)
        promise -= shyness * np.maximum(np.abs(design[:, _PLAIN]) - ORDINARY, 0).sum(axis=1)
        chosen: list[int] = []
        for _ in range(min(count, len(rows))):
            worth = promise + boldness * np.sqrt(np.maximum(variance, 0))
            worth[chosen] = -np.inf
            chosen.append(best := int(worth.argmax()))
            # The verdict on this home will speak for those like it, which leaves less to learn from them.
            overlap = shared @ design[best]
            lesson = overlap / (overlap[best] + 1 / LESSON)
            shared = shared - np.outer(lesson, shared[best])
            variance = variance - lesson * overlap
        chosen.sort(key=lambda row: -chances[row])
        return [(self.space.entries[rows[row]], float(chances[row])) for row in chosen]

    def explain(self, entry: Entry) -> tuple[list[Reason], list[Reason]]:
        """What about this home fits, and what does not, weightiest first. Both are empty while nothing is known."""
        weights = dict(
            zip(self._names, zip(self._belief.mean, self._belief.spread, strict=True), strict=True)
        )
        return find_reasons(self.space, entry, weights, self.reactions)

    def leanings(self) -> list[Leaning]:
        """What the reactions alone show, strongest first. A hint is not evidence."""
        return find_leanings(self.space, self.reactions, lately=self.lately)

    def hunches(self, known: Sequence[Leaning]) -> list[Leaning]:
        """Early signs, on traits that no leaning in `known` covers."""
        scores = dict(zip(self._names, self._belief.mean / self._belief.spread, strict=True))
        open_traits = [
            name for name in MEASURES if name not in {leaning.trait for leaning in known}
        ]
        return find_hunches(
            self.space, self.reactions, {name: float(scores[name]) for name in open_traits}
        )

    def doubt(self, trait: str) -> float:
        """1 while nothing is known; 0 once it is settled, or if no home on the market differs from another in it."""
        if trait not in self._names:
            if trait.startswith("area:"):
                return 1.0
            raise ValueError(f"There is no trait {trait!r}. Choose from {', '.join(MEASURES)}.")
        if trait in COLUMNS and trait not in self.space.varied:
            return 0.0
        column = self._names.index(trait)
        mean = self._belief.mean[column]
        spread = self._belief.spread[column]
        return min(1.0, float(spread / self._unhinted_spread[column])) * math.exp(
            -((mean / spread) ** 2) / 4
        )


def fit(
    space: Space, reactions: Sequence[Reaction], hints: Mapping[str, float], *, caution: float = 1.0
) -> Taste:
    """`reactions` come oldest first. `hints` run from -1 to 1, as TRAITS says. More `caution` is slower to conclude."""
    if unknown := sorted(set(hints) - set(MEASURES)):
        raise ValueError(f"There is no trait {unknown[0]!r}. Choose from {', '.join(MEASURES)}.")
    if not 0 < caution < math.inf:
        raise ValueError(f"Caution must be above zero, not {caution}.")
    everything = standing(reactions)
    recent = everything[-MEMORY:]
    homes = space.place([reaction.entry for reaction in recent])
    areas = homes.areas_with(1)
    names = ["base", *COLUMNS, *(f"area:{area}" for area in areas)]
    liked, weights = (
        np.array([(reaction.liked, reaction.weight) for reaction in recent], float).reshape(-1, 2).T
    )
    verdicts = Verdicts(homes.design(areas), liked, weights)

    sways = [
        *(trait.sway for trait in MEASURES.values()),
        *PEAKED.values(),
        *[TYPE_SWAY] * len(TYPE_NAMES),
    ]
    unhinted = np.array(
        [BASE_SPREAD, *SPREAD / math.sqrt(caution) * np.array(sways + [AREA_SWAY] * len(areas))]
    )
    centre = np.zeros(len(names))
    spread = unhinted.copy()
    centre[0] = BASE_ODDS
    for trait, hint in hints.items():
        hint = min(max(hint, -1), 1)
        column = names.index(trait)
        centre[column] = HINT * hint
        spread[column] *= 0.6 + 0.4 * abs(hint)

    # Reactions from before a change of mind are dropped: they are so many and so sure that even a trace misleads.
    start = 0
    while turn := _turn(verdicts[start:], centre, spread):
        start += turn
    fading = 0.5 ** (np.arange(len(recent))[::-1] / HALF_LIFE)
    belief = _sharpen(Verdicts(verdicts.design, liked, weights * fading)[start:], centre, spread)
    return Taste(
        space, recent[start:], len(recent) - start < len(everything), names, areas, belief, unhinted
    )


def _turn(verdicts: Verdicts, centre: Floats, spread: Floats) -> int:
    """Where the buyer last changed their mind: the split at which two tastes explain them far better than one."""
    total = len(verdicts.liked)
    possible = range(TURNS[1], total - TURNS[0] + 1)
    if not possible:
        return 0
    whole = believe(verdicts, centre, spread).evidence

    @functools.cache
    def gain(split: int) -> float:
        return (
            sum(
                believe(part, centre, spread).evidence
                for part in (verdicts[:split], verdicts[split:])
            )
            - whole
        )

    turn = max((total - ago for ago in TURNS if total - ago in possible), key=gain)
    step = (total - turn) // 4
    while step and gain(turn) > 0:
        turn = max(
            (split for split in (turn, turn - step, turn + step) if split in possible), key=gain
        )
        step //= 2
    return turn if gain(turn) > TURN_EVIDENCE else 0


def _sharpen(verdicts: Verdicts, centre: Floats, spread: Floats) -> Belief:
    """Most buyers care a lot about a few traits, so each refit loosens the prior on those and tightens the rest."""
    belief = believe(verdicts, centre, spread)
    for _ in range(REFITS):
        moved = (belief.mean - centre) ** 2 + belief.spread**2
        loosened = np.sqrt((TAIL * spread**2 + moved) / (TAIL + 1))
        # Nobody wants only the tiny and the huge: a peak that bends upwards is taking the credit due to its slope.
        loosened[_PEAKS[belief.mean[_PEAKS] > 0]] *= 0.2
        belief = believe(verdicts, centre, loosened, belief.mean)
    return belief
