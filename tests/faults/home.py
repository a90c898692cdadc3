"""A home folder whose commands each run in a process of their own, which can be killed inside its work."""

import json
import os
import signal
import sqlite3
import sys
import threading
import traceback
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime
from importlib import import_module
from multiprocessing import RawValue
from pathlib import Path
from pkgutil import walk_packages

import agents
import brain
import connectors.readers
from agents import clock as clocks
from agents.kinds import KINDS
from brain.db.http import HttpDatabase
from brain.db.local import LocalDatabase
from console.cli import commands
from console.cli import main as program

COMMAND_SECONDS = 60
UNUSED = ("agents.model.claude", "brain.db.ws")  # which are large, or need an extra
# Forked with all of this loaded, a child spends its life on the work and none of it starting Python.
commands.everything()
for package in (agents, brain, connectors.readers):
    for module in walk_packages(package.__path__, f"{package.__name__}."):
        if module.name not in UNUSED:
            import_module(module.name)
SCHEDULES = {name: load().schedule for name, load in KINDS.items()}


@dataclass(frozen=True)
class Kill:
    call: int  # the database call that lights the fuse
    # The fuse, so that the kill can fall inside that call, a later one, or the work between.
    seconds: float


@dataclass(frozen=True)
class Ended:
    killed: bool
    calls: int


class Home:
    def __init__(self, root: Path) -> None:
        self.root = root
        root.mkdir()
        # With no schedule, a tick only finishes what was begun.
        lines = [
            f'schedule.{kind}.{beat} = ""' for kind, beats in SCHEDULES.items() for beat in beats
        ]
        (root / "config.toml").write_text("\n".join(lines))

    def run(
        self,
        words: list,
        now: str | None,
        kill: Kill | None = None,
        *,
        code: int | None = 0,
        clock: datetime | None = None,
    ) -> Ended:
        """Run a command, which must end with `code` unless that is None. `clock` sets the machine's."""
        argv = [*map(str, words), "--home", str(self.root), *(["--now", now] if now else [])]
        calls = RawValue("i")
        log = self.root / "last.log"
        sys.stdout.flush()
        if not (pid := os.fork()):
            ended = 99
            try:
                signal.alarm(COMMAND_SECONDS)
                for stream in (1, 2):
                    os.dup2(
                        os.open(log, os.O_WRONLY | os.O_CREAT | os.O_TRUNC | os.O_APPEND), stream
                    )
                _count(calls, kill)
                if clock:
                    clocks.real_now = lambda: clock
                ended = program.run(argv)
            except BaseException:
                traceback.print_exc()
            finally:
                sys.stdout.flush()
                os._exit(ended)
        ended = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        killed = bool(kill) and ended == -signal.SIGKILL
        assert killed or code in (None, ended), f"{argv} ended with {ended}:\n{self.said()}"
        return Ended(killed, calls.value)

    def said(self) -> str:
        return (self.root / "last.log").read_text()

    def json(self, words: list, now: str):
        self.run([*words, "--json"], now)
        return json.loads(self.said().splitlines()[-1])

    def rows(self, sql: str, args: tuple = (), database: str = "fleet.db") -> list[tuple]:
        with closing(sqlite3.connect(self.root / database, timeout=30)) as connection:
            return connection.execute(sql, args).fetchall()


def _count(calls, kill: Kill | None) -> None:
    def counted(send):
        async def call(*args):
            calls.value += 1
            if kill and calls.value == kill.call:
                threading.Timer(kill.seconds, os.kill, (os.getpid(), signal.SIGKILL)).start()
            return await send(*args)

        return call

    LocalDatabase._run = counted(LocalDatabase._run)
    HttpDatabase._send = counted(HttpDatabase._send)
