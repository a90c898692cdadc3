"""Records become rows, pages and events, a bounded number to a commit."""

import asyncio
import hashlib
import json
from collections import defaultdict
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date

from agents.board import catalogue, phrases
from agents.board.phrases import money
from agents.market import identity, pages, parcels
from agents.market.merging import Known, area_of
from agents.market.tables import APPRAISALS, HOMES, LISTINGS, ON_MARKET, PENDING, SALES
from agents.runtime.context import Context
from brain.db.protocol import Row
from brain.db.tables import AMONG, among
from brain.draft import Draft
from brain.events import Event
from brain.wiki.page import Page
from brain.wiki.text import clip, one_line
from connectors.records import Harvest, Listing, Sale

HOMES_PER_COMMIT = 2000
FED_AT = "fed_at"
COMPLETE_ON = "complete_on"
SALES_EDITION = "sales_edition"  # rises whenever a sale is added or corrected
BRIEFING = "briefing"
_REMEMBERED = (
    "address",
    "seen_as",
    "status_on",
    "live_from",
)  # after hygiene has pruned the listing
_BOOKKEEPING = ("status_on", "live_from", "traits_on", "last_seen_at", "source", "listed_on")


@dataclass
class Intake:
    """One harvest on its way in, and the count of what it did."""

    as_of: date
    source: str
    simulated: bool = False
    new: int = 0
    changed: int = 0
    seen: set[str] = field(default_factory=set)
    on_market: set[str] = field(default_factory=set)


def parts(harvest: Harvest) -> Iterator[list[tuple[Listing, list[Sale]]]]:
    """Each record with the sales that came with it. All the records of one home are in one part."""
    sales: dict[str, list[Sale]] = defaultdict(list)
    for sale in harvest.sales:
        sales[sale.listing].append(sale)
    homes: dict[str, list[Listing]] = defaultdict(list)
    for seen in harvest.listings:
        homes[seen.key].append(seen)
    part: list[tuple[Listing, list[Sale]]] = []
    for key, records in homes.items():
        own = sales.get(key, [])
        sold = [record for record in records if record.status == "sold"]
        if len(records) > 1 and len(sold) == len(own):
            paired = iter(own)
            part += [
                (record, [next(paired)] if record.status == "sold" else []) for record in records
            ]
        else:
            part += [
                (record, own if record.status == "sold" or not sold else []) for record in records
            ]
        if len(part) >= HOMES_PER_COMMIT:
            yield part
            part = []
    if part:
        yield part


async def ingest(ctx: Context, harvest: Harvest, intake: Intake) -> AsyncIterator[Draft]:
    for start in range(0, len(harvest.parcels), HOMES_PER_COMMIT):
        await ctx.host.progress(
            "importing",
            f"{start:,} of {len(harvest.parcels):,} parcels",
            start / len(harvest.parcels),
        )
        draft = ctx.draft()
        new, changed = await parcels.store(draft, harvest.parcels[start : start + HOMES_PER_COMMIT])
        intake.new = intake.new + new
        intake.changed = intake.changed + changed
        yield draft
    if harvest.parcels:
        waiting = await PENDING.where(ctx.brain.db, parcels.UNRESOLVED)
        for start in range(0, len(waiting), HOMES_PER_COMMIT):
            draft = ctx.draft()
            await parcels.resolve(draft, waiting[start : start + HOMES_PER_COMMIT])
            yield draft
    done = 0
    for part in parts(harvest):
        await ctx.host.progress(
            "importing",
            f"{done:,} of {len(harvest.listings):,} homes",
            done / len(harvest.listings),
        )
        draft = ctx.draft()
        done = done + len(part)
        await stage(draft, part, intake)
        yield draft


async def stage(
    draft: Draft, part: Sequence[tuple[Listing, Sequence[Sale]]], intake: Intake
) -> None:
    keys = await identity.identify(draft, [seen for seen, _ in part], intake.source)
    homes = await _load(draft, keys)
    before = {
        key: Known(dict(known.row), dict(known.asks), {k: dict(s) for k, s in known.sales.items()})
        for key, known in homes.items()
    }
    complete_on = await draft.state(COMPLETE_ON, "")

    def merge() -> None:
        for key, (seen, sales) in zip(keys, part, strict=True):
            if key not in homes:
                homes[key] = Known.new(
                    key, f"wiki/listing/{phrases.home_slug(key, seen.address)}.md"
                )
            homes[key].observe(seen, sales, intake.as_of, intake.source)
            # A later file that held every home for sale did not hold this one.
            if (
                homes[key].row["seen_as"] in ("for_sale", "pending")
                and homes[key].row["status_on"] < complete_on
            ):
                homes[key].row |= {"seen_as": "off_market", "status_on": complete_on}

    await asyncio.to_thread(merge)
    await _save(draft, homes, before, intake)
    intake.seen.update(keys)
    await parcels.place(draft, (known.row for known in homes.values()))


async def _load(draft: Draft, keys: Sequence[str]) -> dict[str, Known]:
    homes = await draft.rows(HOMES, keys)
    rows = await draft.rows(LISTINGS, keys)
    found = {}
    for key, home in homes.items():
        found[key] = Known(dict(rows[key])) if key in rows else Known.new(key, home["page"])
        found[key].row |= {name: home[name] for name in _REMEMBERED}
        found[key].asks = {
            day: (ask, listed) for day, ask, listed in json.loads(home["asks"] or "[]")
        }
    for sale in await among(
        draft.brain.db, f"SELECT {SALES.column_sql} FROM sales WHERE listing {AMONG}", homes
    ):
        found[sale["listing"]].sales[sale["key"]] = sale
    return found


async def _save(
    draft: Draft, homes: Mapping[str, Known], before: Mapping[str, Known], intake: Intake
) -> None:
    old_pages = await draft.pages(known.row["page"] for known in before.values())
    appraisals = await draft.rows(APPRAISALS, before)
    areas: dict[str, str] = {}

    def render() -> None:
        for key, known in homes.items():
            known.settle(simulated=intake.simulated)
            row = known.row
            old = before.get(key)
            if row["status"] in ("for_sale", "pending"):
                intake.on_market.add(key)
            if old and old == known:
                continue
            asks = (
                json.dumps([(day, *ask) for day, ask in sorted(known.asks.items())])
                if known.asks
                else None
            )
            draft.put(
                HOMES,
                {name: row[name] for name in ("listing", "page", *_REMEMBERED)} | {"asks": asks},
            )
            draft.put(LISTINGS, row)
            for sale in known.sales.values():
                draft.put(SALES, sale)
            page = pages.listing(
                old_pages.get(row["page"]), known, appraisals.get(key), simulated=intake.simulated
            )
            draft.write(row["page"], page)
            if area := area_of(row):
                areas.setdefault(phrases.area_page(area), area)
            if row["live_from"]:
                draft.publish(catalogue.TOPIC, key)
            if key in appraisals:
                draft.publish(BRIEFING, key)
                if key not in intake.on_market:
                    draft.drop(APPRAISALS, key)
            happened = list(_events(old, known, intake))
            draft.events += happened
            intake.new = intake.new + (old is None)
            intake.changed = intake.changed + bool(old and happened)

    await asyncio.to_thread(render)
    for path in areas.keys() - (await draft.pages(areas)).keys():
        note = "The next dream writes up this neighborhood from its sales and listings."
        draft.write(path, Page.new(areas[path], "neighborhood").with_facts(area=note))
    if any(
        known.sale_facts() != (before[key].sale_facts() if key in before else [])
        for key, known in homes.items()
    ):
        draft.set_state(SALES_EDITION, await draft.state(SALES_EDITION, 0) + 1)
    if draft.staged(LISTINGS):
        draft.set_state(FED_AT, draft.at)


def _events(old: Known | None, known: Known, intake: Intake) -> Iterator[Event]:
    """What is news in the difference, each dated by when it happened."""
    row = known.row
    was = old.row if old else dict.fromkeys(known.row)
    day = row["status_on"] or intake.as_of.isoformat()
    any_news = False
    origin = "simulation" if intake.simulated else "source"

    def event(type: str, on: str, detail: object, text: str, origin: str = origin) -> Event:
        nonlocal any_news
        any_news = True
        key = f"{type}:{row['listing']}:{on}:{detail}"
        at = f"{on}T00:00:00+00:00"
        about = (
            {} if type == "sold" else {"page": row["page"]}
        )  # for a model, which does not read each sale
        return Event(
            key, at, type, origin, one_line(f"{row['title']} {text}"), row["listing"], about
        )

    for key, sale in known.sales.items():
        if not old or key not in old.sales or old.sales[key]["price"] != sale["price"]:
            yield event(
                "sold",
                sale["sold_on"],
                sale["price"],
                f"sold for {money(sale['price'])} on {sale['sold_on']}.",
                "source",
            )
    asking = f" at {money(row['ask'])}" if row["ask"] else ""
    if row["status"] != was["status"] and (row["status"] != "sold" or not any_news):
        said = {
            "for_sale": f"is for sale{asking}",
            "pending": f"is pending{asking}",
            "sold": "has sold",
        }
        yield event(
            "status", day, row["status"], f"{said.get(row['status'], 'is off the market')}."
        )
    elif row["status"] == "for_sale" and row["ask"] and was["ask"] and row["ask"] != was["ask"]:
        moved = (
            f"{'cut' if row['ask'] < was['ask'] else 'raised'} its "
            f"ask from {money(was['ask'])} to {money(row['ask'])}."
        )
        yield event("price", day, f"{was['ask']}>{row['ask']}", moved)
    if (
        row["description"]
        and row["description"] != was["description"]
        and row["status"] == "for_sale"
    ):
        yield event(
            "described",
            day,
            _digest(row["description"]),
            f"is described by its listing: {clip(row['description'], 3000)}",
        )
    if not any_news and old and (_substance(old) != _substance(known)):
        yield event(
            "updated",
            day,
            _digest(repr(_substance(known))),
            f"has new details from {intake.source}.",
        )


def _substance(known: Known) -> tuple[Row, object, object]:
    row = {name: value for name, value in known.row.items() if name not in _BOOKKEEPING}
    return row, known.sale_facts(), known.ask_changes()


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]


async def retire_absent(
    ctx: Context, intake: Intake, zips: Sequence[str] = ()
) -> AsyncIterator[Draft]:
    """The harvest held every home for sale, in these ZIPs or else everywhere. The rest are off the market."""
    day = intake.as_of.isoformat()
    rows = await LISTINGS.where(ctx.brain.db, f"{ON_MARKET} AND status_on <= ?", (day,))
    absent = [
        row["listing"]
        for row in rows
        if row["listing"] not in intake.seen and (not zips or row["zip"] in zips)
    ]
    for start in range(0, max(len(absent), 1), HOMES_PER_COMMIT):
        draft = ctx.draft()
        before = await _load(draft, absent[start : start + HOMES_PER_COMMIT])
        gone = {"seen_as": "off_market", "status_on": day}
        await _save(
            draft,
            {key: Known(old.row | gone, old.asks, old.sales) for key, old in before.items()},
            before,
            intake,
        )
        if not zips:
            draft.set_state(COMPLETE_ON, max(day, await draft.state(COMPLETE_ON, "")))
        yield draft
