"""Joining two changes to one page, and two pages into one."""

from collections.abc import Mapping
from dataclasses import replace

from brain.draft import Draft
from brain.wiki import claims, files, links
from brain.wiki.files import FILES
from brain.wiki.lines import LineMatcher
from brain.wiki.page import BadPage, Page, is_derived

Hunk = tuple[int, int, list[str]]  # the lines from a start to an end, and what replaces them


def three_way(base: Page, ours: Page, theirs: Page) -> tuple[Page, bool]:
    """Apply both sides' changes to a page, and say whether they merged cleanly.

    Where both changed one field or block of facts, theirs stands. Where both changed one line of
    prose, both versions are kept, and the merge is not clean.
    """
    prose, clean = _merged_prose(base.prose, ours.prose, theirs.prose)
    page = Page(
        ours.heading if theirs.heading == base.heading else theirs.heading,
        _merged_fields(base.meta, ours.meta, theirs.meta),
        _merged_fields(base.facts, ours.facts, theirs.facts),
        footnotes=ours.footnotes | theirs.footnotes,
    )
    return page.with_prose(prose), clean


def _merged_fields(
    base: Mapping[str, str], ours: Mapping[str, str], theirs: Mapping[str, str]
) -> dict[str, str]:
    merged = {}
    for key in {**ours, **theirs}:
        winner = ours if theirs.get(key) == base.get(key) else theirs
        if key in winner:
            merged[key] = winner[key]
    return merged


def _merged_prose(base: str, ours: str, theirs: str) -> tuple[str, bool]:
    # Comparing lines is slow on a long page, and is needed only if both sides changed it.
    if base in (ours, theirs):
        return (theirs if ours == base else ours), True
    lines = _lines(base)
    our_hunks = _hunks(lines, _lines(ours))
    their_hunks = [hunk for hunk in _hunks(lines, _lines(theirs)) if hunk not in our_hunks]
    merged: list[str] = []
    done = 0
    clean = True
    for start, end, new in sorted(our_hunks + their_hunks, key=lambda hunk: hunk[:2]):
        clean &= start >= done
        merged += lines[done:start] + new
        done = max(done, end)
    return "\n".join(merged + lines[done:]), clean


def _lines(prose: str) -> list[str]:
    return prose.split("\n") if prose else []


def _hunks(base: list[str], other: list[str]) -> list[Hunk]:
    """List the changes line by line, so that two to neighboring lines do not clash."""
    hunks: list[Hunk] = []
    for tag, start, end, low, high in LineMatcher(base, other).get_opcodes():
        if tag == "insert":
            hunks.append((start, start, other[low:high]))
        elif tag != "equal":
            hunks.append((start, start + 1, other[low:high]))
            hunks += [(line, line + 1, []) for line in range(start + 1, end)]
    return hunks


async def merge_into(draft: Draft, source: str, target: str) -> int:
    """Move a page's prose to another, new or not, and return how many pages were relinked to it.

    The source stays, archived, so a link that could not be rewritten still leads somewhere.
    """
    old = await _movable(draft, source)
    if source == target:
        raise BadPage("A page cannot be merged into itself.")
    folder = target.split("/")[-2] if "/" in target else None
    new = await draft.page(target) or replace(old, prose="").set(type=folder)
    if moved_to := new.get("moved_to"):
        raise BadPage(f"{target} was itself merged into {moved_to}. Merge into that page.")
    resolved = await draft.resolve(links.spellings(source))
    old_names = {name for name, page in resolved.items() if page and page.path == source}

    # Other lines may be an operator's table or code, in which a repeat means something.
    present = {one for one in _lines(new.prose) if one.startswith("## ") or claims.citations(one)}
    carried = "\n".join(line for line in _lines(old.prose) if line not in present)
    prose = new.prose + "\n\n" + carried.strip("\n")
    draft.write(target, replace(new, footnotes=old.footnotes | new.footnotes).with_prose(prose))
    pointer = f"Moved to {links.link(target, new.title(target))}."
    emptied = old.with_prose("").with_facts(moved=pointer)
    draft.write(source, emptied.set(stage="archived", moved_to=target))
    return await _relink(draft, source, dict.fromkeys(old_names, target))


async def _movable(draft: Draft, path: str) -> Page:
    page = await draft.page(path)
    if page is None:
        raise BadPage(f"There is no page at {path}.")
    if moved_to := page.get("moved_to"):
        raise BadPage(f"{path} was already merged into {moved_to}.")
    if page.pinned:
        raise BadPage(f"{path} is pinned, so it stays as it is.")
    if page.facts:
        raise BadPage(
            f"Code renders facts on {path}, so it stays where it is. Move its claims instead."
        )
    return page


async def _relink(draft: Draft, source: str, moved: Mapping[str, str]) -> int:
    linking = {page.path for page in await files.backlinks(draft.brain, source)}
    paths = sorted(path for path in linking | draft.staged(FILES).keys() if not is_derived(path))
    relinked = 0
    for path, page in (await draft.pages(paths)).items():
        prose = links.rewrite(page.prose, moved.get)
        if prose != page.prose and not page.pinned and path.startswith("wiki/"):
            draft.write(path, page.with_prose(prose))
            relinked += 1
    return relinked
