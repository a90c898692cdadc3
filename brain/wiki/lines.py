"""Comparing two versions of a page line by line, quickly even if the page is very long."""

from collections.abc import Iterator, Sequence
from difflib import Match, SequenceMatcher

LONG = 500  # lines


class LineMatcher(SequenceMatcher[str]):
    """Over a long stretch it takes an early match, since seeking the longest is quadratic."""

    def __init__(self, before: Sequence[str], after: Sequence[str]) -> None:
        super().__init__(None, before, after, autojunk=len(after) > LONG)
        self._before = before
        self._after = after

    def find_longest_match(
        self, alo: int = 0, ahi: int | None = None, blo: int = 0, bhi: int | None = None
    ) -> Match:
        ahi = len(self._before) if ahi is None else ahi
        bhi = len(self._after) if bhi is None else bhi
        if min(ahi - alo, bhi - blo) <= LONG:
            return super().find_longest_match(alo, ahi, blo, bhi)
        early = super().find_longest_match(alo, alo + LONG, blo, blo + LONG)
        return early if early.size else super().find_longest_match(alo, ahi, blo, bhi)


def unified(before: Sequence[str], after: Sequence[str], context: int) -> Iterator[str]:
    """Yield the hunks of a unified diff."""
    for group in LineMatcher(before, after).get_grouped_opcodes(context):
        yield f"@@ -{_span(group[0][1], group[-1][2])} +{_span(group[0][3], group[-1][4])} @@"
        for how, start, end, new_start, new_end in group:
            if how == "equal":
                yield from (f" {line}" for line in before[start:end])
            else:
                yield from (f"-{line}" for line in before[start:end])
                yield from (f"+{line}" for line in after[new_start:new_end])


def _span(start: int, end: int) -> str:
    size = end - start
    return str(end) if size == 1 else f"{start + 1 if size else start},{size}"
