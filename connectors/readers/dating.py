"""The day on which a file was downloaded, from its rows, its title or its name."""

import re
from collections import defaultdict
from collections.abc import Iterable
from datetime import date, timedelta

from connectors.readers.dates import Order, parse_date
from connectors.readers.table import Table
from connectors.records import Listing

_STATED = re.compile(
    r"\b(?:as of|(?:exported|generated|downloaded|printed)(?: on)?):?\s+"
    r"(\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}|[a-z]{3,9}\.? \d{1,2},? \d{4}|\d{1,2} [a-z]{3,9} \d{4})",
    re.IGNORECASE,
)
_IN_NAME = re.compile(r"(?<!\d)(20\d\d)([-_.]?)(\d\d)\2(\d\d)(?!\d)")
_DATING = ("days_on_market", "status", "list_date", "sale_date", "last_sale_date")
_AGREEING_DATES = 3
_AGREEING_SHARE = 0.8


def date_in_title(text: str, order: Order | None) -> date | None:
    """Read the date of a title such as "Sales File as of 9/14/2016"."""
    try:
        return parse_date(match[1], order) if (match := _STATED.search(text)) else None
    except ValueError:
        return None


def date_in_name(name: str) -> date | None:
    """Read the one date in a file's name. Two are a range of sales, and not when it was saved."""
    try:
        ((year, _, month, day),) = _IN_NAME.findall(name)
        return date(int(year), int(month), int(day))
    except ValueError:
        return None


def day_counted_to(table: Table) -> date | None:
    """Find the one day that the rows' days on the market count up to, if there is one.

    They run from the listing of a home for sale and, at Redfin and Zillow, from the sale of any
    other. Counts that mean something else end on scattered days. The newest sale is no evidence,
    since old sales can be downloaded today.
    """
    if "days_on_market" not in table.values:
        return None
    starts: dict[date, list[date]] = defaultdict(list)
    for _, row in table.rows(_DATING):
        days = row["days_on_market"]
        if row.get("status") in ("sold", "off_market") or "list_date" not in row:
            start = row.get("sale_date") or row.get("last_sale_date")
        else:
            start = row.get("list_date")
        if start and days is not None and days >= 0:
            starts[start + timedelta(days)].append(start)
    if not starts:
        return None
    day = max(starts, key=lambda end: len(starts[end]))
    # Each home's count turns over at its own hour.
    agreeing = sum(len(starts[end]) for end in starts if abs((end - day).days) <= 1)
    enough = agreeing >= _AGREEING_SHARE * sum(map(len, starts.values()))
    return day if enough and len(set(starts[day])) >= _AGREEING_DATES else None


def first_open_house(homes: Iterable[Listing]) -> date | None:
    """Find the day of the earliest open house."""
    days = [
        date.fromisoformat(home.open_houses[0].starts[:10]) for home in homes if home.open_houses
    ]
    return min(days, default=None)
