"""Which of a household's news is sent to it. News holds no budget and none of their words."""

from urllib.parse import quote

from agents.advisor.homes import news
from agents.runtime.kind import Notice
from brain import events
from brain.brain import Brain

BRIEF_TITLE = "Your morning brief"
# What is sent at once, if they follow the home. The rest waits for the brief.
TITLES = {
    "cut": "Price cut on a home you follow",
    "pending": "A home you follow is under contract",
    "sold": "A home you follow has sold",
    "briefing": "A briefing is ready",
}


async def latest(brain: Brain) -> int:
    found = await events.latest(brain, 1, [news.EVENT])
    return found[0].id if found else 0


async def after(brain: Brain, cursor: int) -> list[Notice]:
    found = []
    for item in map(news.from_event, await events.every(brain, [news.EVENT], cursor)):
        if item.kind == "brief":
            found.append(Notice(item.event, item.at, BRIEF_TITLE, item.text, "/"))
        elif item.followed and item.listing and item.kind in TITLES:
            path = f"/homes/{quote(item.listing, safe='')}"
            found.append(Notice(item.event, item.at, TITLES[item.kind], item.text, path))
    return found
