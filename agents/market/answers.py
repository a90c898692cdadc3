"""Answering a question with no model: a named home gives its briefing, and prices give the read."""

from dataclasses import asdict

from agents.board import asking, briefing, directory, inventory, lookup, phrases
from agents.board.briefing import Briefing
from agents.board.entry import Entry
from agents.market import pages
from agents.runtime.ask import Answer
from agents.runtime.context import Context
from brain.serialize import from_json

HOMES_PER_ANSWER = 3


async def answer(ctx: Context, question: str) -> Answer | None:
    if lookup.may_name_a_home(question):
        market = await inventory.load(ctx.board, ctx.agent.id, ctx.today)
        others = await directory.suggested_by(ctx.board, ctx.agent.id, question)
        known = {home.listing: home for home in others} | dict(market.homes)
        if homes := lookup.mentioned(question, list(known.values()))[:HOMES_PER_ANSWER]:
            briefed = await ctx.board.get(ctx.agent.id, briefing.TOPIC, (h.listing for h in homes))
            briefings = {key: from_json(Briefing, body) for key, body in briefed.items()}
            text = "\n\n".join(_about(home, briefings.get(home.listing)) for home in homes)
            return Answer(text, [found.page for found in briefings.values()], False)
    if asking.is_about_the_market(question):
        read = await asking.read_of(ctx.board, ctx.agent.id)
        return Answer(read, [pages.READ], False) if read else None
    return None


def _about(home: Entry, found: Briefing | None) -> str:
    ask = f", asking {phrases.money(home.ask)}" if home.ask else ""
    opening = (
        f"{home.title} ({home.status.replace('_', ' ')}{ask}). {phrases.outline(asdict(home))}"
    )
    return f"{opening}\n\n{asking.from_briefing(found) if found else asking.prices(home)}"
