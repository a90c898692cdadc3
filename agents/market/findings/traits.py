"""The traits whose worth a regression can measure, each with words that a buyer can read."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from agents.market.comps.columns import Columns, Floats, Mask, known
from agents.market.findings.wording import TYPES, lot

_FEWEST_KNOWN = 20
_FEWEST_UNUSUAL = 8

# The trait, its name, the change that is priced, and that change in the trait's own units.
_STEPS = (
    ("baths", "baths", "One more bath", 1),
    ("quality", "build quality", "One grade better built", 1),
    ("condition", "condition", "One grade better condition", 1),
    ("view", "the view", "One grade better view", 1),
    ("garage", "garage space", "One more garage space", 1),
    ("basement_sqft", "basement size", "500 sq ft more basement", 500),
    ("finished_basement_sqft", "a finished basement", "500 sq ft of basement finished", 500),
    ("fireplaces", "fireplaces", "One more fireplace", 1),
    ("beds", "bedrooms", "One more bedroom", 1),
    ("floors", "the number of floors", "One more floor", 1),
)
_AMENITIES = {
    "waterfront": "waterfront",
    "irrigation_rights": "irrigation rights",
    "pool": "a pool",
}
_ERAS = (1600, 1940, 1960, 1980, 2000, 2015, 2201)


@dataclass(frozen=True, slots=True)
class Term:
    trait: str
    name: str
    change: str
    values: Floats  # in units of that change
    sales: int  # that have the amenity, or for which the amount is known


def terms(sales: Columns) -> list[Term]:
    """List the traits that vary enough to price, in the order that a small sample should try."""
    return [term for term in _candidates(sales) if term]


def usual_era(sales: Columns) -> str:
    """Name the era of building that the others are compared with."""
    years = known(sales.traits["year_built"])
    return next((_era(years, *era) for era in pairwise(_ERAS) if _is_usual(years, *era)), "")


def _candidates(sales: Columns) -> Iterator[Term | None]:
    traits = sales.traits
    typical = float(np.median(sales.size))
    more = max(round(typical / 1000) * 100, 100)
    steps = np.log(sales.size) / np.log1p(more / typical)
    yield _amount("sqft", "floor area", f"{more:,} sq ft more floor area", steps)

    types = Counter(sales.type.tolist())
    usual = max(TYPES, key=lambda kind: types[kind])
    for kind, noun in TYPES.items():
        if kind != usual:
            change = f"A {noun}, not a {TYPES[usual]}"
            yield _amenity("type", f"{noun} versus {TYPES[usual]}", change, sales.type == kind)

    # A condo's lot is often the whole building's. Given the usual lot, it is priced by its type.
    lots = known(traits["lot_sqft"][sales.type != "condo"])
    if len(lots) >= _FEWEST_KNOWN:
        usual_lot = float(np.median(lots))
        doublings = np.log2(np.where(sales.type == "condo", usual_lot, traits["lot_sqft"]))
        change = f"Twice the lot of {lot(usual_lot)}"
        yield _amount("lot_sqft", "lot size", change, doublings, len(lots))

    built = traits["year_built"]
    years = known(built)
    for start, end in pairwise(_ERAS):
        if len(years) and not _is_usual(years, start, end):
            change = f"Built {_era(years, start, end)}"
            yield _amenity("year_built", "age", change, (built >= start) & (built < end))

    for trait, name in _AMENITIES.items():
        yield _amenity(trait, name, name.capitalize(), traits[trait] > 0)
    for trait, name, change, step in _STEPS:
        yield _amount(trait, name, change, traits[trait] / step)
    years_since = sales.day / 365.25 + 1 - traits["year_remodeled"]
    lately = (traits["remodeled_after"] > 1) & (years_since <= 20)
    yield _amenity("year_remodeled", "a recent remodel", "Remodeled in the last 20 years", lately)


def _amount(trait: str, name: str, change: str, values: Floats, given: int = 0) -> Term | None:
    present = known(values)
    if len(present) < _FEWEST_KNOWN or (present != np.median(present)).sum() < _FEWEST_UNUSUAL:
        return None
    limits = np.quantile(present, [0.002, 0.998], method="nearest")
    return Term(trait, name, change, np.clip(values, *limits), given or len(present))


def _amenity(trait: str, name: str, change: str, has: Mask) -> Term | None:
    if min(has.sum(), (~has).sum()) < _FEWEST_UNUSUAL:
        return None
    return Term(trait, name, change, has.astype(float), int(has.sum()))


def _is_usual(years: Floats, start: int, end: int) -> bool:
    return bool(len(years) and start <= np.median(years) < end)


def _era(years: Floats, start: int, end: int) -> str:
    if start == _ERAS[0]:
        return f"before {end}"
    last = min(end - 1, years.max())
    return f"{start}–{last:.0f}" if last > start else f"in {start}"
