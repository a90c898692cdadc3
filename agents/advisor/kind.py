"""The advisor, as the runtime knows it."""

from agents.advisor import (
    birth,
    board,
    cards,
    projections,
    questions,
    signals,
    tables,
)
from agents.advisor.beats import brief, dream, react, scout
from agents.runtime import prompting
from agents.runtime.agent import Param, Skill
from agents.runtime.context import Context
from agents.runtime.guard import BUYER
from agents.runtime.kind import Kind, Standing, Topic
from brain import events
from brain.yearnings import Yearning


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
    jobs=[birth.JOB],
    parent="market",
    options=birth.OPTIONS,
    plan_birth=birth.plan_birth,
    board=board.show,
    protected_origins=frozenset({BUYER}),
    schedule={
        "tend": "0 13 * * *",
        "dream": "30 13 * * *",
        "scout": "0 14 * * *",
        "brief": "15 14 * * *",
    },
    filed_events=react.HEARD,
    reading=react.HEARD - {"view"},
    topics={
        cards.TOPIC: Topic(projections.cards, projections.card_keys),
        projections.MESSAGE: Topic(projections.messages, projections.message_keys),
        projections.READ: Topic(projections.read),
        projections.BRIEF: Topic(projections.brief),
        projections.LEARNING: Topic(projections.learning),
    },
    standing=standing,
    answering=frozenset({"react", "birth"}),
)
