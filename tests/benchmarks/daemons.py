"""Ten thousand advisors dream under one, two and three daemons that share a fleet on sqld.

The fleet and the board are on the server. The brains are files, copied as in the `fleet` benchmark.
It is one night: a daemon joins after each stage, and the three of them finish it.
"""

import argparse
import asyncio
import os
import subprocess
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path
from sqlite3 import connect

from agents.fleet import dispatch, leases, queue, registry, schedule
from agents.fleet.action import Caller
from agents.kinds import open_fleet
from tests.benchmarks.fleet import build, make_dreams_due, quiet_home
from tests.benchmarks.measure import report
from tests.fakes.sqld import sqld_server
from tests.harness import PROGRAM, World, until

DAEMONS = 3
UNFINISHED = "SELECT 1 FROM runs WHERE outcome IN ('queued', 'running') LIMIT 1"


async def dreamed(fleet):
    sql = "SELECT count(*) AS dreams FROM runs WHERE slot NOT NULL AND outcome = 'ok'"
    (row,) = await fleet.db.query(sql)
    return row["dreams"]


async def dreams_a_second(fleet, seconds):
    before = await dreamed(fleet)
    await asyncio.sleep(seconds)
    return (await dreamed(fleet) - before) / seconds


def dreams_in(path):
    with closing(connect(path)) as brain:
        sql = "SELECT count(DISTINCT run) FROM commits WHERE beat = 'dream'"
        return brain.execute(sql).fetchone()[0]


async def night(fleet, advisors, stage_seconds):
    paths = [fleet.address(agent.brain) for agent in advisors]
    dreams_before = dreams_in(paths[0])
    await make_dreams_due(fleet)
    await schedule.enqueue_due(fleet)
    began = time.monotonic()
    with ExitStack() as stack:
        for number in range(1, DAEMONS + 1):
            command = [*PROGRAM, "daemon", "--home", str(fleet.root)]
            daemon = stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))
            stack.callback(daemon.terminate)

            async def has_joined(number=number):
                return len(await leases.daemons(fleet)) == number

            await until(has_joined, 120)
            rate = await dreams_a_second(fleet, stage_seconds)
            print(f"Dreams a second, with {number} of {DAEMONS} daemons: {rate:.1f}", flush=True)
        while await fleet.db.query(UNFINISHED):
            await asyncio.sleep(2)
    took = time.monotonic() - began
    once = sum(dreams_in(path) == dreams_before + 1 for path in paths)
    figure = f"{once:,} of {len(paths):,}, in {took:.0f} s"
    report("Brains with exactly one new dream", figure, "all", once == len(paths))


async def take_empty_runs(fleet, deadline):
    """Claim and end runs as a worker does, but do no work. Return how many."""
    worker = leases.new_id()
    await leases.renew(fleet, worker, False, None)
    ended = 0
    while time.monotonic() < deadline:
        await dispatch.claim(fleet, worker, fleet.config.worker.concurrency, queue.SCHEDULED)
        held = await queue.held_by(fleet, worker)
        if not held:
            break
        await asyncio.gather(*(fleet.db.batch([queue.end(run, "ok", "")]) for run in held))
        ended += len(held)
    return ended


async def queue_alone(fleet, advisors, seconds):
    joins = [queue.join(agent.id, "dream", "benchmark", queue.SCHEDULED) for agent in advisors]
    for first in range(0, len(joins), 200):
        await fleet.db.batch([add for _, add in joins[first : first + 200]])
    began = time.monotonic()
    workers = [take_empty_runs(fleet, began + seconds) for _ in range(DAEMONS)]
    rate = sum(await asyncio.gather(*workers)) / (time.monotonic() - began)
    print(f"The queue alone gives out at {rate:.0f} runs a second", flush=True)


async def measure(folder, server, count, stage_seconds):
    storage = [f'storage.fleet = "{server.new()}"', f'storage.board = "{server.new()}"']
    async with open_fleet(quiet_home(folder, *storage)) as fleet:
        await build(World(Caller(fleet, "benchmark"), folder), count)
        os.sync()  # or the daemons' commits would wait for the copies to reach the disk
        advisors = [agent for agent in await registry.everyone(fleet) if agent.parent]
        await night(fleet, advisors, stage_seconds)
        await queue_alone(fleet, advisors, stage_seconds / 3)


def main(advisors, stage_seconds):
    with (
        tempfile.TemporaryDirectory(prefix="homezero-daemons-") as folder,
        sqld_server(Path(folder, "sqld")) as server,
    ):
        asyncio.run(measure(Path(folder), server, advisors, stage_seconds))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--advisors", type=int, default=10_000)
    parser.add_argument("--stage-seconds", type=float, default=45)
    main(**vars(parser.parse_args()))
