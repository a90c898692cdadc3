"""Importing a folder of Markdown notes into a wiki, with the events that they cite."""

import asyncio
import hashlib
import re
from collections.abc import AsyncIterator, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from agents.runtime.context import Context
from agents.runtime.kind import Job
from agents.runtime.transfer import folders
from agents.runtime.transfer.folders import SkippedNote
from brain import events
from brain.brain import Brain
from brain.draft import Draft
from brain.events import Event
from brain.wiki import claims, links, retired
from brain.wiki.page import Page
from brain.wiki.text import count, escape, unescape

NOTES_PER_COMMIT = 1000
CHARS_PER_COMMIT = 2_000_000
_CODE_OR_FOOTNOTE = re.compile(rf"{links.CODE.pattern}|(?<!\\)\[\^(?P<number>\d+)\]", re.M | re.S)

Cited = Mapping[tuple[int, str], Event]  # by a footnote's number and text


@dataclass(frozen=True)
class NotesArgs:
    folder: Path


@dataclass(frozen=True)
class NotesRead:
    pages: int
    skipped: list[SkippedNote]


async def import_notes(ctx: Context, args: NotesArgs) -> AsyncIterator[Draft]:
    notes = await asyncio.to_thread(folders.read, args.folder)
    total = len(notes.pages)
    done = 0
    for texts in _batches(notes.pages):
        await ctx.host.progress("importing", f"{done:,} of {total:,} notes", done / total)
        citing = {path: Page.parse(text) for path, text in texts.items() if "[^" in text}
        cited = await _cited(ctx.brain, citing)
        draft = ctx.draft("operator")
        draft.events += [event for event in cited.values() if not event.id]
        yield draft

        logged = await events.by_key(ctx.brain, (event.key for event in cited.values()))
        for path, page in citing.items():
            footnotes = page.footnotes.items() & cited.keys()
            ids = {str(number): logged[cited[number, text].key].id for number, text in footnotes}
            bare = replace(page, footnotes={}).render() if ids else texts[path]
            texts[path] = _renumber(bare, ids)
        draft = ctx.draft("operator")
        existing = await draft.pages(texts)
        for path, text in texts.items():
            old = existing.get(path)
            draft.write(path, await _laid_over(draft, path, old, text) if old else text)
        yield draft
        done += len(texts)
    ctx.result = NotesRead(total, notes.skipped)
    ctx.summary = f"read {count(total, 'note')}"


def _batches(pages: Mapping[str, str]) -> Iterator[dict[str, str]]:
    batch: dict[str, str] = {}
    chars = 0
    for path, text in pages.items():
        if batch and (len(batch) == NOTES_PER_COMMIT or chars + len(text) > CHARS_PER_COMMIT):
            yield batch
            batch = {}
            chars = 0
        batch[path] = text
        chars += len(text)
    if batch:
        yield batch


async def _laid_over(draft: Draft, path: str, old: Page, text: str) -> Page | str:
    """Lay a note over its page. It may be older, so it neither drops a claim nor revives one."""
    if not (old.facts or "[^" in old.prose + text):
        return text
    note = Page.parse(text)
    page = replace(old, prose=note.prose) if old.facts else replace(note, footnotes=old.footnotes)
    keys = {retired.key_of(path, line): line for line in claims.claims_in(note.prose)}
    for key in await draft.rows(retired.RETIRED, keys):
        page = page.without_claim(keys[key])
    for line in claims.claims_in(old.prose):
        page = page.with_claim(line)
    return page


async def _cited(brain: Brain, pages: Mapping[str, Page]) -> Cited:
    """Find the event that each exported footnote stands for: this brain's own, or else a copy."""
    footnotes = [footnote for page in pages.values() for footnote in page.footnotes.items()]
    own = await events.by_id(brain, (number for number, _ in footnotes))
    found = {}
    for number, text in footnotes:
        day, *rest = text.split(" · ", 3)
        if len(rest) < 3:
            continue
        words = rest[2]
        event = own.get(number)
        if not (event and event.day == day and escape(event.text) == words):
            key = hashlib.sha256(f"{number} {text}".encode()).hexdigest()[:24]
            at = f"{day}T00:00:00+00:00"
            event = Event(f"cited:{key}", at, "cited", "vault", unescape(words))
        found[number, text] = event
    return found


def _renumber(text: str, ids: Mapping[str, int]) -> str:
    """Point footnotes at their events, and rename a note's own so that they cite nothing."""

    def renumbered(match: re.Match[str]) -> str:
        number = match["number"]
        return f"[^{ids.get(number, f'note-{number}')}]" if number else match[0]

    return _CODE_OR_FOOTNOTE.sub(renumbered, text)


IMPORT_NOTES = Job("notes", NotesArgs, NotesRead, import_notes)
