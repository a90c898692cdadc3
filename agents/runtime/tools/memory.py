"""The tools that change the wiki's prose."""

import re
from dataclasses import dataclass, replace
from typing import Annotated

from pydantic import Field

from agents.errors import BadInput
from agents.runtime import prompting
from agents.runtime.context import Context
from agents.runtime.gate.writing import Writing
from agents.runtime.guard import lines
from agents.runtime.toolbox import Done, Tool
from agents.runtime.tools import new_prose
from agents.runtime.tools.arguments import EventId, Short, existing_path
from brain import events
from brain.draft import Draft
from brain.wiki import claims, merge, retired
from brain.wiki.files import FILES
from brain.wiki.page import Page, check_path
from brain.wiki.text import clip, count, one_line, plain

MAX_PROSE_CHARS = 20_000
MAX_TITLE_CHARS = 80
FACTS_CHARS = 1500  # of a page, as evidence that a claim on it is out of date
Title = Annotated[str, Field(max_length=MAX_TITLE_CHARS)]
_NEW_PATH = re.compile(r"wiki/[a-z]+/[a-z0-9][a-z0-9-]*\.md")
_UNSAFE = re.compile(r"<[!/?a-zA-Z]|!\[|\]\(|`|~~~|%%|://|\bwww\.|^\s*(# |\[\^)")
_ESCAPED = re.compile(r"\\[\\`\[\]<>#~%]")


@dataclass(frozen=True)
class MemoryTools:
    ctx: Context
    draft: Draft

    @property
    def all(self) -> list[Tool]:
        return [self.write, self.edit, self.merge, self.retire]

    async def write(self, path: str, text: str, title: Title = "") -> Done:
        """Replace a page's prose, or make a new page at wiki/<type>/<slug>.md with this `title`.

        Give only the prose. Code keeps the front matter, heading, facts and footnotes.
        """
        path = _as_path(path)
        given = Page.parse(text)
        if page := await self.draft.page(path):
            return await self._put(path, page, given.prose)
        _check_new(path)
        folder, _, name = path.removesuffix(".md").rpartition("/")
        title = clip(title or given.heading or name.replace("-", " ").capitalize(), MAX_TITLE_CHARS)
        page = Page.new(title, folder.rpartition("/")[2] or "note", "enriched")
        done = await self._put(path, page, given.prose)
        # Its claims may repeat a figure of its title, so the title must rest on their events.
        cited = await events.by_id(self.draft.brain, claims.citations(given.prose))
        named = Writing(
            "The title of a new page", title, tuple(map(prompting.event, cited.values()))
        )
        return replace(done, writings=[*done.writings, named])

    async def edit(self, path: str, old: str, new: str) -> Done:
        """Replace `old`, which must occur once in a page's prose. An empty `old` adds `new`."""
        path = await existing_path(self.draft, path)
        page = (await self.draft.pages([path]))[path]
        if not old:
            return await self._add(path, page, new.strip())
        if (times := page.prose.count(old)) != 1:
            problem = f"`old` occurs {times} times in the prose of {path}; it must occur once."
            if any(old in text for text in page.facts.values()):
                problem += " Facts are code's, and cannot be edited."
            raise BadInput(problem)
        return await self._put(path, page, page.prose.replace(old, new))

    async def merge(self, source: str, target: str) -> Done:
        """Move a page's prose into another, and point its links there. A new `target` renames it."""
        source = await existing_path(self.draft, source)
        target = _as_path(target)
        before = await self.draft.pages([source, target])
        if target not in before:
            _check_new(target)
        relinked = await merge.merge_into(self.draft, source, target)
        told = f"Moved to {target}; relinked {count(relinked, 'page')}."
        if target not in before:
            return Done(told)
        if len((await self.draft.pages([target]))[target].prose) > MAX_PROSE_CHARS:
            raise BadInput(
                f"Together they would have over {MAX_PROSE_CHARS:,} characters of prose. "
                "Fold them first."
            )
        about = (
            f"A move of these claims from the page {before[source].title(source)} to the page "
            f"{before[target].title(target)}, where they must still be true"
        )
        return Done(told, [new_prose.heading(about, "", before[source].prose)])

    async def retire(
        self, path: str, claim: Short, reason: Short, because: EventId | None = None
    ) -> Done:
        """Move a claim that is contradicted, or no longer matters, from its page into history.

        `claim` is any part of its line that no other has. `because` is the event that overtook it,
        and `reason` says only what that event shows.
        """
        path = await existing_path(self.draft, path)
        page = (await self.draft.pages([path]))[path]
        found = {line for line in claims.claims_in(page.prose) if claim.strip() in line}
        if len(found) != 1:
            raise BadInput(
                f"{count(len(found), 'claim')} on {path} contain that text; exactly one must."
            )
        line = found.pop()
        self.draft.write(path, page.without_claim(line))
        await self._keep_in_history(line, one_line(reason), because)
        cited = await events.by_id(self.draft.brain, [*claims.citations(line), because or 0])
        evidence = [
            prompting.today(self.ctx),
            prompting.data("facts", plain("\n".join(page.facts.values()))[:FACTS_CHARS]),
            *map(prompting.event, cited.values()),
        ]
        about = (
            f"The reason for retiring this claim from the page {page.title(path)}: {plain(line)}"
        )
        return Done("Retired.", [Writing(about, reason, tuple(evidence))])

    async def _keep_in_history(self, line: str, reason: str, because: int | None) -> None:
        """Keep a claim as it was stored, though this conversation may have moved or relinked it."""
        shape = lines.shape(line)
        for change in await self.draft.changes(FILES):
            was = Page.parse(change.before["content"] if change.before else "").prose
            now = Page.parse(change.after["content"] if change.after else "").prose
            for old in claims.claims_in(was):
                if lines.shape(old) == shape and shape not in lines.shape(now):
                    retired.keep(self.draft, change.key, old, reason, because)

    async def _add(self, path: str, page: Page, new: str) -> Done:
        if not new:
            raise BadInput("`old` and `new` are both empty, so there is nothing to do.")
        if new in page.prose.split("\n"):
            return Done(f"{path} already has that line.")
        prose = page.with_claim(new).prose if new.startswith("- ") else f"{page.prose}\n\n{new}"
        return await self._put(path, page, prose)

    async def _put(self, path: str, page: Page, prose: str) -> Done:
        if heir := page.get("moved_to"):
            raise BadInput(f"{path} was merged into {heir}. Write there.")
        if len(prose) > max(MAX_PROSE_CHARS, len(page.prose)):
            raise BadInput(
                f"A page holds {MAX_PROSE_CHARS:,} characters of prose at most. Fold or split it."
            )
        added = set(prose.split("\n")) - set(page.prose.split("\n"))
        if any(_UNSAFE.search(_ESCAPED.sub("_", line)) for line in added):
            raise BadInput(
                "Prose is ## headings, claims and [[links]]: "
                "no HTML, code, images, web links or footnotes."
            )
        people = self.ctx.kind.protected_origins
        writings = await new_prose.writings(self.draft, path, page, prose, people)
        self.draft.write(path, page.with_prose(prose).at_least("enriched"))
        return Done(f"Wrote {path}.", writings)


def _as_path(name: str) -> str:
    """Add the ending that links, and so prompts, leave off."""
    return check_path(name if name.endswith(".md") else f"{name}.md")


def _check_new(path: str) -> None:
    if path.startswith("wiki/") and not _NEW_PATH.fullmatch(path):
        raise BadInput(
            "A new page goes at wiki/<type>/<slug>.md, in lower-case letters, digits and dashes."
        )
