"""All that a household has said and done, added up. Nothing that it took back counts."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from agents.advisor.household import limits, signals, understood
from agents.advisor.household.search import Search
from agents.advisor.household.signals import CHANGE, HOUSEHOLD, SignalDetails
from agents.advisor.household.votes import Act, Mark, Vote
from brain import events
from brain.brain import Brain
from brain.draft import Draft
from brain.events import Event
from brain.serialize import from_json

ANSWERS_READ = 200
# A tap that was repeated counts as its last time, so a long history is a short list.
_ACTS_ON_HOMES = """
    SELECT max(id) AS id, at, type, subject, json_remove(data, '$.entry') AS data FROM events
    WHERE type IN (SELECT value FROM json_each(?1)) AND subject NOT NULL
        AND id NOT IN (SELECT value FROM json_each(?2))
    GROUP BY subject, type, json_extract(data, '$.by'),
        iif(json_type(data, '$.words') IS NULL, 0, id)
"""


@dataclass(frozen=True)
class Household:
    search: Search
    marks: Mapping[str, Mark]  # by listing, for each home that they have touched
    answers: Mapping[str, Event]  # the latest to each yearning
    wrong: Mapping[str, int]  # each belief that they called wrong, and the event that did
    retracted: frozenset[int]  # events
    joined: Mapping[str, str]  # a home added by hand, and the market's listing for it
    people: Sequence[str]  # those who have given a name

    def mark(self, listing: str) -> Mark:
        return self.marks.get(listing) or Mark()

    @property
    def verdicts(self) -> list[Vote]:
        """Each person's standing verdict on each home, oldest first."""
        votes = (vote for mark in self.marks.values() for vote in mark.verdicts)
        return sorted(votes, key=lambda vote: vote.event)

    @property
    def judged_together(self) -> dict[str, list[Vote]]:
        """The verdicts on each home that more than one person has judged under their name."""
        named = {
            listing: [vote for vote in mark.verdicts if vote.person != HOUSEHOLD]
            for listing, mark in self.marks.items()
        }
        return {listing: votes for listing, votes in named.items() if len(votes) > 1}


def reading(brain: Brain) -> Draft:
    """Make a draft that is only for reading a brain outside any run."""
    return Draft(brain, run="", at="")


async def load(brain: Brain) -> Household:
    return await current(reading(brain))


async def current(draft: Draft) -> Household:
    """Add up the household as this draft would leave it."""
    statements, retracted = await _statements(draft)
    types = json.dumps([*signals.ABOUT_A_HOME, "say"])
    rows = await draft.brain.db.query(_ACTS_ON_HOMES, (types, json.dumps(sorted(retracted))))
    # Most taps have the same few details.
    details = {
        data: from_json(SignalDetails, json.loads(data)) for data in {row["data"] for row in rows}
    }
    on_homes = [
        Act(row["id"], row["at"], row["type"], row["subject"], details[row["data"]]) for row in rows
    ]
    acts = _in_order([*on_homes, *statements])
    joined = {
        act.listing: act.details.words
        for act in statements
        if act.type == understood.JOINED and act.listing and act.details.words
    }

    spellings = {HOUSEHOLD: HOUSEHOLD}
    marks: dict[str, Mark] = {}
    for act in acts:
        name = act.details.by or HOUSEHOLD
        person = spellings.setdefault(name.casefold(), name)
        if act.listing and act.type != understood.JOINED:
            listing = joined.get(act.listing, act.listing)
            marks.setdefault(listing, Mark()).record(act, listing, person)

    answers = {
        event.read(SignalDetails).yearning or "": event
        for event in await events.latest(draft.brain, ANSWERS_READ, ["answer"])
        if event.id not in retracted
    }
    return Household(
        search=_search(statements),
        marks=marks,
        answers=answers,
        wrong={act.details.belief: act.event for act in statements if act.details.belief},
        retracted=retracted,
        joined=joined,
        people=[name for name in spellings.values() if name != HOUSEHOLD],
    )


async def search(draft: Draft, without: int | None = None) -> Search:
    """Add up their search alone, which is much less work than the whole household.

    What was made of the event `without` is left out, so that "stretch by 50k" can be read twice.
    """
    statements, _ = await _statements(draft)
    return _search([act for act in statements if act.event != without])


async def retracted(draft: Draft) -> frozenset[int]:
    """List the events that they have taken back."""
    _, taken_back = await _statements(draft)
    return taken_back


async def last_change(draft: Draft, before: int) -> int | None:
    """Find the latest standing event before this one that changed their search or moved a home.

    Their taps on homes are not counted, since each has its own way to be taken back.
    """
    statements, _ = await _statements(draft)
    types = (CHANGE, "save", "unsave", "stage", "dismiss")
    changes = [act.event for act in statements if act.type in types and act.event < before]
    return max(changes, default=None)


async def _statements(draft: Draft) -> tuple[list[Act], frozenset[int]]:
    """Read every standing act but their own on homes, and which events were taken back."""
    logged = [
        Act(event.id, event.at, event.type, None, event.read(SignalDetails))
        for event in await events.every(draft.brain, [CHANGE, "retract", "wrong"])
    ]
    acts = _in_order([*logged, *await understood.acts(draft)])
    retracted = set[int]()
    for act in reversed(acts):  # a retraction that was itself taken back does nothing
        if act.details.retracts and act.event not in retracted:
            retracted.add(act.details.retracts)
    return [act for act in acts if act.event not in retracted], frozenset(retracted)


def _in_order(acts: Iterable[Act]) -> list[Act]:
    return sorted(acts, key=lambda act: act.event)


def _search(statements: Sequence[Act]) -> Search:
    found = Search()
    for act in statements:
        if act.details.change:
            found = found.after(act.details.change, act.event)
        elif act.details.limits:
            found = found.after(limits.from_limits(act.details.limits), act.event)
    return found
