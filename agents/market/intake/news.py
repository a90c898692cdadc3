"""What is news in a home's change, as events, each dated by when it happened. Pure."""

import hashlib
from collections.abc import Iterator, Mapping
from operator import itemgetter

from agents.board.phrases import money
from agents.market.merging import Known
from agents.market.observed.log import Import
from agents.market.tables import LISTINGS, SALES
from brain import events
from brain.db.protocol import Row
from brain.events import Details, Event
from brain.wiki.text import clip, one_line

DESCRIPTION_CHARS = 3000
# These change when a home is merely seen again, or is not.
_BOOKKEEPING = {
    *("status_on", "live_from", "traits_on", "last_seen_at", "seen_on", "source", "listed_on"),
    "missing_from",
}
_home_facts = itemgetter(*(name for name in LISTINGS.columns if name not in _BOOKKEEPING))
_sale_facts = itemgetter(*(name for name in SALES.columns if name != "seen_on"))


def key_prefix(number: int) -> str:
    """Give what the key of each of an import's events begins with."""
    return f"import:{number}:"


def sales_differ(before: Mapping[str, Row], after: Mapping[str, Row]) -> bool:
    return before.keys() != after.keys() or any(
        _sale_facts(sale) != _sale_facts(before[key]) for key, sale in after.items()
    )


def of(
    was: Row, old_sales: Mapping[str, Row], known: Known, entry: Import, simulated: bool
) -> list[Event]:
    """List the news. `was` is the home's row as it stood: empty if it is new, partial if pruned."""
    row = known.row

    def event(type: str, day: str, detail: object, text: str) -> Event:
        key = f"{key_prefix(entry.number)}{row['listing']}:{type}:{day}:{detail}"
        text = one_line(f"{row['title']} {text}")
        at = f"{day}T00:00:00+00:00"
        if type == "sold":  # a real sale even in the demo, and not one that a model reads
            return Event(key, at, type, "source", text, row["listing"])
        origin = "simulation" if simulated else "source"
        about = events.details(Details(page=row["page"]))
        return Event(key, at, type, origin, text, row["listing"], about)

    found = [
        event("sold", sale["sold_on"], "", f"sold for {money(sale['price'])} on {sale['sold_on']}.")
        for key, sale in known.sales.items()
        if key not in old_sales or old_sales[key]["price"] != sale["price"]
    ]
    day = row["status_on"] or entry.as_of
    for type, detail, text in _changes(was, row, has_sold=bool(found)):
        found.append(event(type, day, detail, text))
    if was and not found:
        is_pruned = "title" not in was
        has_changed = not is_pruned and _home_facts(was) != _home_facts(row)
        if has_changed or sales_differ(old_sales, known.sales):
            found.append(event("updated", day, "", f"has new details from {entry.source}."))
    return found


def _changes(was: Row, row: Row, *, has_sold: bool) -> Iterator[tuple[str, str, str]]:
    """Give the type, a detail for its key, and the words of each change on the market."""
    status = row["status"]
    ask = row["ask"]
    if status != was.get("status"):
        asking = f" at {money(ask)}" if ask else ""
        said = {"for_sale": f"is for sale{asking}.", "pending": f"is pending{asking}."}
        if status != "sold":
            yield "status", status, said.get(status, "is off the market.")
        elif not has_sold:
            yield "status", status, "has sold."
    elif status == "for_sale" and ask and was.get("ask") and ask != was["ask"]:
        verb = "cut" if ask < was["ask"] else "raised"
        yield "price", str(ask), f"{verb} its ask from {money(was['ask'])} to {money(ask)}."
    description = row["description"]
    if status == "for_sale" and description and description != was.get("description"):
        digest = hashlib.sha256(description.encode(errors="replace")).hexdigest()[:8]
        words = clip(description, DESCRIPTION_CHARS)
        yield "described", digest, f"is described by its listing: {words}"
