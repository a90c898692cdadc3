"""Finding the home that a sentence names by its street alone, as in "the one on Maple"."""

import re
from collections.abc import Iterable

from agents.board.entry import Entry
from brain.wiki.text import one_line
from connectors.readers.addresses import address_key

_DIRECTION = r"(?:[nsew]|[ns][ew]|north|south|east|west)\.?"
_TYPE = (
    "(?:st|street|ave|avenue|rd|road|dr|drive|ln|lane|ct|court|cir|circle|blvd|boulevard|pl|place"
    "|ter|terrace|trl|trail|pkwy|parkway|way|loop)"
)
_DWELLING = "(?:one|house|home|place|condo|town ?house|townhome|unit|listing|property)"
_ADDRESS = re.compile(
    rf"\d\S* (?:{_DIRECTION} (?!{_TYPE}\b))?(?P<name>.+?)"
    rf"(?: (?P<type>{_TYPE})\.?(?: {_DIRECTION})?)?(?:,? (?:#|unit\b|apt\b).*)?"
)
_POINTS_AT_ONE = re.compile(rf"\b(?:the|that) (?:\w+ )?{_DWELLING} (?:on|at|off) $")
_LEADS_TO_A_NAME = re.compile(
    r"(?:^|, |\b(?:on|at|about|of|for|is|was|did|does|has|and|or|vs\.?|versus|than|with|to|compare"
    r"|save|shortlist|add|put|take|remove|drop|out|mark|pick|like|toured|visited|viewed) )$"
)
_NAMING_WORD = re.compile(f"the|that|on|at|off|apt|{_DWELLING}|{_DIRECTION}|{_TYPE}")
# Streets are named after these too, but alone they are more likely to be meant as words.
_EVERYDAY = re.compile(
    "central|church|college|commercial|corner|division|first|forest|front|garden|good|grand|green"
    "|high|hill|home|lake|long|main|market|may|middle|mobile|new|normal|old|park|pool|price|quiet"
    "|ranch|river|school|second|spring|state|summer|third|town|view|water|well|white|winter"
    rf"|{_DIRECTION}|\w{{1,2}}|\d+"
)


def mentioned(
    text: str, homes: Iterable[Entry], *, loosely: bool, other_names: Iterable[str] = ()
) -> list[Entry]:
    """List the homes whose street a sentence names. A street that has several names them all.

    It has to point at one home: "the Maple St place". `loosely` takes "is Maple sold" as well,
    unless the word is part of one of `other_names`, such as a person's or an area's.
    """
    prose = one_line(text).lower()
    taken = [name.lower() for name in other_names if name.lower() in prose]
    return [home for home in homes if _is_named(home, prose, loosely, taken)]


def only_names(text: str, home: Entry) -> bool:
    """Say whether these words do nothing but name this home."""
    own = re.findall(r"\w+", home.title.lower())
    words = re.findall(r"\w+", text.lower())
    return all(word in own or _NAMING_WORD.fullmatch(word) for word in words)


def _is_named(home: Entry, prose: str, loosely: bool, taken: list[str]) -> bool:
    street = _ADDRESS.fullmatch((home.address or "").lower())
    if not street or street["name"] not in prose:
        return False
    name = street["name"]
    is_distinct = not _EVERYDAY.fullmatch(name) and not any(name in other for other in taken)
    spelled = rf"(?<![\w'’])(?:{_DIRECTION} )?{re.escape(name)}\b(?: (?P<type>{_TYPE})\b\.?)?"
    for found in re.finditer(spelled, prose):
        before = prose[: found.start()]
        after = prose[found.end() :]
        is_its_type = _is_same_type(found["type"], street["type"])
        if found["type"] == "place" and not is_its_type:
            after = " place"
        elif found["type"] and street["type"] and not is_its_type:
            continue
        if re.search(r"\d $", before):
            continue  # an address, and not this one
        if _POINTS_AT_ONE.search(before):
            return True
        if not (is_distinct or is_its_type):
            continue
        if re.search(r"\b(?:the|that) $", before) and re.match(rf" {_DWELLING}\b", after):
            return True
        if loosely and (is_its_type or _LEADS_TO_A_NAME.search(before)):
            return True
    return False


def _is_same_type(typed: str | None, own: str | None) -> bool:
    return bool(typed and own) and address_key(f"1 x {typed}") == address_key(f"1 x {own}")
