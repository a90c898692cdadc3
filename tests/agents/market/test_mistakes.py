"""An operator's slips: each is refused, or can be put right."""

from datetime import date, timedelta

import pytest

from agents.errors import BadInput
from agents.market import actions as market
from agents.market.intake import mistakes
from agents.market.intake.delivery import Delivery
from agents.market.intake.mistakes import Place
from brain.serialize import to_json
from connectors.records import Harvest, Listing
from tests.agents.market.comparing import assert_alike
from tests.fakes import exports
from tests.harness import dump

CHICAGO = Place(41.9, -87.7, "60613", "IL", "Chicago")


async def importing(world, *paths, name="m", **options):
    return await market.import_files(world.caller, name, paths, **options)


async def statuses(world):
    return {row["listing"]: (row["status"], row["ask"]) for row in await world.listings()}


async def test_las_vegas_is_refused_in_chicago_and_can_be_undone_if_forced(world, shared):
    chicago = shared / "data/exports/redfin_2022_active_chicago.csv"
    vegas = world.scratch / "vegas.csv"
    lines = (
        (shared / "data/exports/mls_2026_matrix_active_las_vegas.csv").read_bytes().splitlines(True)
    )
    vegas.write_bytes(b"".join(lines[:60]))
    await market.add_market(world.caller, "m")
    with pytest.raises(BadInput, match=r"vegas\.csv.*NV.*Chicago, IL.*--force"):
        await importing(world, chicago, vegas)
    assert await world.listings() == []
    await importing(world, chicago)
    before = await world.listings()
    for dry_run in (True, False):
        with pytest.raises(BadInput, match="another place"):
            await importing(world, vegas, dry_run=dry_run)
    forced = await importing(world, vegas, force=True)
    assert len(await world.listings()) == 350 + forced.new
    await market.undo_import(world.caller, "m", forced.number)
    assert await world.listings() == before


@pytest.mark.parametrize(
    ("known", "where", "is_refused"),
    [
        (CHICAGO, {"lat": 42.05, "lon": -87.68, "zip": "60201"}, False),
        (CHICAGO, {"lat": 43.0, "lon": -87.9}, True),
        (CHICAGO, {"zip": "60201"}, False),
        (CHICAGO, {"zip": "62701"}, True),
        (CHICAGO, {"city": "Chicago"}, False),
        (CHICAGO, {"city": "Reno", "state": "NV"}, True),
        (CHICAGO, {}, False),
        (Place(35.9, -79.0), {"zip": "89014"}, True),
        (Place(35.9, -79.0), {"zip": "27514"}, False),
        (Place(zip="89014"), {"lat": 35.9, "lon": -79.0}, True),
        (Place(39.1, -94.6, "64108", "MO"), {"lat": 39.0, "lon": -94.7, "state": "KS"}, False),
    ],
)
def test_places_are_compared_by_the_best_evidence_that_they_share(known, where, is_refused):
    delivery = Delivery(Harvest((Listing("a", "for_sale", **where),)), "file", "a.csv", "plain")
    if is_refused:
        with pytest.raises(mistakes.Elsewhere):
            mistakes.check_place(delivery, [known])
    else:
        mistakes.check_place(delivery, [known])


async def test_a_later_reading_of_a_file_replaces_the_earlier_until_it_is_undone(world):
    rows = [row | {"sale_date": f"0{n}/04/2026"} for n, row in enumerate(exports.sold(2), 1)]
    path = exports.write(world.scratch / "sold.csv", rows)
    await market.add_market(world.caller, "m")

    async def dates():
        return sorted(row["sold_on"] for row in await world.listings(sold=True))

    await importing(world, path, mapping={"dates": "dmy"})
    report = await importing(world, path, mapping={"dates": "mdy"})
    assert await dates() == ["2026-01-04", "2026-02-04"]
    assert (report.sales, report.new, report.changed) == (2, 0, 2)
    assert "replaces import 1" in report.warnings[-1]
    assert [e.replaced_by for e in await market.imports(world.caller, "m")] == [None, 2]
    await market.undo_import(world.caller, "m", 2)
    assert await dates() == ["2026-04-01", "2026-04-02"]


async def test_an_old_download_taken_for_todays_is_mended_by_giving_its_date(world):
    homes = exports.for_sale(6)
    old = exports.write(world.scratch / "old.csv", homes)
    new = exports.write(world.scratch / "new.csv", [homes[0] | {"price": 200_000}, *homes[1:4]])
    for name in ("m", "fresh"):
        await market.add_market(world.caller, name)
        await importing(world, new, name=name, complete=True)
    await importing(world, old)
    assert (await statuses(world))["h1"] == ("for_sale", homes[0]["price"])
    for name in ("m", "fresh"):
        await importing(world, old, name=name, as_of=date(2026, 5, 1))
    found = await statuses(world)
    assert (found["h1"], found["h6"][0]) == (("for_sale", 200_000), "off_market")
    await assert_alike(world, "m", "fresh")
    assert (await importing(world, old)).number == 3


async def test_a_row_observed_in_the_future_is_skipped(world):
    await market.add_market(world.caller, "m")
    first, second = exports.for_sale(2)
    report = await world.load(
        [first | {"observed_on": "2026-08-01"}, second | {"observed_on": "2026-05-30"}]
    )
    assert ([row["row"] for row in report["skipped"]], list(await statuses(world))) == ([2], ["h2"])


async def test_a_complete_file_that_would_take_most_homes_needs_force(world):
    await world.market(sold=0, for_sale=30)
    before = await statuses(world)
    few = exports.for_sale(3)
    for dry_run in (True, False):
        with pytest.raises(BadInput, match=r"take 27 of the 30 homes.*--force"):
            await world.load(few, complete=True, dry_run=dry_run)
    assert (await world.load(few, complete=True, force=True, dry_run=True))["changed"] == 27
    assert await statuses(world) == before
    forced = await world.load(few, complete=True, force=True)
    assert (forced["changed"], (await statuses(world))["h9"][0]) == (27, "off_market")
    await market.undo_import(world.caller, "m", forced["import"])
    assert await statuses(world) == before

    await world.load(few, complete=True, force=True)
    assert (await world.load(exports.for_sale(30)))["changed"] == 27
    assert await statuses(world) == before


@pytest.mark.parametrize("days_old", [None, 1])
async def test_an_import_made_with_the_clock_a_year_ahead_freezes_no_price(world, days_old):
    world.later(days=-800)
    await market.add_market(world.caller, "m")
    home = exports.for_sale(1)[0]
    world.later(days=365)
    await world.load([home | {"price": 500_000, "dom": 10}])
    # A clock that is set refuses to go back, as a machine's own does not.
    await world.sql("m", "UPDATE commits SET at = '2024-01-01T00:00:00+00:00'")
    world.later(days=-360)
    today = world.fleet.clock.now().date()
    await world.load([home | {"price": 480_000}], as_of=days_old and today - timedelta(days_old))
    (row,) = await world.listings()
    assert row["ask"] == 480_000 and row["listed_on"] < str(today)
    world.later(days=400)
    await world.load([home | {"price": 470_000}], as_of=today + timedelta(30))
    assert (await world.listings())[0]["ask"] == 470_000


async def test_a_dry_run_reports_what_the_run_then_does_even_for_files_that_overlap(world):
    await world.market(sold=5, for_sale=5)
    homes = exports.for_sale(9)
    paths = [
        exports.write(world.scratch / "a.csv", [homes[0] | {"price": 200_000}, *homes[5:]]),
        exports.write_redfin(
            world.scratch / "b.csv", [homes[8] | {"sale_date": date(2026, 5, 30)}]
        ),
        exports.write(world.scratch / "c.csv", [{"parcel": "R1", "zoning": "A", "Owner": "x"}]),
    ]
    before = dump((await world.status("m")).brain)
    rehearsed = await importing(world, *paths, dry_run=True)
    assert dump((await world.status("m")).brain) == before
    assert to_json(rehearsed) == to_json(await importing(world, *paths))
    assert (rehearsed.new, rehearsed.changed, rehearsed.unread) == (5, 2, ("Owner",))


async def test_a_file_with_nothing_usable_is_refused_with_its_reasons(world):
    await market.add_market(world.caller, "m")
    with pytest.raises(BadInput, match=r"Nothing in it is usable; 2 rows were skipped\. Row 2: "):
        await world.load([row | {"status": "for rent"} for row in exports.for_sale(2)])
    assert await market.imports(world.caller, "m") == []
