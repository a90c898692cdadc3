"""A trail: each version of what was said of one thing, and which imports said it.

A version is stored as its differences from the one before, so saying the same again costs only the
import's number.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import orjson

Said = dict[str, Any]  # plain JSON values, with what is unknown left out


def encode(value: object) -> str:
    return orjson.dumps(value).decode()


class Seen(NamedTuple):
    number: int  # of the import
    version: int
    day: str | None = None  # where the row has a date of its own
    days_listed: int | None = None  # it rises every day, so it is no part of a version


@dataclass(slots=True)
class Trail:
    versions: list[Said]
    seen: list[Seen]

    @classmethod
    def read(cls, said: str, seen: str) -> "Trail":
        versions = []
        version: Said = {}
        for changes in orjson.loads(said):
            version = {k: value for k, value in (version | changes).items() if value is not None}
            versions.append(version)
        return cls(versions, [Seen(*entry) for entry in orjson.loads(seen)])

    def columns(self) -> dict[str, str]:
        steps = self.versions[:1]
        for before, after in zip(self.versions, self.versions[1:], strict=False):
            changes = {name: value for name, value in after.items() if before.get(name) != value}
            steps.append(changes | {name: None for name in before if name not in after})
        return {"said": encode(steps), "seen": encode([_trimmed(seen) for seen in self.seen])}

    def add(
        self, said: Said, number: int, day: str | None = None, days_listed: int | None = None
    ) -> None:
        """Note that an import said this. Noting it twice changes nothing."""
        if said not in self.versions:
            self.versions.append(said)
        seen = Seen(number, self.versions.index(said), day, days_listed)
        if seen not in self.seen:
            self.seen.append(seen)


def _trimmed(seen: Seen) -> tuple[int | str | None, ...]:
    return seen[:2] if seen.day is None and seen.days_listed is None else seen[:]
