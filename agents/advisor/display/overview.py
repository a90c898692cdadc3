"""A household in one line, for an operator who looks after many."""

from agents.advisor import messages
from agents.advisor.homes import card_rows
from agents.advisor.household import history, signals
from agents.runtime.kind import BoardRequest, Glance
from brain import events

VOTES_A_STEP = 5
STEPS = 5
RECENT_VOTES = 10


def _share(liked: list[bool]) -> float:
    return sum(liked) / len(liked)


async def read(request: BoardRequest) -> Glance:
    async with request.open_brain() as brain:
        found = await history.load(brain)
        cards = await card_rows.live(history.reading(brain))
        heard = await events.latest(brain, 1, [*signals.TYPES, signals.CHANGE])
        waiting = await messages.waiting_for_person(brain)
    liked = [vote.liked for vote in found.verdicts]
    ends = range(len(liked), 0, -VOTES_A_STEP)[:STEPS]
    return Glance(
        heard_at=heard[0].at if heard else None,
        cards=len(cards),
        saved=sum(mark.saved and not mark.ruled_out for mark in found.marks.values()),
        liked=[_share(liked[max(end - RECENT_VOTES, 0) : end]) for end in reversed(ends)],
        waiting=waiting.text if waiting else None,
    )
