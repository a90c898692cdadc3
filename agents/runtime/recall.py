"""Finding pages, by their words."""

from agents.config import Config
from brain.brain import Brain
from brain.wiki import search as words
from brain.wiki.search import Hit


async def search(brain: Brain, config: Config, text: str, limit: int) -> list[Hit]:
    return await words.pages(brain, text, limit)
