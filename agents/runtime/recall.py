"""Finding things by their words and, with the `semantic` extra, by their meaning too.

Vectors are a cache, filled a little by each search. They are no part of a mind, so they need no run and no commit.
"""

import asyncio
import hashlib
import logging
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from importlib.util import find_spec

from agents.config import Config
from brain.brain import Brain
from brain.db.tables import AMONG, Table, among, scan
from brain.wiki import search as words
from brain.wiki.page import Page
from brain.wiki.search import Hit
from brain.wiki.text import as_text

VECTORS = Table("vectors", ("key", "version", "vector"))
INSTALLED = find_spec("fastembed") is not None
TEXT_CHARS = 800
NEAR_ENOUGH = 0.25
FUSION = 20
Embed = Callable[[Sequence[str]], list[bytes]]  # unit vectors, as float32


@cache
def embedder(model: str) -> Embed | None:
    """None if the model cannot be had. The first use downloads it."""
    from fastembed import TextEmbedding
    from fastembed.common.model_description import ModelSource, PoolingType
    from platformdirs import user_cache_path

    known = {listed["model"].lower() for listed in TextEmbedding.list_supported_models()}
    try:
        if model.lower() not in known:
            TextEmbedding.add_custom_model(
                model, PoolingType.MEAN, True, ModelSource(hf=model), dim=384
            )
        loaded = TextEmbedding(
            model, cache_dir=str(user_cache_path("homezero", appauthor=False) / "models")
        )
    except (ValueError, OSError) as error:
        logging.getLogger(__name__).warning(
            "Searching by words alone: %s could not be loaded (%s).", model, error
        )
        return None
    return lambda texts: [
        vector.astype("float32").tobytes() for vector in loaded.embed(list(texts), batch_size=8)
    ]


async def _embedder(config: Config) -> Embed | None:
    return (
        await asyncio.to_thread(embedder, config.search.model)
        if INSTALLED and config.search.semantic
        else None
    )


async def _store(brain: Brain, embed: Embed, texts: Mapping[str, tuple[str, str]]) -> None:
    """By key: a version, and the text."""
    if texts:
        vectors = await asyncio.to_thread(embed, [text[:TEXT_CHARS] for _, text in texts.values()])
        rows = [
            {"key": key, "version": texts[key][0], "vector": v}
            for key, v in zip(texts, vectors, strict=True)
        ]
        await brain.db.batch(list(VECTORS.upsert(rows, "")), repeatable=True)


async def _similarities(embed: Embed, text: str, vectors: Mapping[str, bytes]) -> dict[str, float]:
    import numpy as np

    query = np.frombuffer((await asyncio.to_thread(embed, [text[:TEXT_CHARS]]))[0], np.float32)
    matrix = np.frombuffer(b"".join(vectors.values()), np.float32).reshape(-1, len(query))
    return dict(zip(vectors, (matrix @ query).tolist(), strict=True))


async def search(brain: Brain, config: Config, text: str, limit: int) -> list[Hit]:
    hits = await words.pages(brain, text, limit)
    embed = await _embedder(config)
    if embed is None or not words.terms(text):
        return hits
    # A page of figures alone has no meaning that its words do not find, so only pages with prose are embedded.
    version = "?1 || ' ' || updated_at || ' ' || length(content)"
    sql = f"""SELECT path, title, content, {version} AS version FROM files LEFT JOIN vectors ON key = path
        WHERE shelf NOT NULL AND path GLOB 'wiki/*' AND stage <> 'archived' AND vectors.version IS NOT {version}
        AND (stage <> 'stub' OR instr(content, char(10) || '> ')) ORDER BY stage = 'stub', id DESC LIMIT ?2"""
    due = await brain.db.query(sql, (config.search.model, config.search.pages_per_search))
    await _store(
        brain,
        embed,
        {row["path"]: (row["version"], _gist(row["title"], row["content"])) for row in due},
    )
    stored = scan(
        brain.db,
        "vectors",
        "key, vector",
        "key GLOB 'wiki/*' AND instr(version, ?) = 1",
        (f"{config.search.model} ",),
    )
    near = await _similarities(
        embed, text, {row["key"]: row["vector"] async for rows in stored for row in rows}
    )
    best = sorted(
        (path for path in near if near[path] >= NEAR_ENOUGH), key=near.__getitem__, reverse=True
    )[:limit]
    rows = await among(brain.db, f"SELECT path, title, content FROM files WHERE path {AMONG}", best)
    by_meaning = {
        row["path"]: Hit(row["path"], row["title"], words.passage(row["content"], text))
        for row in rows
    }
    found = by_meaning | {hit.path: hit for hit in hits if not hit.retired}
    # Reciprocal rank fusion, led by the words if some page has them all, and otherwise by the meaning.
    scores = dict.fromkeys(found, 0.0)
    by_words = 1.1 if any(hit.exact for hit in hits) else 0.5
    for weight, paths in ((by_words, [hit.path for hit in hits if not hit.retired]), (1.0, best)):
        for rank, path in enumerate(path for path in paths if path in found):
            scores[path] += weight / (FUSION + rank)
    retired = [hit for hit in hits if hit.retired][: limit // 3]
    return (
        sorted(found.values(), key=lambda hit: -scores[hit.path])[: limit - len(retired)] + retired
    )


def _gist(title: str, content: str) -> str:
    page = Page.parse(content)
    quoted_first = sorted(page.facts.values(), key=lambda text: "\n> " not in text)
    return as_text("\n".join([title, page.prose, *quoted_first]))


async def likeness(
    brain: Brain, config: Config, wish: str, texts: Sequence[str], most: int
) -> dict[str, float]:
    """How near each text is to a wish. At most `most` are embedded now; those left over have no score yet."""
    if not (wish and texts) or (embed := await _embedder(config)) is None:
        return {}
    keys = {
        "text:" + hashlib.sha256(f"{config.search.model} {text}".encode()).hexdigest()[:24]: text
        for text in texts
    }
    known = await VECTORS.load(brain.db, keys)
    await _store(
        brain,
        embed,
        {key: ("", keys[key]) for key in [key for key in keys if key not in known][:most]},
    )
    vectors = {key: row["vector"] for key, row in (await VECTORS.load(brain.db, keys)).items()}
    return {keys[key]: score for key, score in (await _similarities(embed, wish, vectors)).items()}
