"""One spelling for a street address, so that two sources agree on a home."""

import re
import unicodedata
from dataclasses import dataclass

_SPELLINGS = """
    north=n south=s east=e west=w northeast=ne northwest=nw southeast=se southwest=sw street=st
    str=st saint=st avenue=ave av=ave road=rd drive=dr lane=ln court=ct circle=cir boulevard=blvd
    place=pl terrace=ter terr=ter trail=trl parkway=pkwy pky=pkwy highway=hwy square=sq plaza=plz
    point=pt crossing=xing cove=cv alley=aly crescent=cres heights=hts ridge=rdg landing=lndg
    turnpike=tpke expressway=expy freeway=fwy route=rte extension=ext mount=mt mountain=mtn fort=ft
    creek=crk grove=grv hollow=holw manor=mnr wy=way lp=loop trace=trce bend=bnd center=ctr hill=hl
    valley=vly view=vw village=vlg commons=cmns glen=gln green=grn first=1 second=2 third=3 fourth=4
    fifth=5 sixth=6 seventh=7 eighth=8 ninth=9 tenth=10
"""
_SHORT = dict(pair.split("=") for pair in _SPELLINGS.split())
_UNIT_WORDS = r"#|\b(?:unit|apt|apartment|suite|ste|spc|space|trlr|lot|bldg|building)\b"
_UNIT = re.compile(_UNIT_WORDS, re.IGNORECASE)
_BUILDING = re.compile(r"\b(?:bldg|building)\.? #?\w+$", re.IGNORECASE)
_STREET = re.compile(r"0*([1-9]\d*[a-z]?(?:-\w+)?(?: 1/2)?) (.+)")
_ORDINAL = re.compile(r"\b(\d+)(?:st|nd|rd|th)\b")
_BARE_UNIT = re.compile(r"[a-z]{0,2}-?\d{1,4}(?:[- ]?[a-z]{1,2}|-\d{1,3})?|[a-z]")
_WITHHELD = re.compile(
    r"undisclosed|not disclosed|withheld|not available|\bunknown\b", re.IGNORECASE
)
_PLACE = re.compile(r"(.+),\s*([^,\d#]+?),?\s+([A-Za-z]{2}),?\s+(\d{5})(?:-\d{4})?(?:,\s*USA?)?")
# A name runs to the house number, a comma or the end.
_CARE_OF = re.compile(r"[ ,]*(?:\bc/o\b|\battn\b:?)[^\d,]*", re.IGNORECASE)
_TOWN = re.compile(r"([^,]+), ?([A-Za-z]{2})(?: (\d{5})(?:-\d{4})?)?")

_ZIP = re.compile(
    r"\W*(?:\d\d[,.]?\d{3}(?:[- ]?\d{4}|[.,]0+)?|[A-Za-z]\d[A-Za-z] ?\d[A-Za-z]\d)\W*"
)
_ZERO_STATES = re.compile(
    r"ct|ma|me|nh|nj|pr|ri|vt|vi|connecticut|massachusetts|maine|new hampshire|new jersey"
    r"|puerto rico|rhode island|vermont"
)


@dataclass(frozen=True, slots=True)
class Place:
    address: str | None  # the street line
    city: str | None = None
    state: str | None = None
    zip: str | None = None


def address_key(address: str, zip: str | None = None) -> str | None:
    """Make a key such as `12 n main st #4b|81428`. None if the address may be several homes'."""
    street, unit = _street_and_unit(address)
    match = _STREET.fullmatch(street)
    if not match or is_withheld(address):
        return None
    words = re.findall(r"\w+", _ORDINAL.sub(r"\1", match[2]))
    if not words:
        return None
    key = " ".join([match[1], *(_SHORT.get(word, word) for word in words)])
    if unit:
        key += f" #{unit}"
    zip5 = (zip or "").strip()[:5]
    return f"{key}|{zip5}" if zip5 else key


def unit_of(address: str) -> str:
    """Find the unit in its one spelling, or an empty string."""
    if address.isascii() and "," not in address and not _UNIT.search(address):
        return ""  # as most are, and far quicker to see
    return _street_and_unit(address)[1]


def _street_and_unit(address: str) -> tuple[str, str]:
    letters = unicodedata.normalize("NFKD", address.replace("½", " 1/2")).casefold()
    text = " ".join(re.sub(r"[.'’\u0300-\u036f]", "", letters).split())
    line, *rest = (part.strip() for part in text.split(","))
    # A street's first word is its name, as in "100 Space Center Blvd".
    start = re.match(r"\S* ?[^\s#]*", line)
    unit = _UNIT.search(line, start.end() if start else 0)
    street = line[: unit.start()] if unit else line
    units = [line[unit.start() :]] if unit else []
    # After a comma comes either a unit ("20 Cliff St, 5H") or the town.
    units += [part for part in rest if _UNIT.match(part) or _BARE_UNIT.fullmatch(part)]
    return street.strip(), re.sub(r"\W", "", _UNIT.sub("", " ".join(units))).lstrip("0")


def is_withheld(address: str) -> bool:
    return bool(_WITHHELD.search(address))


def starts_with_number(line: str, number: str) -> bool:
    """Tell whether a street line has this house number. "1st Ave" does not have the number 1."""
    return line.startswith(number) and not _ORDINAL.match(line.lower())


def with_unit(street: str, unit: str | None) -> str:
    """Add the unit to a street line, unless the line already has one."""
    if not unit or unit_of(_BUILDING.sub("", street)):
        return street
    return f"{street} {unit}" if _UNIT.match(unit) else f"{street} #{unit}"


def split_place(address: str) -> Place:
    """Split an address such as "12 Main St, Paonia, CO 81428", leaving out any addressee."""
    address = _CARE_OF.sub(" ", address).replace(" ,", ",").strip(" ,")
    match = _PLACE.fullmatch(address) if "," in address else None
    return Place(match[1], match[2], match[3].upper(), match[4]) if match else Place(address)


def split_town(town: str) -> Place | None:
    """Split a town such as "Paonia, CO" or "Paonia, CO 81428". None if it is a name alone."""
    match = _TOWN.fullmatch(town)
    return Place(None, match[1], match[2].upper(), match[3]) if match else None


def is_zip(text: str) -> bool:
    """Tell whether this is a whole US ZIP code or Canadian postal code."""
    return bool(_ZIP.fullmatch(text))


def zips_start_with_zero(state: str) -> bool:
    return bool(_ZERO_STATES.fullmatch(state.lower()))
