"""Stored embeddings. They are a cache and no part of a mind, so they need no run and no commit."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from brain.brain import Brain
from brain.db.tables import Table, scan

VECTORS = Table("vectors", ("key", "version", "vector"))
ROWS_PER_QUERY = 1000  # a server caps the size of one result


@dataclass(frozen=True, slots=True)
class DuePage:
    path: str
    title: str
    content: str
    version: str  # begins with the model's name and a space


async def due_pages(brain: Brain, model: str, limit: int) -> list[DuePage]:
    """List pages with no current vector. A page of figures alone needs none."""
    version = "?1 || ' ' || updated_at || ' ' || length(content)"
    sql = f"""SELECT path, title, content, {version} AS version
        FROM files LEFT JOIN vectors ON key = path
        WHERE shelf NOT NULL AND path GLOB 'wiki/*' AND stage <> 'archived'
            AND vectors.version IS NOT {version}
            AND (stage <> 'stub' OR instr(content, char(10) || '> '))
        ORDER BY stage = 'stub', id DESC LIMIT ?2"""
    return [DuePage(**row) for row in await brain.db.query(sql, (model, limit))]


async def under(brain: Brain, prefix: str, model: str) -> dict[str, bytes]:
    """Load this model's vectors whose keys begin with the prefix."""
    wanted = "key GLOB ? AND instr(version, ?) = 1"
    args = (f"{prefix}*", f"{model} ")
    parts = scan(brain.db, "vectors", "key, vector", wanted, args, ROWS_PER_QUERY)
    return {row["key"]: row["vector"] async for rows in parts for row in rows}


async def load(brain: Brain, keys: Iterable[str]) -> dict[str, bytes]:
    return {key: row["vector"] for key, row in (await VECTORS.load(brain.db, keys)).items()}


async def store(brain: Brain, vectors: Mapping[str, bytes], versions: Mapping[str, str]) -> None:
    rows = [{"key": key, "version": versions[key], "vector": vectors[key]} for key in vectors]
    if rows:
        await brain.db.batch(list(VECTORS.upsert(rows, "")), repeatable=True)
