"""A market's imports and sweeps: which of them stand, and the day that each counts for."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Literal

from agents.market.days import shift
from agents.market.observed.reach import Reach
from agents.market.tables import IMPORTS
from brain.brain import Brain
from brain.db.protocol import Row
from brain.draft import Draft
from brain.serialize import from_json, to_stored

NO_IMPORT = 0  # the number on what no import brought, which therefore always stands

Origin = Literal["file", "sweep", "earlier"]  # `earlier` is from before observations were kept
DatedBy = Literal["operator", "file", "clock"]
_AS_JSON = ("zips", "skipped", "reach")


@dataclass(frozen=True)
class Import:
    """One file or one sweep of a source, as it was taken in."""

    number: int
    origin: Origin
    name: str
    source: str
    run: str
    at: str
    as_of: str
    dated_by: DatedBy
    digest: str | None = None  # of a file's bytes
    reading: str | None = None  # of those bytes, and the --map that they were read with
    first_reading: int | None = None  # the import that this is a later reading of
    complete: bool = False
    zips: tuple[str, ...] = ()  # where it is complete; none means everywhere
    skipped: frozenset[str] = frozenset()  # the keys of rows that could not be read
    reach: Reach | None = None  # None if a home's absence from it means nothing
    new: int = 0
    changed: int = 0
    listings: int = 0
    sales: int = 0
    parcels: int = 0
    finished: bool = False
    undone: bool = False
    settled: bool = False  # whether the market's rows and pages reflect its present state

    @property
    def download(self) -> int:
        """The number that all readings of one download share."""
        return self.first_reading or self.number


class Log:
    """The imports in order. One that was cut short stands only while it is `current`."""

    def __init__(self, imports: Iterable[Import], current: int | None = None) -> None:
        self.imports = {entry.number: entry for entry in imports}
        self.current = current

    @classmethod
    async def load(cls, brain: Brain) -> "Log":
        return cls(map(_from_row, await IMPORTS.where(brain.db)))

    def with_entry(self, entry: Import, *, current: bool = False) -> "Log":
        return Log(
            (self.imports | {entry.number: entry}).values(), entry.number if current else None
        )

    @property
    def next_number(self) -> int:
        return max(self.imports, default=0) + 1

    @cached_property
    def standing(self) -> dict[int, Import]:
        """The imports that count: the latest reading of each download, unless it was undone."""
        latest = {
            entry.download: entry.number
            for entry in self.imports.values()
            if not entry.undone and (entry.finished or entry.number == self.current)
        }
        return {number: self.imports[number] for number in sorted(latest.values())}

    def stands(self, number: int) -> bool:
        return number == NO_IMPORT or number in self.standing

    def replaced_by(self, entry: Import) -> int | None:
        """Give the later reading that stands in place of this one."""
        for other in self.standing.values():
            if other.download == entry.download and other.number > entry.number:
                return other.number
        return None

    @cached_property
    def days(self) -> dict[int, str]:
        """The day that each standing import counts for.

        One that took its date from a clock that was ahead would outrank every later file. A later
        import that was made before that date shows this, and then it counts for no later day.
        """
        entries = list(self.standing.values())
        days = {}
        soonest: Import | None = None  # of the later imports, the one made at the earliest time
        for entry in reversed(entries):
            days[entry.number] = entry.as_of
            if soonest and entry.dated_by == "clock" and entry.as_of > shift(soonest.at[:10], 1):
                made_on = soonest.at[:10]
                before = [e.at[:10] for e in entries if e.number < entry.number]
                floor = max((day for day in before if day <= made_on), default="")
                days[entry.number] = max(floor, min(made_on, soonest.as_of))
            if soonest is None or entry.at <= soonest.at:
                soonest = entry
        return days

    @cached_property
    def surveys(self) -> list[tuple[str, int]]:
        """The day and number of each import from which a home's absence can matter, in order."""
        surveys = (entry for entry in self.standing.values() if entry.complete or entry.reach)
        return sorted((self.days[entry.number], entry.number) for entry in surveys)

    def differing(self, other: "Log") -> set[int]:
        """Find the imports that stand in only one of two logs, or count for different days."""
        return {number for number, _ in self.days.items() ^ other.days.items()}

    @property
    def unsettled(self) -> list[Import]:
        return [entry for entry in self.imports.values() if not entry.settled]

    @property
    def fingerprint(self) -> str:
        """What differs after each import or undo, and is the same if one is resumed."""
        state = (list(self.standing), [entry.number for entry in self.unsettled])
        return hashlib.sha256(repr(state).encode()).hexdigest()[:16]


def put(draft: Draft, entry: Import) -> None:
    row = to_stored(entry)
    draft.put(IMPORTS, row | {name: json.dumps(row[name]) for name in _AS_JSON})


def unsettle(log: Log, numbers: Iterable[int]) -> Log:
    """Mark these imports as ones that the market has yet to be brought into line with."""
    marked = {number: replace(log.imports[number], settled=False) for number in numbers}
    return Log((log.imports | marked).values(), log.current)


def _from_row(row: Row) -> Import:
    flags = {field.name: bool(row[field.name]) for field in fields(Import) if field.type is bool}
    return from_json(Import, row | flags | {name: json.loads(row[name]) for name in _AS_JSON})
