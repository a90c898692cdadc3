from agents.demo import replay
from agents.fleet.action import Caller
from agents.fleet.actions import mind, wiki
from agents.kinds import open_fleet
from agents.market import actions as market
from tests.harness import World, homezero


async def test_the_demo_opens_worth_reading_in_its_own_folder_and_goes_on_a_day_at_a_time(
    tmp_path, claude
):
    agents = homezero(tmp_path, "demo", "--headless", "--days", "0")
    assert [row["name"] for row in agents] == [
        "ames",
        "sim-downsizers",
        "sim-gardeners",
        "sim-restorers",
    ]
    assert homezero(tmp_path, "status") == [] and claude.requests == []
    async with open_fleet(replay.folder(tmp_path)) as fleet:
        demo = World(Caller(fleet, "tester"), tmp_path)
        found = {
            yearning.key: yearning.confidence
            for yearning in await mind.yearnings(demo.caller, "ames")
        }
        assert min(found["price-drivers"], found["seasonality"]) > 0.6
        assert found["honest-vs-over"] == found["moving-areas"] == found["supply-trajectory"] == 0.2
        assert not any(sale["ask"] for sale in await demo.listings("ames", sold=True))
        for row in agents[1:]:
            board = await demo.board(row["name"])
            assert "Simulated" in board["read"] and "refer" in board["read"]
            assert all("Simulated" in card["body"] for card in board["cards"])
        assert (await market.market_board(demo.caller, "ames")).briefings
        await demo.beat("ames", "dream")
        assert (await mind.dreams(demo.caller, "ames"))[0].counts["pages"] > 20

        await replay.advance(demo.caller, 2, print)
        assert (await mind.dreams(demo.caller, "sim-gardeners"))[0].at.startswith("2009-04-13")
        assert [await wiki.check(demo.caller, row["name"]) for row in agents] == [[]] * 4
