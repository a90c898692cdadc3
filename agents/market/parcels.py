"""Parcels, and which listing stands on which. A listing with no match waits in `pending_resolution`."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict

from agents.market import pages
from agents.market.tables import HOMES, PARCEL_LISTINGS, PARCELS, PENDING
from brain.db.protocol import Row
from brain.db.tables import AMONG, among
from brain.draft import Draft
from connectors.readers.addresses import address_key
from connectors.records import Parcel

UNRESOLVED = "listing NOT IN (SELECT listing FROM parcel_listings)"


def _keys(number: str | None, address: str | None) -> Row:
    return {
        "number": number and re.sub(r"[\W_]", "", number).upper(),
        "street": address and address_key(address),
    }


async def store(draft: Draft, found: Sequence[Parcel]) -> tuple[int, int]:
    """Returns how many are new, and how many changed."""
    old = await draft.rows(PARCELS, (parcel.key for parcel in found))
    for parcel in found:
        given = asdict(parcel) | {"parcel": parcel.key} | _keys(parcel.key, parcel.address)
        draft.put(
            PARCELS,
            old.get(parcel.key, {})
            | {name: value for name, value in given.items() if value is not None},
        )
    changes = await draft.changes(PARCELS)
    new = sum(change.before is None for change in changes)
    return new, len(changes) - new


async def place(draft: Draft, listings: Iterable[Row]) -> None:
    """Resolve these listings now, or leave them waiting."""
    wanting = {row["listing"]: row for row in listings if row["parcel"] or row["address"]}
    done = await draft.rows(PARCEL_LISTINGS, wanting)
    waiting = [
        {"listing": key, "zip": row["zip"]} | _keys(row["parcel"], row["address"])
        for key, row in wanting.items()
        if key not in done
    ]
    resolved = await resolve(draft, waiting)
    for row in waiting:
        if row["listing"] not in resolved:
            draft.put(PENDING, row)


async def resolve(draft: Draft, waiting: Sequence[Row]) -> set[str]:
    """By parcel number, or else by an address that only one parcel has."""
    candidates: dict[tuple[str, str], list[Row]] = defaultdict(list)
    for by in ("number", "street"):
        for row in await among(
            draft.brain.db,
            f"SELECT * FROM parcels WHERE {by} {AMONG}",
            (w[by] for w in waiting if w[by]),
        ):
            candidates[by, row[by]].append(row)
    matches = {}
    for row in waiting:
        on_street = [
            p
            for p in candidates["street", row["street"]]
            if not (p["zip"] and row["zip"]) or p["zip"] == row["zip"]
        ]
        for by, found in (
            ("its number", candidates["number", row["number"]]),
            ("address", on_street),
        ):
            if len(found) == 1:
                matches[row["listing"]] = found[0], by
                break
    homes = await draft.rows(HOMES, matches)
    written = await draft.pages(home["page"] for home in homes.values())
    for listing, (parcel, by) in matches.items():
        draft.put(
            PARCEL_LISTINGS, {"listing": listing, "parcel": parcel["parcel"], "matched_by": by}
        )
        path = homes[listing]["page"]
        draft.write(path, pages.with_facts(written[path], parcel=pages.parcel(parcel, by)))
    return set(matches)
