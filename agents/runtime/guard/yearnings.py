"""The rule that yearnings move slowly, and only on evidence."""

import json
from collections.abc import Iterator, Mapping, Sequence

from brain import events, yearnings
from brain.db.protocol import Row
from brain.draft import Change, Draft


async def faults(draft: Draft) -> list[str]:
    changes = await draft.changes(yearnings.YEARNINGS)
    if not changes:
        return []
    starts = await yearnings.day_starts(draft.brain, draft.at)
    justified = await _justified(draft)
    reasons = []
    for change in changes:
        if change.after is None:
            reasons.append(f"The yearning {change.key} cannot be deleted. Resolve it instead.")
            continue
        was = change.before["confidence"] if change.before else yearnings.START
        if change.after["confidence"] == was:
            continue
        reasons += _too_far(draft, change.key, was, change.after, starts)
        if change.key not in justified:
            reasons.append(f"Moving {change.key} takes a reason, and events that are evidence.")
    if await _adds_too_many(draft, changes):
        reasons.append("At most one yearning is added a day.")
    return reasons


async def _justified(draft: Draft) -> set[str]:
    """Find the yearnings whose moves give a reason, and cite evidence and nothing else."""
    moves = {row["yearning"]: row for row in draft.staged(yearnings.MOVES).values() if row}
    cited = {
        key: json.loads(row["evidence"]) for key, row in moves.items() if row["reason"].strip()
    }
    found = await events.by_id(draft.brain, (id for ids in cited.values() for id in ids))
    evidence = {id for id, event in found.items() if event.origin != events.OWN}
    return {key for key, ids in cited.items() if ids and set(ids) <= evidence}


def _too_far(
    draft: Draft, key: str, was: float, after: Row, starts: Mapping[str, float]
) -> Iterator[str]:
    start = starts.get(key, yearnings.START)
    now = after["confidence"]
    if abs(now - start) > yearnings.DAILY_STEP + 1e-6 or not 0 <= now <= 1:
        yield f"{key} began the day at {start:.2f}; it may move by 0.2 at most, within 0 to 1."
    if draft.author == "model" and after["ceiling"] is not None and now > was:
        yield f"Code measures the confidence of {key}. You may lower it, never raise it."


async def _adds_too_many(draft: Draft, changes: Sequence[Change]) -> bool:
    sources = {change.after["source"] for change in changes if change.after and not change.before}
    if draft.author != "model":
        sources &= {"observed"}  # code seeds a newborn with several at once
    added_today = [
        yearning.source
        for yearning in (await yearnings.current(draft)).values()
        if (yearning.added_at or "") >= draft.at[:10]
    ]
    return any(added_today.count(source) > 1 for source in sources)
