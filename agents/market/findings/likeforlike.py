"""A plain regression of price on traits, area and date, whose every coefficient can be read out to a buyer."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from agents.market.comps.columns import Columns, Floats, Ints, Mask, credible, groups, known, spread
from agents.market.findings.wording import TYPES, lot

FEWEST_SALES = 30
_DAYS = 5 * 365
_MOST_SALES = 60_000
_SALES_A_TERM = 8
_FEWEST_UNUSUAL = 8
_FEWEST_IN_AREA = 3
_CLEAR = 2.5  # standard errors; stricter than 95% because some twenty traits are tried at once
_TANGLED = 10  # a variance inflation factor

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


@dataclass(frozen=True, slots=True)
class Effect:
    term: Term
    size: float  # in log price
    error: float
    halves: tuple[float, float]  # the same, from alternate sales
    tangled: bool  # with other traits, so that its own share cannot be told
    swing: float  # between homes at the 10th and 90th percentiles of the trait

    @property
    def clear(self) -> bool:
        return (
            abs(self.size) > max(_CLEAR * self.error, 0.001) and self.halves[0] * self.halves[1] > 0
        )


@dataclass(frozen=True, slots=True)
class Premium:
    size: float  # in log price, against the market as a whole
    error: float
    sales: int

    @property
    def clear(self) -> bool:
        return abs(self.size) > max(2 * self.error, 0.005)


@dataclass(frozen=True, slots=True)
class LikeForLike:
    rows: Ints  # of the sales that were given; the arrays below follow these
    effects: list[Effect]
    premiums: dict[str, Premium]
    residuals: Floats  # log price, less what traits, area and date account for
    level: (
        Floats  # log price, less what traits and area account for: the market's movement, and noise
    )
    explained: float
    era: str  # the one that the others are compared with


def like_for_like(sales: Columns) -> LikeForLike | None:
    rows = np.flatnonzero(np.isfinite(sales.size + sales.price))
    if len(rows):
        rows = rows[sales.day[rows] > sales.day[rows[-1]] - _DAYS][-_MOST_SALES:]
    rows = rows[credible(sales.price[rows], sales.size[rows])]
    if len(rows) < FEWEST_SALES:
        return None
    fit = _fit(sales[rows], rows)
    usual = np.abs(fit.residuals) < max(6 * spread(fit.residuals), 0.3)
    return (
        fit if usual.all() or usual.sum() < FEWEST_SALES else _fit(sales[rows[usual]], rows[usual])
    )


def _fit(sales: Columns, rows: Ints) -> LikeForLike:
    n = len(sales)
    areas = {
        area: members
        for area, members in groups(sales.area).items()
        if len(members) >= _FEWEST_IN_AREA
    }
    code = np.zeros(n, dtype=np.intp)  # 0 gathers the homes of unknown and tiny areas
    for number, members in enumerate(areas.values(), 1):
        code[members] = number
    counts = np.maximum(np.bincount(code), 1)

    era, terms = _terms(sales)
    terms = terms[: max((n - len(areas)) // _SALES_A_TERM, 1)]
    gaps = {gap.tobytes(): gap for term in terms if (gap := np.isnan(term.values)).any()}
    dates = _dates(sales.day)
    filled = [np.nan_to_num(term.values - known(term.values).mean()) for term in terms]
    table = np.array([*filled, *gaps.values(), *dates, np.log(sales.price)], dtype=float)
    table -= table.mean(axis=1, keepdims=True)
    # Comparing each home only with its own area's does the work of a column for every area.
    means = np.array([np.bincount(code, column) / counts for column in table])
    inside = table - means[:, code]
    x = inside[:-1]
    y = inside[-1]

    ridge = 1e-6 * np.eye(len(x))
    gram = x @ x.T
    inverse = np.linalg.inv(gram + ridge)
    sizes = inverse @ (x @ y)
    residuals = y - sizes @ x
    freedom = max(n - len(x) - len(counts), 1)
    variance = float(residuals @ residuals) / freedom
    # The larger of the classical error and the one that allows for unequal scatter.
    robust = (((inverse[: len(terms)] @ x) * residuals) ** 2).sum(axis=1) * n / freedom
    errors = np.sqrt(np.maximum(robust, variance * inverse.diagonal()[: len(terms)]))
    half = np.ascontiguousarray(x[:, ::2])
    half_gram = half @ half.T
    half_moment = half @ y[::2]
    first = np.linalg.solve(half_gram + ridge, half_moment)
    second = np.linalg.solve(gram - half_gram + ridge, x @ y - half_moment)
    inflation = (gram.diagonal() + 1e-3) * inverse.diagonal()
    effects = [
        Effect(
            term,
            sizes[i],
            errors[i],
            (first[i], second[i]),
            inflation[i] > _TANGLED,
            swing(sizes[i] * filled[i]),
        )
        for i, term in enumerate(terms)
    ]

    premium = means[-1] - sizes @ means[:-1]
    doubt = np.sqrt(variance * (1 / counts + ((inverse @ means[:-1]) * means[:-1]).sum(axis=0)))
    premiums = {
        area: Premium(premium[i], doubt[i], int(counts[i])) for i, area in enumerate(areas, 1)
    }
    timed = slice(len(x) - len(dates), len(x))
    total = float(table[-1] @ table[-1])
    explained = 1 - variance * (n - 1) / total if total > 1e-9 else 0.0
    level = residuals + sizes[timed] @ table[timed]
    return LikeForLike(
        rows, effects, premiums if len(areas) > 1 else {}, residuals, level, max(explained, 0), era
    )


def swing(logs: Floats) -> float:
    low, high = np.quantile(logs, [0.1, 0.9])
    return float(high - low)


def _dates(days: Floats) -> list[Floats]:
    """A price level that may bend about once a quarter, where there are sales enough."""
    pieces = int(np.clip(min(np.ptp(days) // 90, len(days) // 40), 1, 12))
    knots = np.unique(np.quantile(days, np.linspace(0, 1, pieces + 1)))
    return [np.clip((days - start) / (end - start), 0, 1) for start, end in pairwise(knots)]


def _terms(sales: Columns) -> tuple[str, list[Term]]:
    """The traits that vary enough to be priced, in the order in which a small sample should spend itself on them."""
    traits = sales.traits
    terms = []

    def amount(trait: str, name: str, change: str, values: Floats, given: int = 0) -> None:
        present = known(values)
        if len(present) >= 20 and (present != np.median(present)).sum() >= _FEWEST_UNUSUAL:
            limits = np.quantile(present, [0.002, 0.998], method="nearest")
            terms.append(Term(trait, name, change, np.clip(values, *limits), given or len(present)))

    def amenity(trait: str, name: str, has: Mask, change: str = "") -> None:
        if _FEWEST_UNUSUAL <= has.sum() <= len(has) - _FEWEST_UNUSUAL:
            terms.append(
                Term(trait, name, change or name.capitalize(), has.astype(float), int(has.sum()))
            )

    typical = float(np.median(sales.size))
    more = max(round(typical / 1000) * 100, 100)
    amount(
        "sqft",
        "floor area",
        f"{more:,} sq ft more floor area",
        np.log(sales.size) / np.log1p(more / typical),
    )
    types = Counter(sales.type.tolist())
    usual = max(TYPES, key=lambda kind: types[kind])
    for kind in [kind for kind in TYPES if kind != usual]:
        name = f"{TYPES[kind]} versus {TYPES[usual]}"
        amenity("type", name, sales.type == kind, f"A {TYPES[kind]}, not a {TYPES[usual]}")
    # A condo's lot is often the whole building's. Given the usual lot instead, it is priced by its type alone.
    lots = known(traits["lot_sqft"][sales.type != "condo"])
    if len(lots) >= 20:
        usual_lot = float(np.median(lots))
        doublings = np.log2(np.where(sales.type == "condo", usual_lot, traits["lot_sqft"]))
        amount("lot_sqft", "lot size", f"Twice the lot of {lot(usual_lot)}", doublings, len(lots))
    era = ""
    years = traits["year_built"]
    for start, end in pairwise(_ERAS) if len(known(years)) else ():
        last = min(end - 1, known(years).max())
        label = (
            f"before {end}"
            if start == _ERAS[0]
            else f"{start}–{last:.0f}"
            if last > start
            else f"in {start}"
        )
        if start <= np.median(known(years)) < end:
            era = label
        else:
            amenity("year_built", "age", (years >= start) & (years < end), f"Built {label}")
    for trait, name in _AMENITIES.items():
        amenity(trait, name, traits[trait] > 0)
    for trait, name, change, step in _STEPS:
        amount(trait, name, change, traits[trait] / step)
    lately = (traits["remodeled_after"] > 1) & (
        sales.day / 365.25 + 1 - traits["year_remodeled"] <= 20
    )
    amenity("year_remodeled", "a recent remodel", lately, "Remodeled in the last 20 years")
    return era, terms
