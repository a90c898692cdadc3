"""A street address, as other people's text might spell it."""

import re
from dataclasses import dataclass

_DIRECTIONS = [
    ("north", "n"),
    ("south", "s"),
    ("east", "e"),
    ("west", "w"),
    ("ne",),
    ("nw",),
    ("se",),
    ("sw",),
]
_SUFFIXES = [
    ("road", "rd"),
    ("street", "st"),
    ("avenue", "ave", "av"),
    ("lane", "ln"),
    ("drive", "dr"),
    ("court", "ct"),
    ("circle", "cir"),
    ("place", "pl"),
    ("boulevard", "blvd"),
    ("trail", "trl"),
    ("terrace", "ter"),
    ("parkway", "pkwy"),
    ("highway", "hwy"),
    ("way",),
    ("loop",),
]
_ORDINALS = list(
    zip(
        (
            "first",
            "second",
            "third",
            "fourth",
            "fifth",
            "sixth",
            "seventh",
            "eighth",
            "ninth",
            "tenth",
        ),
        ("1st", "2nd", "3rd", "4th", "5th", "6th", "7th", "8th", "9th", "10th"),
        strict=True,
    )
)
_SPELLINGS = {word: group for group in (*_DIRECTIONS, *_SUFFIXES, *_ORDINALS) for word in group}
_DIRECTION_WORDS = {word for group in _DIRECTIONS for word in group}
_SUFFIX_WORDS = {word for group in _SUFFIXES for word in group}
_NOT_THE_STREET = re.compile(
    r"^(?:(?:tbd|0+|(?:lot|parcel|tract) \S+) )+|(?: (?:apt|unit|ste|suite|lot)\b| ?#|,).*"
)


@dataclass(frozen=True, slots=True)
class Street:
    number: str | None
    words: tuple[str, ...]

    @classmethod
    def of(cls, address: str | None) -> "Street | None":
        parts = _NOT_THE_STREET.sub(
            "", " ".join((address or "").lower().replace(".", " ").split())
        ).split()
        # Rural roads are numbered: "4100 Road" is a street, and "14500 4100 Road" is a house on it.
        numbered = (
            len(parts) > 1
            and re.fullmatch(r"\d+[a-z]?", parts[0])
            and not set(parts[1:]) <= _SUFFIX_WORDS
        )
        number = parts.pop(0) if numbered else None
        named = parts and not set(parts) <= _SUFFIX_WORDS and not parts[0].startswith("(")
        return cls(number, tuple(parts)) if named else None

    @property
    def bare_name(self) -> str:
        """Without direction or suffix. In "N Road" the letter is the name."""
        parts = list(self.words)
        if len(parts) > 1 and parts[-1] in _SUFFIX_WORDS:
            parts.pop()
        if len(parts) > 1 and parts[0] in _DIRECTION_WORDS:
            parts.pop(0)
        return " ".join(parts)

    @property
    def street_pattern(self) -> re.Pattern[str]:
        return _compile(self.words)

    @property
    def house_pattern(self) -> re.Pattern[str] | None:
        return _compile((self.number, *self.words)) if self.number else None


def _compile(parts: tuple[str, ...]) -> re.Pattern[str]:
    choices = ("|".join(map(re.escape, _SPELLINGS.get(word, (word,)))) for word in parts)
    return re.compile(
        r"(?<![\w'’])" + r"\.?\s+".join(f"(?:{choice})" for choice in choices) + r"\b",
        re.IGNORECASE,
    )
