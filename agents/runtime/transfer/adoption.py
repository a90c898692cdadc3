"""Copying in a brain that has only the five tables of the original specification."""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from agents.errors import BadInput
from agents.runtime.context import Context
from agents.runtime.transfer.folders import MAX_NOTE_BYTES
from brain import events, requests, sessions, skills, yearnings
from brain.brain import Brain
from brain.db import connect
from brain.db.migrate import applied
from brain.db.protocol import DatabaseError, Row
from brain.db.tables import scan
from brain.draft import Draft
from brain.events import Event
from brain.wiki.page import BadPage, Page, check_path, is_derived, unique_slug
from brain.wiki.text import printable
from brain.yearnings import Yearning

JOURNAL = "JOURNAL.md"
_HELD = "adopted"
COLUMNS = {
    "files": "path, content",
    "yearnings": "key, prompt, confidence, weight, status, source",
    "skill_metrics": 'skill, metric_key, value, n, "window"',
    "skill_params": "skill, param_key, value",
    "sessions": "started_at, role, content",
}


@dataclass(frozen=True)
class Adopted:
    tables: Mapping[str, list[Row]]


async def read(address: str) -> Adopted:
    db = connect(address, readonly=True)
    try:
        if await applied(db):  # only five of its tables would come, and so none of its events
            raise BadInput(
                "That is one of HomeZero's own brains, and --from would copy only part of it. Attach "
                "it whole with `homezero repair FILE`, or from a backup with `homezero restore DIR "
                "--agent NAME`."
            )
        tables = {
            name: [
                {
                    key: _text(value) if isinstance(value, bytes) else value
                    for key, value in row.items()
                }
                async for rows in scan(db, name, columns, size=200)
                for row in rows
            ]
            for name, columns in COLUMNS.items()
        }
    except DatabaseError as error:
        raise BadInput(
            f"That is not a brain with the tables {', '.join(COLUMNS)}. {error}"
        ) from None
    finally:
        await db.close()
    for row in tables["files"]:
        size = len((row["content"] or "").encode(errors="replace"))
        if row["path"].lstrip("/") != JOURNAL and size > MAX_NOTE_BYTES:
            raise BadInput(
                f"Its file {row['path']!r} is over {MAX_NOTE_BYTES:,} bytes. Split it first."
            )
    return Adopted(tables)


def _text(value: bytes) -> str:
    return value.decode(errors="replace")


async def store(brain: Brain, adopted: Adopted, at: str) -> None:
    """Keep it in the new brain for the birth to file, its transcript as an ended session."""
    await sessions.adopt(brain, adopted.tables["sessions"])
    await requests.make(
        brain,
        _HELD,
        at,
        {name: rows for name, rows in adopted.tables.items() if name != "sessions"},
    )


async def file(ctx: Context, split: Callable[[str], Mapping[str, Page]] | None = None) -> Draft:
    """Draft the pages, yearnings and skills that `store` kept. `split` divides the journal."""
    tables = (await requests.get(ctx.brain, _HELD)).args
    draft = ctx.draft("operator", ("*",))
    for row in tables["files"]:
        name = row["path"].lstrip("/")
        content = printable(row["content"] or "")
        if name == JOURNAL and split:
            for path, page in split(content).items():
                draft.write(path, page)
        else:
            draft.write(_place(name), content)
    for row in tables["yearnings"]:
        given = {key: value for key, value in row.items() if value is not None}
        yearnings.put(draft, Yearning(**{"prompt": row["key"], "added_at": ctx.at} | given))
    for row in tables["skill_metrics"]:
        draft.put(skills.METRICS, row | {"window": str(row["window"] or "all")})
    for row in tables["skill_params"]:
        is_number = isinstance(row["value"], str) and re.fullmatch(r"-?\d*\.?\d+", row["value"])
        draft.put(skills.PARAMS, row | {"value": float(row["value"])} if is_number else row)
    counts = json.dumps({name: len(rows) for name, rows in tables.items()})
    draft.log(
        Event("adopted", ctx.at, "birth", events.OWN, f"Copied in an earlier brain: {counts}.")
    )
    return draft


def _place(name: str) -> str:
    if name.endswith(("/PLAYBOOK.md", "/SKILL.md")):
        name = "skills/" + "/".join(name.split("/")[-2:])
    try:
        if not is_derived(name):
            return check_path(name)
    except BadPage:
        pass
    return f"wiki/notes/{unique_slug(name, printable(name))}.md"
