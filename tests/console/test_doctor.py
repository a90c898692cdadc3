import json
import sqlite3
from contextlib import closing

import pytest

from agents.fleet import leases, registry
from console.config_check import check_keys
from console.doctor import OTHER_KEYS, examine
from tests.fakes import web
from tests.fakes.claude import say, status
from tests.fakes.north_fork import north_fork
from tests.harness import homezero


@pytest.fixture(autouse=True)
def no_keys(monkeypatch):
    for name in OTHER_KEYS:
        monkeypatch.delenv(name, raising=False)


async def checks(world):
    return {
        check.check: check
        for check in await examine(world.fleet.root, None, world.fleet.clock, "tester", check_keys)
    }


async def problems(world):
    found = (await checks(world)).values()
    return {
        check.check: f"{check.detail} {check.remedy}" for check in found if check.state == "problem"
    }


async def brain_file(world, name):
    agent = await registry.find(world.fleet, name)
    await world.fleet.release(agent)
    return world.fleet.root / agent.brain


def test_a_new_home_without_keys_is_no_fault_and_a_bad_config_is(tmp_path):
    root = tmp_path / "home"
    states = {check["check"]: check["state"] for check in homezero(root, "doctor")}
    assert states == {"home": "ok", "config": "ok", "model": "note", "keys": "ok", "fleet": "note"}
    assert not root.exists()
    root.mkdir()
    (root / "config.toml").write_text("[http]\nmax_body = 1")
    assert "Did you mean http.max_body_kb?" in homezero(root, "doctor", code=1)[-1]["detail"]


async def test_a_key_binding_that_would_stop_the_console_is_a_problem(world):
    world.configure('[console.keys]\ndreem = "D"')
    assert "Did you mean dream?" in (await problems(world))["config"]


async def test_each_damaged_brain_is_named_and_the_rest_are_still_checked(world):
    await world.market(sold=0, for_sale=0)
    for name in ("gone", "junk", "newer", "torn"):
        await world.advisor(name)
    assert not await problems(world)
    (await brain_file(world, "gone")).unlink()
    (await brain_file(world, "junk")).write_bytes(b"junk" * 2000)
    await world.sql("newer", "UPDATE migrations SET format = 99")
    with closing(sqlite3.connect(await brain_file(world, "torn"), isolation_level=None)) as db:
        # An index that disagrees with its table, which nothing short of an integrity check would notice.
        db.executescript("""CREATE INDEX torn ON files(path); PRAGMA writable_schema = ON;
            UPDATE sqlite_master SET sql = 'CREATE INDEX torn ON files(content)' WHERE name = 'torn'""")
    found = await problems(world)
    assert list(found) == [f"brain advisor/{name}" for name in ("gone", "junk", "newer", "torn")]
    for text, said in zip(
        found.values(), ("is missing", "corrupt", "Upgrade HomeZero", "is corrupt"), strict=True
    ):
        assert said in text
    assert not (await brain_file(world, "gone")).exists()


async def test_a_lost_board_or_fleet_is_reported_and_not_made_anew(world):
    await world.market(sold=0, for_sale=0)
    for name, db in (("board", world.fleet.board_db), ("fleet", world.fleet.db)):
        await db.close()
        (world.fleet.root / f"{name}.db").unlink()
        assert "is missing" in (await problems(world))[name]
        assert not (world.fleet.root / f"{name}.db").exists()
    (world.fleet.root / "fleet.db").write_bytes(b"junk" * 2000)
    assert "homezero repair" in (await problems(world))["fleet"]


async def test_remote_databases_are_checked_too(world, sqld):
    await world.market(sold=0, for_sale=0)
    await world.advisor(brain=sqld.new())
    assert (await checks(world))["brain advisor/a"].state == "ok"


async def test_no_daemon_is_a_note_until_a_dream_is_overdue(world):
    await world.market(sold=0, for_sale=0)
    assert (await checks(world))["daemon"].state == "note"
    world.later(days=3)
    assert "homezero daemon" in (await problems(world))["market/m"]
    await leases.renew(world.fleet, "w", True, None)
    assert (await checks(world))["daemon"].state == "ok"


async def test_open_secrets_and_unusable_provisioning_are_problems(world, monkeypatch):
    monkeypatch.setenv("CENSUS_API_KEY", "dummy-census")
    assert (await checks(world))["keys"].detail.startswith(
        "Set: CENSUS_API_KEY. Not set: BRIGHTDATA_API_KEY"
    )
    (world.fleet.root / "keys.env").touch()
    (world.fleet.root / "keys.env").chmod(0o644)
    world.configure('[storage]\nprovision = "turso"\nturso_org = "o"')
    found = await problems(world)
    assert "chmod 600" in found["home"] and "lacks TURSO_API_TOKEN" in found["keys"]


async def test_the_anthropic_key_is_tried_with_a_free_request(world, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "dummy-key")
    with web.serve() as service:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", service.url)
        service.on(
            "/v1/models/",
            {"id": "m", "type": "model"},
            web.Response({}, 401),
            web.Response({"error": {"message": "anthropic-workspace-id is required"}}, 400),
        )
        assert (await checks(world))["model"].state == "ok"
        assert "Check ANTHROPIC_API_KEY" in (await problems(world))["model"]
        assert "anthropic-workspace-id is required" in (await problems(world))["model"]
        service.on("/v1/models/", web.HANG_UP)
        assert "could not be reached" in (await problems(world))["model"]
    asked = {
        (request.method, request.path, "dummy-key" in str(request.headers))
        for request in service.requests
    }
    assert asked == {("GET", f"/v1/models/{world.fleet.config.model.name}", True)}


async def test_a_server_that_describes_no_model_is_asked_for_one_token(world, claude):
    claude.script(say("Hi"), status(404))
    assert (await checks(world))["model"].state == "ok"
    assert "model.name" in (await problems(world))["model"]
    assert [request["max_tokens"] for request in claude.requests] == [1, 1]


async def test_a_failing_source_is_a_problem_and_one_without_its_key_is_not(world):
    await world.market(sold=0, for_sale=0)
    with north_fork() as fake:
        lines = ["[sources]", "per_host_seconds = 0", "retries = 0"]
        for name in ("zillow", "flood", "soils"):
            lines += [
                f"[markets.m.sources.{name}]",
                f"url = {json.dumps(fake.options[name]['url'])}",
            ]
        world.configure("\n".join(lines))
        fake.fail("soils", 500)
        found = await checks(world)
    assert [found[f"source m/{name}"].state for name in ("zillow", "flood", "soils")] == [
        "note",
        "ok",
        "problem",
    ]
    assert (
        "[markets.m.sources.soils]" in found["source m/soils"].remedy and not fake.calls["zillow"]
    )
