"""How near texts are in meaning, by a local embedding model. It needs the `semantic` extra.

Vectors are a cache, which each search fills a little.
"""

import asyncio
import hashlib
import logging
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from importlib.util import find_spec

from agents.config import Config, Search
from brain import vectors
from brain.brain import Brain
from brain.wiki.text import clip, one_line

INSTALLED = find_spec("fastembed") is not None
TEXT_CHARS = 800
NEAR_ENOUGH = 0.25

Embed = Callable[[Sequence[str]], list[bytes]]  # unit vectors, as float32


class NoEmbedder(Exception):
    """The model could not be loaded."""


def load(model: str) -> Embed:
    """Load one of fastembed's own models, or any from Hugging Face. The first use downloads it."""
    import numpy as np
    from fastembed import TextEmbedding
    from fastembed.common.model_description import ModelSource, PoolingType
    from platformdirs import user_cache_path

    known = {listed["model"].lower() for listed in TextEmbedding.list_supported_models()}
    folder = user_cache_path("homezero", appauthor=False) / "models"
    try:
        if model.lower() not in known:
            source = ModelSource(hf=model)
            TextEmbedding.add_custom_model(model, PoolingType.MEAN, True, source, dim=384)
        loaded = TextEmbedding(model, cache_dir=str(folder))
    except Exception as error:  # the hub's client and the ONNX runtime each have their own
        cause = clip(one_line(str(error)), 200)
        raise NoEmbedder(f"search.model {model!r} could not be loaded: {cause}") from error

    def embed(texts: Sequence[str]) -> list[bytes]:
        # Not every model's vectors are of length 1.
        found = loaded.embed(list(texts), batch_size=8)
        return [(one / (np.linalg.norm(one) or 1)).astype("float32").tobytes() for one in found]

    return embed


@cache
def _loaded(model: str) -> Embed | None:
    try:
        return load(model)
    except NoEmbedder as error:
        logging.getLogger(__name__).warning("Searching by words alone, because %s", error)
        return None


async def embedder(settings: Search) -> Embed | None:
    if not (INSTALLED and settings.semantic):
        return None
    return await asyncio.to_thread(_loaded, settings.model)


async def vectors_of(embed: Embed, texts: Mapping[str, str]) -> dict[str, bytes]:
    if not texts:
        return {}
    made = await asyncio.to_thread(embed, [text[:TEXT_CHARS] for text in texts.values()])
    return dict(zip(texts, made, strict=True))


async def nearness(embed: Embed, text: str, known: Mapping[str, bytes]) -> dict[str, float]:
    """Give the cosine between a text and each of these vectors."""
    import numpy as np

    query = np.frombuffer((await vectors_of(embed, {"": text}))[""], np.float32)
    matrix = np.frombuffer(b"".join(known.values()), np.float32).reshape(-1, len(query))
    return dict(zip(known, (matrix @ query).tolist(), strict=True))


async def likeness(
    brain: Brain, config: Config, wish: str, texts: Sequence[str], most: int
) -> dict[str, float]:
    """Say how near each text is to a wish. At most `most` are embedded now; the rest wait."""
    embed = await embedder(config.search) if wish and texts else None
    if embed is None:
        return {}
    by_key = {_key(config.search.model, text): text for text in texts}
    known = await vectors.load(brain, by_key)
    missing = [key for key in by_key if key not in known][:most]
    made = await vectors_of(embed, {key: by_key[key] for key in missing})
    await vectors.store(brain, made, dict.fromkeys(made, ""))
    near = await nearness(embed, wish, known | made)
    return {by_key[key]: score for key, score in near.items()}


def _key(model: str, text: str) -> str:
    return "text:" + hashlib.sha256(f"{model} {text}".encode()).hexdigest()[:24]
