"""Answering a question that asks for homes: the cheapest, the newest, or those under 450k.

A question is answered only if every word of it is understood, since a list that ignored "in
Uptown" would be a wrong one.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from agents.advisor import knowledge, statements
from agents.advisor.homes import card_rows, card_text
from agents.advisor.household import matching
from agents.advisor.situation import Situation
from agents.board import criteria, fields, phrases
from agents.board.criteria import Criterion
from agents.board.entry import Entry
from agents.board.fields import Viewpoint
from brain.wiki.text import count

SHOWN = 5
MAX_WORDS = 25
_ON_OFFER = ("for_sale", "unconfirmed")
_TYPES = {"house": "house", "condo": "condo", "townhouse": "townhouse", "townhome": "townhouse"}
_FILLER = re.compile(
    r"\b(?:how many|find|what|which|whats|s|is|are|was|were|there|the|a|any|anything|some|do|you|have|has|had|got"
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
    _List(
        "(?:new|newest|latest|just listed)(?: this week| today)?",
        "The latest to be listed",
        _by("days_listed"),
    ),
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
# With nothing to rank by, a question has to open like this to be one for a list.
_ASKS_FOR_HOMES = re.compile(
    r"(?:(?:is|are) there |do you have |got )?any|how many|(?:can you |please )*(?:show|list|find)"
    r"|(?:what|which) (?:homes|houses|condos|town\w+|ones)"
)
_SAVED = re.compile(
    r"\b(?:(?:on|of|in|from|among) )?(?:our|my|the) (?:short ?list|saved|favorites)\b"
)


@dataclass(frozen=True)
class _Request:
    asked: str  # what is left of the words that say which list
    types: set[str]
    narrowed: Sequence[Criterion]

    @property
    def ranking(self) -> _List | None:
        return next((one for one in _LISTS if re.fullmatch(one.asked_as, self.asked)), None)


def _read(now: Situation, question: str) -> _Request | None:
    """Read a question as words that say which list, and then any that narrow it."""
    words = question.strip("?!. ").split()
    places = [place.name for place in now.viewpoint.places]
    for size in range(len(words), 0, -1) if len(words) <= MAX_WORDS else ():
        head = " ".join(re.findall(r"\w+", " ".join(words[:size])))
        rest = _FILLER.sub(" ", re.sub(r"\bopen houses?\b", "open", head)).split()
        types = {_TYPES[one] for word in rest if (one := word.removesuffix("s")) in _TYPES}
        asked = " ".join(word for word in rest if word.removesuffix("s") not in _TYPES)
        tail = " ".join(words[size:])
        is_plain = not asked and (types or tail) and _ASKS_FOR_HOMES.match(question)
        request = _Request(asked, types, ())
        if not (is_plain or request.ranking or re.fullmatch(_MORE, asked)):
            continue
        if not tail:
            return request
        wish = "we want " + re.sub(r"^with | (?:are there|for sale|do you have)$", "", tail)
        read = statements.understand(wish, areas=now.market.areas.values(), places=places)
        if read.criteria and not read.rest:
            return _Request(asked, types, [replace(one, must=True) for one in read.criteria])
    return None


def is_understood(now: Situation, question: str) -> bool:
    return _read(now, question.lower()) is not None


async def answer(now: Situation, question: str) -> str | None:
    """List the homes that this question asks for: of those that meet the musts, or are saved."""
    plain, of_saved = _SAVED.subn("", question.lower())
    request = _read(now, plain)
    if not request:
        return None
    if of_saved:
        pool: Sequence[Entry] = [one for one in await now.shortlist() if one.status in _ON_OFFER]
    else:
        pool = matching.matches(now.household.search, now.market, now.viewpoint)
    pool = [
        home
        for home in pool
        if not request.types or home.type in request.types
        if not home.missing_from and not now.household.mark(home.listing).ruled_out
    ]
    met = [[criteria.check(one, home, now.viewpoint) for one in request.narrowed] for home in pool]
    homes = [home for home, checks in zip(pool, met, strict=True) if all(checks)]

    kind = phrases.noun(*request.types).lower() if len(request.types) == 1 else "home"
    where = "still for sale on your shortlist" if of_saved else "still in your search"
    if request.narrowed:
        wanted = (fields.lowered(criteria.describe(one)) for one in request.narrowed)
        where += f" ({'; '.join(wanted)})"
    if homes:
        text = await _ranked(now, request, homes, f"the {count(len(homes), kind)} {where}")
    else:
        text = f"I know of no {kind} {where}."
    if unstated := sum(None in checks and False not in checks for checks in met):
        text += f"\nThat leaves out {count(unstated, kind)} whose listing does not say."
    return text


async def _ranked(now: Situation, request: _Request, homes: Sequence[Entry], among: str) -> str:
    wanted = request.ranking
    if not request.asked:
        best = (await knowledge.of(now)).best_first(homes)
        return _written(f"Of {among}, the best for you", [(home, "") for home in best])
    if wanted is None:
        return _written(f"Of {among}, the best that you have not seen", await _unseen(now, homes))
    if wanted.rank is _under_its_comps and not any(home.estimate for home in homes):
        return "I cannot tell: none of these homes has an estimate, which takes recent sales."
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
    for home, why in sorted(found, key=lambda pair: pair[0].status == "unconfirmed")[:SHOWN]:
        ask = phrases.money(home.ask) if home.ask else None
        is_old = "not confirmed lately" if home.status == "unconfirmed" else None
        parts = (ask, why, card_text.outline(home), is_old)
        lines.append(f"- {home.title}: {' · '.join(filter(None, parts))}")
    if len(found) > SHOWN:
        lines.append(f"- and {len(found) - SHOWN:,} more, in your list of homes")
    return "\n".join(lines)
