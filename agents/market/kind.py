"""The market, as the runtime knows it."""

from agents.board import catalogue, directory, rates
from agents.board.briefing import TOPIC as BRIEFING_TOPIC
from agents.board.read import TOPIC as READ
from agents.market import (
    answers,
    backdrop,
    birth,
    board,
    briefing,
    entries,
    read,
    tables,
)
from agents.market.beats import drain, dream, importing, metrics, retrying, sweep
from agents.market.standing import standing
from agents.market.themes import THEMES
from agents.runtime import ask, prompting
from agents.runtime.agent import Skill
from agents.runtime.kind import Kind, Topic
from brain.yearnings import Yearning

KIND = Kind(
    name="market",
    migrations=tables.MIGRATIONS,
    tables=tables.TABLES,
    has_large_brain=True,
    yearnings=[Yearning(theme.key, theme.question, page=theme.path) for theme in THEMES],
    skills=[Skill(name, prompting.shared(name)) for name in ("memory", "brain")],
    beats={
        "dream": dream.dream,
        "metrics": metrics.metrics,
        "sweep": sweep.sweep,
        sweep.PICKUP: sweep.pickup,
        "drain": drain.drain,
    },
    jobs=[
        birth.JOB,
        importing.IMPORT,
        importing.UNDO_IMPORT,
        retrying.JOB,
        ask.job(answers.answer),
    ],
    options=birth.OPTIONS,
    plan_birth=birth.plan_birth,
    board=board.show,
    schedule={
        "sweep": "0 10 * * *",
        "drain": "0 * * * *",
        "metrics": "0 11 * * *",
        "dream": "0 12 * * *",
    },
    local_schedule={"sweep": "0 1 * * *", "metrics": "0 2 * * *", "dream": "0 3 * * *"},
    filed_events=frozenset({"sold", "status", "price", "described", "updated", "story", "fact"}),
    reading=frozenset({"price", "described", "story", "fact", "measured"}),
    topics={
        catalogue.TOPIC: Topic(entries.project, entries.keys),
        directory.TOPIC: Topic(entries.records, entries.record_keys),
        catalogue.FRESHNESS_TOPIC: Topic(entries.freshness),
        BRIEFING_TOPIC: Topic(briefing.project, briefing.briefed),
        READ: Topic(read.project),
        rates.TOPIC: Topic(backdrop.project_rate),
    },
    standing=standing,
    watch=sweep.watch,
)
