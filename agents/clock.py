"""The time as agents see it, which a backfill or the demo may set. Leases and budgets use real time instead."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from agents.errors import BadInput

FIRST_YEAR = 1900
LAST_YEAR = 2999
JUMP = timedelta(days=45)
DAYS_TO_BELIEVE = 2


@dataclass
class Clock:
    fixed: datetime | None = None  # from --now
    simulated: datetime | None = None  # the demo's

    def now(self) -> datetime:
        return self.fixed or self.simulated or real_now()


def real_now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


def stamp(moment: datetime) -> str:
    """The stored form of a time. Stamps sort as their times do."""
    return moment.astimezone(UTC).isoformat(timespec="seconds")


def parse_time(text: str) -> datetime:
    """A time with no zone is UTC."""
    try:
        moment = datetime.fromisoformat(text.strip())
        if not FIRST_YEAR <= moment.year <= LAST_YEAR:
            raise ValueError
        return (
            (moment if moment.tzinfo else moment.replace(tzinfo=UTC))
            .astimezone(UTC)
            .replace(microsecond=0)
        )
    except (ValueError, OverflowError):
        raise BadInput(
            f"{text[:40]!r} is not a time. Write it as 2026-06-26 or 2026-06-26T12:00:00Z."
        ) from None


def zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise BadInput(
            f"{name!r} is not a time zone. Use a name like America/Denver or UTC."
        ) from None


def check_time(at: str, last_commit: str | None = None, whose: str = "") -> None:
    """Refuse a --now that is in the future, or before a brain's last commit."""
    if at > stamp(real_now()):
        raise BadInput(f"--now {at} is in the future. Give a past time, or leave it out.")
    # A commit in the future was made by a clock that has since been put right.
    if last_commit and at < last_commit <= stamp(real_now()):
        raise BadInput(
            f"--now {at} is before the last commit of {whose}, at {last_commit}. Give a later time."
        )


async def steady(
    now: datetime, last_before: Callable[[datetime], Awaitable[datetime | None]]
) -> datetime:
    """Return the time to expire things by: now, or the time before a recent jump of the clock.

    `last_before` gives the last activity before a moment. A long gap may be a clock that is wrong,
    so it is believed only on the third day of activity after it.
    """
    later = now
    for _ in range(DAYS_TO_BELIEVE):
        earlier = await last_before(later.replace(hour=0, minute=0, second=0, microsecond=0))
        if earlier is None:
            break
        if later - earlier > JUMP:
            return earlier
        later = earlier
    return now
