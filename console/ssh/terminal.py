"""One console: a child process on a pseudo-terminal, joined to an SSH channel.

In the daemon's own process, a console that was busy would stall the schedule, and one that crashed would end it.
"""

import asyncio
import fcntl
import logging
import os
import re
import signal
import struct
import sys
import termios
import tty
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Any

import asyncssh

from agents.clock import stamp
from agents.fleet.credentials import Credential
from agents.fleet.fleet import Fleet

log = logging.getLogger("homezero")
Channel = asyncssh.SSHServerProcess[bytes]
FROM_CLIENT = ("COLORTERM", "NO_COLOR")
# No model's key and no source's: a console only queues runs. The rest is what reaching a remote database takes.
FROM_DAEMON = (
    *("HOME", "TZ", "TMPDIR", "XDG_CACHE_HOME", "LD_LIBRARY_PATH", "OPENBLAS_NUM_THREADS"),
    *("FASTEMBED_CACHE_PATH", "HF_HOME", "HF_HUB_OFFLINE"),
    *("LIBSQL_AUTH_TOKEN", "SSL_CERT_FILE", "SSL_CERT_DIR"),
    *("HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "no_proxy"),
)
MAX_COLUMNS = 1000
MAX_ROWS = 500
EXIT_SECONDS = 2.0
CHUNK_BYTES = 65_536
# For a console that died without doing so: mouse, focus and paste reports off, plain keys, cursor on, main screen.
RESTORE = (
    b"\x1b[?1000l\x1b[?1003l\x1b[?1015l\x1b[?1006l\x1b[?1004l"
    b"\x1b[?2004l\x1b[<u\x1b[0m\x1b[?7h\x1b[?25h\x1b[?1049l"
)


def _environment(channel: Channel) -> dict[str, str]:
    environment = {name: os.environ[name] for name in FROM_DAEMON if name in os.environ}
    environment["TERM"] = "xterm-256color"
    environment["PYTHONUTF8"] = "1"
    environment["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, sys.path))

    from_client = {name: channel.env.get(name, "") for name in FROM_CLIENT}
    from_client["TERM"] = channel.term_type or ""
    for name, value in from_client.items():
        if re.fullmatch(r"[\w.+-]{1,40}", value, re.ASCII):
            environment[name] = value
    return environment


def _resize(master: int, columns: int, rows: int) -> None:
    size = struct.pack("HHHH", min(rows or 24, MAX_ROWS), min(columns or 80, MAX_COLUMNS), 0, 0)
    fcntl.ioctl(master, termios.TIOCSWINSZ, size)


async def _spawn(
    fleet: Fleet, credential: Credential, channel: Channel
) -> tuple[int, asyncio.subprocess.Process]:
    """Start a console. Return our end of its terminal, and its process."""
    with ExitStack() as always, ExitStack() as on_failure:
        master, slave = os.openpty()
        on_failure.callback(os.close, master)
        always.callback(os.close, slave)
        logs = os.dup(2)
        always.callback(os.close, logs)
        os.set_blocking(master, False)
        _resize(master, *channel.term_size[:2])
        modes = termios.tcgetattr(slave)
        # So that a Ctrl-C while it starts is a key, and not a traceback.
        modes[tty.LFLAG] &= ~(termios.ISIG | termios.ECHO)
        termios.tcsetattr(slave, termios.TCSANOW, modes)
        now = stamp(fleet.clock.fixed) if fleet.clock.fixed else ""
        child = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "console.ssh.child"),
            *(str(fleet.root), str(fleet.config_path or ""), now, credential.id, str(logs)),
            stdin=slave,
            stdout=slave,
            stderr=slave,
            pass_fds=[logs],
            env=_environment(channel),
            start_new_session=True,
        )
        on_failure.pop_all()
    return master, child


async def _ready(master: int, add: Callable[..., None], remove: Callable[[int], object]) -> None:
    ready = asyncio.Event()
    add(master, ready.set)
    try:
        await ready.wait()
    finally:
        remove(master)


async def _carry_keys(channel: Channel, master: int) -> None:
    """Pass keys and resizes to the console, until the client has gone."""
    loop = asyncio.get_running_loop()
    with suppress(OSError, asyncssh.Error):
        while True:
            try:
                if not (data := await channel.stdin.read(CHUNK_BYTES)):
                    return
            except asyncssh.TerminalSizeChanged as size:
                _resize(master, size.width, size.height)
                continue
            except (asyncssh.BreakReceived, asyncssh.SignalReceived):
                continue
            while data:
                try:
                    data = data[os.write(master, data) :]
                except BlockingIOError:
                    await _ready(master, loop.add_writer, loop.remove_writer)


async def _carry_screen(channel: Channel, master: int) -> None:
    """Pass the screen to the client, until the terminal closes, which Linux reports as an error."""
    loop = asyncio.get_running_loop()
    with suppress(OSError, asyncssh.Error):
        while True:
            await _ready(master, loop.add_reader, loop.remove_reader)
            with suppress(BlockingIOError):
                if not (data := os.read(master, CHUNK_BYTES)):
                    return
                channel.stdout.write(data)
                # A slow client holds up its own console, and fills no memory here.
                await channel.stdout.drain()


async def run(
    fleet: Fleet, credential: Credential, channel: Channel, dismissed: asyncio.Future[str]
) -> None:
    """Run a console until it quits, the client goes, or `dismissed` gives a reason to end it."""
    try:
        master, child = await _spawn(fleet, credential, channel)
    except OSError as error:
        log.error("a console could not be started", extra={"about": {"error": str(error)}})
        return _hang_up(
            channel, 1, b"The console could not be started. The daemon's log says why.\r\n"
        )
    keys = asyncio.create_task(_carry_keys(channel, master))
    screen = asyncio.create_task(_carry_screen(channel, master))
    exited = asyncio.create_task(child.wait())
    gone = asyncio.create_task(channel.wait_closed())
    try:
        endings: list[asyncio.Future[Any]] = [keys, screen, exited, gone, dismissed]
        await asyncio.wait(endings, return_when=asyncio.FIRST_COMPLETED)
        keys.cancel()
        if not exited.done() and (gone.done() or not screen.done()):
            with suppress(ProcessLookupError):
                os.kill(child.pid, signal.SIGHUP if channel.is_closing() else signal.SIGTERM)
        await asyncio.wait([exited, screen], timeout=EXIT_SECONDS)
    finally:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(child.pid, signal.SIGKILL)
        for task in (keys, screen, gone):
            task.cancel()
        await asyncio.wait([keys, screen, gone, exited])
        os.close(master)
    code = exited.result()
    last_words = RESTORE if code < 0 else b""
    if dismissed.done():
        last_words += f"{dismissed.result()}\r\n".encode()
    return _hang_up(channel, 1 if code or dismissed.done() else 0, last_words)


def _hang_up(channel: Channel, code: int, last_words: bytes) -> None:
    with suppress(OSError):  # the client has gone
        channel.stdout.write(last_words)
        channel.exit(code)
