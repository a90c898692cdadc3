"""Real daemons and commands, in processes of their own."""

import asyncio
import signal
import threading
from collections import Counter
from datetime import timedelta

import pytest

from agents.clock import stamp
from agents.fleet import leases, registry, schedule
from agents.fleet.actions import adding, runs, storage
from tests.fakes import exports
from tests.fakes.proxy import Proxy
from tests.harness import START, homezero, until


def is_signing(body):
    return "INSERT INTO commits" in body and "[dream]" in body


@pytest.fixture
async def stuck(toys, sqld, spawn):
    """A daemon whose dream's last commit is held up on its way to the brain, until `release` is set."""
    release = threading.Event()
    with Proxy(sqld.new()) as proxy:
        await adding.add(toys.caller, "market/m", {}, brain=proxy.url)
        await toys.load(exports.for_sale(3))
        run = await runs.start_beat(toys.caller, "m", "dream")
        proxy.delay(release, when=is_signing)
        daemon = spawn(toys.fleet.root, "daemon", "--now", stamp(START))
        await until(lambda: any(map(is_signing, proxy.bodies)))
        yield daemon, run, release


async def signed(toys):
    return [
        row["run"] for row in await toys.sql("m", "SELECT run FROM commits WHERE tally NOT NULL")
    ]


async def test_after_kill_9_another_worker_finishes_the_run_once(toys, stuck):
    daemon, run, release = stuck
    daemon.kill()
    daemon.wait()
    assert [ended.outcome for ended in await runs.wait(toys.caller, [run])] == ["ok"]
    release.set()
    assert await signed(toys) == [run.key]


async def test_a_frozen_daemon_loses_its_lease_lands_nothing_and_works_on_once_thawed(toys, stuck):
    daemon, run, release = stuck
    daemon.send_signal(signal.SIGSTOP)
    await toys.fleet.db.query("UPDATE workers SET lease_until = 0")
    assert [ended.outcome for ended in await runs.wait(toys.caller, [run])] == ["ok"]
    release.set()
    daemon.send_signal(signal.SIGCONT)
    await runs.start_beat(toys.caller, "m", "metrics")
    await until(lambda: toys.runs("beat = 'metrics' AND outcome = 'ok'"))
    assert await signed(toys) == [run.key]


async def test_sigterm_finishes_the_run_in_flight_and_takes_no_other(toys, stuck, tmp_path):
    daemon, run, release = stuck
    await runs.start_beat(toys.caller, "m", "metrics")
    daemon.terminate()
    await until(lambda: "draining" in (tmp_path / "process0.log").read_text())
    release.set()
    assert await asyncio.to_thread(daemon.wait) == 0
    assert [run.outcome for run in await toys.runs("beat IN ('dream', 'metrics')")] == [
        "ok",
        "queued",
    ]
    assert await signed(toys) == [run.key] and await leases.daemons(toys.fleet) == []


@pytest.mark.timeout(300)
async def test_two_daemons_in_two_homes_run_each_slot_once_while_one_is_killed(home, sqld, spawn):
    config = f"""
        storage.fleet = "{sqld.new()}"
        storage.board = "{sqld.new()}"
        storage.provision = "sqld"
        storage.sqld_admin = "{sqld.admin_url}"
        storage.sqld_template = "{sqld.url_template}"
        schedule.stagger_seconds = 0
        schedule.advisor = {{tend = "", scout = "", brief = ""}}
        worker.concurrency = 3"""
    one = await home("one", config)
    other = await home("other", config)
    await one.market(sold=0, for_sale=0)
    await asyncio.gather(*(one.advisor(f"a{number}") for number in range(9)))
    now = stamp(START + timedelta(hours=5))
    # Paused until both are up, so that neither has done all of the work before the other starts.
    await one.fleet.db.query("UPDATE agents SET paused = 1")
    doomed, _ = (spawn(toys.fleet.root, "daemon", "--now", now) for toys in (one, other))

    async def both_are_up():
        return len(await leases.daemons(one.fleet)) == 2

    async def caught_dreaming():
        sql = """SELECT runs.id FROM runs JOIN workers ON workers.id = worker
            WHERE pid = ? AND beat = 'dream' AND outcome = 'running'"""
        if await one.fleet.db.query(sql, (doomed.pid,)):
            doomed.send_signal(signal.SIGSTOP)
            if await one.fleet.db.query(sql, (doomed.pid,)):
                return True
            doomed.send_signal(signal.SIGCONT)
        return False

    async def all_ended():
        return not await one.runs("outcome IN ('queued', 'running')")

    await until(both_are_up)
    await one.fleet.db.query("UPDATE agents SET paused = 0")
    for toys in (one, other):
        toys.later(hours=5)
    await asyncio.gather(*(schedule.enqueue_due(toys.fleet) for toys in (one, other)))
    await until(caught_dreaming, 60)
    doomed.kill()
    doomed.wait()
    await until(all_ended, 90)
    ran = await other.runs("slot NOT NULL")
    assert Counter((run.beat, run.outcome) for run in ran) == {
        ("dream", "ok"): 10,
        **{(beat, "ok"): 1 for beat in ("sweep", "drain", "metrics")},
    }
    assert await one.fleet.db.query("SELECT 1 FROM runs WHERE attempts > 1")
    for run in (run for run in ran if run.beat == "dream"):
        assert await other.sql(run.agent, "SELECT run FROM commits WHERE tally NOT NULL") == [
            {"run": run.key}
        ]


async def test_daemon_console_commands_and_backup_together_lose_no_write(
    world, home, spawn, tmp_path
):
    root = world.fleet.root
    sent = []
    now = ("--now", stamp(START))
    await world.market(sold=0, for_sale=5)
    await world.advisor()
    daemon = spawn(root, "daemon", *now)
    await until(lambda: leases.daemons(world.fleet))

    def commands():
        homezero(root, "send", "a", "say", "--text", "word from afar", *now)
        before = list(sent)
        assert homezero(root, "backup", tmp_path / "saved")["agents"] == 2
        assert homezero(root, "beat", "a", "dream", *now)[0]["outcome"] == "ok"
        return before

    elsewhere = asyncio.create_task(asyncio.to_thread(commands))
    while not elsewhere.done():  # as a console would: write, read, and let go of the file
        await world.send("a", "say", text=(text := f"word {len(sent)}"))
        sent.append(text)
        await world.board()
        await world.fleet.release(await registry.find(world.fleet, "a"))
        await asyncio.wait([elsewhere], timeout=0.1)
    before = await elsewhere
    said = "SELECT text FROM events WHERE type = 'say'"
    await world.beat("a", "react")
    assert sorted(row["text"] for row in await world.sql("a", said)) == sorted(
        [*sent, "word from afar"]
    )
    assert {run.outcome for run in await runs.runs(world.caller) if run.ended} == {
        "ok"
    } and daemon.poll() is None
    assert await world.sql("a", "PRAGMA integrity_check") == [{"integrity_check": "ok"}]
    restored = await home("restored")
    await storage.restore(restored.caller, tmp_path / "saved")
    assert {run.outcome for run in await runs.tick(restored.caller)} == {"ok"}
    assert {message["text"] for message in (await restored.board())["messages"]} >= set(
        before[-10:]
    )
    assert await restored.lint_errors("a") == []
