"""The words that exports use for a status, a type of home, a unit or a neighborhood."""

import re
import unicodedata
from enum import Enum

from connectors.records import HomeType, Status

SQFT_PER_ACRE = 43_560


class NotAHome(Enum):
    """Why a row is left out."""

    RENTAL = "a rental"
    PARKING = "a parking or storage space"
    COMMERCIAL = "not residential"
    PLAN = "a builder's plan, not a home"


def plain_words(text: str) -> str:
    """Each of "FOR_SALE", "ForSale" and "For sale." as: for sale."""
    spaced = re.sub(
        r"(?<=[a-z])(?=[A-Z])",
        " ",
        unicodedata.normalize("NFKC", text).removeprefix("PropertyType."),
    )
    return " ".join(re.findall(r"[a-z0-9]+", spaced.lower()))


# In both tables the first match wins, so "Active Under Contract" is pending and "Residential Lease" is a rental.
_STATUSES: list[tuple[str, Status | NotAHome]] = [
    (r"\b(rent|rented|rental|lease|leased)\b|forrent", NotAHome.RENTAL),
    (r"ready to build|new community|construction plan", NotAHome.PLAN),
    (
        r"off ?market|^not |^un(listed|available)|expired|withdrawn|cancel|\bhold\b|delete|incomplete|inactive|removed",
        "off_market",
    ),
    (
        r"^(other|x|w|t|exp|wth|unsold|foreclosed|pre foreclosure|terminated|delisted)$",
        "off_market",
    ),
    (
        r"pending|contingent|under ?contract|under offer|backup|^(p|ps|pnd|pend|uc|ucs|ucns|auc|ctg)$",
        "pending",
    ),
    (r"\bsold\b|recentlysold|closed|past sale|^(s|cs|sld|cls|clsd)$", "sold"),
    (
        r"active|for ?sale|coming ?soon|on market|listed|available|price change|mls listing|redfin data",
        "for_sale",
    ),
    (r"^(a|act|a [a-z]{2}|new|bom|new listing|new construction home|auction)$", "for_sale"),
]
_TYPES: list[tuple[str, HomeType | NotAHome | None]] = [
    (r"\b(rent|rentals?|lease|rnt)\b|(residential|commercial)lease", NotAHome.RENTAL),
    (r"parking|storage|moorage|boat slip", NotAHome.PARKING),
    (
        r"commercial|business|industrial|office|retail|warehouse|hotel|timeshare|^com$",
        NotAHome.COMMERCIAL,
    ),
    (r"mobile|manufactured|^(mfh|mh)$", "manufactured"),
    (r"multi|plex|income|(two|three|four|[234]) (family|unit)|^mul$", "multi_family"),
    (r"town ?ho|row ?ho|^(twh|th)$", "townhouse"),
    (r"condo|\bco ?op|^(con|flat)$", "condo"),
    (r"\b(land|lots?|vacant|unimproved|acreage|lnd)\b", "land"),
    (
        r"single|(one|1) family|house|detached|cabin|bungalow|cottage|^(sfr|sfh|sfd|sf|res|residential|home|ranch)$",
        "house",
    ),
    (r"unknown", None),
    (r"other|apartment|farm|ranch", "other"),
]


def status_of(text: str) -> Status | NotAHome:
    words = plain_words(text)
    for pattern, status in _STATUSES:
        if re.search(pattern, words):
            return status
    raise ValueError(f"{text!r} is not a known status")


def type_of(text: str) -> HomeType | NotAHome | None:
    words = plain_words(text)
    for pattern, kind in _TYPES:
        if re.search(pattern, words):
            return kind
    raise ValueError(f"{text!r} is not a known type of home")


_NEW_YORK: dict[HomeType | NotAHome, tuple[int, ...]] = {
    "house": (1,),
    "multi_family": (2, 3),
    "condo": (4, 9, 10, 12, 13, 15, 16, 17),
    "land": (5,),
    "other": (6,),
    NotAHome.RENTAL: (7, 8, 11, 14),
    NotAHome.PARKING: (44, 47),
}


def building_class(text: str) -> HomeType | NotAHome | None:
    """New York's numbered categories, such as "01 ONE FAMILY DWELLINGS"."""
    if not (match := re.match(r"[0-9]{1,2}", text)):
        return type_of(text)
    return next(
        (kind for kind, codes in _NEW_YORK.items() if int(match[0]) in codes), NotAHome.COMMERCIAL
    )


def yes_or_no(text: str) -> bool:
    word = text.strip('"').lower()
    if word in ("y", "yes", "true", "t", "1", "1.0"):
        return True
    if word in ("n", "no", "false", "f", "0", "0.0"):
        return False
    raise ValueError(f"{text!r} is not yes or no")


def square_feet_in(unit: str) -> float:
    word = re.sub(r"[\W_]", "", unit.lower().replace("²", "2"))
    if word in ("ac", "acre", "acres"):
        return SQFT_PER_ACRE
    if word in ("sqft", "sf", "ft2", "squarefeet", "squarefoot"):
        return 1
    if word in ("sqm", "m2", "squaremeters", "squaremetres"):
        return 10.7639
    raise ValueError(f"{unit!r} is not a known unit of area")


def months_in(period: str) -> float:
    periods = {
        "semiannual": 6,
        "semimonth": 0.5,
        "bimonth": 2,
        "annual": 12,
        "year": 12,
        "quarter": 3,
        "mo": 1,
    }
    word = re.sub(r"[\W_]", "", period.lower())
    # A fee that is one-time, or of a period not listed, has no monthly figure.
    return next((months for start, months in periods.items() if word.startswith(start)), 0)


_MLS_AREA = re.compile(r"(?:[A-Z]{2,4}|\d{1,5}) - ([a-z].+)", re.IGNORECASE)
_NO_AREA = re.compile(
    r"other|unknown|not? .*(subdivision|applicable|listed|available)|out of area", re.IGNORECASE
)


def area_name(text: str) -> str | None:
    """A name from a column of neighborhoods. Of a list, the first."""
    name = (match[1] if (match := _MLS_AREA.fullmatch(text)) else text).split(",")[0].strip()
    if not any(map(str.isalpha, name)):
        raise ValueError(f"{text!r} is not the name of a neighborhood")
    if _NO_AREA.fullmatch(name):
        return None
    if name.isupper() or name.islower():
        return re.sub(
            r"(?<=\w['’])S\b|(?<=\d)[A-Z](?=[a-z])", lambda letter: letter[0].lower(), name.title()
        )
    return name


def area_in_location(text: str) -> str | None:
    """A name from free text, kept only where it was picked from an MLS's list, as "CHI - Uptown" is.

    Each value is judged alone, so a home's area never depends on what else was in that week's download.
    """
    return area_name(text) if _MLS_AREA.fullmatch(text) else None
