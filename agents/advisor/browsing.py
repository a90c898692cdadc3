"""What a household, or its operator, may read: homes, the shortlist, the search and the news."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Unpack

from agents.advisor import knowledge, messages
from agents.advisor.display import board, views
from agents.advisor.homes import news as news_items
from agents.advisor.homes import spreadsheet
from agents.advisor.homes.news import News
from agents.advisor.household import addresses, limits, matching
from agents.advisor.household.limits import Texts, Wishes
from agents.advisor.household.votes import Mark
from agents.advisor.results import (
    CriterionCount,
    HomeDetails,
    HomeInFull,
    HomeSummary,
    Message,
    SearchSummary,
)
from agents.advisor.situation import Situation
from agents.board import criteria, fields, financing, inventory
from agents.board.criteria import Criterion
from agents.board.entry import Entry
from agents.board.fields import Field, Viewpoint
from agents.board.inventory import Inventory
from agents.errors import BadInput
from agents.fleet import board_request, registry
from agents.fleet.action import Caller, Role, action
from agents.runtime.agent import Agent

MAX_COMPARED = 12


@dataclass(frozen=True, kw_only=True)
class Query:
    where: Texts | None = None  # criteria, on top of an advisor's musts
    sort: str | None = None  # a field; by default best first, or the newest first for a market
    desc: bool = False
    limit: int | None = None
    offset: int = 0


@dataclass(frozen=True)
class Found:
    homes: tuple[HomeSummary, ...]
    total: int  # before `limit` and `offset`
    warnings: tuple[str, ...]  # such as an area that the market lacks
    may_be_gone: int = 0  # of the total


@dataclass(frozen=True)
class Listing:
    """Homes as the market gives them, with what it takes to read their fields."""

    homes: Sequence[Entry]
    total: int
    viewpoint: Viewpoint
    marks: Mapping[str, Mark]
    warnings: Sequence[str]
    may_be_gone: int


def filters(where: Texts | None, viewpoint: Viewpoint) -> list[Criterion]:
    texts = limits.listed(where)
    if len(texts) > limits.MAX_CRITERIA:
        raise BadInput(f"Give {limits.MAX_CRITERIA} criteria at most.")
    found = [criteria.parse(text) for text in texts]
    for criterion in found:
        fields.known_field(criterion.field, viewpoint)
    return found


def by_field(homes: Sequence[Entry], field: Field, viewpoint: Viewpoint, desc: bool) -> list[Entry]:
    """Sort by a field. Homes that do not state it come last, either way."""
    values = [field.read(home, viewpoint) for home in homes]
    stated = [(value, row) for row, value in enumerate(values) if value is not None]
    stated.sort(key=lambda pair: pair[0], reverse=desc)
    unstated = [home for home, value in zip(homes, values, strict=True) if value is None]
    return [*(homes[row] for _, row in stated), *unstated]


async def best_first(now: Situation, homes: Sequence[Entry]) -> list[Entry]:
    """Order homes by the household's taste, with the doubtful and the ruled out at the end."""
    ruled_out = {listing for listing, mark in now.household.marks.items() if mark.ruled_out}
    # Until they have reacted, every home ties, and the newest are the ones worth a look.
    newest_first = sorted(homes, key=lambda home: home.listed_on or "", reverse=True)
    ranked = (await knowledge.of(now)).best_first(newest_first)
    return sorted(
        ranked,
        key=lambda home: (
            home.listing in ruled_out,
            home.status != "for_sale" or bool(home.missing_from),
        ),
    )


async def _list(caller: Caller, agent: Agent, query: Query) -> Listing:
    if query.offset < 0 or (query.limit or 0) < 0:
        raise BadInput("A limit or an offset cannot be negative.")
    request = await board_request.for_agent(caller.fleet, agent)
    if agent.kind != "advisor":
        market = await inventory.load(request.board, agent.id, request.now.date())
        viewpoint = Viewpoint(request.now.date(), market_rate=market.mortgage_rate)
        return await _select(query, market, viewpoint, None)
    async with board.opened(request) as now:
        return await _select(query, now.market, now.viewpoint, now)


async def _select(
    query: Query, market: Inventory, viewpoint: Viewpoint, now: Situation | None
) -> Listing:
    musts = now.household.search.musts if now else []
    extra = filters(query.where, viewpoint)
    homes = criteria.keep(market.meeting(musts, viewpoint), extra, viewpoint)
    if query.sort:
        homes = by_field(homes, fields.known_field(query.sort, viewpoint), viewpoint, query.desc)
    elif now:
        homes = (await best_first(now, homes))[:: -1 if query.desc else 1]
    else:
        homes = by_field(homes, fields.FIELDS["days_listed"], viewpoint, query.desc)
    end = None if query.limit is None else query.offset + query.limit
    marks = now.household.marks if now else {}
    warnings = matching.problems([*musts, *extra], market, viewpoint, any_left=bool(homes))
    doubtful = matching.may_be_gone(homes)
    return Listing(homes[query.offset : end], len(homes), viewpoint, marks, warnings, doubtful)


@action(Role.VIEWER, buyer=True)
async def homes(caller: Caller, agent: Agent, query: Query) -> Found:
    """List a market's homes for sale, or those that meet an advisor's musts, best first."""
    found = await _list(caller, agent, query)
    rows = (
        views.summary(one, found.viewpoint, found.marks.get(one.listing)) for one in found.homes
    )
    return Found(tuple(rows), found.total, tuple(found.warnings), found.may_be_gone)


@action(Role.VIEWER, buyer=True)
async def entries(caller: Caller, agent: Agent, query: Query) -> Listing:
    """List the same homes as `homes`, for a table that sorts and filters them by any field."""
    return await _list(caller, agent, query)


@action(Role.VIEWER, buyer=True)
async def homes_csv(caller: Caller, agent: Agent, query: Query) -> str:
    found = await _list(caller, agent, query)
    return spreadsheet.write(found.homes, found.viewpoint)


@action(Role.VIEWER, kind="advisor", buyer=True)
async def shortlist(caller: Caller, agent: Agent) -> list[HomeDetails]:
    async with board.opened(await board_request.for_agent(caller.fleet, agent)) as now:
        return await views.details(now, await now.shortlist())


@action(Role.VIEWER, kind="advisor", buyer=True)
async def shortlist_csv(caller: Caller, agent: Agent) -> str:
    async with board.opened(await board_request.for_agent(caller.fleet, agent)) as now:
        return spreadsheet.write(await now.shortlist(), now.viewpoint, now.household.marks)


@action(Role.VIEWER, kind="advisor", buyer=True)
async def compare(caller: Caller, agent: Agent, listings: Sequence[str]) -> list[HomeDetails]:
    """Set homes side by side. With none named, those on the shortlist that are in play."""
    if len(listings) > MAX_COMPARED:
        raise BadInput(f"Compare {MAX_COMPARED} homes at a time at most.")
    async with board.opened(await board_request.for_agent(caller.fleet, agent)) as now:
        found = [await now.find(name) for name in listings]
        if not found:
            saved = await now.shortlist()
            found = [one for one in saved if not now.household.mark(one.listing).ruled_out]
            found = [one for one in found if one.status != "sold"] or found
        distinct = {one.listing: one for one in found[:MAX_COMPARED]}
        return await views.details(now, list(distinct.values()))


@action(Role.VIEWER, kind="advisor", buyer=True)
async def home(caller: Caller, agent: Agent, listing: str) -> HomeInFull:
    """Give all that is known of one home, by its id, address or link. This is not a `view`."""
    async with board.opened(await board_request.for_agent(caller.fleet, agent)) as now:
        return await views.in_full(now, await now.find(listing))


async def with_places(caller: Caller, agent: Agent, market: Inventory, wishes: Wishes) -> Inventory:
    """Have the geocoder, if it is on, look up the addresses among these wishes."""
    if not (wheres := limits.addresses_in(wishes)):
        return market
    parent = await registry.get(caller.fleet, agent.parent or "")
    return await addresses.looked_up(market, wheres, caller.fleet.config, parent)


@action(Role.VIEWER, kind="advisor", buyer=True)
async def search(caller: Caller, agent: Agent, **preview: Unpack[Wishes]) -> SearchSummary:
    """Give the search and how many homes it keeps, as it is or as a change would leave it."""
    async with board.opened(await board_request.for_agent(caller.fleet, agent)) as now:
        market = now.market
        wanted = now.household.search
    located = await with_places(caller, agent, market, preview)
    wanted = wanted.after(limits.read(preview, wanted, located))
    viewpoint = wanted.viewpoint(now.viewpoint.today, market.mortgage_rate)

    def counted(criterion: Criterion) -> CriterionCount:
        kept = market.meeting([criterion], viewpoint)
        meets = criteria.checker(criterion, viewpoint)
        return CriterionCount(
            field=criterion.field,
            op=criterion.op,
            value=criterion.value,
            must=criterion.must,
            homes=len(kept),
            not_stated=sum(meets(one) is None for one in kept),
            criterion=str(criterion),
            text=criteria.describe(criterion),
            event=wanted.events[criterion],
        )

    left = matching.matches(wanted, market, viewpoint)
    return SearchSummary(
        criteria=tuple(map(counted, wanted.criteria)),
        places=wanted.places,
        financing=wanted.financing,
        terms=tuple(financing.terms(wanted.financing, market.mortgage_rate)),
        homes=len(left),
        may_be_gone=matching.may_be_gone(left),
        warnings=tuple(matching.warnings(wanted, market, viewpoint)),
    )


@action(Role.VIEWER, kind="advisor", buyer=True)
async def news(caller: Caller, agent: Agent, after: int = 0) -> list[News]:
    """List a household's news after an event, oldest first, some hundreds at a time."""
    async with (await board_request.for_agent(caller.fleet, agent)).open_brain() as brain:
        return await news_items.after(brain, after)


@action(Role.VIEWER, kind="advisor")
async def waiting(caller: Caller, agent: Agent) -> Message | None:
    """Give the message that waits for the operator's reply, if any does."""
    async with (await board_request.for_agent(caller.fleet, agent)).open_brain() as brain:
        return await messages.waiting_for_person(brain)
