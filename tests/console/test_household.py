"""A household's search through each way in: the command line, Python, HTTP and MCP."""

import csv
import io
import json

import httpx
import pytest

from agents import api
from agents.fleet.action import Role
from agents.fleet.actions import access
from console.cli.main import run
from console.http.app import create_app
from console.mcp.server import create_server
from tests.fakes import exports, town
from tests.harness import START


@pytest.fixture
def hz(tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("HOMEZERO_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("HOMEZERO_NOW", START.isoformat())

    def call(*words, code=0):
        assert run([str(word) for word in words]) == code
        out, err = capsys.readouterr()
        return json.loads(out) if "--json" in words else out + err

    return call


def test_a_couple_runs_its_search_from_the_command_line(hz, tmp_path):
    hz("add", "market/m")
    hz("import", "m", exports.write(tmp_path / "town.csv", list(town.HOMES.values())))
    assert "Did you mean Lake View?" in hz(
        "add", "advisor/a", "--market", "m", "--area", "Lakeview"
    )
    changed = hz(
        *("set", "a", "--area", "any", "--must", "hoa<=100", "--prefer", "sqft>=1505"),
        *("--place", "work=35.9,-79", "--down", "80k", "--rate", "6%", "--json"),
    )
    assert changed["homes"] == 11
    assert [(one["field"], one["must"], one["homes"]) for one in hz("criteria", "a", "--json")] == [
        ("hoa", True, 11),
        ("sqft", False, 8),
    ]
    (dearest,) = hz("homes", "a", "--sort", "monthly", "--desc", "--limit", 1, "--json")
    assert (dearest["listing"], dearest["miles"]) == ("t50", {"work": 3.5})
    assert len(list(csv.DictReader(io.StringIO(hz("homes", "m", "--csv"))))) == 12
    assert "For example" in hz("homes", "a", "--where", "cheap", code=2)

    lines = [
        {"agent": "a", "type": "save", "listing": "t1", "by": "Ana"},
        {"agent": "a", "type": "down", "listing": "t1", "by": "Ben", "reasons": ["sqft"]},
    ]
    (tmp_path / "signals").write_text("\n".join(map(json.dumps, lines)))
    hz("send", "--file", tmp_path / "signals")
    hz("send", "a", "note", "1 Oakwood Dr", "--text", "New roof", "--by", "Ana")
    assert "with --add" in hz("shortlist", "a", "--ask", "1", code=2)
    assert "asking price" in hz("shortlist", "a", "--add", "9 Elm St", code=2)
    first, own = hz("shortlist", "a", "--add", "9 Elm St", "--ask", "350k", "--json")
    assert (first["votes"], first["notes"][0]["by"], own["ask"]) == (
        {"Ben": "down"},
        "Ana",
        350_000,
    )
    assert "Ana saved, Ben passed" in hz("shortlist", "a")
    compared = hz("compare", "a", "t1", "9 Elm Street")
    assert "$401,000" in compared and "$350,000" in compared and "New roof" in compared
    hz("send", "a", "retract", "--event", first["notes"][0]["event"])
    assert "New roof" not in hz("home", "a", "t1")
    assert hz("reply", "a", "On my way.", "--json")["from"] == "operator"
    assert "Operator: On my way." in hz("board", "a")


async def test_python_http_and_mcp_give_the_same_results(world):
    await town.found(world)
    token = (await access.new_token(world.caller, Role.BUYER, "a")).token
    client = httpx.AsyncClient(
        transport=httpx.ASGITransport(create_app(world.fleet)),
        base_url="http://localhost/agents/advisor/a",
        headers={"Authorization": f"Bearer {token}"},
    )
    server = create_server(world.caller)

    async def tool(name, **arguments):
        return (await server.call_tool(name, {"agent": "a", **arguments})).structured_content

    async with client, api.connect(world.fleet.root, now=START) as home:
        await home.set("a", budget="450k", areas="Lake View")
        assert (await client.post("/search", json={"must": ["type!=condo"]})).json()["homes"] == 4
        await home.send("a", "down", "t3", by="Ben", reasons="sqft")
        await tool("send", type="stage", listing="t3", text="viewed")
        await client.post("/shortlist", json={"address": "9 Elm St", "ask": 300_000})

        homes = await home.homes("a", where="ask>=403k", sort="ask")
        assert [one["listing"] for one in homes] == ["t3", "t5", "t7"]
        query = {"where": ["ask>=403k"], "sort": "ask"}
        assert (await client.get("/homes", params=query)).json() == homes
        assert (await tool("homes", **query))["items"] == homes

        saved = await home.shortlist("a")
        assert [(one["address"], one["stage"]) for one in saved] == [
            ("9 Elm St", "to_view"),
            ("3 Oakwood Dr", "viewed"),
        ]
        assert (await client.get("/shortlist")).json() == (await tool("compare"))["items"] == saved
        criteria = await home.criteria("a")
        assert (
            (await client.get("/criteria")).json()
            == (await tool("criteria"))["criteria"]
            == criteria
        )
        assert (await client.post("/reply", json={"text": "Hi"})).status_code == 403
