"""The tools that read pages, events and yearnings."""

from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from agents.runtime import prompting, recall
from agents.runtime.context import Context
from agents.runtime.toolbox import Tool
from agents.runtime.tools.arguments import EventId, Offset, Short, existing_path
from agents.runtime.tools.grep import matching_lines
from brain import events, yearnings
from brain.draft import Draft
from brain.wiki import files
from brain.wiki.files import FILES

PAGE_CHARS = 8000
PAGE_ROWS = 50


@dataclass(frozen=True)
class LookupTools:
    ctx: Context
    draft: Draft

    @property
    def all(self) -> list[Tool]:
        return [self.read, self.grep, self.glob, self.search, self.read_events, self.brain_read]

    async def read(self, path: str, offset: Offset = 0) -> str:
        """Read a page, by its path or the target of a link to it. `offset` counts characters."""
        path = await existing_path(self.draft, path)
        content = await self.draft.read(path) or ""
        end = offset + PAGE_CHARS
        shown = prompting.data("page", content[offset:end], path=path)
        return shown + (_more(f"offset={end}") if len(content) > end else "")

    async def glob(self, pattern: Short, offset: Offset = 0) -> str:
        """List the pages whose paths match, such as wiki/theme/*."""
        stored = {page.path: page.title for page in await files.matching(self.draft.brain, pattern)}
        new = {path: "(new)" for path in self.draft.staged(FILES) if fnmatchcase(path, pattern)}
        rows = [f"{path}  {title}" for path, title in sorted((new | stored).items())]
        return _paged(rows, offset)

    async def grep(self, pattern: Short, glob: Short = "wiki/*", offset: Offset = 0) -> str:
        """Find the lines that match a regular expression, in any case, on pages matching `glob`."""
        return _paged(await matching_lines(self.draft, pattern, glob, offset + PAGE_ROWS), offset)

    async def search(self, text: Short) -> str:
        """Find pages by words or a question, best first. It does not see what you just wrote."""
        settings = self.ctx.config.search
        hits = await recall.find_pages(self.draft.brain, settings, text, 12, history=False)
        return _paged([f"{hit.path}  {hit.title}: {hit.snippet}" for hit in hits], 0)

    async def read_events(
        self, ids: Sequence[EventId] = (), text: str = "", after: Offset = 0
    ) -> str:
        """Read the events with these ids, or those that match `text`, or the next after an id."""
        brain = self.draft.brain
        if ids:
            found = list((await events.by_id(brain, ids[:200])).values())
        elif text:
            recalled = await recall.find_events(recall.Memory.of(self.ctx), text, 12)
            pairs = ((one.question, one.event) for one in recalled)
            found = list({event.id: event for pair in pairs for event in pair if event}.values())
        else:
            found = await events.after(brain, after, PAGE_ROWS + 1)
        shown: list[str] = []
        for number, event in enumerate(found):
            is_full = shown and sum(map(len, shown)) + len(event.text) > PAGE_CHARS
            if is_full or number == PAGE_ROWS:
                rest = [later.id for later in found[number:]]
                call = f"ids={rest}" if ids or text else f"after={found[number - 1].id}"
                return "\n".join(shown) + _more(call)
            shown.append(prompting.event(event))
        return "\n".join(shown) or "None."

    async def brain_read(self) -> str:
        """List the yearnings, with their confidence and present answers."""
        return prompting.yearnings((await yearnings.current(self.draft)).values())


def _paged(rows: Sequence[str], offset: int) -> str:
    end = offset + PAGE_ROWS
    shown = prompting.data("results", "\n".join(rows[offset:end]) or "None.")
    return shown + (_more(f"offset={end}") if len(rows) > end else "")


def _more(arguments: str) -> str:
    return f"\n(More: call again with {arguments}.)"
