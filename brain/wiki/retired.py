"""History: claims that left their pages, kept verbatim, searchable, and out of every prompt."""

import hashlib
from dataclasses import dataclass

from brain.brain import Brain
from brain.db.tables import Table
from brain.draft import Draft

RETIRED = Table(
    "retired", ("key", "path", "text", "how", "reason", "because", "author"), stamp="at"
)


@dataclass(frozen=True, slots=True)
class Retired:
    text: str
    how: str  # retired, or folded into another claim
    reason: str
    because: int | None  # the event that overtook it
    author: str
    at: str


def key_of(path: str, claim: str) -> str:
    return hashlib.sha256(f"{path}\n{claim}".encode()).hexdigest()[:24]


def keep(
    draft: Draft,
    path: str,
    claim: str,
    reason: str,
    because: int | None = None,
    how: str = "retired",
) -> None:
    row = {
        "path": path,
        "text": claim,
        "how": how,
        "reason": reason,
        "because": because,
        "author": draft.author,
    }
    draft.put(RETIRED, row | {"key": key_of(path, claim)})


async def of_page(brain: Brain, path: str) -> list[Retired]:
    sql = "SELECT text, how, reason, because, author, at FROM retired WHERE path = ? ORDER BY id DESC LIMIT 200"
    return [Retired(**row) for row in await brain.db.query(sql, (path,))]


async def by_model_on(brain: Brain, day: str) -> int:
    sql = "SELECT count(*) AS n FROM retired WHERE substr(at, 1, 10) = ? AND author = 'model' AND how = 'retired'"
    return int((await brain.db.query(sql, (day,)))[0]["n"])
