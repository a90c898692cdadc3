"""Opening the console, with a daemon of its own if none is alive."""

import asyncio
import os
import subprocess
import sys
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from agents.clock import stamp
from agents.errors import HomeZeroError
from agents.fleet.action import Caller, Role
from agents.fleet.actions import runs
from agents.fleet.fleet import Fleet
from console.tui.app import Console

GRACE_SECONDS = 5


@asynccontextmanager
async def child_daemon(fleet: Fleet, replay: int | None) -> AsyncIterator[subprocess.Popen[bytes]]:
    """It stops when its stdin closes, so it cannot outlive even a console that is killed."""
    # Without -P, Python would import an agents.py or console.py from the current folder.
    command = [sys.executable, "-P", "-m", "console.cli.main", "daemon", "--child"]
    command += ["--home", str(fleet.root)]
    command += ["--config", str(fleet.config_path)] if fleet.config_path else []
    command += ["--now", stamp(fleet.clock.fixed)] if fleet.clock.fixed else []
    command += [] if replay is None else [f"--replay={replay}", "--http=0"]
    fleet.root.mkdir(parents=True, exist_ok=True)
    with (fleet.root / "daemon.log").open("ab") as log:
        child = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=log,
            stderr=log,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
            # So that a Ctrl-C meant for the console does not reach it: on POSIX, then on Windows.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
    try:
        yield child
    finally:
        assert child.stdin
        child.stdin.close()
        if child.poll() is None:
            print(
                "Stopping the console's daemon. `homezero daemon` keeps the agents running.",
                file=sys.stderr,
            )
        try:
            await asyncio.to_thread(child.wait, fleet.config.worker.drain_seconds + GRACE_SECONDS)
        except subprocess.TimeoutExpired:
            child.kill()
            child.wait()


async def launch(caller: Caller, *, replay: int | None = None) -> str | None:
    """Returns "demo" if a newcomer chose the demo. `replay` is how many days of it the daemon plays; -1 is all."""
    app = Console(caller)  # first, so that bad keys in the config stop everything
    async with AsyncExitStack() as stack:
        if (
            caller.role is Role.OPERATOR
            and not caller.remote
            and not (await runs.overview(caller)).daemons
        ):
            child = await stack.enter_async_context(child_daemon(caller.fleet, replay))
            app.daemon_alive = lambda: child.poll() is None
        wants = await app.run_async()
    if caller.remote and app.failure:
        raise app.failure  # for the server's log
    if app.return_code:
        raise HomeZeroError("The console stopped on an error. Nothing that was committed is lost.")
    return wants
