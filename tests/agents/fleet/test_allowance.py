"""One household cannot send so much that it hurts another."""

from dataclasses import replace

import httpx
import pytest

from agents.advisor import actions as advisor
from agents.advisor.household.signals import Signal
from agents.errors import TooFast
from agents.fleet import allowance
from agents.fleet.action import Caller, Role
from agents.fleet.actions import access
from console.http.app import create_app


@pytest.fixture
async def town(world):
    await world.market(sold=0, for_sale=0)
    await world.advisor("a"), await world.advisor("b")
    return world


async def test_a_flood_gets_429_from_every_way_in_and_spares_the_neighbor(town):
    token = (await access.new_token(town.caller, Role.BUYER, "a")).token
    flood = [{"type": "say", "text": "word " * 799}] * 60
    transport = httpx.ASGITransport(create_app(town.fleet))
    async with httpx.AsyncClient(
        transport=transport, headers={"Authorization": f"Bearer {token}"}
    ) as client:
        replies = [
            await client.post("http://home/agents/advisor/a/signals", json=flood) for _ in range(3)
        ]
    assert [reply.status_code for reply in replies] == [202, 429, 429]
    assert (
        0 < int(replies[1].headers["Retry-After"]) <= 3600
        and "an hour" in replies[1].json()["error"]
    )
    assert len(await town.sql("a", "SELECT 1 FROM events WHERE type = 'say'")) == 60

    key = await access.allow_key(town.caller, "SHA256:made-up", Role.BUYER, "a")
    signals = [Signal(**signal) for signal in flood]
    with pytest.raises(TooFast):
        await advisor.send(Caller.holding(key, town.fleet), "a", signals)
    assert await advisor.send(replace(town.caller, remote=True), "b", signals) == 60
    assert await advisor.send(town.caller, "a", signals) == 60  # the operator, at the server


async def test_small_signals_are_counted_too_and_the_hour_ends(town, monkeypatch):
    monkeypatch.setattr(allowance, "SIGNALS_AN_HOUR", 3)
    afar = replace(town.caller, remote=True)
    for _ in range(2):
        assert await advisor.send(afar, "a", [Signal("say", text="Hi")] * 3) == 3
        with pytest.raises(TooFast):
            await advisor.send(afar, "a", [Signal("say", text="Hi")])
        await town.fleet.db.write("UPDATE allowances SET since = since - 3601")
