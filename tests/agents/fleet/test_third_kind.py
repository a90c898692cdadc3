"""A kind that no front end has heard of works through each of them."""

import json

import httpx
import pytest

from agents import api, kinds
from agents.fleet.action import Role
from agents.fleet.actions import access
from console.cli.main import run
from console.http.app import create_app
from tests.agents.fleet.toy import Toys


@pytest.fixture
def with_toys(monkeypatch):
    kind = Toys(None, None).kind()
    monkeypatch.setitem(kinds.KINDS, "toy", lambda: kind)


def test_the_command_line_adds_it_and_shows_its_board(with_toys, tmp_path, capsys):
    def homezero(*words):
        code = run([*words, "--home", str(tmp_path)])
        return code, "".join(capsys.readouterr())

    assert homezero("add", "toy/t", "--color", "red")[0] == 0
    assert homezero("board", "t") == (0, "Paint\n  I am red.\n")
    assert json.loads(homezero("board", "t", "--json")[1]) == {"color": "red"}
    assert homezero("add", "market/m", "--color", "red") == (2, "--color is for toys only.\n")
    assert homezero("beat", "t", "chore")[0] == 0


async def test_python_and_http_give_the_same_board(with_toys, world):
    async with api.connect(world.fleet.root) as home:
        assert (await home.add("toy/t", color="blue"))["state"] == "ready"
        assert await home.board("t") == {"color": "blue"}
    token = (await access.new_token(world.caller, Role.VIEWER)).token
    async with httpx.AsyncClient(transport=httpx.ASGITransport(create_app(world.fleet))) as client:
        reply = await client.get(
            "http://home/agents/toy/t/board", headers={"Authorization": f"Bearer {token}"}
        )
    assert reply.json() == {"color": "blue"}
