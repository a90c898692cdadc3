"""Commands that run HomeZero as a service, say who may reach it, and check on it."""

import argparse
import asyncio
import logging
import os
import shlex
import signal
import sys
import threading
from argparse import Namespace
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from agents import config
from agents.errors import BadInput, HomeZeroError
from agents.fleet.action import Caller, Role
from agents.fleet.actions import access
from agents.fleet.credentials import Credential
from agents.kinds import open_fleet
from brain.db.protocol import DatabaseError
from brain.wiki.text import count
from console import logs, signals
from console.cli.command import (
    Commands,
    arg,
    as_path,
    flag,
    who,
)
from console.cli.output import Result, table, warn, when
from console.config_check import check_keys

COMMANDS = Commands()


def _listener(text: str) -> tuple[str, int]:
    host, _, port = text.rpartition(":")
    if not (port.isascii() and port.isdigit() and int(port) < 65536):
        raise argparse.ArgumentTypeError(f"{text!r} is not PORT or HOST:PORT")
    return host.strip("[]") or "127.0.0.1", int(port)


GRANT = (
    arg("--role", "what it may do", choices=("operator", "viewer", "buyer"), required=True),
    arg("--agent", "a buyer's advisor", metavar="ADVISOR"),
    arg("--label", "a name for it, in lists and the audit log"),
)


log = logging.getLogger("homezero")
UNIT = """\
[Unit]
Description=HomeZero
Wants=network-online.target
After=network-online.target

[Service]
User={user}
ExecStart={command}
ExecReload=kill -HUP $MAINPID
# Keys go in this file as NAME=value lines, readable by its owner alone.
EnvironmentFile=-{keys}
Restart=on-failure
RestartSec=5
# Exit 2 is a bad config, which no restart would fix.
RestartPreventExitStatus=2
# The daemon alone is told to stop. It drains its runs, and closes its consoles itself.
KillMode=mixed
TimeoutStopSec={stop_seconds}
UMask=0077
NoNewPrivileges=true

[Install]
WantedBy=multi-user.target"""


@COMMANDS.add_bare(
    "daemon",
    "run the schedule until stopped, with no screen",
    arg(
        "--ssh",
        "serve the console over SSH; the host defaults to loopback",
        metavar="[HOST:]PORT",
        type=_listener,
    ),
    arg(
        "--http",
        "serve the households' pages and the HTTP API; the host defaults to loopback",
        metavar="[HOST:]PORT",
        type=_listener,
    ),
    flag("--print-unit", "print a systemd unit for these options, and exit"),
    # For a daemon that a console starts: stop when standard input closes, and play this many days of the demo.
    flag("--child", argparse.SUPPRESS),
    arg("--replay", argparse.SUPPRESS, type=int),
)
async def daemon(args: Namespace) -> Result | None:
    if args.print_unit:
        unit = _unit(args)
        return Result({"unit": unit}, unit)
    logs.start()
    stop = asyncio.Event()
    task = asyncio.current_task()
    received: list[int] = []

    def signalled(number: signal.Signals) -> None:
        assert task
        received.append(number)
        log.info(
            "draining" if len(received) == 1 else "stopping at once",
            extra={"about": {"signal": number.name}},
        )
        stop.set()
        if len(received) == 2:
            task.cancel()

    signals.handle(signals.STOP, signalled)
    if args.child:
        _when_input_closes(stop.set)
    from console.daemon import serve

    try:
        fleet = open_fleet(args.home, args.config, args.clock, check_keys)
        signals.handle(("SIGHUP",), lambda _: fleet.refresh_config(force=True))
        async with fleet:
            if not args.child:  # whose standard error is that file already
                logs.also_keep(fleet.root)
            await serve(
                fleet, stop, ssh=args.ssh, http=args.http, replay=args.replay, is_child=args.child
            )
    except asyncio.CancelledError:
        log.info("daemon stopped")
    except (HomeZeroError, DatabaseError, OSError):
        raise
    except Exception:
        log.critical("the daemon failed", exc_info=True)
        raise HomeZeroError(
            "The daemon stopped on an internal error. The line above says where."
        ) from None
    return None


def _when_input_closes(then: Callable[[], None]) -> None:
    """Call this, on the running loop, when the parent closes standard input or dies."""
    loop = asyncio.get_running_loop()
    # On Windows, loading a library such as numpy hangs while a thread waits on standard input.
    pipe = os.dup(0)
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)

    def wait() -> None:
        with suppress(OSError):
            while os.read(pipe, 4096):
                pass
        with suppress(RuntimeError):  # the loop has closed already
            loop.call_soon_threadsafe(then)

    threading.Thread(target=wait, daemon=True).start()


def _unit(args: Namespace) -> str:
    root = args.home.expanduser().absolute()
    settings = config.load(args.config or root / "config.toml", required=bool(args.config))
    words = [sys.executable, "-P", "-m", "console.cli.main", "daemon", "--home", str(root)]
    if args.config:
        words += ["--config", str(args.config.absolute())]
    for option, address in (("--ssh", args.ssh), ("--http", args.http)):
        if address:
            host, port = address
            words += [option, f"[{host}]:{port}" if ":" in host else f"{host}:{port}"]
    if not all(word.isprintable() for word in words):
        raise BadInput(
            "A unit file cannot hold a path with control characters in it. Rename the folder."
        )
    return UNIT.format(
        user=who(),
        command=" ".join(map(_unit_word, words)),
        keys=str(root / "keys.env").replace("%", "%%"),
        stop_seconds=int(settings.worker.drain_seconds) + 15,
    )


def _unit_word(word: str) -> str:
    """Quoted as systemd reads it, which expands % and $ even within quotes."""
    if shlex.quote(word) != word:
        word = '"' + word.replace("\\", "\\\\").replace('"', '\\"') + '"'
    return word.replace("%", "%%").replace("$", "$$")


def _describe(credential: Credential | access.NewToken) -> str:
    role = f"buyer of {credential.agent}" if credential.agent else credential.role
    return f"{credential.label} ({role}; id {credential.id})"


def _listing(found: Sequence[Credential], empty: str) -> Result:
    keys = any(credential.fingerprint for credential in found)
    header = ("id", "label", "role", "agent", "created", "fingerprint" if keys else "")
    rows = [
        (c.id, c.label, c.role, c.agent or "-", when(c.created_at), c.fingerprint) for c in found
    ]
    return Result(found, table(header, rows, empty))


@COMMANDS.add(
    "ssh allow",
    "let a public key open the console",
    arg("file", "an OpenSSH public key", metavar="PUBLIC-KEY-FILE", type=as_path),
    *GRANT,
)
async def ssh_allow(caller: Caller, args: Namespace) -> Result:
    from console.ssh import keys

    fingerprint, comment = keys.read_public(args.file)
    allowed = await access.allow_key(
        caller, fingerprint, Role(args.role), args.agent, args.label, comment or args.file.stem
    )
    return Result(allowed, f"Allowed {_describe(allowed)}: {fingerprint}")


@COMMANDS.add("ssh list", "the allowed keys")
async def ssh_list(caller: Caller, args: Namespace) -> Result:
    return _listing(
        await access.credentials(caller, "ssh"), "No keys. Add one with `homezero ssh allow`."
    )


@COMMANDS.add(
    "ssh revoke",
    "revoke a key, and end its connections",
    arg("key", "its id, label, fingerprint or file", metavar="KEY"),
)
async def ssh_revoke(caller: Caller, args: Namespace) -> Result:
    name = args.key
    file = Path(os.path.expanduser(args.key))
    if os.path.isfile(file) and all(
        name not in (c.id, c.label) for c in await access.credentials(caller, "ssh")
    ):
        from console.ssh import keys

        name, _ = keys.read_public(file)
    revoked = await access.revoke(caller, "ssh", name)
    return Result(revoked, f"Revoked {_describe(revoked)}. Its connections end now.")


@COMMANDS.add("token new", "make a bearer token for HTTP; it is shown once", *GRANT)
async def token_new(caller: Caller, args: Namespace) -> Result:
    made = await access.new_token(caller, Role(args.role), args.agent, args.label)
    warn(f"A token for {_describe(made)}. Keep it now: it cannot be shown again.")
    return Result(made, made.token)


@COMMANDS.add("token list", "the tokens")
async def token_list(caller: Caller, args: Namespace) -> Result:
    return _listing(
        await access.credentials(caller, "token"), "No tokens. Make one with `homezero token new`."
    )


@COMMANDS.add(
    "token revoke",
    "revoke a token",
    arg("token", "its id or label, or the token", metavar="TOKEN"),
)
async def token_revoke(caller: Caller, args: Namespace) -> Result:
    revoked = await access.revoke(caller, "token", args.token)
    return Result(revoked, f"Revoked {_describe(revoked)}.")


@COMMANDS.add_bare(
    "mcp",
    "an MCP server on standard input and output",
    flag("--operator", "let it change things too: send, reply, set a search and start beats"),
)
async def mcp(args: Namespace) -> None:
    from console.mcp.server import create_server

    logs.start()
    # The SDK reads standard input in a thread that cannot be cancelled, so Ctrl-C would otherwise wait for a line.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    async with open_fleet(args.home, args.config, args.clock) as fleet:
        caller = Caller(
            fleet, f"mcp:{who()}", Role.OPERATOR if args.operator else Role.VIEWER, remote=True
        )
        await create_server(caller).run_stdio_async()


@COMMANDS.add_bare("doctor", "check config, databases, keys and sources, and say how to fix each")
async def doctor(args: Namespace) -> Result:
    from console.doctor import examine

    checks = await examine(args.home, args.config, args.clock, who(), check_keys)
    width = max(len(check.check) for check in checks)
    lines = []
    for check in checks:
        said = " ".join(filter(None, (check.detail, check.remedy)))
        lines.append(
            f"{'PROBLEM' if check.state == 'problem' else check.state:<7}  {check.check:<{width}}  {said}"
        )
    problems = sum(check.state == "problem" for check in checks)
    lines.append(
        f"\n{count(problems, 'problem')} to fix." if problems else "\nNothing needs attention."
    )
    return Result(checks, "\n".join(lines), int(bool(problems)))
