"""The arguments that several tools take."""

from typing import Annotated

from pydantic import Field

from agents.errors import BadInput
from brain.draft import Draft
from brain.wiki import links
from brain.wiki.text import clip

Offset = Annotated[int, Field(ge=0, le=10**9)]
EventId = Annotated[int, Field(ge=1, le=10**15)]
Short = Annotated[str, Field(min_length=1, max_length=400)]


async def existing_path(draft: Draft, name: str) -> str:
    """Find the page that a path, or a link as a model copied it, means."""
    target = links.normal(name.strip("[]").partition("|")[0].partition("#")[0])
    if page := (await draft.resolve([target]))[target]:
        return page.path
    raise BadInput(f"There is no page {clip(name, 120)!r}. Use glob or search to find its path.")
