"""Skills that improve themselves: measured, changed when samples allow, and put on probation."""

import math
from collections.abc import AsyncIterator, Mapping, Sequence
from dataclasses import dataclass, replace

from agents.errors import BadInput
from agents.runtime import gated, prompting
from agents.runtime.agent import Skill
from agents.runtime.context import Context
from agents.runtime.toolbox import Done, Toolbox
from brain import skills
from brain.draft import Draft
from brain.skills import SkillChange, Version

ENOUGH = 30  # outcomes before a change
WINDOW = 40  # outcomes in a whole probation
EARLY = 15  # outcomes before a clear loss ends one
WORSE = -1.5  # standard errors
CLEARLY_WORSE = -2.5
MAX_PLAYBOOK_CHARS = 2000


@dataclass(frozen=True, slots=True)
class Outcome:
    at: str  # when the skill did the work, not when the result came in
    good: bool


def rate(outcomes: Sequence[Outcome]) -> float:
    return sum(outcome.good for outcome in outcomes) / len(outcomes)


def verdict(before: Sequence[Outcome], after: Sequence[Outcome]) -> str:
    """Say whether a change stays on probation, is kept or is reverted."""
    if len(after) < EARLY:
        return "probation"
    score = 0.0
    if before and 0 < (pooled := rate([*before, *after])) < 1:
        standard_error = math.sqrt(pooled * (1 - pooled) * (1 / len(before) + 1 / len(after)))
        score = (rate(after) - rate(before)) / standard_error
    if score < (WORSE if len(after) >= WINDOW else CLEARLY_WORSE):
        return "reverted"
    return "kept" if len(after) >= WINDOW else "probation"


async def tune(ctx: Context, outcomes: Mapping[str, Sequence[Outcome]]) -> AsyncIterator[Draft]:
    """Judge the changes on probation, and try new ones. Outcomes are oldest first, by skill."""
    draft = ctx.draft(paths=("skills/*/PLAYBOOK.md",))
    history = await skills.changes(ctx.brain)
    due = []
    for skill in ctx.kind.skills:
        if not (found := outcomes.get(skill.name)):
            continue
        for window, part in (("all", found), (f"last {WINDOW}", found[-WINDOW:])):
            row = {"skill": skill.name, "metric_key": skill.metric, "window": window}
            draft.put(skills.METRICS, row | {"value": round(rate(part), 4), "n": len(part)})
        past = [change for change in history if change.skill == skill.name]
        if (await skills.playbook(draft, skill.name)).pinned:
            continue
        if past and past[-1].state == "probation":
            await _judge(draft, skill, past[-1], found)
        else:
            since = [
                outcome for outcome in found if not past or outcome.at > (past[-1].ended_at or "")
            ]
            if len(since) >= ENOUGH and rate(since[-WINDOW:]) < skill.goal:
                due.append((skill, past, since[-WINDOW:]))
    yield draft
    for skill, past, recent in due:
        yield await _change(ctx, skill, past, recent)


async def _judge(
    draft: Draft, skill: Skill, change: SkillChange, outcomes: Sequence[Outcome]
) -> None:
    before = [outcome for outcome in outcomes if outcome.at <= change.at][-WINDOW:]
    after = [outcome for outcome in outcomes if outcome.at > change.at]
    state = verdict(before, after)
    if state == "probation":
        return
    earlier = "no earlier outcomes"
    if before:
        earlier = f"{rate(before):.0%} over the {len(before)} before"
    await end(draft, change, state, f"{skill.metric} was {_measured(after)}, against {earlier}")


def _measured(outcomes: Sequence[Outcome]) -> str:
    return f"{rate(outcomes):.0%} over {len(outcomes)} outcomes"


async def end(draft: Draft, change: SkillChange, state: str, why: str) -> None:
    skills.record(draft, replace(change, state=state, verdict=why, ended_at=draft.at))
    if state == "reverted":
        await skills.install(draft, change.skill, change.before)


def _step(
    skill: Skill, params: Mapping[str, float], past: Sequence[SkillChange]
) -> dict[str, float]:
    """Move one parameter one step: on the way that was kept, or back from a reverted one."""
    if not skill.params:
        return {}
    key = list(skill.params)[len(past) % len(skill.params)]
    param = skill.params[key]
    step = skill.params[key].step
    for change in past:
        if moved := change.after.params.get(key, 0) - change.before.params.get(key, 0):
            step = math.copysign(step, moved if change.state == "kept" else -moved)
    return dict(params) | {key: round(min(max(params[key] + step, param.low), param.high), 4)}


async def _change(
    ctx: Context, skill: Skill, past: Sequence[SkillChange], recent: Sequence[Outcome]
) -> Draft:
    draft = ctx.draft(paths=(skills.playbook_path(skill.name),))
    before = Version(await ctx.params(skill.name), (await skills.playbook(draft, skill.name)).prose)
    reason = f"{skill.metric} was {_measured(recent)}, short of {skill.goal:.0%}"
    playbook = None if ctx.no_model else await _rewrite(ctx, skill, before, past, reason)
    after = Version(_step(skill, before.params, past), playbook or before.playbook)
    if after == before:
        return draft
    draft.author = "code" if after.playbook == before.playbook else "model"
    await skills.install(draft, skill.name, after)
    key = f"{ctx.run}/{skill.name}"
    change = SkillChange(key, skill.name, ctx.at, "probation", draft.author, reason, before, after)
    skills.record(draft, change)
    return draft


async def _rewrite(
    ctx: Context, skill: Skill, now: Version, past: Sequence[SkillChange], reason: str
) -> str | None:
    """Ask the model for a better playbook. It cannot read a page, an event or a source here."""
    written: list[str] = []

    async def write_playbook(text: str) -> Done:
        """Replace the playbook with this text."""
        if len(text) > MAX_PLAYBOOK_CHARS or any(mark in text for mark in ("[[", "[^", "<!--")):
            raise BadInput(
                f"A playbook is at most {MAX_PLAYBOOK_CHARS} characters, "
                "with no links, citations or comments."
            )
        written.append(text.strip())
        return Done("It goes on probation.")

    page = await ctx.draft().page(skills.skill_path(skill.name))
    prompt = "\n\n".join(
        [
            prompting.data("skill", page.prose if page else skill.text, name=skill.name),
            prompting.data("playbook", now.playbook or "(empty)"),
            *(
                prompting.data("earlier", c.after.playbook, state=c.state, verdict=c.verdict)
                for c in past[-3:]
            ),
            f"Measured: {reason}. Parameters: {now.params}.",
        ]
    )
    toolbox = Toolbox(ctx, ctx.draft("model", ()), "prune & index", [], finisher=write_playbook)
    done = await gated.attempt(ctx, gated.Task(prompting.shared("playbook"), prompt, toolbox))
    return written[-1] if written and done is not None else None
