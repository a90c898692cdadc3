"""What a household, or its operator, may tell an advisor. `browsing` has what they may read."""

from collections.abc import Sequence
from typing import Unpack

from agents.advisor import browsing, intake, messages, own_homes
from agents.advisor.display import board, views
from agents.advisor.display.board import AdvisorBoard
from agents.advisor.household import limits, matching, signals
from agents.advisor.household.limits import Wishes
from agents.advisor.household.signals import Signal
from agents.advisor.own_homes import OwnHome
from agents.advisor.results import HomeDetails, Message, SearchChanged
from agents.board import attention
from agents.errors import BadInput
from agents.fleet import board_request, queue, submit
from agents.fleet.action import Caller, Role, action
from agents.fleet.actions import adding
from agents.fleet.status import Status
from agents.runtime.agent import Agent
from brain import events
from brain.events import Event


async def _accept(caller: Caller, agent: Agent, found: Sequence[Event]) -> int:
    """Log a household's events, and tell its market which homes have attention."""
    assert agent.parent
    fleet = caller.fleet
    accepted = await submit.signal(caller, agent, found, "react") if found else 0
    looked_at = {e.subject: e.day for e in found if e.subject and signals.draws_attention(e)}
    if looked_at:
        await attention.give(await fleet.board(), agent.parent, looked_at)
        await queue.request(fleet, agent.parent, "drain", "attention")
    return accepted


async def _react(caller: Caller, agent: Agent) -> None:
    await submit.wait(caller, await submit.beat(caller, agent, "react"))


async def _logged(caller: Caller, agent: Agent, key: str) -> Event | None:
    async with (await board_request.for_agent(caller.fleet, agent)).open_brain() as brain:
        return (await events.by_key(brain, [key])).get(key)


async def _accept_change(
    caller: Caller, agent: Agent, key: str, by: str | None, wishes: Wishes
) -> Event:
    async with board.opened(await board_request.for_agent(caller.fleet, agent)) as now:
        search = now.household.search
        market = now.market
    change = limits.read(wishes, search, await browsing.with_places(caller, agent, market, wishes))
    if not change:
        raise BadInput(
            "Give something to change: a limit such as --budget, a --must, a --prefer, "
            "a --drop, a --place, --down or --rate."
        )
    event = signals.change_event(key, caller.fleet.now(), change, intake.checked_name(by))
    await submit.moment(caller.fleet, agent)
    await _accept(caller, agent, [event])
    logged = await _logged(caller, agent, key)
    assert logged
    return logged


@action(Role.OPERATOR, kind="advisor", buyer=True)
async def change_search(
    caller: Caller, agent: Agent, id: str, *, by: str | None = None, **wishes: Unpack[Wishes]
) -> int:
    """As `set_limits`, without waiting for the advisor. One `id` counts once. Returns its event."""
    key = f"limits:{id}"
    event = await _logged(caller, agent, key)
    return (event or await _accept_change(caller, agent, key, by, wishes)).id


@action(Role.OPERATOR, kind="advisor", buyer=True)
async def set_limits(
    caller: Caller, agent: Agent, *, by: str | None = None, **wishes: Unpack[Wishes]
) -> SearchChanged:
    """Change a search. Cards that break a new must come down, unless the household follows them."""
    event = await _accept_change(caller, agent, f"limits:{queue.new_key()}", by, wishes)
    await _react(caller, agent)
    request = await board_request.for_agent(caller.fleet, agent)
    async with board.opened(request) as now:
        wanted = now.household.search
        return SearchChanged(
            limits=event.text,
            event=event.id,
            homes=len(matching.matches(wanted, now.market, now.viewpoint)),
            warnings=tuple(matching.cautions(wanted, now.market, now.viewpoint)),
        )


async def _to_events(caller: Caller, agent: Agent, sent: Sequence[Signal]) -> list[Event]:
    async with board.opened(
        await board_request.for_agent(caller.fleet, agent), intake.homes_named(sent)
    ) as now:
        return await intake.to_events(now, sent)


@action(Role.VIEWER, kind="advisor", buyer=True)
async def check_signals(caller: Caller, agent: Agent, sent: Sequence[Signal]) -> None:
    await _to_events(caller, agent, sent)


@action(Role.OPERATOR, kind="advisor", buyer=True)
async def send(caller: Caller, agent: Agent, sent: Sequence[Signal]) -> int:
    """Accept all of these or none, for `react` to answer. Returns how many were new."""
    return await _accept(caller, agent, await _to_events(caller, agent, sent))


@action(Role.OPERATOR, kind="advisor", buyer=True)
async def send_one(
    caller: Caller, agent: Agent, signal: Signal, *, replacing: int | None = None
) -> int:
    """Accept a signal, in place of an earlier event if one is given. Returns its own event."""
    sent = [signal]
    if replacing:
        sent.insert(0, Signal("retract", id=f"replaced:{replacing}", by=signal.by, event=replacing))
    found = await _to_events(caller, agent, sent)
    await _accept(caller, agent, found)
    logged = await _logged(caller, agent, found[-1].key)
    assert logged
    return logged.id


@action(Role.OPERATOR, kind="advisor", buyer=True)
async def view(caller: Caller, agent: Agent, listing: str, by: str | None = None) -> None:
    """Count a person's look at a home, once a day. Another look that day starts no run."""
    id = f"view:{caller.fleet.now()[:10]}:{by}:{listing}"
    (event,) = await _to_events(caller, agent, [Signal("view", listing, id=id, by=by)])
    if not await _logged(caller, agent, event.key):
        await _accept(caller, agent, [event])


@action(Role.OPERATOR, kind="advisor", buyer=True)
async def add_home(
    caller: Caller,
    agent: Agent,
    given: OwnHome,
    *,
    by: str | None = None,
    note: str | None = None,
    id: str | None = None,
) -> HomeDetails:
    """Save a home by its address. One that the market lacks is added, for this household alone."""
    request = await board_request.for_agent(caller.fleet, agent)
    async with board.opened(request) as now:
        home = await own_homes.entry(now, given)
    signal = Signal("save", text=signals.checked_text(note), id=id, by=intake.checked_name(by))
    await submit.moment(caller.fleet, agent)
    await _accept(caller, agent, [signals.to_event(signal, caller.fleet.now(), home, None)])
    await _react(caller, agent)
    async with board.opened(request) as now:
        (saved,) = await views.details(now, [await now.find(home.listing)])
        return saved


@action(Role.OPERATOR, kind="advisor")
async def reply(caller: Caller, agent: Agent, text: str) -> Message:
    """Write to a household as its operator. It is never evidence of their taste."""
    if not (words := signals.checked_text(text)):
        raise BadInput("A reply needs some text.")
    key = f"operator:{queue.new_key()}"
    event = Event(key, caller.fleet.now(), messages.FROM_OPERATOR, messages.OPERATOR, words)
    await _accept(caller, agent, [event])
    request = await board_request.for_agent(caller.fleet, agent)
    if not request.paused:  # its run tells the fleet that the household no longer waits
        await _react(caller, agent)
    async with request.open_brain() as brain:
        return messages.from_event((await events.by_key(brain, [key]))[key])


async def add_advisor(
    caller: Caller,
    name: str,
    market: str,
    *,
    tz: str | None = None,
    brain: str | None = None,
    adopt: str | None = None,
    simulated: bool = False,
    **options: adding.Given,
) -> Status:
    """Add an advisor, with the options that `birth.OPTIONS` lists."""
    options["market"] = market
    added = await adding.add(
        caller, f"advisor/{name}", options, tz=tz, brain=brain, adopt=adopt, simulated=simulated
    )
    return added.status


@action(Role.VIEWER, kind="advisor", buyer=True)
async def advisor_board(caller: Caller, agent: Agent) -> AdvisorBoard:
    return await board.show(await board_request.for_agent(caller.fleet, agent))
