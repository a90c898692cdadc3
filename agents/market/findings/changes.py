"""What is changing here, from the local news and from civic agendas and minutes."""

import re
from collections.abc import Sequence
from datetime import date, timedelta

from agents.market.findings.finding import Finding
from brain.db.protocol import Row
from brain.wiki.links import link
from brain.wiki.text import count, escape

WINDOW_DAYS = 180
ENOUGH = 3
SUBJECTS = {
    "development and zoning": r"subdivi|rezon|zoning|annex|building permit|land use|master plan|housing|moratorium",
    "water": r"\bwater|\bditch|irrigat|drought|sewer|reservoir",
    "roads and utilities": r"\broad ?work|highway|\bbridge|paving|broadband|sidewalk|power line",
    "schools": r"\bschool",
    "jobs and business": r"\bjobs?\b|employ|layoff|\bmine\b|\bbusiness(es)? (open|clos)",
    "taxes": r"\btax|mill levy|\bbond\b",
    "fire and flood": r"wildfire|\bflood|fire district",
}


def whats_changing(stories: Sequence[Row], today: date) -> Finding:
    """`stories` are rows of that table. Code can count what they are about; it cannot say what they mean."""
    dated = [
        story
        for story in stories
        if (story["published_on"] or "") >= str(today - timedelta(WINDOW_DAYS))
    ]
    recent = sorted(dated, key=lambda story: (story["published_on"], story["key"]), reverse=True)
    about = {
        subject: found
        for subject, pattern in SUBJECTS.items()
        if (
            found := [
                story
                for story in recent
                if re.search(pattern, f"{story['title']} {story['text']}", re.I)
            ]
        )
    }
    ranked = sorted(about.items(), key=lambda item: -len(item[1]))
    sections = [
        f"## {subject.capitalize()} ({len(found)})\n\n"
        + "\n".join(
            f"- {s['published_on']}: {link(s['page'], s['title'])} ({escape(s['publisher'])})"
            for s in found[:6]
        )
        for subject, found in ranked
    ]
    items = count(len(recent), "news item or civic meeting", "news items and civic meetings")
    items += f" from the last {WINDOW_DAYS} days"
    if len(recent) < ENOUGH or not ranked:
        summary = (
            f"Not answered: it takes local news and civic minutes, and this market has {items}."
        )
        remedy = "Switch on the `news` and `civic` sources for this market in the config, then run its `sweep`."
        return Finding(summary, "\n\n".join([summary, remedy, *sections]), None, "no news")
    top = ", ".join(f"{subject} ({len(found)})" for subject, found in ranked[:3])
    summary = f"Of {items}, the subjects raised most are {top}."
    caution = "Items are sorted by their words. An agenda shows what was to be discussed, not what was decided."
    breadth = min(len({story["publisher"] for story in recent}), 3)
    confidence = round(0.25 + 0.3 * min(len(recent) / 40, 1) + 0.05 * breadth, 2)
    return Finding(summary, "\n\n".join([summary, caution, *sections]), confidence, None)
