"""A home's two prices, each with its explanation."""

from dataclasses import dataclass
from datetime import date

from agents.board.briefing import ValueFactor
from agents.market.homes import Home

DAY_STEPS = (0, 14, 30, 60, 90, 180)


@dataclass(frozen=True, slots=True)
class Comp:
    home: Home
    adjusted_price: int  # what it would sell for now, if it were the home being estimated
    miles: float | None
    weight: float  # an estimate's weights add up to 1


@dataclass(frozen=True, slots=True)
class Estimate:
    """What earlier sales say that a home is worth."""

    value: int | None  # the weighted mean of the comps' adjusted prices
    low: int | None  # low to high holds the price four times in five
    high: int | None
    reason: str  # what it rests on or, with no value, why there is none
    comps: tuple[Comp, ...] = ()
    factors: tuple[ValueFactor, ...] = ()  # they lead from the comps' prices to the value
    caution: str | None = None  # what a reader must know first, such as that the sales are old
    remedy: str | None = None  # with no value, what an operator can do; never for a household


@dataclass(frozen=True, slots=True)
class LikelyPrice:
    """What a home will probably sell for, going by its ask."""

    price: int
    low: int
    high: int
    sales: int  # how many it goes by. With none, the price is the ask and the range is assumed
    reason: str


@dataclass(frozen=True, slots=True)
class Backtest:
    """How both prices did on sales that they had not seen."""

    sales: int  # how many were estimated
    median_error: float | None  # a share of the price: 0.07 is 7%
    range_coverage: float | None  # the share of prices that fell inside the 80% range
    declined: int  # how many more got no estimate
    reason: str | None  # the most common cause of that, and its remedy
    caution: str | None  # why today's estimates will do worse
    likely_sales: int  # the same three figures for the likely price, where sales show their asks
    likely_median_error: float | None
    likely_range_coverage: float | None


def days_step(home: Home) -> int:
    """Give the last of DAY_STEPS that it has been listed for. Likely prices move only at these."""
    return max(step for step in DAY_STEPS if step <= (home.days_listed or 0))


def rounded(dollars: float) -> int:
    return int(round(dollars, -2))


def period(first: date, last: date) -> str:
    """Such as "from Mar 2024 to Feb 2025", or "in Mar 2024"."""
    start = f"{first:%b %Y}"
    end = f"{last:%b %Y}"
    return f"in {start}" if start == end else f"from {start} to {end}"
