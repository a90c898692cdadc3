"""How much may be sent to one agent from afar, so that one household cannot hurt another."""

import math
import time
from collections.abc import Sequence

from agents.errors import BadInput, TooFast
from agents.fleet.fleet import Fleet
from agents.runtime.agent import Agent
from brain.db import receipts
from brain.events import Event

# A couple who open and judge 350 homes in an hour, with a note on each, use about half of these.
SIGNALS_AN_HOUR = 2000
CHARS_AN_HOUR = 300_000
HOUR_SECONDS = 3600

# An hour begins with the first signal after the last one ended, or after the clock was set back.
_HOUR_IS_OVER = f"?2 NOT BETWEEN since - 60 AND since + {HOUR_SECONDS}"
_USE = f"""INSERT INTO allowances VALUES (?1, ?2, ?3, ?4) ON CONFLICT(agent) DO UPDATE SET
        signals = iif({_HOUR_IS_OVER}, 0, signals) + ?3,
        chars = iif({_HOUR_IS_OVER}, 0, chars) + ?4,
        since = iif({_HOUR_IS_OVER}, ?2, since)
    WHERE {_HOUR_IS_OVER} OR (signals + ?3 <= ?5 AND chars + ?4 <= ?6)"""


async def use(fleet: Fleet, agent: Agent, sent: Sequence[Event]) -> None:
    """Count signals against the agent's hour, or refuse them all."""
    chars = sum(len(event.text) for event in sent)
    limit = f"{SIGNALS_AN_HOUR:,} signals and {CHARS_AN_HOUR:,} characters an hour"
    if len(sent) > SIGNALS_AN_HOUR or chars > CHARS_AN_HOUR:
        raise BadInput(f"That is more than the limit of {limit}. Send less at a time.")
    now = time.time()
    args = (agent.id, now, len(sent), chars, SIGNALS_AN_HOUR, CHARS_AN_HOUR)
    if await receipts.change_once(fleet.db, (_USE, args)):
        return
    (row,) = await fleet.db.query("SELECT since FROM allowances WHERE agent = ?", (agent.id,))
    seconds = math.ceil(row["since"] + HOUR_SECONDS - now)
    minutes = math.ceil(seconds / 60)
    raise TooFast(
        f"That is past the limit of {limit}, so nothing was sent. Try again in {minutes} min.",
        seconds,
    )
