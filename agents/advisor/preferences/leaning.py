"""One thing that a person's reactions show."""

from dataclasses import dataclass

from agents.board.criteria import Criterion
from agents.board.phrases import noun

LOCATION = "location"


@dataclass(frozen=True, slots=True)
class Leaning:
    person: str
    trait: str  # a field, "type:NAME", "area:NAME" or LOCATION
    way: int  # 1 for more of it, -1 for less, 0 for somewhere between
    what: str  # "newer homes", "condos"
    grounds: str  # counts that a reader can check
    strength: float  # from 0, which could well be chance, to 1
    events: tuple[int, ...]  # the reactions that bear it out
    suits: tuple[Criterion, ...] = ()  # a home that meets all of these suits it
    tolerates: tuple[Criterion, ...] = ()  # a home that misses one of these goes against it

    @property
    def is_sure(self) -> bool:
        return self.strength > 0

    @property
    def verb(self) -> str:
        is_group = self.trait.startswith(("type:", "area:"))
        return "avoid" if is_group and self.way < 0 else "prefer"

    @property
    def headline(self) -> str:
        """Say it without its grounds: "Prefers newer homes"."""
        verb = f"{self.verb.capitalize()}s" if self.is_sure else f"May {self.verb}"
        return f"{verb} {self.what}"

    @property
    def text(self) -> str:
        return f"{self.headline}: {self.grounds}"

    def said_of(self, household: str) -> str:
        """Say it of its person or, if it has none, of `household`, such as "you"."""
        if self.person:
            return f"{self.person} {self.headline[0].lower()}{self.headline[1:]}"
        return f"{household} {self.verb if self.is_sure else f'may {self.verb}'} {self.what}"


def group_name(group: str) -> str:
    """Put "type:condo" or "area:Uptown" into words."""
    field, _, name = group.partition(":")
    if field == "area":
        return name
    return {"land": "land", "other": "other types of property"}.get(name, f"{noun(name)}s")


def group_criteria(group: str, way: int) -> tuple[tuple[Criterion, ...], tuple[Criterion, ...]]:
    """Give what suits, and what is tolerated by, a leaning toward or away from a group."""
    field, _, name = group.partition(":")
    if way > 0:
        return (Criterion(field, "=", (name,)),), ()
    return (), (Criterion(field, "!=", (name,)),)
