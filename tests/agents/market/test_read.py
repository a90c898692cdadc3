"""The read and what a dream learns, through real imports."""

import re
from datetime import timedelta

from agents.board import read as board_read
from agents.fleet import registry
from agents.fleet.actions import mind
from agents.market import actions as market
from agents.market import queries
from agents.market.themes import THEMES
from tests.fakes import exports
from tests.fakes.simulator import TODAY, Town, write_redfin


async def published(world, name="m"):
    agent = await registry.find(world.fleet, name)
    return await board_read.published(await world.fleet.board(), agent.id)


async def findings(world, name="m"):
    return {answer.key: answer for answer in (await published(world, name)).findings}


async def learned(world):
    await world.beat("m", "dream")
    return (await mind.dreams(world.caller, "m"))[0].learned


async def confidence(world, key="price-drivers"):
    return next(y for y in await mind.yearnings(world.caller, "m") if y.key == key).confidence


async def download(world, homes, day=TODAY, **options):
    path = write_redfin(world.scratch / f"{len(list(world.scratch.iterdir()))}.csv", homes)
    await market.import_files(world.caller, "m", [path], as_of=day, **options)


async def test_weekly_downloads_of_a_flat_market_are_steady_and_give_asks_and_waits(world):
    town = Town(2, 70, 3)
    await market.add_market(world.caller, "m")
    for day in town.weeks(10):
        await download(world, town.download(day), day)
    await download(world, town.sold(asks=False))
    await world.beat("m", "dream")
    found = await findings(world)
    for_sale = len(town.download())
    assert found["supply-trajectory"].sentence.startswith(f"Supply is steady: {for_sale} homes")
    assert abs((await published(world)).tiles.for_sale - for_sale) <= 2
    assert "of its first ask" in found["honest-vs-over"].sentence
    assert "days from listing to closing" in found["moving-areas"].sentence


async def test_the_read_counts_no_pending_home_names_its_dates_and_gives_no_remedy(world):
    town = Town(2, 60, 2)
    then = TODAY - timedelta(800)
    await market.add_market(world.caller, "m")
    await world.beat("m", "metrics")
    texts = [(await published(world)).text]
    await world.load(exports.sold(60, until=then))
    await download(world, homes := town.download(pending=True), force=True)
    await world.beat("m", "dream")
    read = await published(world)
    for_sale = len(town.download())
    assert (read.tiles.for_sale, read.tiles.pending) == (for_sale, len(homes) - for_sale)
    assert re.search(r"homes sold from \w+ \d+, 202[34] to Mar \d+, 2024", read.summary)
    assert [answer.title for answer in read.findings] == [theme.title for theme in THEMES]
    texts.append(read.text)
    assert not re.search(r"[Ii]mport|[Ss]witch|sweep|homezero|wiki/|last \d+ days", " ".join(texts))


async def test_an_active_only_file_counts_no_sales(world):
    await market.add_market(world.caller, "m")
    rows = [
        row
        | {"status": "active", "last_sold_price": 200_000, "last_sold_date": f"{1990 + n}-05-04"}
        for n, row in enumerate(exports.for_sale(30))
    ]
    assert (await world.load(rows))["sales"] == 30
    await world.beat("m", "dream")
    read = await published(world)
    assert (read.tiles.sales, read.tiles.months) == (0, ())
    assert "listed homes' own earlier sales" in read.summary
    assert "No home sale is on record here" in await world.page("m", "hilltop")


async def test_confidence_climbs_nightly_without_reading_the_sales_again(world, monkeypatch):
    await world.market(sold=400, for_sale=0)
    assert "Price depends most on floor area, location and lot size." in await learned(world)
    monkeypatch.delattr(queries, "sales")
    world.later(days=1)
    assert (await learned(world))[0].startswith("More sure that price depends most on floor area")
    assert await confidence(world) == (await findings(world))["price-drivers"].confidence == 0.6
    world.later(days=1)
    await world.beat("m", "dream")
    supported = await confidence(world)
    assert 0.6 < supported < 0.8
    world.later(days=1)
    assert await learned(world) == ["Nothing new was learned."]
    assert await confidence(world) == supported


async def test_an_operators_confidence_stands_until_the_finding_changes(world):
    await world.market(sold=100, for_sale=0)
    await world.beat("m", "dream")
    await mind.set_yearning(world.caller, "m", "price-drivers", confidence=0.1)
    world.later(days=1)
    await world.beat("m", "dream")
    assert await confidence(world) == 0.1
    await world.load([row | {"id": f"x{row['id']}"} for row in exports.sold(10, seed=5)])
    await world.beat("m", "dream")
    assert await confidence(world) == 0.3


async def test_an_undone_import_leaves_the_findings_of_a_market_that_never_saw_it(world):
    for name in ("m", "clean"):
        await world.market(name, sold=20, for_sale=10)
    wrong = [row | {"id": f"x{row['id']}"} for row in exports.sold(150, seed=5)]
    number = (await world.load(wrong))["import"]
    for _ in range(2):
        await world.beat("m", "dream")
        world.later(days=1)
    await market.undo_import(world.caller, "m", number)
    assert any(text.startswith("The record no longer shows that") for text in await learned(world))
    await world.beat("clean", "dream")
    assert await published(world) == await published(world, "clean")
    for page in ("hilltop", *(theme.key for theme in THEMES)):
        assert await world.page("m", page) == await world.page("clean", page)


async def test_undoing_the_only_import_leaves_the_read_of_an_empty_market(world):
    await world.market(sold=60, for_sale=0)
    await world.market("clean", sold=0, for_sale=0)
    await world.beat("m", "dream")
    await market.undo_import(world.caller, "m", 1)
    for name in ("m", "clean"):
        await world.beat(name, "dream")
    assert await published(world) == await published(world, "clean")
    assert await confidence(world) == 0.2


async def test_a_dream_with_the_clock_a_year_ahead_loses_nothing(world):
    world.later(days=-365)
    await market.add_market(world.caller, "m")
    await download(world, Town(2, 60, 1).download(pending=True), TODAY - timedelta(365))
    await world.beat("m", "dream")
    homes = len(await world.listings())
    before = [answer.sentence for answer in (await published(world)).findings]
    world.later(days=365)
    await world.beat("m", "dream")
    assert len(await world.listings()) == homes
    read = await published(world)
    assert [answer.sentence for answer in read.findings] == before
    assert read.summary.startswith("No home is known to be for sale")


async def test_what_simulated_listings_give_is_shown_and_moves_no_confidence(world):
    town = Town(2, 60, 4)
    await market.add_market(world.caller, "m", simulated=True)
    await download(world, town.sold(asks=False))
    for day in town.weeks(5):
        await download(world, town.download(day), day)
    await world.beat("m", "dream")
    found = await findings(world)
    for key in ("moving-areas", "honest-vs-over", "supply-trajectory"):
        assert found[key].simulated and found[key].sentence.startswith("Simulated: ")
        assert (found[key].confidence, await confidence(world, key)) == (None, 0.2)
    assert found["price-drivers"].confidence == 0.4


async def test_a_sold_download_that_hit_its_limit_is_not_taken_for_every_sale(world):
    await market.add_market(world.caller, "m")
    path = exports.write_redfin(world.scratch / "sold.csv", exports.sold(350))
    await market.import_files(world.caller, "m", [path])
    await world.beat("m", "metrics")
    summary = (await published(world)).summary
    assert summary.startswith("At least") and "limit of 350" in summary


async def test_sold_rows_with_no_date_are_counted_in_the_read(world):
    await market.add_market(world.caller, "m")
    rows = exports.sold(12)
    await world.load(rows[:9] + [row | {"sale_date": None} for row in rows[9:]])
    await world.beat("m", "metrics")
    summary = (await published(world)).summary
    assert summary.startswith("At least") and "leave out 3 homes marked sold" in summary


async def test_an_import_brings_the_figures_of_a_published_read_up_to_date(world):
    await market.add_market(world.caller, "m")
    await world.load(exports.for_sale(6))
    await world.beat("m", "metrics")
    await world.load(exports.for_sale(8))
    assert (await published(world)).summary.startswith("8 homes are for sale")
