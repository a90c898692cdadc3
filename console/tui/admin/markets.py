"""Reading the same list from each market that a view covers."""

from collections.abc import Awaitable, Callable, Sequence
from typing import TypeVar

from agents.fleet.action import Caller
from agents.fleet.status import Status
from console.tui.feed import EXPECTED
from console.tui.homes.market import market_of
from console.tui.views.view import View

T = TypeVar("T")


async def of_each(
    view: View, read: Callable[[Caller, str], Awaitable[Sequence[T]]]
) -> list[tuple[Status, T]]:
    """Read from the market of the agent on screen or, on the Admin tab, from every market.

    One that cannot be read hides none of the others. The first screen says what is wrong with it.
    """
    own = await market_of(view.caller, view.agent) if view.agent else None
    markets = [
        status
        for status in view.live.agents.values()
        if status.kind == "market" and own in (None, status.id)
    ]
    found = []
    failures = []
    for market in markets:
        try:
            found += [(market, row) for row in await read(view.caller, market.id)]
        except EXPECTED as error:
            failures.append(error)
    if failures and len(failures) == len(markets):
        raise failures[0]
    return found
