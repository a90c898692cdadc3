"""Which homes each part of a text speaks of, and which lines of its evidence are about them.

A figure that is true of one home is false of the next. Where the wording leaves any doubt about
which home is meant, all of the evidence counts.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from agents.runtime.gate.figures import HOUSE_NUMBER, stated
from agents.runtime.gate.phrases import any_of

_DIRECTION = r"(?:(?:[NSEW]|[NS][EW]|(?i:north|south|east|west))\.? )?"
_ADDRESS = rf"(?P<number>\d\S*) {_DIRECTION}(?P<street>(?:[A-Z]|\d+(?i:st|nd|rd|th))[\w']*)"
_STREET_TYPE = any_of(
    """st, street, ave?, avenue, rd, road, dr, drive, ln, lane, ct, court, way, pl, place, blvd,
    boulevard, cir, circle, ter, terrace, trl, trail, pkwy, parkway, loop, hwy, highway"""
)
_HOME_TAG = re.compile(rf'<home [^>]*address="{_ADDRESS}')
_LEADING_ADDRESS = re.compile(rf"(?:- )?{_ADDRESS}(?: [A-Z][\w']*){{0,3}} (?i:{_STREET_TYPE})")
_ASSUMPTIONS = re.compile(r"(Assumed: .*?\.)(?=\s|$)")
_SENTENCE = re.compile(r"\S.*?(?:[.!?](?=\s)|$)", re.M)
_JOINT = re.compile(r"(?:[,;]|,? (?:and|but|while|whereas)) (?=[A-Z\d])")
_PRONOUN = re.compile(r"(?:[^,]*, )?(?:it|its|th(?:is|at) (?:one|home|house))\b", re.I)
_TO_OTHER_HOMES = re.compile(
    r"(?<!than )"
    + any_of(
        """vs, versus, (?<!more.)(?<!less.)than(?! you), (?:more|less) than(?! you| .?\\d), against,
        compared, unlike, while, whereas, instead, not, others?, another, both, either, neither,
        each(?! month| year), rest, these, those, they, them, the (?:\\S+ ){0,3}ones?,
        the (?:first|second|former|latter), (?:and|but) the (?:\\S+ ){0,2}(?:home|house|condo|story),
        alternatives?, options?, elsewhere, (?<=\\d.)to(?= .?\\d)"""
    ),
    re.I,
)
_OF_SALES = re.compile(
    r"\b(?:comp(?:arable)?s?|sales?|sold|closed|went|fetched|similar|nearby)\b", re.I
)


@dataclass(frozen=True)
class Address:
    number: str
    street: str  # its first word, which is how people shorten it

    def place_in(self, text: str) -> int | None:
        """Find where a text names this home, by its address or by its street alone."""
        street = re.escape(self.street[0]) + f"(?i:{re.escape(self.street[1:])})"
        pattern = rf"\b{re.escape(self.number)} {_DIRECTION}(?i:{street})\b"
        if len(self.street) > 1:
            pattern += rf"|(?<!\d )\b{street}\b"
        match = re.search(pattern, text)
        return match.start() if match else None

    def is_in(self, text: str) -> bool:
        return self.street.lower() in text.lower() and self.place_in(text) is not None


@dataclass(frozen=True)
class Remark:
    """A stretch of a text that speaks of certain homes, and of no others."""

    span: range
    text: str
    homes: frozenset[Address]


def home_of(piece: str) -> Address | None:
    """Give the home that a piece of evidence shows, if it shows one."""
    return _address(_HOME_TAG.match(piece))


def address_of_line(line: str) -> Address | None:
    """Give the address that a line starts with, as a comp's does."""
    return _address(_LEADING_ADDRESS.match(line))


def sentence_at(text: str, place: int) -> str:
    return next((one[0] for one in _SENTENCE.finditer(text) if place < one.end()), "")


def lines_of(piece: str) -> list[str]:
    """Split a piece into lines. A loan's assumptions hold for every home, so they stand alone."""
    return [part for line in piece.splitlines() for part in _ASSUMPTIONS.split(line) if part]


def remarks(text: str, evidence: Sequence[str]) -> Iterator[Remark]:
    shown = {home for piece in evidence if (home := home_of(piece))}
    known = shown | {home for piece in evidence for home in _listed_in(piece)}
    meant_by_it = frozenset(shown if len(shown) == 1 else ())
    for sentence in _SENTENCE.finditer(text):
        for start, clause in _clauses(sentence[0], known):
            turn = _TO_OTHER_HOMES.search(clause)
            head = clause[: turn.start()] if turn else clause
            homes = _named(clause, known)
            if pronoun := _PRONOUN.match(head):
                is_known = meant_by_it or _named(pronoun[0], known)
                homes = homes | meant_by_it if is_known else frozenset()
            elif not _named(head, known):
                homes = frozenset()
            leaves_them = bool(turn) and not _named(clause[len(head) :], known)
            if homes:
                first = sentence.start() + start
                length = len(head if leaves_them else clause)
                yield Remark(range(first, first + length), clause, homes)
            meant_by_it = frozenset() if leaves_them else homes


def lines_about(remark: Remark, piece: str) -> list[str]:
    """List the lines of a piece that are about the remark's homes, or about no home."""
    home = home_of(piece)
    if home and not remark.homes & {home, *_listed_in(piece)}:
        return _ASSUMPTIONS.findall(piece)
    if home in remark.homes and _OF_SALES.search(remark.text):
        return lines_of(piece)
    return [
        line
        for line in lines_of(piece)
        if address_of_line(line) in (None, home) or _named(line, remark.homes)
    ]


def _address(match: re.Match[str] | None) -> Address | None:
    return Address(match["number"], match["street"].capitalize()) if match else None


def _listed_in(piece: str) -> set[Address]:
    found = (address_of_line(line) for line in piece.splitlines())
    return {address for address in found if address}


def _named(text: str, known: set[Address] | frozenset[Address]) -> frozenset[Address]:
    return frozenset(address for address in known if address.is_in(text))


def _clauses(sentence: str, known: set[Address]) -> Iterator[tuple[int, str]]:
    """Split "Oak asks $695,000 and Elm asks $750,000" where it turns to the next home."""
    start = 0
    for joint in _JOINT.finditer(sentence):
        clause = sentence[start : joint.start()]
        rest = sentence[joint.end() :]
        starts_anew = any(home.place_in(rest) == 0 for home in _named(rest, known))
        if starts_anew and _ends_in_figures(clause, known):
            yield start, clause
            start = joint.end()
    yield start, sentence[start:]


def _ends_in_figures(clause: str, known: set[Address]) -> bool:
    """Say whether a clause names its homes, and then gives a figure of them."""
    places = [home.place_in(clause) or 0 for home in _named(clause, known)]
    given = [figure.at for figure in stated(clause) if figure.unit != HOUSE_NUMBER]
    return bool(places and given) and max(places) < max(given)
