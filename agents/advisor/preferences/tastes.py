"""A household's tastes: one for each person who reacts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

import numpy as np

from agents.advisor.preferences import picking
from agents.advisor.preferences.counted import Counts
from agents.advisor.preferences.given import given_leanings
from agents.advisor.preferences.leaning import Leaning
from agents.advisor.preferences.reactions import HOUSEHOLD, Reaction, Stated, standing
from agents.advisor.preferences.reasons import Reason, find_reasons
from agents.advisor.preferences.space import Floats, Homes, Lens, Space
from agents.advisor.preferences.taste import Taste, fit_taste
from agents.board import criteria
from agents.board.entry import Entry
from agents.board.fields import Viewpoint

FEW_LEANINGS = 2  # with fewer, early signs are shown too, to explain what the scout is doing
FEWEST_TYPICAL = 20
TYPICAL = 600  # homes sampled, to see what is high or low among those that meet their musts


@dataclass(frozen=True)
class Tastes:
    lens: Lens
    people: Mapping[str, Taste]  # HOUSEHOLD too, if some reactions name nobody

    @property
    def space(self) -> Space:
        return self.lens.space

    @property
    def reactions(self) -> list[Reaction]:
        """List a reaction for each home that still counts toward anyone's taste."""
        return standing([each for taste in self._voters for each in taste.reactions])

    @property
    def _voters(self) -> list[Taste]:
        """Each person's taste already takes in the reactions that name nobody."""
        named = [taste for person, taste in self.people.items() if person != HOUSEHOLD]
        return named or [self.people[HOUSEHOLD]]

    def chances(self, entries: Sequence[Entry]) -> list[float]:
        """Give each home's chance of a thumbs-up from whoever is least likely to give one."""
        return list(map(float, self._chances(self.lens.homes(entries))))

    def best_first(self, entries: Sequence[Entry]) -> list[Entry]:
        """Order any homes by how well they suit everyone. The market's are not read again."""
        rows = np.array([self.space.rows.get(entry.listing, -1) for entry in entries], np.intp)
        promise = np.empty(len(entries))
        promise[rows >= 0] = self._promise(self.lens.market)[rows[rows >= 0]]
        promise[rows < 0] = self._promise(self.lens.homes(list(compress(entries, rows < 0))))
        return [entries[at] for at in np.argsort(-promise, kind="stable").tolist()]

    def _promise(self, homes: Homes) -> Floats:
        return np.asarray(np.sum([taste.promise(homes) for taste in self._voters], axis=0))

    def _chances(self, homes: Homes) -> Floats:
        return np.asarray(np.min([taste.chances(homes) for taste in self._voters], axis=0))

    def pick(
        self, allowed: Sequence[int], count: int, *, explore: float, seed: int
    ) -> list[tuple[Entry, float]]:
        """Choose up to `count` homes from these rows of the space, each with its chance."""
        rows = picking.pick(self._voters, np.asarray(allowed, np.intp), count, explore, seed)
        homes = [self.space.entries[row] for row in rows]
        picks = zip(homes, map(float, self._chances(self.lens.market[rows])), strict=True)
        return sorted(picks, key=lambda pick: -pick[1])

    def leanings(self) -> list[Leaning]:
        """List what each person's own reactions show, strongest first, early signs included."""
        return self._leanings

    @cached_property
    def _leanings(self) -> list[Leaning]:
        found = [each for person in self.people for each in _leanings(self.people[person], person)]
        return sorted(found, key=lambda leaning: -leaning.strength)

    def explain(self, entry: Entry) -> tuple[list[Reason], list[Reason]]:
        """Give what about this home fits, and what does not. An early sign is no reason."""
        sure = [leaning for leaning in self._leanings if leaning.is_sure]
        return find_reasons(entry, sure, self.lens.viewpoint)

    def doubt(self, field: str) -> float:
        """Give 1 while nothing is known of a field, and 0 once no answer could change a ranking."""
        return max(taste.doubt(field) for taste in self._voters)


def fit(
    space: Space,
    reactions: Sequence[Reaction],
    viewpoint: Viewpoint,
    stated: Stated,
    *,
    caution: float = 1.0,
) -> Tastes:
    """Learn from `reactions`, which come oldest first. More `caution` is slower to conclude."""
    named = {field for reaction in reactions for field in reaction.reasons}
    preferences = [each for each in stated.criteria if not each.must]
    lens = Lens(space, viewpoint, preferences, named)
    typical = _typical(lens, stated) if named else lens.market
    tastes = {}
    for person in sorted({reaction.person for reaction in reactions} or [HOUSEHOLD]):
        theirs = [each for each in reactions if each.person in (person, HOUSEHOLD)]
        tastes[person] = fit_taste(lens, theirs, stated.hints, typical, caution)
    return Tastes(lens, tastes)


def _leanings(taste: Taste, person: str) -> list[Leaning]:
    own = [reaction for reaction in taste.reactions if reaction.person == person]
    if not own:
        return []
    counts = Counts(taste, person, own)
    found = {leaning.trait: leaning for leaning in counts.leanings()}
    for given in given_leanings(taste, person, own):
        counted = found.get(given.trait)
        found[given.trait] = _together(counted, given) if counted and counted.is_sure else given
    if len(found) < FEW_LEANINGS:
        hunches = [hunch for hunch in counts.hunches() if hunch.trait not in found]
        return [*found.values(), *hunches[:FEW_LEANINGS]]
    return list(found.values())


def _together(counted: Leaning, given: Leaning) -> Leaning:
    if counted.way != given.way:
        return given if counted.way else counted
    return replace(
        counted,
        grounds=f"{counted.grounds}; {given.grounds}",
        strength=max(counted.strength, given.strength),
        events=tuple(sorted({*counted.events, *given.events})),
    )


def _typical(lens: Lens, stated: Stated) -> Homes:
    space = lens.space
    sample = space.entries[:: len(space) // TYPICAL + 1]
    kept = criteria.keep(sample, (each for each in stated.criteria if each.must), lens.viewpoint)
    if len(kept) < FEWEST_TYPICAL:
        return lens.market
    return lens.market[np.array([space.rows[home.listing] for home in kept])]
