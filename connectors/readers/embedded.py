"""The cells of a Zillow export that hold JSON of their own. One that is damaged adds nothing."""

import json
from contextlib import suppress
from typing import Any

from connectors.readers.history import Event, event_of
from connectors.readers.values import number, parse_date
from connectors.readers.words import months_in


def _decoded(cell: str | None) -> Any:
    try:
        return json.loads(cell or "null")
    except (ValueError, RecursionError):
        return None


def events_in(cell: str) -> list[Event]:
    """The events of a `priceHistory`, less those of rentals."""
    entries = _decoded(cell)
    events = []
    for entry in entries if isinstance(entries, list) else ():
        if isinstance(entry, dict) and str(entry.get("postingIsRental")).lower() not in (
            "true",
            "yes",
        ):
            with suppress(ValueError):
                on = parse_date(str(entry.get("date") or entry.get("time")), "mdy")
                price = round(number(str(entry.get("price") or 0)))
                events.append(
                    Event(
                        on,
                        event_of(str(entry.get("event"))),
                        price if 0 < price < 2_000_000_000 else None,
                    )
                )
    return events


def monthly_fee(cell: str | None) -> int | None:
    """The fee in an `hoa_details`."""
    details = _decoded(cell)
    if isinstance(details, dict) and (months := months_in(str(details.get("hoa_fee_period")))):
        with suppress(ValueError):
            fee = round(number(str(details.get("hoa_fee_value"))) / months)
            return fee if 0 <= fee <= 100_000 else None
    return None
