"""Which column holds which field."""

import difflib
import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from connectors.errors import UnreadableFile
from connectors.readers.fields import FIELDS
from connectors.readers.layouts import Layout
from connectors.readers.names import known_name, plain_name, plain_names

_POSITION = re.compile(r"#([0-9]{1,6})")


@dataclass(frozen=True, slots=True)
class Columns:
    header: Sequence[str]
    sample: Sequence[list[str]]  # the first rows
    positions: dict[str, int]  # by field
    mapped: frozenset[str]  # the fields that the user settled with --map

    def cells(self, at: int) -> list[str]:
        """List a column's first cells, less the blank ones."""
        return [cell for row in self.sample if (cell := row[at].strip())]

    def unread(self) -> list[int]:
        taken = set(self.positions.values())
        return [at for at in range(len(self.header)) if at not in taken]

    def name(self, at: int) -> str:
        """Name a column as --map takes it: by position, if its header cannot tell it apart."""
        name = self.header[at]
        usable = name and name.isprintable() and not _POSITION.fullmatch(name)
        return name if usable and self.header.count(name) == 1 else f"#{at + 1}"

    def option(self, field: str, at: int) -> str:
        """Write the --map that reads a field from a column, as it would be typed in a shell."""
        return f"--map {field}={shlex.quote(self.name(at))}"


def choose_columns(
    header: Sequence[str], sample: Sequence[list[str]], layout: Layout, mapping: Mapping[str, str]
) -> Columns:
    """Match fields to columns: by the user's mapping, the layout's names, then the common ones."""
    given = _given_positions(header, mapping)
    positions = {field: at for field, at in given.items() if at is not None}
    columns = Columns(header, sample, positions, frozenset(given))
    common = {field: names for field, names in FIELDS.items() if field not in layout.names}
    wanted = {**layout.names, **common}
    # A name as it is listed goes before any other spelling, and a shallow path before a deep one.
    for spell in (plain_name, known_name):
        free: dict[str | None, int] = {}
        for at in sorted(columns.unread(), key=lambda at: header[at].count(".")):
            free.setdefault(spell(header[at]), at)
        for field, names in wanted.items():
            found = [name for name in plain_names(names) if name in free]
            if found and field not in given and field not in positions:
                positions[field] = free.pop(found[0])
    return columns


def _given_positions(header: Sequence[str], mapping: Mapping[str, str]) -> dict[str, int | None]:
    positions = {}
    problems = []
    for field, column in mapping.items():
        try:
            positions[field] = _position(header, field, column.strip())
        except UnreadableFile as problem:
            problems.append(str(problem))
    if problems:
        raise UnreadableFile(" ".join(problems))
    return positions


def _position(header: Sequence[str], field: str, column: str) -> int | None:
    if field not in FIELDS:
        close = difflib.get_close_matches(field, FIELDS, 1)
        hint = f"Did you mean {close[0]}?" if close else f"The fields are {', '.join(FIELDS)}."
        raise UnreadableFile(f"--map names the field {field!r}, and there is none. {hint}")
    if not column:
        return None
    if numbered := _POSITION.fullmatch(column):
        if not 1 <= int(numbered[1]) <= len(header):
            raise UnreadableFile(
                f"--map {field}={column} is not a column. Give one from #1 to #{len(header)}."
            )
        return int(numbered[1]) - 1
    exact = [at for at, name in enumerate(header) if name == column]
    close_enough = [
        at for at, name in enumerate(header) if name and plain_name(name) == plain_name(column)
    ]
    found = exact or close_enough
    if not found:
        raise UnreadableFile(
            f"It has no column {column!r} for --map {field}. Its columns are {listed(header)}."
        )
    if len(found) > 1:
        raise UnreadableFile(which_of(header, field, found))
    return found[0]


def which_of(header: Sequence[str], field: str, positions: list[int]) -> str:
    """Ask which of several columns with one name is meant."""
    choices = " or ".join(f"--map {field}='#{at + 1}'" for at in positions[:5])
    return f"{len(positions)} columns are named {header[positions[0]]!r}. Give {choices}."


def listed(header: Sequence[str]) -> str:
    names = [repr(name[:80]) if name else f"#{at}" for at, name in enumerate(header[:60], 1)]
    more = len(header) - len(names)
    return ", ".join(names) + (f" and {more} more" if more else "")
