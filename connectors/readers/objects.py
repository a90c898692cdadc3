"""JSON and JSON Lines."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any

from connectors.errors import UnreadableFile
from connectors.readers import limits
from connectors.readers.fields import FIELDS, STRUCTURED
from connectors.readers.layouts import ZILLOW
from connectors.readers.names import known_name, plain_name, plain_names
from connectors.readers.sheet import Sheet, cell_text, too_many_columns, too_many_rows
from connectors.records import Skipped

_SPACE = re.compile(r"\s*")
_KEPT_WHOLE = frozenset(
    name for field in STRUCTURED for name in plain_names({**FIELDS, **ZILLOW.names}[field])
)
_DEEPEST_COLUMN = 5
_OF_ANY_REPLY = {None, "status", "type", "url", "timestamp", "description"}


def json_records(text: str) -> list[Any]:
    """Read the records of an array, of an envelope around one, or of one object a line."""
    if sum(map(text.count, ",[{")) > limits.JSON_VALUES:
        raise UnreadableFile(
            f"It has more than {limits.JSON_VALUES:,} JSON values. Split it, and import the parts."
        )
    too_deep = UnreadableFile(
        f"Its JSON is nested more than {limits.JSON_DEPTH} deep. Export a plain list of homes."
    )
    decoder = json.JSONDecoder(strict=False)
    documents = []
    at = 0
    try:
        while (space := _SPACE.match(text, at)) and space.end() < len(text):
            document, at = decoder.raw_decode(text, space.end())
            documents.append(document)
            if len(documents) > limits.ROWS:
                raise too_many_rows()
    except RecursionError:
        raise too_deep from None
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise UnreadableFile(
            f"Its JSON is broken at {where} ({error.msg}). Download it again."
        ) from None
    except ValueError:
        raise UnreadableFile(
            "Its JSON has a number with thousands of digits. Download it again."
        ) from None
    level = documents
    for _ in range(limits.JSON_DEPTH):
        level = [
            child
            for parent in level
            for child in _children(parent)
            if isinstance(child, dict | list)
        ]
    if level:
        raise too_deep
    return [record for document in documents for record in _unwrap(document)]


def _children(value: Any) -> Iterable[Any]:
    if isinstance(value, dict):
        return value.values()
    return value if isinstance(value, list) else ()


def _unwrap(document: Any) -> list[Any]:
    if isinstance(document, list):
        return document
    if not isinstance(document, dict) or _is_home(document):
        return [document]
    # An envelope can also list its columns, or its filters, at greater length than its homes.
    return max(_lists(document), key=_likelihood, default=[document])


def _likelihood(records: list[Any]) -> tuple[bool, int]:
    names = {known_name(path) for path, _ in _columns(records[0])} if records else set()
    return len(names - _OF_ANY_REPLY) > 1, len(records)


def _is_home(record: Mapping[str, Any]) -> bool:
    names = {known_name(name) for name, value in record.items() if not isinstance(value, list)}
    return "zpid" in names or len(names - _OF_ANY_REPLY) > 2


def _lists(envelope: Mapping[str, Any]) -> Iterable[list[Any]]:
    for value in envelope.values():
        if isinstance(value, dict):
            yield from _lists(value)
        elif isinstance(value, list) and (not value or isinstance(value[0], dict)):
            yield value


def records_sheet(records: Iterable[Any]) -> Sheet:
    """Make a sheet with one column for each path that any record has."""
    header: dict[str, str] = {}
    spellings: dict[str, str] = {}
    rows = []
    skipped = []
    for number, record in enumerate(records, 1):
        if number > limits.ROWS:
            raise too_many_rows()
        if not isinstance(record, Mapping):
            skipped.append(Skipped(number, "not a JSON object"))
            continue
        cells = {}
        for name, value in _columns(record):
            if name not in spellings:
                spellings[name] = header.setdefault(name.strip().lower(), name)
            cells[spellings[name]] = cell_text(value)
        if len(header) > limits.COLUMNS:
            raise too_many_columns()
        rows.append((number, cells))
    # A key that is null in one record and an object in another is not a column of its own.
    parents = {name.rpartition(".")[0] for name in header.values()}
    filled = {name for _, cells in rows for name in cells.keys() & parents if cells[name]}
    names = [name for name in header.values() if name not in parents - filled]
    return Sheet(
        names,
        ((number, [cells.get(name, "") for name in names]) for number, cells in rows),
        skipped=skipped,
    )


def _columns(record: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, object]]:
    """Yield each value in a record with its path, such as `location.address.line`."""
    if record.get("type") == "Point" and isinstance(point := record.get("coordinates"), list):
        yield from zip(("geo.lon", "geo.lat"), point, strict=False)  # GeoJSON
        return
    for name, value in record.items():
        path = prefix + name
        if (name, value) == ("type", "Feature"):  # GeoJSON's own, and not a type of home
            continue
        if value is None or value == [] or value == {}:
            # At the top, an empty key still shows which layout this is.
            if not prefix:
                yield path, None
        elif not isinstance(value, dict | list):
            yield path, value
        elif _is_kept_whole(path):
            yield path, json.dumps(value)
        elif isinstance(value, list) and not isinstance(value[0], dict | list):
            yield path, ", ".join(map(str, value))[: limits.CELL_CHARACTERS]
        elif isinstance(value, dict) and _can_open(path, value):
            yield from _columns(value, f"{path}.")
        else:
            yield f"{path} (list)", "..."


@lru_cache(maxsize=1024)
def _is_kept_whole(path: str) -> bool:
    return (known_name(path) or plain_name(path)) in _KEPT_WHOLE


def _can_open(path: str, value: Mapping[str, Any]) -> bool:
    """Tell an object with named parts from one that is keyed by year or id, as a list would be."""
    return path.count(".") < _DEEPEST_COLUMN and not any(name[:1].isdigit() for name in value)
