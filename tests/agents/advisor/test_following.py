"""Following homes: cards, news and the brief as the market changes."""

from datetime import date

from agents.advisor import actions, browsing
from agents.advisor.own_homes import OwnHome
from agents.fleet.actions import runs
from agents.market import actions as market
from tests.fakes import town
from tests.fakes.town import HOMES, cards, next_file, tell


async def news(world, kind):
    return [item for item in await browsing.news(world.caller, "a") if item.kind == kind]


async def test_a_saved_home_over_budget_is_followed_and_each_cut_is_news(world):
    await town.found(world, budget="650k", prefer="baths>=3")
    await tell(world, "save", "42 Oakwood Drive")
    card = (await cards(world))["t42"]
    assert card["found"] and card["misfits"] == [
        "$4,000 over your budget",
        "2 bathrooms (your preference: at least 3 bathrooms)",
    ]
    for price in (629_000, 599_000):
        await next_file(world, t42={"price": price})
        assert f"to ${price:,}" in (await world.board())["brief"]
    assert [(item.text, item.followed) for item in await news(world, "cut")] == [
        ("42 Oakwood Dr: cut from $654,000 to $629,000.", True),
        ("42 Oakwood Dr: cut from $629,000 to $599,000.", True),
    ]
    assert "$599,000 in Uptown, cut from $654,000" in await world.page("a", card["page"])
    world.later(days=1)
    await world.beat("a", "brief")
    assert "650" not in " ".join(item.text for item in await browsing.news(world.caller, "a"))
    assert "$599,000" in (await news(world, "brief"))[-1].text


async def test_a_cut_into_the_budget_is_a_new_match_though_a_larger_budget_once_had_it(world):
    await town.found(world, budget="750k")
    uncarded = min(HOMES.keys() - await cards(world))
    await actions.set_limits(world.caller, "a", budget="250k")
    await next_file(world, **{uncarded: {"price": 249_000}})
    assert [item.listings for item in await news(world, "matches")] == [(uncarded,)]


async def test_zeroing_in_on_a_home_with_no_card_brings_its_briefing(world):
    await town.found(world, budget="450k")
    await world.send("a", "zero", "t50")
    for _ in range(2):
        await runs.tick(world.caller)
    board = await world.board()
    assert [briefing["listing"] for briefing in board["briefings"]] == ["t50"]
    assert "$260,000 over your budget" in (await cards(world))["t50"]["body"]
    assert [item.listing for item in await news(world, "briefing")] == ["t50"]


async def test_the_tick_after_an_import_makes_the_board_current_and_says_what_changed(world):
    await town.found(world, budget="500k")
    sold, pending, missing, cut, _ = await cards(world)
    for listing in (sold, missing):
        await world.send("a", "save", listing)
    world.later(days=7)
    await runs.tick(world.caller)
    await world.load([HOMES[sold] | {"price": 541_000, "sale_date": date(2026, 6, 5)}])
    changed = {pending: {"status": "pending"}, cut: {"price": 290_000}}
    rows = [row | {"status": "active"} | changed.get(key, {}) for key, row in HOMES.items()]
    new = [town.home(number, 450_000, status="active") for number in (60, 61)]
    too_dear = town.home(62, 900_000, status="active")
    await world.load([row for row in (*rows, *new, too_dear) if row["id"] not in (sold, missing)])
    await runs.tick(world.caller)

    now = await cards(world)
    brief = (await world.board())["brief"]
    assert sold not in now and pending not in now and now[cut]["ask"] == 290_000
    assert "2 new matches" in brief and "60 Oakwood Dr" in brief and "62 Oakwood" not in brief
    assert "sold for $541,000 on June 5" in brief and "under contract" in brief
    assert "not in the file of June 8" in brief
    assert "Not in the file of June 8" in now[missing]["body"]
    saved = {home.listing: home for home in await browsing.shortlist(world.caller, "a")}
    assert (saved[sold].status, saved[sold].sold_price) == ("sold", 541_000)
    assert await world.lint_errors("a") == []


async def test_a_card_says_its_cut_and_how_long_it_has_been_listed(world):
    await market.add_market(world.caller, "m")
    await world.load([town.home(1, 645_000, original_price=711_000, days_on_market=111)])
    await world.advisor()
    card = (await cards(world))["t1"]
    assert (card["cut"], card["days_listed"]) == (66_000, 111)
    assert "cut from $711,000" in card["body"] and "Listed for 111 days" in card["body"]
    world.later(days=2)
    assert "Listed for 113 days" in (await cards(world))["t1"]["body"]


async def test_an_off_market_home_can_be_zeroed_in_on(world):
    await market.add_market(world.caller, "m")
    await world.load(
        [town.home(1, 400_000, status="active"), town.home(2, 1e5, status="withdrawn")]
    )
    await world.advisor()
    await world.send("a", "zero", "https://www.zillow.com/homedetails/2-Oakwood-Dr-27517/9_zpid/")
    await runs.tick(world.caller)
    assert [briefing["listing"] for briefing in (await world.board())["briefings"]] == ["t2"]
    assert "It is off the market" in (await cards(world))["t2"]["body"]


async def test_a_stale_board_asks_for_a_download(world):
    await town.found(world)
    world.later(days=17)
    await world.beat("a", "brief")
    board = await world.board()
    assert "from June 1, 17 days ago" in board["brief"] and "download" in board["notices"][0]
    assert "0 new" not in board["brief"] and await news(world, "brief") == []
    await next_file(world, days=0, t50={"price": 700_000})
    board = await world.board()
    assert "download" not in board["brief"] and board["notices"] == []


async def test_a_home_added_by_hand_is_private_and_joins_the_markets(world):
    await town.found(world)
    given = OwnHome(address="77 Oakwood Drive", ask="480k", beds=4, hoa="25")
    own = await actions.add_home(world.caller, "a", given, by="Ana", note="Sign in the yard")
    assert (own.own, own.ask, own.beds, own.hoa, own.stage) == (True, 480_000, 4, 25, "to_view")
    await tell(world, "stage", "77 Oakwood Dr", text="viewed")
    again = await actions.add_home(world.caller, "a", OwnHome(address="77 Oakwood Dr", ask=470_000))
    assert (again.listing, again.cut, again.beds, again.stage) == (own.listing, 10_000, 4, "viewed")
    assert await (await world.fleet.board()).db.query("SELECT * FROM attention") == []

    await next_file(world, town.home(77, 465_000))
    (saved,) = await browsing.shortlist(world.caller, "a")
    assert (saved.listing, saved.ask, saved.stage) == ("t77", 465_000, "viewed")
    assert [note.text for note in saved.notes] == ["Sign in the yard"]
    now = await cards(world)
    assert "t77" in now and own.listing not in now
    await tell(world, "up", own.listing)
    await world.beat("a", "dream")
    assert (await cards(world))["t77"]["votes"] == {"household": "up"}
    assert await world.lint_errors("a") == []


async def test_a_lost_catalogue_takes_no_card_down(world):
    await town.found(world)
    before = (await cards(world)).keys()
    board = await world.fleet.board()
    await board.db.batch([("DELETE FROM items WHERE topic = 'catalogue'", ())])
    await world.beat("a", "tend")
    assert (await cards(world)).keys() == before and (await world.board())["news"] == []


async def test_a_clock_that_jumps_a_year_takes_no_card_down(world):
    await town.found(world)
    before = (await cards(world)).keys()
    world.fleet.clock.simulated = world.fleet.clock.fixed.replace(year=2027)
    right_time = world.fleet.clock.fixed
    world.fleet.clock.fixed = None
    await world.fleet.simulate(world.fleet.clock.simulated)
    for beat in ("tend", "dream", "tend"):
        await world.beat("a", beat)
    assert (await cards(world)).keys() == before
    await world.fleet.simulate(right_time)
    await world.beat("a", "tend")
    now = await cards(world)
    assert now.keys() == before and not any("Unconfirmed" in card["body"] for card in now.values())


async def test_cards_that_an_undone_import_took_down_come_back(world):
    await town.found(world)
    before = (await cards(world)).keys()
    world.later(hours=1)
    wrong = await world.load([row | {"status": "withdrawn"} for row in HOMES.values()], force=True)
    await runs.tick(world.caller)
    assert await cards(world) == {}
    await market.undo_import(world.caller, "m", wrong["import"])
    await runs.tick(world.caller)
    assert (await cards(world)).keys() == before
    assert "off the market" not in (await world.board())["brief"]


async def test_real_cards_show_the_fee_the_monthly_cost_and_open_houses(world, shared):
    world.fleet.clock.fixed = world.fleet.clock.fixed.replace(2022, 10, 7)
    await market.add_market(world.caller, "m")
    file = shared / "data/exports/redfin_2022_active_chicago.csv"
    await market.import_files(world.caller, "m", [file], as_of=date(2022, 10, 7))
    await world.advisor(budget="450k", down="79,800", rate=6, tax_rate=2, insurance=600)
    await world.send("a", "save", "1616 W Montrose Ave #2G")
    await tell(world, "save", "1440 N Lake Shore Dr 34E")
    await world.beat("a", "brief")
    by_title = {card["title"]: card for card in (await cards(world)).values()}
    card = by_title["1440 N Lake Shore Dr Unit 34E"]
    assert (card["hoa"], card["monthly"]) == (1452, 1914 + 665 + 50 + 1452)
    assert "About $4,081 a month" in card["body"] and "$1,452 HOA fee" in card["body"]
    when = "Saturday, October 8, 11 AM to 1 PM"
    assert when in by_title["1616 W Montrose Ave Unit 2G"]["body"]
    assert f"1616 W Montrose Ave Unit 2G: {when}" in (await world.board())["brief"]


async def test_on_an_american_evening_the_brief_is_not_dated_tomorrow(world):
    world.configure('[schedule]\ntimezone = "America/Los_Angeles"')
    world.later(hours=17)  # 02:00 on June 2 in UTC
    await town.found(world)
    await world.beat("a", "brief")
    assert (await world.board())["brief"].startswith("June 1:")


async def test_homes_that_are_saved_together_do_not_all_ask_one_question(world):
    await town.found(world, budget="305k")
    for listing in ("t1", "t2", "t3"):
        await world.send("a", "save", listing)
    await world.beat("a", "react")
    saved = [card for listing, card in (await cards(world)).items() if listing != "t20"]
    assert len({str(card["question"]) for card in saved}) == 3


async def test_cards_that_a_new_must_takes_down_are_replaced_at_once(world):
    await town.found(world)
    await world.beat("a", "brief")
    await town.chat(world, "Only in Uptown")
    now = await cards(world)
    assert len(now) == 5 and {card["area"] for card in now.values()} == {"Uptown"}
    assert "Lake View" not in (await world.board())["brief"]
