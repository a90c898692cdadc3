"""JSON and JSON Lines."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any

from connectors.errors import UnreadableFile
from connectors.readers import limits
from connectors.readers.fields import KNOWN_NAMES, plain_name
from connectors.readers.sheet import Sheet, cell_text, too_many_columns, too_many_rows
from connectors.records import Skipped

_SPACE = re.compile(r"\s*")
# Only these are opened: an agent's or an office's object has an address and an id too.
_PARTS_OF_A_HOME = {"address", "location", "coordinates", "details", "attributes", "properties"}


def json_records(text: str) -> list[Any]:
    """The records of an array, of an envelope around one, or of one object a line."""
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
    return value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()


def _unwrap(document: Any) -> list[Any]:
    if isinstance(document, list):
        return document
    if not isinstance(document, dict) or _is_home(document):
        return [document]
    return max(_lists(document), key=len, default=[document])


def _is_home(record: Mapping[str, Any]) -> bool:
    names = {plain_name(name) for name, value in record.items() if not isinstance(value, list)}
    return (
        "zpid" in names
        or len(names & (KNOWN_NAMES - {"status", "type", "url", "timestamp", "description"})) > 2
    )


def _lists(envelope: Mapping[str, Any]) -> Iterable[list[Any]]:
    for value in envelope.values():
        if isinstance(value, dict):
            yield from _lists(value)
        elif isinstance(value, list) and (not value or isinstance(value[0], dict)):
            yield value


def records_sheet(records: Iterable[Any]) -> Sheet:
    """One column for each key that any record has."""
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
        for name, value in _scalars(record).items():
            if name not in spellings:
                spellings[name] = header.setdefault(name.strip().lower(), name)
            cells[spellings[name]] = cell_text(value)
        if len(header) > limits.COLUMNS:
            raise too_many_columns()
        rows.append((number, cells))
    names = list(header.values())
    return Sheet(
        names,
        ((number, [cells.get(name, "") for name in names]) for number, cells in rows),
        skipped=skipped,
    )


def _scalars(record: Mapping[str, Any]) -> dict[str, Any]:
    flat = {name: value for name, value in record.items() if not isinstance(value, dict | list)}
    for name, value in record.items():
        if isinstance(value, dict) and name.lower() in _PARTS_OF_A_HOME:
            flat = _scalars(value) | flat
    return flat
