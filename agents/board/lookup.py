"""Finding the home that a person means: by its id, its address, a link to it, or in a sentence."""

import re
from collections.abc import Iterable, Sequence
from urllib.parse import unquote

from agents.board.entry import Entry
from agents.errors import NotFound
from brain.wiki.text import clip, one_line
from connectors.readers.addresses import address_key

ADDRESS_WORDS = 10
NAMED_IN_ERROR = 5
_LINK = re.compile(r"(?:https?://|www\.|(?:zillow|redfin|realtor)\.com/)[^\s<>\"]+", re.I)
_SITE_ID = re.compile(r"/(\d+)_zpid|/home/(\d+)(?:/|$)")
_ADDRESS_IN_LINK = re.compile(r"/(\d+[a-z]?[-_][^/]*[a-z][^/]*(?:/unit-[^/]+)?)", re.I)
_HOUSE_NUMBER = re.compile(r"(?<![\w$.,/-])(\d{1,6}[a-z]?(?:-\d+)?) (?=\w)", re.I)
_DIRECTIONS = frozenset({"n", "s", "e", "w", "ne", "nw", "se", "sw"})
_STREET_TYPES = frozenset(
    {"st", "ave", "rd", "dr", "ln", "ct", "cir", "blvd", "pl", "ter", "trl", "pkwy", "way", "loop"}
)


def find(name: str, among: Iterable[Entry]) -> Entry:
    """Find the one home that has this id, address or link."""
    homes = list(among)
    name = one_line(name)
    found = [home for home in homes if home.listing == name] or candidates(name, homes)
    if len(found) == 1:
        return found[0]
    if found:
        options = "; ".join(f"{home.title} ({home.listing})" for home in found[:NAMED_IN_ERROR])
        raise NotFound(f"{clip(name, 120)!r} could be any of these: {options}. Say which.")
    raise NotFound(
        f"There is no listing {clip(name, 120)!r}. Give a home's id, its street address, "
        "or a link to it."
    )


def candidates(name: str, homes: Sequence[Entry]) -> list[Entry]:
    """List the homes that an address or a link could mean."""
    if _LINK.match(name):
        return _by_link(name, homes)
    return _by_address(name, homes, loosely=False)


def same_home(home: Entry, among: Iterable[Entry]) -> list[Entry]:
    """List the homes that have exactly this one's address, in no other ZIP."""
    words = _words(home.address or "")
    return [
        other
        for other in among
        if words
        and (other.address or "").lower().startswith(words[0])
        and _words(other.address or "") == words
        and (not home.zip or not other.zip or home.zip == other.zip)
    ]


def may_name_a_home(text: str) -> bool:
    return bool(_HOUSE_NUMBER.search(text) or _LINK.search(text))


def mentioned(text: str, homes: Sequence[Entry]) -> list[Entry]:
    """List the homes that a sentence names. An address that fits several names them all."""
    found = [home for link in _LINK.findall(text)[:5] for home in _by_link(link, homes)]
    prose = one_line(_LINK.sub("", text))
    for number in list(_HOUSE_NUMBER.finditer(prose))[:20]:
        found += _by_address(prose[number.start() :], homes, loosely=True)
    return list({home.listing: home for home in found}.values())


def _bare(link: str) -> str:
    path = re.split(r"[?#]", link)[0].rstrip("/.,;!)")
    return re.sub(r"^(?:https?://)?(?:www\.)?", "", path.lower())


def _site_id(link: str) -> str | None:
    match = _SITE_ID.search(_bare(link))
    return match[0].strip("/") if match else None


def _by_link(link: str, homes: Sequence[Entry]) -> list[Entry]:
    """Match the whole link, then the site's id for the home, then the address that it spells."""
    linked = [(home, home.url) for home in homes if home.url]
    bare = _bare(link)
    last_part = bare.rpartition("/")[2]
    if found := [home for home, url in linked if last_part in url.lower() and _bare(url) == bare]:
        whole = [home for home in found if (home.url or "").partition("?")[2] in link]
        return whole or found
    if site_id := _site_id(link):
        digits = re.sub(r"\D", "", site_id)
        found = [home for home, url in linked if digits in url and _site_id(url) == site_id]
        if found := found or [home for home in homes if home.listing == digits and not home.url]:
            return found
    spelled = _ADDRESS_IN_LINK.search(unquote(bare))
    if not spelled:
        return []
    street, _, unit = re.sub(r"[-_]", " ", spelled[1]).partition("/")
    if unit:
        street = re.sub(r"( \d{5})?$", lambda end: f" {unit}{end[0]}", street, count=1)
    return _by_address(street, homes, loosely=False)


def _words(address: str) -> list[str]:
    """Spell an address one way, as words, with its unit last."""
    return (address_key(address) or "").replace("#", "").split()


def _spellings(address: str) -> list[list[str]]:
    """Spell an address as it is, and without the "N" before its street, which people leave out."""
    words = _words(address)
    has_direction = len(words) > 3 and words[1] in _DIRECTIONS and words[2] not in _STREET_TYPES
    return [words, [words[0], *words[2:]]] if has_direction else [words]


def _by_address(text: str, homes: Sequence[Entry], *, loosely: bool) -> list[Entry]:
    """Find the homes whose address starts this text. `loosely` lets a sentence go on after it."""
    typed = re.sub(r"[,;:?!()]|['’]s\b", " ", text).split()[:ADDRESS_WORDS]
    number = re.match(r"\d+", text)
    if not number:
        return []
    numbered = [
        (home, words)
        for home in homes
        if home.address and home.address.startswith(number[0])
        for words in _spellings(home.address)
    ]
    for size in range(len(typed), 1, -1):
        wanted = _words(" ".join(typed[:size]))
        rest = typed[size:]
        if len(wanted) < 2 or (rest and _is_unit(rest[0], loosely)):
            continue
        found = [home for home, words in numbered if words == wanted]
        found = [home for home in found if _words(home.address or "") == wanted] or found
        if not found and (loosely or not rest):
            found = [home for home, words in numbered if _abbreviates(wanted, words, rest)]
        if found:
            return _in_zip(found, rest)
    return []


def _is_unit(word: str, loosely: bool) -> bool:
    """Say whether this word goes on with an address, so that what comes before is not all of it."""
    if re.fullmatch(r"#.*|unit|apt\.?|(?:[nsew]|[ns][ew])\.?", word, re.I):
        return True
    return not loosely and bool(re.fullmatch(r"[a-z]?\d{1,4}[a-z]?", word, re.I))


def _abbreviates(wanted: Sequence[str], words: Sequence[str], rest: Sequence[str]) -> bool:
    """Say whether an address was given without its unit or its "Dr", as people do."""
    if words[: len(wanted)] != wanted:
        return False
    if wanted[-1] in _STREET_TYPES:
        return True
    says_another_type = bool(rest) and _STREET_TYPES.intersection(_words(f"1 x {rest[0]}"))
    return words[len(wanted)] in _STREET_TYPES and not says_another_type


def _in_zip(found: Sequence[Entry], rest: Sequence[str]) -> list[Entry]:
    zips = {word[:5] for word in rest if re.fullmatch(r"\d{5}(?:-\d{4})?\.?", word)}
    found = [home for home in found if not zips or not home.zip or home.zip in zips]
    place = " ".join(rest).casefold()
    return [home for home in found if home.city and home.city.casefold() in place] or found
