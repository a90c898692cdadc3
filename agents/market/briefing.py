"""Briefings: the page of each home that has drawn attention, with advice on what to offer."""

from collections.abc import Iterable, Sequence

from agents.board.briefing import TOPIC, Briefing, SourcedFact
from agents.market import appraisals, facts, queries
from agents.market.advice import advise
from agents.market.appraisals import Appraisal
from agents.market.homes import Home
from agents.market.tables import BRIEFED, LISTINGS
from agents.runtime.context import Context
from brain.draft import Draft
from brain.serialize import to_stored
from brain.wiki import claims, files
from brain.wiki.page import Page
from brain.wiki.text import as_text

# The seller's description is left out, since it can name an owner or an agent.
_NOT_IN_DEPTH = ("verdict", "factors", "description")


async def project(ctx: Context, keys: Sequence[str]) -> dict[str, Briefing]:
    """Render the briefings of those of these homes that have one."""
    prices = await appraisals.load(ctx.brain, await BRIEFED.load(ctx.brain.db, keys))
    rows = await LISTINGS.load(ctx.brain.db, prices)
    written = await files.pages(ctx.brain, (row["page"] for row in rows.values()))
    sourced = await facts.of_homes(ctx.brain, rows)
    simulated = bool(ctx.agent.settings.get("simulated"))
    briefings = {}
    for key, row in rows.items():
        home = queries.home(row, ctx.today)
        page = written[home.page]
        briefings[key] = _render(home, page, prices[key], sourced.get(key, []), simulated)
    return briefings


async def briefed(ctx: Context) -> list[str]:
    """List the homes that have a briefing."""
    return [row["listing"] for row in await BRIEFED.where(ctx.brain.db)]


async def refresh(ctx: Context, draft: Draft) -> None:
    """Publish again each briefing that its page, or the day, has left behind."""
    current = await project(ctx, await briefed(ctx))
    published = await ctx.board.get(ctx.agent.id, TOPIC, current)
    for key, briefing in current.items():
        if to_stored(briefing) != published.get(key):
            draft.publish(TOPIC, key)


def _render(
    home: Home, page: Page, prices: Appraisal, facts: Sequence[SourcedFact], simulated: bool
) -> Briefing:
    advice = advise(home, prices)
    notes = [as_text(claim).removeprefix("- ") for claim in claims.claims_in(page.prose)]
    blocks = {name: as_text(text) for name, text in page.facts.items() if name not in _NOT_IN_DEPTH}
    about = [text for name, text in blocks.items() if not name.startswith(("comps", "source-"))]
    in_depth = [
        f"What to offer\n\n{advice.text}",
        _bullets(advice.reasons),
        *blocks.values(),
        f"Notes\n\n{_bullets(notes)}" if notes else "",
    ]
    verdict = page.facts.get("verdict", "").removeprefix("## Price\n\n").partition("\n\n")[0]
    return Briefing(
        listing=home.key,
        title=home.title,
        page=home.page,
        verdict=as_text(verdict),
        valueFactors=prices.factors,
        deepDive="\n\n".join(part for part in in_depth if part),
        advice=advice.text,
        reasons=advice.reasons,
        offer=advice.offer,
        ceiling=advice.ceiling,
        ask=home.ask,
        estimate=prices.estimate,
        low=prices.low,
        high=prices.high,
        likely=prices.likely,
        likely_low=prices.likely_low,
        likely_high=prices.likely_high,
        likely_sales=prices.likely_sales,
        source_estimate=home.source_estimate,
        listed_on=home.listed_on.isoformat() if home.listed_on else None,
        cut=home.cut,
        comps=prices.comps,
        facts=tuple(facts),
        notes=tuple(notes),
        about="\n\n".join(about),
        simulated=simulated,
    )


def _bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)
