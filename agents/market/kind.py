"""The market, as the runtime knows it."""

from datetime import datetime, timedelta

from agents.board import catalogue, directory
from agents.board.briefing import TOPIC as BRIEFING_TOPIC
from agents.board.read import TOPIC as READ
from agents.clock import stamp
from agents.errors import BadInput
from agents.market import (
    answers,
    birth,
    board,
    briefing,
    entries,
    fetching,
    read,
    tables,
)
from agents.market.beats import drain, dream, importing, metrics, sweep
from agents.market.themes import THEMES
from agents.runtime import ask, prompting
from agents.runtime.agent import Skill
from agents.runtime.context import Context
from agents.runtime.kind import Concern, Kind, Standing, Topic
from brain.yearnings import Yearning


async def standing(ctx: Context) -> Standing:
    def quiet(text: str, since: str) -> Concern:
        after = datetime.fromisoformat(since) + timedelta(ctx.config.sources.quiet_days)
        return Concern(text.format(since[:10]), stamp(after))

    concerns = []
    if fed_at := await ctx.brain.state(tables.FED_AT):
        concerns.append(
            quiet(
                "Its sources have gone quiet: no new listing or sale since {}. Import a newer file.",
                fed_at,
            )
        )
    try:
        switched_on = fetching.options(ctx.config, ctx.agent)
    except BadInput as error:
        return Standing([*concerns, Concern(str(error))])
    for name, state in (await tables.SOURCES.load(ctx.brain.db, switched_on)).items():
        if state["error"] and state["worked_at"] != state["tried_at"]:
            concerns.append(
                Concern(
                    f"Its source {name} is {'blocked' if state['blocked'] else 'failing'}: {state['error']}"
                )
            )
        elif name in ("zillow", "news") and state["new_at"]:
            concerns.append(
                quiet(f"Its source {name} has gone quiet: nothing new since {{}}.", state["new_at"])
            )
    return Standing(concerns)


KIND = Kind(
    name="market",
    migrations=tables.MIGRATIONS,
    tables=tables.TABLES,
    yearnings=[Yearning(theme.key, theme.question, page=theme.path) for theme in THEMES],
    skills=[Skill(name, prompting.shared(name)) for name in ("memory", "brain")],
    beats={
        "dream": dream.dream,
        "metrics": metrics.metrics,
        "sweep": sweep.sweep,
        "drain": drain.drain,
    },
    jobs=[birth.JOB, importing.IMPORT, importing.UNDO_IMPORT, ask.job(answers.answer)],
    options=birth.OPTIONS,
    plan_birth=birth.plan_birth,
    board=board.show,
    schedule={
        "sweep": "0 10 * * *",
        "drain": "0 * * * *",
        "metrics": "0 11 * * *",
        "dream": "0 12 * * *",
    },
    filed_events=frozenset({"sold", "status", "price", "described", "updated", "story", "fact"}),
    reading=frozenset({"price", "described", "story", "fact", "measured"}),
    topics={
        catalogue.TOPIC: Topic(entries.project, entries.keys),
        directory.TOPIC: Topic(entries.records, entries.record_keys),
        catalogue.FRESHNESS_TOPIC: Topic(entries.freshness),
        BRIEFING_TOPIC: Topic(briefing.project, briefing.briefed),
        READ: Topic(read.project),
    },
    standing=standing,
)
