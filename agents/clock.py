"""The time as agents see it, which a backfill or the demo may set. Leases and budgets use real time instead."""

from dataclasses import dataclass
from datetime import UTC, datetime
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from agents.errors import BadInput

FIRST_YEAR = 1900
LAST_YEAR = 2999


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
