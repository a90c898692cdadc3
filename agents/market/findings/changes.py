"""What is changing here, from the local news and from civic agendas and minutes."""

import re
from collections.abc import Sequence
from datetime import date, timedelta

from agents.market.findings.finding import Finding, unanswered
from agents.market.findings.wording import blocks, bullets, period, section, series
from brain.db.protocol import Row
from brain.wiki.links import link
from brain.wiki.text import count, escape

WINDOW_DAYS = 180
ENOUGH = 3
SUBJECTS = {
    "development and zoning": (
        r"subdivi|rezon|zoning|annex|building permit|land use|master plan|housing|moratorium"
    ),
    "water": r"\bwater|\bditch|irrigat|drought|sewer|reservoir",
    "roads and utilities": r"\broad ?work|highway|\bbridge|paving|broadband|sidewalk|power line",
    "schools": r"\bschool",
    "jobs and business": r"\bjobs?\b|employ|layoff|\bmine\b|\bbusiness(es)? (open|clos)",
    "taxes": r"\btax|mill levy|\bbond\b",
    "fire and flood": r"wildfire|\bflood|fire district",
}


def whats_changing(stories: Sequence[Row], today: date) -> Finding:
    """Count what the latest rows of `stories` are about. Code cannot say what they mean."""
    newest = max((story["published_on"] or "" for story in stories), default="")
    # An agenda may be dated ahead.
    until = min(date.fromisoformat(newest), today) if newest else today
    since = str(until - timedelta(WINDOW_DAYS))
    dated = [story for story in stories if (story["published_on"] or "") >= since]
    recent = sorted(dated, key=lambda story: (story["published_on"], story["key"]), reverse=True)
    about = {subject: _matching(recent, pattern) for subject, pattern in SUBJECTS.items()}
    ranked = sorted(filter(about.get, about), key=lambda subject: -len(about[subject]))
    sections = [
        section(
            f"{subject.capitalize()} ({len(about[subject])})",
            bullets(map(_line, about[subject][:6])),
        )
        for subject in ranked
    ]
    if len(recent) < ENOUGH or not ranked:
        why = "Too little local news is on record to say what is changing."
        remedy = "Switch on this market's `news` and `civic` sources, then run its `sweep`."
        return unanswered("no news", why, remedy, *sections)
    items = count(len(recent), "news item or civic meeting", "news items and civic meetings")
    days = [date.fromisoformat(story["published_on"]).toordinal() for story in recent]
    top = series([f"{subject} ({len(about[subject])})" for subject in ranked[:3]])
    summary = f"Of {items} {period(days[-1], days[0])}, the subjects raised most are {top}."
    caution = (
        "Items are sorted by their words. An agenda shows what was to be discussed, not what was "
        "decided."
    )
    breadth = min(len({story["publisher"] for story in recent}), 3)
    confidence = round(0.25 + 0.3 * min(len(recent) / 40, 1) + 0.05 * breadth, 2)
    belief = f"the subject raised most in local news is {ranked[0]}"
    return Finding(summary, blocks(summary, caution, *sections), belief, confidence)


def _matching(stories: Sequence[Row], pattern: str) -> list[Row]:
    return [s for s in stories if re.search(pattern, f"{s['title']} {s['text']}", re.I)]


def _line(story: Row) -> str:
    title = link(story["page"], story["title"])
    return f"{story['published_on']}: {title} ({escape(story['publisher'])})"
