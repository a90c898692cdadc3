"""Where the real service, and local servers, differ from a model that simply answers."""

import pytest

from agents.runtime import conversation
from tests.fakes import claude as fake
from tests.fakes.claude import calls, say
from tests.fakes.nights import add, log, prose, shown


@pytest.fixture
async def market(world, monkeypatch):
    monkeypatch.setattr(conversation, "BACKOFF_SECONDS", 0)
    await world.market(sold=0, for_sale=0)
    return world


@pytest.mark.parametrize(
    ("failure", "why"),
    [
        (fake.stop("max_tokens"), "raise model.max_output_tokens"),
        (fake.status(400, error="prompt is too long"), "context window"),
    ],
)
async def test_no_event_is_blamed_for_a_limit_of_ours(market, claude, failure, why):
    ids = await log(market, "Our budget.", "Another.")
    claude.respond = lambda body: failure
    for _ in range(3):
        await market.beat("m", "dream")
    status = await market.status("m")
    assert status.waiting_for_model == 2 and len(status.problems) == 1 and why in status.problems[0]
    assert [shown(request) for request in claude.requests] == [ids, *[ids[:1]] * 3]
    claude.respond = lambda body: say("Done.")
    await market.beat("m", "dream")
    assert (await market.status("m")).waiting_for_model == 0


async def test_effort_and_workspace_are_sent_only_when_set(market, claude):
    for settings in ("", 'effort = "low"\nworkspace_id = "wrkspc_1"\nbeats.check = "small"'):
        market.configure(f"[model]\n{settings}")
        (id,) = await log(market, "The bridge closes.")
        claude.script(calls(add(f"- The bridge closes. [^{id}]")))
        await market.beat("m", "dream")
    assert [request.get("output_config") for request in claude.requests[::2]] == [
        None,
        {"effort": "low"},
    ]
    assert claude.readings[1]["model"] == "small" and "output_config" not in claude.readings[1]
    assert [sent.get("anthropic-workspace-id") for sent in claude.headers[::3]] == [
        None,
        "wrkspc_1",
    ]
    assert claude.requests[0]["max_tokens"] == 16_384


async def test_a_failure_that_will_not_pass_is_named_and_not_retried(market, claude):
    await log(market, "A story.")
    for failure, why in [
        (fake.status(402), "billing"),
        (fake.status(429, error="enforced_spend_limit_reached"), "spending limit"),
        (fake.status(429, retry_after=86_400), "rate limit"),
        (fake.status(400, error="anthropic-workspace-id is required"), "model.workspace_id"),
    ]:
        claude.requests.clear()
        claude.script(failure)
        await market.beat("m", "dream")
        assert len(claude.requests) == 1 and why in (await market.status("m")).problems[0]


async def test_an_overload_in_mid_stream_is_an_outage_that_costs_nothing(market, claude):
    await log(market, "A story.")
    claude.respond = lambda body: fake.error_midstream()
    await market.beat("m", "dream")
    status = await market.status("m")
    assert (len(claude.requests), status.tokens_today, status.waiting_for_model) == (3, 0, 1)
    assert "overloaded" in status.no_model


async def test_a_local_servers_token_serves_as_the_key(market, claude, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "")
    monkeypatch.setenv("ANTHROPIC_AUTH_TOKEN", claude.key)
    (id,) = await log(market, "The bridge closes.")
    claude.script(calls(add(f"- The bridge closes. [^{id}]")))
    await market.beat("m", "dream")
    assert "The bridge closes" in await prose(market)
    monkeypatch.setenv("ANTHROPIC_AUTH_TOKEN", "wrong")
    await log(market, "A story.")
    await market.beat("m", "dream")
    assert "check ANTHROPIC_AUTH_TOKEN" in (await market.status("m")).no_model


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ('name = ""', "model.name is empty"),
        ('beats.react = " "', "model.beats.react is empty"),
        ('effort = "most"', "model.effort should be one of low, medium"),
        ('workspace_id = "a\\nb"', "model.workspace_id"),
    ],
)
async def test_an_unusable_setting_is_refused_by_name(world, line, named):
    (world.fleet.root / "config.toml").write_text(f"[model]\n{line}")
    world.fleet.refresh_config(force=True)
    assert named in world.fleet.config_error
