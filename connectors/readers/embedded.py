"""Cells that hold a list or an object of their own: histories, fees and photos."""

import ast
import json
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from connectors.readers.dates import parse_date
from connectors.readers.history import Event, event_of
from connectors.readers.values import number, web_address
from connectors.readers.words import months_in

_PHOTO_WIDTH = 960  # pixels: enough for a card on a large screen
_LONGEST_LITERAL = 100_000


@dataclass(frozen=True, slots=True)
class TaxYear:
    year: int
    tax: int | None
    assessed: int | None


def decoded(cell: str | None) -> Any:
    """Read a cell's JSON, or the Python literal that a data frame writes. None if it is neither."""
    if not cell or not cell.startswith(("[", "{")):
        return None
    with suppress(ValueError, RecursionError):
        return json.loads(cell)
    errors = (ValueError, TypeError, SyntaxError, RecursionError, MemoryError)
    with suppress(*errors), warnings.catch_warnings(action="ignore"):
        return ast.literal_eval(cell[:_LONGEST_LITERAL])
    return None


def _objects_in(cell: str) -> list[dict[str, Any]]:
    entries = decoded(cell)
    if not isinstance(entries, list):
        return []
    return [entry for entry in entries if isinstance(entry, dict)]


def _dollars(value: object) -> int | None:
    try:
        amount = round(number(str(value)))
    except ValueError:
        return None
    return amount if 0 < amount < 2_000_000_000 else None


def events_in(cell: str) -> list[Event]:
    """Read the events of a Zillow `priceHistory`, less those of rentals."""
    events = []
    for entry in _objects_in(cell):
        if str(entry.get("postingIsRental")).lower() in ("true", "yes"):
            continue
        with suppress(ValueError):
            day = parse_date(str(entry.get("date") or entry.get("time")), "mdy")
            what = event_of(str(entry.get("event")))
            events.append(Event(day, what, _dollars(entry.get("price"))))
    return events


def tax_years(cell: str) -> list[TaxYear]:
    """Read Zillow's or Realtor.com's tax history, newest first."""
    years = []
    for entry in _objects_in(cell):
        when = str(entry.get("year") or entry.get("time"))
        assessment = entry.get("assessment")
        assessed = assessment.get("total") if isinstance(assessment, dict) else entry.get("value")
        tax = entry.get("taxPaid") or entry.get("tax")
        with suppress(ValueError):
            year = int(when) if len(when) == 4 else parse_date(when, "mdy").year
            years.append(TaxYear(year, _dollars(tax), _dollars(assessed)))
    return sorted(years, key=lambda entry: entry.year, reverse=True)


def monthly_fee(cell: str) -> int | None:
    """Read the fee in a Zillow `hoa_details`, which is 0 where it says that there is no HOA."""
    details = decoded(cell)
    if not isinstance(details, dict):
        return None
    fee = _dollars(details.get("hoa_fee_value"))
    months = months_in(str(details.get("hoa_fee_period")))
    if fee and months and fee / months <= 100_000:
        return round(fee / months)
    return 0 if not fee and str(details.get("has_hoa")).lower() == "false" else None


def photos_in(cell: str) -> tuple[str, ...]:
    """Read the web addresses in a list of photos, with one size of each."""
    entries = decoded(cell)
    if entries is None:
        entries = re.split(r"[\s|]+|[,;]\s*(?=https?:)", cell)
    photos = []
    for link in _photo_links(entries if isinstance(entries, list) else [entries]):
        # Where it has no photo, Zillow gives a map or a street view, signed with its own key.
        if "//maps.googleapis.com/" not in link:
            with suppress(ValueError):
                photos.append(web_address(link))
    return tuple(photos)


def _photo_links(entries: list[Any]) -> Iterator[str]:
    for entry in sorted(entries, key=_stated_order):
        if not isinstance(entry, dict):
            yield str(entry)
        elif isinstance(sources := entry.get("mixedSources"), dict):
            yield _best_size(sources.get("jpeg"))
        elif entry.get("MediaCategory") in (None, "Photo") and not _is_private(entry):
            yield str(entry.get("url") or entry.get("href") or entry.get("MediaURL"))


def _stated_order(entry: object) -> int:
    order = entry.get("Order") if isinstance(entry, dict) else None
    return order if isinstance(order, int) else 0


def _is_private(media: dict[str, Any]) -> bool:
    permission = media.get("Permission")
    return bool(permission) and not re.search("Public|IDX", str(permission))


def _best_size(sizes: object) -> str:
    links = {
        abs((_dollars(size.get("width")) or 0) - _PHOTO_WIDTH): str(size.get("url"))
        for size in (sizes if isinstance(sizes, list) else [])
        if isinstance(size, dict)
    }
    return links[min(links)] if links else ""
