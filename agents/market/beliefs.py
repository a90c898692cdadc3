"""What a market believes: how sure it grows each night, and how it says what it has learned."""

from collections.abc import Mapping
from dataclasses import dataclass

from agents.board.read import Trend
from brain import yearnings
from brain.draft import Draft
from brain.serialize import from_json, to_stored

PRICES = "prices"  # the key of the price trend, which has no yearning
_HELD = "beliefs"
_REPORTED = "beliefs_reported"


@dataclass(frozen=True, slots=True)
class Belief:
    gist: str | None  # a clause, such as "supply is steady"; None when there is no answer
    event: int = 0  # the measurement that is its evidence
    since: str = ""  # when that measurement became the current one


async def held(draft: Draft) -> dict[str, Belief]:
    return from_json(dict[str, Belief], await draft.state(_HELD, {}))


def hold(draft: Draft, beliefs: Mapping[str, Belief]) -> None:
    draft.set_state(_HELD, to_stored(beliefs))


def about_prices(trend: Trend | None) -> Belief:
    if trend is None:
        return Belief(None)
    if not trend.clear:
        return Belief("like-for-like prices show no clear change")
    way = "up" if trend.change > 0 else "down"
    return Belief(f"like-for-like prices are {way} about {max(abs(trend.change), 0.01):.0%}")


async def adjust_confidence(draft: Draft) -> None:
    """Move each measured yearning a day's step toward the confidence that its data supports."""
    beliefs = await held(draft)
    due = [
        yearning
        for key, yearning in (await yearnings.current(draft)).items()
        if key in beliefs and yearning.status == "open"
        if yearning.confidence != (yearning.ceiling or yearnings.START)
    ]
    if not due:
        return
    starts = await yearnings.day_starts(draft.brain, draft.at)
    last_moves = {move.yearning: move for move in await yearnings.moves(draft.brain)}
    for yearning in due:
        belief = beliefs[yearning.key]
        last = last_moves.get(yearning.key)
        # What an operator or the model set stands until the finding itself changes.
        if not belief.event or (last and last.author != draft.author and last.at >= belief.since):
            continue
        supported = yearning.ceiling or yearnings.START
        to = yearnings.within_reach(supported, yearning.key, starts)
        reason = f"the data supports {supported:.2f}"
        await yearnings.move(draft, yearning, to, reason, [belief.event])


async def learned(draft: Draft) -> list[str]:
    """Say what changed in its beliefs since it last said, most important first."""
    now = {key: belief.gist for key, belief in (await held(draft)).items() if belief.gist}
    before: dict[str, str] = await draft.state(_REPORTED, {})
    draft.set_state(_REPORTED, now)
    support = {key: y.ceiling or 0 for key, y in (await yearnings.current(draft)).items()}
    changed = [key for key in now if now[key] != before.get(key)]
    changed.sort(key=lambda key: (key != PRICES, -support.get(key, 0)))
    sentences = [f"{now[key][0].upper()}{now[key][1:]}." for key in changed]
    sentences += [
        f"The record no longer shows that {gist}." for key, gist in before.items() if key not in now
    ]
    for move in await yearnings.moves(draft.brain, run=draft.run):
        if move.yearning in now and move.yearning not in changed:
            sure = "More sure" if move.now > move.was else "Less sure"
            step = f"{move.was:.2f} to {move.now:.2f}"
            sentences.append(f"{sure} that {now[move.yearning]} (confidence {step}).")
    return sentences
