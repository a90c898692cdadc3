import json

import pytest

from agents import api
from tests.fakes import exports
from tests.harness import START


async def test_a_program_runs_a_whole_search_in_plain_values(tmp_path):
    files = [
        exports.write(tmp_path / "sold.csv", exports.sold(60)),
        str(exports.write(tmp_path / "active.csv", exports.for_sale(9))),
    ]
    async with api.connect(tmp_path / "home", now=START) as home:
        await home.add_market("m")
        assert (await home.import_files("m", *files))["new"] == 69
        await home.add_advisor("a", "m", budget=500_000)
        card = (await home.board("a"))["cards"][0]
        assert await home.send("a", "up", card["listing"]) == {"accepted": 1}
        assert [run["beat"] for run in await home.tick()] == ["react"]
        assert [run["outcome"] for run in await home.beat("*", "dream")] == ["ok", "ok"]
        assert "Thumbs up" in (await home.page("a", card["page"]))["content"]
        results = [
            await home.status(),
            await home.board("m"),
            await home.listings("m", sold=True),
            await home.comps("m", "h1"),
            await home.pages("m"),
            await home.search("m", "price"),
            await home.ask("m", "What drives price?"),
            await home.yearnings("m"),
            await home.dreams("m"),
            await home.undo("m"),
        ]
        assert all(results) and json.loads(json.dumps(results)) == results
        with pytest.raises(api.NotFound):
            await home.status("nobody")


async def test_a_database_failure_is_a_public_error(tmp_path):
    (tmp_path / "fleet.db").write_text("not a database, whatever its name says")
    with pytest.raises(api.HomeZeroError, match="corrupt"):
        async with api.connect(tmp_path):
            pass
