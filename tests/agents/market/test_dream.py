import re
from datetime import date, timedelta

from agents.fleet.actions import mind, wiki
from agents.market import actions as market
from tests.fakes import exports

SIX = [
    "price-drivers",
    "moving-areas",
    "seasonality",
    "honest-vs-over",
    "supply-trajectory",
    "whats-changing",
]


async def confidences(world):
    return {
        yearning.key: yearning.confidence for yearning in await mind.yearnings(world.caller, "m")
    }


async def test_six_yearnings_are_seeded_once_and_a_reweighted_one_is_kept(world):
    await market.add_market(world.caller, "m")
    assert await confidences(world) == dict.fromkeys(SIX, 0.2)
    await mind.set_yearning(world.caller, "m", "seasonality", confidence=0.7)
    await market.add_market(world.caller, "m")
    assert await confidences(world) == dict.fromkeys(SIX, 0.2) | {"seasonality": 0.7}
    assert await world.lint_errors("m") == []


async def test_a_dream_answers_what_the_data_can_and_leaves_the_rest_open(world):
    await world.market(sold=200, for_sale=0)
    await world.beat("m", "dream")
    found = {yearning.key: yearning for yearning in await mind.yearnings(world.caller, "m")}
    assert (found["price-drivers"].confidence, found["honest-vs-over"].confidence) == (0.4, 0.2)
    assert found["honest-vs-over"].lacks == "no asks"
    assert "200 sales" in await world.page("m", "price-drivers")
    assert re.search(r"a home here costs \*\*\d+% more\*\*", await world.page("m", "hilltop"))
    view = await wiki.page(world.caller, "m", (await world.listings())[0]["page"])
    assert sum(path.startswith("wiki/listing/") for path in (*view.links, *view.backlinks)) >= 3
    assert await world.lint_errors("m") == []


async def test_the_tally_counts_what_changed_and_ends_the_index(world):
    await world.market()
    links = "SELECT path, target FROM links JOIN files ON id = source WHERE shelf NOT NULL"
    before = await world.files("m")
    linked = await world.sql("m", links)
    await world.beat("m", "dream")
    after = await world.files("m")
    woven = sum(
        before.get(path) != content
        for path, content in after.items()
        if path != "index.md" and "/hub/" not in path
    )
    added = sum(link not in linked for link in await world.sql("m", links))
    moved = sum(confidence != 0.2 for confidence in (await confidences(world)).values())
    (dream,) = await mind.dreams(world.caller, "m")
    assert dream.tally.startswith(
        f"2026-06-01 [dream] wove {woven} pages, +{added} backlinks; reweighted {moved} yearning"
    )
    assert woven > 50 and after["index.md"].endswith(f"- {dream.tally}\n")


async def test_events_are_the_same_after_a_dream_and_an_idle_dream_edits_nothing(world):
    await world.market()
    logged = await world.sql("m", "SELECT * FROM events")
    for _ in range(2):  # the nights that confidence takes to reach what so few sales support
        world.later(days=1)
        await world.beat("m", "dream")
    first = (
        await world.files("m"),
        await world.sql("m", "SELECT * FROM events"),
        await confidences(world),
    )
    assert first[1][: len(logged)] == logged
    world.later(days=1)
    assert "nothing new" in (await world.beat("m", "dream")).summary
    assert (
        await world.files("m"),
        await world.sql("m", "SELECT * FROM events"),
        await confidences(world),
    ) == first


async def test_a_yearning_moves_at_most_a_fifth_in_a_day_however_many_dreams(world):
    await world.market(sold=700, for_sale=0)
    for seed, days, expected in ((5, 0, 0.4), (6, 0, 0.4), (7, 1, 0.6)):
        world.later(days=days)
        await world.load(
            [row | {"id": f"{seed}{row['id']}"} for row in exports.sold(10, seed=seed)]
        )
        await world.beat("m", "dream")
        assert (await confidences(world))["price-drivers"] == expected


async def test_hygiene_prunes_only_what_is_stale_and_resolved(world):
    await market.add_market(world.caller, "m")
    live, carded, stale, recent = exports.for_sale(4)
    await world.load([carded])
    await world.advisor()
    await world.load([live | {"status": "active"}, carded | {"status": "pending"}])
    await world.load([stale | {"sale_date": date(2026, 5, 1)}])
    await world.load([{"parcel": "R1", "address": live["address"], "acres": 1, "zoning": "A"}])
    world.later(days=1)
    await world.load([recent | {"sale_date": date(2026, 5, 2)}])
    world.later(days=30)
    assert (
        (await world.beat("m", "dream"))
        .summary.partition(" (")[0]
        .endswith("pruned 1 stale, 1 resolved-pending")
    )
    assert sorted(row["listing"] for row in await world.listings()) == [
        "h1",
        "h2",
        "h4",
    ]
    assert sorted(
        row["listing"] for row in await world.sql("m", "SELECT listing FROM pending_resolution")
    ) == [
        "h2",
        "h3",
        "h4",
    ]
    sales = await world.listings(sold=True)
    assert [(await wiki.page(world.caller, "m", row["page"])).stage for row in sales] == [
        "archived",
        "stub",
    ]
    assert await world.lint_errors("m") == []

    await mind.undo(world.caller, "m")
    assert len(await world.listings()) == 4


async def test_a_pruned_home_that_comes_back_has_its_old_page(world):
    await world.market(sold=5, for_sale=0)
    page = (await world.listings())[0]["page"]
    world.later(days=40)
    await world.beat("m", "dream")
    await world.load([next(exports.homes(1, 1, "s")) | {"price": 500_000}])
    (row,) = await world.listings()
    view = await wiki.page(world.caller, "m", page)
    assert (row["page"], row["status"], view.stage) == (page, "for_sale", "stub")
    assert "sold for $" in view.content

    await mind.undo(world.caller, "m")
    assert {row["listing"]: row["status"] for row in await world.listings()} == {
        f"s{number}": "for_sale" if number == 1 else "sold" for number in range(1, 6)
    }
    assert "**For sale**" in await world.page("m", page)


async def test_metrics_publishes_a_read_that_reflects_the_last_dream(world):
    await world.market()
    await world.beat("m", "metrics")
    board = await market.market_board(world.caller, "m")
    assert board.read.startswith("30 homes are for sale") and "80 open-market sales" in board.read
    assert (len(board.cards), board.tiles.sales) == (30, 80)
    await world.beat("m", "dream")
    assert (
        "What drives price here (confidence 0."
        in (await market.market_board(world.caller, "m")).read
    )


async def test_asks_and_list_dates_answer_two_more_yearnings(world):
    await market.add_market(world.caller, "m")
    days = {"Old Town": 80, "Riverside": 30, "Hilltop": 8}
    sold = [
        row
        | {
            "list_price": round(row["price"] * (1 + n % 10 / 100)),
            "list_date": row["sale_date"] - timedelta(days[row["neighborhood"]] + n % 10),
        }
        for n, row in enumerate(exports.sold(300))
    ]
    await world.load(
        [
            {"sale_price" if name == "price" else name: value for name, value in row.items()}
            for row in sold
        ]
    )
    await world.load([row | {"list_date": date(2026, 5, 1)} for row in exports.for_sale(40)])
    await world.beat("m", "dream")
    found = await confidences(world)
    assert min(found[key] for key in ("honest-vs-over", "moving-areas")) > 0.2
    assert "Hilltop" in await world.page("m", "moving-areas")


async def test_a_market_whose_sources_have_gone_quiet_says_so(world):
    await world.market(sold=5, for_sale=5)
    for days, quiet in ((13, False), (2, True)):
        world.later(days=days)
        await world.beat("m", "dream")
        assert (
            any("gone quiet" in problem for problem in (await world.status("m")).problems) == quiet
        )
    await world.load(exports.for_sale(6))
    assert (await world.status("m")).problems == []
