"""An estimate and its explanation."""

from dataclasses import dataclass

from agents.market.homes import Home


@dataclass(frozen=True, slots=True)
class Comp:
    home: Home
    adjusted_price: int  # what it would fetch now, were it the home being estimated
    miles: float | None
    weight: float  # an estimate's weights add up to 1


@dataclass(frozen=True, slots=True)
class Factor:
    """One way in which a home differs from its comps. Together they lead from the comps' prices to the value."""

    label: str
    dollars: int


@dataclass(frozen=True, slots=True)
class Estimate:
    value: int | None  # the weighted mean of the comps' adjusted prices
    low: int | None  # low to high holds the price four times in five
    high: int | None
    reason: str  # the basis; or, with no value, the cause and the remedy
    comps: tuple[Comp, ...] = ()
    factors: tuple[Factor, ...] = ()
