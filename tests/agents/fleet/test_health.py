"""One idea of health; what the history and the audit log keep; and settings that change."""

import asyncio

import httpx
import pytest

from agents.errors import BadInput
from agents.fleet import leases
from agents.fleet.action import Role
from agents.fleet.actions import access, lifecycle, runs, settings, storage
from agents.fleet.problems import Level
from console.http.app import create_app
from tests.fakes.web import Response, serve
from tests.harness import homezero


async def levels(world):
    return {
        problem.key.split()[0]: problem.level
        for problem in (await runs.health(world.caller)).problems
    }


async def test_a_dead_listings_feed_fails_status_and_the_metrics_but_dead_news_only_warns(
    world, monkeypatch
):
    monkeypatch.setenv("BRIGHTDATA_API_KEY", "made-up")
    await world.market(sold=0, for_sale=0)
    await settings.change_settings(world.caller, "m", {"zips": ["81428"]})
    with serve() as web:
        web.on("/", Response(status=500))
        config = (
            "sources.retries = 0\nsources.per_host_seconds = 0\n[markets.m.sources]\n"
            f'news.feeds = [{{name = "x", url = "{web.url}/rss"}}]\n'
        )
        world.configure(config)
        await world.beat("m", "sweep")
        assert await levels(world) == {"source": Level.WARNING}
        world.configure(f'{config}zillow.url = "{web.url}"')
        await world.beat("m", "sweep")
    (status,) = await asyncio.to_thread(
        homezero, world.fleet.root, "status", "--now", world.fleet.now(), code=1
    )
    assert status["state"] == "failing" and any(
        "The zillow source is failing" in text for text in status["problems"]
    )
    token = (await access.new_token(world.caller, Role.VIEWER)).token
    async with httpx.AsyncClient(transport=httpx.ASGITransport(create_app(world.fleet))) as client:
        metrics = (
            await client.get("http://home/metrics", headers={"Authorization": f"Bearer {token}"})
        ).text
    assert (
        "homezero_healthy 0.0" in metrics
        and 'homezero_agent_healthy{agent="market/m"} 0.0' in metrics
    )
    assert 'homezero_source_up{agent="market/m",source="zillow"} 0.0' in metrics


async def test_a_brain_that_is_being_made_is_not_a_lost_one(world):
    await world.market(sold=0, for_sale=0)
    (world.fleet.brains_folder / "0123456789abcdef.db").touch()
    assert not (await runs.health(world.caller)).problems


async def test_an_empty_board_is_a_warning(world):
    await world.market(sold=0, for_sale=5)
    status = await world.advisor(budget=1000)
    assert status.healthy and "no homes" in status.problems[0]


async def test_a_dead_daemon_counts_only_where_one_ran_and_while_beats_are_due(toys):
    await toys.add("t")
    await leases.expect_daemon(toys.fleet, True)
    assert await levels(toys) == {}
    toys.later(hours=2)
    assert await levels(toys) == {"daemon": Level.FAILING} and not (await toys.status("t")).healthy
    await runs.tick(toys.caller)
    toys.later(hours=1)
    assert await levels(toys) == {}


async def test_a_backup_is_stale_only_against_a_schedule(toys, tmp_path):
    await toys.add("t")
    await lifecycle.pause(toys.caller, "t")
    toys.later(days=2)
    assert await levels(toys) == {}
    toys.configure(f'backup.folder = "{tmp_path}/backups"')
    assert await levels(toys) == {"backup": Level.FAILING}
    await runs.tick(toys.caller)
    toys.later(hours=25)
    assert await levels(toys) == {}
    toys.later(hours=6)
    assert await levels(toys) == {"backup": Level.FAILING}


async def test_failed_attempts_stay_in_a_runs_history(toys):
    toys.configure("worker.retry_seconds = 0")
    await toys.add("t")
    toys.later(hours=2)
    for cause in ("no route", "no disk"):
        toys.errors["t", "chore"] = OSError(cause)
        await runs.tick(toys.caller)
    toys.errors.clear()
    (run,) = await runs.tick(toys.caller)
    assert (run.outcome, [attempt.error for attempt in run.failed_attempts]) == (
        "ok",
        ["no route", "no disk"],
    )


async def test_the_audit_log_says_what_was_done_to_what_and_how_it_ended(toys, tmp_path):
    agent = await toys.add("t")
    toys.errors["t", "chore"] = OSError("no route")
    await runs.run_beat(toys.caller, "t", "chore")
    with pytest.raises(BadInput):
        await runs.cancel(toys.caller, "t", 99)
    (toys.fleet.root / agent.brain).unlink()
    await storage.backup(toys.caller, tmp_path / "saved")
    assert [
        (a.action, a.agent, a.detail, a.outcome, a.error)
        for a in reversed(await runs.audit(toys.caller))
    ] == [
        ("add", "toy/t", None, "ok", None),
        ("start_beat", "toy/t", "beat chore", "failed", "no route"),
        ("cancel", "toy/t", "run 99", "refused", None),
        ("backup", None, f"folder {tmp_path}/saved", "failed", "toy/t was left out."),
    ]


async def test_a_time_zone_brings_night_and_morning_and_can_be_changed(world):
    await world.market(sold=0, for_sale=0)
    await world.advisor()
    await world.advisor("own", tz="Asia/Tokyo")

    async def hours(name):
        return {beat: at[11:16] for beat, at in (await runs.upcoming(world.caller, name)).items()}

    assert (await hours("a")).items() >= {"dream": "13:30", "brief": "14:15"}.items()
    tokyo = await hours("own")
    world.configure('schedule.advisor.scout = "0 5 * * *"')
    await settings.change_settings(
        world.caller, "m", {"zips": ["81428", "81419"]}, tz="America/Denver"
    )
    assert (await hours("m"))["dream"] == "09:00"  # 3 in the morning there
    assert (await hours("a")).items() >= {
        "dream": "10:30",
        "scout": "11:00",
        "brief": "13:00",
    }.items()
    assert await hours("own") == tokyo
    for name, options, tz in (
        ("m", {"zips": ["814"]}, None),
        ("a", {"zips": ["81428"]}, None),
        ("m", {}, "Mars"),
    ):
        with pytest.raises(BadInput):
            await settings.change_settings(world.caller, name, options, tz=tz)
    assert (await settings.change_settings(world.caller, "m", {}, tz="UTC")).settings["zips"] == [
        "81428",
        "81419",
    ]
