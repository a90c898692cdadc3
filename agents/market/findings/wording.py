"""Numbers, dates and tables, as the pages write them."""

from collections.abc import Iterable, Sequence
from datetime import date

from agents.market.comps.factors import ACRE

TYPES = {
    "house": "house",
    "condo": "condo",
    "townhouse": "townhouse",
    "multi_family": "multi-family home",
    "manufactured": "manufactured home",
}


def money(dollars: float) -> str:
    """To three figures, since no median or effect here is known more closely."""
    return f"${float(f'{abs(dollars):.3g}') if abs(dollars) >= 1000 else abs(dollars):,.0f}"


def rough_money(dollars: float) -> str:
    return money(float(f"{dollars:.2g}"))


def signed_money(dollars: float) -> str:
    return ("−" if dollars < 0 else "+") + rough_money(dollars)


def percent(share: float) -> str:
    return (
        f"{abs(share):.0%}" if abs(share) >= 0.0995 or abs(share) < 0.0005 else f"{abs(share):.1%}"
    )


def signed_percent(share: float) -> str:
    return ("" if abs(share) < 0.0005 else "−" if share < 0 else "+") + percent(share)


def lot(sqft: float) -> str:
    return f"{sqft / ACRE:,.1f} acres" if sqft >= ACRE else f"{round(sqft, -2):,.0f} sq ft"


def month(day: float) -> str:
    return f"{date.fromordinal(int(day)):%b %Y}"


def period(first: float, last: float) -> str:
    return (
        f"in {month(first)}"
        if month(first) == month(last)
        else f"from {month(first)} to {month(last)}"
    )


def series(items: Sequence[str], joint: str = "and") -> str:
    return f" {joint} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def bar(value: float, longest: float) -> str:
    return "█" * round(16 * value / longest)


def table(
    header: Sequence[str], rows: Iterable[Sequence[str]], *, text: Sequence[int] = (0,)
) -> str:
    """Nothing, if there are no rows. Columns are set to the right, except those in `text`."""
    body = list(rows)
    rule = ["---" if column in text else "--:" for column in range(len(header))]
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, rule, *body]) if body else ""


def bullets(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in items if item)


def blocks(*parts: str) -> str:
    return "\n\n".join(part for part in parts if part)


def section(title: str, *parts: str) -> str:
    """Nothing, if it has nothing to say."""
    return blocks(f"## {title}", *parts) if any(parts) else ""


def ends(ranked: Sequence[str], each: int) -> list[str]:
    """The first and last few."""
    return [*ranked] if len(ranked) <= 2 * each else [*ranked[:each], *ranked[-each:]]
