"""The market's headline figures, for its read and the console's plots."""

from bisect import bisect_right
from collections.abc import Sequence
from datetime import date
from itertools import groupby
from statistics import median
from typing import Any

from agents.market.comps.columns import LOWEST_PRICE, in_order
from agents.market.homes import Home

_RECENT_DAYS = 90
_FEWEST = 20


def tiles(sales: Sequence[Home], listings: Sequence[Home]) -> dict[str, Any]:
    """JSON-ready; whatever cannot be measured is None. Counts include land; medians leave it out, unless it is all.

    `recent` is the last 90 days of sales. `change` compares its medians with the same days a year before, as shares
    (0.05 is 5% up). `months` has only the months with a sale.
    """
    sold = in_order(sales)
    dates = [home.sold_on for home in sold if home.sold_on]
    for_sale = [home for home in listings if home.status == "for_sale"]
    recent = change = None
    if sold:
        last = dates[-1].toordinal()

        def window(end: int) -> dict[str, Any]:
            first, stop = (
                bisect_right(dates, day, key=date.toordinal) for day in (end - _RECENT_DAYS, end)
            )
            return _figures(sold[first:stop])

        recent = window(last)
        before = window(last - 365)
        covered = dates[0].toordinal() <= last - 365 - _RECENT_DAYS + 30
        if (
            covered
            and recent["count"] >= _FEWEST
            and before["count"] >= max(_FEWEST, recent["count"] / 4)
        ):
            # Not the count, which an incomplete last month would turn into a slump.
            pairs = {
                name: (recent[name], before[name]) for name in ("median_price", "median_per_sqft")
            }
            change = {
                name: round(now / was - 1, 4) if now and was else None
                for name, (now, was) in pairs.items()
            }
    months = []
    for (year, month), rows in groupby(
        range(len(sold)), key=lambda row: (dates[row].year, dates[row].month)
    ):
        homes = [sold[row] for row in rows]
        price = _median([home.price for home in _built(homes) if home.price])
        months.append(
            {"month": f"{year:04d}-{month:02d}", "sales": len(homes), "median_price": price}
        )
    return {
        "for_sale": len(for_sale),
        "median_ask": _median(
            [home.ask for home in _built(for_sale) if home.ask and home.ask >= LOWEST_PRICE]
        ),
        "sales": len(sold),
        "first_sale": dates[0].isoformat() if sold else None,
        "last_sale": dates[-1].isoformat() if sold else None,
        "recent": recent or _figures([]),
        "change": change,
        "months": months,
    }


def _figures(sales: list[Home]) -> dict[str, Any]:
    homes = _built(sales)
    return {
        "count": len(sales),
        "median_price": _median([home.price for home in homes if home.price]),
        "median_per_sqft": _median(
            [h.price / h.sqft for h in homes if h.price and h.sqft and h.type != "land"]
        ),
    }


def _built(homes: list[Home]) -> list[Home]:
    return [home for home in homes if home.type != "land"] or homes


def _median(values: Sequence[float]) -> int | None:
    return round(median(values)) if values else None
