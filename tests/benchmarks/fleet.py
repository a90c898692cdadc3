"""A thousand advisors under one real daemon, with a limit of 1,024 open files: `python -m tests.benchmarks.fleet`.

One advisor is really born, and reacts to its cards. The rest are copies of its brain, fleet row and board, so each has
those reactions still to dream on. The dreams fall due together and are staggered as by default. There is no model.
"""

import argparse
import asyncio
import json
import os
import random
import resource
import shutil
import statistics
import subprocess
import tempfile
import time
from datetime import timedelta
from pathlib import Path

import psutil

from agents.clock import real_now
from agents.fleet import leases, registry, schedule
from agents.fleet.action import Caller
from agents.fleet.actions import runs
from agents.fleet.fleet import Fleet
from agents.fleet.storage import copying
from agents.kinds import KINDS, open_fleet
from tests.benchmarks.measure import disown, report
from tests.fakes import exports
from tests.harness import PROGRAM, World, until

OPEN_FILES = 1024
IDLE_SECONDS = 40  # long enough for the daemon to look at the schedule twice


async def build(world: World, advisors: int) -> None:
    """Make a market and its advisors, each with reactions to dream on."""
    fleet = world.fleet
    await world.market(sold=0, for_sale=300)
    await world.load(exports.sold(600, until=real_now().date() - timedelta(7)))
    await world.beat("m", "dream")
    await world.advisor("a0", budget=600_000, brief="Room for goats, and a short drive to school.")
    for number, card in enumerate((await world.board("a0"))["cards"]):
        await world.send("a0", "down" if number % 2 else "up", card["listing"])
    await runs.tick(world.caller)
    first = await registry.find(fleet, "a0")
    (row,) = await fleet.db.query("SELECT * FROM agents WHERE id = ?", (first.id,))
    items = await fleet.board_db.query("SELECT * FROM items WHERE agent = ?", (first.id,))
    await fleet.release(first)
    disown(fleet.address(first.brain))
    copies = [
        row | {"id": f"{n:016x}", "name": f"a{n}", "brain": f"brains/{n:016x}.db"}
        for n in range(1, advisors)
    ]
    for copy in copies:
        shutil.copy(fleet.address(first.brain), fleet.address(copy["brain"]))
    await copying.insert(fleet.db, "agents", copies)
    await copying.insert(
        fleet.board_db, "items", [item | {"agent": copy["id"]} for copy in copies for item in items]
    )
    await schedule.enqueue_due(fleet)


def _cpu(process: psutil.Process) -> float:
    return sum(process.cpu_times()[:2])


async def _idle(daemon: psutil.Process, seconds: float) -> float:
    before = _cpu(daemon)
    await asyncio.sleep(seconds)
    return (_cpu(daemon) - before) / seconds


async def _signal(world: World, name: str) -> float:
    """From a buyer's word to the reply on their board."""
    agent = await registry.find(world.fleet, name)
    board = await world.fleet.board()
    began = time.monotonic()
    edition = await board.edition(agent.id, "message")
    await world.send(name, "say", text="We would like a barn.")

    async def answered() -> bool:
        return await board.edition(agent.id, "message") != edition

    await until(answered, 600)
    return time.monotonic() - began


async def _night(world: World, daemon: psutil.Process, advisors: int) -> None:
    fleet = world.fleet
    dice = random.Random(1)
    waits = []
    files = 0
    memory = 0
    await make_dreams_due(fleet)
    began = time.time()
    cpu = _cpu(daemon)
    await schedule.enqueue_due(fleet, stagger=True)
    while await fleet.db.query(
        "SELECT 1 FROM runs WHERE slot NOT NULL AND ended IS NULL AND NOT failures LIMIT 1"
    ):
        waits.append(await _signal(world, f"a{dice.randrange(advisors)}"))
        files = max(files, daemon.num_fds())
        memory = max(memory, daemon.memory_info().rss)
        await asyncio.sleep(1)
    sql = """SELECT max(ended) AS ended, sum(outcome = 'ok' AND summary LIKE '%wove%') AS dreams
        FROM runs WHERE slot NOT NULL"""
    (night,) = await fleet.db.query(sql)
    took = night["ended"] - began
    dreams = night["dreams"]
    spent = _cpu(daemon) - cpu
    worst = max(waits)
    figure = f"{dreams:,} of {advisors:,} in {took:.0f} s, using {spent:.0f} s of CPU"
    report("All dream", figure, "120 s", dreams == advisors and took <= 120)
    figure = f"median {statistics.median(waits):.2f} s, worst {worst:.2f} s of {len(waits)}"
    report("A buyer's signal meanwhile", figure, "2 s", worst <= 2)
    report(
        "Open files meanwhile",
        f"{files}, with {memory / 1e6:.0f} MB",
        f"{OPEN_FILES:,}",
        files < OPEN_FILES,
    )


def quiet_home(folder: Path, *settings: str) -> Path:
    """Make a home whose beats are half a day away, so that only what is measured falls due."""
    root = folder / "home"
    root.mkdir()
    line = json.dumps(f"0 {(real_now().hour + 12) % 24} * * *")
    beats = [
        f"schedule.{kind}.{beat} = {line}"
        for kind, load in KINDS.items()
        for beat in load().schedule
    ]
    (root / "config.toml").write_text("\n".join(["model.enabled = false", *settings, *beats]))
    return root


async def make_dreams_due(fleet: Fleet) -> None:
    sql = """UPDATE slots SET next_at = ?
        WHERE beat = 'dream' AND agent IN (SELECT id FROM agents WHERE parent NOT NULL)"""
    await fleet.db.write(sql, (fleet.now(),))


async def _measure(folder: Path, advisors: int, idle_seconds: float) -> None:
    root = quiet_home(folder)
    async with open_fleet(root) as fleet:
        world = World(Caller(fleet, "benchmark"), folder)
        await build(world, advisors)
        os.sync()  # or the daemon's commits would wait for the copies to reach the disk
        with subprocess.Popen(
            [*PROGRAM, "daemon", "--home", str(root)], stderr=subprocess.DEVNULL
        ) as process:
            try:
                resource.prlimit(process.pid, resource.RLIMIT_NOFILE, (OPEN_FILES, OPEN_FILES))
                daemon = psutil.Process(process.pid)
                await until(lambda: leases.daemons(fleet))
                await _night(world, daemon, advisors)
                # Idle after the night's work, and not before, so that all it loaded and kept is counted.
                share = await _idle(daemon, idle_seconds)
                megabytes = daemon.memory_info().rss / 1e6
                report("Idle CPU", f"{share:.1%} of a core", "under 2%", share < 0.02)
                report("Idle memory", f"{megabytes:.0f} MB", "under 300 MB", megabytes < 300)
            finally:
                process.kill()


def main(advisors: int = 1000, idle_seconds: float = IDLE_SECONDS) -> None:
    with tempfile.TemporaryDirectory(prefix="homezero-fleet-") as folder:
        asyncio.run(_measure(Path(folder), advisors, idle_seconds))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--advisors", type=int, default=1000)
    parser.add_argument("--idle-seconds", type=float, default=IDLE_SECONDS)
    main(**vars(parser.parse_args()))
