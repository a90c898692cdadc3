"""Wipe, reboot, remove, cancel and retry; who may do them, and the record of who did."""

import asyncio
import inspect
import os
from dataclasses import replace
from pathlib import Path

import pytest

from agents.advisor import actions as advisor
from agents.advisor.household.signals import Signal
from agents.errors import BadInput, Forbidden, NotFound
from agents.fleet import registry
from agents.fleet.action import RULES, Role
from agents.fleet.actions import lifecycle, runs, storage
from tests.harness import dump


@pytest.mark.parametrize(
    ("act", "queued", "session"), [(lifecycle.reboot, "ok", 1), (lifecycle.wipe, "stopped", 2)]
)
async def test_reboot_and_wipe_stop_the_run_in_flight_and_only_wipe_drops_the_rest(
    toys, act, queued, session
):
    await toys.add("t")
    files = await toys.files("t")
    toys.hold("t", "dream")
    async with toys.daemon():
        started = [await runs.start_beat(toys.caller, "t", "dream")]
        await toys.held("t", "dream")
        started.append(await runs.start_beat(toys.caller, "t", "chore"))
        assert (await act(toys.caller, "t")).startswith("I am toy/t.")
        assert [run.outcome for run in await runs.wait(toys.caller, started)] == ["stopped", queued]
    assert await toys.halves("t", "dream") == ["half 0"]
    assert await toys.sql("t", "SELECT session FROM head") == [{"session": session}]
    assert await toys.files("t") == files


async def test_reboot_reloads_the_config_and_rearms_the_schedule(toys):
    await toys.add("t")
    (toys.fleet.root / "config.toml").write_text('[schedule.toy]\ndream = "0 20 * * *"')
    await lifecycle.reboot(toys.caller, "t")
    assert (await runs.upcoming(toys.caller, "t"))["dream"] == "2026-06-01T20:00:00+00:00"


async def test_a_cancelled_run_keeps_its_commits_and_a_retry_takes_up_from_them(toys):
    await toys.add("t")
    toys.hold("t", "dream")
    async with toys.daemon():
        run = await runs.start_beat(toys.caller, "t", "dream")
        await toys.held("t", "dream")
        with pytest.raises(BadInput, match="nothing to retry"):
            await runs.retry(toys.caller, "t", run.run)
        waiting = await runs.start_beat(toys.caller, "t", "chore")
        for number in (waiting.run, run.run):
            await runs.cancel(toys.caller, "t", number)
        assert {run.summary for run in await runs.wait(toys.caller, [run, waiting])} == {
            "canceled by tester"
        }
    assert await toys.halves("t", "dream") == ["half 0"] and ("t", "chore") not in toys.started
    with pytest.raises(BadInput, match="already ended"):
        await runs.cancel(toys.caller, "t", run.run)
    with pytest.raises(NotFound):
        await runs.cancel(toys.caller, "t", 999)
    assert (await runs.wait(toys.caller, [await runs.retry(toys.caller, "t", run.run)]))[
        0
    ].outcome == "ok"
    assert await toys.halves("t", "dream") == ["half 0", "half 1"]


async def test_a_wipe_leaves_signals_to_be_answered_and_remove_leaves_nothing(world):
    await world.market(sold=0, for_sale=8)
    born = await world.advisor(budget=987_654, brief="We keep goats.")
    await world.send("a", "say", text="And alpacas.")
    await lifecycle.wipe(world.caller, "a")
    assert [(run.beat, run.outcome) for run in await runs.tick(world.caller)] == [("react", "ok")]
    await world.beat("a", "dream")
    assert "alpacas" in dump(world.fleet.board_db.address)
    assert not any(
        word in dump(world.fleet.db.address) for word in ("goats", "alpacas", "987654", "987,654")
    )
    with pytest.raises(BadInput, match="advisor/a depend on market/m"):
        await storage.remove(world.caller, "m")
    await storage.remove(world.caller, "a")
    assert list(Path(born.brain).parent.glob(f"{born.id}*")) == []
    assert born.id not in dump(world.fleet.db.address) and "alpacas" not in dump(
        world.fleet.board_db.address
    )
    assert (await world.advisor()).id != born.id


async def test_two_adds_of_one_name_make_one_agent(toys):
    one, other = await asyncio.gather(toys.add("t"), toys.add("t"))
    assert one == other
    assert [path.stem for path in (toys.fleet.root / "brains").glob("*.db")] == [one.id]


async def test_add_takes_over_a_birth_that_died_unregistered_but_no_other_database(
    toys, monkeypatch
):
    path = str(toys.scratch / "brain.db")
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr("agents.fleet.schedule.lines", lambda *_: 1 / 0)
        await toys.add("t", brain=path)
    await toys.add("t", brain=path)
    before = dump(path)
    for taken in (path, toys.fleet.db.address):
        with pytest.raises(BadInput, match="already holds data"):
            await toys.add("u", brain=taken)
    assert dump(path) == before


async def test_the_file_of_a_birth_that_died_unregistered_is_cleared_away_and_no_other(
    toys, monkeypatch
):
    folder = toys.fleet.root / "brains"
    lost = await toys.add("lost")
    await toys.fleet.db.query("DELETE FROM agents")  # as if the config named another fleet
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr("agents.fleet.schedule.lines", lambda *_: 1 / 0)
        await toys.add("t")
    born = await toys.add("t")
    assert len(list(folder.glob("*.db"))) == 3
    for path in folder.iterdir():
        os.utime(path, (0, 0))
    await storage.remove(toys.caller, born.id)
    assert [path.stem for path in folder.glob("*.db")] == [lost.id]


async def test_every_action_refuses_and_records_whoever_may_not_use_it(toys):
    await toys.add("t")
    viewer = replace(toys.caller, name="vi", role=Role.VIEWER)
    buyer = replace(toys.caller, name="bu", role=Role.BUYER, household="another")
    afar = replace(toys.caller, name="afar", remote=True)
    changing = [lifecycle.reboot, lifecycle.wipe, lifecycle.pause, lifecycle.resume]
    changing += [storage.remove, storage.move, storage.backup, storage.repair]
    changing += [storage.restore, runs.start_beat, runs.tick, runs.cancel, runs.retry]
    tried = [(viewer, act) for act in changing] + [
        (afar, act) for act in (storage.move, storage.backup)
    ]
    tried += [
        (buyer, act)
        for act in RULES
        if act.__module__ in (lifecycle.__name__, storage.__name__, runs.__name__)
    ]
    for caller, act in tried:
        parameters = inspect.signature(act).parameters.values()
        positional = [each for each in parameters if each.kind is not each.KEYWORD_ONLY]
        with pytest.raises(Forbidden):
            await act(caller, *["t"] * (len(positional) - 1))
    logged = [(row.who, row.action, row.allowed) for row in reversed(await runs.audit(viewer))]
    assert logged[1:] == [(caller.name, act.__name__, False) for caller, act in tried]
    assert await toys.runs() == []
    await lifecycle.pause(toys.caller, "t")
    last = (await runs.audit(viewer))[0]
    assert (last.who, last.role, last.action, last.agent, last.allowed) == (
        "tester",
        "operator",
        "pause",
        "toy/t",
        True,
    )


async def test_a_buyer_reaches_one_household_and_learns_of_no_other(world):
    await world.market(sold=0, for_sale=0)
    await world.advisor("a"), await world.advisor("neighbour")
    buyer = replace(
        world.caller, role=Role.BUYER, household=(await registry.find(world.fleet, "a")).id
    )
    assert await advisor.send(buyer, "a", [Signal("say", text="Hello.")]) == 1
    for act in (
        lambda name: advisor.advisor_board(buyer, name),
        lambda name: runs.run_beat(buyer, name, "dream"),
    ):
        said = set()
        for name in ("neighbour", "nobody", "*"):
            with pytest.raises(Forbidden) as caught:
                await act(name)
            said.add(str(caught.value))
        assert len(said) == 1
