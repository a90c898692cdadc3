"""The market, as the runtime knows it."""

from collections.abc import AsyncIterator
from datetime import datetime, timedelta

from agents.board import catalogue
from agents.clock import stamp
from agents.errors import BadInput
from agents.market import fetching, ingest, pages, projections, tables
from agents.market.beats import drain, dream, importing, metrics, sweep
from agents.runtime import adoption, jobs, prompting
from agents.runtime.context import Context
from agents.runtime.kind import Concern, Kind, Skill, Standing
from brain.draft import Draft
from brain.wiki.links import link
from brain.wiki.page import Page
from brain.wiki.text import escape
from brain.yearnings import Yearning

QUESTIONS = {
    "price-drivers": "What moves price here: acreage, owned water, views, the school zone, the walk to town?",
    "moving-areas": "Which neighborhoods are selling fast now, and which are sitting?",
    "seasonality": "When in the year do listings and sales peak here?",
    "honest-vs-over": "What sets an honestly priced home apart from one that asks more than the record supports?",
    "supply-trajectory": "Is supply tightening or loosening, and in which price bands?",
    "whats-changing": "What is shifting in this place: development, water, jobs, the local news?",
}


async def birth(ctx: Context) -> AsyncIterator[Draft]:
    await ctx.host.progress("waking")
    if ctx.args.get("adopted"):
        yield await adoption.file(ctx)
    zips = fetching.zips(ctx.agent)
    where = f" (ZIP {', '.join(zips)})" if zips else ""
    identity = (
        f"I am {escape(ctx.agent.ref)}, a market agent. I learn one place{where} "
        "from its sales, listings and public records, and keep what I learn in this wiki.\n\n"
        "I say what the data shows, with its sample size, and I say so when it cannot answer. I know that a home has "
        "drawn attention, and never whose."
    )
    yield await jobs.seed(ctx, identity)
    draft = ctx.draft()
    for key, title in dream.TITLES.items():
        if await draft.page(pages.theme(key)) is None:
            waiting = f"{QUESTIONS[key]}\n\nNot answered yet. The first dream after an import or a sweep works on it."
            draft.write(pages.theme(key), Page.new(title, "theme").with_facts(answer=waiting))
    if await draft.page(pages.READ) is None:
        asked = "\n".join(
            f"- {link(pages.theme(key), title)}" for key, title in dream.TITLES.items()
        )
        empty = f"No sales or listings yet. Import a file, or switch on a source.\n\n## Still open\n\n{asked}"
        draft.write(
            pages.READ, Page.new(pages.READ_TITLE, "theme", "maintained").with_facts(read=empty)
        )
    ctx.summary = "born"
    yield draft


async def standing(ctx: Context) -> Standing:
    def quiet(text: str, since: str) -> Concern:
        after = datetime.fromisoformat(since) + timedelta(ctx.config.sources.quiet_days)
        return Concern(text.format(since[:10]), stamp(after))

    concerns = []
    if fed_at := await ctx.brain.state(ingest.FED_AT):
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
    yearnings=[Yearning(key, prompt, page=pages.theme(key)) for key, prompt in QUESTIONS.items()],
    skills=[Skill(name, prompting.shared(name)) for name in ("memory", "brain")],
    beats={
        "dream": dream.dream,
        "metrics": metrics.metrics,
        "sweep": sweep.sweep,
        "drain": drain.drain,
    },
    jobs={"birth": birth, "import": importing.import_file},
    schedule={
        "sweep": "0 10 * * *",
        "drain": "0 * * * *",
        "metrics": "0 11 * * *",
        "dream": "0 12 * * *",
    },
    signals=frozenset({"sold", "status", "price", "described", "updated", "story", "fact"}),
    reading=frozenset({"price", "described", "story", "fact", "measured"}),
    topics={
        catalogue.TOPIC: projections.catalogue,
        ingest.BRIEFING: projections.briefings,
        metrics.READ: projections.read,
    },
    standing=standing,
)
