"""What a home would cost each month and at closing, and which parts of that are assumed."""

from dataclasses import dataclass

from agents.board.entry import Entry
from agents.board.phrases import money
from connectors.records import MortgageRate

ASSUMED_DOWN_PERCENT = 20
ASSUMED_RATE = 6.5
ASSUMED_YEARS = 30
ASSUMED_TAX_RATE = 1.1
ASSUMED_INSURANCE_PERCENT = 0.35
ASSUMED_MORTGAGE_INSURANCE = 0.5
ASSUMED_CLOSING_PERCENT = 3
UNINSURED_DOWN_PERCENT = 20  # lenders ask for mortgage insurance with less down than this
CASH_IN_BRIEF = (
    "Cash to close is the down payment plus closing costs, which are assumed to be "
    f"{ASSUMED_CLOSING_PERCENT}% of the ask."
)


@dataclass(frozen=True, slots=True)
class Financing:
    """How a household would pay. A figure that is None is assumed."""

    down: int | None = None  # dollars
    rate: float | None = None  # percent a year
    years: int | None = None
    tax_rate: float | None = None  # percent of the price a year; it overrides a listing's own tax
    insurance: int | None = None  # dollars a year
    mortgage_insurance: float | None = None  # percent of the loan a year
    down_percent: float | None = None  # of the price, in place of `down`

    @property
    def has_down(self) -> bool:
        return self.down is not None or self.down_percent is not None


@dataclass(frozen=True, slots=True)
class MonthlyCost:
    total: int
    loan: int  # principal and interest
    tax: int
    insurance: int
    mortgage_insurance: int
    hoa: int | None  # None where it is not stated, and so not in the total
    assumed: tuple[str, ...]  # in few words, such as "20% down"
    basis: str  # one sentence on where each figure comes from


@dataclass(frozen=True, slots=True)
class CashToClose:
    total: int
    down: int
    closing_costs: int  # always assumed
    basis: str  # in sentences, with both figures


def cash_to_close(home: Entry, financing: Financing) -> CashToClose | None:
    """Add the down payment to assumed closing costs, for a purchase at the ask."""
    if not home.ask:
        return None
    down = round(min(_down(home.ask, financing), home.ask))
    closing_costs = round(home.ask * ASSUMED_CLOSING_PERCENT / 100)
    share = "" if financing.has_down else f" (assumed: {ASSUMED_DOWN_PERCENT}%)"
    basis = (
        f"At the ask, that is {money(down)} down{share} and {money(closing_costs)} in closing costs "
        f"(assumed: {ASSUMED_CLOSING_PERCENT}% of the price). They vary by state and lender, so go "
        "by your lender's Loan Estimate."
    )
    return CashToClose(down + closing_costs, down, closing_costs, basis)


def monthly_total(
    home: Entry, financing: Financing, market_rate: MortgageRate | None
) -> int | None:
    """Add up principal, interest, tax, insurance and HOA. A home with no ask has no total."""
    if not home.ask:
        return None
    return sum(_parts(home, home.ask, financing, market_rate)) + (home.hoa or 0)


def monthly_cost(
    home: Entry, financing: Financing, market_rate: MortgageRate | None
) -> MonthlyCost | None:
    """Itemize the monthly total, and say what it assumes."""
    if not home.ask:
        return None
    parts = _parts(home, home.ask, financing, market_rate)
    total = sum(parts) + (home.hoa or 0)
    basis = "; ".join(terms(financing, market_rate, home))
    assumed = _assumed(home, financing, market_rate)
    sentences = filter(None, [f"Based on {basis}.", left_out(home)])
    return MonthlyCost(total, *parts, home.hoa, assumed, " ".join(sentences))


def left_out(home: Entry) -> str | None:
    """Name a large monthly cost that such a home often has, and that its listing does not give."""
    if home.type != "manufactured":
        return None
    return "A manufactured home in a park also pays rent for its space, which is not counted here."


def _assumed(
    home: Entry, financing: Financing, market_rate: MortgageRate | None
) -> tuple[str, ...]:
    whose = f" ({_average(market_rate)})" if market_rate else ""
    given = {
        f"{ASSUMED_DOWN_PERCENT}% down": financing.has_down or None,
        f"{_rate(financing, market_rate):g}% interest{whose}": financing.rate,
        f"{ASSUMED_YEARS} years": financing.years,
        f"{ASSUMED_TAX_RATE:g}% tax": home.tax or financing.tax_rate,
        f"{ASSUMED_INSURANCE_PERCENT:g}% insurance": financing.insurance,
    }
    if _is_insured(home.ask, financing):
        given[f"{ASSUMED_MORTGAGE_INSURANCE:g}% mortgage insurance"] = financing.mortgage_insurance
    return tuple(assumption for assumption, figure in given.items() if figure is None)


def terms(
    financing: Financing, market_rate: MortgageRate | None, home: Entry | None = None
) -> list[str]:
    """Put each term into words, marking those that the household did not give."""
    down = f"{ASSUMED_DOWN_PERCENT}% down (assumed)"
    if financing.down is not None:
        down = f"{money(financing.down)} down"
    elif financing.down_percent is not None:
        down = f"{financing.down_percent:g}% down"
        if home and home.ask:
            down += f", which is {money(round(_down(home.ask, financing)))}"

    rate = f"{_rate(financing, market_rate):g}% interest"
    if financing.rate is None:
        rate += f" (assumed: {_average(market_rate)})" if market_rate else " (assumed)"

    years = f"{financing.years} years" if financing.years else f"{ASSUMED_YEARS} years (assumed)"

    tax = f"tax at {ASSUMED_TAX_RATE:g}% of the price (assumed)"
    if financing.tax_rate is not None:
        tax = f"tax at {financing.tax_rate:g}% of the price"
    elif home and home.tax:
        tax = f"its listed tax of {money(home.tax)} a year, which a sale can change"

    insurance = f"insurance at {ASSUMED_INSURANCE_PERCENT:g}% of the price (assumed)"
    if financing.insurance is not None:
        insurance = f"insurance of {money(financing.insurance)} a year"

    found = [down, rate, years, tax, insurance]
    if home and home.hoa is None:
        found.append("no HOA fee, since none is stated")
    if _is_insured(home.ask, financing) if home else _may_be_insured(financing):
        found.append(_mortgage_insurance_term(financing))
    return found


def _mortgage_insurance_term(financing: Financing) -> str:
    if financing.mortgage_insurance == 0:
        return "no mortgage insurance"
    assumed = " (assumed)" if financing.mortgage_insurance is None else ""
    return (
        f"under {UNINSURED_DOWN_PERCENT}% down, mortgage insurance at "
        f"{_mortgage_insurance_rate(financing):g}% of the loan{assumed}"
    )


def _down(price: int, financing: Financing) -> float:
    if financing.down is not None:
        return financing.down
    percent = ASSUMED_DOWN_PERCENT if financing.down_percent is None else financing.down_percent
    return price * percent / 100


def _is_insured(price: int | None, financing: Financing) -> bool:
    if not price:
        return False
    if financing.down is None:
        return _may_be_insured(financing)
    return 100 * financing.down < UNINSURED_DOWN_PERCENT * price


def _may_be_insured(financing: Financing) -> bool:
    """Say whether a home at some price would need mortgage insurance."""
    if financing.down_percent is None:
        return financing.down is not None
    return financing.down_percent < UNINSURED_DOWN_PERCENT


def _mortgage_insurance_rate(financing: Financing) -> float:
    if financing.mortgage_insurance is None:
        return ASSUMED_MORTGAGE_INSURANCE
    return financing.mortgage_insurance


def _rate(financing: Financing, market_rate: MortgageRate | None) -> float:
    if financing.rate is not None:
        return financing.rate
    return market_rate.percent if market_rate else ASSUMED_RATE


def _average(rate: MortgageRate) -> str:
    return f"{rate.credit}'s national average of {rate.as_of:%B} {rate.as_of.day}"


def _parts(
    home: Entry, price: int, financing: Financing, market_rate: MortgageRate | None
) -> tuple[int, int, int, int]:
    """Work out the monthly loan payment, tax, home insurance and mortgage insurance."""
    borrowed = max(price - _down(price, financing), 0)
    months = 12 * (financing.years or ASSUMED_YEARS)
    interest = _rate(financing, market_rate) / 1200
    discounted = 1 - (1 + interest) ** -months
    loan = borrowed * interest / discounted if discounted else borrowed / months

    tax = home.tax or price * ASSUMED_TAX_RATE / 100
    if financing.tax_rate is not None:
        tax = price * financing.tax_rate / 100

    insurance: float | None = financing.insurance
    if insurance is None:
        insurance = price * ASSUMED_INSURANCE_PERCENT / 100

    premium = 0.0
    if _is_insured(price, financing):
        premium = borrowed * _mortgage_insurance_rate(financing) / 100
    return round(loan), round(tax / 12), round(insurance / 12), round(premium / 12)
