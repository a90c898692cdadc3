"""Transfers whose price is not what one home fetched on the open market."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import date
from typing import Any

from connectors.records import HomeType, Listing

NOMINAL = 1_000
TOO_LITTLE_FOR_A_HOME = 10_000  # since 1990; land can cost less
NOT_YET_BUILT = "a sale before this home was built"
_HIGHEST_RENT = 5  # a month, for a square foot


def is_too_low_an_ask(ask: int, kind: HomeType | None, sqft: int | None) -> bool:
    """Tell a rent or a placeholder from what a home could be sold for."""
    if kind == "land":
        return ask < NOMINAL
    return ask < max(TOO_LITTLE_FOR_A_HOME, _HIGHEST_RENT * (sqft or 0))


def price_caveat(home: Listing, sold_on: date, price: int) -> str | None:
    if price < NOMINAL or (
        price < TOO_LITTLE_FOR_A_HOME and sold_on.year >= 1990 and home.type != "land"
    ):
        return "a nominal price"
    # A new home can close in the year before the one that the assessor gives it.
    if home.type != "land" and (home.year_built or 0) > sold_on.year + 1:
        return NOT_YET_BUILT
    return None


def shared_deeds(rows: Iterable[tuple[int, Mapping[str, Any]]]) -> dict[int, str]:
    """Give a caveat to each row whose price is that of a deed over several parcels.

    Rows that will be skipped count too: a house sold with a shop carries the price of both.
    """
    deeds: dict[tuple[date, int, str], dict[int, str]] = defaultdict(dict)
    for number, row in rows:
        sold_on = row.get("sale_date") or row.get("last_sale_date")
        price = row.get("sale_price") or row.get("price") or row.get("last_sale_price")
        parcel = row.get("parcel") or row.get("id") or row.get("address")
        if sold_on and price and parcel:
            deed = row.get("deed") or ""
            if not deed.strip("0:/- "):
                # Round prices often coincide, so with no deed to go by those must be of
                # neighbors, whose numbers differ only at the end.
                deed = parcel[:-4] if price % 1_000 == 0 and price < 5_000_000 else ""
            deeds[sold_on, price, deed][number] = parcel
    return {
        number: f"one price for {count} parcels"
        for parcels in deeds.values()
        if (count := len(set(parcels.values()))) > 1
        for number in parcels
    }
