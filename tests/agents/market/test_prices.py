"""Both prices, through a market: on pages, in the catalogue, in briefings and as they age."""

import random
from datetime import date, timedelta

import pytest

from agents.board import attention, catalogue
from agents.board.briefing import TOPIC, Briefing
from agents.fleet import registry
from agents.market import actions as market
from agents.market import price_index, pricing, queries
from agents.market.price_index import PriceIndex
from brain.brain import STATE
from brain.draft import Draft
from brain.serialize import from_json
from brain.wiki.page import Page
from brain.wiki.text import as_text
from tests.fakes import exports

FIGURES = ("estimate", "low", "high", "likely", "likely_low", "likely_high")


def sold_with_asks(count):
    dice = random.Random(1)
    rows = exports.sold(count)
    for row in rows:
        row["sale_price"] = row.pop("price")
        row["list_price"] = round(row["sale_price"] / dice.gauss(0.97, 0.01))
    return rows


async def published(world):
    return await world.fleet.board(), (await registry.find(world.fleet, "m")).id


async def briefing_of(world, listing):
    board, market_id = await published(world)
    return from_json(Briefing, (await board.get(market_id, TOPIC, [listing]))[listing])


async def look_at(world, listing):
    await attention.give(*await published(world), {listing: "2026-06-01"})
    await world.beat("m", "drain")
    return await briefing_of(world, listing)


async def agreed(world):
    """What `comps` says, once each page and catalogue entry is seen to say the same."""
    found = await pricing.comps(world.caller, "m")
    entries = await catalogue.entries(*await published(world), world.fleet.clock.now().date())
    for home in found:
        assert home.verdict in as_text(await world.page("m", home.page))
        for name in FIGURES:
            assert getattr(entries[home.listing], name) == getattr(home, name)
    return found


async def test_an_estimate_never_uses_the_ask_and_thin_data_gives_none(world):
    await world.market(sold=0, for_sale=1)
    (thin,) = await agreed(world)
    assert thin.estimate is None
    assert "Import" in thin.reason
    briefing = await look_at(world, thin.listing)
    assert "no record of asks" in briefing.verdict
    assert "import" not in repr(briefing).lower()

    await world.load(exports.sold(120))
    (first,) = await pricing.comps(world.caller, "m", ["1 h2 orchard road"])
    assert first.estimate == pytest.approx(first.ask, rel=0.2)
    assert (await briefing_of(world, thin.listing)).estimate == first.estimate
    await world.load([exports.for_sale(1)[0] | {"price": 5_000_000}])
    (raised,) = await agreed(world)
    assert raised.estimate == first.estimate
    assert raised.verdict.startswith("The comps cannot explain the ask of $5,000,000")


async def test_a_briefing_joins_both_prices_with_the_listing_and_its_pages_claims(world):
    await market.add_market(world.caller, "m")
    await world.load(sold_with_asks(120))
    (row,) = exports.for_sale(1)
    row |= {"list_date": date(2026, 4, 1), "description": "Call Pat Doe, the owner."}
    await world.load([row | {"price": row["price"] + 20_000}], as_of=date(2026, 5, 1))
    await world.load([row])
    (home,) = await agreed(world)
    assert home.likely == pytest.approx(0.97 * home.ask, rel=0.006)

    briefing = await look_at(world, home.listing)
    assert (briefing.verdict, briefing.advice) == (home.verdict, home.advice)
    assert briefing.likely_low <= briefing.offer < briefing.likely < briefing.ceiling
    assert (briefing.cut, briefing.comps) == (20_000, home.comps)
    assert "listed 61 days" in briefing.deepDive
    assert "come down $20,000" in briefing.deepDive
    assert "Pat Doe" not in repr(briefing)

    page = Page.parse(await world.page("m", home.page))
    page = page.with_claim("- The ask came down in May. [^1]").with_claim("- A private aside.")
    await write(world, "UPDATE files SET content = ? WHERE path = ?", page.render(), home.page)
    await world.beat("m", "dream")
    briefing = await briefing_of(world, home.listing)
    assert briefing.notes == ("The ask came down in May.",)
    assert "The ask came down in May." in briefing.deepDive
    assert "aside" not in repr(briefing)


async def write(world, sql, *args):
    async with world.fleet.brain(await registry.find(world.fleet, "m")) as brain:
        await brain.db.batch([(sql, args)])


async def test_a_sold_home_has_an_estimate_and_no_likely_price(world):
    await market.add_market(world.caller, "m")
    await world.load(sold_with_asks(60))
    (home,) = await pricing.comps(world.caller, "m", ["1 S1 Orchard Rd"])
    assert home.estimate
    assert (home.likely, home.advice) == (None, None)


async def test_stored_estimates_age_and_go_on_agreeing_with_comps(world):
    world.later(days=-1200)
    await world.market(sold=0, for_sale=3)
    await world.load(exports.sold(120, until=world.fleet.clock.now().date()))
    fresh, *_ = await agreed(world)
    world.later(days=400)
    await world.beat("m", "dream")
    stale, *_ = await agreed(world)
    assert stale.high / stale.low > 1.05 * fresh.high / fresh.low
    assert stale.verdict.startswith("Few or no sales are on record here after")
    world.later(days=800)
    await world.beat("m", "dream")
    expired, *_ = await agreed(world)
    assert expired.estimate is None
    assert "too old" in expired.reason


async def test_a_stored_price_index_reaches_pages_with_its_credit(world):
    await world.market(sold=120, for_sale=1)
    world.later(days=200)
    await world.beat("m", "drain")
    (before,) = await agreed(world)
    months = ((date(2026, 4, 30), 100.0), (date(2026, 5, 31), 100.0), (date(2026, 11, 30), 110.0))
    draft = Draft(None, "", "")
    price_index.store(draft, PriceIndex("Made-up index", months))
    (row,) = draft.staged(STATE).values()
    await write(world, "INSERT INTO state(key, value) VALUES (?, ?)", row["key"], row["value"])
    await world.beat("m", "drain")
    (after,) = await agreed(world)
    assert after.estimate == pytest.approx(1.1 * before.estimate, abs=200)
    assert "Made-up index: +10.0%" in after.verdict


async def test_seeing_the_same_homes_again_changes_no_price(world, monkeypatch):
    await world.market(sold=120, for_sale=12)
    await world.beat("m", "dream")
    before = await world.sql("m", "SELECT * FROM appraisals")
    world.later(days=7)
    with monkeypatch.context() as patch:
        patch.setattr(queries, "sales", None)  # a dream with nothing new loads no sale
        await world.beat("m", "dream")
    await world.load(exports.for_sale(12), as_of=date(2026, 6, 1) + timedelta(7))
    await world.beat("m", "drain")
    assert await world.sql("m", "SELECT * FROM appraisals") == before


async def test_a_seller_who_opted_out_gets_neither_price(world):
    await world.market(sold=60, for_sale=2)
    await write(world, "UPDATE listings SET may_estimate = 0 WHERE listing = 'h1'")
    await world.beat("m", "drain")
    opted_out, other = await agreed(world)
    assert (opted_out.estimate, opted_out.likely, opted_out.offer) == (None, None, None)
    assert "opted out" in opted_out.verdict
    assert other.estimate


async def test_stored_prices_depend_on_the_rows_and_not_on_how_they_came(world):
    sold = sold_with_asks(120)
    files = [exports.for_sale(12), sold[:60], sold[60:]]
    stored = []
    for name, order in (("m", files), ("n", files[::-1])):
        await market.add_market(world.caller, name)
        for rows in order:
            await world.load(rows, name)
        stored.append(await world.sql(name, "SELECT * FROM appraisals ORDER BY listing"))
    assert len(stored[0]) == 12
    assert stored[0] == stored[1]


async def test_undoing_an_import_gives_back_the_prices_from_before_it(world):
    await world.market(sold=80, for_sale=6)
    before = await agreed(world)
    pricey = [row | {"id": f"x{row['id']}"} for row in exports.sold(40, seed=9)]
    await world.load([row | {"price": row["price"] * 1.3} for row in pricey])
    assert await agreed(world) != before
    latest, *_ = await market.imports(world.caller, "m")
    await market.undo_import(world.caller, "m", latest.number)
    assert await agreed(world) == before
