"""The blocks of a listing's page that speak of its price. Pure."""

import json
from collections.abc import Sequence

from agents.board import phrases
from agents.board.phrases import money
from agents.market.homes import Home
from brain.db.protocol import Row
from brain.wiki.links import link
from brain.wiki.text import escape

NONE: dict[str, str | None] = {"verdict": None, "factors": None, "comps": None}


def blocks(row: Row, appraisal: Row) -> dict[str, str | None]:
    if appraisal["estimate"] is None:
        return {
            "verdict": f"## Price\n\nNo estimate. {escape(appraisal['reason'])}",
            "factors": None,
            "comps": None,
        }
    comps = json.loads(appraisal["comps"])
    factors = json.loads(appraisal["factors"])
    verdict = phrases.against_comps(
        row["ask"], appraisal["estimate"], appraisal["low"], appraisal["high"], len(comps)
    )
    closest = " and ".join(
        f"{link(c['page'], c['title'])} (sold {c['sold_on']} for {money(c['price'])})"
        for c in comps[:2]
    )
    effects = [
        f"- {escape(f['label'])}: {'+' if f['dollars'] > 0 else '−'}{money(abs(f['dollars']))}"
        for f in factors
    ]
    lines = [
        f"- {link(c['page'], c['title'])}: {money(c['price'])} on {c['sold_on']}"
        + (f", {c['miles']:.1f} mi away" if c["miles"] is not None else "")
        + f"; adjusted to {money(c['adjusted_price'])}"
        for c in comps
    ]
    return {
        "verdict": f"## Price\n\n{verdict} The closest comps are {closest}.",
        "factors": "## Against its comps\n\n" + "\n".join(effects) if effects else None,
        "comps": f"## Comps\n\n{escape(appraisal['reason'])}\n\n" + "\n".join(lines),
    }


def earlier_comps(comps: Sequence[Home]) -> str | None:
    lines = [
        f"- {link(home.page, home.title)}: {money(home.price or 0)} on {home.sold_on}"
        + (f", {home.sqft:,} sq ft" if home.sqft else "")
        for home in comps
    ]
    return (
        "## Comps\n\nSimilar homes nearby that sold earlier:\n\n" + "\n".join(lines)
        if lines
        else None
    )
