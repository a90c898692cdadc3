"""The process behind one SSH connection. The daemon starts it, with a pseudo-terminal as its standard streams."""

import asyncio
import fcntl
import logging
import os
import signal
import sys
import termios
from contextlib import suppress
from pathlib import Path

from agents.clock import Clock, parse_time
from agents.errors import HomeZeroError
from agents.fleet.action import Caller
from agents.fleet.actions import access
from agents.kinds import open_fleet
from brain.db.protocol import DatabaseError
from console import logs
from console.config_check import check_keys

log = logging.getLogger("homezero")


async def _open(root: str, config: str, now: str, credential_id: str) -> None:
    from console.tui.launch import launch

    task = asyncio.current_task()
    assert task
    # Cancelled rather than killed, so that the console gives the client's terminal back as it found it.
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
    clock = Clock(parse_time(now) if now else None)
    with suppress(asyncio.CancelledError):
        async with open_fleet(
            Path(root), Path(config) if config else None, clock, check_keys
        ) as fleet:
            if credential := await access.by_id(fleet, credential_id):
                await launch(Caller.holding(credential, fleet))


def main() -> int:
    root, config, now, credential_id, log_descriptor = sys.argv[1:]
    # As its controlling terminal, this one brings it resizes, and a hang-up even if the daemon is killed.
    fcntl.ioctl(0, termios.TIOCSCTTY, 0)
    signal.signal(signal.SIGHUP, signal.SIG_DFL)  # which a daemon under nohup passes on ignored
    logs.start(os.fdopen(int(log_descriptor), "w", encoding="utf-8"))
    try:
        asyncio.run(_open(root, config, now, credential_id))
    except Exception as error:
        # The cause names the server's files, and the client may be a buyer.
        expected = isinstance(error, HomeZeroError | DatabaseError)
        log.error(
            "a console failed",
            extra={"about": {"error": str(error)} if expected else {}},
            exc_info=not expected,
        )
        print(
            "The console failed. The daemon's log says why, and so may `homezero doctor` at the server."
        )
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
