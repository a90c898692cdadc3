"""A household's own words in the wiki: filed exactly as written, and withdrawn if taken back."""

from collections.abc import Sequence
from datetime import date

from agents.advisor.household import signals
from agents.advisor.household.signals import SignalDetails
from agents.advisor.wiki import pages
from brain.draft import Draft
from brain.events import Event
from brain.wiki import claims, files, retired
from brain.wiki.claims import cite
from brain.wiki.links import link
from brain.wiki.page import Page
from brain.wiki.text import clip, escape

PAGE_CHARS = 50_000
_TAKEN_BACK = " (taken back)"


def _path(month: str, part: int) -> str:
    return f"wiki/words/{month}.md" if part == 1 else f"wiki/words/{month}-part-{part}.md"


async def pages_before(draft: Draft, day: date) -> list[str]:
    """List the pages, not yet archived, of the months before this day's."""
    found = await files.matching(draft.brain, "wiki/words/*")
    old = (page for page in found if page.path < f"wiki/words/{day:%Y-%m}")
    return [page.path for page in old if page.stage != "archived"]


async def _page_for(draft: Draft, event: Event) -> tuple[str, Page]:
    """Find the part of the month's page that has this event, or else has room for it."""
    month = event.day[:7]
    part = 1
    while page := await draft.page(_path(month, part)):
        text = page.facts.get("words", "")
        if cite([event.id]) in text or len(text) < PAGE_CHARS:
            return _path(month, part), page
        part += 1
    title = f"In their words, {month}" if part == 1 else f"In their words, {month}, part {part}"
    return _path(month, part), Page.new(title, "words", "maintained")


def _quote(event: Event, chars: int) -> str:
    by = event.read(SignalDetails).by
    who = f", {escape(by)}" if by else ""
    about = ""
    if event.type == "say" and (home := event.read(SignalDetails).entry):
        about = f", on {escape(home['title'])}"
    return f"- {event.day}{who}{about}: “{escape(clip(event.text, chars))}”"


async def file(draft: Draft, batch: Sequence[Event]) -> None:
    """File these events' words on a page for the month. Filing one again changes nothing."""
    opening = (
        f"All that they wrote, exactly. What it means is on {link(pages.PROFILE, 'the profile')}.\n"
    )
    for event in filter(signals.is_free_text, batch):
        path, page = await _page_for(draft, event)
        text = page.facts.get("words", opening)
        if cite([event.id]) in text:
            continue
        line = f"{_quote(event, len(event.text))} {cite([event.id])}"
        draft.write(path, page.with_facts(words=f"{text}\n{line}"))
        profile = (await draft.pages([pages.PROFILE]))[pages.PROFILE]
        latest = f"## Last heard\n\n{_quote(event, 200)} ({link(path, 'all their words')})"
        draft.write(pages.PROFILE, profile.with_facts(words=latest))


async def withdraw(draft: Draft, taken_back: Event, by: Event, homes_page: str | None) -> None:
    """Mark words as taken back, and retire each claim that rested on that event alone."""
    citation = cite([taken_back.id])
    if signals.is_free_text(taken_back):
        path, page = await _page_for(draft, taken_back)
        text = page.facts.get("words", "")
        if citation in text and _TAKEN_BACK + f" {citation}" not in text:
            marked = text.replace(f" {citation}", f"{_TAKEN_BACK} {citation}")
            draft.write(path, page.with_facts(words=marked))
        profile = (await draft.pages([pages.PROFILE]))[pages.PROFILE]
        if _quote(taken_back, 200) in profile.facts.get("words", ""):
            latest = f"See {link(path, 'all their words')}."
            draft.write(pages.PROFILE, profile.with_facts(words=latest))

    paths = filter(None, [pages.PROFILE, taken_back.page, homes_page])
    for path, page in (await draft.pages(paths)).items():
        for line in () if page.pinned else claims.claims_in(page.prose):
            if claims.citations(line) == [taken_back.id]:
                page = page.without_claim(line)
                retired.keep(draft, path, line, "the household took it back", by.id)
                draft.write(path, page)
