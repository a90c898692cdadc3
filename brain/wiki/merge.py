"""Joining two changes to one page, and two pages into one."""

from dataclasses import replace
from difflib import SequenceMatcher

from brain.draft import Draft
from brain.wiki import claims, files, links
from brain.wiki.files import FILES
from brain.wiki.page import BadPage, Page, is_derived

Hunk = tuple[int, int, list[str]]


def _hunks(base: list[str], other: list[str]) -> list[Hunk]:
    """Line by line, so that two changes to neighbouring lines do not count as touching the same one."""
    hunks: list[Hunk] = []
    for tag, start, end, low, high in SequenceMatcher(
        None, base, other, autojunk=False
    ).get_opcodes():
        if tag == "insert":
            hunks.append((start, start, other[low:high]))
        elif tag != "equal":
            hunks += [
                (line, line + 1, other[low:high] if line == start else [])
                for line in range(start, end)
            ]
    return hunks


def three_way(base: Page, ours: Page, theirs: Page) -> tuple[Page, bool]:
    """Both sides' changes to a page, and whether they merged cleanly.

    Where both changed one field or block of facts, theirs stands. Where both changed one line of prose, both
    versions are kept, and the merge is not clean.
    """

    def fields(
        base: dict[str, str], ours: dict[str, str], theirs: dict[str, str]
    ) -> dict[str, str]:
        picked = {
            key: (ours if theirs.get(key) == base.get(key) else theirs).get(key)
            for key in ours | theirs
        }
        return {key: value for key, value in picked.items() if value is not None}

    lines, our_lines, their_lines = (
        page.prose.split("\n") if page.prose else [] for page in (base, ours, theirs)
    )
    our_hunks = _hunks(lines, our_lines)
    hunks = our_hunks + [hunk for hunk in _hunks(lines, their_lines) if hunk not in our_hunks]
    merged: list[str] = []
    done = 0
    clean = True
    for start, end, new in sorted(hunks, key=lambda hunk: hunk[:2]):
        clean &= start >= done
        merged += lines[done:start] + new
        done = max(done, end)
    page = Page(
        ours.heading if theirs.heading == base.heading else theirs.heading,
        fields(base.meta, ours.meta, theirs.meta),
        fields(base.facts, ours.facts, theirs.facts),
        footnotes=ours.footnotes | theirs.footnotes,
    )
    return page.with_prose("\n".join(merged + lines[done:])), clean


async def merge_into(draft: Draft, source: str, target: str) -> int:
    """Move a page's prose to another, new or not, and point its links there. Returns how many pages were relinked.

    The source stays, archived, so a link that could not be rewritten still leads somewhere.
    """
    old = await draft.page(source)
    if old is None or source == target:
        raise BadPage(
            f"There is no page at {source}."
            if old is None
            else "A page cannot be merged into itself."
        )
    if old.get("moved_to"):
        raise BadPage(f"{source} was already merged into {old.get('moved_to')}.")
    if old.pinned:
        raise BadPage(f"{source} is pinned, so it stays as it is.")
    if old.facts:
        raise BadPage(
            f"Code renders facts on {source}, so it stays where it is. Move its claims instead."
        )
    new = await draft.page(target) or replace(old, prose="").set(
        type=target.split("/")[-2] if "/" in target else None
    )
    if new.get("moved_to"):
        raise BadPage(
            f"{target} was itself merged into {new.get('moved_to')}. Merge into that page."
        )
    meant = {
        name
        for name, page in (await draft.resolve(links.spellings(source))).items()
        if page and page.path == source
    }
    # Other lines may be an operator's table or code, in which a repeat means something.
    present = {
        line for line in new.prose.split("\n") if line.startswith("## ") or claims.citations(line)
    }
    carried = "\n".join(line for line in old.prose.split("\n") if line not in present)
    prose = new.prose + "\n\n" + carried.strip("\n")
    draft.write(target, replace(new, footnotes=old.footnotes | new.footnotes).with_prose(prose))
    pointer = f"Moved to {links.link(target, new.title(target))}."
    draft.write(
        source, old.with_prose("").with_facts(moved=pointer).set(stage="archived", moved_to=target)
    )
    linking = {page.path for page in await files.backlinks(draft.brain, source)} | draft.staged(
        FILES
    ).keys()
    relinked = 0
    for path, page in (
        await draft.pages(sorted(path for path in linking if not is_derived(path)))
    ).items():
        prose = links.rewrite(page.prose, lambda name: target if name in meant else None)
        if prose != page.prose and not page.pinned and path.startswith("wiki/"):
            draft.write(path, page.with_prose(prose))
            relinked += 1
    return relinked
