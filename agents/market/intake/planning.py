"""Before anything is written: which home each observation is about, and which homes to derive."""

import asyncio
from collections import defaultdict
from collections.abc import Mapping, Set
from dataclasses import dataclass
from functools import cached_property

from agents.market.intake import homes, identity
from agents.market.intake.neighborhoods import Map, bears_on_map
from agents.market.intake.places import Neighborhood
from agents.market.intake.workspace import Workspace
from agents.market.observed import observations
from agents.market.observed.log import NO_IMPORT, Import, Log
from agents.market.observed.observations import Observation, in_order


@dataclass
class Plan:
    log: Log
    observations: dict[str, Observation]  # as they will stand; all of them if `is_whole`
    sighted: dict[str, None]  # the homes in the harvest, in its order
    others: list[str]  # homes that may change although the harvest lacks them
    areas: Mapping[str, str]  # what the map gives; all that it gives if `is_whole`
    neighborhoods: list[Neighborhood] | None  # None leaves them as they are
    is_whole: bool

    @cached_property
    def by_listing(self) -> dict[str | None, list[Observation]]:
        found = defaultdict(list)
        for observation in self.observations.values():
            found[observation.listing].append(observation)
        return dict(found)


async def add(
    work: Workspace, log: Log, entry: Import, incoming: Mapping[str, Observation]
) -> Plan:
    """Plan an import that comes after all that stand, and changes none of them."""
    merged = observations.merged(await observations.load(work.brain, incoming), incoming)
    fresh = [observation for observation in merged.values() if observation.since is None]
    for observation in fresh:
        observation.since = entry.number
    known = await observations.resembling(work.brain, fresh)
    # One that this import has too is taken as the import leaves it, as it would be in `whole`.
    known = [merged.get(observation.id, observation) for observation in known]
    await asyncio.to_thread(identity.identify, known, fresh)

    given: dict[str, str] = {}
    drawn = None
    if any(bears_on_map(observation.clues) for observation in fresh):
        map = Map(await homes.neighborhoods(work.brain), await homes.map_areas(work.brain))
        map.add(await observations.standing_clues(work.brain))
        map.add((str(each.listing), each.clues) for each in sorted(fresh, key=in_order))
        given = await asyncio.to_thread(map.fill)
        drawn = map.neighborhoods

    sighted = dict.fromkeys(str(merged[id].listing) for id in incoming)
    others = list(given)
    if entry.complete or entry.reach:
        others += await homes.possibly_absent(work.brain, entry.as_of, complete=entry.complete)
    others = [listing for listing in dict.fromkeys(others) if listing not in sighted]
    return Plan(log, merged, sighted, others, given, drawn, is_whole=False)


async def whole(work: Workspace, log: Log, incoming: Mapping[str, Observation]) -> Plan:
    """Plan to derive every home again, by going through the standing imports from the first."""
    merged = observations.merged(await observations.load_all(work.brain), incoming)
    stored = await homes.listings(work.brain)
    map = await asyncio.to_thread(_replay, merged, log, set(stored), await work.followed())
    sighted = dict.fromkeys(str(merged[id].listing) for id in incoming)
    standing = [each.listing for each in merged.values() if each.listing and each.since is not None]
    others = [listing for listing in dict.fromkeys(standing + stored) if listing not in sighted]
    return Plan(log, merged, sighted, others, map.areas, map.neighborhoods, is_whole=True)


def _replay(
    every: Mapping[str, Observation], log: Log, stored: Set[str], followed: Set[str]
) -> Map:
    """Give each observation its home and draw the map, as if only the standing imports had come."""
    imported = [observation for observation in every.values() if observation.is_imported]
    was = {observation.id: observation.listing for observation in imported}
    for observation in imported:
        observation.listing = None
        observation.since = observation.first_standing(log)
    inherited = [observation for observation in every.values() if observation.since == NO_IMPORT]
    standing = [observation for observation in imported if observation.since is not None]
    identity.identify(inherited, standing)

    # A home takes its id from the first import that had it, and so can lose it with that import.
    # One that a household follows keeps it, or their card would point at nothing.
    lost = followed - {observation.listing for observation in (*inherited, *standing)}
    kept: dict[str | None, str | None] = {}
    for observation in standing:
        if was[observation.id] in lost and observation.listing not in stored:
            kept.setdefault(observation.listing, was[observation.id])
    for observation in standing:
        observation.listing = kept.get(observation.listing, observation.listing)

    by_import: dict[int | None, list[Observation]] = defaultdict(list)
    for observation in sorted((*inherited, *standing), key=in_order):
        by_import[observation.since].append(observation)
    map = Map()
    for fresh in by_import.values():
        if any(bears_on_map(observation.clues) for observation in fresh):
            map.add((str(observation.listing), observation.clues) for observation in fresh)
            map.fill()
    return map
