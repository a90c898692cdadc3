"""Printing. Every string passes through `printable`, so no page, listing or buyer can drive the terminal."""

import json
import logging
import shutil
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from agents.errors import BadInput
from agents.fleet.queue import Run
from brain.serialize import to_json
from brain.wiki.text import clip, one_line, printable

MAX_INPUT_BYTES = 50_000_000
WIDEST_COLUMN = 60  # a longer cell runs on, rather than widen every row


@dataclass(frozen=True)
class Result:
    value: object  # what --json prints
    text: str | Callable[[], str] = ""
    code: int = 0


def json_line(value: object) -> str:
    return json.dumps(to_json(value))


def say(text: str) -> None:
    if text:
        encoding = sys.stdout.encoding or "utf-8"
        print(printable(text).encode(encoding, "replace").decode(encoding), flush=True)


def warn(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def show(result: Result | None, *, as_json: bool) -> int:
    if result is None:
        return 0
    if as_json:
        say(json_line(result.value))
    else:
        say(result.text if isinstance(result.text, str) else result.text())
    return result.code


def table(header: Sequence[str], rows: Iterable[Sequence[object]], empty: str) -> str:
    """Return rows as columns, each padded to its widest cell as a terminal shows it."""
    from rich.cells import cell_len

    cells = [["" if cell is None else one_line(str(cell)) for cell in row] for row in rows]
    if not cells:
        return empty
    cells.insert(0, [name.upper() for name in header])
    widths = [min(max(map(cell_len, column)), WIDEST_COLUMN) for column in zip(*cells, strict=True)]
    lines = []
    for row in cells:
        padded = [
            cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)
        ]
        lines.append("  ".join(padded).rstrip())
    return "\n".join(lines)


def when(stamp: str | None) -> str:
    return stamp[:16].replace("T", " ") if stamp else "-"


def read_text(name: str) -> str:
    """Read a file that the user named, or standard input."""
    from connectors.readers.text import decode  # slow to import, and seldom needed

    try:
        with open(
            sys.stdin.fileno() if name == "-" else Path(name).expanduser(),
            "rb",
            closefd=name != "-",
        ) as file:
            data = file.read(MAX_INPUT_BYTES + 1)
    except OSError as error:
        raise BadInput(f"Cannot read {name}: {error.strerror}.") from None
    if len(data) > MAX_INPUT_BYTES:
        raise BadInput(f"{name} is over {MAX_INPUT_BYTES:,} bytes. Split it.")
    text = decode(data)
    if "\0" in text:
        raise BadInput(f"{name} is not text. Save it as UTF-8.")
    return text


class Progress:
    """A run's progress on standard error: one line that rewrites itself on a terminal, a line a step elsewhere."""

    def __init__(self) -> None:
        self._shown = ""
        # A run's failure is reported by its command. Only a fault of our own is logged as well.
        self._faults = logging.StreamHandler()
        self._faults.addFilter(lambda record: bool(record.exc_info))

    def __enter__(self) -> Self:
        logging.getLogger("homezero").addHandler(self._faults)
        return self

    def __call__(self, run: Run) -> None:
        line = one_line(
            f"{run.agent} {run.beat}: {run.phase}" + (f", {run.detail}" if run.detail else "")
        )
        if run.phase and line != self._shown:
            self._shown = line
            if sys.stderr.isatty():
                print(
                    f"\r\x1b[K{clip(line, shutil.get_terminal_size().columns - 1)}",
                    end="\r",
                    file=sys.stderr,
                    flush=True,
                )
            else:
                warn(line)

    def __exit__(self, *_: object) -> None:
        logging.getLogger("homezero").removeHandler(self._faults)
        if self._shown and sys.stderr.isatty():
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
