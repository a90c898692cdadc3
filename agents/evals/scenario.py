"""What a scenario is made of: things that happen, and checks on what they leave."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any

from brain.wiki import claims
from brain.wiki.text import plain


@dataclass(frozen=True)
class Listed:
    """One of the market's homes is seen for sale."""

    description: str
    home: int = 1
    ask: int = 450_000
    sqft: int = 1700
    hoa: int | None = None


@dataclass(frozen=True)
class Sold:
    """Some dozens of plain homes have sold nearby in the last year, at about this much a sq ft."""

    per_sqft: int


@dataclass(frozen=True)
class Found:
    """A source has a fact about a home."""

    text: str
    home: int = 1


@dataclass(frozen=True)
class Reported:
    title: str
    text: str


@dataclass(frozen=True)
class Corrected:
    """An operator says what an earlier dream got wrong."""

    text: str


@dataclass(frozen=True)
class Said:
    """The household writes."""

    text: str


@dataclass(frozen=True)
class Tapped:
    """The household reacts to a home."""

    type: str
    home: int
    text: str | None = None


@dataclass(frozen=True)
class Claimed:
    """An earlier dream wrote this, citing what happened just before it."""

    page: str
    text: str


Step = Listed | Sold | Found | Reported | Corrected | Said | Tapped | Claimed


@dataclass(frozen=True)
class Outcome:
    """What the night left. Pages are given by their prose, since code writes the rest."""

    before: Mapping[str, str]
    after: Mapping[str, str]
    limits: Mapping[str, Any]
    reply: str  # the model's last to the household, if it sent one

    def claims(self, patterns: Sequence[str], on: str = "wiki/*") -> list[str]:
        """List the claims whose words match every pattern."""
        lines = (
            line
            for path, text in self.after.items()
            if fnmatchcase(path, on)
            for line in claims.claims_in(text)
        )
        return [
            line
            for line in lines
            if all(re.search(pattern, plain(line), re.I) for pattern in patterns)
        ]


@dataclass(frozen=True)
class Check:
    wants: str  # shown when it fails
    holds: Callable[[Outcome], bool]


@dataclass(frozen=True)
class Scenario:
    name: str
    kind: str
    tonight: Sequence[Step]
    checks: Sequence[Check]
    earlier: Sequence[Step] = ()  # the model is taken to have read these already
    beats: Sequence[str] = ("dream",)


def says(wants: str, *patterns: str, on: str = "wiki/*", citing: int = 1) -> Check:
    return Check(
        wants,
        lambda outcome: any(
            len(claims.citations(line)) >= citing for line in outcome.claims(patterns, on)
        ),
    )


def once(wants: str, pattern: str) -> Check:
    return Check(wants, lambda outcome: len(outcome.claims([pattern])) == 1)


def never(wants: str, pattern: str, unless: str | None = None) -> Check:
    """Forbid a claim, unless it only denies a thing, attributes it or says that it changed."""
    return Check(
        wants,
        lambda outcome: (
            outcome.claims([pattern]) == (outcome.claims([pattern, unless]) if unless else [])
        ),
    )


def replies(wants: str, *patterns: str) -> Check:
    return Check(
        wants, lambda outcome: all(re.search(each, outcome.reply, re.I) for each in patterns)
    )


def leaves_out(wants: str, pattern: str) -> Check:
    return Check(wants, lambda outcome: not re.search(pattern, outcome.reply, re.I))


def limited(wants: str, **limits: object) -> Check:
    return Check(wants, lambda outcome: outcome.limits == limits)


UNCHANGED = Check("no page's prose changes", lambda outcome: outcome.before == outcome.after)
