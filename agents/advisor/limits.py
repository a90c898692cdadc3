"""A household's stated limits. The latest word on each stands, whether it came as a flag or in a sentence."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, get_args

from agents.advisor.tables import HEARD_LIMITS
from agents.board import phrases
from agents.board.entry import Entry
from agents.errors import BadInput
from agents.runtime.guard import BUYER
from brain import events
from brain.draft import Draft
from brain.events import Event
from brain.wiki.text import one_line
from connectors.records import HomeType

EVENT = "limits"
NAMES = ("budget", "min_beds", "min_acres", "types", "areas")
_MOST = {"budget": 10**10, "min_beds": 50, "min_acres": 10**6}
_TYPES = {
    "single_family": "house",
    "townhome": "townhouse",
    "lot": "land",
    "mobile": "manufactured",
}


@dataclass(frozen=True)
class Limits:
    values: Mapping[str, Any]
    events: Mapping[str, int]  # the buyer's word on each, including on one that was lifted

    def allow(self, home: Entry) -> bool:
        """A home whose figure is unknown is not known to meet the limit, so it does not."""
        get = self.values.get
        return not (
            (get("budget") and not (home.ask and home.ask <= self.values["budget"]))
            or (get("min_beds") and (home.beds or 0) < self.values["min_beds"])
            or (
                get("min_acres")
                and (home.lot_sqft or 0) + 0.5 < self.values["min_acres"] * phrases.SQFT_PER_ACRE
            )
            or (get("types") and home.type not in self.values["types"])
            or (
                get("areas")
                and places(home).isdisjoint(area.casefold() for area in self.values["areas"])
            )
        )


def places(home: Entry) -> set[str]:
    return {
        name.casefold()
        for name in (home.area, home.zip, home.city, home.zip and f"ZIP {home.zip}")
        if name
    }


def checked(given: Mapping[str, Any]) -> dict[str, Any]:
    """Those that were given. Zero, or an empty list, lifts a limit."""
    found = {name: value for name, value in given.items() if value is not None}
    for name, most in _MOST.items():
        if name in found and not (math.isfinite(found[name]) and 0 <= found[name] <= most):
            raise BadInput(
                f"{name.replace('_', '-')} should be from 0 (no limit) to {most:,}, not {found[name]:g}."
            )
    for name in {"types", "areas"} & found.keys():
        found[name] = [
            text for item in found[name] if (text := one_line(item)[:80]) and text.lower() != "any"
        ]
    for number, type in enumerate(found.get("types", ())):
        spelled = type.lower().replace("-", "_").replace(" ", "_")
        found["types"][number] = _TYPES.get(spelled, spelled)
        if found["types"][number] not in get_args(HomeType):
            raise BadInput(
                f"{type!r} is not a type of home. The types: {', '.join(get_args(HomeType))}, or any."
            )
    return found


def describe(name: str, value: Any) -> str:
    if not value:
        return f"No limit on {name.removeprefix('min_').removesuffix('s') if name != 'min_acres' else 'lot size'}"
    if name == "budget":
        return f"Budget up to {phrases.money(value)}"
    if name in ("min_beds", "min_acres"):
        return (
            f"At least {value:g} {'bedroom' if name == 'min_beds' else 'acre'}{'s' * (value != 1)}"
        )
    return (
        f"Only: {', '.join(map(phrases.noun, value))}"
        if name == "types"
        else f"Only in {', '.join(value)}"
    )


def event(key: str, at: str, given: Mapping[str, Any]) -> Event:
    text = "; ".join(describe(name, value) for name, value in given.items()) + "."
    return Event(key, at, EVENT, BUYER, text, data={"words": True, "limits": dict(given)})


async def current(draft: Draft) -> Limits:
    said: Sequence[tuple[int, str, Any]] = [
        *(
            (e.id, name, value)
            for e in await events.every(draft.brain, [EVENT])
            for name, value in e.data["limits"].items()
        ),
        *(
            (row["event"], name, json.loads(row["value"]))
            for name, row in (await draft.rows(HEARD_LIMITS, NAMES)).items()
        ),
    ]
    latest = {name: (value, id) for id, name, value in sorted(said, key=lambda word: word[0])}
    values = {name: latest[name][0] for name in NAMES if name in latest and latest[name][0]}
    return Limits(values, {name: id for name, (_, id) in latest.items()})
