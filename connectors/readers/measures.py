"""A row's rooms, floor area and lot, from whichever columns give them."""

from connectors.readers.table import Row
from connectors.readers.words import SQFT_PER_ACRE, SQFT_PER_HECTARE, SQFT_PER_SQM
from connectors.records import HomeType

# The square feet in each field's unit. That of `lot_size` is in another column.
_LOT_UNITS = {
    "lot_sqft": 1,
    "acres": SQFT_PER_ACRE,
    "lot_sqm": SQFT_PER_SQM,
    "hectares": SQFT_PER_HECTARE,
    "lot_size": None,
}
_LARGEST_STUDIO = 800  # except for a condo, which can be a loft


def rooms_of(
    row: Row, kind: HomeType | None, sqft: int | None
) -> tuple[float | None, float | None]:
    """Find the bedrooms and baths. Many files write 0 for "not recorded"."""
    beds = row.get("beds")
    baths = _baths(row)
    if kind == "land":
        return beds, baths
    is_small = sqft <= _LARGEST_STUDIO if sqft else kind is None
    may_be_a_studio = baths != 0 and (kind == "condo" or is_small)
    return beds if beds or may_be_a_studio else None, baths or None


def _baths(row: Row) -> float | None:
    # The parts come first, because RESO's total counts a half bath as a whole one.
    full: float | None = row.get("full_baths")
    if full is None or (row.get("baths") and not (full and "half_baths" in row)):
        return row.get("baths")
    return full + 0.75 * (row.get("three_quarter_baths") or 0) + (row.get("half_baths") or 0) / 2


def floor_area_of(row: Row) -> int | None:
    in_square_feet: float = (row.get("sqft") or 0) * (row.get("sqft_units") or 1)
    in_square_meters: float = row.get("sqm") or 0
    return round(in_square_feet or in_square_meters * SQFT_PER_SQM) or None


def lot_of(row: Row) -> int | None:
    for field, square_feet in _LOT_UNITS.items():
        if size := row.get(field):
            area: float = size * (square_feet or row.get("lot_units") or 1)
            return round(area) if 100 <= area <= 40_000 * SQFT_PER_ACRE else None
    return None
