"""Reading and editing an agent's wiki."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from agents.errors import BadInput, NotFound
from agents.fleet import submit
from agents.fleet.action import Caller, Role, action
from agents.runtime import jobs, recall
from agents.runtime.agent import Agent
from agents.runtime.ask import ASK, Answer, Question
from agents.runtime.transfer import folders, notes, vault
from brain import events, history
from brain.brain import Brain
from brain.db.protocol import DatabaseError
from brain.events import Event
from brain.history import Revision
from brain.serialize import INTERNAL
from brain.wiki import claims, files, links, lint, retired
from brain.wiki.files import PageInfo
from brain.wiki.lint import Problem
from brain.wiki.page import BadPage, Page, can_cite, check_path, check_size
from brain.wiki.search import Hit
from brain.wiki.text import printable

MAX_QUESTION_CHARS = 4000


@dataclass(frozen=True)
class PageView:
    path: str
    title: str
    stage: str
    pinned: bool
    content: str
    links: list[str]
    backlinks: list[str]
    citations: list[int]
    # Each link's target, as brain.wiki.links.normal spells it, and the page that it means.
    targets: dict[str, str | None] = field(metadata=INTERNAL)
    titles: dict[str, str] = field(metadata=INTERNAL)  # of the links and backlinks
    problems: list[Problem] = field(metadata=INTERNAL)


@dataclass(frozen=True)
class PageHistory:
    revisions: list[Revision]  # newest first
    retired: list[retired.Retired]


@dataclass(frozen=True)
class Provenance:
    event: Event
    revision: Revision | None  # the commit that first cited it on that page, unless it has expired


async def _locate(brain: Brain, agent: Agent, name: str) -> tuple[str, str]:
    """A page's path and content, by its path, its title, or what a link to it could say."""
    name = printable(name)
    target = links.normal(name)
    if (content := await files.read(brain, name)) is not None:
        return name, content
    if page := (await files.resolve(brain, [target]))[target]:
        return page.path, await files.read(brain, page.path) or ""
    for path in await files.titled(brain, name):
        return path, await files.read(brain, path) or ""
    raise NotFound(f"{agent.ref} has no page {name[:120]!r}. `homezero pages` lists them.")


@action(Role.VIEWER)
async def pages(caller: Caller, agent: Agent, glob: str = "*") -> list[PageInfo]:
    async with caller.fleet.brain(agent) as brain:
        return await files.matching(brain, printable(glob))


@action(Role.VIEWER)
async def edition(caller: Caller, agent: Agent) -> tuple[int, int, int]:
    """Return the brain's last commit, event and turn, which rise whenever it changes."""
    async with caller.fleet.brain(agent) as brain:
        return await history.edition(brain)


@action(Role.VIEWER)
async def page(caller: Caller, agent: Agent, path: str) -> PageView:
    async with caller.fleet.brain(agent) as brain:
        path, content = await _locate(brain, agent, path)
        found = await files.resolve(brain, links.targets(content))
        back = await files.backlinks(brain, path)
    parsed = Page.parse(content)
    linked = {info.path: info for info in found.values() if info}
    problems = [Problem("broken_link", path, name) for name, info in found.items() if not info]
    problems += lint.within(
        {"path": path, "content": content, "updated_at": caller.fleet.now()},
        caller.fleet.clock.now().date(),
    )
    return PageView(
        path,
        parsed.title(path),
        parsed.stage,
        parsed.pinned,
        content,
        links=list(linked),
        backlinks=[info.path for info in back],
        targets={name: info.path if info else None for name, info in found.items()},
        titles={info.path: info.title for info in (*linked.values(), *back)},
        citations=claims.citations(content) if can_cite(path) else [],
        problems=problems,
    )


@action(Role.VIEWER)
async def page_history(caller: Caller, agent: Agent, path: str) -> PageHistory:
    async with caller.fleet.brain(agent) as brain:
        path, content = await _locate(brain, agent, path)
        return PageHistory(
            await history.revisions(brain, path, content), await retired.of_page(brain, path)
        )


@action(Role.VIEWER)
async def why(
    caller: Caller, agent: Agent, cited: Sequence[int], path: str | None = None
) -> list[Provenance]:
    """These events, each with the commit that brought it to this page."""
    async with caller.fleet.brain(agent) as brain:
        found = await events.by_id(brain, cited)
        revisions = (
            await history.revisions(brain, *await _locate(brain, agent, path)) if path else []
        )

    def brought(id: int) -> Revision | None:
        return next(
            (
                r
                for r in revisions
                if f"[^{id}]" in (r.diff.after or "") and f"[^{id}]" not in (r.diff.before or "")
            ),
            None,
        )

    return [Provenance(found[id], brought(id)) for id in cited if id in found]


@action(Role.VIEWER)
async def search(
    caller: Caller, agent: Agent, text: str, limit: int = 10, *, as_you_type: bool = False
) -> list[Hit]:
    async with caller.fleet.brain(agent) as brain:
        settings = caller.fleet.config.search
        return await recall.find_pages(brain, settings, text, limit, as_you_type=as_you_type)


@action(Role.VIEWER)
async def search_events(
    caller: Caller, agent: Agent, text: str, limit: int = 10, *, as_you_type: bool = False
) -> list[Event]:
    board = None
    with suppress(DatabaseError):  # a brain can be searched while the board is lost
        board = await caller.fleet.board() if agent.parent else None
    async with caller.fleet.brain(agent) as brain:
        memory = recall.Memory(brain, caller.fleet.config.search, board, agent.parent)
        found = await recall.find_events(memory, text, limit, as_you_type=as_you_type)
    return [one.event for one in found]


@action(Role.VIEWER)
async def check(caller: Caller, agent: Agent) -> list[Problem]:
    """Lint every page."""
    async with caller.fleet.brain(agent) as brain:
        return await lint.everything(brain, caller.fleet.clock.now().date())


@action(Role.OPERATOR)
async def ask(caller: Caller, agent: Agent, question: str) -> Answer:
    """Answer a question from the wiki."""
    if not 0 < len(question.strip()) <= MAX_QUESTION_CHARS:
        raise BadInput(f"A question has 1 to {MAX_QUESTION_CHARS:,} characters.")
    return await submit.do(caller, agent, ASK, Question(printable(question)))


@action(Role.OPERATOR)
async def edit(
    caller: Caller, agent: Agent, path: str, content: str, base: str | None = None
) -> jobs.Saved:
    """Save a page. With `base`, the text as it was opened, what a beat wrote since is kept too."""
    try:
        check_path(path)
        check_size(path, content)
    except BadPage as error:
        raise BadInput(str(error)) from None
    return await submit.do(caller, agent, jobs.EDIT, jobs.EditArgs(path, printable(content), base))


@action(Role.OPERATOR)
async def pin(caller: Caller, agent: Agent, path: str, pinned: bool = True) -> None:
    """No dream changes a pinned page's text. Pinning a skill's PLAYBOOK.md pins the skill."""
    async with caller.fleet.brain(agent) as brain:
        path, _ = await _locate(brain, agent, path)
    await submit.do(caller, agent, jobs.PIN, jobs.PinArgs(path, pinned))


@action(Role.OPERATOR, local=True)
async def export(caller: Caller, agent: Agent, folder: Path, *, force: bool = False) -> int:
    if folder.is_file():
        raise BadInput(f"{folder} is a file. Export into a folder.")
    async with caller.fleet.brain(agent) as brain:
        return await vault.export(brain, folder, force=force)


@action(Role.OPERATOR, local=True)
async def import_notes(
    caller: Caller, agent: Agent, folder: Path, *, dry_run: bool = False
) -> notes.NotesRead:
    """Read a folder of Markdown notes into the wiki."""
    if dry_run:
        found = await asyncio.to_thread(folders.read, folder)
        return notes.NotesRead(len(found.pages), found.skipped)
    args = notes.NotesArgs(folder.absolute())
    return await submit.do(caller, agent, notes.IMPORT_NOTES, args, local=True)
