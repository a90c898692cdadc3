"""Daily budgets, in real UTC days. Tokens are reserved before each call, in one statement, so no race can overspend."""

from contextlib import suppress
from dataclasses import dataclass

from agents.clock import real_now
from agents.fleet.fleet import Fleet
from brain.db import receipts
from brain.db.protocol import Unreachable


@dataclass(frozen=True, slots=True)
class Day:
    day: str
    tokens: int
    dollars: float | None


def today() -> str:
    return real_now().date().isoformat()


async def reserve(
    fleet: Fleet, agent: str, day: str, tokens: int, *, background: bool
) -> str | None:
    """None once the tokens are counted as spent; otherwise which budget forbids them."""
    budget = fleet.config.budget
    share = budget.background_share if background else 1.0
    fits = """(SELECT coalesce(sum(tokens), 0) + ?3 <= {cap} AND coalesce(sum(background), 0) + ?4 <= {cap} * ?7
        FROM spend WHERE day = ?1 {whose})"""
    own = fits.format(cap="?5", whose="AND agent = ?2")
    everyone = fits.format(cap="?6", whose="")
    args = (
        day,
        agent,
        tokens,
        tokens * background,
        budget.agent_daily_tokens,
        budget.fleet_daily_tokens,
        share,
    )
    sql = f"""INSERT INTO spend(day, agent, tokens, background)
        SELECT ?1, ?2, ?3, ?4 WHERE {own} AND {everyone}
        ON CONFLICT(day, agent) DO UPDATE SET tokens = tokens + ?3, background = background + ?4"""
    if await receipts.change_once(fleet.db, (sql, args)):
        return None
    room = (await fleet.db.query(f"SELECT {own} AS own, {everyone} AS everyone", args))[0]
    whose, cap = (
        ("fleet", budget.fleet_daily_tokens)
        if room["own"]
        else ("agent", budget.agent_daily_tokens)
    )
    part = f", of which background beats may use {share:.0%}" if background else ""
    return f"the {whose}'s daily token budget has no room (budget.{whose}_daily_tokens is {cap:,}{part})"


async def settle(
    fleet: Fleet, agent: str, day: str, extra: int, dollars: float | None, *, background: bool
) -> None:
    sql = """UPDATE spend SET tokens = tokens + ?1, background = background + ?2,
        dollars = iif(?3 IS NULL, dollars, coalesce(dollars, 0) + ?3) WHERE day = ?4 AND agent = ?5"""
    with suppress(Unreachable):  # lost, it only leaves the reservation counted
        await receipts.write_once(
            fleet.db, [(sql, (extra, extra * background, dollars, day, agent))]
        )


async def may_pay(fleet: Fleet, agent: str) -> bool:
    sql = """INSERT INTO spend(day, agent, paid_calls) SELECT ?1, ?2, 1
        WHERE (SELECT coalesce(sum(paid_calls), 0) FROM spend WHERE day = ?1) < ?3
        ON CONFLICT(day, agent) DO UPDATE SET paid_calls = paid_calls + 1"""
    args = (today(), agent, fleet.config.sources.paid_calls_per_day)
    return bool(await receipts.change_once(fleet.db, (sql, args)))


async def by_day(fleet: Fleet, agent: str | None = None, days: int = 90) -> list[Day]:
    """Oldest first."""
    sql = """SELECT day, sum(tokens) AS tokens, sum(dollars) AS dollars FROM spend WHERE coalesce(?, agent) = agent
        GROUP BY day ORDER BY day DESC LIMIT ?"""
    return [Day(**row) for row in reversed(await fleet.db.query(sql, (agent, days)))]
