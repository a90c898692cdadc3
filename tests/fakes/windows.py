"""Run `homezero` with what Windows lacks taken away. This is a simulation, on a POSIX system.

Each argument is one command, as JSON. Run it with `-X warn_default_encoding`.
"""

import asyncio
import builtins
import json
import os
import re
import signal
import sys
import warnings
from pathlib import Path

import platformdirs  # noqa: F401 (its Linux half needs what is taken away below)
import psutil

OURS = ("agents", "brain", "connectors", "console")
POSIX_MODULES = ("fcntl", "grp", "pty", "pwd", "resource", "termios", "tty")
REFUSED_IN_NAMES = re.compile(r'[<>:"|?*]|[. ]$')
real_import = builtins.__import__


def import_without_posix(name, globals=None, *rest, **options):
    if name in POSIX_MODULES and (globals or {}).get("__name__", "").startswith(OURS):
        raise ModuleNotFoundError(f"No module named {name!r}")
    return real_import(name, globals, *rest, **options)


def not_implemented(*args):
    raise NotImplementedError


def watch_files(event, args):
    """Refuse a name that Windows refuses, and deleting or moving a file that is open."""
    if event not in ("open", "os.mkdir", "os.remove", "os.rename") or isinstance(args[0], int):
        return
    path = Path(os.fsdecode(args[0])).absolute()
    named = os.fsdecode(args[1]) if event == "os.rename" else path.name
    if REFUSED_IN_NAMES.search(named) and not named.startswith("<"):
        raise AssertionError(f"Windows refuses the name {named!r}")
    if event in ("os.remove", "os.rename"):
        held = [file.path for file in psutil.Process().open_files()]
        assert str(path) not in held, f"Windows refuses to remove or move {path} while it is open"


def main():
    for name in ("killpg", "geteuid", "getuid", "setsid", "openpty", "getloadavg"):
        delattr(os, name)
    for name in ("SIGHUP", "SIGKILL", "SIGUSR1"):
        delattr(signal, name)
    os.environ["USERNAME"] = "Ana"
    asyncio.SelectorEventLoop.add_signal_handler = not_implemented
    builtins.__import__ = import_without_posix
    warnings.filterwarnings("error", category=EncodingWarning, module="|".join(OURS))
    sys.stdout.reconfigure(encoding="cp1252", line_buffering=True)
    sys.addaudithook(watch_files)
    from console.cli.main import run

    for command in sys.argv[1:]:
        if code := run(json.loads(command)):
            sys.exit(code)


if __name__ == "__main__":
    main()
