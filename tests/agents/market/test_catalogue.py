"""What the catalogue says of a home, and what it costs to see one again."""

import json
import sqlite3
import zipfile
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path

import pytest

from agents.board import catalogue, directory
from agents.clock import Clock
from agents.errors import BadInput
from agents.fleet import registry
from agents.fleet.action import Caller
from agents.fleet.actions import mind
from agents.kinds import open_fleet
from agents.market import actions as market
from brain.wiki.page import Page
from connectors.records import OpenHouse
from tests.agents.market.comparing import derived
from tests.fakes import exports
from tests.harness import START, World, dump

MAY = [date(2026, 5, day) for day in (10, 17, 24, 31)]


async def entries(world):
    id = (await registry.find(world.fleet, "m")).id
    return await catalogue.entries(await world.fleet.board(), id, world.fleet.clock.now().date())


async def test_an_entry_has_the_homes_costs_photos_open_houses_and_asks(world):
    await market.add_market(world.caller, "m")
    home = exports.for_sale(1)[0] | {
        "price": 400_000,
        "hoa": 50,
        "tax": 2400,
        "photos": "https://photos.example/1.jpg",
        "description": "Long. " * 1000,
        "last_sale_date": "2019-04-02",
        "last_sale_price": 210_000,
    }
    await world.load([home | {"dom": 3}], as_of=MAY[0])
    await world.load([home | {"dom": 11}], as_of=MAY[1])
    cut = {"price": 390_000, "dom": 17, "open_house_start": "2026-06-06 13:00"}
    await world.load([home | cut], as_of=MAY[2])
    entry = (await entries(world))["h1"]
    assert (entry.hoa, entry.tax, entry.photos) == (50, 2400, ("https://photos.example/1.jpg",))
    assert entry.open_houses == (OpenHouse("2026-06-06T13:00"),)
    assert (entry.listed_on, entry.original_ask) == ("2026-05-07", 400_000)
    assert entry.asks == (("2026-05-10", 400_000), ("2026-05-24", 390_000))
    assert (entry.sold_price, entry.sold_on, len(entry.description)) == (
        210_000,
        "2019-04-02",
        5999,
    )


async def test_a_home_is_missing_only_from_a_download_that_should_have_held_it(world):
    await market.add_market(world.caller, "m")
    homes = exports.for_sale(30)
    gone = sorted(homes, key=lambda home: home["price"])[15]
    rest = [home for home in homes if home is not gone]
    elsewhere = [
        row | {"id": f"e{row['id']}", "lat": row["lat"] + 0.2} for row in exports.for_sale(30, 7)
    ]
    await world.load(homes, as_of=MAY[0])
    for other in (exports.sold(30, MAY[0]), elsewhere, rest[:5]):
        await world.load(other, as_of=MAY[1])
    assert {entry.missing_from for entry in (await entries(world)).values()} == {None}

    await world.load(rest, as_of=MAY[2])
    missing = {key: e.missing_from for key, e in (await entries(world)).items() if e.missing_from}
    assert missing == {gone["id"]: "2026-05-24"}
    assert (
        "not in the download of 2026-05-24"
        in (await derived(world, "m"))["catalogue"][gone["id"]]["body"]
    )
    await world.load([gone], as_of=MAY[3])
    assert (await entries(world))[gone["id"]].missing_from is None
    await world.load(exports.sold(3))
    assert (await derived(world, "m"))["freshness"] == MAY[3]


async def test_a_home_is_missing_though_most_of_its_small_zip_went_that_week(world):
    await market.add_market(world.caller, "m")
    homes = sorted(exports.for_sale(30), key=lambda home: home["price"])
    for home in homes[13:18]:
        home |= {"zip": "81415", "lat": homes[0]["lat"], "lon": homes[0]["lon"]}
    await world.load(homes, as_of=MAY[0])
    await world.load(homes[:15] + homes[18:], as_of=MAY[1])
    missing = {key for key, entry in (await entries(world)).items() if entry.missing_from}
    assert missing == {home["id"] for home in homes[15:18]}


async def test_a_sold_home_that_someone_looked_at_stays_in_the_catalogue(world):
    await world.market(sold=0, for_sale=2)
    await world.advisor(budget=50_000)
    await world.send("a", "view", "h1")
    await world.beat("a", "react")
    await world.load([home | {"sale_date": MAY[3]} for home in exports.for_sale(2)])
    world.later(days=40)
    await world.beat("m", "dream")
    assert {key: (e.status, e.sold_on) for key, e in (await entries(world)).items()} == {
        "h1": ("sold", "2026-05-31")
    }


async def test_seeing_homes_unchanged_rewrites_no_page_and_costs_a_few_bytes_each(world):
    await world.market(sold=40, for_sale=0)
    homes = [home | {"description": "A fine home. " * 80} for home in exports.for_sale(100)]
    brain = (await world.status("m")).brain

    async def week(number):
        world.later(days=7)
        return await world.load([home | {"dom": 7 * number} for home in homes])

    await week(1)
    pages = await world.sql("m", "SELECT * FROM files")
    size = len(dump(brain))
    for number in (2, 3):
        report = await week(number)
        assert (report["new"], report["changed"]) == (0, 0)
    assert await world.sql("m", "SELECT * FROM files") == pages
    assert (len(dump(brain)) - size) / 200 < 100
    assert {entry.seen_on for entry in (await entries(world)).values()} == {"2026-06-22"}


async def test_format_1_migrates_whole_and_says_which_imports_cannot_be_undone(tmp_path):
    with zipfile.ZipFile(Path(__file__).parents[2] / "stored/format-1.zip") as archive:
        archive.extractall(tmp_path)
    async with open_fleet(tmp_path / "home", clock=Clock(START + timedelta(days=1))) as fleet:
        world = World(Caller(fleet, "tester"), tmp_path)
        with closing(sqlite3.connect((await world.status("m")).brain)) as old:
            old.row_factory = sqlite3.Row
            stored = {
                table: [dict(row) for row in old.execute(f"SELECT * FROM {table} ORDER BY 1")]
                for table in ("listings", "sales")
            }
        logged = await market.imports(world.caller, "m")
        assert [(e.name, e.new, e.origin) for e in logged] == [
            ("file2.csv", 12, "earlier"),
            ("file1.csv", 40, "earlier"),
        ]
        with pytest.raises(BadInput, match="cannot be undone: an earlier version"):
            await market.undo_import(world.caller, "m", 1)

        cut = [
            home | {"id": f"mls-{home['id']}", "price": 250_000} for home in exports.for_sale(13)
        ]
        report = await world.load(cut)
        assert (report["new"], report["changed"]) == (1, 12)
        await market.undo_import(world.caller, "m", report["import"])
        now = await derived(world, "m")
        for table, rows in stored.items():
            assert [{name: row[name] for name in rows[0]} for row in now[table]] == rows
        assert json.dumps(now["catalogue"]["h1"]["asks"]).startswith('[["2026-06-01", ')


async def test_a_home_that_format_1_pruned_is_as_it_was_after_an_import_is_undone(tmp_path):
    with zipfile.ZipFile(Path(__file__).parents[2] / "stored/format-1.zip") as archive:
        archive.extractall(tmp_path)
    async with open_fleet(tmp_path / "home", clock=Clock(START + timedelta(days=1))) as fleet:
        world = World(Caller(fleet, "tester"), tmp_path)
        with closing(sqlite3.connect((await world.status("m")).brain)) as old, old:
            ((path,),) = old.execute("DELETE FROM listings WHERE listing = 's1' RETURNING page")
            noted = "replace(content, '- House', '- HOA $90 a month' || char(10) || '- House')"
            old.execute(f"UPDATE files SET content = {noted} WHERE path = ?", (path,))
        before = Page.parse(await world.page("m", path)).facts["home"]
        report = await world.load([exports.sold(1)[0] | {"sale_date": "", "status": "active"}])
        assert "**For sale**" in await world.page("m", path)
        await market.undo_import(world.caller, "m", report["import"])
        assert "HOA $90" in before == (await derived(world, "m"))["pages"][path][1]["home"]
        assert "s1" not in [row["listing"] for row in await world.listings()]


async def test_a_withdrawn_entry_leaves_the_board_once_no_dream_could_bring_it_back(world):
    await world.market(sold=0, for_sale=2)
    first, second = exports.for_sale(2)
    await world.load([first | {"status": "withdrawn"}])
    board = await world.fleet.board()
    id = (await registry.find(world.fleet, "m")).id
    kept = []
    for _ in range(4):
        world.later(days=40)
        await world.load([second], as_of=world.fleet.clock.now().date())
        await world.beat("m", "dream")
        kept.append((catalogue.TOPIC, "h1") in await board.keys(id))
    assert kept == [True, True, True, False]


async def test_weekly_estimates_share_a_before_image_and_outlast_the_undoing_of_a_dream(world):
    await world.market(sold=60, for_sale=1)
    world.later(days=31)
    await world.beat("m", "dream")
    path = (await world.listings())[-1]["page"]
    images = "SELECT count(*) AS n FROM changes WHERE key IN (?, 'h1')"
    counts = []
    pages = []
    for seed in (5, 6):
        sales = exports.sold(20, date(2026, 6, 30), seed)
        await world.load([row | {"id": f"{seed}{row['id']}"} for row in sales])
        counts.append(await world.sql("m", images, (path,)))
        pages.append(await world.page("m", path))
    assert counts[0] == counts[1] and pages[0] != pages[1]
    await mind.undo(world.caller, "m")
    assert await world.page("m", path) == pages[1]


async def test_a_home_that_is_only_seen_again_is_not_published_to_the_directory_again(world):
    await world.market(sold=0, for_sale=0)
    rows = list(exports.sold(2))
    board = await world.fleet.board()
    id = (await registry.find(world.fleet, "m")).id
    editions = []
    for beds in (3, 3, 4):
        world.later(days=7)
        await world.load([rows[0] | {"beds": beds}, rows[1]], as_of=world.fleet.clock.now().date())
        editions.append(await board.edition(id, directory.TOPIC))
    assert editions[0] == editions[1] != editions[2]
    assert (await board.all(id, directory.TOPIC))[rows[0]["id"]]["beds"] == 4


async def test_long_observations_and_comps_are_stored_compressed_and_read_whole(world):
    await world.market(sold=60, for_sale=0)
    description = "A bright café-style kitchen. " * 40 + "The end."
    (home,) = exports.for_sale(1)
    for ask in (400_000, 390_000):
        world.later(days=7)
        await world.load([home | {"description": description, "price": ask}])
    kinds = """SELECT typeof(said) AS said, typeof(comps) AS comps
        FROM observations JOIN appraisals USING (listing)"""
    assert await world.sql("m", kinds) == [{"said": "blob", "comps": "blob"}]
    id = (await registry.find(world.fleet, "m")).id
    entry = (await (await world.fleet.board()).all(id, catalogue.TOPIC))["h1"]
    assert entry["description"] == description
    assert (entry["original_ask"], entry["comps"]) == (400_000, 8)


async def test_the_whole_catalogue_is_read_however_many_queries_it_takes(world, monkeypatch):
    await world.market(sold=0, for_sale=7)
    monkeypatch.setattr("agents.board.board.KEYS_PER_QUERY", 3)
    id = (await registry.find(world.fleet, "m")).id
    found = await (await world.fleet.board()).all(id, catalogue.TOPIC)
    assert list(found) == [f"h{number}" for number in range(1, 8)]
