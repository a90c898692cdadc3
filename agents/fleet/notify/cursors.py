"""How far each destination has got in its feed of notices, and who is sending to it now."""

import time
from dataclasses import dataclass

from agents.fleet.fleet import Fleet
from agents.fleet.notify import destinations
from agents.fleet.notify.destinations import Destination
from agents.fleet.problems import Level, Problem
from brain.wiki.text import count

HOLD_SECONDS = 90  # well beyond one send
LONGEST_WAIT_SECONDS = 3600
FAILURES_TO_ALERT = 5


@dataclass(frozen=True, slots=True)
class Delivery:
    destination: str
    cursor: int  # the last notice that it was sent
    holder: str | None  # the process that is sending
    not_before: float  # the end of that hold, or of the wait after a failure
    failures: int
    error: str | None


async def every(fleet: Fleet) -> dict[str, Delivery]:
    return {
        row["destination"]: Delivery(**row)
        for row in await fleet.db.query("SELECT * FROM deliveries")
    }


async def begin(fleet: Fleet, destination: Destination, cursor: int) -> None:
    """Start a destination after this notice. One that has started is only ever set back."""
    sql = """INSERT INTO deliveries VALUES (?1, ?2, NULL, 0, 0, NULL)
        ON CONFLICT(destination) DO UPDATE SET cursor = min(cursor, ?2)"""
    await fleet.db.write(sql, (destination.id, cursor), repeatable=True)


async def hold(fleet: Fleet, destination: Destination, holder: str) -> Delivery | None:
    """Take the sole right to send to a destination for a while, unless it is held or resting."""
    now = time.time()
    # A wait that ends further off than any can was set by a clock that has since been put right.
    sql = """UPDATE deliveries SET holder = ?2, not_before = ?3 WHERE destination = ?1
        AND (holder = ?2 OR not_before NOT BETWEEN ?4 AND ?5) RETURNING *"""
    args = (destination.id, holder, now + HOLD_SECONDS, now, now + 2 * LONGEST_WAIT_SECONDS)
    rows = await fleet.db.write(sql, args, repeatable=True)
    return Delivery(**rows[0]) if rows else None


async def sent(fleet: Fleet, held: Delivery, notice: int) -> None:
    sql = "UPDATE deliveries SET cursor = max(cursor, ?), failures = 0, error = NULL WHERE destination = ?"
    await fleet.db.write(sql, (notice, held.destination), repeatable=True)


async def release(fleet: Fleet, held: Delivery) -> None:
    sql = "UPDATE deliveries SET holder = NULL, not_before = 0 WHERE destination = ? AND holder = ?"
    await fleet.db.write(sql, (held.destination, held.holder), repeatable=True)


async def failed(fleet: Fleet, held: Delivery, error: str) -> None:
    """Release a destination, to be tried again after a wait that doubles."""
    sql = """UPDATE deliveries SET holder = NULL, failures = failures + 1, error = ?1,
        not_before = ?2 + min(?3 * (1 << min(failures, 20)), ?4) WHERE destination = ?5 AND holder = ?6"""
    wait = fleet.config.worker.retry_seconds
    args = (error, time.time(), wait, LONGEST_WAIT_SECONDS, held.destination, held.holder)
    await fleet.db.write(sql, args, repeatable=True)


async def end_wait(fleet: Fleet, destination: Destination) -> None:
    sql = "UPDATE deliveries SET not_before = 0 WHERE destination = ? AND holder IS NULL"
    await fleet.db.write(sql, (destination.id,), repeatable=True)


async def forget(fleet: Fleet, destination: Destination) -> None:
    destinations.delete(fleet, destination)
    await fleet.db.write(
        "DELETE FROM deliveries WHERE destination = ?", (destination.id,), repeatable=True
    )


async def problems(fleet: Fleet) -> list[Problem]:
    """Return one for each of this home's destinations whose last send failed."""
    known = destinations.every(fleet)
    states = await every(fleet) if known else {}
    found = []
    for destination in known:
        state = states.get(destination.id)
        if state and state.failures:
            text = (
                f"A notification to {destination.service} ({destination.id}) has failed "
                f"{count(state.failures, 'time')}: {state.error}. It will be tried again. "
                f"Check it with `homezero notify test {destination.id}`."
            )
            level = Level.FAILING if state.failures >= FAILURES_TO_ALERT else Level.WARNING
            found.append(
                Problem(
                    f"notify {destination.id}",
                    level,
                    text,
                    agent_id=destination.agent_id,
                    is_local=True,
                )
            )
    return found
