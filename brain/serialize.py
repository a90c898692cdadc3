"""Frozen dataclasses to JSON and back. Every result, board item and job passes through here.

It is not pydantic, whose import would double the time of `status`. Its field marks are the ones
that pydantic reads, so the HTTP API's schema is drawn from the same declarations.
"""

import dataclasses
import enum
import types
from collections.abc import Callable, Mapping, Sequence, Set
from datetime import date, datetime
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, Union, cast, get_args, get_origin, get_type_hints

T = TypeVar("T")
Reader = Callable[[Any], Any]

_PLAIN = frozenset({str, int, float, bool, types.NoneType})
# As `field(metadata=INTERNAL)`, marks a field that is stored but left out of what programs see.
INTERNAL = {"exclude": True}


def named(name: str) -> dict[str, str]:
    """Give a field another name in JSON, as in `field(metadata=named("from"))`."""
    return {"serialization_alias": name}


def to_json(value: object) -> Any:
    """Return a value as programs see it: plain dicts and lists, without internal fields."""
    return _plain(value, with_internal=False)


def to_stored(value: object) -> Any:
    """Return a value as plain dicts and lists with every field, for `from_json` to read back."""
    return _plain(value, with_internal=True)


def from_json(wanted: type[T], data: object) -> T:
    """Build a value from what we stored. Unknown keys are ignored; missing ones take defaults."""
    return cast(T, _reader(cast(Any, wanted))(data))


def _json_name(field: dataclasses.Field[Any]) -> str:
    return str(field.metadata.get("serialization_alias", field.name))


@cache
def _names(cls: Any, with_internal: bool) -> list[tuple[str, str]]:
    fields = dataclasses.fields(cls)
    shown = [field for field in fields if with_internal or "exclude" not in field.metadata]
    return [(field.name, _json_name(field)) for field in shown]


def _plain(value: Any, with_internal: bool) -> Any:
    cls: Any = type(value)
    if cls in _PLAIN:
        return value
    if dataclasses.is_dataclass(cls):
        names = _names(cast(Any, cls), with_internal)
        # Most fields are plain, and a call for each would triple the time of a large list.
        return {
            key: item
            if type(item := getattr(value, name)) in _PLAIN
            else _plain(item, with_internal)
            for name, key in names
        }
    if isinstance(value, enum.Enum):
        return value.value
    if isinstance(value, Mapping):
        return {key: _plain(item, with_internal) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item, with_internal) for item in value]
    if isinstance(value, Set):
        return [_plain(item, with_internal) for item in sorted(value)]
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, Path):
        return str(value)
    if isinstance(value, float):  # numpy's
        return float(value)
    raise TypeError(f"A {cls.__name__} has no form in JSON.")


def _as_it_is(data: Any) -> Any:
    return data


@cache
def _reader(wanted: Any) -> Reader:
    """Return the function that turns JSON into this type."""
    origin = get_origin(wanted)
    parts = get_args(wanted)
    if dataclasses.is_dataclass(wanted):
        return _dataclass_reader(wanted)
    if origin in (Union, types.UnionType):
        return _optional_reader(parts)
    if origin in (dict, Mapping):
        read = _reader(parts[1])
        return lambda data: {key: read(item) for key, item in data.items()}
    if origin is tuple and parts[-1] is not Ellipsis:
        readers = [_reader(part) for part in parts]
        return lambda data: tuple(read(item) for read, item in zip(readers, data, strict=True))
    if origin in (list, tuple, set, frozenset, Sequence):
        container = list if origin is Sequence else origin
        read = _reader(parts[0])
        return lambda data: container(map(read, data))
    if wanted in (date, datetime):
        return cast(Reader, wanted.fromisoformat)
    if wanted is Path or isinstance(wanted, enum.EnumType):
        return cast(Reader, wanted)
    return _as_it_is


def _optional_reader(choices: Sequence[Any]) -> Reader:
    """Read `X | None`. A union of several types must be of those that JSON has itself."""
    others = [choice for choice in choices if choice is not types.NoneType]
    read = _reader(others[0]) if len(others) == 1 else _as_it_is
    if read is _as_it_is:
        return read
    return lambda data: None if data is None else read(data)


def _dataclass_reader(cls: Any) -> Reader:
    hints = get_type_hints(cls)
    names = {_json_name(field): field.name for field in dataclasses.fields(cls) if field.init}
    readers = {name: _reader(hints[name]) for name in names.values()}
    nested = {name: read for name, read in readers.items() if read is not _as_it_is}

    def read_fields(data: Mapping[str, Any]) -> Any:
        values = {names[key]: item for key, item in data.items() if key in names}
        for name in nested.keys() & values.keys():
            values[name] = nested[name](values[name])
        return cls(**values)

    return read_fields
