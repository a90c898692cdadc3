"""What an advisor believes of its household, in the form that they can read and correct."""

from collections.abc import Sequence
from dataclasses import dataclass

from agents.advisor.household.history import Household
from agents.errors import NotFound
from brain.draft import Draft
from brain.serialize import from_json, to_stored
from brain.wiki.text import clip

_STATE = "beliefs"


@dataclass(frozen=True, kw_only=True)
class Evidence:
    """One reaction behind a belief."""

    event: int
    listing: str
    title: str
    liked: bool


@dataclass(frozen=True, kw_only=True)
class Belief:
    key: str  # the text of a `wrong` signal, which says that this is wrong
    by: str | None  # whose it is; None for the household as a whole
    headline: str  # "Prefers newer homes"
    text: str  # with its person and its counts
    sure: bool  # otherwise it is an early sign, which could be chance
    reactions: tuple[Evidence, ...]  # the latest that bear it out, oldest first


@dataclass(frozen=True, kw_only=True)
class CalledWrong:
    belief: Belief  # as it then stood
    event: int  # retract it to take the correction back


@dataclass(frozen=True, kw_only=True)
class Beliefs:
    items: tuple[Belief, ...] = ()  # strongest first
    former: tuple[Belief, ...] = ()  # those that were called wrong
    agree: tuple[str, ...] = ()  # sentences, for a household of several people
    differ: tuple[str, ...] = ()


def put(draft: Draft, beliefs: Beliefs) -> None:
    draft.set_state(_STATE, to_stored(beliefs))


async def stored(draft: Draft) -> Beliefs:
    return from_json(Beliefs, await draft.state(_STATE, {}))


def undisputed(items: Sequence[Belief], household: Household) -> tuple[Belief, ...]:
    """Leave out those that the household has called wrong since they were written."""
    return tuple(
        belief
        for belief in items
        if household.wrong.get(belief.key, 0) < max(one.event for one in belief.reactions)
    )


def called_wrong(beliefs: Beliefs, household: Household) -> tuple[CalledWrong, ...]:
    """List the corrections that stand, unless later reactions have shown the same thing again."""
    held = {belief.key for belief in undisputed(beliefs.items, household)}
    known = {belief.key: belief for belief in (*beliefs.former, *beliefs.items)}
    return tuple(
        CalledWrong(belief=known[key], event=event)
        for key, event in household.wrong.items()
        if key in known and key not in held
    )


async def check_key(draft: Draft, household: Household, key: str) -> None:
    """Refuse to call wrong what was never believed."""
    keys = [belief.key for belief in (await stored(draft)).items]
    if key not in keys and key not in household.wrong:
        known = f"The beliefs: {', '.join(keys)}." if keys else "There are none yet."
        raise NotFound(f"There is no belief {clip(key, 60)!r}. {known}")
