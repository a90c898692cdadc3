"""A Sheet as an Export: its layout is recognised, its rows are read, and what was left out is accounted for."""

import re
from collections import defaultdict
from collections.abc import Mapping, Set
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from itertools import chain, islice
from statistics import median

from connectors.errors import UnreadableFile
from connectors.readers import Export, layouts
from connectors.readers.columns import PRICES, check_columns, choose_columns
from connectors.readers.embedded import events_in, monthly_fee
from connectors.readers.fields import plain_name
from connectors.readers.history import Event, event_of, replay, with_history
from connectors.readers.homes import Rules, Skip, key_of, read_home, read_parcel
from connectors.readers.layouts import Layout
from connectors.readers.sheet import Sheet
from connectors.readers.table import Row, Table, counted, read_table
from connectors.readers.transfers import shared_deeds
from connectors.readers.values import Order, date_in_title
from connectors.records import Harvest, Listing, Parcel, Sale, Skipped

_REDFIN_CAP = 350
_ORDERS: dict[str, Order] = {"mdy": "mdy", "dmy": "dmy"}


@dataclass(slots=True)
class _Found:
    listings: list[Listing] = field(default_factory=list)
    sales: dict[tuple[object, ...], Sale] = field(default_factory=dict)
    parcels: dict[str, Parcel] = field(default_factory=dict)
    skipped: list[Skipped] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def add(self, home: Listing, sales: list[Sale]) -> None:
        before = len(self.sales)
        for sale in sales:
            self.sales.setdefault((sale.listing, sale.sold_on, sale.price), sale)
        if sales and home.status == "sold" and len(self.sales) == before:
            raise Skip("repeats an earlier row's sale")
        self.listings.append(home)


def read_sheet(sheet: Sheet, mapping: Mapping[str, str], *, checked: bool = True) -> Export:
    """`checked` refuses a sheet with no rows, or with columns that would be misread."""
    mapping = {name.strip().lower().replace("-", "_"): column for name, column in mapping.items()}
    order = mapping.pop("dates", None)
    if order is not None and order.lower() not in _ORDERS:
        raise UnreadableFile(f"--map dates={order} is not an order. Give dates=mdy or dates=dmy.")
    layout = layouts.recognise({plain_name(name) for name in sheet.header})
    columns = choose_columns(sheet.header, layout, mapping)
    sample = list(islice(sheet.rows, 200))
    if checked:
        if sheet.header:
            check_columns(sheet.header, [cells for _, cells in sample], layout, columns, mapping)
        if not sample:
            why = (
                f" (row {sheet.skipped[0].row}: {sheet.skipped[0].reason})" if sheet.skipped else ""
            )
            raise UnreadableFile(f"It has no rows of homes{why}. Download or export it again.")
    assumed = _ORDERS[order.lower()] if order else layout.dates
    table = read_table(chain(sample, sheet.rows), sheet.header, columns, assumed, fixed=bool(order))
    _complete(table, layout)
    if "lot_size" in columns and "lot_units" not in columns:
        _check_lots(table, sheet.header[columns["lot_size"]])

    format = _format(layout, table.values.keys())
    found = _Found(skipped=list(sheet.skipped), warnings=sheet.warnings + table.warnings)
    if layout is layouts.ZILLOW_HISTORY:
        _read_histories(table, found)
    elif format == "assessor-parcels":
        _read_parcels(table, found)
    else:
        _read_homes(table, Rules.of(format, table.values.keys()), found)
    rows = len(table.numbers) + len(sheet.skipped)
    if layout is layouts.REDFIN:
        found.warnings += _redfin_warnings(rows, sheet.notes)

    observed = max(filter(None, table.values.get("observed_on", ())), default=None)
    harvest = Harvest(
        listings=tuple(found.listings),
        sales=tuple(found.sales.values()),
        parcels=tuple(found.parcels.values()),
        skipped=tuple(sorted(found.skipped, key=lambda skip: skip.row)),
        warnings=tuple(found.warnings),
    )
    return Export(
        format, rows, observed or date_in_title(" ".join(sheet.notes), table.order), harvest
    )


def _format(layout: Layout, fields: Set[str]) -> str:
    if layout not in (layouts.PLAIN, layouts.VIRGINIA):
        return layout.format
    if "parcel" not in fields or fields & {"status", "ask", "list_date"}:
        return "plain"
    if not fields & PRICES:
        return "assessor-parcels"
    return "assessor-sales" if fields & {"sale_date", "last_sale_date"} else "plain"


def _complete(table: Table, layout: Layout) -> None:
    """Add the fields that a layout spreads over several columns, or hides inside one."""
    values = table.values
    if (
        layout is layouts.NEW_YORK
        and "parcel" not in values
        and values.keys() >= {"borough", "block", "lot"}
    ):
        parts = zip(values["borough"], values["block"], values["lot"], strict=True)
        values["parcel"] = [
            f"{part[0]}{part[1]:0>5}{part[2]:0>4}" if all(part) else None for part in parts
        ]
    if "hoa_details" in values:
        fees = values.get("hoa") or [None] * len(table.numbers)
        values["hoa"] = [
            fee or monthly_fee(cell) for fee, cell in zip(fees, values["hoa_details"], strict=True)
        ]


def _check_lots(table: Table, name: str) -> None:
    sizes = [size for size in table.values["lot_size"] if size]
    if sizes and median(sizes) < 100:
        raise UnreadableFile(
            f"The lots in {name!r} are too small to be square feet. If they are acres, give --map acres={name!r}."
        )
    if small := sum(size < 100 for size in sizes):
        table.warnings.append(
            f"{name} was left empty on {counted(small, 'row')} with under 100 square feet."
        )


def _read_homes(table: Table, rules: Rules, found: _Found) -> None:
    caveats = shared_deeds(table) if rules.assessor or "deed" in table.values else {}
    with_parcels = rules.assessor and bool(table.values.keys() & {"use", "zoning", "assessed"})
    incomplete = []
    tomorrow = date.today() + timedelta(1)
    for number, row in table.rows():
        try:
            if with_parcels and row.get("parcel"):
                found.parcels.setdefault(row["parcel"], read_parcel(row))
            _check_row(table, number, row)
            home, sales = read_home(row, rules, caveats.get(number))
            if row.get("history"):
                home, sales = with_history(home, sales, replay(home, events_in(row["history"])))
            if future := [sale.sold_on for sale in sales if sale.sold_on > tomorrow]:
                raise Skip(f"a sale dated in the future ({future[0]})")
            found.add(home, sales)
            if home.status == "sold" and not sales:
                incomplete.append(number)
        except Skip as skip:
            found.skipped.append(Skipped(number, str(skip), key_of(row, rules)))
    if incomplete:
        found.warnings.append(
            f"No sale date or no price on {counted(len(incomplete), 'sold row')} (first, row {incomplete[0]}): "
            "marked sold, but not used as comps."
        )
    if doubtful := sum(1 for sale in found.sales.values() if sale.caveat):
        found.warnings.append(
            f"A nominal, distress or multi-parcel price on {counted(doubtful, 'sale')}: kept, but not used as comps."
        )


def _check_row(table: Table, number: int, row: Row) -> None:
    if number in table.faults:
        raise Skip(table.faults[number])
    if row.get("error"):
        raise Skip(f"the scraper reported {row['error']}")


def _read_parcels(table: Table, found: _Found) -> None:
    for number, row in table.rows():
        try:
            parcel = read_parcel(row)
            if found.parcels.setdefault(parcel.key, parcel) is not parcel:
                raise Skip("repeats an earlier row's parcel")
        except Skip as skip:
            found.skipped.append(Skipped(number, str(skip)))


def _read_histories(table: Table, found: _Found) -> None:
    """One row for each event, which are gathered by home."""
    homes: dict[str, Listing] = {}
    events: dict[str, list[Event]] = defaultdict(list)
    for number, row in table.rows():
        try:
            _check_row(table, number, row)
            if not (row.get("id") and row.get("event") and row.get("event_date")):
                raise Skip("no zpid, event or date")
            if row.get("rental"):
                raise Skip("a rental")
            event = Event(row["event_date"], event_of(row["event"]), row.get("price"))
        except (Skip, ValueError) as skip:
            found.skipped.append(Skipped(number, str(skip)))
            continue
        key = row["id"]
        url = row.get("url")
        # The link has the street and the city too, but nothing marks where one ends.
        place = re.search(r"-([A-Z]{2})-(\d{5})/\d+_zpid", url or "")
        state, zip_code = place.groups() if place else (None, None)
        homes[key] = Listing(
            key, "off_market", row.get("observed_on"), state=state, zip=zip_code, url=url
        )
        events[key].append(event)
    for key, home in homes.items():
        history = replay(home, events[key])
        status = history.status_on(home.observed_on)
        ask = history.asks[-1][1] if history.asks and status != "off_market" else None
        found.add(*with_history(replace(home, status=status, ask=ask), [], history))


def _redfin_warnings(rows: int, notes: list[str]) -> list[str]:
    warnings = []
    if rows == _REDFIN_CAP:
        warnings.append(
            f"Redfin stops a download at {_REDFIN_CAP} rows, so homes are probably missing. "
            "Download smaller areas or price ranges, and import them all."
        )
    if any("mls rules" in note.lower() for note in notes):
        warnings.append("Redfin says that local MLS rules keep some listings out of this download.")
    return warnings
