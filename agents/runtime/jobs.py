"""Runs that every kind has: seeding, waking, and what an operator does to a mind."""

from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass, replace
from types import NoneType
from typing import Any

from agents.errors import BadInput, NotFound
from agents.runtime import reading, tuning
from agents.runtime.ask import ASK
from agents.runtime.context import Context
from agents.runtime.dream import reindex
from agents.runtime.kind import WAKE, BirthArgs, Job, NoArgs
from agents.runtime.transfer.notes import IMPORT_NOTES
from brain import events, history, skills, undo, yearnings
from brain.draft import Draft
from brain.events import Details, Event
from brain.skills import Version
from brain.wiki import files
from brain.wiki.merge import three_way
from brain.wiki.page import IDENTITY, INDEX, Page, is_derived
from brain.wiki.text import count, plain
from brain.yearnings import Yearning

OPERATOR = "operator"


@dataclass(frozen=True)
class EditArgs:
    path: str
    content: str
    base: str | None = None  # the page as the operator opened it


@dataclass(frozen=True)
class Saved:
    path: str
    clean: bool  # false if a beat changed the same line, in which case the page has both versions


@dataclass(frozen=True)
class PinArgs:
    path: str
    pinned: bool


@dataclass(frozen=True)
class UndoArgs:
    commit: int | None = None
    reason: str = ""


@dataclass(frozen=True)
class Undone:
    undone: list[int]  # the commits of the dreams


@dataclass(frozen=True)
class YearningChange:
    prompt: str | None = None
    status: str | None = None
    confidence: float | None = None
    weight: float | None = None


@dataclass(frozen=True)
class YearningArgs:
    key: str
    set: YearningChange


@dataclass(frozen=True)
class RevertArgs:
    skill: str


async def seed(ctx: Context, args: BirthArgs, identity: str) -> Draft:
    """Draft whatever a new agent lacks of its identity, yearnings and skills."""
    draft = ctx.draft(paths=(IDENTITY, "skills/*"))
    if await draft.page(IDENTITY) is None:
        draft.write(
            IDENTITY,
            Page.new(f"Who {ctx.agent.ref} is", "identity", "maintained").with_prose(identity),
        )
    await yearnings.seed(draft, ctx.kind.yearnings)
    for skill in ctx.kind.skills:
        if await draft.page(skills.skill_path(skill.name)) is None:
            page = Page.new(f"Skill: {skill.name}", "skill", "maintained")
            draft.write(skills.skill_path(skill.name), page.with_prose(skill.text))
        if await draft.page(skills.playbook_path(skill.name)) is None:
            promoted = args.playbooks.get(skill.name, "")
            await skills.install(draft, skill.name, Version(await ctx.params(skill.name), promoted))
    return draft


async def wake(ctx: Context, args: NoArgs) -> AsyncIterator[Draft]:
    yield await reindex(ctx)
    found = await files.pages(ctx.brain, [IDENTITY, INDEX])
    who = plain(found.get(IDENTITY, Page()).prose.partition("\n\n")[0]).replace("\n", " ")
    still_open = [one for one in await yearnings.stored(ctx.brain) if one.status == "open"]
    pages = count(await files.page_count(ctx.brain), "page")
    known = f"My index reaches {pages}, and I have {count(len(still_open), 'open yearning')}."
    last = found[INDEX].prose.partition("## Latest dreams")[2].rpartition("\n- ")[2]
    dreamed = f"Last dream: {last}" if last else "I have not dreamed yet."
    ctx.summary = f"I am {ctx.agent.ref}. {known} {dreamed}"
    draft = ctx.draft()
    draft.log(Event(f"wake:{ctx.run}", ctx.at, "wake", events.OWN, f"{ctx.summary}\n{who}"))
    yield draft


def _by_operator(ctx: Context, type: str, text: str, page: str | None = None) -> Draft:
    draft = ctx.draft(OPERATOR, ("*",))
    data = events.details(Details(page=page))
    draft.log(Event(f"{type}:{ctx.run}", ctx.at, type, OPERATOR, text, data=data))
    return draft


async def edit(ctx: Context, args: EditArgs) -> AsyncIterator[Draft]:
    """Save an operator's page. Whatever a beat did to it since it was opened is kept too."""
    path = args.path
    base = args.base
    if is_derived(path):
        raise BadInput(
            f"Code rebuilds {path} from the other pages, so an edit would not last. Edit those instead."
        )
    draft = _by_operator(ctx, "edit", f"An operator edited {path}.", page=path)
    page = Page.parse(args.content)
    clean = True
    now = await draft.page(path)
    if now:
        opened = now if base is None else Page.parse(base)
        if any(page.facts.get(name, text) != text for name, text in opened.facts.items()):
            raise BadInput(
                f"Code renders the facts on {path}, and would overwrite that change. Write below them."
            )
        whole = replace(
            page,
            heading=page.heading or opened.heading,
            meta=page.meta or opened.meta,
            facts=opened.facts,
        )
        page, clean = three_way(opened, whole, now)
    draft.write(path, page)
    ctx.summary = "edited 1 page"
    ctx.result = Saved(path, clean)
    yield draft


async def pin(ctx: Context, args: PinArgs) -> AsyncIterator[Draft]:
    path = args.path
    word = "pinned" if args.pinned else "unpinned"
    draft = _by_operator(ctx, "edit", f"An operator {word} {path}.", page=path)
    if (page := await draft.page(path)) is None or is_derived(path):
        raise NotFound(f"There is no page {path} that can be pinned.")
    draft.write(path, page.set(pinned="true" if args.pinned else None))
    ctx.summary = f"{word} 1 page"
    yield draft


async def undo_dreams(ctx: Context, args: UndoArgs) -> AsyncIterator[Draft]:
    if ctx.resume:
        ctx.result = Undone(ctx.resume)
        ctx.summary = f"undid {count(len(ctx.resume), 'dream')}"
        return
    standing = [dream for dream in await history.dreams(ctx.brain) if not dream.undone]
    if (commit := args.commit) is None:
        # A dream that found nothing new is not what anyone means by "the last dream".
        oldest = next((dream for dream in standing if dream.counts or not dream.finished), None)
    else:
        run = await history.run_of(ctx.brain, commit)
        oldest = next((dream for dream in standing if run and dream.run == run["run"]), None)
    if oldest is None:
        which = (
            "no dream to undo"
            if commit is None
            else f"no dream with commit {commit} that still stands"
        )
        raise NotFound(f"{ctx.agent.ref} has {which}. `homezero dreams` lists them.")
    if oldest.expired:
        raise BadInput(
            f"That dream is over {ctx.config.storage.keep_days} days old, and what it replaced has expired."
        )
    dreams = standing[: standing.index(oldest) + 1]
    reason = args.reason
    later = " and those after it" if len(dreams) > 1 else ""
    text = f"An operator undid the dream of {oldest.at[:10]}{later}"
    if reason:
        draft = _by_operator(ctx, reading.CORRECTION, f"{text}: {reason}")
    else:
        draft = _by_operator(ctx, "undo", f"{text}.")
    try:
        await undo.revert(draft, [dream.run for dream in dreams], ctx.kind.tables)
    except undo.Conflict as conflict:
        raise BadInput(f"That cannot be undone: {conflict}") from None
    for topic, key in await ctx.board.keys(ctx.agent.id):  # what the dream withdrew comes back too
        draft.publish(topic, key)
    draft.resume = [dream.commit for dream in dreams]
    ctx.result = Undone(draft.resume)
    ctx.summary = f"undid {count(len(dreams), 'dream')}"
    yield draft


async def set_yearning(ctx: Context, args: YearningArgs) -> AsyncIterator[Draft]:
    key = args.key
    given = {name: value for name, value in vars(args.set).items() if value is not None}
    draft = _by_operator(ctx, "edit", f"An operator set the yearning {key}: {given}.")
    known = await yearnings.current(draft)
    if key not in known and "prompt" not in given:
        raise NotFound(
            f"There is no yearning {key}. Those that exist: {', '.join(known)}. A new one needs a prompt."
        )
    yearning = known.get(key) or Yearning(key, given["prompt"], source=OPERATOR, added_at=ctx.at)
    confidence = given.pop("confidence", yearning.confidence)
    await yearnings.move(draft, replace(yearning, **given), confidence, "set by an operator", [])
    ctx.summary = "changed 1 yearning"
    yield draft


async def revert_skill(ctx: Context, args: RevertArgs) -> AsyncIterator[Draft]:
    name = args.skill
    ctx.summary = "reverted 1 skill"
    if ctx.resume:
        return
    standing = [
        change
        for change in await skills.changes(ctx.brain)
        if change.skill == name and change.state != "reverted"
    ]
    if not standing:
        raise NotFound(f"The skill {name} has no change to revert.")
    draft = _by_operator(ctx, "edit", f"An operator reverted the skill {name}.")
    await tuning.end(draft, standing[-1], "reverted", "reverted by an operator")
    draft.resume = True
    yield draft


EDIT = Job("edit", EditArgs, Saved, edit)
PIN = Job("pin", PinArgs, NoneType, pin)
UNDO = Job("undo", UndoArgs, Undone, undo_dreams)
SET_YEARNING = Job("yearning", YearningArgs, NoneType, set_yearning)
REVERT_SKILL = Job("revert", RevertArgs, NoneType, revert_skill)
JOBS: Sequence[Job[Any, Any]] = (
    Job(WAKE, NoArgs, NoneType, wake),
    EDIT,
    PIN,
    UNDO,
    SET_YEARNING,
    REVERT_SKILL,
    ASK,
    IMPORT_NOTES,
)
