"""What a screen needs around a household's homes: the time, the market, choices and receipts."""

from dataclasses import dataclass
from datetime import datetime

from agents.advisor import situation
from agents.advisor.display import board, views
from agents.advisor.household import matching, signals
from agents.advisor.household.signals import SignalDetails
from agents.advisor.intake import MAX_LISTING_CHARS
from agents.advisor.results import HomeSummary
from agents.board import criteria, fields, lookup, read
from agents.board.read import Read
from agents.errors import BadInput
from agents.fleet import board_request
from agents.fleet.action import Caller, Role, action
from agents.runtime.agent import Agent
from brain import events, history
from brain.wiki.text import one_line

MAX_CANDIDATES = 12
# The fields that are offered as reasons for a pass, each as a person would name it.
_REASONS = {
    "ask": "Price",
    "area": "Neighborhood",
    "sqft": "Size",
    "beds": "Bedrooms",
    "baths": "Bathrooms",
    "type": "Type of home",
    "year_built": "Age",
    "condition": "Condition",
    "acres": "Lot",
    "hoa": "HOA fee",
}


@dataclass(frozen=True)
class Moment:
    now: datetime  # in the household's time zone
    version: str  # differs after anything that the household or its advisor does
    awaits_reply: bool  # the advisor has yet to answer something that they said


@dataclass(frozen=True)
class Choices:
    """What a form can offer."""

    areas: tuple[str, ...]  # of the homes for sale
    types: tuple[str, ...]
    places: tuple[str, ...]  # the household's
    musts: tuple[str, ...]  # in words


@dataclass(frozen=True)
class Reason:
    field: str
    label: str
    given: bool


@dataclass(frozen=True)
class Receipt:
    """Something that a household did, and can still take back."""

    event: int
    type: str  # a signal's, or `limits`
    text: str
    home: HomeSummary | None
    reasons: tuple[Reason, ...]  # for a pass: each that could be given
    homes: int | None  # for a change to the search: how many homes meet the musts now


@action(Role.VIEWER, kind="advisor", buyer=True)
async def moment(caller: Caller, agent: Agent) -> Moment:
    """Give the household's time, and a version that is cheap enough to poll."""
    request = await board_request.for_agent(caller.fleet, agent)
    async with request.open_brain() as brain:
        last_commit, last_event, _ = await history.edition(brain)
        answered = await brain.state(signals.REACT_CURSOR, 0)
        awaits_reply = await events.count_after(brain, answered, ["say"]) > 0
    version = f"{last_event}.{last_commit}.{request.paused:d}"
    return Moment(situation.local_time(request.now, agent, request.config), version, awaits_reply)


@action(Role.VIEWER, kind="advisor", buyer=True)
async def market_read(caller: Caller, agent: Agent) -> Read | None:
    """Give the read of this household's market, which is all that a buyer may see of it."""
    assert agent.parent
    return await read.published(await caller.fleet.board(), agent.parent)


@action(Role.VIEWER, kind="advisor", buyer=True)
async def choices(caller: Caller, agent: Agent) -> Choices:
    async with board.opened(await board_request.for_agent(caller.fleet, agent)) as now:
        homes = now.market.on_offer
        search = now.household.search
    return Choices(
        areas=tuple(sorted({home.area for home in homes if home.area}, key=str.casefold)),
        types=tuple(sorted({home.type for home in homes if home.type})),
        places=tuple(place.name for place in search.places),
        musts=tuple(map(criteria.describe, search.musts)),
    )


@action(Role.VIEWER, kind="advisor", buyer=True)
async def candidates(caller: Caller, agent: Agent, name: str) -> list[HomeSummary]:
    """List the homes that an id, address or link could mean. Unlike `home`, it refuses none."""
    if len(name) > MAX_LISTING_CHARS:
        raise BadInput(f"An address or a link has {MAX_LISTING_CHARS:,} characters at most.")
    if not (name := one_line(name)):
        return []
    async with board.opened(await board_request.for_agent(caller.fleet, agent)) as now:
        known = await now.known_homes(name)
    found = [home for home in known if home.listing == name] or lookup.candidates(name, known)
    return [
        views.summary(home, now.viewpoint, now.household.mark(home.listing))
        for home in found[:MAX_CANDIDATES]
    ]


@action(Role.VIEWER, kind="advisor", buyer=True)
async def receipt(caller: Caller, agent: Agent, id: int) -> Receipt | None:
    """Describe one of the household's own events, unless it has been taken back."""
    async with board.opened(await board_request.for_agent(caller.fleet, agent)) as now:
        event = (await events.by_id(now.draft.brain, [id])).get(id)
        if not event or event.origin != signals.BUYER or id in now.household.retracted:
            return None
        listing = event.subject or ""
        home = (await now.homes([listing])).get(listing) if listing else None

    given = event.read(SignalDetails).reasons or ()
    offered = _REASONS | {
        fields.MILES + place.name: f"Far from {place.name}" for place in now.viewpoint.places
    }
    reasons = [Reason(name, label, name in given) for name, label in offered.items()]
    matches = None
    if event.type == signals.CHANGE:
        matches = len(matching.matches(now.household.search, now.market, now.viewpoint))
    return Receipt(
        event=id,
        type=event.type,
        text=event.text,
        home=views.summary(home, now.viewpoint, now.household.mark(listing)) if home else None,
        reasons=tuple(reasons) if event.type == "down" else (),
        homes=matches,
    )
