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
_ORDINALS = [
    ("first", "1st"),
    ("second", "2nd"),
    ("third", "3rd"),
    ("fourth", "4th"),
    ("fifth", "5th"),
    ("sixth", "6th"),
    ("seventh", "7th"),
    ("eighth", "8th"),
    ("ninth", "9th"),
    ("tenth", "10th"),
]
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
        """Read an address, or give None if it names no street."""
        plain = " ".join((address or "").lower().replace(".", " ").split())
        parts = _NOT_THE_STREET.sub("", plain).split()
        number = None
        # Rural roads are numbered: "4100 Road" is a street, and "14500 4100 Road" is a house on it.
        if _has_name(parts[1:]) and re.fullmatch(r"\d+[a-z]?", parts[0]):
            number = parts.pop(0)
        if not _has_name(parts) or parts[0].startswith("("):
            return None
        return cls(number, tuple(parts))

    @property
    def bare_name(self) -> str:
        """The name without direction or suffix. In "N Road" the letter is the name."""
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


def _has_name(parts: list[str]) -> bool:
    return not set(parts) <= _SUFFIX_WORDS


def _compile(parts: tuple[str, ...]) -> re.Pattern[str]:
    """Match these words in a row, each in any of its spellings."""
    choices = ["|".join(map(re.escape, _SPELLINGS.get(word, (word,)))) for word in parts]
    in_a_row = r"\.?\s+".join(f"(?:{choice})" for choice in choices)
    return re.compile(rf"(?<![\w'’]){in_a_row}\b", re.IGNORECASE)
