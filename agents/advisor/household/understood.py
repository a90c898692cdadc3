"""What code or a model did on a household's word.

These are rows rather than events, so that undoing a run undoes them. Each names the event that it
was heard in, and is taken back with it.
"""

import json

from agents.advisor.household import limits
from agents.advisor.household.search import Change
from agents.advisor.household.signals import CHANGE, STAGES, SignalDetails
from agents.advisor.household.tables import HEARD, HEARD_LIMITS
from agents.advisor.household.votes import Act
from agents.errors import BadInput
from brain import events
from brain.draft import Draft
from brain.serialize import from_json

JOINED = "joined"  # a home that was added by hand has appeared in the market


async def change(draft: Draft, event: int, changed: Change) -> None:
    """Change the search, on the word of this event."""
    await _put(draft, event, CHANGE, None, SignalDetails(change=changed))


async def act(draft: Draft, event: int, type: str, listing: str, text: str = "") -> None:
    """Do `save`, `unsave`, `stage`, `note` or `dismiss` to a home, on the word of this event."""
    if type == "stage" and text not in STAGES:
        raise BadInput(f"The stages are {', '.join(STAGES)}.")
    details = SignalDetails(stage=text) if type == "stage" else SignalDetails(words=text or None)
    await _put(draft, event, type, listing, details)


async def retract(draft: Draft, event: int, taken_back: int) -> None:
    await _put(draft, event, "retract", None, SignalDetails(retracts=taken_back))


async def join(draft: Draft, event: int, own: str, listing: str) -> None:
    """Treat all that they did to their own home as done to this one of the market's."""
    await _put(draft, event, JOINED, own, SignalDetails(words=listing))


async def _put(
    draft: Draft, event: int, type: str, listing: str | None, details: SignalDetails
) -> None:
    earlier = [one for one in await acts(draft) if one.event == event]
    last = earlier[-1] if earlier else None
    if last and (last.type, last.listing, last.details) == (type, listing, details):
        return  # a run that was cut short has heard it again
    number = len(earlier)
    while await draft.row(HEARD, key := f"{event:012}-{number:04}"):
        number += 1
    row = {"key": key, "event": event, "at": draft.at, "type": type, "listing": listing}
    draft.put(HEARD, row | {"details": json.dumps(events.details(details)), "author": draft.author})


async def acts(draft: Draft) -> list[Act]:
    """List all that was heard, in order, as this draft would leave it."""
    found = []
    for name, row in (await draft.rows(HEARD_LIMITS, limits.LIMITS)).items():
        details = SignalDetails(limits={name: json.loads(row["value"])})
        found.append(Act(row["event"], "", CHANGE, None, details, "model"))

    stored = {row["key"]: row for row in await HEARD.where(draft.brain.db)}
    for _, kept in sorted({**stored, **draft.staged(HEARD)}.items()):
        if kept:
            details = from_json(SignalDetails, json.loads(kept["details"]))
            found.append(
                Act(
                    kept["event"],
                    kept["at"],
                    kept["type"],
                    kept["listing"],
                    details,
                    kept["author"],
                )
            )
    return found
