import sys
from dataclasses import replace

from mcp import Client, StdioServerParameters, stdio_client

from agents.fleet.action import Role
from agents.fleet.actions import runs, wiki
from console.mcp.bounds import MAX_TEXT_CHARS
from console.mcp.server import create_server
from tests.harness import PROGRAM


def program(world, *flags):
    arguments = [*PROGRAM[1:], "mcp", "--home", str(world.fleet.root), *flags]
    return Client(
        stdio_client(StdioServerParameters(command=PROGRAM[0], args=arguments), sys.__stderr__)
    )


async def call(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    return result.structured_content


async def refusal(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error
    return result.content[0].text


async def test_a_client_reads_wikis_yearnings_and_dreams_and_changes_nothing(world):
    await world.market(sold=0, for_sale=8)
    await world.advisor()
    await world.send("a", "say", text="We need room for goats.")
    await world.beat("a", "dream")
    before = await runs.runs(world.caller)
    async with program(world) as client:
        assert all(tool.annotations.read_only_hint for tool in (await client.list_tools()).tools)
        assert [row["agent"] for row in (await call(client, "agents"))["items"]] == [
            "market/m",
            "advisor/a",
        ]
        hits = (await call(client, "search", agent="a", text="what about goats?"))["items"]
        (path,) = [hit["path"] for hit in hits if hit["path"].startswith("wiki/words/")]
        (event,) = (await call(client, "search", agent="a", text="goats", within="events"))["items"]
        assert (
            f"[^{event['id']}]"
            in (await call(client, "read_page", agent="a", path=path))["content"]
        )
        assert (
            "goats"
            in (await call(client, "events", agent="a", ids=[event["id"]]))["items"][0]["text"]
        )
        assert "timeline" in [
            row["key"] for row in (await call(client, "yearnings", agent="a"))["items"]
        ]
        commit = (await call(client, "dreams", agent="a"))["items"][0]["commit"]
        assert path in (await call(client, "read_dream", agent="a", commit=commit))["pages"]
        assert (
            "goats"
            in (await call(client, "read_dream", agent="a", commit=commit, path=path))["diff"]
        )
        assert "Those that exist: market/m" in await refusal(client, "yearnings", agent="nobody")
        assert "start_beat" in await refusal(client, "start_beat", agent="a", beat="dream")
    assert await runs.runs(world.caller) == before


async def test_with_operator_it_runs_a_beat(world):
    await world.market(sold=0, for_sale=0)
    async with program(world, "--operator") as client:
        assert "Its beats" in await refusal(client, "start_beat", agent="m", beat="nap")
        run = await call(client, "start_beat", agent="m", beat="dream")
    assert run["outcome"] == "ok" and run["summary"] == (await runs.runs(world.caller))[0].summary
    assert (await runs.audit(world.caller))[0].who.startswith("mcp:")


async def test_a_budget_is_set_in_dollars_or_as_it_is_typed(world):
    await world.market(sold=0, for_sale=0)
    await world.advisor()
    async with Client(create_server(world.caller)) as client:
        for budget in (450_000, "450k"):
            changed = await call(client, "set_search", agent="a", budget=budget)
            assert changed["limits"] == "Budget up to $450,000."


async def test_long_results_come_in_bounded_parts_that_lose_nothing(world):
    await world.market(sold=0, for_sale=120)
    await wiki.edit(
        world.caller, "m", "wiki/note/long.md", "# Long\n\n" + "A line of notes.\n" * 1500
    )
    async with Client(create_server(replace(world.caller, role=Role.VIEWER))) as client:

        async def parts(tool, field, **arguments):
            found = []
            offset = 0
            while offset is not None:
                reply = await call(client, tool, agent="m", offset=offset, **arguments)
                found = [*found, reply[field]]
                offset = reply["next_offset"]
            return found

        text = await parts("read_page", "content", path="wiki/note/long.md")
        assert len(text[0]) == MAX_TEXT_CHARS and "".join(text) == await world.page(
            "m", "wiki/note/long.md"
        )
        lists = await parts("list_pages", "items", limit=100)
        paths = [page.path for page in await wiki.pages(world.caller, "m")]
        assert len(lists) > 1 and [item["path"] for items in lists for item in items] == paths
        assert "100" in await refusal(client, "search", agent="m", text="home", limit=101)
