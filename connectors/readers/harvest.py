"""A Sheet as an Export: its rows are read, and what was left out is accounted for."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Set
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from itertools import chain, islice

from connectors.errors import AmbiguousFile, UnreadableFile
from connectors.readers import dating, doubts, layouts
from connectors.readers.columns import choose_columns
from connectors.readers.dates import Order
from connectors.readers.derived import add_derived
from connectors.readers.fields import PRICES
from connectors.readers.history import Event, event_of, replay, with_history
from connectors.readers.homes import Rules, Skip, read_home, read_parcel
from connectors.readers.keys import home_keys
from connectors.readers.layouts import Layout
from connectors.readers.names import plain_name
from connectors.readers.odd_prices import odd_price_warnings, priced
from connectors.readers.relisted import ended_listings
from connectors.readers.sheet import Sheet
from connectors.readers.table import Row, Table, counted, read_table
from connectors.readers.transfers import shared_deeds
from connectors.readers.unread import unread_warnings
from connectors.records import Export, Harvest, Listing, Parcel, Sale, Skipped

_SAMPLE_ROWS = 200
_REDFIN_CAP = 350
_ORDERS: dict[str, Order] = {"mdy": "mdy", "dmy": "dmy"}


@dataclass(slots=True)
class _Found:
    tomorrow: date  # the last day that a row can be dated
    skipped: list[Skipped]
    warnings: list[str]
    listings: list[Listing] = field(default_factory=list)
    sales: dict[tuple[object, ...], Sale] = field(default_factory=dict)
    parcels: dict[str, Parcel] = field(default_factory=dict)

    def add(self, home: Listing, sales: list[Sale]) -> None:
        before = len(self.sales)
        for sale in sales:
            self.sales.setdefault((sale.listing, sale.sold_on, sale.price), sale)
        if sales and home.status == "sold" and len(self.sales) == before:
            raise Skip("repeats an earlier row's sale")
        self.listings.append(home)


def read_sheet(
    sheet: Sheet, mapping: Mapping[str, str], today: date, *, file_name: str | None
) -> Export:
    """Read a sheet's homes. A file, unlike a source's reply, is refused if it needs a --map."""
    mapping = {name.strip().lower().replace("-", "_"): column for name, column in mapping.items()}
    order = _given_order(mapping.pop("dates", None))
    in_thousands = _given_thousands(mapping.pop("prices", None))
    layout = layouts.recognize({plain_name(name) for name in sheet.header})
    sample = list(islice(sheet.rows, _SAMPLE_ROWS))
    columns = choose_columns(sheet.header, [cells for _, cells in sample], layout, mapping)
    warnings = sheet.warnings + doubts.drop_doubtful(columns, layout)
    questions = doubts.questions(columns, layout) if file_name and sheet.header else []
    table = read_table(chain(sample, sheet.rows), columns, order, layout.dates, in_thousands)
    if file_name and not in_thousands:
        questions += doubts.low_prices(table)
    if questions or table.questions:
        refusal = UnreadableFile if doubts.missing(columns) else AmbiguousFile
        raise refusal(" ".join(questions + table.questions))
    if file_name and not sample:
        why = "".join(f" (row {skip.row}: {skip.reason})" for skip in sheet.skipped[:1])
        raise UnreadableFile(f"It has no rows of homes{why}. Download or export it again.")
    add_derived(table, layout)

    format = _format(layout, table.values.keys())
    # A file made east of here can be dated tomorrow.
    found = _Found(today + timedelta(1), list(sheet.skipped), warnings + table.warnings)
    if layout is layouts.ZILLOW_HISTORY:
        _read_histories(table, found)
    elif format == "assessor-parcels":
        _read_parcels(table, found)
    else:
        _read_homes(table, Rules.of(format, table.values.keys()), found)
    rows = len(table.numbers) + len(sheet.skipped)
    if layout is layouts.REDFIN:
        found.warnings += _redfin_warnings(rows, sheet.notes)
    as_of = None
    if file_name:
        found.warnings[:0] = unread_warnings(columns, table.unread, layout)
        found.warnings += doubts.sold_by_title(columns, [file_name, *sheet.notes])
        stated = _stated_date(table, sheet, file_name, found)
        as_of = stated or _shown_date(table, layout, found, today)
    harvest = Harvest(
        listings=tuple(found.listings),
        sales=tuple(found.sales.values()),
        parcels=tuple(found.parcels.values()),
        skipped=tuple(sorted(found.skipped, key=lambda skip: skip.row)),
        warnings=tuple(found.warnings),
    )
    return Export(format, rows, as_of, harvest, tuple(map(columns.name, table.unread)))


def _given_order(order: str | None) -> Order | None:
    if order is None:
        return None
    if order.lower() not in _ORDERS:
        raise UnreadableFile(f"--map dates={order} is not an order. Give dates=mdy or dates=dmy.")
    return _ORDERS[order.lower()]


def _given_thousands(unit: str | None) -> bool:
    if unit is not None and unit.lower() != "thousands":
        raise UnreadableFile(f"--map prices={unit} is not a unit. Give prices=thousands.")
    return unit is not None


def _stated_date(table: Table, sheet: Sheet, file_name: str, found: _Found) -> date | None:
    days = filter(None, table.values.get("observed_on", ()))
    observed = max((day for day in days if day <= found.tomorrow), default=None)
    titled = dating.date_in_title(" ".join(sheet.notes), table.order)
    return observed or titled or dating.date_in_name(file_name)


def _shown_date(table: Table, layout: Layout, found: _Found, today: date) -> date | None:
    """Date a file that states no date by what it holds, and say so if that is before today."""
    # Only Redfin promises that an open house is still to come.
    upcoming = found.listings if layout is layouts.REDFIN else []
    if (day := dating.day_counted_to(table)) and day <= found.tomorrow:
        evidence = f"Its days on the market count up to {day}, so it was downloaded then."
    elif (day := dating.first_open_house(upcoming)) and day < today:
        evidence = f"Its next open house was on {day}, so it was downloaded by then."
    else:
        return None
    if day < today:
        found.warnings.append(f"{evidence} That is its date unless --as-of gives another.")
    return day


def _format(layout: Layout, fields: Set[str]) -> str:
    if layout not in (layouts.PLAIN, layouts.VIRGINIA):
        return layout.format
    if "parcel" not in fields or fields & {"status", "ask", "list_date"}:
        return "plain"
    if not fields & PRICES:
        return "assessor-parcels"
    return "assessor-sales" if fields & {"sale_date", "last_sale_date"} else "plain"


def _read_homes(table: Table, rules: Rules, found: _Found) -> None:
    caveats = shared_deeds(table.rows()) if rules.assessor or "deed" in table.values else {}
    with_parcels = rules.assessor and bool(table.values.keys() & {"use", "zoning", "assessed"})
    keys = home_keys(table, rules)
    ended = ended_listings(table, keys)
    incomplete = []
    prices = []
    for number, row in table.rows():
        if row.get("may_show") is False:
            # With no key, a complete file takes the home off the market, as its seller wants.
            found.skipped.append(Skipped(number, "the seller has opted out of internet display"))
            continue
        try:
            if with_parcels and row.get("parcel"):
                found.parcels.setdefault(row["parcel"], read_parcel(row))
            _check_row(table, number, row, found.tomorrow)
            home, sales = read_home(row, keys.get(number), rules, caveats.get(number))
            if row.get("history"):
                home, sales = with_history(home, sales, replay(home, row["history"]))
            if future := [sale.sold_on for sale in sales if sale.sold_on > found.tomorrow]:
                raise Skip(f"a sale dated in the future ({future[0]})")
            if number in ended and not sales:
                raise Skip("an earlier listing of a home that is on the market again")
            found.add(home, sales)
            if home.status == "sold" and not sales:
                incomplete.append(number)
            elif price := priced(number, home, sales):
                prices.append(price)
        except Skip as skip:
            found.skipped.append(Skipped(number, str(skip), keys.get(number)))
    found.warnings += odd_price_warnings(prices)
    if incomplete:
        found.warnings.append(
            f"No sale date or no price on {counted(len(incomplete), 'sold row')} "
            f"(first, row {incomplete[0]}): marked sold, but not used as comps."
        )
    if caveats_given := Counter(sale.caveat for sale in found.sales.values() if sale.caveat):
        doubtful = caveats_given.total()
        why = "; ".join(caveat[:40] for caveat, _ in caveats_given.most_common(3))
        found.warnings.append(
            f"Not an open-market price on {counted(doubtful, 'sale')} ({why}): "
            "kept, but not used as comps."
        )
    if "lot_units" not in table.values:
        sizes = filter(None, table.values.get("lot_size", ()))
        if small := sum(1 for size in sizes if size < 100):
            found.warnings.append(
                f"The lot was left empty on {counted(small, 'row')} with under 100 square feet."
            )


def _check_row(table: Table, number: int, row: Row, tomorrow: date) -> None:
    if number in table.faults:
        raise Skip(table.faults[number])
    if row.get("error"):
        raise Skip(f"the scraper reported {row['error']}")
    if row.get("observed_on") and row["observed_on"] > tomorrow:
        raise Skip(f"observed in the future ({row['observed_on']})")


def _read_parcels(table: Table, found: _Found) -> None:
    for number, row in table.rows():
        try:
            parcel = read_parcel(row)
            if found.parcels.setdefault(parcel.key, parcel) is not parcel:
                raise Skip("repeats an earlier row's parcel")
        except Skip as skip:
            found.skipped.append(Skipped(number, str(skip)))


def _read_histories(table: Table, found: _Found) -> None:
    """Read a file with one row for each event, and gather them by home."""
    homes: dict[str, Listing] = {}
    events: dict[str, list[Event]] = defaultdict(list)
    for number, row in table.rows():
        try:
            _check_row(table, number, row, found.tomorrow)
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
