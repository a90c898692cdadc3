"""Each row's key: the same for a home in every download, and never the same for two homes."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise

from connectors.readers.addresses import address_key, unit_of
from connectors.readers.homes import Rules, place_of
from connectors.readers.table import Row, Table

_ID_IN_URL = re.compile(
    r"redfin\.\w+/.*/home/(\d+)|/(\d+)_zpid|realtor\.com/realestateandhomes-detail/(\d+)$",
    re.IGNORECASE,
)
_QUICKEST_RESALE = 30  # days
_REMODELED = 1.25  # how much larger one house can be on one row than on another


def home_keys(table: Table, rules: Rules) -> dict[int, str]:
    """Find the key of each row that has one, by row number."""
    keys = {}
    by_place: dict[str, list[int]] = defaultdict(list)
    reused = set() if rules.zillow else _reused_ids(table)
    if "id" in table.values and all(table.values["id"]) and not reused:
        return dict(zip(table.numbers, table.values["id"], strict=True))
    for number, row in table.rows():
        if row.get("id") and row["id"] not in reused:
            keys[number] = row["id"]
        elif key := _key_in_link(row) or _assessors_key(row, rules):
            keys[number] = key
        elif key := _address_key(row):
            keys[number] = key
            by_place[key].append(number)
        elif key := row.get("parcel") or row.get("mls"):
            keys[number] = key
        elif key := _digest(row):
            keys[number] = key
            by_place[key].append(number)
    if 0 < sum(map(len, by_place.values())) < len(keys) and not rules.assessor:
        _borrow_ids(table, keys, by_place)
    shared = [numbers for numbers in by_place.values() if len(numbers) > 1]
    wanted = {number for numbers in shared for number in numbers}
    rows = {number: row for number, row in table.rows() if number in wanted} if wanted else {}
    for numbers in shared:
        for number, difference in _differences({number: rows[number] for number in numbers}):
            keys[number] += f"|{difference}"
    return keys


def _borrow_ids(table: Table, keys: dict[int, str], by_place: dict[str, list[int]]) -> None:
    """Give a row that lacks an id the one on another row of the same address and size."""
    lacking = {number for numbers in by_place.values() for number in numbers}
    sizes = {row.get("sqft") for number, row in table.rows({"sqft"}) if number in lacking} - {None}
    if not sizes:
        return
    ids: dict[tuple[object, ...], set[str]] = defaultdict(set)
    homes = {}
    for number, row in table.rows():
        if number in keys and row["sqft"] in sizes and (address := _address_key(row)):
            home = (address, _town(row), row["sqft"], row.get("parcel"), row.get("mls"))
            if number in lacking:
                homes[number] = home
            else:
                ids[home].add(keys[number])
    for number, home in homes.items():
        if len(ids[home]) == 1:
            by_place[keys[number]].remove(number)
            (keys[number],) = ids[home]


def _reused_ids(table: Table) -> set[str]:
    """Find the ids that stand beside different addresses, as a row or page number does."""
    ids = table.values.get("id", [])
    if len(set(ids)) == len(ids):
        return set()
    addresses: dict[str, set[tuple[str, ...]]] = defaultdict(set)
    repeated = {home_id for home_id, rows in Counter(ids).items() if home_id and rows > 1}
    for _, row in table.rows():
        if row["id"] in repeated and (key := address_key(place_of(row).address or "")):
            number_and_street = key.split()[:2]
            addresses[row["id"]].add((*number_and_street, key.partition("#")[2]))
    return {home_id for home_id, found in addresses.items() if len(found) > 1}


def _key_in_link(row: Row) -> str | None:
    match = _ID_IN_URL.search(row.get("url") or "")
    return (match[1] or match[2] or match[3]) if match else None


def _assessors_key(row: Row, rules: Rules) -> str | None:
    parcel: str | None = row.get("parcel")
    if not (rules.assessor and parcel):
        return None
    unit = unit_of(place_of(row).address or "")  # a co-op's apartments share one parcel
    return f"{parcel} #{unit}" if unit else parcel


def _address_key(row: Row) -> str | None:
    place = place_of(row)
    return address_key(place.address, place.zip or row.get("postcode")) if place.address else None


def _digest(row: Row) -> str | None:
    """Make a key from whatever else a row says of where the home is."""
    place = place_of(row)
    address = place.address or row.get("address_code") or ""
    if not (address or row.get("url") or row.get("lat")):
        return None
    measures = [row.get(field) for field in ("lat", "lon", "sqft", "lot_sqft", "acres")]
    traits = [address.lower(), place.zip, *measures]
    return hashlib.sha256(str(row.get("url") or traits).encode()).hexdigest()[:12]


def _differences(rows: Mapping[int, Row]) -> Iterator[tuple[int, str]]:
    """Yield what tells apart the rows with one address, where they are not all of one home."""
    for trait in _telling_traits(list(rows.values())):
        values = {number: value for number, row in rows.items() if (value := trait(row))}
        if len(set(values.values())) > 1:
            yield from ((number, str(value).lower()) for number, value in values.items())


def _telling_traits(rows: list[Row]) -> list[Callable[[Row], object]]:
    if all(row.get("parcel") for row in rows):
        return [_field("parcel")]
    traits = [_field("parcel"), _town]
    if not any(row.get("url") or row.get("lat") or _address_key(row) for row in rows):
        # A street with no number is no evidence that two rows are one home.
        return traits + [_field(name) for name in ("price", "ask", "sale_price", "sale_date")]
    sizes = [row["sqft"] for row in rows if row.get("sqft")]
    types = {row.get(field) for row in rows for field in ("type", "subtype")} - {None}
    has_unit = unit_of(place_of(rows[0]).address or "")
    if "condo" in types or (not types and not has_unit and _are_offered_at_once(rows)):
        # The units of one building are often listed with no unit number.
        traits += [_field("sqft"), _field("beds"), _listing_number]
        alike = len({tuple(trait(row) for trait in traits) for row in rows}) < len(rows)
        if "condo" in types and alike and not has_unit:
            traits += _deal_traits(rows)
    elif sizes and max(sizes) > _REMODELED * min(sizes):
        traits.append(_field("sqft"))
    return traits


def _deal_traits(rows: list[Row]) -> list[Callable[[Row], object]]:
    """Tell apart units with one floor plan by deals that one home could not have had."""
    if all(map(_listing_number, rows)):
        return []
    if _are_offered_at_once(rows):
        return [_field("ask"), _field("price")]
    days = sorted(row["sale_date"] for row in rows if row.get("sale_date"))
    if any((later - earlier).days < _QUICKEST_RESALE for earlier, later in pairwise(days)):
        return [_field(name) for name in ("price", "sale_price", "sale_date")]
    return []


def _are_offered_at_once(rows: list[Row]) -> bool:
    return all(map(_is_unsold, rows)) and len({row.get("observed_on") for row in rows}) == 1


def _is_unsold(row: Row) -> bool:
    return row.get("status") in (None, "for_sale", "pending") and not row.get("sale_date")


def _field(name: str) -> Callable[[Row], object]:
    return lambda row: row.get(name)


def _town(row: Row) -> object:
    place = place_of(row)
    return None if place.zip else place.city or row.get("area")


def _listing_number(row: Row) -> object:
    """Give the MLS number, but only of a home on the market, since each resale has a new one."""
    return row.get("mls") if _is_unsold(row) else None
