"""The small conversions that templates use to show a value. None returns markup."""

import re
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime
from urllib.parse import quote

from agents.advisor.results import Undoable
from agents.board import phrases

TONES = 6
OPENING_CHARS = 450
_URL = re.compile(r"https?://[^\s/]\S*", re.I)


@dataclass(frozen=True)
class Paragraph:
    """Some lines of plain text, and the list that follows them."""

    text: str
    bullets: tuple[str, ...]


def paragraphs(text: str | None) -> list[Paragraph]:
    """Split plain text at its blank lines, keeping each list with the line that leads to it."""
    found = []
    for block in re.split(r"\n\s*\n(?!- )", (text or "").strip()):
        lead, *bullets = re.split(r"(?:^|\n+)- ", block)
        if block:
            found.append(Paragraph(lead.strip(), tuple(bullets)))
    return found


def folded(text: str) -> tuple[str, str]:
    """Split a long text, between paragraphs, into its opening and the rest."""
    if len(text) > 2 * OPENING_CHARS:
        breaks = [found.start() for found in re.finditer(r"\n\n(?!- )", text)]
        # A heading or a line that leads to a list stays with what follows it.
        ends = [at for at in breaks if text[:at].endswith(".")]
        early = [at for at in ends if at <= OPENING_CHARS] or ends[:1]
        if early:
            return text[: early[-1]], text[early[-1] :].strip()
    return text, ""


def without(text: str | None, sentences: Iterable[str]) -> str:
    """Leave out of a text what the page already says elsewhere."""
    text = text or ""
    for sentence in sentences:
        text = text.replace(f"{sentence} ", "").replace(sentence, "")
    return text.strip()


def unbroken(text: str) -> str:
    """Keep a figure on one line with its unit."""
    return text.replace(" sq ft", "\N{NO-BREAK SPACE}sq\N{NO-BREAK SPACE}ft")


def sent_by(signals: Iterable[Undoable], person: str) -> list[Undoable]:
    return [signal for signal in signals if signal.by.casefold() == person.casefold()]


def web_address(url: str | None) -> str | None:
    """Keep a link only if it leads to the web, so that none can run a script."""
    return url if url and _URL.fullmatch(url) else None


def secure_photos(urls: Iterable[str]) -> list[str]:
    """Give each photo's address over HTTPS. Downloads often say http for a host that has both."""
    return [f"https:{url.partition(':')[2]}" for url in urls if web_address(url)]


def home_path(listing: str) -> str:
    return f"/homes/{quote(listing, safe='')}"


def anchor(listing: str) -> str:
    """Make an element's id for a home, whose own id may hold any character."""
    return f"home-{zlib.crc32(listing.encode(errors='replace')):x}"


def tone(text: str) -> int:
    """Choose one of the stylesheet's tints, always the same for the same text."""
    return zlib.crc32(text.encode(errors="replace")) % TONES


def short_money(dollars: float) -> str:
    """Write a price for an axis or a chip, such as "$450K" or "$1.25M"."""
    if dollars >= 999_500:
        return f"${dollars / 1e6:,.2f}".rstrip("0").rstrip(".") + "M"
    return f"${dollars / 1e3:.0f}K" if dollars >= 10_000 else phrases.money(dollars)


def signed_money(dollars: float) -> str:
    return ("+" if dollars >= 0 else "−") + phrases.money(abs(dollars))


def figure(number: float) -> str:
    return f"{number:,.2f}".rstrip("0").rstrip(".")


def full_date(day: str) -> str:
    parsed = date.fromisoformat(day[:10])
    return f"{parsed:%b} {parsed.day}, {parsed.year}"


def month_name(month: str) -> str:
    return f"{date.fromisoformat(month + '-01'):%b %Y}"


def day_name(stamp: str, now: datetime) -> str:
    """Name the day of a time stamp, in the time zone of `now`."""
    day = datetime.fromisoformat(stamp).astimezone(now.tzinfo).date()
    named = {0: "Today", 1: "Yesterday"}
    return named.get((now.date() - day).days) or phrases.day_in_words(day.isoformat(), now.date())


def time_of_day(stamp: str, now: datetime) -> str:
    moment = datetime.fromisoformat(stamp).astimezone(now.tzinfo)
    return f"{moment.hour % 12 or 12}:{moment:%M} {'AM' if moment.hour < 12 else 'PM'}"
