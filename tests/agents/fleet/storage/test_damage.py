"""Whatever is wrong with one brain is said clearly, and stops no other agent."""

import os
import shutil
import socket
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest

from agents.clock import stamp
from agents.fleet.actions import lifecycle, runs, storage, wiki
from brain.db.migrate import NewerFormat
from brain.db.protocol import Damaged
from tests.harness import START, homezero

NOBODY = 65534
# Root may write anywhere, and another user may be unable to read Python itself. So the child first does the same
# work as root in a spare home, which loads every module that it needs.
UNPRIVILEGED = f"""
import os, sys
from console.cli.main import run
spare, home, *words = sys.argv[1:]
run([*words, "--home", spare])
print("-- unprivileged", file=sys.stderr)
if os.getuid() == 0:
    os.setgid({NOBODY}), os.setuid({NOBODY})
sys.exit(run([*words, "--home", home]))
"""


def alter(path, sql):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(sql)


def scribble(path):
    with path.open("r+b") as file:
        file.seek(4096)
        file.write(b"\xff" * (path.stat().st_size - 4096))


def from_the_future(path):
    alter(path, "INSERT INTO migrations VALUES ('later', 99)")


@pytest.fixture
async def broken(toys):
    """The file of an agent that has a dependant and a neighbour, closed so that a test can damage it."""
    agent = await toys.add("broken")
    await toys.add("child", "broken"), await toys.add("other")
    await toys.fleet.release(agent)
    return Path(toys.fleet.address(agent.brain))


async def fails_alone(toys, words):
    toys.later(hours=2)
    for ended in (await runs.tick(toys.caller), await runs.run_beat(toys.caller, "*", "dream")):
        assert {run.agent: run.outcome for run in ended} == {
            "toy/broken": "failed",
            "toy/child": "ok",
            "toy/other": "ok",
        }
    status = await toys.status("broken")
    assert status.state == "failing" and words in status.problems[0]


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (scribble, "is corrupt"),
        (
            lambda path: path.write_text("not a database" * 100),
            "homezero restore BACKUP --agent toy/broken",
        ),
        (lambda path: path.write_text(""), "holds no HomeZero data"),
        (Path.unlink, "is missing"),
        (from_the_future, "newer version of HomeZero"),
    ],
)
async def test_a_damaged_brain_fails_alone_is_left_as_it_is_and_can_be_removed(
    toys, broken, damage, words, tmp_path
):
    damage(broken)
    before = broken.exists() and broken.read_bytes()
    await fails_alone(toys, words)
    made = await storage.backup(toys.caller, tmp_path / "saved")
    assert (made.agents, [failure.agent for failure in made.failed]) == (2, ["toy/broken"])
    await toys.fleet.release(await toys.agent("broken"))
    assert (broken.exists() and broken.read_bytes()) == before
    for name in ("child", "broken"):
        await storage.remove(toys.caller, name)


async def test_a_brain_that_a_reader_found_corrupt_is_failing_until_it_is_put_back(toys, broken):
    whole = broken.read_bytes()
    broken.write_bytes(b"junk" * 5000)
    with pytest.raises(Damaged):
        await wiki.pages(toys.caller, "broken")
    (problem,) = (await toys.status("broken")).problems
    assert "is corrupt" in problem and "homezero restore" in problem
    await toys.fleet.release(await toys.agent("broken"))
    broken.write_bytes(whole)
    assert (await toys.status("broken")).healthy


async def test_a_full_disk_fails_one_agent_whose_run_goes_on_once_there_is_room(toys, broken):
    await toys.sql("broken", "CREATE TABLE ballast(bytes)")
    await toys.sql(
        "broken",
        "CREATE TRIGGER heavy AFTER INSERT ON commits BEGIN INSERT INTO ballast VALUES (zeroblob(99999)); END",
    )
    async with toys.fleet.brain(
        await toys.agent("broken")
    ) as brain:  # the limit is this connection's
        await brain.db.query("PRAGMA max_page_count = 1")
        await fails_alone(toys, "disk is full. Free some disk space")
    await lifecycle.reboot(toys.caller, "broken")
    await toys.beat("broken", "chore")
    assert (
        await toys.halves("broken", "chore") == ["half 0", "half 1"]
        and (await toys.status("broken")).healthy
    )


async def test_an_unreachable_server_fails_only_the_agents_on_it(toys, broken):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        await toys.fleet.db.query("UPDATE agents SET brain = ? WHERE name = 'broken'", (url,))
        await fails_alone(toys, f"{url}: could not connect")


async def test_a_fleet_from_a_newer_version_is_refused_and_unchanged(home, tmp_path):
    homezero(tmp_path / "home", "status")
    from_the_future(path := tmp_path / "home" / "fleet.db")
    before = path.read_bytes()
    with pytest.raises(NewerFormat, match="Upgrade HomeZero"):
        await home()
    assert path.read_bytes() == before


async def test_a_read_only_folder_fails_one_agent_and_a_read_only_backup_restores(world):
    for name in "mn":
        await world.market(name, 0, 0)

    def unprivileged(spare, root, *words):
        command = [
            sys.executable,
            "-c",
            UNPRIVILEGED,
            spare,
            root,
            *words,
            "--now",
            stamp(START + timedelta(hours=1)),
        ]
        done = subprocess.run(command, capture_output=True, text=True)
        return done.returncode, done.stderr.partition("-- unprivileged\n")[2]

    with tempfile.TemporaryDirectory() as name:  # pytest's own folders are closed to other users
        top = Path(name)
        await storage.backup(world.caller, top / "saved")
        for copy in ("home", "spare"):
            shutil.copytree(top / "saved", top / copy)
        (top / "locked").mkdir()
        for file in (top / "home").glob("brains/*.db"):
            alter(file, "DELETE FROM labels")
        brain = top / "home" / "brains" / f"{(await world.status('m')).id}.db"
        alter(
            top / "home" / "fleet.db",
            f"UPDATE agents SET brain = '{top}/locked/m.db' WHERE name = 'm'",
        )
        brain.rename(top / "locked" / "m.db")
        for path in (top, *top.rglob("*")) if os.getuid() == 0 else ():
            os.chown(path, NOBODY, NOBODY)
        for folder in ("locked", "saved", "saved/brains"):
            (top / folder).chmod(0o555)
        code, said = unprivileged(top / "spare", top / "home", "beat", "*", "metrics")
        assert (
            code == 1
            and "market/m did not finish" in said
            and "writable" in said
            and "market/n did" not in said
        )
        assert unprivileged(top / "spare2", top / "restored", "restore", top / "saved") == (0, "")
