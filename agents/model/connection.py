"""Opening the model that the settings name."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from agents.config import Config
from agents.model import reasons
from agents.model.protocol import Model


@asynccontextmanager
async def connect(config: Config) -> AsyncIterator[Model]:
    if why := reasons.absent(config):
        raise reasons.ModelFailed(why.reason)
    model = await asyncio.to_thread(_load, config)
    try:
        yield model
    finally:
        await model.close()


def name_for(config: Config, beat: str) -> str:
    return config.model.beats.get(beat, config.model.name)


def _load(config: Config) -> Model:
    """Import the SDK, which takes seconds and would stall every other run outside a thread."""
    from agents.model.claude import Claude

    return Claude(config.model)
