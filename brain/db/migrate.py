"""Named, ordered migrations, each applied once and whole."""

from collections.abc import Sequence
from dataclasses import dataclass

from brain.db.protocol import Damaged, Database, DatabaseError, NoSuchTable, Statement

FORMAT = 2  # rises with any release that adds a migration
LEDGER = "CREATE TABLE IF NOT EXISTS migrations(name TEXT PRIMARY KEY, format INTEGER NOT NULL)"


class NewerFormat(DatabaseError):
    pass


@dataclass(frozen=True)
class Migration:
    name: str
    statements: Sequence[str]
    format: int = 1


async def applied(db: Database) -> set[str]:
    try:
        rows = await db.query("SELECT name, format FROM migrations")
    except NoSuchTable:
        return set()
    found = max((row["format"] for row in rows), default=0)
    if found > FORMAT:
        raise NewerFormat(
            f"{db.address} was written by a newer version of HomeZero (format {found}; this version reads up to "
            f"{FORMAT}). Upgrade HomeZero to open it."
        )
    return {row["name"] for row in rows}


async def migrate(db: Database, migrations: Sequence[Migration], *, create: bool = True) -> None:
    done = await applied(db)
    if not done and not create:
        raise Damaged(f"{db.address} holds no HomeZero data. {db.remedy}".strip())
    while missing := [step for step in migrations if step.name not in done]:
        statements: list[Statement] = [(LEDGER, ())]
        for step in missing:
            statements.append(("INSERT INTO migrations VALUES (?, ?)", (step.name, step.format)))
            statements += [(sql, ()) for sql in step.statements]
        try:
            await db.batch(statements, repeatable=True)
            return
        except DatabaseError:
            # Another process may have got there first, or this call did and its reply was lost.
            before = done
            done = await applied(db)
            if done == before:
                raise
