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
    r"(?:^|, |\b(?:on|at|of|for|is|was|did|does|has|and|or|vs\.?|versus|than|with|to|compare) )$"
)
# After these the name has to end its phrase, since "about sunny rooms" is about rooms.
_TAKES_AN_OBJECT = re.compile(
    r"\b(?:about|save|shortlist|add|put|take|remove|drop|cross|out|off|mark|pick|like|toured"
    r"|visited|viewed|see) $"
)
_ENDS_A_PHRASE = re.compile(
    r"$|[^ ]| (?:and|or|but|vs|versus|over|instead|to|on|off|from|as|at|in|with|for|now|yet|again"
    r"|then|too|please|pls|today|yesterday|this|last|more|better|best|so|because|if"
    r"|unless|while|when|until|after|before|since|though|first|next|an?|much|most|less|least)\b"
)
# A street has many homes, and one that somebody lived in or knew long ago is seldom the listing.
_SOMEONES_OWN = re.compile(
    r"(?<!who )\b(?:sold|selling|bought|own(?:s|ed)?|rent(?:s|ed|ing)|inherited|(?:we|i|they) (?:rent|live)"
    r"|liv(?:es|ed|ing)|used to \w+|grew up|stayed|moved (?:out|from))\b"
    rf"(?: (?:in|of|at))?(?: (?:the|that) (?:\w+ )?{_DWELLING} (?:on|at|off)| the| that) $"
)
_LONG_AGO = re.compile(
    rf"(?: {_DWELLING})? (?:(?:back )?in (?:19|20)\d\d|(?:\w+ ){{0,2}}years? ago|last year)\b"
    r"(?![^.!]*\?)"
)
_NAMING_WORD = re.compile(f"the|that|on|at|off|apt|{_DWELLING}|{_DIRECTION}|{_TYPE}")
# Streets are named after these too, but alone they are more likely to be meant as words.
_EVERYDAY = re.compile(
    "central|church|college|commercial|corner|division|first|forest|front|garden|good|grand|green"
    "|high|hill|home|lake|long|main|market|may|middle|mobile|new|normal|old|park|pool|price|quiet"
    "|ranch|river|school|second|spring|state|summer|third|town|view|water|well|white|winter"
    rf"|{_DIRECTION}|\w{{1,2}}|\d+"
)

# These describe any home, and name a street only with a capital.
_DESCRIBING = re.compile(
    r"\b(?:big|blue|brick|bright|colonial|cozy|gray|historic|little|lovely|modern|pleasant|red|rustic"
    r"|scenic|shady|stone|sunny|victorian|yellow)\b"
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
    taken += _DESCRIBING.findall(text)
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
        if _is_another_home(before, after):
            continue
        if _POINTS_AT_ONE.search(before):
            return True
        if not (is_distinct or is_its_type):
            continue
        if re.search(r"\b(?:the|that) $", before) and re.match(rf" {_DWELLING}\b", after):
            return True
        if loosely and (is_its_type or _stands_as_a_name(before, after)):
            return True
    return False


def _is_another_home(before: str, after: str) -> bool:
    return bool(_SOMEONES_OWN.search(before) or _LONG_AGO.match(after))


def _stands_as_a_name(before: str, after: str) -> bool:
    if _TAKES_AN_OBJECT.search(before):
        return bool(_ENDS_A_PHRASE.match(after))
    return bool(_LEADS_TO_A_NAME.search(before))


def _is_same_type(typed: str | None, own: str | None) -> bool:
    return bool(typed and own) and address_key(f"1 x {typed}") == address_key(f"1 x {own}")
