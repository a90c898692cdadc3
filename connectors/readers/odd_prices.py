"""Prices so far from the rest that a zero may have been added or dropped."""

from collections.abc import Iterator, Sequence
from math import exp, log
from operator import attrgetter
from statistics import median
from typing import NamedTuple

from connectors.readers.table import counted
from connectors.records import Listing, Sale

_TIMES = 5  # a zero makes it ten, on a home that may be cheap or pricey to begin with
_SPREADS = 6  # in median deviations, which is about four standard ones
_FEWEST = 5
_SAMPLED = 1_000
_NAMED = 3
_SOLD_ON = attrgetter("sold_on")


class Priced(NamedTuple):
    row: int
    price: int
    sqft: int | None
    other: int | None  # another figure that its row gives for the home


def priced(row: int, home: Listing, sales: Sequence[Sale]) -> Priced | None:
    """Give the price that a row reports, unless it is of land or is already set apart."""
    if home.type == "land":
        return None
    if home.status in ("for_sale", "pending") and home.ask:
        return Priced(row, home.ask, home.sqft, home.original_ask or home.estimate)
    if home.status != "sold" or not sales:
        return None
    last = max(sales, key=_SOLD_ON)
    return None if last.caveat else Priced(row, last.price, home.sqft, home.ask)


def odd_price_warnings(prices: Sequence[Priced]) -> list[str]:
    odd = dict(_far_from_the_rest([one for one in prices if one.sqft]))
    odd |= _far_from_the_rest([one for one in prices if not one.sqft])
    odd |= _far_from_their_own(prices)
    if not odd:
        return []
    named = "; ".join(f"row {row}, {odd[row]}" for row in sorted(odd)[:_NAMED])
    return [
        f"Check for an extra or a missing zero on {counted(len(odd), 'row')} ({named}). "
        "Each price was kept as written."
    ]


def _far_from_the_rest(prices: Sequence[Priced]) -> Iterator[tuple[int, str]]:
    """Compare prices by the square foot, or whole where none has a size."""
    if len(prices) < _FEWEST:
        return
    rates = [one.price / (one.sqft or 1) for one in prices]
    sample = rates[:: 1 + len(rates) // _SAMPLED]
    usual = median(sample)
    spread = median(abs(log(rate / usual)) for rate in sample)
    times = max(_TIMES, exp(_SPREADS * spread))
    for one, rate in zip(prices, rates, strict=True):
        if not usual / times < rate < usual * times:
            by_size = f" is ${rate:,.0f} a sq ft," if one.sqft else ""
            yield one.row, f"${one.price:,}{by_size} against a typical ${usual:,.0f}"


def _far_from_their_own(prices: Sequence[Priced]) -> Iterator[tuple[int, str]]:
    for one in prices:
        if one.other and not one.other / _TIMES < one.price < one.other * _TIMES:
            yield one.row, f"${one.price:,} beside ${one.other:,}"
