"""The advisor, as the runtime knows it."""

from agents.advisor import birth, knowledge, messages, new_cards, situation
from agents.advisor.beats import brief, dream, react, scout
from agents.advisor.by_model import asking
from agents.advisor.chat import answers
from agents.advisor.display import board, morning_brief, overview, projections
from agents.advisor.homes import card_rows, notices
from agents.advisor.household import questions, signals, tables
from agents.board import briefing, catalogue, rates
from agents.runtime import ask, prompting
from agents.runtime.agent import Param, Skill
from agents.runtime.ask import Answer
from agents.runtime.context import Context
from agents.runtime.kind import Concern, Kind, Standing, Topic
from agents.runtime.recall import Memory
from brain.yearnings import Yearning

EMPTY_BOARD = (
    "Its board has no homes. Its market may need a newer file, or its musts may be too tight."
)


async def standing(ctx: Context) -> Standing:
    waiting = await messages.waiting_for_person(ctx.brain)
    due = ["react"] if await react.unanswered(ctx, 1) else []
    has_cards = bool(await card_rows.live(ctx.draft()))
    return Standing(
        concerns=[] if has_cards else [Concern(EMPTY_BOARD, key="empty")],
        due=due,
        waiting_since=waiting.at if waiting else None,
        latest_notice=await notices.latest(ctx.brain),
    )


async def _answer(ctx: Context, question: str) -> Answer | None:
    return await answers.answer(await situation.of_run(ctx), Memory.of(ctx), question)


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
        _skill("reactions", "prediction_rate", 0.7, caution=Param(knowledge.CAUTION, 0.5, 2, 0.25)),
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
    jobs=[birth.JOB, ask.job(_answer, asking.tools, asking.earlier)],
    republish=react.give_all_attention,
    follows={
        catalogue.TOPIC: "tend",
        catalogue.FRESHNESS_TOPIC: "tend",
        briefing.TOPIC: "tend",
        rates.TOPIC: "tend",
    },
    parent="market",
    options=birth.OPTIONS,
    plan_birth=birth.plan_birth,
    board=board.show,
    glance=overview.read,
    protected_origins=frozenset({signals.BUYER}),
    schedule={
        "tend": "0 13 * * *",
        "dream": "30 13 * * *",
        "scout": "0 14 * * *",
        "brief": "15 14 * * *",
    },
    local_schedule={
        "tend": "0 4 * * *",
        "dream": "30 4 * * *",
        "scout": "0 6 * * *",
        "brief": "0 7 * * *",
    },
    notices=notices.after,
    filed_events=react.HEARD,
    reading=react.HEARD - {"view"},
    topics={
        new_cards.TOPIC: Topic(projections.cards, projections.card_keys),
        messages.TOPIC: Topic(projections.chat, projections.chat_keys),
        projections.READ: Topic(projections.read),
        morning_brief.TOPIC: Topic(projections.brief),
        projections.LEARNING: Topic(projections.learning),
    },
    standing=standing,
    answering=frozenset({"react", "birth"}),
)
