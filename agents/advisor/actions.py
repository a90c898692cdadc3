"""What a caller may do to an advisor, and what its household may."""

import re
from collections.abc import Sequence
from datetime import timedelta

from agents.advisor import limits, pages, questions, signals
from agents.advisor.board import AdvisorBoard, show
from agents.advisor.signals import Signal
from agents.advisor.tables import CARDS, MIGRATIONS
from agents.board import attention, catalogue
from agents.clock import parse_time, real_now, stamp
from agents.errors import BadInput, NotFound
from agents.fleet import queue, submit
from agents.fleet.action import Caller, Role, action
from agents.fleet.actions import adding, boards
from agents.fleet.status import Status
from agents.runtime.agent import Agent
from brain import yearnings
from brain.events import Event
from brain.wiki.text import printable

MAX_SIGNALS = 100_000


@action(Role.OPERATOR, kind="advisor", buyer=True)
async def set_limits(
    caller: Caller,
    agent: Agent,
    *,
    budget: int | None = None,
    min_beds: float | None = None,
    min_acres: float | None = None,
    types: Sequence[str] | None = None,
    areas: Sequence[str] | None = None,
) -> str:
    """Change those that are given; zero or an empty list lifts one. Cards that break a new limit come down."""
    stated = limits.checked(
        {
            "budget": budget,
            "min_beds": min_beds,
            "min_acres": min_acres,
            "types": types,
            "areas": areas,
        }
    )
    if not stated:
        raise BadInput(
            "Give a limit to change: --budget, --min-beds, --min-acres, --type or --area."
        )
    await submit.moment(caller.fleet, agent)
    event = limits.event(f"limits:{queue.new_key()}", caller.fleet.now(), stated)
    await submit.signal(caller.fleet, agent, [event], "react")
    await submit.wait(caller, await submit.beat(caller, agent, "react"))
    return event.text


class BadSignal(BadInput):
    def __init__(self, position: int, error: BadInput) -> None:
        super().__init__(str(error))
        self.position = position  # in the list that was sent, from 0


async def _to_events(caller: Caller, agent: Agent, sent: Sequence[Signal]) -> list[Event]:
    fleet = caller.fleet
    names = {printable(signal.listing) for signal in sent if signal.listing}
    if len(sent) > MAX_SIGNALS:
        raise BadInput(f"Send {MAX_SIGNALS:,} signals at a time at most.")
    assert agent.parent
    async with fleet.brain(agent, MIGRATIONS) as brain:
        known = {yearning.key: yearning for yearning in await yearnings.stored(brain)}
        board = await fleet.board()
        today = fleet.clock.now().date()
        own = await CARDS.load(brain.db, names)
        homes = {key: pages.entry_of(card) for key, card in own.items()} | await catalogue.entries(
            board, agent.parent, today, names
        )
        if names - homes.keys():  # some are given by address or URL
            own = {card["listing"]: card for card in await CARDS.where(brain.db)}
            homes = {
                key: pages.entry_of(card) for key, card in own.items()
            } | await catalogue.entries(board, agent.parent, today)

    def convert(signal: Signal) -> Event:
        if signal.type not in signals.TYPES:
            raise BadInput(
                f"{signal.type[:40]!r} is not a type of signal. The types: {', '.join(signals.TYPES)}."
            )
        home = (
            (homes.get(signal.listing) or catalogue.find(signal.listing, homes.values()))
            if signal.listing
            else None
        )
        if signal.type in signals.ABOUT_A_HOME and not home:
            raise BadInput(f"{signal.type} needs a listing: its id, address or URL.")
        key = signal.yearning or (own.get(home.listing, {}).get("yearning") if home else None)
        if signal.yearning and key not in known:
            raise NotFound(
                f"There is no yearning {signal.yearning[:40]!r}. Those that exist: {', '.join(known)}."
            )
        if signal.type == "answer" and key not in known:
            raise BadInput("An answer needs its question: give the card's listing, or a yearning.")
        if not (text := signals.checked_text(signal.text)) and signal.type in ("say", "answer"):
            raise BadInput(f"{signal.type} needs some text.")
        if signal.type == "answer" and re.fullmatch("[0-9]", text):
            question = questions.of(known[key or ""])
            if not questions.choice(question, text):
                raise BadInput(
                    f"There is no choice {text}. That question has {len(question.choices)}."
                )
        at = stamp(parse_time(signal.at)) if signal.at else fleet.now()
        if at > stamp(real_now() + timedelta(minutes=5)):  # a sender's clock may be a little fast
            raise BadInput(f"The time {at} is in the future.")
        return signals.to_event(
            Signal(signal.type, text=text, id=signal.id), at, home, known.get(key or "")
        )

    found = []
    for position, signal in enumerate(sent):
        try:
            found.append(convert(signal))
        except BadInput as error:
            raise BadSignal(position, error) from None
    return found


@action(Role.VIEWER, kind="advisor", buyer=True)
async def check_signals(caller: Caller, agent: Agent, sent: Sequence[Signal]) -> None:
    await _to_events(caller, agent, sent)


@action(Role.OPERATOR, kind="advisor", buyer=True)
async def send(caller: Caller, agent: Agent, sent: Sequence[Signal]) -> int:
    """Accept all of these, or none. Returns how many were new. The advisor's `react` answers them."""
    fleet = caller.fleet
    found = await _to_events(caller, agent, sent)
    accepted = await submit.signal(fleet, agent, found, "react") if found else 0
    if looked_at := {
        event.subject: event.day
        for event in found
        if event.subject and event.type in signals.ATTENTION
    }:
        assert agent.parent
        await attention.give(await fleet.board(), agent.parent, looked_at)
        await fleet.db.batch(queue.join(agent.parent, "drain", "attention", queue.SIGNALLED))
    return accepted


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
    return await show(await boards.request(caller, agent))
