"""Which known home a record is about: one home from two sources is one page, and two homes never share one."""

from collections.abc import Sequence

from agents.market.tables import ALIASES, HOMES
from brain.db.protocol import Row
from brain.draft import Draft
from brain.wiki.page import unique_slug
from connectors.readers.addresses import address_key
from connectors.records import Listing

_OWN_IDS = (
    "redfin",
    "zillow",
)  # each gives every home an id of its own, so two of its ids are two homes


def _elsewhere(row: Row | None, street: str | None) -> bool:
    """Two files can both number their rows from 1. A different number on a different street is a different home."""
    known = address_key(row["address"]) if street and row and row["address"] else None
    return bool(
        street
        and known
        and all(a != b for a, b in zip(street.split()[:2], known.split()[:2], strict=False))
    )


def _same(alias: Row, seen: Listing, source: str, taken: set[str]) -> bool:
    if (alias["source"] == source and source in _OWN_IDS) or (
        seen.status == "for_sale" and alias["listing"] in taken
    ):
        return False
    # Flats in one building often share an address with no unit.
    return not (alias["sqft"] and seen.sqft) or abs(alias["sqft"] - seen.sqft) <= 0.25 * max(
        alias["sqft"], seen.sqft
    )


async def identify(draft: Draft, seen: Sequence[Listing], source: str) -> list[str]:
    """The `listing` of each record, staging any new aliases."""
    streets = [address_key(home.address, home.zip) if home.address else None for home in seen]
    names = [
        *(f"id:{source}:{home.key}" for home in seen),
        *(f"at:{street}" for street in streets if street),
    ]
    aliases = await draft.rows(ALIASES, names)
    rows = await draft.rows(HOMES, (home.key for home in seen))
    found = []
    for_sale = set[str]()

    def remember(alias: str, listing: str, home: Listing) -> None:
        aliases[alias] = {"alias": alias, "listing": listing, "source": source, "sqft": home.sqft}
        draft.put(ALIASES, aliases[alias])

    for home, street in zip(seen, streets, strict=True):
        listing = home.key
        by_id = f"id:{source}:{home.key}"
        by_street = aliases.get(f"at:{street}")
        clashes = _elsewhere(rows.get(home.key), street)
        if by_id in aliases and (source in _OWN_IDS or not street):
            listing = aliases[by_id]["listing"]
        elif (
            by_street
            and (clashes or home.key not in rows)
            and _same(by_street, home, source, for_sale)
        ):
            listing = by_street["listing"]
        elif clashes:
            listing = unique_slug(home.key, street or "")
        if listing != home.key and by_id not in aliases:
            remember(by_id, listing, home)
        if street and not by_street:
            remember(f"at:{street}", listing, home)
        if home.status == "for_sale":
            for_sale.add(listing)
        found.append(listing)
    return found
