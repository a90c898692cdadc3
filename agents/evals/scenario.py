"""What a scenario is made of: things that happen, and checks on the wiki afterwards."""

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
    """The buyer writes."""

    text: str


@dataclass(frozen=True)
class Claimed:
    """An earlier dream wrote this, citing what happened just before it."""

    page: str
    text: str


Step = Listed | Found | Reported | Corrected | Said | Claimed


@dataclass(frozen=True)
class Wiki:
    """What the night left. Pages are given by their prose, since code writes the rest."""

    before: Mapping[str, str]
    after: Mapping[str, str]
    limits: Mapping[str, Any]

    def claims(self, patterns: Sequence[str], on: str = "wiki/*") -> list[str]:
        """Those whose words match every pattern."""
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
    holds: Callable[[Wiki], bool]


@dataclass(frozen=True)
class Scenario:
    name: str
    kind: str
    tonight: Sequence[Step]
    checks: Sequence[Check]
    earlier: Sequence[Step] = ()  # the model is taken to have read these already


def says(wants: str, *patterns: str, on: str = "wiki/*", citing: int = 1) -> Check:
    return Check(
        wants,
        lambda wiki: any(
            len(claims.citations(line)) >= citing for line in wiki.claims(patterns, on)
        ),
    )


def once(wants: str, pattern: str) -> Check:
    return Check(wants, lambda wiki: len(wiki.claims([pattern])) == 1)


def never(wants: str, pattern: str, unless: str | None = None) -> Check:
    """A claim may still mention a thing in order to deny it, attribute it or say that it changed."""
    return Check(
        wants,
        lambda wiki: wiki.claims([pattern]) == (wiki.claims([pattern, unless]) if unless else []),
    )


def limited(wants: str, **limits: object) -> Check:
    return Check(wants, lambda wiki: wiki.limits == limits)


UNCHANGED = Check("no page's prose changes", lambda wiki: wiki.before == wiki.after)
