"""Making a scenario's steps happen to an agent, as its own sources and household would."""

from collections.abc import AsyncIterator, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import date, timedelta
from types import NoneType

from agents.advisor import actions
from agents.advisor.household.signals import Signal
from agents.board import phrases
from agents.evals.scenario import (
    Claimed,
    Corrected,
    Found,
    Listed,
    Reported,
    Said,
    Sold,
    Step,
    Tapped,
)
from agents.fleet import submit
from agents.fleet.action import Caller
from agents.market import ingest, pages
from agents.market.intake.delivery import Delivery
from agents.market.intake.storing import Receipt
from agents.market.tables import STORIES
from agents.runtime import jobs, reading
from agents.runtime.agent import Agent
from agents.runtime.context import Context
from agents.runtime.kind import Job
from brain import events
from brain.draft import Draft
from brain.events import Event
from brain.serialize import from_json, to_stored
from brain.wiki import claims
from brain.wiki.page import slug
from connectors.records import Harvest, Listing, Sale, Story

AREA = "Riverside"
PAPER = "The Valley Courier"
SALES = 40
_STEPS = {step.__name__: step for step in (Listed, Sold, Found, Reported, Corrected, Claimed)}


@dataclass(frozen=True)
class _Staged:
    step: str
    fields: dict[str, object]


@dataclass(frozen=True)
class Nothing:
    """The arguments of a job that takes none."""


def address(home: int) -> str:
    return f"{home + 10} Orchard Rd"


def home_page(home: int) -> str:
    return f"wiki/listing/{phrases.home_slug(f'h{home}', address(home))}.md"


async def happen(caller: Caller, agent: Agent, steps: Sequence[Step]) -> None:
    for step in steps:
        match step:
            case Said(text):
                await actions.send(caller, agent.id, [Signal("say", text=text)])
            case Tapped(signal, home, words):
                await actions.send(caller, agent.id, [Signal(signal, address(home), words)])
            case _:
                await submit.do(
                    caller, agent, _STAGE, _Staged(type(step).__name__, to_stored(step))
                )


async def mark_as_read(caller: Caller, agent: Agent) -> None:
    """Move the model's cursor past all that has happened so far."""
    await submit.do(caller, agent, _MARK_AS_READ, Nothing())


async def _stage(ctx: Context, staged: _Staged) -> AsyncIterator[Draft]:
    step: object = from_json(_STEPS[staged.step], staged.fields)
    draft = ctx.draft()

    def log(type: str, text: str, subject: str, page: str) -> None:
        data = events.details(events.Details(page=page))
        draft.log(Event(ctx.run, ctx.at, type, "source", text, subject, data))

    match step:
        case Listed() | Sold():
            harvest = _listing(step) if isinstance(step, Listed) else _sales(step, ctx.today)
            delivery = Delivery(harvest, "sweep", "scenario", "plain", partial=True)
            async for stored in ingest.take_in(ctx, delivery, Receipt()):
                yield stored
        case Found(text, home):
            log("fact", f"{address(home)}: {text}", f"h{home}", home_page(home))
        case Reported(title, text):
            path = f"wiki/news/{slug(title)}.md"
            row = asdict(Story(ctx.run, title, None, PAPER, text=text))
            row |= {"page": path, "published_on": str(ctx.today)}
            draft.put(STORIES, row)
            draft.write(path, pages.story(None, row))
            log("story", f"{PAPER}: {title}. {text}", ctx.run, path)
        case Corrected(text):
            draft.log(Event(ctx.run, ctx.at, reading.CORRECTION, jobs.OPERATOR, text))
        case Claimed(path, text):
            (cited,) = await events.latest(ctx.brain, 1, ctx.kind.reading)
            page = (await draft.pages([path]))[path]
            draft.write(path, page.with_claim(claims.claim(text, [cited.id])))
    yield draft


async def _mark_as_read(ctx: Context, _: Nothing) -> AsyncIterator[Draft]:
    draft = ctx.draft()
    for last in await events.latest(ctx.brain, 1):
        draft.set_state(reading.CURSOR, asdict(reading.Cursor(at=last.id)))
    yield draft


def _house(number: int, sqft: int) -> Listing:
    return Listing(
        key=f"h{number}",
        status="for_sale",
        address=address(number),
        area=AREA,
        type="house",
        beds=3,
        baths=2,
        sqft=sqft,
        lat=40 + number % 7 / 1000,
        lon=-100 + number % 5 / 1000,
    )


def _listing(step: Listed) -> Harvest:
    home = _house(step.home, step.sqft)
    return Harvest(
        listings=(replace(home, ask=step.ask, hoa=step.hoa, description=step.description),)
    )


def _sales(step: Sold, today: date) -> Harvest:
    listings = []
    sales = []
    for number in range(SALES):
        sqft = 1400 + number * 37 % 700
        luck = 1 + (number * 7 % 11 - 5) / 100
        home = replace(_house(100 + number, sqft), status="sold")
        price = int(round(sqft * step.per_sqft * luck, -3))
        listings.append(home)
        sales.append(Sale(home.key, today - timedelta(5 + 8 * number), price))
    return Harvest(listings=tuple(listings), sales=tuple(sales))


_STAGE = Job("stage", _Staged, NoneType, _stage)
_MARK_AS_READ = Job("mark_as_read", Nothing, NoneType, _mark_as_read)
JOBS = (_STAGE, _MARK_AS_READ)
