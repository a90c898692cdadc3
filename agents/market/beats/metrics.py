"""The `metrics` beat: the market's figures, and its read."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from typing import Any

from agents.board.phrases import money
from agents.market import pages, queries, take
from agents.runtime.context import Context
from brain import yearnings
from brain.draft import Draft
from brain.wiki.links import link
from brain.wiki.page import Page
from brain.wiki.text import count, escape, plain

TILES = "tiles"
READ = "read"


def _figures(tiles: Mapping[str, Any], simulated: bool) -> str:
    lines = []
    if tiles["for_sale"]:
        asking = f", at a median ask of {money(tiles['median_ask'])}" if tiles["median_ask"] else ""
        lines.append(
            f"{count(tiles['for_sale'], 'home is', 'homes are')} for sale{' (simulated)' * simulated}{asking}."
        )
    if tiles["sales"]:
        recent = tiles["recent"]
        change = tiles["change"]
        latest = "The latest " if tiles["sales"] >= queries.RECENT_SALES else ""
        lines.append(
            f"{latest}{count(tiles['sales'], 'open-market sale')} on record, "
            f"from {tiles['first_sale']} to {tiles['last_sale']}."
        )
        by_area = (
            f", or {money(recent['median_per_sqft'])} a sq ft" if recent["median_per_sqft"] else ""
        )
        lines.append(
            f"In the last 90 days of that record, {recent['count']:,} sold "
            f"at a median of {money(recent['median_price'])}{by_area}."
        )
        if change and change["median_price"] is not None:
            lines.append(f"That median is {change['median_price']:+.1%} on a year before.")
    return " ".join(lines) or "No sales or listings yet. Import a file, or switch on a source."


async def write_read(ctx: Context, draft: Draft) -> Page:
    """The read's page, from the tiles and the yearnings as the draft has them."""
    known = [y for y in (await yearnings.current(draft)).values() if y.page and y.answer]
    titles = {
        path: page.title(path)
        for path, page in (await draft.pages(y.page or "" for y in known)).items()
    }
    answered = [
        f"- {link(y.page, titles[y.page])} (confidence {y.confidence:.2f}): {escape(y.answer or '')}"
        for y in known
        if y.page in titles and not y.lacks
    ]
    lacking = [
        f"- {link(y.page, titles[y.page])}: {escape(y.lacks)}"
        for y in known
        if y.page in titles and y.lacks
    ]
    parts = [_figures(await draft.state(TILES), bool(ctx.agent.settings.get("simulated")))]
    parts += ["## What the data shows", "\n".join(answered)] if answered else []
    parts += ["## Still open", "\n".join(lacking)] if lacking else []
    old = await draft.page(pages.READ) or Page.new(pages.READ_TITLE, "theme", "maintained")
    if (page := old.with_facts(read="\n\n".join(parts))) == old:
        return old
    page = page.with_facts(take=None)  # the model's take was on figures that have changed
    draft.write(pages.READ, page)
    draft.publish(READ)
    return page


async def metrics(ctx: Context) -> AsyncIterator[Draft]:
    from agents.market import findings

    sales = await queries.sales(ctx.brain, ctx.today)
    listings = await queries.homes(await queries.on_market(ctx.brain), ctx.today)
    draft = ctx.draft()
    tiles = await asyncio.to_thread(findings.tiles, sales, listings)
    draft.set_state(TILES, tiles)
    if await draft.changes():
        draft.publish(READ)
    page = await write_read(ctx, draft)
    ctx.summary = f"{tiles['for_sale']:,} for sale, {count(tiles['sales'], 'sale')}"
    yield draft

    if "take" in page.facts or not (sales or listings):
        return
    if text := await take.write(ctx, plain(page.facts["read"])):
        draft = ctx.draft()
        draft.write(
            pages.READ,
            page.with_facts(take=f"## In short, as a model reads it\n\n{escape(text)}"),
        )
        draft.publish(READ)
        yield draft
