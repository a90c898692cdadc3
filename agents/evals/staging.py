"""The `stage` job: a scenario's steps happen to an agent, as its own sources and buyer would bring them."""

from collections.abc import AsyncIterator, Sequence
from dataclasses import asdict

from agents.advisor import signals
from agents.board import phrases
from agents.evals.scenario import Claimed, Corrected, Found, Listed, Reported, Said, Step
from agents.market import ingest, pages
from agents.market.intake.delivery import Delivery
from agents.market.intake.storing import Receipt
from agents.market.tables import STORIES
from agents.runtime import jobs, reading
from agents.runtime.context import Context
from brain import events
from brain.draft import Draft
from brain.events import Event
from brain.wiki import claims
from brain.wiki.page import slug
from connectors.records import Harvest, Listing, Story

AREA = "Riverside"
PAPER = "The Valley Courier"


def address(home: int) -> str:
    return f"{home + 10} Orchard Rd"


def home_page(home: int) -> str:
    return f"wiki/listing/{phrases.home_slug(f'h{home}', address(home))}.md"


async def stage(ctx: Context, steps: Sequence[Step], *, as_read: bool) -> AsyncIterator[Draft]:
    for number, step in enumerate(steps):
        draft = ctx.draft()
        key = f"{ctx.run}:{number}"
        match step:
            case Listed():
                delivery = Delivery(_harvest(step), "sweep", "scenario", "plain", partial=True)
                async for listed in ingest.take_in(ctx, delivery, Receipt()):
                    yield listed
            case Found(text, home):
                about = {"page": home_page(home)}
                draft.log(
                    Event(
                        key, ctx.at, "fact", "source", f"{address(home)}: {text}", f"h{home}", about
                    )
                )
            case Reported(title, text):
                path = f"wiki/news/{slug(title)}.md"
                row = asdict(Story(key, title, None, PAPER, text=text)) | {
                    "page": path,
                    "published_on": str(ctx.today),
                }
                draft.put(STORIES, row)
                draft.write(path, pages.story(None, row))
                draft.log(
                    Event(
                        key,
                        ctx.at,
                        "story",
                        "source",
                        f"{PAPER}: {title}. {text}",
                        key,
                        {"page": path},
                    )
                )
            case Corrected(text):
                draft.log(Event(key, ctx.at, reading.CORRECTION, jobs.OPERATOR, text))
            case Said(text):
                draft.log(signals.to_event(signals.Signal("say", text=text), ctx.at, None, None))
            case Claimed(path, text):
                (cited,) = await events.latest(ctx.brain, 1, ctx.kind.reading)
                page = (await draft.pages([path]))[path]
                draft.write(path, page.with_claim(claims.claim(text, [cited.id])))
        yield draft
    if as_read:
        draft = ctx.draft()
        for last in await events.latest(ctx.brain, 1):
            draft.set_state(reading.CURSOR, asdict(reading.Cursor(at=last.id)))
        yield draft


def _harvest(step: Listed) -> Harvest:
    home = Listing(
        key=f"h{step.home}",
        status="for_sale",
        address=address(step.home),
        area=AREA,
        type="house",
        ask=step.ask,
        beds=3,
        baths=2,
        sqft=1700,
        description=step.description,
    )
    return Harvest(listings=(home,))
