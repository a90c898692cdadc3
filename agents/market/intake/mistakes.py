"""Deliveries that look like a mistake, which are refused before anything is written."""

import math
from collections import Counter
from collections.abc import Collection, Iterable
from functools import cache
from typing import NamedTuple

from agents.errors import BadInput
from agents.market import queries
from agents.market.days import shift
from agents.market.intake import homes, places, states
from agents.market.intake.delivery import Delivery
from agents.market.intake.places import Point
from agents.market.intake.workspace import Workspace
from agents.market.observed.log import Import
from brain.brain import Brain
from brain.wiki.text import clip, count, one_line
from connectors.records import Harvest

FAR_MILES = 60
FEWEST_DOUBTED = 3  # two homes of three can well leave the market together
SWEEP_MEMORY_DAYS = 14


class LooksMistaken(BadInput):
    """An operator can overrule this with --force."""

    def __init__(self, reason: str) -> None:
        remedy = "If that is what you mean, import it again with --force."
        super().__init__(f"{reason} Nothing was changed. {remedy}")
        self.reason = reason


class Elsewhere(LooksMistaken):
    pass


class TakesMostHomes(LooksMistaken):
    pass


class Place(NamedTuple):
    """Where a home is, to within a few miles."""

    lat: float | None = None
    lon: float | None = None
    zip: str | None = None
    state: str | None = None
    city: str | None = None


def check_usable(delivery: Delivery) -> None:
    """Refuse a file that could change nothing, or that cannot be what --complete says."""
    harvest = delivery.harvest
    if not (harvest.listings or harvest.parcels):
        reasons = "".join(f" Row {row.row}: {row.reason}." for row in harvest.skipped[:3])
        skipped = count(len(harvest.skipped), "row was", "rows were")
        raise BadInput(f"{delivery.name}: Nothing in it is usable; {skipped} skipped.{reasons}")
    if delivery.complete and not any(home.status == "for_sale" for home in harvest.listings):
        raise BadInput(
            "--complete takes every other home off the market, but this file has no home for "
            "sale. Leave it out."
        )


async def known_places(brain: Brain, zips: Iterable[str]) -> set[Place]:
    found = {Place(**row) for row in await queries.places(brain)}
    return found | {Place(zip=code) for code in zips}


def places_in(harvest: Harvest) -> Counter[Place]:
    found = Counter(
        (_rough(home.lat), _rough(home.lon), home.zip, home.state, home.city)
        for home in harvest.listings
    )
    found.update((_rough(p.lat), _rough(p.lon), p.zip, None, None) for p in harvest.parcels)
    return Counter({Place(*place): number for place, number in found.items()})


def _rough(degrees: float | None) -> float | None:
    return None if degrees is None else round(degrees * 10) / 10


def check_place(delivery: Delivery, known: Collection[Place]) -> None:
    """Refuse a delivery most of whose homes are far from all that the market knows."""
    if delivery.force or not known:
        return
    given = places_in(delivery.harvest)
    far = Counter({place: n for place, n in given.items() if _is_far(place, known)})
    if far.total() * 2 > given.total():
        raise Elsewhere(
            f"{delivery.name} looks like another place's: {far.total():,} of its "
            f"{given.total():,} rows are far from this market's homes. They are in or around "
            f"{_name(far)}, and the market is in or around {_name(Counter(known))}."
        )


def _is_far(place: Place, known: Iterable[Place]) -> bool:
    is_comparable = False
    for other in known:
        is_near = _is_near(place, other)
        if is_near:
            return False
        is_comparable = is_comparable or is_near is not None
    return is_comparable


def _is_near(one: Place, other: Place) -> bool | None:
    """Compare two places by the best evidence that they share. None means that they share none."""
    if one.lat and one.lon and other.lat and other.lon:
        east, north = places.offset(Point(one.lat, one.lon), Point(other.lat, other.lon))
        return math.hypot(east, north) <= FAR_MILES
    if one.city and other.city and one.city.casefold() == other.city.casefold():
        return not (_states(one) and _states(other)) or bool(_states(one) & _states(other))
    if one.zip and other.zip:
        return one.zip[:2] == other.zip[:2]
    if _states(one) and _states(other):
        return bool(_states(one) & _states(other))
    return None


@cache
def _states(place: Place) -> frozenset[str]:
    if place.state and states.named(place.state):
        return states.named(place.state)
    if place.zip:
        return states.of_zip(place.zip)
    return states.of_point(place.lat, place.lon) if place.lat and place.lon else frozenset()


def _name(found: Counter[Place]) -> str:
    names: Counter[str] = Counter()
    for place, number in found.items():
        state = min(_states(place)) if len(_states(place)) == 1 else None
        town = place.city.title() if place.city else place.zip and f"ZIP {place.zip}"
        if town or state or place.lat:
            names[", ".join(filter(None, (town, state))) or f"{place.lat}, {place.lon}"] += number
    return clip(one_line(max(sorted(names), key=names.__getitem__)), 60)


async def check_complete(
    work: Workspace, delivery: Delivery, entry: Import, sighted: Collection[str]
) -> None:
    """Refuse a complete delivery that would take most homes off the market."""
    if delivery.force or not entry.complete:
        return
    listed = [
        home
        for home in await homes.on_market(work.brain)
        if not entry.zips or home["zip"] in entry.zips
    ]
    if entry.origin == "sweep":  # nobody is there to force it, so it must come right in time
        lately = shift(entry.as_of, -SWEEP_MEMORY_DAYS)
        listed = [home for home in listed if home["status_on"] >= lately]
    going = sum(
        home["status_on"] <= entry.as_of
        and home["listing"] not in sighted
        and home["listing"] not in entry.skipped
        for home in listed
    )
    if going >= FEWEST_DOUBTED and going * 2 > len(listed):
        raise TakesMostHomes(
            f"With --complete, {delivery.name} would take {going:,} of the {len(listed):,} homes "
            f"on the market off it. Leave --complete out if it holds only some of them."
        )
