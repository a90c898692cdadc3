"""Zillow's JSON objects, from Bright Data or from a search page, made to read like its CSV."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from typing import Any

from connectors.readers.harvest import read_sheet
from connectors.readers.objects import records_sheet
from connectors.records import Harvest


def read_zillow(records: Iterable[Mapping[str, Any]]) -> Harvest:
    """Read homes, or price-history events. An error or a rental is skipped, by its position from 1.

    Raises UnreadableFile past one of the limits, or for a number that could be read in two ways.
    """
    sheet = records_sheet(map(flatten, records))
    return read_sheet(sheet, {"dates": "mdy"}, date.today(), file_name=None).harvest


def is_zillow(records: Sequence[Any]) -> bool:
    return any(isinstance(record, dict) and "zpid" in record for record in records)


def flatten(record: Any) -> Any:
    if not isinstance(record, Mapping):
        return record
    # Keys are often absent, and these two are how the layout is recognized.
    return {
        "zpid": None,
        "homeStatus": None,
        **(_search_result(record) if "statusType" in record else record),
    }


def _object(record: Mapping[str, Any], name: str) -> Mapping[str, Any]:
    value = record.get(name)
    return value if isinstance(value, Mapping) else {}


def _search_result(result: Mapping[str, Any]) -> dict[str, Any]:
    """Reshape a search result. The `price` in `homeInfo` wins, as the outer one is for display."""
    link = str(result.get("detailUrl") or "")
    home = {
        "zpid": result.get("zpid"),
        "homeStatus": result["statusType"],
        "streetAddress": result.get("address") or result.get("addressStreet"),
        "city": result.get("addressCity"),
        "state": result.get("addressState"),
        "zipcode": result.get("addressZipcode"),
        "price": result.get("unformattedPrice") or result.get("price"),
        "bedrooms": result.get("beds"),
        "bathrooms": result.get("baths"),
        "livingArea": result.get("area"),
        "imgSrc": result.get("imgSrc"),
        "url": f"https://www.zillow.com{link}" if link.startswith("/") else link,
        **_object(result, "latLong"),
        **_object(_object(result, "hdpData"), "homeInfo"),
    }
    if "for rent" in str(result.get("statusText")).lower():
        home["homeStatus"] = "FOR_RENT"
    elif not home["zpid"]:
        home["error_code"] = "a building or a community, with no zpid"
    elif "SOLD" in str(home["homeStatus"]) and home["price"] != home.get("zestimate"):
        home.setdefault("lastSoldPrice", home["price"])
    return home
