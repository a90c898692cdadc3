"""A wiki as a folder of Markdown files that Obsidian opens, and such a folder read back."""

import asyncio
import hashlib
import re
from collections.abc import AsyncIterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from agents.errors import BadInput
from agents.runtime.context import Context
from agents.runtime.kind import Job
from brain import events
from brain.brain import Brain
from brain.db.tables import scan
from brain.draft import Draft
from brain.events import Event
from brain.wiki import claims, links, retired
from brain.wiki.page import (
    IDENTITY,
    INDEX,
    MAX_PAGE_CHARS,
    BadPage,
    Page,
    check_path,
    is_derived,
    unique_slug,
)
from brain.wiki.text import count, escape, printable, unescape

MAX_NOTES = 250_000
NOTES_PER_COMMIT = 1000
MANIFEST = ".homezero-export"  # the digests of what the last export wrote


async def _rendered(brain: Brain) -> AsyncIterator[dict[str, bytes]]:
    """Each footnote is written out with its event's text, so that the vault stands alone."""
    async for rows in scan(brain.db, "files", "path, content"):
        pages = {row["path"]: Page.parse(row["content"]) for row in rows if "[^" in row["content"]}
        cited = await events.by_id(brain, (id for page in pages.values() for id in page.footnotes))
        texts = {row["path"]: row["content"] for row in rows}
        for path, page in pages.items():
            if notes := {
                id: f"{note} · {escape(cited[id].text)}"
                for id, note in page.footnotes.items()
                if id in cited
            }:
                texts[path] = replace(page, footnotes=page.footnotes | notes).render()
        yield {check_path(path): text.encode() for path, text in texts.items()}


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:24]


def _write_privately(file: Path, content: bytes) -> None:
    """Write a file, and make any folders above it, for their owner alone."""
    for folder in reversed(file.parents):
        if not folder.exists():
            folder.mkdir(mode=0o700)
    file.touch(mode=0o600)
    file.chmod(0o600)  # an earlier export's may be open to others
    file.write_bytes(content)


async def export(brain: Brain, folder: Path, *, force: bool = False) -> int:
    """Unless forced, nothing is written if that would replace a file that is not just as an export left it."""
    manifest = folder / MANIFEST
    written = list[str]()
    ours = (
        set(manifest.read_bytes().decode("ascii", "replace").split())
        if manifest.is_file()
        else set()
    )

    def check(pages: Mapping[str, bytes]) -> None:
        for path, content in (*pages.items(), (MANIFEST, None)):
            target = folder / path
            if not target.resolve().is_relative_to(folder.resolve()):
                raise BadInput(
                    f"{target} is a link that leads out of {folder}. Export to another folder."
                )
            if (
                content
                and not force
                and target.exists()
                and (found := target.read_bytes()) != content
                and _digest(found) not in ours
            ):
                raise BadInput(
                    f"{target} is yours, or was edited since it was exported. Use another folder, or --force."
                )

    def write(pages: Mapping[str, bytes]) -> None:
        for path, content in pages.items():
            _write_privately(folder / path, content)
            written.append(_digest(content))

    for step in (check, write):
        async for pages in _rendered(brain):
            await asyncio.to_thread(step, pages)
    _write_privately(manifest, "\n".join(written).encode())
    return len(written)


@dataclass(frozen=True)
class SkippedNote:
    path: str
    reason: str


@dataclass(frozen=True)
class Notes:
    pages: dict[str, str]
    skipped: list[SkippedNote]


@dataclass(frozen=True)
class NotesArgs:
    folder: Path


@dataclass(frozen=True)
class NotesRead:
    pages: int
    skipped: list[SkippedNote]


def read(folder: Path) -> Notes:
    """A folder's notes, by the paths that they will have. Hidden folders and links out of it are passed over."""
    files = sorted(
        file
        for file in folder.rglob("*.[mM][dD]")
        if not any(p[0] == "." for p in file.relative_to(folder).parts)
    )
    if not 0 < len(files) <= MAX_NOTES:
        raise BadInput(
            f"{folder} holds {len(files):,} Markdown (.md) files. Import a folder with 1 to {MAX_NOTES:,}."
        )
    root = folder.resolve()
    notes = Notes({}, [])
    renamed = dict[str, str]()
    for file in files:
        name = file.relative_to(folder).as_posix()
        try:
            if not (file.is_file() and file.resolve().is_relative_to(root)):
                raise BadPage("it is not a file inside the folder")
            if file.stat().st_size > MAX_PAGE_CHARS * 0.9:
                raise BadPage(f"it is over {MAX_PAGE_CHARS * 0.9:,.0f} bytes; split it")
            content = printable(file.read_text("utf-8-sig"))
        except (BadPage, OSError, UnicodeDecodeError) as error:
            reason = (
                "it is not UTF-8 text; save it as UTF-8"
                if isinstance(error, UnicodeDecodeError)
                else str(error)
            )
            notes.skipped.append(SkippedNote(printable(name), reason))
            continue
        # An exported vault's index is rebuilt, and its identity and skills belong to the agent that it came from.
        own = is_derived(name) or name == IDENTITY or name.startswith("skills/")
        if own and Page.parse(content).get("type") in (
            "index",
            "hub",
            "identity",
            "skill",
            "playbook",
        ):
            continue
        path = _place(name)
        if not f"/{links.normal(path)}".endswith(f"/{links.normal(name)}") or name == INDEX:
            renamed |= dict.fromkeys(links.spellings(name), path)
        notes.pages[path] = content
    if renamed:
        notes.pages.update(
            {path: links.rewrite(content, renamed.get) for path, content in notes.pages.items()}
        )
    return notes


def _place(name: str) -> str:
    path = (
        f"{name[:-3]}.md"
        if name.startswith("wiki/") and not is_derived(name)
        else f"wiki/notes/{name[:-3]}.md"
    )
    try:
        return check_path(path)
    except BadPage:
        return f"wiki/notes/{unique_slug(name[:-3].rpartition('/')[2], printable(name))}.md"


async def import_notes(ctx: Context, args: NotesArgs) -> AsyncIterator[Draft]:
    notes = await asyncio.to_thread(read, args.folder)
    paths = list(notes.pages)
    for start in range(0, len(paths), NOTES_PER_COMMIT):
        await ctx.host.progress(
            "importing", f"{start:,} of {len(paths):,} notes", start / len(paths)
        )
        texts = {path: notes.pages[path] for path in paths[start : start + NOTES_PER_COMMIT]}
        citing = {path: Page.parse(text) for path, text in texts.items() if "[^" in text}
        here = await events.by_id(
            ctx.brain, (id for page in citing.values() for id in page.footnotes)
        )
        draft = ctx.draft("operator")
        cited = {
            (id, note): _event(id, note, here)
            for page in citing.values()
            for id, note in page.footnotes.items()
        }
        draft.events += [event for event in cited.values() if event and not event.id]
        yield draft
        logged = await events.by_key(ctx.brain, (event.key for event in cited.values() if event))
        for path, page in citing.items():
            ids = {
                str(id): logged[event.key].id
                for id, note in page.footnotes.items()
                if (event := cited[id, note])
            }
            texts[path] = _renumber(
                replace(page, footnotes={}).render() if ids else texts[path], ids
            )
        draft = ctx.draft("operator")
        existing = await draft.pages(texts)
        for path, text in texts.items():
            draft.write(
                path, await _over(draft, path, existing[path], text) if path in existing else text
            )
        yield draft
    ctx.result = NotesRead(len(paths), notes.skipped)
    ctx.summary = f"read {count(len(paths), 'note')}"


async def _over(draft: Draft, path: str, old: Page, text: str) -> Page | str:
    """A note laid over its page. A vault may be older than the wiki, so it neither drops a claim nor revives one."""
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


def _event(id: int, note: str, here: Mapping[int, Event]) -> Event | None:
    """The event that an exported footnote stands for: this brain's own, or a copy of another brain's."""
    day, *rest = note.split(" · ", 3)
    if len(rest) < 3:
        return None
    if id in here and (here[id].day, escape(here[id].text)) == (day, rest[2]):
        return here[id]
    key = hashlib.sha256(f"{id} {note}".encode()).hexdigest()[:24]
    return Event(f"cited:{key}", f"{day}T00:00:00+00:00", "cited", "vault", unescape(rest[2]))


def _renumber(text: str, ids: Mapping[str, int]) -> str:
    """A note's own numbered footnotes are renamed, so that they are not taken for citations of this brain's events."""
    return re.sub(
        f"{links.CODE.pattern}|(?<!\\\\)\\[\\^(?P<number>\\d+)\\]",
        lambda match: (
            f"[^{ids.get(match['number'], 'note-' + match['number'])}]"
            if match["number"]
            else match[0]
        ),
        text,
        flags=re.M | re.S,
    )


IMPORT_NOTES = Job("notes", NotesArgs, NotesRead, import_notes)
