"""An agent's yearnings, dreams, skills, events and transcript."""

import re
from dataclasses import dataclass

from agents.errors import BadInput, NotFound
from agents.fleet import playbooks, submit
from agents.fleet.action import Caller, Role, action
from agents.runtime import jobs
from agents.runtime.agent import Agent
from agents.runtime.jobs import Undone
from brain import events as event_log
from brain import history, sessions
from brain import skills as stored_skills
from brain import yearnings as stored_yearnings
from brain.events import Event
from brain.history import Diff, Dream
from brain.serialize import from_json
from brain.sessions import Turn
from brain.skills import SkillChange
from brain.wiki import files
from brain.wiki.page import Page
from brain.wiki.text import one_line
from brain.yearnings import Move, Yearning

MAX_TEXT_CHARS = 2000


@dataclass(frozen=True)
class Metric:
    metric_key: str
    window: str
    value: float | None
    n: int | None


@dataclass(frozen=True)
class DreamDiff:
    pages: list[Diff]
    yearnings: list[Move]
    refused: list[str]  # what the guard turned down


@dataclass(frozen=True)
class SkillView:
    skill: str
    metrics: list[Metric]
    params: dict[str, float]
    probation: SkillChange | None
    pinned: bool
    playbook: str
    changes: list[SkillChange]  # oldest first
    trend: list[float]  # of its metric over recent outcomes, a value for each dream that moved it


@dataclass(frozen=True)
class DreamView:
    pages: list[str]  # those that it changed
    refused: list[str]  # what the guard turned down
    moves: list[Move]


@action(Role.VIEWER)
async def yearnings(caller: Caller, agent: Agent) -> list[Yearning]:
    async with caller.fleet.brain(agent) as brain:
        return await stored_yearnings.stored(brain)


@action(Role.VIEWER)
async def moves(caller: Caller, agent: Agent) -> list[Move]:
    """Why each yearning moved, oldest first."""
    async with caller.fleet.brain(agent) as brain:
        return await stored_yearnings.moves(brain)


@action(Role.OPERATOR)
async def set_yearning(
    caller: Caller,
    agent: Agent,
    key: str,
    *,
    prompt: str | None = None,
    status: str | None = None,
    confidence: float | None = None,
    weight: float | None = None,
) -> None:
    """Add, reword, reweight, resolve or reopen one."""
    if not re.fullmatch(r"[\w-]{1,40}", key):
        raise BadInput("A yearning's key is up to 40 letters, digits and dashes, like school-run.")
    if prompt is not None and not 0 < len(prompt := one_line(prompt)) <= 400:
        raise BadInput("A yearning's question has 1 to 400 characters.")
    if (
        status not in (None, "open", "resolved")
        or not 0 <= (confidence or 0) <= 1
        or not 0 <= (weight or 0) <= 10
    ):
        raise BadInput(
            "A yearning is open or resolved, with a confidence from 0 to 1 and a weight from 0 to 10."
        )
    change = jobs.YearningChange(prompt, status, confidence, weight)
    await submit.do(caller, agent, jobs.SET_YEARNING, jobs.YearningArgs(key, change))


@action(Role.VIEWER)
async def dreams(caller: Caller, agent: Agent, limit: int = 100_000) -> list[Dream]:
    """Newest first."""
    async with caller.fleet.brain(agent) as brain:
        return await history.dreams(brain, limit)


async def _run_of(caller: Caller, agent: Agent, commit: int) -> str:
    async with caller.fleet.brain(agent) as brain:
        found = await history.run_of(brain, min(max(commit, 0), 2**62))
    if found is None:
        raise NotFound(
            f"{agent.ref} has no commit {commit}. `homezero dreams` lists those of its dreams."
        )
    if found["expired"]:
        raise NotFound(f"The before-images of commit {commit} have expired (storage.keep_days).")
    return str(found["run"])


@action(Role.VIEWER)
async def dream(caller: Caller, agent: Agent, commit: int) -> DreamView:
    run = await _run_of(caller, agent, commit)
    async with caller.fleet.brain(agent) as brain:
        pages = await history.changed_pages(brain, run)
        refused = await sessions.refusals(brain, run)
        return DreamView(pages, refused, await stored_yearnings.moves(brain, run=run))


@action(Role.VIEWER)
async def diff(
    caller: Caller, agent: Agent, commit: int, paths: list[str] | None = None
) -> list[Diff]:
    """What the whole run that made this commit did to these pages, or to all."""
    run = await _run_of(caller, agent, commit)
    async with caller.fleet.brain(agent) as brain:
        return await history.diffs(
            brain, run, await history.changed_pages(brain, run) if paths is None else paths
        )


@action(Role.VIEWER)
async def dream_diff(caller: Caller, agent: Agent, commit: int) -> DreamDiff:
    """Return all that a dream did, with every page's diff."""
    view = await dream(caller, agent.id, commit)
    return DreamDiff(await diff(caller, agent.id, commit, view.pages), view.moves, view.refused)


@action(Role.OPERATOR)
async def undo(
    caller: Caller, agent: Agent, commit: int | None = None, reason: str | None = None
) -> Undone:
    """Take back the last dream, or every dream back to this commit."""
    if len(reason or "") > MAX_TEXT_CHARS:
        raise BadInput(f"A reason has {MAX_TEXT_CHARS:,} characters at most.")
    if commit is not None:
        await _run_of(caller, agent, commit)
    return await submit.do(caller, agent, jobs.UNDO, jobs.UndoArgs(commit, one_line(reason or "")))


@action(Role.VIEWER)
async def skills(caller: Caller, agent: Agent) -> list[SkillView]:
    async with caller.fleet.brain(agent) as brain:
        pages = await files.matching(brain, stored_skills.skill_path("*"))
        names = [page.path.split("/")[1] for page in pages]
        written = await files.pages(brain, map(stored_skills.playbook_path, names))
        metrics = await stored_skills.METRICS.where(brain.db)
        params = await stored_skills.PARAMS.where(brain.db)
        changes = await stored_skills.changes(brain)
        trends = await stored_skills.trends(brain)
    views = []
    for name in names:
        own_changes = [change for change in changes if change.skill == name]
        playbook = written.get(stored_skills.playbook_path(name), Page())
        view = SkillView(
            name,
            metrics=[from_json(Metric, row) for row in metrics if row["skill"] == name],
            params={row["param_key"]: row["value"] for row in params if row["skill"] == name},
            probation=next((change for change in own_changes if change.state == "probation"), None),
            pinned=playbook.pinned,
            playbook=playbook.prose,
            changes=own_changes,
            trend=trends.get(name, []),
        )
        views.append(view)
    return views


async def _skill(caller: Caller, agent: Agent, name: str) -> SkillView:
    known = await skills(caller, agent.id)
    for view in known:
        if view.skill == name:
            return view
    raise NotFound(
        f"{agent.ref} has no skill {name[:40]!r}. Its skills: {', '.join(view.skill for view in known)}."
    )


@action(Role.OPERATOR)
async def pin_skill(caller: Caller, agent: Agent, skill: str, pinned: bool = True) -> None:
    """No dream tunes, rewrites or reverts a pinned skill."""
    path = stored_skills.playbook_path((await _skill(caller, agent, skill)).skill)
    await submit.do(caller, agent, jobs.PIN, jobs.PinArgs(path, pinned))


@action(Role.OPERATOR)
async def revert_skill(caller: Caller, agent: Agent, skill: str) -> None:
    view = await _skill(caller, agent, skill)
    await submit.do(caller, agent, jobs.REVERT_SKILL, jobs.RevertArgs(view.skill))


@action(Role.OPERATOR)
async def promote_skill(caller: Caller, agent: Agent, skill: str) -> None:
    """Make this agent's playbook the one that newborns of its kind start from."""
    view = await _skill(caller, agent, skill)
    await playbooks.promote(caller.fleet, agent.kind, skill, view.playbook)


@action(Role.VIEWER)
async def events(
    caller: Caller, agent: Agent, offset: int | None = 0, limit: int = 200
) -> list[Event]:
    """Oldest first: those after the event `offset`, or with no offset the latest."""
    async with caller.fleet.brain(agent) as brain:
        return await (
            event_log.latest(brain, limit)
            if offset is None
            else event_log.after(brain, offset, limit)
        )


@action(Role.VIEWER)
async def transcript(
    caller: Caller, agent: Agent, run: str | None = None, limit: int = 200
) -> list[Turn]:
    """The latest turns, oldest first, of one run (by its key) or of all."""
    async with caller.fleet.brain(agent) as brain:
        return await sessions.transcript(brain, run, limit)
