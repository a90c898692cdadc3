"""A county's price index, which carries estimates past the market's last sale."""

from datetime import date

from brain.brain import Brain
from brain.draft import Draft
from connectors.records import PriceIndex as PriceIndex

_STATE = "price_index"
_MONTHS_KEPT = 48  # a sale is no comp after three years


def store(draft: Draft, index: PriceIndex) -> None:
    """Keep the index for the market's estimates, which follow it when they are next refreshed."""
    months = [(end.isoformat(), level) for end, level in sorted(index.months) if level > 0]
    draft.set_state(_STATE, {"credit": index.credit, "months": months[-_MONTHS_KEPT:]})


def clear(draft: Draft) -> None:
    draft.set_state(_STATE, None)


async def load(brain: Brain) -> PriceIndex | None:
    stored = await brain.state(_STATE)
    if not stored:
        return None
    months = tuple((date.fromisoformat(end), level) for end, level in stored["months"])
    return PriceIndex(stored["credit"], months)
