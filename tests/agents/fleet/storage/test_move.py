"""Moving a brain, and backing up and restoring a home."""

import asyncio
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from agents.errors import BadInput, HomeZeroError
from agents.fleet import dispatch, leases, queue, runner, submit
from agents.fleet.actions import runs, storage, wiki
from agents.fleet.storage import backups, copying, moving
from brain.events import Event
from tests.agents.fleet.test_remote import on_sqld
from tests.harness import dump, until


async def say(toys, agent, text):
    return await submit.signal(
        toys.caller, agent, [Event(text, toys.fleet.now(), "say", "buyer", text)], "chore"
    )


async def test_a_move_there_and_back_loses_no_signal_and_changes_no_page(home, sqld):
    world = await home()
    buyer = await home()
    await world.market(sold=0, for_sale=6)
    born = await world.advisor()
    sent = []
    files = await world.files("a")
    for to in (sqld.new(), born.brain):
        moving = asyncio.create_task(storage.move(world.caller, "a", to))
        before = len(sent)
        while not moving.done():
            sent.append(f"word {len(sent)}")
            assert await buyer.send("a", "say", text=sent[-1]) == 1
        assert "sealed" in await moving and len(sent) > before + 1
        assert (await world.status("a")).brain == to
        assert await world.halves("a", "say") == sent and await world.files("a") == files
    assert {run.outcome for run in await runs.tick(world.caller)} == {"ok"}
    assert await wiki.search(world.caller, "a", sent[-1]) and await world.lint_errors("a") == []


async def test_a_move_leaves_other_data_alone(toys):
    agent = await toys.add("t")
    other = await toys.add("u")
    (alias := toys.scratch / "alias.db").symlink_to(toys.fleet.address(agent.brain))
    with closing(sqlite3.connect(foreign := toys.scratch / "foreign.db")) as connection:
        connection.executescript("CREATE TABLE state(name); INSERT INTO state VALUES ('Iowa')")
    for to, words in (
        (toys.fleet.address(other.brain), "holds data"),
        (foreign, "holds data"),
        (alias, "already is"),
    ):
        with pytest.raises(BadInput, match=words):
            await storage.move(toys.caller, "t", str(to))
    with pytest.raises(BadInput, match="out of the URL"):
        await storage.move(toys.caller, "t", "http://127.0.0.1?authToken=secret")
    assert dump(foreign) == "('Iowa',)" and await toys.agent("t") == agent
    assert {run.outcome for run in await runs.run_beat(toys.caller, "*", "dream")} == {"ok"}


async def test_a_copy_that_differs_is_not_used(toys, monkeypatch):
    agent = await toys.add("t")
    insert = copying.insert
    monkeypatch.setattr(
        copying,
        "insert",
        lambda db, name, rows: insert(db, name, rows[name == "files" :]),
    )
    with pytest.raises(HomeZeroError, match="differs in files"):
        await storage.move(toys.caller, "t", str(toys.scratch / "new.db"))
    assert await toys.agent("t") == agent and await say(toys, agent, "hello") == 1


async def test_a_stalled_mover_cannot_write_to_the_copy_that_became_the_brain(toys, monkeypatch):
    agent = await toys.add("t")
    copy = copying.copy
    gate = asyncio.Event()
    stalls = []

    async def stalling(*args):
        if not stalls:
            stalls.append(True)
            await gate.wait()
        await copy(*args)

    monkeypatch.setattr(copying, "copy", stalling)
    run = await submit.start(
        toys.caller,
        agent,
        moving.job(toys.fleet),
        moving.MoveArgs(to := str(toys.scratch / "new.db")),
    )
    await leases.renew(toys.fleet, "stalled", True, None)
    await dispatch.claim(toys.fleet, "stalled", 1, queue.ASKED)
    stalled = asyncio.create_task(runner.execute(toys.fleet, (await toys.runs())[0]))
    await until(lambda: stalls)
    await leases.give_up(toys.fleet, "stalled")
    await submit.wait(toys.caller, run)
    await toys.beat("t", "dream")
    before = dump(to)
    gate.set()
    await stalled
    assert dump(to) == before


async def test_a_signal_opens_a_brain_that_a_failed_move_left_sealed(toys):
    agent = await toys.add("t")
    await toys.sql("t", "UPDATE head SET moved = 1")
    assert await say(toys, agent, "hello") == 1


async def test_a_process_that_knew_the_old_file_writes_to_the_new_one(home):
    toys = await home()
    other = await home()
    stale = await toys.add("t")
    await say(other, stale, "first")
    await storage.move(toys.caller, "t", str(toys.scratch / "away.db"))
    away = await toys.agent("t")
    old = Path(toys.fleet.address(stale.brain))
    for file in old.parent.iterdir():
        file.unlink()
    await storage.move(toys.caller, "t", str(old))
    await other.beat("t", "dream")
    for file in toys.scratch.iterdir():
        file.unlink()
    await say(other, away, "second")
    fresh = await home()
    assert await fresh.halves("t", "say") == ["first", "second"] and await fresh.halves(
        "t", "dream"
    )


async def test_a_remote_home_is_backed_up_beside_a_daemon_and_restored_anywhere(
    home, sqld, tmp_path
):
    world = await home("remote", on_sqld(sqld))
    await world.market(sold=0, for_sale=6)
    await world.advisor(brief="Room for goats.")
    await world.add("t")
    world.hold("t", "dream")
    async with world.daemon():
        await runs.start_beat(world.caller, "t", "dream")
        await world.held("t", "dream")
        assert (await storage.backup(world.caller, tmp_path / "saved")).agents == 3
    assert "Room for goats" in dump(tmp_path / "saved" / "board.db")
    for restored in (await home("local"), await home("shared", on_sqld(sqld))):
        assert (await storage.restore(restored.caller, tmp_path / "saved")).agents == 3
        assert {run.outcome for run in await runs.tick(restored.caller)} == {"ok"}
        assert await restored.halves("t", "dream") == ["half 0", "half 1"]
        assert await restored.board() == await world.board()
        assert [await restored.files(name) for name in "ma"] == [
            await world.files(name) for name in "ma"
        ]
        assert await wiki.search(restored.caller, "a", "goats")


async def test_a_backup_follows_agents_that_move_or_go_meanwhile(home, tmp_path, monkeypatch):
    toys = await home()
    save = backups._try_to_save
    for name in "tu":
        await toys.add(name)

    async def meanwhile(fleet, agent, *args):
        if agent.name == "u":
            await storage.remove(toys.caller, "u")
        elif agent.brain.startswith("brains/"):
            await storage.move(toys.caller, "t", str(toys.scratch / "new.db"))
            await toys.beat("t", "dream")
        return await save(fleet, agent, *args)

    monkeypatch.setattr(backups, "_try_to_save", meanwhile)
    assert (await storage.backup(toys.caller, tmp_path / "saved")).agents == 1
    restored = await home("restored")
    assert (await storage.restore(restored.caller, tmp_path / "saved")).agents == 1
    assert await restored.halves("t", "dream") == ["half 0", "half 1"]


async def test_backup_and_restore_overwrite_nothing_and_stay_in_their_folders(home, tmp_path):
    toys = await home()
    empty = await home("empty")
    saved = tmp_path / "saved"
    await toys.add("t")
    await storage.backup(toys.caller, saved)
    with pytest.raises(BadInput, match="not empty"):
        await storage.backup(toys.caller, saved)
    with pytest.raises(BadInput, match="already has agents"):
        await storage.restore(toys.caller, saved)
    with pytest.raises(BadInput, match="not a backup"):
        await storage.restore(empty.caller, toys.scratch)
    with closing(sqlite3.connect(saved / "fleet.db")) as connection, connection:
        connection.execute("UPDATE agents SET brain = '../escaped.db'")
    with pytest.raises(BadInput, match="outside"):
        await storage.restore(empty.caller, saved)
    assert not (tmp_path / "escaped.db").exists()
