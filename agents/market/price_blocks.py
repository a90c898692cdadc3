"""The blocks of a listing's page that speak of its price. Pure."""

from collections.abc import Sequence
from datetime import date
from functools import lru_cache

from agents.board import phrases
from agents.board.briefing import ComparableSale, ValueFactor
from agents.board.phrases import money
from agents.market.appraisals import Appraisal
from agents.market.homes import Home
from brain.wiki.links import link
from brain.wiki.text import escape

NONE: dict[str, str | None] = {"verdict": None, "factors": None, "comps": None}


def blocks(ask: int | None, appraisal: Appraisal) -> dict[str, str | None]:
    """Render the price blocks of a home on the market."""
    price = f"## Price\n\n{verdict(ask, appraisal)}"
    if appraisal.likely_sales and appraisal.likely_reason:
        price += f"\n\n{appraisal.likely_reason}"
    if not appraisal.comps:
        return NONE | {"verdict": price}
    factors = "\n".join(map(_factor, appraisal.factors))
    comps = "\n".join(map(_comp, appraisal.comps))
    return {
        "verdict": price,
        "factors": factors and f"## Against its comps\n\n{factors}",
        "comps": f"## Comps\n\n{appraisal.reason}\n\n{comps}",
    }


def verdict(ask: int | None, appraisal: Appraisal) -> str:
    """Say both prices in one paragraph of Markdown."""
    sentences = [escape(appraisal.caution)] if appraisal.caution else []
    if appraisal.estimate and appraisal.low and appraisal.high:
        closest = " and ".join(
            f"{link(comp.page, comp.title)} (sold {comp.sold_on} for {money(comp.price)})"
            for comp in appraisal.comps[:2]
        )
        against = phrases.against_comps(
            ask, appraisal.estimate, appraisal.low, appraisal.high, len(appraisal.comps)
        )
        sentences += [against, f"The closest comps are {closest}."]
    else:
        sentences += ["No estimate from comps.", appraisal.reason]
    if appraisal.likely and appraisal.likely_low and appraisal.likely_high:
        likely = phrases.likely_price(
            appraisal.likely, appraisal.likely_low, appraisal.likely_high, appraisal.likely_sales
        )
        sentences.append(likely)
    return " ".join(sentences)


def earlier_comps(comps: Sequence[Home]) -> str | None:
    """Render the comps block of a home that has sold."""
    if not comps:
        return None
    lines = [_sale_line(h.page, h.title, h.price or 0, h.sold_on, h.sqft) for h in comps]
    return "## Comps\n\nSimilar homes nearby that sold earlier:\n\n" + "\n".join(lines)


@lru_cache(maxsize=32_768)  # one sale is a comp of several others
def _sale_line(page: str, title: str, price: int, sold_on: date | None, sqft: int | None) -> str:
    size = f", {sqft:,} sq ft" if sqft else ""
    return f"- {link(page, title)}: {money(price)} on {sold_on}{size}"


def _factor(factor: ValueFactor) -> str:
    sign = "+" if factor.dollars > 0 else "−"
    return f"- {factor.label}: {sign}{money(abs(factor.dollars))}"


def _miles(miles: float) -> str:
    """Write how far off a comp is, in hundredths where it is under a tenth of a mile."""
    return f"{miles:.2f}" if miles < 0.1 else f"{miles:.1f}"


def _comp(comp: ComparableSale) -> str:
    size = f", {comp.sqft:,} sq ft" if comp.sqft else ""
    distance = "" if comp.miles is None else f", {_miles(comp.miles)} mi away"
    return (
        f"- {link(comp.page, comp.title)}: {money(comp.price)} on {comp.sold_on}{size}{distance}; "
        f"adjusted to {money(comp.adjusted_price)}"
    )
