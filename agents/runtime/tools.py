"""The model's hands on a draft: the `memory` tools for the wiki, and the `brain` tools for events and yearnings."""

import asyncio
import re
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from typing import Annotated, Any, Literal

import regex
from pydantic import Field

from agents.errors import BadInput
from agents.runtime import guard, prompting
from agents.runtime.toolbox import Tool
from brain import events, yearnings
from brain.db.tables import scan
from brain.draft import Draft
from brain.wiki import claims, files, links, merge, retired, search
from brain.wiki.files import FILES
from brain.wiki.page import Page, check_path
from brain.wiki.text import clip, count, one_line
from brain.yearnings import Yearning

PAGE_CHARS = 8000
PAGE_ROWS = 50
GREP_SECONDS = 2.0
MAX_PROSE_CHARS = 20_000
Offset = Annotated[int, Field(ge=0, le=10**9)]
EventId = Annotated[int, Field(ge=1, le=10**15)]
Short = Annotated[str, Field(min_length=1, max_length=400)]
_NEW_PATH = re.compile(r"wiki/[a-z]+/[a-z0-9][a-z0-9-]*\.md")
_UNSAFE = re.compile(r"<[!/?a-zA-Z]|!\[|\]\(|`|~~~|%%|://|\bwww\.|^\s*(# |\[\^)")
_ESCAPED = re.compile(r"\\[\\`\[\]<>#~%]")


def _paged(rows: Sequence[str], offset: int) -> str:
    more = (
        f"\n(More: call again with offset={offset + PAGE_ROWS}.)"
        if len(rows) > offset + PAGE_ROWS
        else ""
    )
    return prompting.data("results", "\n".join(rows[offset : offset + PAGE_ROWS]) or "None.") + more


def _as_path(name: str) -> str:
    """Links, and so prompts, name a page without its ending."""
    return check_path(name if name.endswith(".md") else f"{name}.md")


def _compiled(pattern: str) -> Any:
    # Counted repeats are unrolled as the pattern is compiled, which no timeout covers.
    repeats = re.findall(r"(?<!\\)(?:\\\\)*\{([^}]*)", re.sub(r"\s", "", pattern))
    try:
        if len(repeats) > 2 or any(
            int(n) > 100 for repeat in repeats for n in re.findall("[0-9]+", repeat)
        ):
            raise ValueError("its counted repeats are too many or too large")
        if re.search(r"\(\?(?![:=!]|<[=!]|i\))", pattern):
            raise ValueError("of the (?…) forms, only plain groups and lookarounds are supported")
        return regex.compile(pattern, regex.I)
    except (regex.error, ValueError, RecursionError) as error:
        raise BadInput(
            f"That pattern cannot be used: {error}. Try a simpler one, or `search`."
        ) from None


@dataclass(frozen=True)
class WikiTools:
    draft: Draft
    source: str = "observed"  # of a yearning that the model adds

    @property
    def reading(self) -> list[Tool]:
        return [self.read, self.grep, self.glob, self.search, self.read_events, self.brain_read]

    @property
    def writing(self) -> list[Tool]:
        return [self.write, self.edit, self.merge, self.retire, self.brain_write]

    async def read(self, path: str, offset: Offset = 0) -> str:
        """Read a page, by its path or by the target of a link to it. `offset` counts characters."""
        path = await self._existing(path)
        content = await self.draft.read(path) or ""
        more = (
            f"\n(More: call again with offset={offset + PAGE_CHARS}.)"
            if len(content) > offset + PAGE_CHARS
            else ""
        )
        return prompting.data("page", content[offset : offset + PAGE_CHARS], path=path) + more

    async def glob(self, pattern: Short, offset: Offset = 0) -> str:
        """List the pages whose paths match, such as wiki/theme/*."""
        stored = {page.path: page.title for page in await files.matching(self.draft.brain, pattern)}
        new = {path: "(new)" for path in self.draft.staged(FILES) if fnmatchcase(path, pattern)}
        return _paged(
            [f"{path}  {title}" for path, title in sorted((new | stored).items())], offset
        )

    async def grep(self, pattern: Short, glob: Short = "wiki/*", offset: Offset = 0) -> str:
        """Find the lines that match a regular expression, ignoring case, in the pages that match `glob`."""
        compiled = _compiled(pattern)
        staged = {path: row["content"] for path, row in self.draft.staged(FILES).items() if row}
        deadline = time.monotonic() + GREP_SECONDS

        def look(pages: dict[str, str]) -> list[str]:
            lines = (
                (path, line) for path, content in pages.items() for line in content.split("\n")
            )
            return [
                f"{path}: {clip(line, 200)}"
                for path, line in lines
                if compiled.search(
                    line, timeout=max(deadline - time.monotonic(), 0), concurrent=True
                )
            ]

        try:
            found = await asyncio.to_thread(
                look, {path: text for path, text in staged.items() if fnmatchcase(path, glob)}
            )
            async for rows in scan(
                self.draft.brain.db,
                "files",
                "path, content",
                "shelf NOT NULL AND path GLOB ?",
                (glob,),
            ):
                found += await asyncio.to_thread(
                    look, {r["path"]: r["content"] for r in rows if r["path"] not in staged}
                )
                if len(found) > offset + PAGE_ROWS:
                    break
        except TimeoutError:
            raise BadInput(
                f"That took over {GREP_SECONDS:g} seconds. Narrow the glob or simplify the pattern."
            ) from None
        return _paged(found, offset)

    async def search(self, text: Short) -> str:
        """Find pages by words or a question, best first. It does not see what you wrote in this conversation."""
        hits = await search.pages(self.draft.brain, text, 12, history=False)
        return _paged([f"{hit.path}  {hit.title}: {hit.snippet}" for hit in hits], 0)

    async def read_events(
        self, ids: Sequence[EventId] = (), text: str = "", after: Offset = 0
    ) -> str:
        """Read events: those with these ids, or those that match `text`, or the next ones after an id."""
        brain = self.draft.brain
        if ids:
            found = list((await events.by_id(brain, ids[:200])).values())
        else:
            found = await (
                search.in_events(brain, text, 20)
                if text
                else events.after(brain, after, PAGE_ROWS + 1)
            )
        shown: list[str] = []
        for at, event in enumerate(found):
            if at == PAGE_ROWS or (shown and sum(map(len, shown)) + len(event.text) > PAGE_CHARS):
                rest = (
                    f"ids={[e.id for e in found[at:]]}"
                    if ids or text
                    else f"after={found[at - 1].id}"
                )
                return "\n".join([*shown, f"(More: call again with {rest}.)"])
            shown.append(prompting.event(event))
        return "\n".join(shown) or "None."

    async def brain_read(self) -> str:
        """List the yearnings, with their confidence and present answers."""
        return prompting.yearnings((await yearnings.current(self.draft)).values())

    async def write(
        self, path: str, text: str, title: Annotated[str, Field(max_length=80)] = ""
    ) -> str:
        """Replace a page's prose, or make a new page at wiki/<type>/<slug>.md with this `title`.

        Give only the prose. Code keeps the front matter, heading, facts and footnotes.
        """
        path = _as_path(path)
        page = await self.draft.page(path)
        given = Page.parse(text)
        if page is None:
            self._check_new(path)
            name = (
                title
                or given.heading
                or path.rpartition("/")[2].removesuffix(".md").replace("-", " ").capitalize()
            )
            # A link that only repeats a title is taken on trust, so the title needs evidence as a claim does.
            cited = await events.by_id(self.draft.brain, claims.citations(given.prose))
            if reasons := guard.unsupported(name, list(cited.values())):
                raise guard.Refused([f"In that title, {reason}" for reason in reasons])
            page = Page.new(
                clip(name, 80), path.split("/")[-2] if "/" in path else "note", "enriched"
            )
        return self._put(path, page, given.prose)

    async def edit(self, path: str, old: str, new: str) -> str:
        """Replace `old`, which must occur once in a page's prose, with `new`. An empty `old` adds `new` at the end."""
        path = await self._existing(path)
        page = (await self.draft.pages([path]))[path]
        if not old:
            if not (new := new.strip()):
                raise BadInput("`old` and `new` are both empty, so there is nothing to do.")
            if new in page.prose.split("\n"):
                return f"{path} already has that line."
            return self._put(
                path,
                page,
                page.with_claim(new).prose if new[:2] == "- " else f"{page.prose}\n\n{new}",
            )
        if (times := page.prose.count(old)) != 1:
            hint = (
                " Facts are code's, and cannot be edited."
                if any(old in text for text in page.facts.values())
                else ""
            )
            raise BadInput(
                f"`old` occurs {times} times in the prose of {path}; it must occur once.{hint}"
            )
        return self._put(path, page, page.prose.replace(old, new))

    async def merge(self, source: str, target: str) -> str:
        """Move all of a page's prose into another page, and point its links there. A new `target` renames it."""
        source = await self._existing(source)
        target = _as_path(target)
        if (heir := await self.draft.page(target)) is None:
            self._check_new(target)
        relinked = await merge.merge_into(self.draft, source, target)
        if heir and len((await self.draft.pages([target]))[target].prose) > MAX_PROSE_CHARS:
            raise BadInput(
                f"Together they would have over {MAX_PROSE_CHARS:,} characters of prose. Fold them first."
            )
        return f"Moved to {target}; relinked {count(relinked, 'page')}."

    async def retire(
        self, path: str, claim: Short, reason: Short, because: EventId | None = None
    ) -> str:
        """Move a claim that is contradicted, or no longer matters, from its page into history.

        `claim` is any part of its line that no other claim there has. `because` is the event that overtook it.
        """
        path = await self._existing(path)
        page = (await self.draft.pages([path]))[path]
        found = {line for line in claims.claims_in(page.prose) if claim.strip() in line}
        if len(found) != 1:
            raise BadInput(
                f"{count(len(found), 'claim')} on {path} contain that text; exactly one must."
            )
        line = found.pop()
        self.draft.write(path, page.without_claim(line))
        # History keeps the claim as it was stored. This conversation may since have moved or relinked it.
        for change in await self.draft.changes(FILES):
            was, now = (
                Page.parse(row["content"] if row else "").prose
                for row in (change.before, change.after)
            )
            for old in claims.claims_in(was):
                if guard.shape(old) == guard.shape(line) and guard.shape(old) not in guard.shape(
                    now
                ):
                    retired.keep(self.draft, change.key, old, one_line(reason), because)
        return "Retired."

    async def brain_write(
        self,
        key: Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9-]{1,39}$")],
        reason: Short,
        evidence: Annotated[Sequence[EventId], Field(min_length=1, max_length=20)],
        confidence: Annotated[float, Field(ge=0, le=1)] | None = None,
        answer: Short | None = None,
        status: Literal["open", "resolved"] | None = None,
        prompt: Short | None = None,
    ) -> str:
        """Move a yearning's confidence, answer, resolve or reword it. A new key, with a prompt, adds one."""
        cited = [
            e
            for e in (await events.by_id(self.draft.brain, evidence)).values()
            if e.origin != events.OWN
        ]
        if len(cited) < len(set(evidence)):
            raise guard.Refused(
                ["Every id in `evidence` must be an event, and not this agent's own output."]
            )
        if reasons := guard.unsupported(answer or "", cited):
            raise guard.Refused([f"In that answer, {reason}" for reason in reasons])
        known = await yearnings.current(self.draft)
        if key not in known and not prompt:
            raise BadInput(
                f"There is no yearning {key}. Those that exist: {', '.join(known)}. A new one needs a prompt."
            )
        old = known.get(key) or Yearning(key, "", source=self.source, added_at=self.draft.at)
        if old.ceiling is not None and (answer or status or prompt):
            raise guard.Refused(
                [f"Code answers {key} from the data. Add what you know as claims on {old.page}."]
            )
        new = replace(old, prompt=one_line(prompt or old.prompt), status=status or old.status)
        new = replace(new, answer=one_line(answer), lacks=None) if answer else new
        await yearnings.move(
            self.draft,
            new,
            old.confidence if confidence is None else confidence,
            one_line(reason),
            evidence,
        )
        return "Done."

    async def _existing(self, name: str) -> str:
        target = links.normal(name.strip("[]").partition("|")[0].partition("#")[0])
        if page := (await self.draft.resolve([target]))[target]:
            return page.path
        raise BadInput(
            f"There is no page {clip(name, 120)!r}. Use glob or search to find its path."
        )

    def _check_new(self, path: str) -> None:
        if path.startswith("wiki/") and not _NEW_PATH.fullmatch(path):
            raise BadInput(
                "A new page goes at wiki/<type>/<slug>.md, in lower-case letters, digits and dashes."
            )

    def _put(self, path: str, page: Page, prose: str) -> str:
        if page.get("moved_to"):
            raise BadInput(f"{path} was merged into {page.get('moved_to')}. Write there.")
        if len(prose) > max(MAX_PROSE_CHARS, len(page.prose)):
            raise BadInput(
                f"A page holds {MAX_PROSE_CHARS:,} characters of prose at most. Fold it, or split it."
            )
        old = set(page.prose.split("\n"))
        if any(
            _UNSAFE.search(_ESCAPED.sub("_", line)) for line in prose.split("\n") if line not in old
        ):
            raise BadInput(
                "Prose is ## headings, claims and [[links]]: no HTML, code, images, web links or footnotes."
            )
        self.draft.write(path, page.with_prose(prose).at_least("enriched"))
        return f"Wrote {path}."
