"""One typed row as a Listing and its Sales, or as a Parcel.

This is where ask, sale price and estimate part ways.
"""

from collections.abc import Set
from dataclasses import dataclass
from datetime import date

from connectors.readers.addresses import (
    Place,
    is_withheld,
    split_place,
    starts_with_number,
    unit_of,
    with_unit,
)
from connectors.readers.measures import floor_area_of, lot_of, rooms_of
from connectors.readers.open_houses import open_houses
from connectors.readers.table import Row
from connectors.readers.transfers import NOMINAL, NOT_YET_BUILT, is_too_low_an_ask, price_caveat
from connectors.readers.words import (
    NOT_OPEN_MARKET,
    SEVERAL_PARCELS,
    SQFT_PER_ACRE,
    NotAHome,
)
from connectors.records import FEATURES, HomeType, Listing, OpenHouse, Parcel, Sale, Status

_STREET_PARTS = ("street_number", "street_dir", "street_name", "street_suffix", "street_dir_suffix")
_SMALLEST_UNIT = 300  # square feet
_WORDED_CAVEATS = ("caveat", "sale_conditions", "transaction", "deed_type")
_FLAGGED_CAVEATS = {
    "distress": "a distress sale",
    "multi_parcel": SEVERAL_PARCELS,
}


class Skip(Exception):
    """The row is left out, for this reason."""


@dataclass(frozen=True, slots=True)
class Rules:
    """What holds for every row of one file."""

    assessor: bool  # homes are known by their parcels
    zillow: bool  # `price` is an estimate unless the home is on the market
    features: tuple[str, ...]

    @classmethod
    def of(cls, format: str, fields: Set[str]) -> "Rules":
        features = tuple(name for name in FEATURES if name in fields)
        return cls(format.startswith("assessor"), format.startswith("zillow"), features)


def read_home(
    row: Row, key: str | None, rules: Rules, caveat: str | None = None
) -> tuple[Listing, list[Sale]]:
    """Read a row's home and its sales, or raise Skip. `caveat` is for the sale that it reports."""
    kind = _type(row)
    stated = _stated_status(row)
    status = stated or ("off_market" if rules.zillow else _implied_status(row))
    if status == "for_sale" and any(map(row.get, ("contingency", "contingent", "pending"))):
        status = "pending"
    on_market = status in ("for_sale", "pending")
    ask = row.get("ask") or (row.get("price") if on_market else None)
    sqft = floor_area_of(row)
    if status == "for_sale" and not ask:
        raise Skip("no asking price")
    if on_market and ask and is_too_low_an_ask(ask, kind, sqft):
        raise Skip(f"an ask of ${ask:,} is a placeholder or a rent")
    sold_on, price = _closing(row, rules) if status == "sold" else (None, None)
    # Without a stated status the sale is all that the row says, so it must be a real one.
    if status == "sold" and not stated and (price or 0) < NOMINAL:
        raise Skip(f"a nominal transfer (${price})" if price else "no sale price")
    if key is None:
        raise Skip("no id, address, parcel or coordinates")
    listed_on = row.get("list_date")
    if sold_on and listed_on and listed_on > sold_on:
        listed_on = None
    days = row.get("days_on_market")
    place = place_of(row)
    beds, baths = rooms_of(row, kind, sqft)
    lat, lon = _position(row)
    assessed, assessed_year = _assessment(row)
    may_estimate = row.get("may_estimate") is not False
    estimate = row.get("estimate")
    if rules.zillow and stated == "off_market":
        estimate = estimate or row.get("price")
    home = Listing(
        key=key,
        status=status,
        observed_on=row.get("observed_on"),
        address=place.address,
        city=place.city,
        state=place.state,
        zip=place.zip,
        area=row.get("area") or row.get("location") or row.get("area_number"),
        type=kind,
        beds=beds,
        baths=baths,
        sqft=sqft,
        lot_sqft=lot_of(row),
        year_built=row.get("year_built"),
        lat=lat,
        lon=lon,
        url=row.get("url"),
        parcel=row.get("parcel"),
        description=row.get("description"),
        hoa=_hoa(row),
        ask=ask,
        original_ask=row.get("original_ask"),
        listed_on=listed_on,
        days_on_market=days if on_market and days is not None and days >= 0 else None,
        estimate=estimate if may_estimate else None,
        features={name: value for name in rules.features if (value := row[name]) is not None},
        photos=tuple(dict.fromkeys((row.get("photo") or ()) + (row.get("photos") or ()))),
        open_houses=_open_houses(row) if on_market else (),
        tax=_tax(row),
        assessed=assessed,
        assessed_year=assessed_year,
        may_estimate=may_estimate,
    )
    sales = []
    earlier_on, earlier_price = _previous(row, status)
    if earlier_on and earlier_price and (status != "sold" or (sold_on and earlier_on < sold_on)):
        earlier_caveat = price_caveat(home, earlier_on, earlier_price)
        sales.append(Sale(key, earlier_on, earlier_price, caveat=earlier_caveat))
    if sold_on and price:
        if row.get("sold_vacant") and kind != "land":
            caveat = caveat or NOT_YET_BUILT
        caveat = caveat or _stated_caveat(row) or price_caveat(home, sold_on, price)
        sales.append(Sale(key, sold_on, price, ask, listed_on or row.get("wait_began"), caveat))
    return home, sales


def read_parcel(row: Row) -> Parcel:
    if not row["parcel"]:
        raise Skip("no parcel number")
    place = place_of(row)
    lot = lot_of(row)
    lat, lon = _position(row)
    return Parcel(
        key=row["parcel"],
        address=place.address,
        zip=place.zip,
        acres=row.get("acres") or (lot and round(lot / SQFT_PER_ACRE, 4)),
        lat=lat,
        lon=lon,
        use=row.get("use"),
        zoning=row.get("zoning"),
        assessed=row.get("assessed"),
    )


def _type(row: Row) -> HomeType | None:
    broad = row.get("type") or row.get("building_class") or row.get("type_of_use")
    narrow = row.get("subtype") or _narrowing_use(row)
    if isinstance(broad, NotAHome):
        raise Skip(broad.value)
    # "Residential" covers condos too, but land with a house planned on it is still land.
    kind: HomeType | NotAHome | None = (
        narrow or broad if broad in (None, "house", "other") else broad
    )
    if isinstance(kind, NotAHome):
        raise Skip(kind.value)
    is_vague = kind in (None, "house", "other") and not (
        row.get("subtype") or row.get("building_class")
    )
    return "multi_family" if is_vague and _has_several_units(row) else kind


def _narrowing_use(row: Row) -> HomeType | None:
    """Find the land use, where it says more than a type such as "Residential" does."""
    use: HomeType | NotAHome | None = row.get("type_of_use")
    if use is None or isinstance(use, NotAHome) or use == "other":
        return None
    # A roll goes on calling a lot vacant for a while after its house is built.
    return None if use == "land" and floor_area_of(row) else use


def _has_several_units(row: Row) -> bool:
    """Tell a duplex from one apartment, whose row may count the units of its whole building."""
    units: int = row.get("units") or 0
    if units < 2 or unit_of(place_of(row).address or ""):
        return False
    has_the_beds: bool = (row.get("beds") or units) >= units
    sqft = floor_area_of(row)
    return has_the_beds and (sqft is None or sqft >= units * _SMALLEST_UNIT)


def _stated_status(row: Row) -> Status | None:
    if row.get("rental") or row.get("transaction") is NotAHome.RENTAL:
        raise Skip(NotAHome.RENTAL.value)
    sale_type = row.get("sale_type")
    status: Status | NotAHome | None = row.get("status") or sale_type
    if isinstance(sale_type, NotAHome):
        raise Skip(sale_type.value)
    if isinstance(status, NotAHome):
        raise Skip(status.value)
    return "sold" if status is None and row.get("sold") else status


def _implied_status(row: Row) -> Status:
    if row.get("sale_price") or (row.get("sale_date") and (row.get("price") or not row.get("ask"))):
        return "sold"
    if row.get("ask") or (row.get("price") and row.get("list_date")):
        return "sold" if row.get("sale_date") else "for_sale"
    # In a file of sales, a row with no date is an undated sale, and not a home that one could buy.
    return "for_sale" if "sale_date" not in row and ("price" in row or "ask" in row) else "sold"


def _closing(row: Row, rules: Rules) -> tuple[date | None, int | None]:
    """Find the date and price of the sale that a sold row reports."""
    price = None if rules.zillow else row.get("price")
    if "sale_date" in row and "last_sale_date" in row:
        return row["sale_date"], row.get("sale_price") or price
    sold_on = row.get("sale_date") or row.get("last_sale_date")
    return sold_on, row.get("sale_price") or row.get("last_sale_price") or price


def _previous(row: Row, status: Status) -> tuple[date | None, int | None]:
    if status == "sold" or (row.get("last_sale_date") and row.get("last_sale_price")):
        return row.get("last_sale_date"), row.get("last_sale_price")
    if _is_closing_to_come(row, status):
        return None, None
    if "sale_date" in row and "last_sale_date" in row:
        return row["sale_date"], row.get("sale_price")
    sold_on = row.get("sale_date") or row.get("last_sale_date")
    return sold_on, row.get("sale_price") or row.get("last_sale_price")


def _is_closing_to_come(row: Row, status: Status) -> bool:
    """Tell the date on which a contract is due to close from that of the home's previous sale."""
    closing: date | None = row.get("sale_date")
    listed_on: date | None = row.get("list_date")
    if closing is None or status == "off_market":
        return False
    return closing >= listed_on if listed_on else status == "pending"


def _stated_caveat(row: Row) -> str | None:
    for field in _WORDED_CAVEATS:
        if row.get(field):
            return str(row[field])
    for field, caveat in _FLAGGED_CAVEATS.items():
        if row.get(field):
            return caveat
    if (row.get("parcel_count") or 0) > 1:
        return SEVERAL_PARCELS
    return NOT_OPEN_MARKET if row.get("open_market") is False else None


def place_of(row: Row) -> Place:
    """Put together a row's address, from one column or from several."""
    line = row.get("address")
    if not line and row.get("street_name"):
        line = " ".join(filter(None, map(row.get, _STREET_PARTS)))
    elif line and (number := row.get("street_number")) and not starts_with_number(line, number):
        parts = row | {"street_name": line}  # a "Street" column with no number in it
        line = " ".join(filter(None, map(parts.get, _STREET_PARTS)))
    written = split_place(line) if line else Place(None)
    street = written.address
    shown = street and not row.get("withheld") and not is_withheld(street)
    return Place(
        with_unit(street, row.get("unit")) if street and shown else None,
        row.get("city") or written.city,
        row.get("state") or written.state,
        row.get("zip") or written.zip,
    )


def _position(row: Row) -> tuple[float | None, float | None]:
    lat = row.get("lat")
    lon = row.get("lon")
    return (None, None) if lat is None or lon is None or row.get("bad_geocode") else (lat, lon)


def _hoa(row: Row) -> int | None:
    """Find the monthly fee, which is 0 only where the row says that there is none."""
    fee: int | None = row.get("hoa")
    months = row.get("hoa_period")
    if fee and months is not None:
        return round(fee / months) if months else None
    if fee:
        return fee
    if row.get("hoa_details") is not None:
        return int(row["hoa_details"])
    return 0 if row.get("has_hoa") is False else fee


def _tax(row: Row) -> int | None:
    paid = (year.tax for year in row.get("tax_history") or () if year.tax)
    return row.get("tax") or next(paid, None)


def _assessment(row: Row) -> tuple[int | None, int | None]:
    """Find the assessed value and its year."""
    value = row.get("assessed")
    if value and row.get("assessed_year"):
        return value, row["assessed_year"]
    for year in row.get("tax_history") or ():
        if year.assessed and value in (None, year.assessed):
            return year.assessed, year.year
    return value, None


def _open_houses(row: Row) -> tuple[OpenHouse, ...]:
    spans = [(row.get("open_house_start"), row.get("open_house_end"))]
    spans += row.get("open_houses") or []
    return open_houses(spans, row.get("open_house_date"), row.get("time_zone"))
