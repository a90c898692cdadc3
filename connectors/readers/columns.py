"""Which column holds which field, and which --map to ask for when the headers do not say."""

import difflib
import re
import shlex
from collections.abc import Mapping, Sequence

from connectors.errors import UnreadableFile
from connectors.readers.fields import FIELDS, plain_name, plain_names
from connectors.readers.layouts import MLS, PLAIN, Layout
from connectors.readers.values import parse_date
from connectors.readers.words import status_of

Columns = dict[str, int]  # a field's position in a row

PRICES = frozenset({"price", "ask", "sale_price", "last_sale_price"})
_IDENTITIES = frozenset({"id", "address", "street_name", "parcel", "block", "url", "mls", "lat"})


def choose_columns(header: Sequence[str], layout: Layout, mapping: Mapping[str, str]) -> Columns:
    """The user's mapping first, then the layout's own names, then the common ones."""
    given = {field: _position(header, field, column) for field, column in mapping.items()}
    columns = {field: at for field, at in given.items() if at is not None}
    names = [plain_name(name) for name in header]
    own = {field: plain_names(known) for field, known in layout.names.items()}
    for field, known in (
        own | {field: known for field, known in FIELDS.items() if field not in own}
    ).items():
        if field not in given:
            free = (
                at
                for name in known
                for at, has in enumerate(names)
                if has == name and at not in columns.values()
            )
            if (at := next(free, None)) is not None:
                columns[field] = at
    return columns


def _position(header: Sequence[str], field: str, column: str) -> int | None:
    if field not in FIELDS:
        close = difflib.get_close_matches(field, FIELDS, 1)
        hint = f"Did you mean {close[0]}?" if close else f"The fields are {', '.join(FIELDS)}."
        raise UnreadableFile(f"--map names the field {field!r}, and there is none. {hint}")
    if not (column := column.strip()):
        return None
    if re.fullmatch(r"#[0-9]{1,6}", column):
        if not 1 <= int(column[1:]) <= len(header):
            raise UnreadableFile(
                f"--map {field}={column} is not a column. Give one from #1 to #{len(header)}."
            )
        return int(column[1:]) - 1
    found = [at for at, name in enumerate(header) if name == column]
    found = found or [
        at for at, name in enumerate(header) if name and plain_name(name) == plain_name(column)
    ]
    if not found:
        raise UnreadableFile(
            f"It has no column {column!r} for --map {field}. Its columns are {_listed(header)}."
        )
    if len(found) > 1:
        raise _repeated(header, field, found)
    return found[0]


def check_columns(
    header: Sequence[str],
    sample: Sequence[list[str]],
    layout: Layout,
    columns: Columns,
    mapping: Mapping[str, str],
) -> None:
    """Refuse a file that lacks what every home needs, or that the first rows show could be misread."""
    missing = []
    if not columns.keys() & _IDENTITIES:
        missing.append(("of addresses", "--map address=COLUMN (or id, or parcel)"))
    if not columns.keys() & PRICES and (
        "parcel" not in columns or columns.keys() & {"sale_date", "status"}
    ):
        missing.append(("of prices", "--map ask=COLUMN (or sale_price and sale_date)"))
    if missing:
        what, remedy = zip(*missing, strict=True)
        raise UnreadableFile(
            f"No column {' or '.join(what)} was recognised among {_listed(header)}. Give {' and '.join(remedy)}."
        )
    for field, at in columns.items():
        twins = [other for other, name in enumerate(header) if name.lower() == header[at].lower()]
        if field not in mapping and any(row[other] != row[at] for row in sample for other in twins):
            raise _repeated(header, field, twins)
    if layout in (PLAIN, MLS) and columns.keys() & PRICES:
        for at in range(len(header)):
            if at not in columns.values():
                cells = [cell for row in sample if (cell := row[at].strip())]
                _check_unread(header, at, cells, columns.keys() | mapping.keys())


def _check_unread(header: Sequence[str], at: int, cells: list[str], settled: set[str]) -> None:
    """Passing over a column of statuses or sale dates would put sold homes up for sale."""
    if not cells or "status" in settled:
        return
    name = _reference(header, at)
    if all(map(_is_status, cells)) and (not header[at] or any(len(cell) > 3 for cell in cells)):
        raise UnreadableFile(
            f"Column {name} looks like a status ({cells[0]!r}). Give --map status={name}, or --map status= if not."
        )
    undated = not settled & {"sale_date", "ask", "last_sale_date"}
    if undated and sum(map(_is_date, cells)) > len(cells) / 2:
        raise UnreadableFile(
            f"Column {name} holds dates ({cells[0]!r}), and its name does not say of what. Give "
            f"--map sale_date={name} if these homes sold then, --map list_date={name} if they were listed then, "
            "or --map sale_date= if neither."
        )


def _is_status(text: str) -> bool:
    try:
        return status_of(text) is not None
    except ValueError:
        return False


def _is_date(text: str) -> bool:
    try:
        parse_date(text, "mdy")
    except ValueError:
        return False
    return len(text) == 8 or not re.fullmatch(
        r"[\d-]\d*([.,]\d+)?", text
    )  # a ZIP code is also a count of days


def _repeated(header: Sequence[str], field: str, positions: list[int]) -> UnreadableFile:
    choices = " or ".join(f"--map {field}='#{at + 1}'" for at in positions[:5])
    return UnreadableFile(
        f"{len(positions)} columns are named {header[positions[0]]!r}. Give {choices}."
    )


def _reference(header: Sequence[str], at: int) -> str:
    """A column as it would be typed in a shell."""
    return shlex.quote(header[at] if header[at] and header[at].isprintable() else f"#{at + 1}")


def _listed(header: Sequence[str]) -> str:
    names = [repr(name[:40]) if name else f"#{at}" for at, name in enumerate(header[:30], 1)]
    return ", ".join(names) + (f" and {len(header) - 30} more" if len(header) > 30 else "")
