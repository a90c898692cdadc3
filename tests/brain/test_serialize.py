import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

from brain.serialize import INTERNAL, from_json, named, to_json, to_stored


@dataclass(frozen=True)
class Line:
    sender: str = field(metadata=named("from"))
    secret: Path | None = field(default=None, metadata=INTERNAL)


@dataclass(frozen=True)
class Letter:
    lines: tuple[Line, ...]
    by_day: Mapping[str, tuple[date, int]] = field(default_factory=dict)
    reply: Line | None = None


LETTER = Letter((Line("Ana", Path("a")),), {"first": (date(2026, 6, 1), 2)}, Line("Bo"))


def test_programs_see_renamed_fields_and_no_internal_ones():
    assert to_json(LETTER) == {
        "lines": [{"from": "Ana"}],
        "by_day": {"first": ["2026-06-01", 2]},
        "reply": {"from": "Bo"},
    }


def test_what_is_stored_comes_back_equal():
    assert from_json(Letter, json.loads(json.dumps(to_stored(LETTER)))) == LETTER


def test_what_an_older_or_newer_release_stored_still_reads():
    assert from_json(Letter, {"lines": [{"from": "Ana", "since_added": 1}]}) == Letter(
        (Line("Ana"),)
    )
