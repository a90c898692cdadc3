"""One typed row as a Listing and its Sales, or as a Parcel. This is where ask, sale price and estimate part ways."""

import hashlib
import re
from collections.abc import Set
from dataclasses import dataclass
from datetime import date

from connectors.readers.addresses import address_key, is_withheld, split_place, unit_of, with_unit
from connectors.readers.table import Row
from connectors.readers.transfers import NOMINAL, price_caveat
from connectors.readers.words import SQFT_PER_ACRE, NotAHome
from connectors.records import FEATURES, HomeType, Listing, Parcel, Sale, Status

_ID_IN_URL = re.compile(
    r"redfin\.\w+/.*/home/(\d+)|/(\d+)_zpid|realtor\.com/realestateandhomes-detail/(\d+)$", re.I
)
_STREET_PARTS = ("street_number", "street_dir", "street_name", "street_suffix", "street_dir_suffix")

Place = tuple[str | None, str | None, str | None, str | None]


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


def read_home(row: Row, rules: Rules, caveat: str | None = None) -> tuple[Listing, list[Sale]]:
    get = row.get
    kind = _type(row)
    stated = _stated_status(row)
    status = stated or ("off_market" if rules.zillow else _implied_status(row))
    on_market = status in ("for_sale", "pending")
    ask = get("ask") or (get("price") if on_market else None)
    if status == "for_sale" and (ask or 0) < NOMINAL:
        raise Skip(f"an ask of ${ask} is a placeholder or a rent" if ask else "no asking price")
    sold_on, price = _closing(row, rules) if status == "sold" else (None, None)
    # Without a stated status the sale is all that the row says, so it must be a real one.
    if status == "sold" and not stated and (price or 0) < NOMINAL:
        raise Skip(f"a nominal transfer (${price})" if price else "no sale price")
    listed_on = get("list_date")
    days = get("days_on_market")
    if sold_on and listed_on and listed_on > sold_on:
        listed_on = None
    address, city, state, zip_code = _place(row)
    lat, lon = _position(row)
    sqft = get("sqft")
    hoa = get("hoa")
    if hoa and (months := get("hoa_period")) is not None:
        hoa = round(hoa / months) if months else None
    home = Listing(
        key=get("id") or _key(row, rules, address, zip_code),
        status=status,
        observed_on=get("observed_on"),
        address=address,
        city=city,
        state=state,
        zip=zip_code,
        area=get("area") or get("location") or get("area_number"),
        type=kind,
        beds=get("beds"),
        baths=_baths(row),
        sqft=sqft and round(sqft * (get("sqft_units") or 1)),
        lot_sqft=get("lot_sqft") or _lot(row),
        year_built=get("year_built"),
        lat=lat,
        lon=lon,
        url=get("url"),
        parcel=get("parcel"),
        description=get("description"),
        hoa=hoa,
        ask=ask,
        original_ask=get("original_ask"),
        listed_on=listed_on,
        days_on_market=days if on_market and days is not None and days >= 0 else None,
        estimate=get("estimate")
        or (get("price") if rules.zillow and stated == "off_market" else None),
        features={name: value for name in rules.features if (value := row[name]) is not None},
    )
    sales = []
    earlier_on, earlier_price = _previous(row, status)
    if earlier_on and earlier_price and (status != "sold" or (sold_on and earlier_on < sold_on)):
        sales.append(
            Sale(
                home.key,
                earlier_on,
                earlier_price,
                caveat=price_caveat(home, earlier_on, earlier_price),
            )
        )
    if sold_on and price:
        caveat = (
            caveat
            or get("caveat")
            or ("a distress sale" if get("distress") else price_caveat(home, sold_on, price))
        )
        sales.append(Sale(home.key, sold_on, price, ask, listed_on, caveat))
    return home, sales


def key_of(row: Row, rules: Rules) -> str | None:
    """Which home a row is about, even if the rest of it cannot be read."""
    try:
        address, _, _, zip_code = _place(row)
        return str(row.get("id") or _key(row, rules, address, zip_code))
    except Skip:
        return None


def read_parcel(row: Row) -> Parcel:
    if not row["parcel"]:
        raise Skip("no parcel number")
    address, _, _, zip_code = _place(row)
    lot = row.get("lot_sqft") or _lot(row)
    acres = row.get("acres") or (lot and round(lot / SQFT_PER_ACRE, 4))
    lat, lon = _position(row)
    return Parcel(
        row["parcel"],
        address,
        zip_code,
        acres,
        lat,
        lon,
        row.get("use"),
        row.get("zoning"),
        row.get("assessed"),
    )


def _type(row: Row) -> HomeType | None:
    broad = row.get("type") or row.get("building_class")
    narrow = row.get("subtype")
    if isinstance(broad, NotAHome):
        raise Skip(broad.value)
    # "Residential" covers condos too, but land with a house planned on it is still land.
    kind: HomeType | NotAHome | None = (
        narrow or broad if broad in (None, "house", "other") else broad
    )
    if isinstance(kind, NotAHome):
        raise Skip(kind.value)
    return kind


def _stated_status(row: Row) -> Status | None:
    sale_type = row.get("sale_type")
    status: Status | NotAHome | None = row.get("status") or sale_type
    if isinstance(sale_type, NotAHome):
        raise Skip(sale_type.value)
    if isinstance(status, NotAHome):
        raise Skip(status.value)
    return "pending" if status == "for_sale" and row.get("contingency") else status


def _implied_status(row: Row) -> Status:
    if row.get("sale_price") or (row.get("sale_date") and (row.get("price") or not row.get("ask"))):
        return "sold"
    if row.get("ask") or (row.get("price") and row.get("list_date")):
        return "sold" if row.get("sale_date") else "for_sale"
    # In a file of sales, a row with no date is an undated sale. It is not a home that one could buy.
    return "for_sale" if "sale_date" not in row and ("price" in row or "ask" in row) else "sold"


def _closing(row: Row, rules: Rules) -> tuple[date | None, int | None]:
    """The date and price of the sale that a sold row reports."""
    price = None if rules.zillow else row.get("price")
    if "sale_date" in row and "last_sale_date" in row:
        return row["sale_date"], row.get("sale_price") or price
    sold_on = row.get("sale_date") or row.get("last_sale_date")
    return sold_on, row.get("sale_price") or row.get("last_sale_price") or price


def _previous(row: Row, status: Status) -> tuple[date | None, int | None]:
    if status == "sold" or (row.get("last_sale_date") and row.get("last_sale_price")):
        return row.get("last_sale_date"), row.get("last_sale_price")
    if "sale_date" in row and "last_sale_date" in row:
        return row["sale_date"], row.get("sale_price")
    return row.get("sale_date") or row.get("last_sale_date"), row.get("sale_price") or row.get(
        "last_sale_price"
    )


def _place(row: Row) -> Place:
    line = row.get("address")
    if not line and row.get("street_name"):
        line = " ".join(filter(None, map(row.get, _STREET_PARTS)))
    if not line:
        return None, row.get("city"), row.get("state"), row.get("zip")
    street, city, state, zip_code = split_place(line)
    address = (
        None if row.get("withheld") or is_withheld(street) else with_unit(street, row.get("unit"))
    )
    return address, row.get("city") or city, row.get("state") or state, row.get("zip") or zip_code


def _position(row: Row) -> tuple[float | None, float | None]:
    lat = row.get("lat")
    lon = row.get("lon")
    return (None, None) if lat is None or lon is None or row.get("bad_geocode") else (lat, lon)


def _key(row: Row, rules: Rules, address: str | None, zip_code: str | None) -> str:
    """A key that the same home will have in the next download too."""
    if match := _ID_IN_URL.search(row.get("url") or ""):
        return match[1] or match[2] or match[3]
    if rules.assessor and (parcel := row.get("parcel")):
        unit = unit_of(address or "")  # a co-op's flats share one parcel
        return f"{parcel} #{unit}" if unit else str(parcel)
    if key := (address and address_key(address, zip_code)) or row.get("parcel") or row.get("mls"):
        return str(key)
    if not (address or row.get("url") or row.get("lat")):
        raise Skip("no id, address, parcel or coordinates")
    traits = [
        (address or "").lower(),
        zip_code,
        *map(row.get, ("lat", "lon", "sqft", "lot_sqft", "acres")),
    ]
    return hashlib.sha256(str(row.get("url") or traits).encode()).hexdigest()[:12]


def _baths(row: Row) -> float | None:
    # The parts come first, because RESO's total counts a half bath as a whole one.
    full: float | None = row.get("full_baths")
    if full is None or (row.get("baths") and "half_baths" not in row):
        return row.get("baths")
    return full + (row.get("half_baths") or 0) / 2


def _lot(row: Row) -> int | None:
    area = (row.get("acres") or 0) * SQFT_PER_ACRE or (row.get("lot_size") or 0) * (
        row.get("lot_units") or 1
    )
    return round(area) if 100 <= area <= 40_000 * SQFT_PER_ACRE else None
