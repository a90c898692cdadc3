"""Exporting a wiki as a folder of Markdown files that Obsidian opens."""

import asyncio
import hashlib
from collections.abc import AsyncIterator, Mapping
from dataclasses import replace
from pathlib import Path

from agents.errors import BadInput
from brain import events
from brain.brain import Brain
from brain.wiki import files
from brain.wiki.page import Page, check_path
from brain.wiki.text import escape

MANIFEST = ".homezero-export"  # the digests of what the last export wrote


async def export(brain: Brain, folder: Path, *, force: bool = False) -> int:
    """Write every page, and return how many.

    Unless forced, nothing is written if that would replace a file that an export did not leave so.
    """
    manifest = folder / MANIFEST
    _check_inside(folder, manifest)
    exported = set(manifest.read_text("ascii", "replace").split()) if manifest.is_file() else set()
    digests = []

    def check(pages: Mapping[str, bytes]) -> None:
        for path, content in pages.items():
            _check_inside(folder, folder / path)
            if not force:
                _check_unedited(folder / path, content, exported)

    def write(pages: Mapping[str, bytes]) -> None:
        for path, content in pages.items():
            _write_privately(folder / path, content)
            digests.append(_digest(content))

    for step in (check, write):
        async for pages in _rendered(brain):
            await asyncio.to_thread(step, pages)
    _write_privately(manifest, "\n".join(digests).encode())
    return len(digests)


async def _rendered(brain: Brain) -> AsyncIterator[dict[str, bytes]]:
    """Yield the pages with each footnote's event spelled out, so that the vault stands alone."""
    async for texts in files.every(brain):
        citing = {path: Page.parse(text) for path, text in texts.items() if "[^" in text}
        cited = await events.by_id(brain, (id for page in citing.values() for id in page.footnotes))
        for path, page in citing.items():
            known = page.footnotes.keys() & cited.keys()
            spelled = {id: f"{page.footnotes[id]} · {escape(cited[id].text)}" for id in known}
            if spelled:
                texts[path] = replace(page, footnotes=page.footnotes | spelled).render()
        yield {check_path(path): text.encode() for path, text in texts.items()}


def _check_inside(folder: Path, file: Path) -> None:
    if not file.resolve().is_relative_to(folder.resolve()):
        raise BadInput(f"{file} is a link that leads out of {folder}. Export to another folder.")


def _check_unedited(file: Path, content: bytes, exported: set[str]) -> None:
    if not file.exists():
        return
    found = file.read_bytes()
    if found != content and _digest(found) not in exported:
        raise BadInput(
            f"{file} is yours, or was edited since it was exported. Use another folder, or --force."
        )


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
