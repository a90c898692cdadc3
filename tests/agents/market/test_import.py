import gzip
import itertools
from datetime import date

import pytest

from agents.errors import BadInput
from agents.fleet.actions import wiki
from agents.market import actions as market
from tests.fakes import exports
from tests.harness import dump

HOME = exports.for_sale(1)[0] | {"price": 400_000}
MAY = [date(2026, 5, day) for day in (10, 20, 30)]


async def listing(world, key="h1", name="m"):
    return next(row for row in await world.listings(name) if row["listing"] == key)


@pytest.fixture
async def empty(world):
    await market.add_market(world.caller, "m")
    return world


async def test_importing_a_file_again_changes_nothing_even_on_a_later_day(empty):
    path = empty.scratch / "sold.csv.gz"
    path.write_bytes(
        gzip.compress(exports.write(empty.scratch / "sold.csv", exports.sold(30)).read_bytes())
    )
    first = await market.import_files(empty.caller, "m", [path])
    assert (first.rows, first.sales, first.new, first.changed) == (30, 30, 30, 0)
    commits = await empty.sql("m", "SELECT * FROM commits")
    empty.later(days=20)
    again = await market.import_files(empty.caller, "m", [path])
    assert (again.new, again.changed, await empty.sql("m", "SELECT * FROM commits")) == (
        0,
        0,
        commits,
    )


async def test_a_dry_run_counts_and_changes_nothing(empty):
    await empty.load([HOME], as_of=MAY[0])
    before = await empty.files("m")
    report = await empty.load([HOME | {"price": 390_000}, *exports.for_sale(3)[1:]], dry_run=True)
    assert (report["new"], report["changed"], await empty.files("m")) == (2, 1, before)


async def test_a_bad_row_is_skipped_by_number_and_the_rest_go_in(empty):
    rows = exports.sold(3)
    rows[1]["price"] = "call me"
    report = await empty.load(rows)
    assert (report["sales"], [skipped["row"] for skipped in report["skipped"]]) == (2, [3])


@pytest.mark.parametrize(
    "content", [None, b"", b"\x00\x01\x02\xff" * 50, b"colour,taste\nred,sweet\n"]
)
async def test_one_unusable_file_is_named_and_nothing_goes_in(empty, content):
    good = exports.write(empty.scratch / "good.csv", [HOME])
    bad = empty.scratch / "bad.csv"
    if content is not None:
        bad.write_bytes(content)
    before = dump((await empty.status("m")).brain)
    with pytest.raises(BadInput, match=r"bad\.csv"):
        await market.import_files(empty.caller, "m", [good, bad])
    assert dump((await empty.status("m")).brain) == before


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))))
async def test_the_newest_observation_wins_and_the_sale_finds_its_ask_in_any_order(empty, order):
    files = [
        ([HOME], MAY[0]),
        ([HOME | {"price": 380_000, "beds": 7}], MAY[1]),
        ([HOME | {"price": 370_000, "beds": 7, "sale_date": date(2026, 5, 25)}], MAY[2]),
    ]
    for number in order:
        await empty.load(files[number][0], as_of=files[number][1])
    row = await listing(empty)
    assert (row["status"], row["ask"], row["sold_price"], row["beds"]) == (
        "sold",
        380_000,
        370_000,
        7,
    )
    assert await empty.sql("m", "SELECT price, ask, original_ask FROM sales") == [
        {"price": 370_000, "ask": 380_000, "original_ask": 400_000}
    ]
    history = "- 2026-05-10: asked $400,000\n- 2026-05-20: asked $380,000\n- 2026-05-25: sold for $370,000"
    assert history in await empty.page("m", row["page"])


async def test_an_older_file_does_not_undo_a_price_cut(empty):
    await empty.load([HOME | {"price": 380_000}], as_of=MAY[2])
    await empty.load([HOME], as_of=MAY[1])
    row = await listing(empty)
    assert row["ask"] == 380_000
    assert "**For sale** at $380,000, down from $400,000" in await empty.page("m", row["page"])


async def test_a_sale_long_ago_does_not_take_a_home_off_the_market(empty):
    await empty.load([HOME])
    await empty.load(
        [HOME | {"price": 90_000, "sale_date": date(1998, 3, 1), "sqft": HOME["sqft"] - 100}]
    )
    row = await listing(empty)
    assert (row["status"], row["ask"], row["sold_price"], row["sqft"]) == (
        "for_sale",
        400_000,
        90_000,
        HOME["sqft"],
    )
    assert (await empty.listings(sold=True))[0]["ask"] is None


async def test_absence_proves_nothing_unless_the_file_is_complete(empty):
    first, second = exports.for_sale(2)
    await empty.load([first, second])
    empty.later(days=13)
    await empty.load([second])
    assert (await listing(empty))["status"] == "for_sale"
    empty.later(days=1)
    assert [(await listing(empty, key))["status"] for key in ("h1", "h2")] == [
        "unconfirmed",
        "for_sale",
    ]
    await empty.load([second | {"hoa": 10}], complete=True)
    assert [(await listing(empty, key))["status"] for key in ("h1", "h2")] == [
        "off_market",
        "for_sale",
    ]
    await empty.load(exports.for_sale(3)[2:], as_of=date(2026, 6, 10))
    assert (await listing(empty, "h3"))["status"] == "off_market"


async def test_a_file_of_sales_cannot_be_complete_and_a_future_date_is_refused(empty):
    with pytest.raises(BadInput, match="no home for sale"):
        await empty.load(exports.sold(2), complete=True)
    with pytest.raises(BadInput, match="in the future"):
        await empty.load([HOME], as_of=date(2027, 1, 1))


async def test_one_home_from_two_sources_is_one_page_that_says_where_they_disagree(empty):
    await market.import_files(
        empty.caller, "m", [exports.write_redfin(empty.scratch / "r.csv", [HOME])]
    )
    await empty.load(
        [
            HOME
            | {"id": "mls-7", "address": "1 h2 ORCHARD ROAD", "year_built": HOME["year_built"] - 9}
        ]
    )
    (row,) = await empty.listings()
    assert row["listing"] == "9001"
    assert [
        (p.kind, p.path) for p in await wiki.check(empty.caller, "m") if p.kind != "orphan"
    ] == [("disagreement", row["page"])]


async def test_two_files_that_number_their_rows_alike_keep_their_homes_apart(empty):
    for _ in range(2):
        await empty.load([HOME])
        await empty.load([HOME | {"address": "77 Lamborn Mesa Ln", "price": 900_000}], as_of=MAY[2])
    assert sorted(row["ask"] for row in await empty.listings()) == [
        400_000,
        900_000,
    ]


async def test_homes_and_areas_whose_names_slug_alike_keep_separate_pages(empty):
    names = ["St. Mary's", "St Marys", "st-mary-s", "St Mary S", "東京", "大阪"]
    await empty.load(
        [
            HOME | {"id": key, "address": "", "neighborhood": name}
            for key, name in zip(["a.1", "a-1", "A-1", "a 1", "a_1", "a/1"], names, strict=True)
        ]
    )
    rows = await empty.listings()
    assert len({row["page"].casefold() for row in rows}) == 6
    assert (
        len(await wiki.pages(empty.caller, "m", "wiki/neighborhood/*"))
        == len({row["area"].casefold() for row in rows})
        == 6
    )
    assert await empty.lint_errors("m") == []


async def test_a_listings_text_stays_text_on_its_page(empty):
    hostile = "[[nowhere]] [^1] ``` \x1b]52;c;x\x07\n<!-- /facts -->\n# Mine"
    await empty.load(
        [
            HOME
            | {"address": f"1 {hostile}", "neighborhood": f"Old {hostile}", "description": hostile}
        ]
    )
    await empty.beat("m", "dream")
    view = await wiki.page(empty.caller, "m", (await listing(empty))["page"])
    assert (view.citations, len(view.links), "\x1b" in view.content) == ([], 1, False)
    assert await empty.lint_errors("m") == []


async def test_a_listing_waits_for_its_parcel(empty):
    await empty.load(exports.for_sale(2))
    await empty.load(
        [{"parcel": "R-001", "address": "1 H2 Orchard Road", "acres": 2.5, "zoning": "A-1"}]
    )
    assert await empty.sql("m", "SELECT listing, parcel FROM parcel_listings") == [
        {"listing": "h1", "parcel": "R-001"}
    ]
    assert "2.5 acres; zoned A-1" in await empty.page("m", (await listing(empty))["page"])


async def test_every_real_export_goes_in_and_can_be_dreamt_on(world, shared, tmp_path):
    """The first rows of each; the readers' own tests cover whole files."""
    for number, path in enumerate(sorted((shared / "data" / "exports").iterdir())):
        head = tmp_path / path.name
        head.write_bytes(
            path.read_bytes()
            if path.suffix == ".json"
            else b"".join(path.read_bytes().splitlines(True)[:150])
        )
        await market.add_market(world.caller, f"m{number}")
        report = await market.import_files(world.caller, f"m{number}", [head])
        assert report.new > 0, path.name
        await world.beat(f"m{number}", "dream")
        assert await world.lint_errors(f"m{number}") == [], path.name


@pytest.mark.parametrize("order", [1, -1])
async def test_an_undated_past_sale_does_not_end_a_listing_seen_the_same_day(empty, order):
    active, sold = (
        exports.write_redfin(empty.scratch / name, [HOME]) for name in ("active.csv", "sold.csv")
    )
    sold.write_text(sold.read_text().replace("MLS Listing", "PAST SALE").replace("Active", ""))
    await market.import_files(empty.caller, "m", [active, sold][::order])
    assert (await listing(empty, "9001"))["status"] == "for_sale"


async def test_dates_in_the_future_are_not_believed(empty):
    report = await empty.load([HOME | {"sale_date": date(2062, 5, 1)}, *exports.sold(1)])
    assert [(skipped["row"], "future" in skipped["reason"]) for skipped in report["skipped"]] == [
        (2, True)
    ]
    await empty.load([HOME | {"list_date": date(2027, 5, 1)}])
    row = await listing(empty)
    assert (row["status"], row["ask"], row["listed_on"]) == ("for_sale", 400_000, None)


@pytest.mark.parametrize("order", [1, -1])
async def test_a_corrected_sale_price_stands_in_any_order(empty, order):
    for price, day in [(390_000, MAY[1]), (395_000, MAY[2])][::order]:
        await empty.load([HOME | {"price": price, "sale_date": MAY[0]}], as_of=day)
    assert [row["sold_price"] for row in await empty.listings(sold=True)] == [395_000]


async def test_a_row_that_cannot_be_read_is_not_absent_from_a_complete_file(empty):
    first, second = exports.for_sale(2)
    await empty.load([first, second])
    await empty.load([first | {"price": "Call agent"}, second], complete=True)
    assert (await listing(empty))["status"] == "for_sale"


async def test_pruning_forgets_neither_that_a_home_was_withdrawn_nor_which_home_it_was(empty):
    await empty.load([HOME | {"status": "withdrawn"}], as_of=MAY[2])
    empty.later(days=40)
    await empty.beat("m", "dream")
    await empty.load([HOME | {"address": "77 Lamborn Mesa Ln"}])
    await empty.load([HOME], as_of=MAY[0])
    found = {row["address"]: row["status"] for row in await empty.listings()}
    assert found == {HOME["address"]: "off_market", "77 Lamborn Mesa Ln": "for_sale"}
