"""The events that make up a conversation, in outline, so that one can be read in its context."""

from dataclasses import dataclass

from brain.brain import Brain
from brain.schema import IS_MESSAGE

MOST_MESSAGES = 10_000


@dataclass(frozen=True, slots=True)
class Outline:
    """A message without its text: what a person wrote or tapped, or a reply to it."""

    id: int
    day: float  # when it was written, as a Julian day
    origin: str
    subject: str | None
    page: int | None  # the row of the page that it bears on
    chars: int
    asks: bool  # it holds a question
    only_asks: bool  # and says nothing besides
    is_tap: bool  # it has no words
    is_reply: bool
    is_by_code: bool

    @property
    def is_echo(self) -> bool:
        """Whether it tells nothing new: a bare question, or what code said back."""
        return self.only_asks or self.is_by_code


async def outlines(brain: Brain) -> list[Outline]:
    """List the latest messages, oldest first."""
    sql = f"""SELECT id, coalesce(julianday(at), 0) AS day, origin, subject, length(text) AS chars,
            (SELECT id FROM files WHERE path = json_extract(data, '$.page')) AS page,
            type <> 'answer' AND (text GLOB '*[?？]*' OR json_extract(data, '$.asks') IS 1) AS asks,
            text GLOB '*[.!。] *' OR text GLOB '*[?？]*[^?？!" ]' AS says_more,
            type GLOB '*reply' AS is_reply, json_extract(data, '$.words') NOT NULL AS has_words,
            json_extract(data, '$.model') IS 0 AS is_by_code
        FROM events WHERE {IS_MESSAGE} ORDER BY id DESC LIMIT {MOST_MESSAGES}"""
    return [
        Outline(
            id=row["id"],
            day=row["day"],
            origin=row["origin"],
            subject=row["subject"],
            page=row["page"],
            chars=row["chars"],
            asks=bool(row["asks"]),
            only_asks=bool(row["asks"] and not row["says_more"]),
            is_tap=not (row["has_words"] or row["is_reply"]),
            is_reply=bool(row["is_reply"]),
            is_by_code=bool(row["is_by_code"]),
        )
        for row in reversed(await brain.db.query(sql))
    ]
