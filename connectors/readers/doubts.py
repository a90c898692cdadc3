"""Columns that could be misread: those to leave unread, and those to ask the user about."""

import re
from statistics import median

from connectors.readers.addresses import is_zip, zips_start_with_zero
from connectors.readers.columns import Columns, listed, which_of
from connectors.readers.fields import PRICES
from connectors.readers.layouts import MLS, PLAIN, Layout
from connectors.readers.names import plain_name, words_in
from connectors.readers.table import Table
from connectors.readers.transfers import TOO_LITTLE_FOR_A_HOME
from connectors.readers.unread import (
    DATE,
    PRICE,
    Likeness,
    bare_number,
    holds_statuses,
    likeness,
    mostly,
)
from connectors.readers.words import months_in, plain_words

_IDENTITIES = frozenset(
    {"id", "address", "address_code", "street_name", "parcel", "block", "url", "mls", "lat"}
)
# A size whose unit is not stated: its field, the field of its unit, and the least that a typical
# one can be in square feet.
_SIZES = (("sqft", "sqft_units", 400), ("lot_size", "lot_units", 1_000))
_LEAST_LOT = 100
_LEAST_THOUSANDS = 100  # a price up to this is a nominal one
_YES_OR_NO = re.compile(r"y|yes|true|n|no|false|[01](\.0)?", re.IGNORECASE)
_COUNT = re.compile(r"\d+(\.0+)?|n/?a|nan|null", re.IGNORECASE)
_WITH_A_UNIT = re.compile(r"[\d.,]+ ?(sq|sf\b|ft|m[2²]|ac(res?)?\b)", re.IGNORECASE)
_OF_THE_HOME = re.compile(r"situs|site|prop|location")
_MAILING = re.compile(r"(owner|mail|taxpayer)[a-z]*(addr(ess)?|street)\d?")
_MAILING_PLACE = re.compile(r"(owner|mail|taxpayer)[a-z]*(city|state|zip)[a-z]*")
_ANY_ADDRESS = re.compile(_MAILING.pattern + r"|address\d?")
_OF_THE_FEE = re.compile(r"hoa|assoc|fee|dues|^frequency")


def drop_doubtful(columns: Columns, layout: Layout) -> list[str]:
    """Stop reading the columns whose cells belie their names. Return warnings."""
    warnings = []
    positions = columns.positions
    guessed = positions.keys() - columns.mapped
    if "zip" in guessed and layout is PLAIN and _has_foreign_postcodes(columns):
        at = positions.pop("zip")
        positions["postcode"] = at
        warnings.append(
            f"{columns.name(at)!r} does not hold US ZIP codes, so it only tells homes apart. "
            f"If they are ZIP codes that lost a leading zero, give {columns.option('zip', at)}."
        )
    if "area" in guessed and layout is not MLS and _area_is_a_size(columns):
        del positions["area"]
    if "address" in guessed and mostly(bare_number, columns.cells(positions["address"]), 0.9):
        # With no street beside it, it hides the address. One such code can recur in several towns.
        part = "street_number" if "street_name" in positions else "address_code"
        positions.setdefault(part, positions.pop("address"))
    for field in guessed & positions.keys() & {"city", "state", "zip"}:
        if _is_of_an_owner(columns, positions[field]):
            del positions[field]
    if "sold" in guessed and not _holds(columns, positions["sold"], _YES_OR_NO):
        del positions["sold"]
    if "units" in guessed and not _holds(columns, positions["units"], _COUNT):
        del positions["units"]
    if "acres" in guessed and _is_air_conditioning(columns, positions["acres"]):
        del positions["acres"]
    if "hoa" in guessed:
        _settle_hoa(columns)
    if guessed >= {"lat", "lon"}:
        warnings += _settle_coordinates(columns)
    for field, unit_field, least in _SIZES:
        if field in guessed and unit_field not in positions and layout is PLAIN:
            typical = _typical_size(columns, field)
            in_acres = field == "lot_size" and typical is not None and typical < _LEAST_LOT
            if typical and not in_acres and (typical < least or "postcode" in positions):
                del positions[field]  # it may be in square meters
    return warnings


def _has_foreign_postcodes(columns: Columns) -> bool:
    at = columns.positions["zip"]
    cells = [cell for cell in columns.cells(at) if any(map(str.isdigit, cell.strip("0")))]
    if not cells or mostly(is_zip, cells) or "zip" in plain_name(columns.header[at]):
        return False
    states = columns.cells(columns.positions["state"]) if "state" in columns.positions else []
    return not any(map(zips_start_with_zero, states))


def _is_of_an_owner(columns: Columns, at: int) -> bool:
    """Tell whether a bare City, State or ZIP goes on from a mailing address, and not the home's."""
    if _OF_THE_HOME.search(plain_name(columns.header[at])):
        return False
    home = columns.positions.get("address", -1)
    is_named_the_homes = home >= 0 and _OF_THE_HOME.search(plain_name(columns.header[home]))
    mailing = _ANY_ADDRESS if is_named_the_homes else _MAILING
    start = home + 1 if home < at else 0
    before = columns.header[max(start, at - 4) : at]
    names = [plain_name(name) for name in before]
    has_its_own = any(map(_MAILING_PLACE.fullmatch, names))
    return any(map(mailing.fullmatch, names)) and not has_its_own


def _holds(columns: Columns, at: int, cell: re.Pattern[str]) -> bool:
    return mostly(cell.fullmatch, columns.cells(at), 0.9)


def _is_air_conditioning(columns: Columns, at: int) -> bool:
    """Tell whether a column headed "AC" lacks the fractions that acres would have."""
    numbers = filter(None, map(bare_number, columns.cells(at)))
    return plain_name(columns.header[at]) == "ac" and not any(number % 1 for number in numbers)


def _settle_hoa(columns: Columns) -> None:
    """Tell a fee from a flag, and find the column that says how often it is paid."""
    positions = columns.positions
    cells = set(columns.cells(positions["hoa"]))
    if cells - {"0", "0.0"} and _holds(columns, positions["hoa"], _YES_OR_NO):
        positions.setdefault("has_hoa", positions.pop("hoa"))
    elif "hoa_period" not in positions and "hoa_period" not in columns.mapped:
        for at in columns.unread():
            is_named = _OF_THE_FEE.search(plain_name(columns.header[at]))
            if is_named and mostly(months_in, columns.cells(at)):
                positions.setdefault("hoa_period", at)


def _settle_coordinates(columns: Columns) -> list[str]:
    """Leave out coordinates that are swapped, or have lost the sign that puts them in America."""
    positions = columns.positions
    lat = _median_number(columns, positions["lat"])
    lon = _median_number(columns, positions["lon"])
    if lat is None or lon is None:
        return []
    if lat < -60:
        swapped = (columns.option("lat", positions["lon"]), columns.option("lon", positions["lat"]))
        remedy = f"They look swapped. If they are, give {' '.join(swapped)}."
    elif "zip" in positions and 24 < lat < 50 and 66 < lon < 125:
        remedy = "The longitudes need a minus sign."
    else:
        return []
    del positions["lat"], positions["lon"]
    return [f"NOT READ: the coordinates, which are not in the United States. {remedy}"]


def _area_is_a_size(columns: Columns) -> bool:
    """Tell a floor area from the numbered areas of an MLS, both of which are headed "Area"."""
    at = columns.positions["area"]
    cells = columns.cells(at)
    if mostly(_WITH_A_UNIT.match, cells):
        return True
    if "area" not in plain_name(columns.header[at]) or not mostly(bare_number, cells):
        return False
    seldom_repeated = len(cells) >= 20 and len(set(cells)) > len(cells) / 2
    return seldom_repeated or not columns.positions.keys() & {"sqft", "sqm"}


def _typical_size(columns: Columns, field: str) -> float | None:
    """Find the median of a column of sizes, where neither header nor cells give the unit."""
    at = columns.positions[field]
    if "sqft" in (words_in(plain_name(columns.header[at])) or ()):
        return None
    return _median_number(columns, at)


def _median_number(columns: Columns, at: int) -> float | None:
    numbers = [number for cell in columns.cells(at) if (number := bare_number(cell))]
    return median(numbers) if numbers else None


def questions(columns: Columns, layout: Layout) -> list[str]:
    """Ask for each --map that the file needs.

    A column of unexplained dates is read as sale dates from here on, so that the same refusal can
    ask for the order of day and month too.
    """
    asked = [*missing(columns), *_repeated(columns), *_lots_in_acres(columns)]
    if layout in (PLAIN, MLS) and not _is_parcels_only(columns):
        asked += _unexplained_statuses(columns)
        asked += _unexplained_dates(columns)
    return asked


def low_prices(table: Table) -> list[str]:
    """Ask about a file in which no price is that of a home."""
    priced = table.values.keys() & PRICES
    highest = max(
        (max(filter(None, table.values[field]), default=0) for field in priced), default=0
    )
    types = set(table.values.get("type", ()))
    if not _LEAST_THOUSANDS < highest < TOO_LITTLE_FOR_A_HOME or "land" in types:
        return []
    return [
        f"Its highest price is ${highest:,}, which is too little for a home. If its prices are in "
        "thousands, give --map prices=thousands. If they are rents, download homes for sale instead."
    ]


def sold_by_title(columns: Columns, titles: list[str]) -> list[str]:
    """Warn where only a file's name or title says that its homes have sold."""
    fields = columns.positions.keys()
    settling = {"status", "sold", "sale_type", "sale_date", "sale_year", "sale_price", "ask"}
    if "price" not in fields or fields & settling or "event" in fields:
        return []
    if not any({"sold", "closed"} & set(plain_words(title).split()) for title in titles):
        return []
    return [
        "Its name or title says sold, but it has no status or sale date, so every home was read "
        "as for sale. If they have sold, undo this, and add a column named sale_date."
    ]


def _is_parcels_only(columns: Columns) -> bool:
    fields = columns.positions.keys()
    return "parcel" in fields and not fields & {*PRICES, "sale_date", "status"}


def missing(columns: Columns) -> list[str]:
    """Ask for the addresses or the prices, without which a file is no list of homes."""
    fields = columns.positions.keys()
    lacking = []
    remedies = []
    if not fields & _IDENTITIES:
        lacking.append("addresses")
        remedies.append("--map address=COLUMN (or id, or parcel)")
    if not fields & PRICES and not _is_parcels_only(columns):
        lacking.append("prices")
        likely = [at for at in columns.unread() if _looks_like(columns, at, PRICE)]
        if len(likely) == 1:
            remedies.append(f"{columns.option('price', likely[0])} (or ask, or sale_price)")
        else:
            remedies.append("--map price=COLUMN (or ask, or sale_price)")
    if not lacking:
        return []
    return [
        f"No column of {' or '.join(lacking)} was recognized among {listed(columns.header)}. "
        f"Give {' and '.join(remedies)}."
    ]


def _repeated(columns: Columns) -> list[str]:
    asked = []
    names = [name.lower() for name in columns.header]
    for field, at in columns.positions.items():
        twins = [other for other, name in enumerate(names) if name == names[at]]
        differ = any(row[other] != row[at] for row in columns.sample for other in twins)
        if differ and field not in columns.mapped:
            asked.append(which_of(columns.header, field, twins))
    return asked


def _lots_in_acres(columns: Columns) -> list[str]:
    if "lot_size" not in columns.positions or "lot_units" in columns.positions:
        return []
    typical = _typical_size(columns, "lot_size")
    if typical is None or typical >= _LEAST_LOT:
        return []
    at = columns.positions["lot_size"]
    return [
        f"The lots in {columns.name(at)!r} are too small to be square feet. "
        f"If they are acres, give {columns.option('acres', at)}."
    ]


def _unexplained_statuses(columns: Columns) -> list[str]:
    """Ask about a column of statuses, since passing over it would put sold homes up for sale."""
    if "status" in columns.positions or "status" in columns.mapped:
        return []
    for at in columns.unread():
        cells = columns.cells(at)
        if holds_statuses(columns.header[at], cells):
            return [
                f"Column {columns.name(at)!r} looks like a status ({cells[0]!r}). "
                f"Give {columns.option('status', at)}, or --map status= if it is not."
            ]
    return []


def _unexplained_dates(columns: Columns) -> list[str]:
    """Ask about a column of dates, where nothing else says whether the homes have sold."""
    settling = {"status", "ask", "sale_date", "sale_year", "last_sale_date"}
    if columns.positions.keys() & settling or columns.mapped & {"sale_date", "list_date"}:
        return []
    dated = [at for at in columns.unread() if _looks_like(columns, at, DATE)]
    if not dated:
        return []
    at = dated[0]
    columns.positions["sale_date"] = at
    return [
        f"Column {columns.name(at)!r} holds dates ({columns.cells(at)[0]!r}), and it is not "
        f"clear of what. Give {columns.option('sale_date', at)} if these homes sold then, "
        f"{columns.option('list_date', at)} if they were listed then, "
        "or --map sale_date= if neither."
    ]


def _looks_like(columns: Columns, at: int, kind: Likeness) -> bool:
    return likeness(columns.header[at], columns.cells(at)) is kind
