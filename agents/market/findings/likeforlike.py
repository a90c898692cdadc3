"""A plain regression of price on traits, place and date, whose every effect can be read out."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from agents.market.comps.columns import Columns, Floats, Ints, credible, known, spread
from agents.market.findings import location, traits
from agents.market.findings.chance import threshold
from agents.market.findings.location import Premium
from agents.market.findings.traits import Term

FEWEST_SALES = 30
DAYS = 5 * 365
_SALES_PER_TERM = 8
_TANGLED = 10  # a variance inflation factor


@dataclass(frozen=True, slots=True)
class Effect:
    term: Term
    size: float  # in log price
    error: float
    halves: tuple[float, float]  # the same, from alternate sales
    clear: bool  # of chance, allowing for every trait being tried
    tangled: bool  # with other traits, so that its own share cannot be told
    swing: float  # between homes at the 10th and 90th percentiles of the trait


@dataclass(frozen=True, slots=True)
class LikeForLike:
    rows: Ints  # of the sales that were given; the arrays below follow these
    effects: list[Effect]
    premiums: dict[str, Premium]
    location_swing: float  # between places at the 10th and 90th percentiles; 0 if they are alike
    residuals: Floats  # log price, less what traits, place and date explain
    level: Floats  # log price, less what traits and place explain: the market's movement, and noise
    explained: float
    dates: Floats  # a row for each stretch of time that the level may rise or fall over
    # What measuring traits and places as well adds to the covariance of those rises.
    added_doubt: Floats


def like_for_like(sales: Columns) -> LikeForLike | None:
    """Fit the latest years of these sales, which are oldest first. None if too few have a size."""
    rows = np.flatnonzero(np.isfinite(sales.size + sales.price))
    if len(rows):
        rows = rows[sales.day[rows] > sales.day[rows[-1]] - DAYS]
    rows = rows[credible(sales.price[rows], sales.size[rows])]
    if len(rows) < FEWEST_SALES:
        return None
    place = location.places(sales[rows])
    skipped: tuple[str, ...] = ()
    fit = _fit(sales, rows, place, skipped)
    # Where rooms only repeat the floor area, it stands for them all, or none could be priced.
    if any(effect.tangled and effect.term.trait == "sqft" for effect in fit.effects):
        skipped = ("beds", "baths")
        fit = _fit(sales, rows, place, skipped)
    usual = np.abs(fit.residuals) < max(6 * spread(fit.residuals), 0.3)
    if usual.all() or usual.sum() < FEWEST_SALES:
        return fit
    return _fit(sales, rows[usual], place[usual], skipped)


def swing(logs: Floats) -> float:
    """Return the gap between the 10th and 90th percentiles."""
    low, high = np.quantile(logs, [0.1, 0.9])
    return float(high - low)


def _fit(all_sales: Columns, rows: Ints, place: Ints, skipped: tuple[str, ...]) -> LikeForLike:
    sales = all_sales[rows]
    _, place, sizes = np.unique(place, return_inverse=True, return_counts=True)
    terms = [term for term in traits.terms(sales) if term.trait not in skipped]
    terms = terms[: max((len(sales) - len(sizes)) // _SALES_PER_TERM, 1)]
    filled = [np.nan_to_num(term.values - known(term.values).mean()) for term in terms]
    gaps = {gap.tobytes(): gap for term in terms if (gap := np.isnan(term.values)).any()}
    dates = _dates(sales.day)
    table = np.array([*filled, *gaps.values(), *dates, np.log(sales.price)], dtype=float)
    table -= table.mean(axis=1, keepdims=True)
    # Comparing each home only with those in its place does the work of a column for every place.
    means = np.array([np.bincount(place, column) / sizes for column in table])
    inside = table - means[:, place]
    x = inside[:-1]
    y = inside[-1]

    gram = x @ x.T
    inverse = np.linalg.inv(_ridged(gram))
    slopes = inverse @ (x @ y)
    freedom = max(len(sales) - len(x) - len(sizes), 1)
    # Scaled up, since a fit lies closer to its own sales than it would to others.
    residuals = (y - slopes @ x) * np.sqrt(len(sales) / freedom)
    variance = float(np.mean(residuals**2))
    # The larger of the classical error and the one that allows for unequal scatter.
    robust = (((inverse[: len(terms)] @ x) * residuals) ** 2).sum(axis=1)
    errors = np.sqrt(np.maximum(robust, variance * inverse.diagonal()[: len(terms)]))
    first = _solve(x[:, ::2], y[::2])
    second = _solve(x[:, 1::2], y[1::2])
    inflation = (gram.diagonal() + 1e-3) * inverse.diagonal()
    least = np.maximum(threshold(len(terms)) * errors, 0.001)
    effects = [
        Effect(
            term,
            slopes[i],
            errors[i],
            halves=(first[i], second[i]),
            clear=bool(abs(slopes[i]) > least[i] and first[i] * second[i] > 0),
            tangled=bool(inflation[i] > _TANGLED),
            swing=swing(slopes[i] * filled[i]),
        )
        for i, term in enumerate(terms)
    ]

    left = table[-1] - slopes @ table[:-1]
    timed = slice(len(x) - len(dates), len(x))
    dates_alone = np.linalg.inv(_ridged(table[timed] @ table[timed].T))
    total = float(table[-1].var(ddof=1))
    return LikeForLike(
        rows,
        effects,
        premiums=location.premiums(sales, left, table[:-1], variance * inverse),
        location_swing=swing(location.worth(place, left, variance)),
        residuals=residuals,
        level=residuals + slopes[timed] @ table[timed],
        explained=max(1 - variance / total, 0) if total > 1e-12 else 0.0,
        dates=table[timed],
        added_doubt=variance * (inverse[timed, timed] - dates_alone),
    )


def _ridged(gram: Floats) -> Floats:
    return gram + 1e-6 * np.eye(len(gram))


def _solve(x: Floats, y: Floats) -> Floats:
    x = np.ascontiguousarray(x)
    return np.asarray(np.linalg.solve(_ridged(x @ x.T), x @ y), dtype=float)


def _dates(days: Floats) -> list[Floats]:
    """Make a price level that may bend about once a quarter, where there are sales enough."""
    pieces = int(np.clip(min(np.ptp(days) // 90, len(days) // 40), 1, 20))
    knots = np.unique(np.quantile(days, np.linspace(0, 1, pieces + 1)))
    return [np.clip((days - start) / (end - start), 0, 1) for start, end in pairwise(knots)]
