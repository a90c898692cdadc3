"""Putting the adjustments into words and dollars."""

from collections.abc import Mapping

import numpy as np

from agents.board.briefing import ValueFactor
from agents.market.comps.columns import Columns, Floats
from agents.market.comps.estimate import rounded

ACRE = 43_560
_SMALLEST = 0.005  # of the value

# More of each is worth more. The first wording is for a home with more than its comps.
_WORDS = {
    "baths": ("more baths than", "fewer baths than"),
    "condition": ("in better condition than", "in worse condition than"),
    "quality": ("better built than", "more plainly built than"),
    "view": ("a better view than", "less of a view than"),
    "waterfront": ("on the water, unlike some of", "not on the water, unlike some of"),
    "garage": ("more garage space than", "less garage space than"),
    "fireplaces": ("more fireplaces than", "fewer fireplaces than"),
    "pool": ("a pool, unlike some of", "no pool, unlike some of"),
    "basement_sqft": ("a larger basement than", "a smaller basement than"),
    "finished_basement_sqft": ("more finished basement than", "less finished basement than"),
    "remodeled_after": ("more updated than", "less updated than"),
    "irrigation_rights": ("more irrigation rights than", "fewer irrigation rights than"),
}
# More of these in the same floor area may be worth more or less.
_LAYOUT = {"beds": "bedrooms", "floors": "floors"}
# The first wording is for a step up in price.
_BY_DOLLARS = {
    "time": ("prices have risen since its comps sold", "prices have fallen since its comps sold"),
    "index": (
        "the county's price index has risen since the last sale here",
        "the county's price index has fallen since the last sale here",
    ),
    "place": ("a pricier location than its comps", "a cheaper location than its comps"),
    "assessed": (
        "assessed higher than its comps, for its size and age",
        "assessed lower than its comps, for its size and age",
    ),
}


def factors(
    home: Columns, comps: Columns, weights: Floats, steps: Mapping[str, Floats]
) -> tuple[ValueFactor, ...]:
    """Name each group's steps from the comps to the home, in dollars, the largest first.

    Those too small to matter, or that make sense only beside another, are added together.
    """
    smallest = _SMALLEST * float(weights @ comps.price)
    dollars = weights @ _in_dollars(np.column_stack(list(steps.values())), comps.price)
    named = []
    rest = 0.0
    for group, amount in zip(steps, dollars.tolist(), strict=True):
        label = _label(group, amount, home, comps, weights) if abs(amount) >= smallest else None
        if label:
            named.append(ValueFactor(label, rounded(amount)))
        else:
            rest += amount
    named.sort(key=lambda factor: -abs(factor.dollars))
    if rounded(rest):
        named.append(ValueFactor("layout and other differences", rounded(rest)))
    return tuple(named)


def _in_dollars(steps: Floats, prices: Floats) -> Floats:
    """Share each comp's change in price among its steps, so that their order does not matter."""
    total = steps.sum(axis=1)
    rate = np.divide(np.expm1(total), total, out=np.ones_like(total), where=total != 0)
    return np.asarray(steps * (prices * rate)[:, None])


def _label(
    group: str, dollars: float, home: Columns, comps: Columns, weights: Floats
) -> str | None:
    if group in _BY_DOLLARS:
        return _BY_DOLLARS[group][dollars < 0]
    if group == "type":
        return "a different type of home from some of its comps"
    if group == "size":
        group = "lot_sqft" if home.land[0] else "sqft"
    has = np.isfinite(comps.traits[group])
    if not has.any():
        return None
    theirs = (comps.traits[group][has] * weights[has]).sum() / weights[has].sum()
    gap = float(home.traits[group][0] - theirs)
    if group == "year_built" and abs(gap) >= 1.5:
        age = f"{abs(gap):.0f} years {'newer' if gap > 0 else 'older'} than its comps"
        return age if gap * dollars > 0 else f"{age}, where older homes sell for more"
    if group in _LAYOUT and abs(gap) >= 0.5:
        return f"{'more' if gap > 0 else 'fewer'} {_LAYOUT[group]} than its comps, for its size"
    if gap * dollars <= 0:
        return None
    larger = "larger" if gap > 0 else "smaller"
    if group == "sqft" and abs(gap) > 5:
        return f"{round(abs(gap), -1):,.0f} sq ft {larger} than its comps"
    if group == "lot_sqft" and abs(gap) > 50:
        amount = (
            f"{abs(gap) / ACRE:,.1f} acres"
            if abs(gap) > ACRE / 2
            else f"{round(abs(gap), -2):,.0f} sq ft"
        )
        return f"a lot {amount} {larger} than its comps’"
    return f"{_WORDS[group][gap < 0]} its comps" if group in _WORDS else None
