"""Parcels, and which home stands on which. A home with no match waits in `pending_resolution`."""

from collections import defaultdict
from collections.abc import Sequence

from agents.market import pages
from agents.market.intake.identity import parcel_number
from agents.market.observed.trails import Said
from agents.market.tables import PARCEL_LISTINGS, PARCELS, PENDING
from brain.db.protocol import Row
from brain.db.tables import AMONG, among
from brain.draft import Draft
from connectors.readers.addresses import address_key


def _keys(number: str | None, address: str | None) -> Row:
    return {"number": parcel_number(number), "street": address and address_key(address)}


def put(draft: Draft, key: str, versions: Sequence[Said]) -> None:
    """Stage a parcel from what was said of it, oldest first. With nothing said, it is dropped."""
    if not versions:
        draft.drop(PARCELS, key)
        return
    row = {name: value for version in versions for name, value in version.items()}
    draft.put(PARCELS, row | {"parcel": key} | _keys(key, row.get("address")))


def forget(draft: Draft, listing: str) -> None:
    draft.drop(PARCEL_LISTINGS, listing)
    draft.drop(PENDING, listing)


async def match(draft: Draft, homes: Sequence[Row]) -> None:
    """Find these homes' parcels, by number or else by an address that only one parcel has."""
    wanted = {
        home["listing"]: {"listing": home["listing"], "zip": home["zip"]}
        | _keys(home["parcel"], home["address"])
        for home in homes
    }
    candidates: dict[tuple[str, str], list[Row]] = defaultdict(list)
    for by in ("number", "street"):
        sql = f"SELECT * FROM parcels WHERE {by} {AMONG}"
        for row in await among(draft.brain.db, sql, (w[by] for w in wanted.values() if w[by])):
            candidates[by, row[by]].append(row)
    matched_before = await draft.rows(PARCEL_LISTINGS, wanted)

    blocks: dict[str, str | None] = {}
    for home in homes:
        listing = home["listing"]
        keys = wanted[listing]
        if found := _only(keys, candidates):
            parcel, by = found
            link = {"listing": listing, "parcel": parcel["parcel"], "matched_by": by}
            draft.put(PARCEL_LISTINGS, link)
            blocks[home["page"]] = pages.parcel(parcel, by)
            continue
        forget(draft, listing)
        if home["parcel"] or home["address"]:
            draft.put(PENDING, keys)
        if listing in matched_before:
            blocks[home["page"]] = None
    for path, page in (await draft.pages(blocks)).items():
        if page.facts.get("parcel") != blocks[path]:
            draft.write(path, pages.with_facts(page, parcel=blocks[path]))


def _only(keys: Row, candidates: dict[tuple[str, str], list[Row]]) -> tuple[Row, str] | None:
    """Give the one parcel that fits, and what it was matched by."""
    numbered = candidates["number", keys["number"]]
    if len(numbered) == 1:
        return numbered[0], "its number"
    on_street = [
        parcel
        for parcel in candidates["street", keys["street"]]
        if not (parcel["zip"] and keys["zip"]) or parcel["zip"] == keys["zip"]
    ]
    return (on_street[0], "address") if len(on_street) == 1 else None


async def are_changed(draft: Draft) -> bool:
    return bool(await draft.changes(PARCELS))
