"""Bounds on what a tool takes and gives, to spare the client's context."""

from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import Field

from brain.serialize import to_json
from brain.wiki.text import clip, printable

MAX_ITEMS = 100
MAX_FIELD_CHARS = 1000
MAX_TEXT_CHARS = 20_000

Json = dict[str, Any]
AgentName = Annotated[str, Field(max_length=100, description="market/NAME or advisor/NAME")]
Limit = Annotated[int, Field(ge=1, le=MAX_ITEMS)]
Number = Annotated[int, Field(ge=0, le=2**53)]
Offset = Annotated[int, Field(ge=0, le=2**53, description="next_offset from the last call")]
Text = Annotated[str, Field(min_length=1, max_length=1000)]


def short(value: object) -> Any:
    """Return a JSON value with its long lists and texts cut short."""
    if isinstance(value, dict):
        return {name: short(item) for name, item in value.items()}
    if isinstance(value, list):
        return [short(item) for item in value[:MAX_ITEMS]]
    return clip(printable(value), MAX_FIELD_CHARS) if isinstance(value, str) else value


def items(found: Sequence[object], offset: int = 0, limit: int = MAX_ITEMS) -> Json:
    """Return as many results as fit, each with the fields that --json gives it."""
    shown_items: list[Json] = []
    size = 0
    for item in found[offset : offset + limit]:
        shown = short(to_json(item))
        size += len(str(shown))
        if size > MAX_TEXT_CHARS and shown_items:
            break
        shown_items.append(shown)
    end = offset + len(shown_items)
    return {
        "items": shown_items,
        "total": len(found),
        "next_offset": end if end < len(found) else None,
    }


def part(name: str, text: str, offset: int) -> Json:
    end = offset + MAX_TEXT_CHARS
    return {name: printable(text[offset:end]), "next_offset": end if end < len(text) else None}
