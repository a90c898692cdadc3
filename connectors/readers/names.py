"""Which name a header is a spelling of.

"FullBath", "BATHS_FULL" and "details.fullBaths" are all the words `bath` and `full`. A header is
matched only if every word of it is known, so "Owner Address" is not an address.
"""

import re
from functools import lru_cache

from connectors.readers.fields import FIELDS

# Each line is one word, and then the other ways to write it.
_SPELLINGS = """
    bed beds bedroom bedrooms bedrm bedrms bdrm bdrms br bd bds
    bath baths bathroom bathrooms bathrm bathrms bth bths ba
    sqft sf sqfoot squarefeet squarefoot squarefootage sqfeet sqfootage squareft ft2
    sqm m2 squaremeters squaremetres
    acre acres acreage ac
    hectare hectares ha
    lot land lnd
    living liv lvg livable
    half hf
    gross gr
    finished fin
    house home
    building bldg
    basement bsmt basemt
    year yr
    month mo monthly
    annual yearly
    built blt build
    sale sales sold selling close closed closing
    list listing listed
    price prc pr
    amount amt
    date dt
    number num no nbr count cnt
    address addr
    street str
    suffix suf
    actual act
    status stat
    description desc
    original orig
    previous prev prior
    assessed assd
    tax taxes
    value val
    fee fees dues
    hoa association assoc
    neighborhood neighbourhood nbhd
"""
_FILLERS = ("total", "tot", "ttl", "approx", "apx", "property", "prop", "of", "in")
# Only these parts of a record describe the home: an agent or an office has an address too.
_PARTS_OF_A_HOME = re.compile(
    r"(?:address|location|coordinates?|centroid|geo|latlong|details?|description|attributes"
    r"|properties|property|home|house|listing|building|structure|rooms|summary|facts|features"
    r"|flags|data|info|value|fields|reso|hdp)+"
)
# Inside one of these, a name must repeat it: `lot.lotSize` is a lot's size, but `lot.type` is not
# the type of the home.
_SUBJECT = re.compile(r"price|sale|lot|hoa|tax|year|size")
_WRAPPED = re.compile(r"[./](?:value|amount)$", re.IGNORECASE)


def plain_name(header: str) -> str:
    """Drop a header's case, spaces and punctuation."""
    # "$/SQUARE FEET" must not become "SQUARE FEET".
    spelled = header.lower().replace("$/", "priceper").replace("²", "2")
    name = re.sub(r"[\W_]", "", spelled).removesuffix("usd")
    return "url" if name.startswith("urlsee") else name


def plain_names(names: str) -> list[str]:
    return names.replace("_", "").split()


def _vocabulary() -> dict[str, str]:
    """Map each word of a known name to its usual spelling, and each filler to nothing."""
    known = re.findall(r"[a-z0-9]{2,}", " ".join(FIELDS.values()))
    usual = {word: word for word in known}
    for line in _SPELLINGS.strip().splitlines():
        spellings = line.split()
        usual |= dict.fromkeys(spellings, spellings[0])
    return usual | dict.fromkeys(_FILLERS, "")


_USUAL = _vocabulary()


@lru_cache(maxsize=4096)
def words_in(name: str) -> frozenset[str] | None:
    """Split a plain name into known words, longest first. None if it has any other."""
    if not name:
        return frozenset()
    if len(name) > 60:
        return None
    for end in range(len(name), 1, -1):
        if name[:end] in _USUAL and (rest := words_in(name[end:])) is not None:
            return (rest | {_USUAL[name[:end]]}) - {""}
    return None


_EXACT = [name for names in FIELDS.values() for name in plain_names(names)]
KNOWN_NAMES = frozenset(_EXACT)
_BY_WORDS = {words: name for name in reversed(_EXACT) if (words := words_in(name))}
# "Total Area" is no neighborhood, and "Total Unit" no apartment.
del _BY_WORDS[frozenset({"area"})], _BY_WORDS[frozenset({"unit"})]


def known_name(header: str) -> str | None:
    """Find the name in FIELDS that a header spells, looking inside a path like `price.value`."""
    if len(header) > 200:
        return None
    for path in (header, _WRAPPED.sub("", header)):
        parts = [plain_name(part) for part in re.split(r"(?<!\$)[./]", path)]
        for start, part in enumerate(parts):
            name = plain_name(path) if start == 0 else "".join(parts[start:])
            if name in KNOWN_NAMES:
                return name
            if (words := words_in(name)) in _BY_WORDS:
                return _BY_WORDS[words]
            if not _can_look_inside(part, parts[-1]):
                break
    return None


def _can_look_inside(part: str, last: str) -> bool:
    if subject := _SUBJECT.match(part):
        return subject[0] in last
    return bool(_PARTS_OF_A_HOME.fullmatch(part))
