"""Prompts. Whatever is not from our own prompt files goes in as data that cannot close its tag."""

import html
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from importlib.resources import files as package_files

from agents.runtime.context import Context
from brain import events, skills
from brain.events import Event
from brain.wiki import files
from brain.wiki.page import IDENTITY, Page
from brain.wiki.text import clip
from brain.yearnings import Yearning

MAX_EVENT_CHARS = 4500
MAX_FACTS_CHARS = 3000  # of a page that is shown unasked; `read` gives the rest
MAX_PAGE_CHARS = 8000
_TAG = re.compile(r"<(?=\s*[/a-zA-Z])")
_DATA = re.compile(r"<([a-z-]+)([^<>]*)>\n.*?\n</\1>", re.S)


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
    """Give what a model copied from quoted data as it stands in the page or event."""
    return text.replace("&lt;", "<").replace("&amp;lt;", "&lt;")


def evidence_in(text: str) -> list[str]:
    """List the quoted data in a prompt or a tool's result, less the agent's own output."""
    return [match[0] for match in _DATA.finditer(text) if f'from="{events.OWN}"' not in match[2]]


def event(event: Event) -> str:
    about = {
        "id": event.id,
        "date": event.day,
        "type": event.type,
        "from": event.origin,
        "by": event.by,
        "page": event.page,
    }
    return data("event", clip(event.text, MAX_EVENT_CHARS), **about)


def earlier(found: Sequence[Event]) -> str:
    """Show the messages that a search found for a question, if it found any."""
    lead = "Earlier messages that may bear on the question. Later words overrule earlier ones:"
    return "\n".join([lead, *map(event, found)]) if found else ""


def today(ctx: Context) -> str:
    return data("today", f"{ctx.today:%A}, {ctx.today}")


def yearnings(found: Iterable[Yearning]) -> str:
    def line(yearning: Yearning) -> str:
        state = f"{yearning.status}, {yearning.confidence:.2f}"
        if yearning.ceiling is not None:
            state += ", measured by code"
        return (
            f"{yearning.key} ({state}): {yearning.prompt} Answer: {yearning.answer or 'none yet'}"
        )

    return data("yearnings", "\n".join(map(line, found)))


async def pages(ctx: Context, paths: Iterable[str], without_facts: Iterable[str] = ()) -> str:
    found = await files.pages(ctx.brain, paths)
    left_out = dict.fromkeys(without_facts)
    return "\n".join(
        data("page", _abridged(page.with_facts(**left_out)), path=path)
        for path, page in found.items()
    )


def _abridged(page: Page) -> str:
    """Render a page with its facts cut short, so that they cannot crowd out its claims."""
    most = MAX_FACTS_CHARS
    while sum(min(len(text), most) for text in page.facts.values()) > MAX_FACTS_CHARS:
        most = most * 9 // 10
    facts = {name: clip(text, max(most, 1)) for name, text in page.facts.items()}
    return clip(replace(page, facts=facts, footnotes={}).render(), MAX_PAGE_CHARS)


async def system(ctx: Context, task: str, *skill_names: str) -> str:
    """Join the identity, the rules, these skills as the brain has them now, and this task."""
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
    return "\n\n".join([found.get(IDENTITY, Page()).prose, shared("rules"), *own, task])
