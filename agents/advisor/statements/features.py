"""Phrases that name something: a type of home, a neighborhood, a pool, a fenced yard."""

import re
from collections.abc import Mapping

from agents.advisor.statements.measures import FLOORS, HOA
from agents.advisor.statements.phrase import Phrase, either
from agents.board.criteria import Criterion

TYPES = {
    "house": "(?:detached |stand ?alone )?(?:houses?|single family(?: (?:homes?|houses?))?)"
    "|detached(?: homes?)?|sfhs?|sfrs?",
    "condo": "condos?|condominiums?|co ?ops?",
    "townhouse": "town ?(?:houses?|homes?)|row ?(?:houses?|homes?)",
    "multi_family": "multi ?(?:family|families|units?)(?: (?:homes?|buildings?|properties))?",
    "manufactured": "(?:manufactured|mobile)(?: (?:homes?|houses?|housing))?|trailers?",
    "land": "(?:vacant|empty|bare|raw) (?:land|lots?)",
}
_ARTICLE = "(?:(?:an?|any|more|any more) )?"  # "the condo" is one home, not a type
_LIST_JOINT = " (?:, or|, and|, nor|or|and|nor|,|/) "


def _has(field: str, *, unwelcome: bool = False) -> Phrase:
    refused = (Criterion(field, "=", 0),) if unwelcome else ()
    return Phrase((Criterion(field, ">", 0),), refused)


def _yes_no(field: str) -> Phrase:
    return Phrase((Criterion(field, "=", True),), (Criterion(field, "=", False),))


_AMENITIES = {
    f"(?:monthly )?{HOA}": Phrase(refused=(Criterion("hoa", "=", 0),)),
    "(?:swimming )?pools?": _yes_no("pool"),
    "water ?front|on the water": _yes_no("waterfront"),
    "garages?": Phrase((Criterion("garage", ">=", 1),)),
    "fire ?places?": _has("fireplaces"),
    "basements?": _has("basement", unwelcome=True),
    "views?": _has("view"),
    "price (?:cuts?|reductions?|drops?)": _has("cut"),
    f"single {FLOORS}(?: living)?|(?:all |everything )?on (?:1|a single) (?:floor|level)": Phrase(
        (Criterion("floors", "<=", 1),)
    ),
    f"multi {FLOORS}|multiple {FLOORS}": Phrase(refused=(Criterion("floors", "<=", 1),)),
}
# What only a description can show: how a buyer says it, and the words to look for.
_WELCOME = {
    "fenced(?: in)? (?:back ?)?yards?": "fenced",
    "central air(?: conditioning)?": "central air",
    "hardwoods?(?: floors?| flooring)?": "hardwood",
    "solar(?: panels?)?": "solar",
    "in unit laundry": "in-unit",
    "finished basements?": "finished basement",
    "elevators?": "elevator",
    "balcony": "balcony",
    "decks?": "deck",
    "porch": "porch",
    "patios?": "patio",
    "workshops?": "workshop",
    "home offices?": "office",
    "cul de sacs?": "cul-de-sac",
}
_UNWELCOME = {
    "split levels?": "split-level",
    "fixer(?:s| uppers?)?": "fixer",
    "short sales?": "short sale",
    "foreclosures?": "foreclosure",
    "auctions?": "auction",
    "septic(?: tanks?| systems?)?": "septic",
    "carpet(?:s|ing)?": "carpet",
}


def read(text: str, areas: Mapping[str, str]) -> Phrase | None:
    """Read a phrase that names types, areas or one feature. `areas` are by `squeezed` name."""
    bare = re.sub("^(?:only|just) | only$", "", text)
    named = _types(bare) or _areas(bare, areas)
    if named:
        refused = (Criterion(named.field, "!=", named.value),)
        return Phrase((named,), refused) if bare == text else Phrase((named,), firm=True)
    if re.fullmatch(rf"(?:(?:single|1) {FLOORS}|1 level)(?: homes?)?", bare) and bare != text:
        return Phrase((Criterion("floors", "<=", 1),), firm=True)
    return _feature(re.sub(f"^{_ARTICLE}", "", text))


def squeezed(name: str) -> str:
    """Drop the spaces and punctuation from a respelled name, so that Lakeview is Lake View."""
    return re.sub(r"[ /]", "", name)


def _types(text: str) -> Criterion | None:
    found: list[str] = []
    for part in re.split(_LIST_JOINT, text):
        matches = [
            name for name, said in TYPES.items() if re.fullmatch(_ARTICLE + either(said), part)
        ]
        if not matches and not (found and part == "land"):
            return None
        found += matches or ["land"]
    return Criterion("type", "=", tuple(dict.fromkeys(found))) if _is_a_list(text) else None


def _areas(text: str, areas: Mapping[str, str]) -> Criterion | None:
    bare = re.sub("^in ", "", text)
    if squeezed(bare) in areas:  # a name may itself hold an "and" or a comma
        return Criterion("area", "=", (areas[squeezed(bare)],))
    found = []
    for part in re.split(_LIST_JOINT, text):
        name = re.sub("^(?:in )?(?:the )?(?:zip(?: code)? )?| (?:area|neighborhood)s?$", "", part)
        if squeezed(name) not in areas:
            return None
        found.append(areas[squeezed(name)])
    return Criterion("area", "=", tuple(dict.fromkeys(found))) if _is_a_list(text) else None


def _is_a_list(text: str) -> bool:
    """Tell "condos, townhouses or land" from "condos, houses", which may be two thoughts."""
    return re.findall(_LIST_JOINT, text)[-1:] != [" , "]


def _feature(text: str) -> Phrase | None:
    for said, phrase in _AMENITIES.items():
        if re.fullmatch(said, text):
            return phrase
    for said, words in _WELCOME.items():
        if re.fullmatch(said, text):
            return Phrase((Criterion("text", "~", words),))
    for said, words in _UNWELCOME.items():
        if re.fullmatch(said, text):
            return Phrase(refused=(Criterion("text", "!~", words),))
    return None
