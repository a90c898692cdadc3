"""Which home an observation is about. Two are merged only on evidence that they are one. Pure."""

import re
from collections import defaultdict
from collections.abc import Iterable

from agents.market.observed.observations import Observation, in_order
from brain.wiki.page import unique_slug

# Each of these gives every home an id of its own, so two of its ids are two homes.
OWN_IDS = ("redfin", "zillow")
ALIKE_IN_SIZE = 0.25  # two sources can measure one home this differently
SAME_SIZE = 0.02
FAR_DEGREES = 0.01  # over half a mile
_OWN_ADDRESS = {
    "house",
    "manufactured",
    "land",
    "multi_family",
}  # types that share it with no other


def identify(known: Iterable[Observation], fresh: Iterable[Observation]) -> None:
    """Give each fresh observation its `listing`, in order, given those that came before."""
    by_key: dict[str, list[Observation]] = defaultdict(list)
    by_street: dict[str, list[Observation]] = defaultdict(list)
    taken = set()

    def remember(observation: Observation) -> None:
        taken.add(observation.listing)
        by_key[observation.key].append(observation)
        if observation.street:
            by_street[observation.street].append(observation)

    for observation in sorted(known, key=in_order):
        remember(observation)
    for observation in sorted(fresh, key=in_order):
        key = observation.key
        found = _by_id(observation, by_key.get(key, []))
        if not found and observation.street:
            found = _by_address(observation, by_street[observation.street])
        observation.listing = found or (unique_slug(key, observation.id) if key in taken else key)
        remember(observation)


def _by_id(new: Observation, same_key: list[Observation]) -> str | None:
    if new.key == new.street:  # the row had no id, and its address stands in for one
        return None
    for old in sorted(same_key, key=lambda old: old.source != new.source):
        if old.source in OWN_IDS and new.source in OWN_IDS:
            if old.source == new.source:
                return old.listing
        elif not _is_elsewhere(old, new):
            return old.listing
    return None


def _is_elsewhere(old: Observation, new: Observation) -> bool:
    """Say whether one id was used for two homes, as when two files both number their rows."""
    if not (old.street and new.street):
        return _are_far_apart(old, new)
    ours = old.street.partition("|")[0].split()
    theirs = new.street.partition("|")[0].split()
    if ours[0] != theirs[0] and ours[1] != theirs[1]:
        return True
    # A slip in the number or the name may have been corrected, unless more than that differs.
    return ours != theirs and (
        _same_parcel(old, new) is False or _size_gap(old, new, 0) > ALIKE_IN_SIZE
    )


def _by_address(new: Observation, same_street: list[Observation]) -> str | None:
    homes: dict[str | None, list[Observation]] = defaultdict(list)
    for old in same_street:
        homes[old.listing].append(old)
    matches = [
        listing
        for listing, olds in homes.items()
        if not any(_are_two(old, new) for old in olds) and any(_are_one(old, new) for old in olds)
    ]
    # Of several homes at one address, only a parcel or a size says which this is.
    if len(matches) > 1:
        matches = [
            listing
            for listing in matches
            if any(_same_parcel(old, new) or _size_gap(old, new, 1) == 0 for old in homes[listing])
        ]
    return matches[0] if len(matches) == 1 else None


def _are_two(old: Observation, new: Observation) -> bool:
    """Say whether two observations at one address cannot be of one home."""
    if _same_parcel(old, new) is False:
        return True
    if "zip" not in new.clues and (_are_far_apart(old, new) or _differ(old, new, "city")):
        return True
    if old.key == new.key or old.source != new.source:
        return False
    if old.source in OWN_IDS or (_listed_with(old, new.since) and _listed_with(new, new.since)):
        return True
    # The reader gives rows with one address different keys only where the file tells them apart.
    return bool(old.said_by(new.since)) and new.key.startswith(str(new.street))


def _are_one(old: Observation, new: Observation) -> bool:
    """Say whether the evidence makes two observations at one address one home."""
    if _same_parcel(old, new):
        return True
    types = {old.clues.get("type"), new.clues.get("type")} - {None}
    names_one_home = "#" in (new.street or "") or (bool(types) and types <= _OWN_ADDRESS)
    in_one_file = bool(old.said_by(new.since))
    if names_one_home:
        return old.key == new.key or _size_gap(old, new, int(in_one_file)) <= ALIKE_IN_SIZE
    # Apartments in one building often share an address with no unit, and a floor plan too.
    if in_one_file or "condo" in types:
        if old.key == new.key:
            return _size_gap(old, new, 0) <= SAME_SIZE
        return not in_one_file and _size_gap(old, new, 1) <= SAME_SIZE
    return _size_gap(old, new, 0) <= ALIKE_IN_SIZE


def _listed_with(observation: Observation, number: int | None) -> bool:
    return any(said["status"] == "for_sale" for said in observation.said_by(number))


def _same_parcel(old: Observation, new: Observation) -> bool | None:
    """Compare two parcel numbers. None means that one is missing, or they are of two systems."""
    ours = parcel_number(old.clues.get("parcel"))
    theirs = parcel_number(new.clues.get("parcel"))
    if not ours or not theirs or (old.source != new.source and len(ours) != len(theirs)):
        return None
    return ours == theirs


def parcel_number(text: str | None) -> str | None:
    """Spell a parcel number one way."""
    return text and re.sub(r"[\W_]", "", text).upper()


def _size_gap(old: Observation, new: Observation, unknown: float) -> float:
    sizes = (old.clues.get("sqft", 0), new.clues.get("sqft", 0))
    return float(1 - min(sizes) / max(sizes)) if all(sizes) else unknown


def _are_far_apart(old: Observation, new: Observation) -> bool:
    return any(
        abs(old.clues[name] - new.clues[name]) > FAR_DEGREES
        for name in ("lat", "lon")
        if name in old.clues and name in new.clues
    )


def _differ(old: Observation, new: Observation, name: str) -> bool:
    values = {clues[name].casefold() for clues in (old.clues, new.clues) if name in clues}
    return len(values) > 1
