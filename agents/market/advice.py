"""What to offer for a home, and why, in words for a household. Pure.

The opening offer lies between the likely price and the bottom of its range. Each thing that is
known of the home gives the buyer some room, or takes some away, as a share of that distance. The
shares are rules of thumb: no file records the offers that were turned down.
"""

from dataclasses import dataclass
from datetime import date

from agents.board.phrases import above_or_below, day_in_words, money
from agents.market.appraisals import Appraisal
from agents.market.comps.likely import PASSED_OVER
from agents.market.homes import Home
from brain.wiki.text import count

_MOST_ROOM = 0.9
_SOME_ROOM = 0.15
_CLOSE = 0.05  # an estimate this near the ask gives neither side an argument
_LONG_LISTED = 60  # days, after which a low ask has plainly drawn no crowd
# From this many days listed: the room, and what it means.
_WAITS = (
    (90, 0.6, "That is a long wait, and a seller who has waited will often take less."),
    (60, 0.45, "After two months, a seller will usually listen to a lower offer."),
    (30, 0.3, "The first rush of buyers has passed, which leaves some room to negotiate."),
    (14, 0.15, "That is still early, so expect only a little room."),
    (0, -0.15, "This early, a seller seldom takes less than the ask."),
)


@dataclass(frozen=True, slots=True)
class Advice:
    text: str
    reasons: tuple[str, ...] = ()
    offer: int | None = None
    ceiling: int | None = None


@dataclass(frozen=True, slots=True)
class _Reason:
    text: str
    room: float = 0.0


def advise(home: Home, prices: Appraisal) -> Advice:
    """Join both prices with the days listed, the cuts and the source's own estimate."""
    if not home.ask:
        return Advice("Find out what the seller is asking before you think about an offer.")
    if not (prices.likely and prices.likely_low):
        return Advice(
            "There is no likely price to base an offer on. Ask an agent for recent sales."
        )
    found = (
        _record(prices),
        _days(home),
        _cuts(home, home.ask),
        _comps(home.ask, prices, None if home.status == "pending" else home.days_listed),
        _source(home, home.ask),
    )
    reasons = [reason for reason in found if reason]
    room = min(max(sum(reason.room for reason in reasons), 0), _MOST_ROOM)
    offer = _tidy(prices.likely - room * (prices.likely - prices.likely_low), home.ask)
    offer = min(offer, prices.likely)
    if _is_no_time_to_bid_up(home, home.ask, prices):
        offer = min(offer, home.ask)
    sentences = (
        _standing(home),
        _first_find_out(home.ask, prices),
        _opening(offer, home.ask, prices),
    )
    return Advice(
        text=" ".join(sentence for sentence in sentences if sentence),
        reasons=tuple(reason.text for reason in reasons),
        offer=offer,
        ceiling=prices.likely_high if prices.likely_sales else None,
    )


def _is_no_time_to_bid_up(home: Home, ask: int, prices: Appraisal) -> bool:
    """Say whether opening over the ask would go against the reasons, whatever others have paid."""
    if home.status == "pending":
        return False
    is_unexplained = bool(prices.high and ask > prices.high and not prices.caution)
    return (home.days_listed or 0) >= PASSED_OVER or home.cut > 0 or is_unexplained


def _seen(home: Home) -> str:
    """Write the day on which it was last seen, always with its year, since a briefing is kept."""
    return day_in_words(str(home.seen_on), date.min) if home.seen_on else "an unknown day"


def _standing(home: Home) -> str | None:
    if home.status == "pending":
        return "It is under contract, so an offer now would be a backup."
    if home.status == "unconfirmed":
        return f"It was last seen for sale on {_seen(home)}, so check that it is still available."
    return None


def _first_find_out(ask: int, prices: Appraisal) -> str | None:
    if prices.high and ask > prices.high:
        return "Before you offer, find out what it has that its comps don't."
    if prices.low and ask < prices.low:
        return "Before you offer, find out why it asks so much less than its comps."
    return None


def _opening(offer: int, ask: int, prices: Appraisal) -> str:
    opening = f"at the ask, {money(ask)}"
    if offer != ask:
        side = "under" if offer < ask else "over"
        opening = f"at about {money(offer)}, which is {money(abs(ask - offer))} {side} the ask"
    if not (prices.likely_sales and prices.likely and prices.likely_high):
        return f"As a rule of thumb, open {opening}."
    return (
        f"Open {opening}, and expect to pay about {money(prices.likely)}. Going by sales like it, "
        f"only about one buyer in ten would pay more than {money(prices.likely_high)}."
    )


def _record(prices: Appraisal) -> _Reason:
    if prices.likely_sales:
        return _Reason(prices.likely_reason or "", _SOME_ROOM)
    return _Reason(
        f"{prices.likely_reason} Ask a local agent whether homes here are going over or under "
        "their asks."
    )


def _days(home: Home) -> _Reason:
    days = home.days_listed
    if home.status == "pending":
        return _Reason("A seller who has a buyer has no reason to come down for a backup.", -1.0)
    if days is None:
        return _Reason("How long it has been listed is not known, and is worth asking.", _SOME_ROOM)
    room, meaning = next((room, meaning) for least, room, meaning in _WAITS if days >= least)
    if days == 0:
        return _Reason(f"It was newly listed on {_seen(home)}. {meaning}", room)
    return _Reason(f"It had been listed {count(days, 'day')} as of {_seen(home)}. {meaning}", room)


def _cuts(home: Home, ask: int) -> _Reason | None:
    first = home.original_ask or ask
    if first == ask:
        return None
    if first < ask:
        return _Reason(f"The seller has raised the ask, from {money(first)}.", -_SOME_ROOM)
    return _Reason(
        f"The seller has already come down {money(home.cut)} ({home.cut / first:.1%}) from "
        f"{money(first)}, which shows some willingness to deal.",
        _SOME_ROOM,
    )


def _comps(ask: int, prices: Appraisal, days_listed: int | None) -> _Reason:
    if not (prices.estimate and prices.low and prices.high):
        return _Reason("There is no estimate from comps to check the ask against.")
    gap = above_or_below(ask, prices.estimate)
    against = f"The ask is {gap} the {money(prices.estimate)} that its comps suggest"
    has_sat = (days_listed or 0) >= _LONG_LISTED
    if prices.caution:
        return _Reason(f"{against}, but that is too unsure to bargain with. {prices.caution}")
    if ask > prices.high:
        return _Reason(
            f"{against}, which is more than they can explain. If a viewing doesn't explain it "
            "either, show the seller the comps, and keep an appraisal contingency.",
            _SOME_ROOM,
        )
    if ask < prices.low:
        less = f"{against}, which is less than they can explain. It may need work"
        if has_sat:
            return _Reason(f"{less} or come with restrictions, since a bargain would have sold.")
        return _Reason(
            f"{less} or come with restrictions, or be priced to draw several offers.", -_SOME_ROOM
        )
    if ask > prices.estimate * (1 + _CLOSE):
        return _Reason(f"{against}: within their range, but a point to bargain with.", _SOME_ROOM)
    if ask < prices.estimate * (1 - _CLOSE):
        if has_sat:
            return _Reason(f"{against}, yet it has not sold, so ask why.")
        return _Reason(f"{against}, so other buyers may see value in it too.", -_SOME_ROOM)
    return _Reason(f"{against}, so they give neither side much to argue with.")


def _source(home: Home, ask: int) -> _Reason | None:
    theirs = home.source_estimate
    if not theirs:
        return None
    said = (
        f"The ask is {above_or_below(ask, theirs)} the listing site's own estimate, {money(theirs)}"
    )
    if ask > theirs * (1 + _CLOSE):
        return _Reason(f"{said}, which other buyers will see too.", _SOME_ROOM)
    if ask < theirs * (1 - _CLOSE):
        return _Reason(f"{said}, which may draw other buyers.", -_SOME_ROOM)
    return _Reason(f"{said}. Such estimates tend to follow the ask, so that says little.")


def _tidy(offer: float, ask: int) -> int:
    """Round an offer as people write one. One that is all but the ask is the ask."""
    if abs(offer / ask - 1) < 0.003:
        return ask
    return int(round(offer, -3 if ask >= 100_000 else -2))
