"""The rows of listings that have ended, where the same file shows the home on the market again."""

from collections.abc import Mapping
from datetime import date

from connectors.readers.table import Table

_FIELDS = ("status", "list_date", "observed_on")


def ended_listings(table: Table, keys: Mapping[int, str]) -> set[int]:
    """Find those rows' numbers. An MLS gives each listing a row, in no order of time."""
    if "status" not in table.values or len(set(keys.values())) == len(keys):
        return set()
    live: dict[tuple[str, date | None], date] = {}
    ended = {}
    for number, row in table.rows(_FIELDS):
        if number not in keys:
            continue
        sighting = (keys[number], row.get("observed_on"))
        if row["status"] in ("for_sale", "pending"):
            live[sighting] = row.get("list_date") or date.max
        elif row["status"] == "off_market":
            ended[number] = (sighting, row.get("list_date") or date.min)
    return {
        number
        for number, (sighting, listed_on) in ended.items()
        if sighting in live and listed_on <= live[sighting]
    }
