"""What an advisor publishes, to its own household alone. It is rendered from pages."""

from collections.abc import Sequence

from agents.advisor import pages, questions, signals
from agents.advisor.signals import Mark
from agents.advisor.tables import CARDS
from agents.board.board import Body
from agents.runtime.context import Context
from brain import events, yearnings
from brain.draft import Draft
from brain.events import Event
from brain.wiki import claims, files
from brain.wiki.text import as_text

MESSAGE = "message"
READ = "read"
BRIEF = "brief"
LEARNING = "learning"
BRIEF_PAGE = "wiki/profile/brief.md"


async def republish(draft: Draft) -> None:
    """Queue the project read and the learning panel, if this draft changes what they show."""
    if any(
        change.key == pages.PROFILE or change.table is yearnings.YEARNINGS
        for change in await draft.changes()
    ):
        draft.publish(READ)
        draft.publish(LEARNING)


def reaction(mark: Mark | None) -> Body:
    mark = mark or Mark()
    return {
        "reaction": mark.thumb or ("save" if mark.saved else None),
        "saved": mark.saved,
        "zeroed": mark.zeroed,
    }


async def cards(ctx: Context, keys: Sequence[str]) -> dict[str, Body]:
    rows = {
        key: row
        for key, row in (await CARDS.load(ctx.brain.db, keys)).items()
        if row["state"] == "live"
    }
    written = await files.pages(ctx.brain, (row["page"] for row in rows.values()))
    marks = await signals.marks(ctx.brain)
    known = {y.key: y for y in await yearnings.stored(ctx.brain)}
    bodies = {}
    for key, row in rows.items():
        home = pages.entry_of(row)
        facts = written[row["page"]].facts
        asked = known.get(row["yearning"]) or next(iter(known.values()))
        bodies[key] = {
            "listing": key,
            "title": home.title,
            "url": home.url,
            "ask": home.ask,
            "area": home.area,
            "page": row["page"],
            "brought_at": row["brought_at"],
            "chance": row["chance"],
            "simulated": home.simulated,
            "body": as_text(
                "\n\n".join(
                    [home.title, *(facts[name] for name in pages.CARD_BLOCKS if name in facts)]
                )
            ),
            "yearning": asked.key,
            "question": questions.of(asked).text,
            "choices": list(questions.of(asked).choices),
            **reaction(marks.get(key)),
        }
    return bodies


def message(event: Event) -> Body:
    return {
        "event": event.id,
        "at": event.at,
        "from": "advisor" if event.origin == events.OWN else "buyer",
        "text": event.text,
    }


async def messages(ctx: Context, keys: Sequence[str]) -> dict[str, Body]:
    return {key: message(event) for key, event in (await events.by_key(ctx.brain, keys)).items()}


async def read(ctx: Context, keys: Sequence[str]) -> dict[str, Body]:
    """The profile's facts and its cited claims. An operator's own notes there are not the household's to read."""
    page = (await files.pages(ctx.brain, [pages.PROFILE]))[pages.PROFILE]
    facts = [text for name, text in page.facts.items() if name != "words"]
    return {
        "": {
            "text": as_text("\n\n".join([*facts, "\n".join(claims.claims_in(page.prose))])).strip()
        }
    }


async def brief(ctx: Context, keys: Sequence[str]) -> dict[str, Body]:
    page = (await files.pages(ctx.brain, [BRIEF_PAGE])).get(BRIEF_PAGE)
    return {"": {"text": as_text(page.facts.get("written") or page.facts["brief"])}} if page else {}


async def learning(ctx: Context, keys: Sequence[str]) -> dict[str, Body]:
    """Without the questions that an operator added for their own use."""
    shown = [y for y in await yearnings.stored(ctx.brain) if y.source != "operator"]
    items = [
        {
            "key": y.key,
            "prompt": questions.of(y).text,
            "confidence": y.confidence,
            "answer": y.answer,
        }
        for y in shown
    ]
    return {"": {"items": items}}


async def card_keys(ctx: Context) -> list[str]:
    return [row["listing"] for row in await CARDS.where(ctx.brain.db) if row["state"] == "live"]


async def message_keys(ctx: Context) -> list[str]:
    said = await events.every(ctx.brain, [*signals.TYPES, "reply"])
    return [event.key for event in said if event.words or event.key.startswith("reply")]
