"""Prompts. Whatever did not come from our own prompt files goes in as quoted data that cannot close its quote."""

import html
import re
from collections.abc import Iterable
from functools import cache
from importlib.resources import files as package_files

from agents.runtime.context import Context
from brain import sessions, skills
from brain.events import Event
from brain.wiki import claims, files
from brain.wiki.page import IDENTITY, Page
from brain.wiki.text import clip
from brain.yearnings import Yearning

MAX_EVENT_CHARS = 4500
MAX_PAGE_CHARS = 6000
_TAG = re.compile(r"<(?=\s*[/a-zA-Z])")


@cache
def prompt(package: str, name: str) -> str:
    return (package_files(package) / "prompts" / f"{name}.md").read_text("utf-8").strip()


def shared(name: str) -> str:
    return prompt("agents.runtime", name)


def data(tag: str, text: str, **attributes: object) -> str:
    opening = "".join(
        f' {name}="{html.escape(str(value))}"' for name, value in attributes.items() if value
    )
    return f"<{tag}{opening}>\n{_TAG.sub('&lt;', text.replace('&lt;', '&amp;lt;'))}\n</{tag}>"


def unquoted(text: str) -> str:
    """What a model copied from quoted data, as it stands in the page or event."""
    return text.replace("&lt;", "<").replace("&amp;lt;", "&lt;")


def event(event: Event) -> str:
    about = {
        "id": event.id,
        "date": event.day,
        "type": event.type,
        "from": event.origin,
        "page": event.data.get("page"),
    }
    return data("event", clip(event.text, MAX_EVENT_CHARS), **about)


def yearnings(found: Iterable[Yearning]) -> str:
    lines = [
        f"{y.key} ({y.status}, {y.confidence:.2f}{', measured by code' if y.ceiling is not None else ''}): {y.prompt} "
        f"Answer: {y.answer or 'none yet'}"
        for y in found
    ]
    return data("yearnings", "\n".join(lines))


async def pages(ctx: Context, paths: Iterable[str]) -> str:
    found = await files.pages(ctx.brain, paths)
    return "\n".join(
        data("page", clip(page.render(), MAX_PAGE_CHARS), path=path) for path, page in found.items()
    )


async def system(ctx: Context, task: str, *skill_names: str) -> str:
    """The identity, the wiki's contract, this task, and these skills as they stand in the brain now."""
    paths = [
        path
        for name in skill_names
        for path in (skills.skill_path(name), skills.playbook_path(name))
    ]
    found = await files.pages(ctx.brain, [IDENTITY, *paths])
    own = [
        f"# {page.heading}\n\n{page.prose}"
        for path in paths
        if (page := found.get(path)) and page.prose
    ]
    return "\n\n".join([found.get(IDENTITY, Page()).prose, shared("contract"), *own, task])


async def session(ctx: Context) -> str:
    turns = await sessions.exchanges(ctx.brain)
    lines = [
        f"{'They' if turn.role == sessions.HEARD else 'You'}: {clip(turn.content, 1000)}"
        for turn in turns
    ]
    return data("recent-exchanges", "\n".join(lines)) if lines else ""


def is_grounded(text: str, given: str) -> bool:
    """Whether every number in a model's text is in what it was given. Counts up to five may be its own."""
    return not claims.stated_numbers(text) - claims.numbers(given) - set("2345")
