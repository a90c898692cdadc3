"""What format 1 knew of each home. It kept no observations, so later ones build on this instead."""

import json
from collections.abc import Iterable

from agents.market.merging import Ask, Known
from agents.market.pages import Blocks
from agents.market.tables import INHERITED, SALES
from brain.brain import Brain
from brain.db.protocol import Row
from brain.wiki.page import Page


async def load(brain: Brain, listings: Iterable[str]) -> dict[str, Row]:
    return await INHERITED.load(brain.db, listings)


def known(stored: Row, page: str) -> Known:
    found = Known.new(stored["listing"], page)
    found.row |= json.loads(stored["row"])
    found.status_since = found.row["status_on"]
    for day, dollars, listed_on in json.loads(stored["asks"] or "[]"):
        found.asks[day] = Ask(dollars, listed_on)
    for sale in json.loads(stored["sales"]):
        found.sales[sale["key"]] = dict.fromkeys(SALES.columns) | sale
    return found


def blocks(stored: Row) -> Blocks | None:
    """Give what a pruned home's page said, where that is more than its rows can."""
    if not stored["page"]:
        return None
    facts = Page.parse(stored["page"]).facts
    return {name: facts.get(name) for name in ("home", "history", "description", "conflicts")}


async def asks_on_import_days(brain: Brain) -> list[Row]:
    """Give the `listing`, `day` and `ask` of each home for sale in a format-1 import."""
    sql = """SELECT listing, json_extract(ask.value, '$[0]') AS day,
        json_extract(ask.value, '$[1]') AS ask FROM inherited, json_each(inherited.asks) AS ask
        WHERE day IN (SELECT as_of FROM imports WHERE origin = 'earlier')"""
    return await brain.db.query(sql)
