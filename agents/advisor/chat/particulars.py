"""What is on record of the one thing that a question asks about a home, or that nothing is."""

import re
from dataclasses import dataclass

from agents.advisor.homes import card_text
from agents.board import fields
from agents.board.briefing import Briefing
from agents.board.entry import Entry
from agents.board.fields import Viewpoint
from agents.board.phrases import day_in_words


@dataclass(frozen=True)
class _Matter:
    name: str
    asked_as: str
    topics: tuple[str, ...] = ()  # of the sources' facts that speak of it


# A card says nothing of these, and its "nothing that I know of" could be taken for an all-clear.
_MATTERS = (
    _Matter("flooding", r"flood\w*|fema", ("flood",)),
    _Matter("wildfire", r"wildfires?|fire (?:risk|zone|hazard)", ("wildfire",)),
    _Matter("its schools", r"schools?", ("school district", "school ratings")),
    _Matter("its soil or septic system", r"soils?|septic", ("soils",)),
    _Matter("permits", r"(?:un)?permit(?:s|ted)?", ("permits",)),
    _Matter("crime or safety", r"crime|safe(?! to (?:offer|bid|pay|go))|safety"),
    _Matter("noise or traffic", r"nois[ey]|quiet|traffic"),
    _Matter("its roof or foundation", r"roof|foundation"),
    _Matter("radon, mold, lead or asbestos", r"radon|mold|lead paint|asbestos"),
)
_AVAILABLE = (
    r"available$|still (?:for sale|on the market|listed|active)|under contract|pending"
    r"|did .* sell|(?:is|was|has) (?:\S+ ){1,6}sold$"
)
_COST = r"monthly|(?:a|per|each) month|mortgage|tax(?:es)?"
_CASH = r"much cash|(?:cash|need|cost) to close|closing costs?|down ?payment|up ?front"
_NO_ASK = "It has no asking price to work from."
_PRICED = r"(?:over|under) ?priced|fair(?:ly)? priced?|(?:a )?good (?:deal|price|value)"
_FIELDS = {
    "hoa": "hoa|dues",
    "garage": "garage",
    "pool": "pool",
    "basement": "(?:have|has|there) a basement",
    "beds": "how many bed(?:room)?s",
    "baths": "how many bath(?:room)?s",
    "sqft": "how (?:big|large) is(?! the (?:lot|yard))|square f[eo]+t(?:age)?",
    "year_built": r"(?:when|what year) .* built",
}


def of_the_listing(question: str, home: Entry, viewpoint: Viewpoint) -> list[str]:
    """Answer in a paragraph what the question asks of a home's status, cost or fields, if anything."""
    plain = question.lower().replace(home.title.lower(), "it").strip("?!. ")

    def asks(pattern: str) -> bool:
        return bool(re.search(rf"\b(?:{pattern})\b", plain))

    said = []
    status = card_text.status(home, viewpoint.today)
    if asks(_COST):
        said.append(card_text.cost(home, viewpoint) or _NO_ASK)
    if asks(_CASH):
        said.append(card_text.cash(home, viewpoint) or _NO_ASK)
    if asks(_PRICED):
        said.append(card_text.prices(home))
    for name, pattern in _FIELDS.items():
        if asks(pattern):
            field = fields.FIELDS[name]
            said.append(f"{field.label}: {field.show(field.read(home, viewpoint))}.")
    if asks(_AVAILABLE) and not status:
        seen = day_in_words(home.seen_on, viewpoint.today) if home.seen_on else "the last listings"
        said.insert(0, f"It was for sale as of {seen}.")
    if not said and not asks(_AVAILABLE):
        return []
    heading = f"{home.title}, {card_text.headline(home, None)}."
    return [" ".join(filter(None, [heading, status, *said]))]


def on_record(question: str, home: Entry, briefing: Briefing | None) -> list[str]:
    """Write a paragraph for each such matter that the question raises."""
    question = re.sub(re.escape(home.title), "", question, flags=re.I)  # such as 4 School St
    paragraphs = []
    for matter in _MATTERS:
        mention = re.compile(rf"\b(?:{matter.asked_as})\b", re.I)
        if not mention.search(question):
            continue
        facts = [one for one in (briefing.facts if briefing else ()) if one.topic in matter.topics]
        about = f"{matter.name} for {home.title}"
        if facts:
            paragraphs.append(" ".join(f"{fact.text} ({fact.credit})" for fact in facts))
        elif mention.search(home.description or ""):
            paragraphs.append(f"Only the seller's description speaks of {about}. See its listing.")
        else:
            paragraphs.append(f"No source has told me about {about}, which is no all-clear.")
    return paragraphs
