"""What moves price here?"""

from dataclasses import replace
from math import expm1

import numpy as np

from agents.market.comps.columns import Columns, known
from agents.market.findings.evidence import YEAR, Evidence
from agents.market.findings.finding import Finding, confidence, unanswered
from agents.market.findings.likeforlike import (
    FEWEST_SALES,
    Effect,
    LikeForLike,
    like_for_like,
    swing,
)
from agents.market.findings.typical import typical_home
from agents.market.findings.wording import (
    blocks,
    bullets,
    ends,
    money,
    percent,
    period,
    rough_money,
    section,
    series,
    signed_money,
    signed_percent,
    table,
)
from brain.wiki.text import count, one_line

_FEWEST_IN_AREA = 10
_EITHER_WAY = ("type", "year_built")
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
    sample = f"{count(len(sales), 'sale')} {period(sales.day[0], sales.day[-1])}"
    shown = [effect for effect in fit.effects if _plain(effect)]
    home = typical_home(sales)
    page = blocks(
        f"From {sample}. The typical home has {home}. The median price in the latest year of sales, "
        f"{money(price)}, is the base for the dollar figures.",
        _ranking(fit, shown),
        _worth(fit, price),
        _places(evidence, fit, price),
        _limits(fit, sales),
    )
    steady = [abs(effect.halves[0] - effect.halves[1]) < abs(effect.size) / 2 for effect in shown]
    stability = (float(np.mean(steady)) if steady else 0) * min(fit.explained / 0.9, 1)
    return Finding(
        _summary(evidence, fit, shown, price, sample), page, confidence(len(sales), 5000, stability)
    )


def _too_few(evidence: Evidence) -> Finding:
    sized = len(known(evidence.sales.size[evidence.latest(5 * YEAR)]))
    why = f"Telling what drives price takes {FEWEST_SALES} recent sales with a floor area, and this market has {sized}."
    why += " Too many of them have impossible prices." if sized >= FEWEST_SALES else ""
    prices = evidence.sales.price[evidence.latest(YEAR)]
    partial = []
    if len(prices):
        sample = count(len(prices), "sale")
        partial.append(
            section(
                "So far", f"The latest year has {sample}, at a median {money(np.median(prices))}."
            )
        )
    asks = evidence.live_asks.last
    if fit := like_for_like(replace(evidence.for_sale, price=asks, day=np.ones(len(asks)))):
        ask = float(np.median(asks[fit.rows]))
        note = (
            f"These figures are from the asks of {count(len(fit.rows), 'home')} for sale, with a median of "
            f"{money(ask)}. They show what sellers hope for, not what buyers pay."
        )
        partial += [
            section("What sellers ask for", note),
            _worth(fit, ask, asks=True),
            _places(evidence, fit, ask),
        ]
    lacks = (
        "too few sales"
        if len(known(evidence.sales.size))
        else "no floor areas"
        if len(prices)
        else "no sales"
    )
    return unanswered(
        lacks, why, "Import a file of sold homes with their prices, dates and sizes.", *partial
    )


def _plain(effect: Effect) -> bool:
    """Whether it can be stated with no more than "other things equal"."""
    return (
        effect.clear
        and not effect.tangled
        and (effect.size > 0 or effect.term.trait in _EITHER_WAY)
    )


def _swings(fit: LikeForLike, shown: list[Effect]) -> list[tuple[str, float]]:
    swings = {
        effect.term.name: effect.swing for effect in shown if effect.term.trait not in _EITHER_WAY
    }
    for trait, name in zip(_EITHER_WAY, ("type of home", "age"), strict=True):
        if parts := [
            effect.size * effect.term.values for effect in shown if effect.term.trait == trait
        ]:
            swings[name] = swing(np.sum(parts, axis=0))
    premiums = fit.premiums.values()
    if any(abs(premium.size) > 3 * premium.error for premium in premiums):
        # Shrunk, since small areas differ by chance alone.
        sizes = [p.size * max(1 - (p.error / p.size) ** 2, 0) if p.size else 0 for p in premiums]
        swings["location"] = swing(np.repeat(sizes, [premium.sales for premium in premiums]))
    return sorted(
        ((name, size) for name, size in swings.items() if size >= 0.02), key=lambda item: -item[1]
    )


def _ranking(fit: LikeForLike, shown: list[Effect]) -> str:
    swings = _swings(fit, shown)[:5]
    if len(swings) < 2:
        return ""
    return section(
        "What matters most",
        "How much more a home fetches at the dear end of this market's usual range than at the cheap end "
        "(the 90th percentile against the 10th), other things equal:",
        bullets(f"{name.capitalize()}: **{signed_percent(expm1(size))}**" for name, size in swings),
    )


def _worth(fit: LikeForLike, price: float, *, asks: bool = False) -> str:
    def rows(effects: list[Effect]) -> list[list[str]]:
        return [
            [
                e.term.change,
                _with_margin(e.size, e.error),
                signed_money(price * expm1(e.size)),
                f"{e.term.sales:,}",
            ]
            for e in effects
        ]

    shown = [effect for effect in fit.effects if _plain(effect)]
    eras = [effect for effect in shown if effect.term.trait == "year_built"]
    traits = sorted(
        (e for e in shown if e.term.trait != "year_built"), key=lambda effect: -effect.size
    )
    layout = [
        e
        for e in fit.effects
        if e.clear and not e.tangled and e.size < 0 and e.term.trait in _LAYOUT
    ]
    stated = {effect.term.name for effect in shown + layout}
    rest = [effect for effect in fit.effects if effect.term.name not in stated]
    tangled = dict.fromkeys(effect.term.name for effect in rest if effect.tangled or effect.clear)
    unclear = dict.fromkeys(effect.term.name for effect in rest if effect.term.name not in tangled)
    header = ["Other things equal", "Price", "Dollars", "Homes"]
    older_is_dearer = any(e.size > 0 and e.term.change.startswith("Built before") for e in eras)
    return blocks(
        section(
            "What each thing adds to the ask" if asks else "What each thing is worth",
            table(header, rows(traits)),
            "± is the 95% margin, in points. Homes counts those with the feature, or a figure for it."
            if traits
            else "",
            "Larger homes cost more, but how the space is used matters too:" if layout else "",
            bullets(f"{_LAYOUT[e.term.trait]}: {_with_margin(e.size, e.error)}" for e in layout),
            f"No clear effect in this sample: {series(list(unclear))}." if unclear else "",
            f"Too bound up with other traits to price alone: {series(list(tangled))}."
            if tangled
            else "",
        ),
        section(
            "Age",
            f"Against a like home built {fit.era}. An era left out is too rare, or no different."
            if eras
            else "",
            table(header, rows(eras)),
            "The premium on old homes may belong to their streets as much as to them."
            if older_is_dearer
            else "",
        ),
    )


def _ranked_areas(fit: LikeForLike) -> list[str]:
    clear = [
        page
        for page, premium in fit.premiums.items()
        if premium.clear and premium.sales >= _FEWEST_IN_AREA
    ]
    return sorted(clear, key=lambda page: -fit.premiums[page].size)


def _places(evidence: Evidence, fit: LikeForLike, price: float) -> str:
    ranked = _ranked_areas(fit)
    rows = []
    for page in ends(ranked, 5):
        premium = fit.premiums[page]
        figures = [
            _with_margin(premium.size, premium.error),
            signed_money(price * expm1(premium.size)),
        ]
        rows.append([evidence.link(page, in_table=True), *figures, f"{premium.sales:,}"])
    which = " These are the five dearest and five cheapest areas." if len(ranked) > 10 else ""
    lead = f"A like-for-like home in each area, against the market as a whole.{which}"
    return section(
        "Location", lead if rows else "", table(["Area", "Price", "Dollars", "Homes"], rows)
    )


def _limits(fit: LikeForLike, sales: Columns) -> str:
    unseen = [name for trait, name in _OFTEN_ASKED.items() if not len(known(sales.traits[trait]))]
    return section(
        "How far to trust this",
        bullets(
            [
                f"Traits, area and date account for {fit.explained:.0%} of the variation in price. Half of the homes "
                f"sold within {percent(expm1(float(np.median(np.abs(fit.residuals)))))} of what they predict.",
                "These are associations, not the return on a renovation: a home with one good feature tends to have "
                "others that no record shows.",
                "An effect is listed only if it stands clear of chance and points the same way in both halves of "
                "the sales.",
                f"The data says nothing of {series([*unseen, 'school zones', 'the walk to town'], 'or')}. Their worth "
                "is folded into the figures above.",
            ]
        ),
    )


def _summary(
    evidence: Evidence, fit: LikeForLike, shown: list[Effect], price: float, sample: str
) -> str:
    names = [name for name, _ in _swings(fit, shown)[:3]]
    if not names:
        return f"No recorded trait clearly moves price in {sample}."
    details = [
        f"{e.term.change} goes with {signed_percent(expm1(e.size))} ({rough_money(price * expm1(e.size))})"
        for e in shown
        if e.term.trait == "sqft"
    ]
    if len(ranked := _ranked_areas(fit)) > 1:
        high, low = (
            f"{signed_percent(expm1(fit.premiums[page].size))} in {one_line(evidence.names[page])}"
            for page in (ranked[0], ranked[-1])
        )
        details.append(f"location runs from {low} to {high}")
    lead = f"Price depends most on {series(names)}, in {sample}."
    return f"{lead} Other things equal, {', and '.join(details)}." if details else lead


def _with_margin(size: float, error: float) -> str:
    margin = 196 * error * (1 + expm1(size))
    decimals = 0 if abs(expm1(size)) >= 0.0995 and margin >= 1 else 1
    return f"{signed_percent(expm1(size))} ±{max(margin, 0.1):.{decimals}f}"
