"""The advisor, as the runtime knows it."""

from collections.abc import AsyncIterator

from agents.advisor import (
    cards,
    journal,
    learning,
    limits,
    mind,
    pages,
    projections,
    questions,
    signals,
    tables,
)
from agents.advisor.beats import brief, dream, react, scout
from agents.runtime import adoption, jobs, prompting
from agents.runtime.context import Context
from agents.runtime.kind import Kind, Param, Skill, Standing
from brain import events
from brain.draft import Draft
from brain.wiki.text import escape
from brain.yearnings import Yearning


async def birth(ctx: Context) -> AsyncIterator[Draft]:
    """Each step leaves alone what it has already done, so a birth that was cut short simply runs again."""
    simulated = bool(ctx.agent.settings.get("simulated"))
    await ctx.host.progress("waking")
    if ctx.args.get("adopted"):
        yield await adoption.file(ctx, journal.split)
    identity = (
        f"I am {escape(ctx.agent.ref)}, the advisor of one {'simulated ' * simulated}household, which is looking for a "
        f"home in {escape(ctx.args['market'])}. I learn what they want from what they say and how they react.\n\n"
        "I keep to their limits, bring few homes rather than poor ones, and tell them what does not fit as plainly as "
        "what does. What they tell me stays between us. I know the market only from what it publishes."
    )
    draft = await jobs.seed(ctx, identity)
    if ctx.args["limits"]:
        draft.log(limits.event("birth:limits", ctx.at, ctx.args["limits"]))
    if ctx.args["brief"]:
        draft.log(
            signals.to_event(
                signals.Signal("say", text=ctx.args["brief"], id="birth"), ctx.at, None, None
            )
        )
    yield draft

    await ctx.host.progress("studying_market")
    draft = ctx.draft()
    known = await mind.load(ctx, draft)

    await ctx.host.progress("authoring")
    await pages.profile(draft, known, simulated=simulated)
    await learning.write_questions(draft)
    await projections.republish(draft)
    yield draft
    async for draft in react.react(ctx):
        yield draft

    await ctx.host.progress("scouting")
    ctx.summary = "brought its first homes"
    if not await cards.live(ctx.draft()):
        async for draft in scout.scout(ctx):
            yield draft
    await ctx.host.progress("ready")


async def standing(ctx: Context) -> Standing:
    unanswered = await events.after(
        ctx.brain, await ctx.brain.state(signals.REACT_CURSOR, 0), 1, react.HEARD
    )
    return Standing(due=["react"] if unanswered else [])


def _skill(name: str, metric: str, goal: float, **params: Param) -> Skill:
    return Skill(name, prompting.prompt("agents.advisor", name), params, metric, goal)


KIND = Kind(
    name="advisor",
    migrations=tables.MIGRATIONS,
    tables=tables.TABLES,
    yearnings=[
        Yearning(key, question.prompt, page=questions.page(key))
        for key, question in questions.CORE.items()
    ],
    skills=[
        _skill(
            "scout",
            "thumbs_up_rate",
            0.85,
            explore=Param(0.5, 0, 1, -0.1),
            floor=Param(0.2, 0, 0.5, 0.05),
        ),
        _skill("board", "answer_rate", 0.1, variety=Param(0.6, 0.2, 0.9, 0.1)),
        _skill("reactions", "prediction_rate", 0.7, caution=Param(1.0, 0.5, 2, 0.25)),
        _skill("brief", "return_rate", 0.5, homes=Param(3, 1, 5, -1)),
        *(Skill(name, prompting.shared(name)) for name in ("memory", "brain")),
    ],
    beats={
        "dream": dream.dream,
        "react": react.react,
        "tend": scout.tend,
        "scout": scout.scout,
        "brief": brief.brief,
    },
    jobs={"birth": birth},
    schedule={
        "tend": "0 13 * * *",
        "dream": "30 13 * * *",
        "scout": "0 14 * * *",
        "brief": "15 14 * * *",
    },
    signals=react.HEARD,
    reading=react.HEARD - {"view"},
    topics={
        cards.TOPIC: projections.cards,
        projections.MESSAGE: projections.messages,
        projections.READ: projections.read,
        projections.BRIEF: projections.brief,
        projections.LEARNING: projections.learning,
    },
    standing=standing,
    answering=frozenset({"react", "birth"}),
)
