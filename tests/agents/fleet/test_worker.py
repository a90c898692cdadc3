"""Failures, back-off, fairness, and waits that always end."""

import asyncio
import time

import pytest

from agents.errors import BadInput, HomeZeroError
from agents.fleet import dispatch, leases, queue, runner, schedule
from agents.fleet.actions import lifecycle, runs, storage
from agents.fleet.storage import copying
from agents.fleet.worker import Worker
from tests.harness import dump, until

WHOLE = ["half 0", "half 1"]


async def test_a_failed_run_backs_off_doubling_then_is_given_up_until_its_next_slot(toys):
    await toys.add("t")
    toys.errors["t", "chore"] = OSError("the source is down.")
    toys.later(hours=2)
    waits = []
    for _ in range(queue.MAX_FAILURES - 1):
        (run,) = await runs.tick(toys.caller)
        assert (run.outcome, run.summary) == (
            "failed",
            "the source is down. It will be tried again.",
        )
        # Neither a tick nor a signal cuts the wait short.
        await queue.request(toys.fleet, run.agent_id, "chore", "signal")
        assert await runs.tick(toys.caller) == []
        (row,) = await toys.fleet.db.query("SELECT not_before FROM runs WHERE outcome = 'queued'")
        waits.append(row["not_before"] - time.time())
        await toys.fleet.db.query("UPDATE runs SET not_before = 0")
    assert waits == pytest.approx([60, 120, 240, 480], abs=15)
    await runs.tick(toys.caller)
    assert [run.outcome for run in await toys.runs()] == ["failed"]
    status = await toys.status("t")
    assert (status.state, status.problems) == (
        "failing",
        ["Its last chore failed: the source is down."],
    )
    toys.errors.clear()
    toys.later(days=1)
    await runs.tick(toys.caller)
    assert (await toys.status("t")).healthy


async def test_an_operator_cuts_a_back_off_short_and_the_run_resumes(toys):
    await toys.add("t")
    toys.errors["t", "chore"] = OSError("down")
    toys.later(hours=2)
    (failed,) = await runs.tick(toys.caller)
    toys.errors.clear()
    assert (await toys.beat("t", "chore")).run == failed.run
    assert await toys.halves("t", "chore") == WHOLE


@pytest.mark.parametrize("error", [KeyError("room for goats"), BadInput("room for goats")])
async def test_a_run_that_nobody_waits_on_shows_its_trouble_but_not_its_words(toys, error):
    await toys.add("t")
    toys.errors["t", "chore"] = error
    toys.later(hours=2)
    await runs.tick(toys.caller)
    assert (await toys.status("t")).state == "failing"
    assert "goats" not in dump(toys.fleet.db.address)


async def test_a_parents_failure_delays_no_child(toys):
    await toys.add("p")
    await toys.add("c", "p")
    toys.errors = {("p", beat): OSError("down") for beat in ("chore", "dream")}
    toys.later(days=1)
    assert [run.outcome for run in await runs.tick(toys.caller)] == ["failed", "failed", "ok", "ok"]


async def test_a_parents_long_run_delays_no_child(toys):
    await toys.add("p")
    await toys.add("c", "p")
    toys.hold("p", "chore")
    async with toys.daemon():
        await runs.start_beat(toys.caller, "p", "chore")
        await toys.held("p", "chore")
        toys.later(days=1)
        await schedule.enqueue_due(toys.fleet)
        await until(lambda: toys.runs("name = 'c' AND beat = 'dream' AND outcome = 'ok'"))
        assert [started for started in toys.started if started[0] == "p"] == [("p", "chore")]


async def test_a_persons_run_starts_while_scheduled_work_fills_every_place(toys):
    toys.configure("[worker]\nconcurrency = 1")
    for name in "abc":
        await toys.add(name)
    toys.hold("a", "chore")
    toys.later(hours=2)
    await schedule.enqueue_due(toys.fleet)
    async with toys.daemon():
        await toys.held("a", "chore")
        await toys.beat("c", "dream")
        assert toys.started == [("a", "chore"), ("c", "dream")]


async def test_a_claim_reads_no_further_in_a_long_queue(toys):
    await toys.add("p")
    await toys.add("c", parent="p")
    await leases.renew(toys.fleet, "w", True, None)
    db = toys.fleet.db
    (child,) = await db.query("SELECT * FROM agents WHERE name = 'c'")
    steps = []
    await db._run(lambda connection: connection.set_progress_handler(lambda: steps.append(1), 1))
    work = []
    for length in (10, 1000):
        names = [f"c{length}-{number}" for number in range(length)]
        await copying.insert(
            db, "agents", [child | {"id": n, "name": n, "brain": n} for n in names]
        )
        await db.batch([queue.join(name, "dream", "test", queue.SCHEDULED)[1] for name in names])
        steps.clear()
        await dispatch.claim(toys.fleet, "w", 1, queue.SCHEDULED)
        work.append(len(steps))
    assert len(await queue.held_by(toys.fleet, "w")) == 2
    assert work[1] < 2 * work[0]


async def test_a_stalled_worker_is_taken_over_and_cannot_commit_afterwards(toys):
    await toys.add("t")
    gate = toys.hold("t", "dream")
    queued = await runs.start_beat(toys.caller, "t", "dream")
    await leases.renew(toys.fleet, "stalled", True, None)
    await dispatch.claim(toys.fleet, "stalled", 1, queue.ASKED)
    stalled = asyncio.create_task(runner.execute(toys.fleet, (await toys.runs())[0]))
    await toys.held("t", "dream")
    toys.gates.clear()
    await toys.fleet.db.query("UPDATE workers SET lease_until = 0")
    assert [run.outcome for run in await runs.wait(toys.caller, [queued])] == ["ok"]
    gate.set()
    await stalled
    assert await toys.halves("t", "dream") == WHOLE
    assert [run.outcome for run in await toys.runs()] == ["ok"]
    await runs.start_beat(toys.caller, "t", "chore")
    await dispatch.claim(toys.fleet, "stalled", 1, queue.ASKED)
    assert await toys.runs("outcome = 'running'") == []


async def test_a_process_that_cannot_be_seen_is_dead_only_if_it_was_in_this_container(toys):
    for worker in (leases.new_id(), "other pid:[1]"):
        await leases.renew(toys.fleet, worker, True, None)
    await toys.fleet.db.query("UPDATE workers SET pid = ?", (2**31 - 1,))
    assert [lease.id for lease in await leases.daemons(toys.fleet)] == ["other pid:[1]"]


async def test_a_run_that_keeps_killing_its_workers_is_given_up_and_shown(toys):
    await toys.add("t")
    await runs.start_beat(toys.caller, "t", "dream")
    for _ in range(queue.MAX_ATTEMPTS):
        assert (await toys.status("t")).healthy
        await leases.renew(toys.fleet, "doomed", True, None)
        await dispatch.claim(toys.fleet, "doomed", 1, queue.ASKED)
        await leases.give_up(toys.fleet, "doomed")
    assert [run.outcome for run in await toys.runs()] == ["failed"]
    assert "its worker stopped" in (await toys.status("t")).problems[0]


async def test_a_run_that_outlasts_the_drain_goes_back_on_the_queue(toys):
    toys.configure("[worker]\ndrain_seconds = 0")
    await toys.add("t")
    gate = toys.hold("t", "dream")
    stop = asyncio.Event()
    await runs.start_beat(toys.caller, "t", "dream")
    async with Worker(toys.fleet, is_daemon=True) as worker:
        serving = asyncio.create_task(worker.serve(stop))
        await toys.held("t", "dream")
        stop.set()
        await serving
    assert [run.outcome for run in await toys.runs()] == ["queued"]
    gate.set()
    await runs.tick(toys.caller)
    assert await toys.halves("t", "dream") == WHOLE


async def test_a_failed_birth_holds_up_neither_beat_nor_tick_and_a_tick_finishes_it(toys):
    toys.errors["t", "birth"] = OSError("no room")
    with pytest.raises(HomeZeroError, match="no room"):
        await toys.add("t")
    (run,) = await runs.run_beat(toys.caller, "t", "dream")
    assert run.outcome == "failed" and "birth is unfinished (no room)" in run.summary
    assert [run.outcome for run in await runs.tick(toys.caller)] == ["failed", "failed"]
    toys.errors.clear()
    assert [(run.beat, run.outcome) for run in await runs.tick(toys.caller)] == [
        ("birth", "ok"),
        ("dream", "ok"),
    ]
    assert (await toys.status("t")).state == "ready"


@pytest.mark.parametrize(
    ("act", "outcomes"), [(lifecycle.pause, ["ok", "failed"]), (storage.remove, [])]
)
async def test_a_tick_ends_when_its_agent_is_paused_or_removed_meanwhile(toys, act, outcomes):
    await toys.add("t")
    gate = toys.hold("t", "chore")
    toys.later(days=1)
    tick = asyncio.create_task(runs.tick(toys.caller))
    await toys.held("t", "chore")
    await act(toys.caller, "t")
    gate.set()
    # A removal stops the runs and then deletes them, and the tick may look in between.
    assert [run.outcome for run in await tick if run.outcome != "stopped"] == outcomes


async def test_a_tick_ends_though_each_run_makes_another_due(toys):
    await toys.add("t")
    toys.due.append("chore")
    toys.later(hours=2)
    assert len(await runs.tick(toys.caller)) == runs.TICK_ROUNDS


async def test_signals_that_never_stop_do_not_keep_an_agent_from_its_dream(toys):
    agent = await toys.add("t")
    toys.due.append("chore")
    toys.later(days=1)
    await schedule.enqueue_due(toys.fleet)
    await queue.request(toys.fleet, agent.id, "chore", "signal")
    async with toys.daemon():
        await until(lambda: ("t", "dream") in toys.started)


async def test_a_beat_does_not_wait_for_a_machine_that_has_no_daemon(home, sqld):
    config = f'[storage]\nfleet = "{sqld.new()}"'
    here = await home("here", config)
    there = await home("there", config)
    for name in "tu":
        await there.add(name)
    ended = await runs.run_beat(here.caller, "*", "dream")
    assert [str(there.fleet.root) in run.summary and run.outcome for run in ended] == ["failed"] * 2
    assert await runs.tick(here.caller) == []
    async with there.daemon():
        assert [run.outcome for run in await runs.run_beat(here.caller, "*", "dream")] == ["ok"] * 2
    assert here.started == []
