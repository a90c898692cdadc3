"""Logs as JSON lines, with no key, token or buyer's text."""

import asyncio
import json
import logging
import os
import re
import sys
import traceback
from collections import deque
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from logging.handlers import RotatingFileHandler
from pathlib import Path
from typing import Any, TextIO

from agents.fleet.action import Caller, Role, fleet_action
from agents.fleet.actions.access import TOKEN_PREFIX

OWN = "homezero"
FILE = "daemon.log"
MAX_BYTES = 2_000_000
_SECRET_NAME = re.compile("KEY|TOKEN|SECRET|PASSWORD")
# Anything shorter is likelier to be a switch, and would blot out ordinary words.
_SHORTEST_SECRET = 8
_OUR_TOKEN = TOKEN_PREFIX + r"[\w-]{40,}"
_LOGIN_IN_URL = r"(?<=://)[^/@\s]+(?=@)"
_END_OF_OPENING = re.compile(r"""[\n(<{'"]""")
_DEEPEST_CAUSE = 8


def _secrets_pattern() -> re.Pattern[str]:
    """Match any secret. No record is meant to hold one, but a server may echo one in an error."""
    values = {value.strip() for name, value in os.environ.items() if _SECRET_NAME.search(name)}
    longest_first = sorted(values, key=len, reverse=True)
    known = [re.escape(value) for value in longest_first if len(value) >= _SHORTEST_SECRET]
    return re.compile("|".join([*known, _OUR_TOKEN, _LOGIN_IN_URL]))


def _opening_words(message: object) -> str:
    """Cut a library's message short, since it may go on to URLs, arguments and reprs."""
    if not isinstance(message, str):
        return ""
    return _END_OF_OPENING.split(message)[0].strip()


class JsonLines(logging.Formatter):
    def __init__(self) -> None:
        super().__init__()
        self._secrets = _secrets_pattern()

    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, Any] = {
            "at": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
        }
        if record.name == OWN:
            line["message"] = record.getMessage()
            line |= getattr(record, "about", {})
        else:
            line["message"] = _opening_words(record.msg)
            line["from"] = f"{record.name} ({record.filename}:{record.lineno})"
        if record.exc_info and record.exc_info[1]:
            line["exceptions"] = _frames(record.exc_info[1])
        return json.dumps({name: self._scrub(value) for name, value in line.items()}, default=str)

    def _scrub(self, value: object) -> object:
        return self._secrets.sub("[secret]", value) if isinstance(value, str) else value


def _frames(error: BaseException) -> list[dict[str, object]]:
    """Say where it and its causes were raised. Their messages could quote a page or a buyer."""
    found = list[dict[str, object]]()
    waiting = [error]
    while waiting and len(found) < _DEEPEST_CAUSE:
        error = waiting.pop(0)
        frames = [
            f"{frame.f_code.co_filename}:{number} in {frame.f_code.co_name}"
            for frame, number in traceback.walk_tb(error.__traceback__)
        ]
        found.append({"type": type(error).__name__, "frames": frames[-40:]})
        if isinstance(error, BaseExceptionGroup):
            waiting += error.exceptions
        if cause := error.__cause__ or error.__context__:
            waiting.append(cause)
    return found


def start(stream: TextIO | None = None) -> None:
    """Send this process's logs to `stream`, or to standard error: ours from info up, libraries' from warning up."""
    handler = logging.StreamHandler(stream or sys.stderr)
    handler.setFormatter(JsonLines())
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.getLogger(OWN).setLevel(logging.INFO)
    logging.captureWarnings(True)
    # Its report of a failed record would print that record's arguments.
    logging.raiseExceptions = False


def also_keep(root: Path) -> None:
    """Also write the log to the home folder, where the console reads it."""
    with suppress(OSError):  # the folder may be read-only, with every database on a server
        root.mkdir(parents=True, exist_ok=True, mode=0o700)
        (root / FILE).touch(mode=0o600)
        handler = RotatingFileHandler(
            root / FILE, maxBytes=MAX_BYTES, backupCount=1, encoding="utf-8"
        )
        handler.setFormatter(JsonLines())
        logging.getLogger().addHandler(handler)


@dataclass(frozen=True)
class Line:
    at: str
    level: str
    message: str
    about: Mapping[str, object]


@fleet_action(Role.OPERATOR, reads=True)
async def latest(caller: Caller, limit: int = 500) -> list[Line]:
    """Return the last lines that this home's daemon logged, oldest first."""
    with (
        suppress(FileNotFoundError),
        (caller.fleet.root / FILE).open(encoding="utf-8", errors="replace") as file,
    ):
        return [_parsed(text) for text in await asyncio.to_thread(deque, file, limit)]
    return []


def _parsed(text: str) -> Line:
    try:
        fields = json.loads(text)
        return Line(fields.pop("at"), fields.pop("level"), fields.pop("message"), fields)
    except (ValueError, KeyError, AttributeError, TypeError):  # what a crash printed
        return Line("", "error", text.strip(), {})
