"""Running a model's regular expression over the wiki, at a bounded cost."""

import asyncio
import re
import time
from collections.abc import Mapping
from fnmatch import fnmatchcase

import regex

from agents.errors import BadInput
from brain.draft import Draft
from brain.wiki import files
from brain.wiki.files import FILES
from brain.wiki.text import clip

# Both are of processor time, so that a busy machine does not fail a plain pattern.
LINE_SECONDS = 1.0
ALL_SECONDS = 15.0


async def matching_lines(draft: Draft, pattern: str, glob: str, enough: int) -> list[str]:
    """List the lines that match, each after its path, and stop soon after there are enough."""
    search = _Search(pattern)
    staged = {path: row["content"] for path, row in draft.staged(FILES).items() if row}
    try:
        await search.add({path: text for path, text in staged.items() if fnmatchcase(path, glob)})
        async for pages in files.contents(draft.brain, glob):
            await search.add({path: text for path, text in pages.items() if path not in staged})
            if len(search.found) > enough:
                break
    except TimeoutError:
        raise BadInput("That took too long. Narrow the glob or simplify the pattern.") from None
    return search.found


class _Search:
    def __init__(self, pattern: str) -> None:
        self.found: list[str] = []
        self._pattern = _compiled(pattern)
        self._seconds_left = ALL_SECONDS

    async def add(self, pages: Mapping[str, str]) -> None:
        await asyncio.to_thread(self._add, pages)

    def _add(self, pages: Mapping[str, str]) -> None:
        deadline = time.thread_time() + self._seconds_left
        for path, content in pages.items():
            for line in filter(None, content.split("\n")):
                if self._pattern.search(line, timeout=LINE_SECONDS, concurrent=True):
                    self.found.append(f"{path}: {clip(line, 200)}")
                if time.thread_time() > deadline:
                    raise TimeoutError
        self._seconds_left = deadline - time.thread_time()


def _compiled(pattern: str) -> "regex.Pattern[str]":
    # Counted repeats are unrolled as the pattern is compiled, which no timeout covers.
    repeats = re.findall(r"(?<!\\)(?:\\\\)*\{([^}]*)", re.sub(r"\s", "", pattern))
    counts = [int(count) for repeat in repeats for count in re.findall("[0-9]+", repeat)]
    try:
        if len(repeats) > 2 or max(counts, default=0) > 100:
            raise ValueError("its counted repeats are too many or too large")
        if re.search(r"\(\?(?![:=!]|<[=!]|i\))", pattern):
            raise ValueError("of the (?…) forms, only plain groups and lookarounds are supported")
        return regex.compile(pattern, regex.I)
    except (regex.error, ValueError, RecursionError) as error:
        raise BadInput(
            f"That pattern cannot be used: {error}. Try a simpler one, or `search`."
        ) from None
