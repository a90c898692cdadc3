"""What moves price here?"""

from math import expm1

import numpy as np

from agents.market.comps.columns import Columns, known
from agents.market.findings.chance import MARGIN
from agents.market.findings.evidence import YEAR, Evidence, sample
from agents.market.findings.finding import Finding, confidence, unanswered
from agents.market.findings.likeforlike import DAYS, FEWEST_SALES, Effect, LikeForLike, swing
from agents.market.findings.traits import usual_era
from agents.market.findings.typical import search_limits, typical_home
from agents.market.findings.wording import (
    blocks,
    bullets,
    ends,
    money,
    percent,
    rough_money,
    section,
    sentences,
    series,
    signed_money,
    signed_percent,
    table,
)
from brain.wiki.text import count

_FEWEST_IN_AREA = 10
_EITHER_WAY = {"type": "type of home", "year_built": "age"}
_HEADER = ["Other things equal", "Price", "Dollars", "Homes"]
# With floor area held equal, more of these means less of something else.
_LAYOUT = {
    "beds": "The same floor area cut into one more bedroom",
    "floors": "The same floor area spread over one more floor",
    "basement_sqft": "The same floor area with 500 sq ft of it moved to a basement",
}
_OFTEN_ASKED = {
    "lot_sqft": "lot size",
    "condition": "condition",
    "quality": "build quality",
    "view": "views",
    "irrigation_rights": "water rights",
}


def price_drivers(evidence: Evidence) -> Finding:
    fit = evidence.fit
    if fit is None:
        return _too_few(evidence)
    sales = evidence.sales[fit.rows]
    price = float(np.median(sales.price[sales.day > sales.day[-1] - YEAR]))
    page = blocks(
        f"From {sample(sales.day)}. The typical home has {typical_home(sales)}. Dollar figures are "
        f"for a home of {money(price)}, the median in the latest year of those sales.",
        _ranking(fit),
        section("What each thing is worth", _worth(fit, price)),
        _age(fit, sales, price),
        _areas(evidence, fit, price),
        _limits(fit, sales),
    )
    steady = [abs(e.halves[0] - e.halves[1]) < abs(e.size) / 2 for e in _plain(fit)]
    stability = (float(np.mean(steady)) if steady else 0) * min(fit.explained / 0.9, 1)
    if names := [name for name, _ in _swings(fit)[:3]]:
        belief = f"price depends most on {series(names)}"
        lead = f"Price depends most on {series(names)}, in {sample(sales.day)}."
        if limits := search_limits(evidence.sales, evidence.sales.price):
            lead += f" All were {limits}, which can make each effect look smaller than it is."
        summary = sentences(lead, _details(evidence, fit, price))
    else:
        belief = "nothing on record clearly moves price"
        summary = f"Nothing on record clearly moves price, in {sample(sales.day)}."
    return Finding(summary, page, belief, confidence(len(sales), 5000, stability))


def _too_few(evidence: Evidence) -> Finding:
    sized = len(known(evidence.sales.size[evidence.latest(DAYS)]))
    why = (
        f"Telling what drives price takes {FEWEST_SALES} recent sales with a floor area, "
        f"and this market has {sized or 'none'}."
    )
    if sized >= FEWEST_SALES:
        why += " Too many of them have impossible prices."
    sections = []
    so_far = ""
    if fit := evidence.ask_fit:
        ask = float(np.median(evidence.live_asks.last[fit.rows]))
        homes = count(len(fit.rows), "home")
        if names := [name for name, _ in _swings(fit)[:3]]:
            so_far = f"The asks of {homes} for sale depend most on {series(names)}."
        note = (
            f"These figures are from the asks of {homes} for sale, with a median of {money(ask)}. "
            "They show what sellers hope for, not what buyers pay."
        )
        sections.append(section("What each thing adds to the ask", note, _worth(fit, ask)))
        sections.append(_areas(evidence, fit, ask))
    lacks = "too few sales"
    if not len(known(evidence.sales.size)):
        lacks = "no floor areas" if len(evidence.sales) else "no sales"
    remedy = "Import a file of sold homes with their prices, dates and sizes."
    return unanswered(lacks, why, remedy, *sections, so_far=so_far)


def _plain(fit: LikeForLike) -> list[Effect]:
    """Pick the effects that can be stated with no more than "other things equal"."""
    sure = [effect for effect in fit.effects if effect.clear and not effect.tangled]
    return [effect for effect in sure if effect.size > 0 or effect.term.trait in _EITHER_WAY]


def _swings(fit: LikeForLike) -> list[tuple[str, float]]:
    """Rank what moves price by how far it moves it across the market's usual range."""
    shown = _plain(fit)
    swings = {e.term.name: e.swing for e in shown if e.term.trait not in _EITHER_WAY}
    for trait, name in _EITHER_WAY.items():
        if parts := [e.size * e.term.values for e in shown if e.term.trait == trait]:
            swings[name] = swing(np.sum(parts, axis=0))
    swings["location"] = fit.location_swing
    large = [(name, size) for name, size in swings.items() if size >= 0.02]
    return sorted(large, key=lambda item: -item[1])


def _ranking(fit: LikeForLike) -> str:
    swings = _swings(fit)[:5]
    if len(swings) < 2:
        return ""
    return section(
        "What matters most",
        "How much more a home sells for at the high end of this market's usual range than at the "
        "low end (the 90th percentile against the 10th), other things equal:",
        bullets(f"{name.capitalize()}: **{signed_percent(expm1(size))}**" for name, size in swings),
    )


def _worth(fit: LikeForLike, price: float) -> str:
    shown = _plain(fit)
    traits = sorted((e for e in shown if e.term.trait != "year_built"), key=lambda e: -e.size)
    layout = [
        effect
        for effect in fit.effects
        if effect.clear and not effect.tangled and effect.size < 0 and effect.term.trait in _LAYOUT
    ]
    stated = {effect.term.name for effect in shown + layout}
    rest = [effect for effect in fit.effects if effect.term.name not in stated]
    tangled = list(dict.fromkeys(e.term.name for e in rest if e.tangled or e.clear))
    unclear = list(dict.fromkeys(e.term.name for e in rest if e.term.name not in tangled))
    key = "± is the 95% margin, in points. Homes counts those with the feature, or a figure for it."
    return blocks(
        table(_HEADER, [_row(effect, price) for effect in traits]),
        key if traits else "",
        "Larger homes cost more, but how the space is used matters too:" if layout else "",
        bullets(
            f"{_LAYOUT[e.term.trait]}: {_with_margin(e.size, MARGIN * e.error)}" for e in layout
        ),
        f"No clear effect in this sample: {series(unclear)}." if unclear else "",
        f"Too bound up with other traits to price alone: {series(tangled)}." if tangled else "",
    )


def _age(fit: LikeForLike, sales: Columns, price: float) -> str:
    rows = [_row(effect, price) for effect in _plain(fit) if effect.term.trait == "year_built"]
    if not rows:
        return ""
    lead = f"Against a like home built {usual_era(sales)}. An era left out shows no clear effect."
    return section("Age", lead, table(_HEADER, rows))


def _row(effect: Effect, price: float) -> list[str]:
    return [
        effect.term.change,
        _with_margin(effect.size, MARGIN * effect.error),
        signed_money(price * expm1(effect.size)),
        f"{effect.term.sales:,}",
    ]


def _ranked_areas(fit: LikeForLike) -> list[str]:
    """Rank the areas whose prices clearly differ from the market's, priciest first."""
    premiums = fit.premiums
    clear = [page for page, p in premiums.items() if p.clear and p.sales >= _FEWEST_IN_AREA]
    return sorted(clear, key=lambda page: -premiums[page].size)


def _areas(evidence: Evidence, fit: LikeForLike, price: float) -> str:
    ranked = _ranked_areas(fit)
    rows = []
    for page in ends(ranked, 5):
        premium = fit.premiums[page]
        share = _with_margin(premium.size, premium.margin)
        dollars = signed_money(price * expm1(premium.size))
        rows.append([evidence.link(page, in_table=True), share, dollars, f"{premium.sales:,}"])
    if not rows:
        return ""
    lead = sentences(
        "A like-for-like home in each area, against the market as a whole.",
        "These are the five priciest and five cheapest areas." if len(ranked) > 10 else "",
        "The margins are wider here, to allow for comparing every area at once.",
    )
    return section("Location", lead, table(["Area", "Price", "Dollars", "Homes"], rows))


def _limits(fit: LikeForLike, sales: Columns) -> str:
    unseen = [name for trait, name in _OFTEN_ASKED.items() if not len(known(sales.traits[trait]))]
    miss = percent(expm1(float(np.median(np.abs(fit.residuals)))))
    if sales.located.mean() > 0.5:
        place = "Each home is compared with the sales nearest to it, so its street is allowed for."
    elif fit.premiums:
        place = "Each home is compared with sales in its area, whatever part of it they are in."
    else:
        place = "Nothing on record says where these homes are, so location is not allowed for."
    points = [
        f"Traits, location and date account for {fit.explained:.0%} of the variation in price. "
        f"Half of the homes sold within {miss} of what they predict.",
        place,
        "These are associations, not the return on a renovation: a home with one good feature "
        "tends to have others that no record shows.",
        "An effect is listed only if it stands clear of chance and points the same way in both "
        "halves of the sales.",
        f"The data says nothing of {series([*unseen, 'school zones', 'the walk to town'], 'or')}. "
        "Their worth is folded into the figures above.",
    ]
    return section("How far to trust this", bullets(points))


def _details(evidence: Evidence, fit: LikeForLike, price: float) -> str:
    details = [
        f"{e.term.change} adds {percent(expm1(e.size))} ({rough_money(price * expm1(e.size))})"
        for e in _plain(fit)
        if e.term.trait == "sqft"
    ]
    if len(ranked := _ranked_areas(fit)) > 1:
        high, low = (
            f"{signed_percent(expm1(fit.premiums[page].size))} in {evidence.name(page)}"
            for page in (ranked[0], ranked[-1])
        )
        if fit.premiums[ranked[0]].size > 0 > fit.premiums[ranked[-1]].size:
            details.append(f"location runs from {low} to {high}")
    return f"Other things equal, {', and '.join(details)}." if details else ""


def _with_margin(size: float, margin: float) -> str:
    points = 100 * margin * (1 + expm1(size))
    decimals = 0 if abs(expm1(size)) >= 0.0995 and points >= 1 else 1
    return f"{signed_percent(expm1(size))} ±{max(points, 0.1):.{decimals}f}"
