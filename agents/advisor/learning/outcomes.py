"""How each skill has done. Only what the household did counts: an unseen card is no outcome."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta

from agents.advisor.homes import card_rows
from agents.advisor.household import history
from agents.clock import stamp
from agents.runtime.context import Context
from agents.runtime.tuning import Outcome
from brain import events

BRIEFS_READ = 200


async def by_skill(ctx: Context) -> Mapping[str, Sequence[Outcome]]:
    marks = (await history.load(ctx.brain)).marks
    answered = {event.subject for event in await events.every(ctx.brain, ["answer"])}
    found: dict[str, list[Outcome]] = {"scout": [], "reactions": [], "board": []}
    for card in await card_rows.brought(ctx.brain):
        mark = marks.get(card.listing)
        if card.has_question and (mark or card.listing in answered):
            found["board"].append(Outcome(card.at, card.listing in answered))
        if mark and mark.verdicts:
            liked = all(vote.liked for vote in mark.verdicts)
            found["scout"].append(Outcome(card.at, liked))
            found["reactions"].append(Outcome(card.at, liked == (card.chance >= 0.5)))

    visits = sorted(mark.at for mark in marks.values() if mark.at)
    briefs = [event.at for event in await events.latest(ctx.brain, BRIEFS_READ, ["brief"])]
    returns = [Outcome(at, _came_back(at, visits)) for at in briefs if visits and at < visits[-1]]
    return found | {"brief": returns}


def _came_back(at: str, visits: Sequence[str]) -> bool:
    next_visit = visits[bisect_right(visits, at)]
    return next_visit <= stamp(datetime.fromisoformat(at) + timedelta(days=1))
