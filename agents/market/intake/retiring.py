"""Pages whose subject is gone, such as a home that only an undone import had.

Such a page is emptied of its facts at once. It is deleted later, unless it has claims or another
page still links to it.
"""

from collections.abc import AsyncIterator, Iterable
from dataclasses import replace

from agents.board import phrases
from agents.market.intake import homes
from agents.market.intake.workspace import Workspace
from agents.market.pages import GONE
from agents.market.tables import HOMES_PER_COMMIT
from brain.draft import Draft
from brain.wiki import files
from brain.wiki.files import FILES
from brain.wiki.page import Page

_NOTICE = "No import that still stands has anything on this."
_AREA_STUB = "The next dream writes up this neighborhood from its sales and listings."
_SHELVES = [f"archive/{type} {GONE}" for type in ("listing", "neighborhood", "news", "theme")]


def _emptied(page: Page) -> Page:
    return replace(page, facts={GONE: _NOTICE}).set(stage="archived", group=GONE)


async def empty(draft: Draft, paths: Iterable[str]) -> None:
    for path, page in (await draft.pages(paths)).items():
        draft.write(path, _emptied(page))


def revived(page: Page | None, blank: Page) -> Page:
    """Give the page to write on: this one, with its claims, or `blank` if there is none."""
    if page is None:
        return blank
    if GONE not in page.facts:
        return page
    return replace(page, facts={}).set(stage=blank.stage, group=blank.get("group"))


def move(draft: Draft, path: str, old: Page, new: Page | None) -> Page:
    """Empty a home's page, since it has another path now. Return what to write at that path."""
    if old.pinned or (new and new.pinned):  # a pinned page's text stays as it is
        draft.write(path, _emptied(old))
        return replace(new or Page(old.heading, old.meta), facts=old.facts)
    draft.write(path, _emptied(replace(old, prose="")))
    return old.with_prose(f"{new.prose}\n\n{old.prose}") if new else old


async def open_areas(draft: Draft, areas: Iterable[str]) -> None:
    """See that each of these neighborhoods has a page."""
    names = {phrases.area_page(area): area for area in sorted(areas, reverse=True)}
    stored = await draft.pages(names)
    for path, area in names.items():
        if path not in stored or GONE in stored[path].facts:
            page = revived(stored.get(path), Page.new(area, "neighborhood"))
            draft.write(path, page.with_facts(area=_AREA_STUB))


async def close_areas(draft: Draft) -> None:
    """Empty the pages of neighborhoods that no longer have a home."""
    wanted = set(map(phrases.area_page, await homes.areas(draft.brain)))
    unwanted = set(await files.on_shelves(draft.brain, ["neighborhood/"])) - wanted
    stored = await draft.pages(sorted(unwanted))
    await empty(draft, (path for path, page in stored.items() if "area" in page.facts))


async def delete(work: Workspace) -> AsyncIterator[Draft]:
    """Delete the emptied pages that have no prose, and that nothing links to."""
    paths = await files.on_shelves(work.brain, _SHELVES)
    for start in range(0, len(paths), HOMES_PER_COMMIT):
        draft = work.draft()
        emptied = await draft.pages(paths[start : start + HOMES_PER_COMMIT])
        linked = await files.linked(work.brain, emptied)
        for path, page in emptied.items():
            if not (page.prose or page.pinned or path in linked):
                draft.drop(FILES, path)
        yield draft
