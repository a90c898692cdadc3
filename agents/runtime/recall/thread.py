"""How the messages of a conversation hang together."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from brain.messages import Outline

ANSWER_DAYS = 3
NEIGHBOR_DAYS = 1 / 24


@dataclass(frozen=True)
class Thread:
    messages: Mapping[int, Outline]
    questions: Mapping[int, int]  # for each answer, the message that it answers
    neighbors: Sequence[tuple[int, int]]  # other messages that follow one another closely
    homes: Mapping[int, str]  # the home that each message is on, or that its question was on
    likely_homes: Sequence[tuple[int, str]]  # for the rest, a home touched just before or after


def of(outlines: Sequence[Outline]) -> Thread:
    # Code's replies are set phrases and quotes, which would lend their words to anything.
    spoken = [one for one in outlines if not one.is_by_code]
    homes = {one.id: one.subject for one in spoken if one.subject}
    questions = {}
    neighbors = []
    for before, one in pairwise(one for one in spoken if not one.is_tap):
        days = abs(one.day - before.day)
        if before.subject and one.subject and before.subject != one.subject:
            continue
        if before.asks and before.is_reply != one.is_reply and days <= ANSWER_DAYS:
            questions[one.id] = before.id
            if before.subject:
                homes[one.id] = before.subject
        elif days <= NEIGHBOR_DAYS and not (before.only_asks or one.only_asks):
            neighbors.append((before.id, one.id))

    likely_homes = []
    for ordered in (spoken, spoken[::-1]):
        touched = None
        for one in ordered:
            touched = one if one.subject else touched
            if touched and one.id not in homes and abs(one.day - touched.day) <= NEIGHBOR_DAYS:
                likely_homes.append((one.id, homes[touched.id]))
    return Thread({one.id: one for one in outlines}, questions, neighbors, homes, likely_homes)
