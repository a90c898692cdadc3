"""What is on record of the one thing that a question asks about a home, or that nothing is."""

import re
from dataclasses import dataclass

from agents.board.briefing import Briefing
from agents.board.entry import Entry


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
