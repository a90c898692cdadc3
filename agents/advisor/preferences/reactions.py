"""What a household has shown and said of its taste."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from agents.advisor.preferences.leaning import LOCATION
from agents.board.criteria import Criterion
from agents.board.entry import Entry

HOUSEHOLD = ""  # the person, when a signal names none


@dataclass(frozen=True, slots=True)
class Reaction:
    entry: Entry
    liked: bool
    person: str = HOUSEHOLD
    # Each field given as a reason, with 1 if more of it is wanted, -1 if less, and 0 if unsaid.
    reasons: Mapping[str, int] = field(default_factory=dict)
    event: int = 0
    disputed: frozenset[str] = frozenset()  # traits of which this must teach nothing

    def is_silent_on(self, trait: str) -> bool:
        return trait in self.disputed or (trait.startswith("area:") and LOCATION in self.disputed)

    def cites(self, trait: str) -> bool:
        """Say whether a figure, or the field of a type or an area, was given as a reason."""
        is_group = trait.startswith(("type:", "area:"))
        name = trait.partition(":")[0] if is_group else trait
        return name in self.reasons and not self.is_silent_on(trait)


@dataclass(frozen=True, slots=True)
class Stated:
    """What they have said in words. It sets where learning starts, and is never evidence."""

    criteria: Sequence[Criterion] = ()
    # By field, from -1 (less of it) to 1 (more). 0 says that it does not matter.
    hints: Mapping[str, float] = field(default_factory=dict)


def standing(reactions: Sequence[Reaction]) -> list[Reaction]:
    """Keep the latest reaction to each home, oldest first."""
    latest: dict[str, Reaction] = {}
    for reaction in reactions:
        latest.pop(reaction.entry.listing, None)
        latest[reaction.entry.listing] = reaction
    return list(latest.values())
