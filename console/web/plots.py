"""Where a plot's marks go, in percent of its width and height. The templates draw them as SVG."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from agents.board.briefing import Briefing
from agents.board.read import Month

MONTHS_PLOTTED = 36
FEWEST_MONTHS = 3


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    ticks: tuple[float, ...]

    def at(self, value: float) -> float:
        return round(100 * (value - self.low) / (self.high - self.low), 2)


def scale(values: Sequence[float], least_span: float = 0.1) -> Scale:
    """Cover the values with round ticks, and at least this share of the largest.

    A tighter scale would make a small wobble look like a boom.
    """
    spare = max(max(values) * least_span - (max(values) - min(values)), 0) / 2
    low = max(min(values) - spare, 0)
    high = max(values) + spare
    rough = max((high - low) / 4, 1)
    power = 10 ** math.floor(math.log10(rough))
    step = next(power * size for size in (1, 2, 5, 10) if power * size >= rough)
    first = math.floor(low / step)
    last = max(math.ceil(high / step), first + 1)
    return Scale(first * step, last * step, tuple(n * step for n in range(first, last + 1)))


def shares(amounts: Iterable[int | None]) -> list[tuple[float, float]]:
    """Give the start and the width of each amount's part of one bar."""
    sizes = [amount or 0 for amount in amounts]
    widths = [round(100 * size / max(sum(sizes), 1), 2) for size in sizes]
    return [(round(sum(widths[:index]), 2), width) for index, width in enumerate(widths)]


def comps(briefing: Briefing) -> Scale:
    """Make one scale for a briefing's comps, its ask and the range of its estimate."""
    prices = [briefing.ask, briefing.low, briefing.high]
    prices += [comp.adjusted_price for comp in briefing.comps]
    return scale([price for price in prices if price])


@dataclass(frozen=True)
class Point:
    month: Month
    price: int
    x: float
    y: float  # from the top
    sales: float  # in percent of the busiest month's


@dataclass(frozen=True)
class Line:
    points: tuple[Point, ...]
    prices: Scale
    like_for_like: bool  # otherwise they are raw medians
    month_width: float


def _month_number(month: Month) -> int:
    return int(month.month[:4]) * 12 + int(month.month[5:7])


def prices(months: Sequence[Month]) -> Line | None:
    """Lay out the last three years' prices: like for like, where the market has worked that out."""
    newest = max(map(_month_number, months), default=0)
    recent = [month for month in months if _month_number(month) > newest - MONTHS_PLOTTED]
    priced = [(month, month.like_for_like) for month in recent if month.like_for_like]
    like_for_like = len(priced) >= FEWEST_MONTHS
    if not like_for_like:
        priced = [(month, month.median_price) for month in recent if month.median_price]
    if len(priced) < FEWEST_MONTHS:
        return None

    axis = scale([price for _, price in priced], least_span=0.2)
    first = _month_number(priced[0][0])
    width = 100 / (_month_number(priced[-1][0]) - first + 1)
    busiest = max(month.sales for month, _ in priced)
    points = [
        Point(
            month,
            price,
            x=round((_month_number(month) - first + 0.5) * width, 2),
            y=round(100 - axis.at(price), 2),
            sales=round(100 * month.sales / busiest, 1),
        )
        for month, price in priced
    ]
    return Line(tuple(points), axis, like_for_like, round(width, 2))
