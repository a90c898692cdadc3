"""Finding pages and events by their words and, with the `semantic` extra, by their meaning too."""

from agents.runtime.recall.events import Recalled, find_events
from agents.runtime.recall.meaning import NEAR_ENOUGH, likeness
from agents.runtime.recall.memory import Memory
from agents.runtime.recall.pages import find_pages

__all__ = ["NEAR_ENOUGH", "Memory", "Recalled", "find_events", "find_pages", "likeness"]
