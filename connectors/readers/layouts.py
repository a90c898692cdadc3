"""The exports that are known by their headers, and where each departs from the common names."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from connectors.readers.dates import Order
from connectors.readers.names import plain_names


@dataclass(frozen=True, slots=True)
class Layout:
    format: str
    signatures: tuple[str, ...] = ()  # a file has this layout if it has every name in one of these
    names: Mapping[str, str] = field(default_factory=dict)  # in place of a field's common names
    dates: Order | None = None  # the order that this exporter is known to write
    fixed_names: bool = False  # the exporter chooses the columns, and not its user


ZILLOW_HISTORY = Layout(
    "zillow-history",
    ("zpid event date",),
    {"id": "zpid", "event": "event", "event_date": "date", "rental": "posting_is_rental"},
    fixed_names=True,
)
ZILLOW = Layout(
    "zillow",
    ("zpid home_status",),
    {
        "id": "zpid",
        "status": "home_status status",
        "url": "url hdp_url detail_url",
        "area": "neighborhood",
        "sale_date": "",
        "last_sale_date": "date_sold_string date_sold last_sold_date",
        "lot_sqft": "lot_size",
        "lot_size": "lot_area_value",
        "history": "price_history",
        "hoa_details": "hoa_details",
        "contingency": "contingent_listing_type",
        "withheld": "is_undisclosed_address",
        "bad_geocode": "has_bad_geocode",
        "error": "error_code",
    },
    fixed_names=True,
)
REDFIN = Layout(
    "redfin",
    ("sale_type location url", "sale_type location days_on_market"),
    {"sale_type": "sale_type", "location": "location", "lot_sqft": "lot_size"},
    fixed_names=True,
)
HOMEHARVEST = Layout(
    "homeharvest",
    ("property_url mls_id style",),
    {
        "mls": "mls_id",
        "type": "style",
        "address": "street full_street_line",
        "description": "text",
        "sale_price": "",
        "last_sale_price": "sold_price last_sold_price",
    },
    fixed_names=True,
)
RESO = Layout(
    "reso",
    ("listing_key", "standard_status"),
    {"id": "listing_key listing_id", "view": ""},
    fixed_names=True,
)
MLS = Layout("mls", ("stat current_price", "mls_link", "p_type dom"), {"subtype": "sub"}, "mdy")
NEW_YORK = Layout(
    "assessor-sales",
    ("borough block lot building_class_category",),
    {
        "borough": "borough",
        "block": "block",
        "lot": "lot",
        "building_class": "building_class_category",
    },
    "mdy",
)
BOULDER = Layout("assessor-sales", ("reception_no market_area",), {"city": "location"}, "mdy")
# In Virginia's rolls, the state code is the land use.
VIRGINIA = Layout("assessor-parcels", ("parcel_number state_code gpin",), {"use": "state_code"})
PLAIN = Layout("plain")

_KNOWN = (ZILLOW_HISTORY, ZILLOW, REDFIN, HOMEHARVEST, RESO, MLS, NEW_YORK, BOULDER, VIRGINIA)


def recognize(names: set[str]) -> Layout:
    """Find the layout of a file with these plain names in its header."""
    for layout in _KNOWN:
        if any(names.issuperset(plain_names(signature)) for signature in layout.signatures):
            return layout
    return PLAIN
