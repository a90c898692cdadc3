"""Daily budgets, in real UTC days.

Tokens are reserved before each call, in one statement, so no race can overspend.
"""

from contextlib import suppress
from dataclasses import dataclass

from agents.clock import real_now
from agents.fleet.fleet import Fleet
from agents.model.reasons import ModelFailed, Reason
from brain.db import receipts
from brain.db.protocol import Unreachable

HOUR = 3600
# `recent` is what an agent's answers have spent lately. It drains by its limit in each hour.
_RECENT = f"max(0, recent - (?9 - recent_at) * ?10 / {HOUR})"
# ?1 day, ?2 agent, ?3 tokens, ?4 those that are background, ?5 the agent's cap, ?6 the fleet's,
# ?7 the background's share, ?8 the tokens held for households, ?9 now, ?10 the limit on `recent`.
_ROOM = f"""WITH
    own AS (SELECT total(tokens) AS tokens, total(background) AS background,
        total({_RECENT}) AS recent FROM spend WHERE day = ?1 AND agent = ?2),
    everyone AS (SELECT total(tokens) AS tokens, total(background) AS background
        FROM spend WHERE day = ?1),
    households AS (SELECT id, coalesce(tokens, 0) AS tokens FROM agents
        LEFT JOIN spend ON day = ?1 AND agent = id WHERE parent NOT NULL AND NOT paused),
    unspent AS (SELECT id, max(0, min(?5, ?8 / (SELECT count(*) FROM households)) - tokens) AS tokens
        FROM households),
    held AS (SELECT total(tokens) FILTER (WHERE id = ?2) AS for_it,
        total(tokens) FILTER (WHERE id <> ?2) AS for_others FROM unspent)
    SELECT
        own.tokens + ?3 <= ?5 AND own.background + ?4 <= ?5 * ?7 AS agent_has_room,
        ?4 > 0 OR own.recent < ?10 AS is_within_pace,
        everyone.tokens + ?3 + held.for_others <= ?6
            AND (?4 <= held.for_it OR everyone.background + ?4 <= ?6 * ?7) AS fleet_has_room
    FROM own, everyone, held"""
_RESERVE = f"""INSERT INTO spend(day, agent, tokens, background, recent, recent_at)
    SELECT ?1, ?2, ?3, ?4, ?3 - ?4, ?9 FROM ({_ROOM})
    WHERE agent_has_room AND is_within_pace AND fleet_has_room
    ON CONFLICT(day, agent) DO UPDATE SET tokens = tokens + ?3, background = background + ?4,
        recent = {_RECENT} + ?3 - ?4, recent_at = ?9"""


@dataclass(frozen=True, slots=True)
class Day:
    day: str
    tokens: int
    dollars: float | None


def today() -> str:
    return real_now().date().isoformat()


async def reserve(fleet: Fleet, agent: str, day: str, tokens: int, *, background: bool) -> None:
    """Count tokens as spent, or raise ModelFailed for the budget that forbids them.

    Part of the fleet's day is held for the households in equal shares, which nobody else can use.
    """
    budget = fleet.config.budget
    args = (
        day,
        agent,
        tokens,
        tokens if background else 0,
        budget.agent_daily_tokens,
        budget.fleet_daily_tokens,
        budget.background_share,
        budget.fleet_daily_tokens * budget.sure_share,
        real_now().timestamp(),
        budget.agent_daily_tokens * budget.hourly_share,
    )
    if await receipts.change_once(fleet.db, (_RESERVE, args)):
        return
    room = (await fleet.db.query(_ROOM, args))[0]
    limits = (
        f", of which background beats may use {budget.background_share:.0%}" if background else ""
    )
    if not room["agent_has_room"]:
        raise ModelFailed(Reason.AGENT_BUDGET, f"{budget.agent_daily_tokens:,}{limits}")
    if not room["is_within_pace"]:
        raise ModelFailed(Reason.TOO_FAST, budget.hourly_share)
    limits += f", with {budget.sure_share:.0%} held for the households"
    raise ModelFailed(Reason.FLEET_BUDGET, f"{budget.fleet_daily_tokens:,}{limits}")


async def settle(
    fleet: Fleet, agent: str, day: str, extra: int, dollars: float | None, *, background: bool
) -> None:
    """Correct a reservation by `extra`, which is negative when less was used."""
    sql = """UPDATE spend SET tokens = tokens + ?1, background = background + ?2,
        recent = max(0, recent + ?1 - ?2),
        dollars = iif(?3 IS NULL, dollars, coalesce(dollars, 0) + ?3)
        WHERE day = ?4 AND agent = ?5"""
    args = (extra, extra if background else 0, dollars, day, agent)
    with suppress(Unreachable):  # lost, it only leaves the reservation counted
        await receipts.write_once(fleet.db, [(sql, args)])


async def by_day(fleet: Fleet, agent: str | None = None, days: int = 90) -> list[Day]:
    """Total the spending of each day, oldest first."""
    sql = """SELECT day, sum(tokens) AS tokens, sum(dollars) AS dollars FROM spend
        WHERE coalesce(?, agent) = agent GROUP BY day ORDER BY day DESC LIMIT ?"""
    return [Day(**row) for row in reversed(await fleet.db.query(sql, (agent, days)))]
