"""Times, amounts and small pictures, in a few characters each."""

from collections.abc import Sequence
from datetime import datetime

from rich.text import Text

from console.tui.text import ACCENT, BAD, FAINT, GOOD, say

_LEVELS = "▁▂▃▄▅▆▇"  # short of full, so that one row's does not run into the next


def _span(seconds: float) -> str:
    for unit, size, below in (("m", 60, 3600), ("h", 3600, 2 * 86_400)):
        if seconds < below:
            return f"{seconds // size:.0f}{unit}"
    return f"{seconds // 86_400:.0f}d"


def ago(at: str | None, now: datetime) -> str:
    if not at:
        return "never"
    seconds = (now - datetime.fromisoformat(at)).total_seconds()
    return "just now" if seconds < 60 else f"{_span(seconds)} ago"


def age(at: str | None, now: datetime) -> str:
    """Say how long ago in a column's few characters, such as 5h."""
    return _span(max((now - datetime.fromisoformat(at)).total_seconds(), 0)) if at else ""


def until(at: str, now: datetime) -> str:
    seconds = (datetime.fromisoformat(at) - now).total_seconds()
    return "due" if seconds <= 0 else f"in {_span(max(seconds, 60))}"


def short(number: float) -> str:
    """Such as 950, 212k or 1.25M."""
    for unit, size in (("M", 1e6), ("k", 1e3)):
        if abs(number) >= size * 0.9995:
            return f"{float(f'{number / size:.3g}'):g}{unit}"
    return f"{number:.3g}"


def price(dollars: float | None) -> str:
    return f"${dollars:,.0f}" if dollars else "no price"


def spent(tokens: int, dollars: float | None) -> str:
    return f"{short(tokens)} tokens" + (f", ${dollars:,.2f}" if dollars else "")


def gauge(share: float, width: int = 10, style: str = ACCENT) -> Text:
    full = round(min(max(share, 0), 1) * width)
    return say(("━" * full, style), ("─" * (width - full), FAINT))


def spark(values: Sequence[float], width: int, top: float = 1.0) -> str:
    return "".join(
        _LEVELS[round(min(max(value / (top or 1), 0), 1) * 6)] for value in values[-width:]
    )


def arrow(change: float) -> Text:
    if not change:
        return say(" ")
    return say(("▲", GOOD) if change > 0 else ("▼", BAD))


def tally_words(tally: str | None) -> str:
    """Without its date, which is shown beside it."""
    words = (tally or "").rpartition("[dream] ")[2]
    return "nothing new" if words.startswith("nothing new") else words
