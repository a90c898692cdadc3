"""Stored news and minutes that name a home or its street. It makes no call."""

import asyncio
from datetime import date

from pydantic import Field

from connectors.http import Client
from connectors.records import Fact, Harvest, Story
from connectors.source import Target
from connectors.sources.base import Connector, Options
from connectors.sources.streets import Street

# Every agenda opens with the town hall's own address, which is not news of that street.
LETTERHEAD_CHARS = 200


class MentionOptions(Options):
    limit: int = Field(5, ge=1, le=50)


class Mentions(Connector[MentionOptions]):
    name = "mentions"
    tier = 2
    topics = ("mentions",)
    credit = "Local news and civic records"
    shape = MentionOptions

    async def fetch(self, client: Client, target: Target) -> Harvest:
        return Harvest(facts=await asyncio.to_thread(self._search, target))

    async def probe(self, client: Client) -> None:
        """There is no service to reach."""

    def _search(self, target: Target) -> tuple[Fact, ...]:
        places = [place for place in (target.home, target.parcel) if place]
        street = next(filter(None, (Street.of(place.address) for place in places)), None)
        if street is None:
            return (
                Fact(
                    "mentions",
                    "summary",
                    "This home has no street address, so no story was searched for it.",
                ),
            )
        found = [
            (story, closeness)
            for story in target.stories
            if (closeness := _closeness(story, street))
        ]
        found.sort(key=lambda pair: (pair[1], pair[0].published_on or date.min), reverse=True)
        summary = f"Of the news items and civic records on file, {len(found):,} of {len(target.stories):,} name "
        return (
            Fact("mentions", "summary", f"{summary}this address or a street of the same name."),
            *(_fact(story, closeness) for story, closeness in found[: self.options.limit]),
        )


def _closeness(story: Story, street: Street) -> int:
    """2 for the address itself, 1 for its street, and 0 for neither."""
    if (house := street.house_pattern) and house.search(f"{story.title} | {story.text}"):
        return 2
    if len(street.words) < 2:
        return 0  # a lone word, such as "Broadway" or "Main", turns up in too much else
    pattern = street.street_pattern
    for match in pattern.finditer(story.text):
        before = story.text[: match.start()]
        letterhead = (
            len(before) < LETTERHEAD_CHARS and before.rpartition("\n")[2].strip().isdecimal()
        )
        if not (story.kind == "civic" and letterhead):
            return 1
    return 1 if pattern.search(story.title) else 0


def _fact(story: Story, closeness: int) -> Fact:
    # No passage is quoted: beside an address, an agenda usually names its owner.
    what = "this address" if closeness == 2 else "a street with the same name as this home's"
    text = f'"{story.title}" ({story.publisher}) mentions {what}.'
    return Fact("mentions", story.key, text, story.published_on, story.url)
