"""A buyer's verdicts on homes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from agents.board.entry import Entry


@dataclass(frozen=True, slots=True)
class Reaction:
    entry: Entry
    liked: bool
    weight: float = 1.0  # 1 is a thumb


def standing(reactions: Sequence[Reaction]) -> list[Reaction]:
    """One verdict a home, oldest first: the latest, as strong as it was ever put since it last changed."""
    verdicts: dict[str, Reaction] = {}
    for reaction in reactions:
        if reaction.weight > 0:
            earlier = verdicts.pop(reaction.entry.listing, reaction)
            weight = (
                max(earlier.weight, reaction.weight)
                if earlier.liked == reaction.liked
                else reaction.weight
            )
            verdicts[reaction.entry.listing] = replace(reaction, weight=weight)
    return list(verdicts.values())
