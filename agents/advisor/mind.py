"""What an advisor knows at one moment: the market from the board, and the buyer from the events."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from agents.advisor import limits, questions, signals
from agents.advisor.limits import Limits
from agents.advisor.signals import Mark
from agents.board import catalogue
from agents.runtime.context import Context
from brain import events, yearnings
from brain.draft import Draft
from brain.events import Event
from brain.yearnings import Yearning

if TYPE_CHECKING:
    from agents.advisor.preferences import Space, Taste

REMEMBERED = (
    250  # reactions; older ones would weigh little, and would make every beat slower with age
)


@dataclass
class _Market:
    """Holds only what the market published. It serves until the catalogue changes, or a home goes unconfirmed."""

    space: "Space | None" = None
    edition: object = None
    since: str = ""
    oldest: str = ""  # the earliest day on which one of its homes was last seen
    loading: asyncio.Lock = field(default_factory=asyncio.Lock)


_markets: WeakKeyDictionary[asyncio.AbstractEventLoop, dict[str, _Market]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Mind:
    limits: Limits
    marks: Mapping[str, Mark]
    answers: Mapping[str, Event]  # the latest to each yearning
    yearnings: Sequence[Yearning]
    taste: "Taste"

    def question(self, asked: Sequence[str], variety: float) -> str:
        return questions.choose(self.yearnings, self.answers, self.taste.doubt, asked, variety)


async def market(ctx: Context) -> "Space":
    """The homes that are confirmed for sale. Every advisor of one market shares the result."""
    from agents.advisor.preferences import Space

    assert ctx.agent.parent
    shared = _markets.setdefault(asyncio.get_running_loop(), {}).setdefault(
        ctx.agent.parent, _Market()
    )
    since = catalogue.confirmed_since(ctx.today)
    async with shared.loading:
        edition = await ctx.board.edition(ctx.agent.parent, catalogue.TOPIC)
        if (
            shared.space is None
            or shared.edition != edition
            or not shared.since <= since <= shared.oldest
        ):
            homes = await catalogue.entries(ctx.board, ctx.agent.parent, ctx.today)
            for_sale = [homes[key] for key in sorted(homes) if homes[key].status == "for_sale"]
            shared.space = await asyncio.to_thread(Space, for_sale)
            shared.edition = edition
            shared.since = since
            shared.oldest = min((home.seen_on or "9999" for home in for_sale), default="9999")
        return shared.space


async def load(ctx: Context, draft: Draft) -> Mind:
    from agents.advisor import preferences

    marks = await signals.marks(ctx.brain)
    judged = sorted((mark.event, key) for key, mark in marks.items() if mark.liked is not None)[
        -REMEMBERED:
    ]
    logged = await events.by_id(ctx.brain, (id for id, _ in judged))
    reactions = [
        preferences.Reaction(catalogue.entry(logged[id].data["entry"]), bool(marks[key].liked))
        for id, key in judged
    ]
    answers = {
        event.data["yearning"]: event for event in await events.latest(ctx.brain, 200, ["answer"])
    }
    hints: dict[str, float] = {}
    for key, answer in answers.items():
        for trait, hint in (
            questions.CORE[key].choices.get(answer.data["choice"], {}).items()
            if key in questions.CORE
            else ()
        ):
            hints[trait] = hints.get(trait, 0) + hint
    caution = max((await ctx.params("reactions"))["caution"], 0.1)
    taste = await asyncio.to_thread(
        preferences.fit, await market(ctx), reactions, hints, caution=caution
    )
    return Mind(
        await limits.current(draft),
        marks,
        answers,
        list((await yearnings.current(draft)).values()),
        taste,
    )
