"""A home folder under test, on a clock that the test sets."""

import asyncio
import json
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from agents.advisor import actions as advisor
from agents.advisor.household.signals import Signal
from agents.fleet import registry
from agents.fleet.action import Caller
from agents.fleet.actions import boards, runs, wiki
from agents.market import actions as market
from brain.serialize import to_json
from brain.wiki.lint import ERRORS
from tests.fakes import exports

START = datetime(2026, 6, 1, 9, tzinfo=UTC)
PROGRAM = [sys.executable, "-m", "console.cli.main"]


async def until(condition, seconds=30):
    """Wait for a condition, plain or async, and return its value."""
    deadline = time.monotonic() + seconds
    while True:
        value = condition()
        if value := (await value if asyncio.iscoroutine(value) else value):
            return value
        assert time.monotonic() < deadline, "the condition never held"
        await asyncio.sleep(0.02)


def homezero(root, *args, code=0, **options):
    """Run the real program with --json in another process, and return what it printed."""
    done = subprocess.run(
        [*PROGRAM, *map(str, args), "--home", str(root), "--json"],
        capture_output=True,
        text=True,
        **options,
    )
    assert done.returncode == code, done.stderr
    return json.loads(done.stdout) if done.stdout else done.stderr


@dataclass
class World:
    caller: Caller
    scratch: Path

    @property
    def fleet(self):
        return self.caller.fleet

    def later(self, **delta):
        self.fleet.clock.fixed += timedelta(**delta)

    def configure(self, toml):
        (self.fleet.root / "config.toml").write_text(toml)
        self.fleet.refresh_config(force=True)
        assert self.fleet.config_error is None

    async def load(self, rows, name="m", **options):
        path = exports.write(self.scratch / f"file{len(list(self.scratch.iterdir()))}.csv", rows)
        return to_json(await market.import_files(self.caller, name, [path], **options))

    async def listings(self, name="m", **options):
        """As --json prints them."""
        return to_json(await market.listings(self.caller, name, **options))

    async def market(self, name="m", sold=80, for_sale=30):
        await market.add_market(self.caller, name)
        for rows in (exports.sold(sold), exports.for_sale(for_sale)):
            if rows:
                await self.load(rows, name)

    async def advisor(self, name="a", market="m", **options):
        return await advisor.add_advisor(self.caller, name, market, **options)

    async def beat(self, agent, beat):
        (run,) = await runs.run_beat(self.caller, agent, beat)
        assert run.outcome == "ok", run.summary
        return run

    async def send(self, agent, type, listing=None, **fields):
        return await advisor.send(self.caller, agent, [Signal(type, listing, **fields)])

    async def board(self, agent="a"):
        """As --json prints it."""
        return to_json(await boards.board(self.caller, agent))

    async def status(self, agent):
        return (await runs.status(self.caller, agent))[0]

    async def page(self, agent, path):
        return (await wiki.page(self.caller, agent, path)).content

    async def sql(self, agent, sql, args=()):
        async with self.fleet.brain(await registry.find(self.fleet, agent)) as brain:
            return await brain.db.query(sql, args)

    async def files(self, agent):
        return {
            row["path"]: row["content"]
            for row in await self.sql(agent, "SELECT path, content FROM files")
        }

    async def lint_errors(self, agent):
        return [
            problem for problem in await wiki.check(self.caller, agent) if problem.kind in ERRORS
        ]


def dump(path):
    """Everything in a database file, as text."""
    with closing(sqlite3.connect(path)) as connection:
        tables = connection.execute(
            "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT GLOB '*_fts*'"
        )
        return "\n".join(
            repr(row)
            for (name,) in tables.fetchall()
            for row in connection.execute(f"SELECT * FROM {name}")
        )
