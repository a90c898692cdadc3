"""The caps on sources' paid calls, in real UTC days.

A call is counted before it is made, in one statement, so no race or kill can overspend.
"""

from datetime import date, timedelta

from agents.fleet import spend
from agents.fleet.fleet import Fleet
from brain.db import receipts
from connectors.errors import CapReached
from connectors.paying import MONTH_DAYS, MonthlyCap

_IN_DAY = """INSERT INTO spend(day, agent, paid_calls) SELECT ?1, ?2, 1
    WHERE (SELECT total(paid_calls) FROM spend WHERE day = ?1) < ?3
    ON CONFLICT(day, agent) DO UPDATE SET paid_calls = paid_calls + 1"""
_IN_MONTH = """INSERT INTO service_calls(service, day, calls) SELECT ?1, ?2, 1
    WHERE (SELECT total(calls) FROM service_calls WHERE service = ?1 AND day > ?3) < ?4
    ON CONFLICT(service, day) DO UPDATE SET calls = calls + 1"""


async def count(fleet: Fleet, agent: str, monthly_cap: MonthlyCap | None) -> None:
    """Count one paid call, or raise CapReached."""
    today = spend.today()
    daily_cap = fleet.config.sources.paid_calls_per_day
    if not await receipts.change_once(fleet.db, (_IN_DAY, (today, agent, daily_cap))):
        raise CapReached(
            f"Today's cap on paid calls ({daily_cap:,}) has been reached. Wait until tomorrow, or "
            "raise sources.paid_calls_per_day."
        )
    if monthly_cap is None:
        return
    month_ago = date.fromisoformat(today) - timedelta(MONTH_DAYS)
    args = (monthly_cap.service, today, month_ago.isoformat(), monthly_cap.calls)
    if not await receipts.change_once(fleet.db, (_IN_MONTH, args)):
        raise CapReached(
            f"The monthly cap on calls to {monthly_cap.service} ({monthly_cap.calls:,} in any "
            f"{MONTH_DAYS} days) has been reached. Wait, or raise `calls_per_month` if your plan "
            "allows more."
        )
