"""Answering a question that asks for homes: the cheapest, the newest, open houses, or more.

A question is answered only if every word of it is understood, since a list that ignored "in
Uptown" would be a wrong one.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from agents.advisor import knowledge
from agents.advisor.homes import card_rows, card_text
from agents.advisor.household import matching
from agents.advisor.situation import Situation
from agents.board import fields, phrases
from agents.board.entry import Entry
from agents.board.fields import Viewpoint
from brain.wiki.text import count

SHOWN = 5
_TYPES = {"house": "house", "condo": "condo", "townhouse": "townhouse", "townhome": "townhouse"}
_FILLER = re.compile(
    r"\b(?:what|which|whats|s|is|are|was|were|there|the|a|any|anything|some|do|you|have|has|had|got"
    r"|can|could|we|i|see|please|show|list|give|tell|me|us|for sale|on the market|available|coming up"
    r"|right now|now|lately|recently|homes?|ones?|places?|listings?|properties|options?)\b"
)


@dataclass(frozen=True)
class _List:
    asked_as: str  # a pattern for what is left of a question, without filler or a type of home
    heading: str
    # Gives a home's place in the order and why it is there, or None to leave it out.
    rank: Callable[[Entry, Viewpoint], tuple[float | str, str] | None]


def _by(name: str, *, most: bool = False) -> Callable[[Entry, Viewpoint], tuple[float, str] | None]:
    field = fields.FIELDS[name]

    def rank(home: Entry, viewpoint: Viewpoint) -> tuple[float, str] | None:
        value = field.read(home, viewpoint)
        if not isinstance(value, int | float) or (most and not value):
            return None
        why = field.sentence.format(field.show(value)) if name in ("cut", "days_listed") else ""
        return -value if most else value, why

    return rank


def _next_open_house(home: Entry, viewpoint: Viewpoint) -> tuple[str, str] | None:
    upcoming = card_text.upcoming(home, viewpoint.today)
    return (upcoming[0].starts, card_text.open_house(upcoming[0])) if upcoming else None


def _under_its_comps(home: Entry, viewpoint: Viewpoint) -> tuple[float, str] | None:
    if not (home.ask and home.estimate) or home.ask >= home.estimate or home.caution:
        return None
    gap = phrases.above_or_below(home.ask, home.estimate)
    return home.ask / home.estimate, f"{gap} its comps"


_LISTS = (
    _List("cheapest|least expensive|lowest priced?", "The lowest asks", _by("ask")),
    _List("most expensive|priciest", "The highest asks", _by("ask", most=True)),
    _List("biggest|largest", "The largest", _by("sqft", most=True)),
    _List("new|newest|latest|just listed", "The latest to be listed", _by("days_listed")),
    _List("listed longest|been longest", "The longest listed", _by("days_listed", most=True)),
    _List(
        "(?:biggest )?(?:price )?(?:cuts?|drops?|reductions?)|(?:been )?(?:cut|reduced)",
        "The largest price cuts",
        _by("cut", most=True),
    ),
    _List(
        "(?:when )?open(?: next)?(?: (?:this|next) week(?:end)?| today| tomorrow)?",
        "The next open houses",
        _next_open_house,
    ),
    _List(
        "(?:best|good) (?:deals?|values?|buys?)|bargains?|underpriced",
        "The furthest under their comps, which often means a flaw that no record shows",
        _under_its_comps,
    ),
)
_MORE = "more|other|others|else"


async def answer(now: Situation, question: str) -> str | None:
    """List the homes that this question asks for, among those that meet the musts."""
    words = re.sub(r"\bopen houses?\b", "open", " ".join(re.findall(r"\w+", question.lower())))
    rest = _FILLER.sub(" ", words).split()
    types = {_TYPES[one] for word in rest if (one := word.removesuffix("s")) in _TYPES}
    asked = " ".join(word for word in rest if word.removesuffix("s") not in _TYPES)
    wanted = next((one for one in _LISTS if re.fullmatch(one.asked_as, asked)), None)
    if not wanted and not re.fullmatch(_MORE, asked):
        return None

    homes = [
        home
        for home in matching.matches(now.household.search, now.market, now.viewpoint)
        if not types or home.type in types
        if not home.missing_from and not now.household.mark(home.listing).ruled_out
    ]
    kind = phrases.noun(*types).lower() if len(types) == 1 else "home"
    if not homes:
        return (
            f"I know of no {kind} for sale that meets your musts, and that you have not passed on."
        )
    if wanted and wanted.rank is _under_its_comps and not any(home.estimate for home in homes):
        return "I cannot tell: none of these homes has an estimate, which takes recent sales."
    among = f"the {count(len(homes), kind)} still in your search"
    if wanted is None:
        return _written(f"Of {among}, the best that you have not seen", await _unseen(now, homes))
    ranked = [(found, home) for home in homes if (found := wanted.rank(home, now.viewpoint))]
    ranked.sort(key=lambda pair: pair[0][0])
    heading = f"Of {among}, {fields.lowered(wanted.heading)}"
    return _written(heading, [(home, why) for (_, why), home in ranked])


async def _unseen(now: Situation, homes: Sequence[Entry]) -> list[tuple[Entry, str]]:
    seen = await card_rows.listings(now.draft) | now.household.marks.keys()
    unseen = [home for home in homes if home.listing not in seen]
    return [(home, "") for home in (await knowledge.of(now)).best_first(unseen)]


def _written(heading: str, found: Sequence[tuple[Entry, str]]) -> str:
    if not found:
        return f"{heading}: none that I know of."
    lines = [f"{heading}:"]
    for home, why in found[:SHOWN]:
        ask = phrases.money(home.ask) if home.ask else None
        is_old = "not confirmed lately" if home.status == "unconfirmed" else None
        parts = (ask, why, card_text.outline(home), is_old)
        lines.append(f"- {home.title}: {' · '.join(filter(None, parts))}")
    if len(found) > SHOWN:
        lines.append(f"- and {len(found) - SHOWN:,} more, in your list of homes")
    return "\n".join(lines)
