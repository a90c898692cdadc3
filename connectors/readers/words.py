"""The words that exports use for a status, a type of home, a unit or a neighborhood."""

import re
import unicodedata
from enum import Enum

from connectors.records import HomeType, Status

SQFT_PER_ACRE = 43_560
SQFT_PER_SQM = 10.7639
SQFT_PER_HECTARE = 107_639


class NotAHome(Enum):
    """Why a row is left out."""

    RENTAL = "a rental"
    PARKING = "a parking or storage space"
    COMMERCIAL = "not residential"
    PLAN = "a builder's plan, not a home"
    UNKNOWN_USE = "a land use that is not known to be residential"


def plain_words(text: str) -> str:
    """Turn each of "FOR_SALE", "ForSale" and "For sale." into "for sale"."""
    spaced = re.sub(
        r"(?<=[a-z])(?=[A-Z])",
        " ",
        unicodedata.normalize("NFKC", text).removeprefix("PropertyType."),
    )
    return " ".join(re.findall(r"[a-z0-9]+", spaced.lower()))


def without_marks(text: str) -> str:
    """Drop the signs with which an MLS flags a figure as estimated or taken from tax records."""
    return text.strip("¤*†‡~≈^§ ").removeprefix("Â¤")


_RENTED = r"\b(rent|rented|rental|lease|leased)\b|forrent"
# In both tables the first match wins, so "Active Under Contract" is pending and "Residential
# Lease" is a rental.
_STATUSES: list[tuple[str, Status | NotAHome]] = [
    (_RENTED, NotAHome.RENTAL),
    (r"ready to build|new community|construction plan", NotAHome.PLAN),
    (r"sold (conditional|stc|subject)", "pending"),
    (r"^(sold|closed) off ?market", "sold"),
    (
        r"off ?market|^not |no longer|previously listed|\bun(listed|available)|expired|withdrawn"
        r"|cancel|\bhold\b|delete|incomplete|inactive|removed",
        "off_market",
    ),
    (
        r"^(other|x|w|t|exp|wth|unsold|foreclosed|pre foreclosure|terminated|delisted)$",
        "off_market",
    ),
    (
        r"pending|contingent|(under|with|w) ?contract|under offer|backup|accepted"
        r"|kick ?out|\boption\b|\brfr\b|first refusal"
        r"|^(p|ps|pnd|pend|uc|ucs|ucns|auc|ctg)$",
        "pending",
    ),
    (r"\bsold\b|recentlysold|closed|past sale|^(s|cs|sld|cls|clsd)$", "sold"),
    (
        r"active|for ?sale|coming ?soon|on market|listed|available|price change"
        r"|mls listing|redfin data",
        "for_sale",
    ),
    (r"^(a|actv?|a [a-z]{2}|new|bom|pchg|new listing|new construction home|auction)$", "for_sale"),
]
_TYPES: list[tuple[str, HomeType | NotAHome | None]] = [
    (r"\b(rent|rentals?|lease|rnt)\b|(residential|commercial)lease", NotAHome.RENTAL),
    (r"parking|storage|moorage|boat slip", NotAHome.PARKING),
    (
        r"commercial|business|industrial|office|retail|warehouse|hotel|motel|timeshare|^comm?$"
        r"|church|religious|worship|school|college|hospital|nursing|day ?care|restaurant"
        r"|\b(stores?|shops?|bank|utility|utilities)\b(?! owned)|shopping|factory|manufacturing"
        r"|government|municipal|cemetery|club ?house|green ?house|common area|right of way"
        r"|(mobile home|rv) park|dormitory|service station",
        NotAHome.COMMERCIAL,
    ),
    (r"\bland (with|w|and) .*\b(buildings?|bldgs?|improvements?)\b", None),
    (r"\b(vacant|vac|unimproved|undeveloped)\b", "land"),
    (r"mobile|manufactured|^(mfh|mh)$", "manufactured"),
    (r"(half|1 2) (of )?(a )?duplex|semi ?detached|single fam\w* attached", "townhouse"),
    (
        r"multi(?! ?(level|stor))|plex|income|\b(two|three|four|[234]) ?(fam|unit)|\b(dup|tri|quad)\b(?! level)"
        r"|^(mul|mf|mfr)$",
        "multi_family",
    ),
    (r"town ?h|twnh|row ?ho|terraced|\b(villa|twin|patio home)\b|^(twh|th|t)$", "townhouse"),
    (r"condo|\bco ?op|penthouse|^(con|cnd|flat|unit|u|loft)$", "condo"),
    (r"single ?fam|\b(one|1) ?fam|zero lot line", "house"),
    (r"\b(land|lots?|acreage|lnd)\b", "land"),
    (
        r"single|house|detached|cabin|bungalow|cottage|dwelling|residence|\bsf[rhd]\b"
        r"|^(sf|res|residential|residential improved|improved residential|home|ranch|h)$",
        "house",
    ),
    (r"unknown", None),
    (r"other|apartment|farm|ranch|agricultur|residential", "other"),
]
# A condo with parking is a condo. A house with a store is still not a home alone.
_EXTRAS = re.compile(r" (?:with|w) (?:parking|storage|shop|land|acreage|lot)\b.*")


def status_of(text: str) -> Status | NotAHome:
    words = plain_words(text)
    for pattern, status in _STATUSES:
        if re.search(pattern, words):
            return status
    raise ValueError(f"{text!r} is not a known status")


def type_of(text: str) -> HomeType | NotAHome | None:
    words = _EXTRAS.sub("", plain_words(text))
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
    """Read New York's numbered categories, such as "01 ONE FAMILY DWELLINGS"."""
    if not (match := re.match(r"[0-9]{1,2}", text)):
        return type_of(text)
    return next(
        (kind for kind, codes in _NEW_YORK.items() if int(match[0]) in codes), NotAHome.COMMERCIAL
    )


NOT_OPEN_MARKET = "a private or unqualified transfer"
SEVERAL_PARCELS = "one price for several parcels"
_DISTRESSED = {
    r"real estate owned|\breo\b|bank owned|hud owned": "a bank-owned sale",
    r"short sale": "a short sale",
    r"foreclos|notice of default|bankruptcy|sheriff|\btax (deed|sale)|in lieu": "a distress sale",
    r"auction": "an auction",
    r"multi(ple)? ?parcel": SEVERAL_PARCELS,
    r"quit ?claim|love and|\bgift|^(\d+ )?family$|family (sale|transfer|member)|intra ?family"
    r"|\brelated part|\brelatives?\b|abnorm"
    r"|\b(non|not)( an)? arm|\b(in|un|dis|not )(valid|qualified)|partial interest": NOT_OPEN_MARKET,
}


def caveat_in(conditions: str) -> str | None:
    """Find why a sale on these terms is not an open-market one."""
    words = plain_words(conditions)
    return next((why for pattern, why in _DISTRESSED.items() if re.search(pattern, words)), None)


def transaction_in(text: str) -> str | NotAHome | None:
    """Read a kind of transaction as a rental, or as why it is not an open-market sale."""
    return NotAHome.RENTAL if re.search(_RENTED, plain_words(text)) else caveat_in(text)


def is_open_market(text: str) -> bool:
    """Read an assessor's verdict on a sale: yes or no, Q or U, valid or invalid."""
    words = plain_words(text)
    if words == "u" or caveat_in(text):
        return False
    return bool(re.match(r"q$|qualified|valid|arm", words)) or yes_or_no(text)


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
    if word in ("ha", "hectare", "hectares"):
        return SQFT_PER_HECTARE
    if word in ("sqm", "m2", "squaremeters", "squaremetres"):
        return SQFT_PER_SQM
    raise ValueError(f"{unit!r} is not a known unit of area")


def months_in(period: str) -> float:
    periods = {
        "semiannual": 6,
        "semimonth": 0.5,
        "bimonth": 2,
        "annual": 12,
        "year": 12,
        "yr": 12,
        "quarter": 3,
        "qtr": 3,
        "mo": 1,
    }
    word = re.sub(r"[\W_]", "", period.lower())
    # A fee that is one-time, or of a period not listed, has no monthly figure.
    return next((months for start, months in periods.items() if word.startswith(start)), 0)


_MLS_AREA = re.compile(r"(?:[A-Z]{2,4}|\d{1,5}) [-–—] ([a-z].+)", re.IGNORECASE)
_WRONG_CAPITAL = re.compile(r"(?<=\w['’])S\b|(?<=\d)[A-Z](?=[a-z])")  # Prince'S, 5Th
_NO_AREA = re.compile(
    r"other(?: areas?)?|unknown|none|n/?a|tbd|un(?:defined|assigned|specified)"
    r"|not? (?:.*(?:subdivision|applicable|listed|available|defined|specified|assigned)|area|name)"
    r"|out(?:side)?(?: of)? (?:the )?(?:area|county|state)",
    re.IGNORECASE,
)


def area_name(text: str) -> str | None:
    """Read the name or number of a neighborhood. Of a list, the first."""
    if numbered := re.fullmatch(r"([0-9]{1,8}(?:\.[0-9]+?)??)(?:\.0+)?", text):
        return f"Area {numbered[1]}" if numbered[1].strip("0") else None
    name = (match[1] if (match := _MLS_AREA.fullmatch(text)) else text).split(",")[0].strip()
    if not any(map(str.isalpha, name)):
        raise ValueError(f"{text!r} is not the name of a neighborhood")
    if _NO_AREA.fullmatch(name):
        return None
    if name.isupper() or name.islower():
        return _WRONG_CAPITAL.sub(lambda letter: letter[0].lower(), name.title())
    return name


def area_in_location(text: str) -> str | None:
    """Read a name in free text, only if it was picked from an MLS's list, as "CHI - Uptown" is.

    Each value is judged alone, so a home's area never depends on the rest of that week's download.
    """
    return area_name(text) if _MLS_AREA.fullmatch(text) else None
