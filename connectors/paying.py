"""The caps on calls that cost money."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

# A plan's month starts on the day that it was bought, so a cap holds for any run of days this long.
MONTH_DAYS = 31


@dataclass(frozen=True, slots=True)
class MonthlyCap:
    """How many calls all markets together may make to a service, since they share its key."""

    service: str
    calls: int


# Counts one paid call, or raises CapReached.
Pay = Callable[[MonthlyCap | None], Awaitable[None]]
