"""Numbers, dates and tables, as the pages write them."""

from collections.abc import Iterable, Sequence
from datetime import date

from agents.board.phrases import SQFT_PER_ACRE
from brain.wiki.text import count

TYPES = {
    "house": "house",
    "condo": "condo",
    "townhouse": "townhouse",
    "multi_family": "multi-family home",
    "manufactured": "manufactured home",
}


def money(dollars: float) -> str:
    """Round to three figures, since no median or effect here is known more closely."""
    amount = abs(dollars)
    if amount >= 1000:
        amount = float(f"{amount:.3g}")
    return f"${amount:,.0f}"


def rough_money(dollars: float) -> str:
    return money(float(f"{dollars:.2g}"))


def signed_money(dollars: float) -> str:
    return ("−" if dollars < 0 else "+") + rough_money(dollars)


def percent(share: float) -> str:
    size = abs(share)
    return f"{size:.1%}" if 0.0005 <= size < 0.0995 else f"{size:.0%}"


def signed_percent(share: float) -> str:
    if abs(share) < 0.0005:
        return percent(share)
    return ("−" if share < 0 else "+") + percent(share)


def lot(sqft: float) -> str:
    if sqft >= SQFT_PER_ACRE:
        return f"{sqft / SQFT_PER_ACRE:,.1f} acres"
    return f"{round(sqft, -2):,.0f} sq ft"


def day(ordinal: float) -> str:
    on = date.fromordinal(int(ordinal))
    return f"{on:%b} {on.day}, {on.year}"


def month(ordinal: float) -> str:
    return f"{date.fromordinal(int(ordinal)):%b %Y}"


def period(first: float, last: float) -> str:
    if month(first) == month(last):
        return f"in {month(first)}"
    return f"from {month(first)} to {month(last)}"


def capitalized(text: str) -> str:
    """Raise the first letter and, unlike `str.capitalize`, leave the names in it alone."""
    return text[:1].upper() + text[1:]


def series(items: Sequence[str], joint: str = "and") -> str:
    return f" {joint} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def sentences(*parts: str) -> str:
    return " ".join(part for part in parts if part)


def bar(value: float, longest: float) -> str:
    return "█" * round(16 * value / longest)


def table(
    header: Sequence[str], rows: Iterable[Sequence[str]], *, text: Sequence[int] = (0,)
) -> str:
    """Lay out a table, or nothing if it has no rows. Columns not in `text` are set right."""
    body = list(rows)
    rule = ["---" if column in text else "--:" for column in range(len(header))]
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, rule, *body]) if body else ""


def bullets(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in items if item)


def blocks(*parts: str) -> str:
    return "\n\n".join(part for part in parts if part)


def section(title: str, *parts: str) -> str:
    """Put a heading over these parts, or return nothing if all are empty."""
    return blocks(f"## {title}", *parts) if any(parts) else ""


def ends(ranked: Sequence[str], each: int) -> list[str]:
    """Return the first and last few."""
    return [*ranked] if len(ranked) <= 2 * each else [*ranked[:each], *ranked[-each:]]


def undated(homes: int) -> str:
    """Say how many sold homes the figures leave out, if any."""
    if not homes:
        return ""
    return f"These figures leave out {count(homes, 'home')} marked sold with no date or no price."
