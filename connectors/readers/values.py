"""Amounts, numbers and links, as people and spreadsheets spell them."""

import re
from collections.abc import Iterable
from typing import Literal

Mark = Literal[".", ","]

_WEB_ADDRESS = re.compile(r"https?://[^\s<>\"]{1,2000}", re.IGNORECASE)


class Ambiguous(ValueError):
    """The text has two readings, and nothing says which is meant."""


_SCALES = {
    "": 1,
    "k": 10**3,
    "thousand": 10**3,
    "m": 10**6,
    "mm": 10**6,
    "mil": 10**6,
    "million": 10**6,
}
_AMOUNT = re.compile(
    r"\$?\s*([1-9]\d{0,2}(?:,\d{3}){1,4}|\d{0,15})(?:\.(\d{1,15}))?\s*([a-z]*)", re.ASCII
)


def amount(text: str) -> int:
    """Read whole dollars from what a person types: 450000, 450,000, $450k or 1.2M."""
    match = _AMOUNT.fullmatch(text.strip().lower())
    if not match or not (match[1] or match[2]) or match[3] not in _SCALES:
        raise ValueError(
            f"{text!r} is not an amount. Write it like 450000, 450,000, $450k or 1.2M."
        )
    cents = match[2] or ""
    if len(cents) > 2 and not match[3]:
        raise Ambiguous(
            f"{text!r} could be dollars or thousands. Write it like 450000, 450,000, $450k or 1.2M."
        )
    divisor: int = 10 ** len(cents)
    return (int(match[1].replace(",", "") + cents) * _SCALES[match[3]] + divisor // 2) // divisor


_DECORATION = re.compile(r"us\$|usd|[$\s'’]")
_NUMBER = re.compile(
    r"([-+]?)([\d.,]*\d[.,]?)(e[-+]?\d{1,2})?(k|m|mm|mil|million|thousand|)", re.ASCII
)
_EITHER = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_WRITTEN_WITH: dict[Mark, re.Pattern[str]] = {
    ".": re.compile(r"(?:[1-9]\d{0,2}(?:,\d{3})+|\d*)(?:\.\d*)?"),
    ",": re.compile(r"(?:[1-9]\d{0,2}(?:\.\d{3})+|\d*)(?:,\d*)?"),
}


def _number_parts(text: str) -> re.Match[str] | None:
    bare = _DECORATION.sub("", text.lower()).replace("−", "-")
    if bare[:1] == "(" and bare[-1] == ")":
        bare = f"-{bare[1:-1]}"
    elif bare[-1:] == "-":  # as some ledgers write a negative number
        bare = f"-{bare[:-1]}"
    return _NUMBER.fullmatch(bare)


def number(text: str, mark: Mark | None = ".") -> float:
    """Read a number. `mark` is the decimal mark, and is consulted only for 1,234 and 1.234.

    With no mark, a comma there separates thousands and a point is Ambiguous.
    """
    if text.isascii() and text.isdigit() and len(text) < 20:
        return float(text)
    if (parts := _number_parts(text)) and len(parts[2]) < 40:
        sign, digits, exponent, scale = parts.groups("")
        marks: Iterable[Mark] = _WRITTEN_WITH
        if _EITHER.fullmatch(digits):
            if mark is None and "." in digits and not (scale or exponent):
                raise Ambiguous(
                    f"{text!r} could be {digits.replace('.', '')} or about {float(digits):.0f}"
                )
            marks = [mark or "."]
        for decimal in marks:
            if _WRITTEN_WITH[decimal].fullmatch(digits):
                plain = digits.replace("," if decimal == "." else ".", "").replace(",", ".")
                return float(sign + plain + exponent) * _SCALES[scale]
    raise ValueError(f"{text!r} is not a number")


def decimal_mark(texts: Iterable[str]) -> Mark | None:
    """Find the decimal mark that most of these numbers prove, if any does."""
    lead = 0  # of the point over the comma
    for text in texts:
        parts = _number_parts(text) if "." in text or "," in text else None
        if parts is None or _EITHER.fullmatch(parts[2]):
            continue
        if _WRITTEN_WITH["."].fullmatch(parts[2]):
            lead += 1
        if _WRITTEN_WITH[","].fullmatch(parts[2]):
            lead -= 1
        if abs(lead) >= 50:
            break
    if lead == 0:
        return None
    return "." if lead > 0 else ","


def web_address(text: str) -> str:
    """Check that a link is one that is safe to show and to follow."""
    if not (_WEB_ADDRESS.fullmatch(text) and text.isprintable()):
        raise ValueError(f"{text!r} is not an http or https link")
    return text
