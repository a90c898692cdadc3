"""A model's reply to a household."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from agents.advisor import mentions, situation
from agents.advisor.chat import recollection, steering
from agents.advisor.homes import card_rows
from agents.advisor.household import signals, understood
from agents.advisor.household.signals import SignalDetails
from agents.advisor.situation import Situation
from agents.advisor.tools import confirming
from agents.advisor.wiki import pages
from agents.board import attention
from agents.board.entry import Entry
from agents.board.phrases import money
from agents.model import reasons
from agents.runtime import gated, prompting
from agents.runtime.context import Context
from agents.runtime.gate.acts import Deed
from agents.runtime.recall import Memory
from agents.runtime.toolbox import Toolbox
from brain import sessions
from brain.draft import Draft
from brain.events import Event
from brain.wiki.text import as_text, clip

HOMES_SHOWN = 2  # of those that their messages are about
CARDS_SHOWN = 30
EXCHANGE_CHARS = 1000
# The profile has these as they were before the latest message. The prompt gives them as they are.
_SHOWN_AFRESH = ("limits", "preferences", "places", "words")


@dataclass(frozen=True)
class Reply:
    draft: Draft  # what the model's tools changed
    text: str
    undo: int | None  # the event to retract, to take those changes back


async def write(ctx: Context, spoken: Sequence[Event], already_told: str = "") -> Reply | None:
    """Answer these words. `already_told` is what code has already done about them, and said."""
    ctx.no_model = reasons.absent(ctx.config)
    if ctx.no_model:
        return None
    draft = ctx.draft("model")
    now = await situation.of_run(ctx, draft)
    changed_by = set(now.household.search.events.values())
    deeds = [Deed.CHANGED_SEARCH] if any(event.id in changed_by for event in spoken) else []
    instructions = prompting.prompt("agents.advisor", "react")
    task = gated.Task(
        await prompting.system(ctx, instructions, "reactions", "scout", "board", "brain"),
        await _prompt(ctx, now, spoken, already_told),
        _toolbox(ctx, draft),
        gated.Message("A reply to the household's latest message", signals.MAX_TEXT_CHARS, deeds),
    )
    before = await understood.acts(draft)
    text = await gated.attempt(ctx, task)
    if not text:
        return None
    acts = [act for act in await understood.acts(draft) if act not in before]
    saved = [act.listing for act in acts if act.listing and act.type == "stage"]
    days = {listing: str(ctx.today) for listing in saved if not signals.is_own(listing)}
    await attention.give(ctx.board, now.market_id, days)
    return Reply(draft, as_text(text), max((act.event for act in acts), default=None))


def as_remembered(event: Event) -> str:
    """Give their words for later replies, which must know who wrote them and about which home."""
    details = event.read(SignalDetails)
    about = [details.by, details.entry and f"on {details.entry['title']}"]
    label = ", ".join(str(part) for part in about if part)
    text = steering.rest(event.text) or "(They asked about who lives somewhere.)"
    return f"({label}) {text}" if label else text


def _toolbox(ctx: Context, draft: Draft) -> Toolbox:
    # These import pydantic, which a process without a model is spared.
    from agents.advisor.tools.board import BoardTools
    from agents.advisor.tools.looking import LookingTools
    from agents.advisor.tools.searching import SearchTools
    from agents.runtime.tools.lookup import LookupTools
    from agents.runtime.tools.yearnings import YearningTools

    wiki = LookupTools(ctx, draft)
    board = BoardTools(ctx, draft)
    tools = [
        *LookingTools(ctx, draft).all,
        *SearchTools(ctx, draft, can_ask=True).all,
        board.scout,
        board.author_card,
        board.take_down,
        board.shortlist,
        wiki.search,
        wiki.read,
        wiki.read_events,
        wiki.brain_read,
        YearningTools(draft, "onboarding" if ctx.beat == "birth" else "observed").brain_write,
    ]
    return Toolbox(ctx, draft, "answering", tools)


async def _prompt(ctx: Context, now: Situation, spoken: Sequence[Event], already_told: str) -> str:
    from agents.advisor.tools import home_text, searching

    waiting = await confirming.awaiting(now.draft)
    parts = [
        prompting.today(ctx),
        await prompting.pages(ctx, [pages.PROFILE], without_facts=_SHOWN_AFRESH),
        searching.as_evidence(now),
        await _board(now),
        *[await home_text.in_full(now, home) for home in await _spoken_of(now, spoken)],
        await _recalled(ctx, now, spoken),
        await _exchanges(ctx),
        prompting.data("awaiting-confirmation", waiting.question) if waiting else "",
        "They have just written:",
        *(prompting.event(replace(event, text=steering.rest(event.text))) for event in spoken),
    ]
    if already_told:
        parts += ["They have already been told this:", prompting.data("done", already_told)]
    return "\n\n".join(filter(None, parts))


async def _spoken_of(now: Situation, spoken: Sequence[Event]) -> list[Entry]:
    """List the latest homes that they wrote on, or named. Showing them saves the model a call."""
    listings = []
    for event in spoken:
        if event.subject:
            listings.append(now.household.joined.get(event.subject, event.subject))
        listings += [home.listing for home in await mentions.homes_in(now, event.words or "")]
    homes = await now.homes(list(dict.fromkeys(listings))[-HOMES_SHOWN:])
    return list(homes.values())


async def _board(now: Situation) -> str:
    from agents.advisor.tools import home_text

    lines = []
    for card in reversed((await card_rows.live(now.draft))[-CARDS_SHOWN:]):
        ask = f", {money(card.home.ask)}" if card.home.ask else ""
        lines.append(f"{card.home.title}{ask}. {home_text.standing(now, card.listing)}".strip())
    return prompting.data("board", "\n".join(lines) or "No cards.")


async def _recalled(ctx: Context, now: Situation, spoken: Sequence[Event]) -> str:
    asked = [event.words or "" for event in spoken if event.read(SignalDetails).asks]
    if not asked:
        return ""
    ids = [event.id for event in spoken]
    return prompting.earlier(await recollection.for_model(now, Memory.of(ctx), asked[-1], ids))


async def _exchanges(ctx: Context) -> str:
    lines = [
        f"{'They' if turn.role == sessions.HEARD else 'You'}: {clip(turn.content, EXCHANGE_CHARS)}"
        for turn in await sessions.exchanges(ctx.brain)
    ]
    return prompting.data("recent-exchanges", "\n".join(lines)) if lines else ""
