"""The leanings that a person has given as reasons. Their word needs no statistics."""

from collections.abc import Iterator, Sequence

import numpy as np

from agents.advisor.preferences.leaning import Leaning, group_criteria, group_name
from agents.advisor.preferences.reactions import Reaction
from agents.advisor.preferences.space import Floats
from agents.advisor.preferences.taste import Taste
from agents.advisor.preferences.traits import trait
from agents.board import fields
from agents.board.criteria import Criterion
from brain.wiki.text import count, listed

CLEAR_WAY = 0.3  # a weaker hint leaves it open whether they want more or less


def given_leanings(taste: Taste, person: str, reactions: Sequence[Reaction]) -> Iterator[Leaning]:
    """`reactions` are this person's own."""
    homes = taste.lens.homes([reaction.entry for reaction in reactions])
    for name, hint in taste.reason_hints.items():
        way = 1 if hint > 0 else -1
        if abs(hint) >= CLEAR_WAY:
            yield from _of_figure(taste, person, reactions, name, way, homes.figures[name])
    for group in homes.groups():
        within = [each for each, is_in in zip(reactions, homes.within(group), strict=True) if is_in]
        cited = [each for each in within if each.cites(group)]
        liked = [each for each in within if each.liked]
        passed = [each for each in cited if not each.liked]
        if len(passed) > len(liked):
            yield _of_group(person, group, -1, passed)
        elif cited and not passed and 2 * len(liked) > len(within):
            yield _of_group(person, group, 1, cited)


def _strength(times: int) -> float:
    return 1 - 0.6**times


def _grounds(cited: Sequence[Reaction]) -> str:
    likes = sum(reaction.liked for reaction in cited)
    parts = [f"liking {count(likes, 'home')}"] if likes else []
    if likes < len(cited):
        parts.append(f"passing on {count(len(cited) - likes, 'home')}")
    return f"given as the reason for {listed(parts)}"


def _of_group(person: str, group: str, way: int, cited: Sequence[Reaction]) -> Leaning:
    events = tuple(reaction.event for reaction in cited)
    said = (group_name(group), _grounds(cited), _strength(len(cited)), events)
    return Leaning(person, group, way, *said, *group_criteria(group, way))


def _of_figure(
    taste: Taste, person: str, reactions: Sequence[Reaction], name: str, way: int, values: Floats
) -> Iterator[Leaning]:
    merits = values * way  # so that higher is better, whichever is wanted
    liked = np.array([reaction.liked for reaction in reactions], dtype=bool) & ~np.isnan(values)
    cites = np.array([reaction.cites(name) for reaction in reactions], dtype=bool)
    # A pass on a home that is as good as they come cannot have been for want of better.
    blamed = cites & ~liked & (merits < np.nanmax(taste.lens.scales[name].values * way))
    if liked.any():
        blamed &= merits < np.median(merits[liked])
    rows = np.flatnonzero(blamed | (cites & liked)).tolist()
    if not rows:
        return

    field = fields.field(name)
    cited = [reactions[row] for row in rows]
    grounds = _grounds(cited)
    tolerates: tuple[Criterion, ...] = ()
    if blamed.any():
        tolerates = (Criterion(name, ">" if way > 0 else "<", float(merits[blamed].max() * way)),)
        if field.unit != "yes_no":
            ends = dict.fromkeys(map(field.amount, (values[blamed].min(), values[blamed].max())))
            grounds += f" ({field.sentence.format(' to '.join(ends))})"
    suits: tuple[Criterion, ...] = ()
    if liked.any():
        usual = float(np.median(values[liked]))
        suits = (Criterion(name, ">=" if way > 0 else "<=", usual), *tolerates)
    what = trait(name).more if way > 0 else trait(name).less
    events = tuple(reaction.event for reaction in cited)
    yield Leaning(person, name, way, what, grounds, _strength(len(cited)), events, suits, tolerates)
