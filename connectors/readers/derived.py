"""The fields that a file spreads over several columns, or states in some other way."""

from collections import Counter
from datetime import date, timedelta
from typing import Any

from connectors.readers import layouts
from connectors.readers.addresses import split_town
from connectors.readers.coordinates import drop_shared_points
from connectors.readers.dating import day_counted_to
from connectors.readers.fields import PRICES
from connectors.readers.layouts import Layout
from connectors.readers.table import BY_MONTH, Table, counted
from connectors.readers.words import NotAHome, type_of

# In these, a sold row's days on the market are how long it took to sell.
_TIMED_TO_SALE = (layouts.MLS, layouts.RESO, layouts.PLAIN)
_ATTACHED = ("condo", "townhouse")
# Any of these can give a home's address away.
_REVEALING = ("address", "street_name", "unit", "lat", "lon", "parcel", "url", "description")
_BATHS = ("baths", "full_baths", "three_quarter_baths")
_MANY_ZERO_FEES = 5
_DETACHED = ("house", "multi_family", "land")


def add_derived(table: Table, layout: Layout) -> None:
    """Work out those fields, and add them to the table."""
    fields = table.values.keys()
    if layout is layouts.NEW_YORK and "parcel" not in fields:
        table.values["parcel"] = [_new_york_parcel(row) for _, row in table.rows()]
    if layout is layouts.REDFIN and fields >= {"hoa", "type", "status"}:
        _add_redfin_no_hoa(table)
    if "hoa" in fields and fields & {"type", "subtype"}:
        _drop_false_zero_fees(table)
    if "sale_year" in fields and "sale_date" not in fields:
        _add_sale_dates(table)
    if "use" in fields and "building_class" not in fields and fields & PRICES:
        _add_types_of_use(table)
    if layout in _TIMED_TO_SALE and fields >= {"sale_date", "days_on_market"}:
        _add_waits(table)
    if not layout.fixed_names and fields >= {"price", "sale_price", "status"}:
        _read_price_as_ask(table)
    if "baths" in fields:
        _count_half_baths(table)
    if "city" in fields:
        _split_towns(table)
    drop_shared_points(table)
    if "may_show_address" in fields:
        _hide_addresses(table)


def _read_price_as_ask(table: Table) -> None:
    """Read a price as the ask, where the sold rows show that it is not what was paid."""
    values = table.values
    rows = zip(values["status"], values["price"], values["sale_price"], strict=True)
    differ = (price != paid for status, price, paid in rows if status == "sold" and price and paid)
    if "ask" not in values and any(differ):
        values["ask"] = values.pop("price")


def _count_half_baths(table: Table) -> None:
    """Read an MLS's 2.1 as two baths and a half, and add half baths that have their own column."""
    baths = table.values["baths"]
    distinct = set(filter(None, baths))
    tenths = {round(10 * (number % 1), 2) for number in distinct}
    if 1 in tenths and tenths <= {0, 1, 2, 3, 4}:
        counts = {number: number // 1 + round(10 * (number % 1)) / 2 for number in distinct}
        table.values["baths"] = [counts.get(number, number) for number in baths]
        table.warnings.append("Baths are read as full.half, so 2.1 is two and a half.")
    if tenths == {0} and "full_baths" in table.values and "half_baths" not in table.values:
        table.values["half_baths"] = [_baths_not_full(row) for _, row in table.rows(_BATHS)]
    halves = table.values.get("half_baths", ())
    if tenths != {0} or "full_baths" in table.values or not any(halves):
        return
    # No home has only half baths, so a count that is no higher than they are leaves them out.
    if any(whole and half and whole <= half for whole, half in zip(baths, halves, strict=True)):
        table.values["full_baths"] = table.values.pop("baths")
    else:
        table.warnings.append(
            "The count of baths is taken to include the half baths. "
            "If it is of full baths alone, name its column with --map full_baths=COLUMN."
        )


def _baths_not_full(row: dict[str, Any]) -> float | None:
    """Find the half baths that a total in whole numbers counts beyond the full ones."""
    if row["baths"] is None or row["full_baths"] is None:
        return None
    others: float = row["baths"] - row["full_baths"] - (row.get("three_quarter_baths") or 0)
    return max(others, 0)


def _split_towns(table: Table) -> None:
    """Read a town such as "Boston, MA" as a town and a state."""
    values = table.values
    places = {town: place for town in set(values["city"]) if town and (place := split_town(town))}
    if not places:
        return
    for field in ("state", "zip"):
        stated = values.get(field) or [None] * len(table.numbers)
        values[field] = [
            value or (getattr(places[town], field) if town in places else None)
            for value, town in zip(stated, values["city"], strict=True)
        ]
    values["city"] = [places[town].city if town in places else town for town in values["city"]]


def _add_waits(table: Table) -> None:
    """Count each sale's days on the market back from its date, for rows with no listing date."""
    if day_counted_to(table):  # a copy of a Redfin or Zillow file, which counts from the sale
        return
    pairs = zip(table.values["sale_date"], table.values["days_on_market"], strict=True)
    table.values["wait_began"] = [
        sold_on - timedelta(days) if sold_on and days is not None and days >= 0 else None
        for sold_on, days in pairs
    ]


def _hide_addresses(table: Table) -> None:
    """Honor the sellers who have opted out of having their address shown."""
    hidden = [at for at, shown in enumerate(table.values["may_show_address"]) if shown is False]
    for field in table.values.keys() & _REVEALING:
        for at in hidden:
            table.values[field][at] = None


def _new_york_parcel(row: dict[str, Any]) -> str | None:
    if not (row.get("borough") and row.get("block") and row.get("lot")):
        return None
    return f"{row['borough']}{row['block']:0>5}{row['lot']:0>4}"


def _add_redfin_no_hoa(table: Table) -> None:
    """Read a blank fee as none, where the download shows that its MLS reports fees.

    Redfin never writes 0, so a blank is either no HOA or no information. It is no information on a
    condo or a townhouse, and on a public record, which has no status.
    """
    listed = [row for _, row in table.rows() if row["status"]]
    attached = Counter(bool(row["hoa"]) for row in listed if row["type"] in _ATTACHED)
    if attached[False] > attached[True] or not any(row["hoa"] for row in listed):
        return
    table.values["has_hoa"] = [
        not (row["status"] and row["type"] in _DETACHED) for _, row in table.rows()
    ]


def _drop_false_zero_fees(table: Table) -> None:
    """Read a fee of 0 as not stated, where it cannot mean that there is no HOA.

    A condo always has an association. If many condos and townhouses show 0, the file writes that
    for a blank, on its houses too.
    """
    fees = table.values["hoa"]
    kind_columns = [table.values[field] for field in table.values.keys() & {"type", "subtype"}]
    kinds = list(map(set, zip(*kind_columns, strict=True)))
    attached = [
        fee for fee, kind in zip(fees, kinds, strict=True) if not kind.isdisjoint(_ATTACHED)
    ]
    zeros = attached.count(0)
    zero_is_blank = zeros >= _MANY_ZERO_FEES and zeros > len(attached) / 3
    table.values["hoa"] = [
        None if fee == 0 and (zero_is_blank or "condo" in kind) else fee
        for fee, kind in zip(fees, kinds, strict=True)
    ]
    if zero_is_blank:
        table.warnings.append(
            f"The HOA fee is 0 for {zeros:,} of {len(attached):,} condos and townhouses, so in "
            "this file 0 is read as not stated."
        )


def _add_sale_dates(table: Table) -> None:
    table.values["sale_date"] = [_sale_date(row) for _, row in table.rows()]
    if "sale_month" in table.values and "sale_day" not in table.values:
        table.warnings.append(BY_MONTH)


def _sale_date(row: dict[str, Any]) -> date | None:
    try:
        return date(row["sale_year"], row["sale_month"], row.get("sale_day") or 15)
    except (KeyError, TypeError, ValueError):
        return None


def _add_types_of_use(table: Table) -> None:
    """Take the type of home from an assessor's land use."""
    uses = Counter(filter(None, table.values["use"]))
    types = {}
    for use in uses:
        try:
            types[use] = type_of(use)
        except ValueError:
            continue
    unknown = [use for use in uses if use not in types]
    unknown_rows = sum(uses[use] for use in unknown)
    # Where the words for homes are understood, what is left is the long list of other buildings.
    others_are_not_homes = unknown_rows < uses.total() / 2
    table.values["type_of_use"] = [
        NotAHome.UNKNOWN_USE
        if others_are_not_homes and row["use"] and row["use"] not in types and not row.get("beds")
        else types.get(row["use"])
        for _, row in table.rows()
    ]
    if unknown and "type" not in table.values:
        examples = ", ".join(repr(use[:40]) for use in unknown[:5])
        table.warnings.append(
            f"The land use on {counted(unknown_rows, 'row')} is not a known type of home "
            f"({examples}). If these are codes, add a column named type, with words such as "
            "house, condo, land and commercial."
        )
