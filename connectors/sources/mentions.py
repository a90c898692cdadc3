"""Stored news and minutes that name a home or its street. It makes no call."""

import asyncio
from datetime import date

from pydantic import Field

from connectors.http import Client
from connectors.options import Options
from connectors.records import Fact, Harvest, Story
from connectors.source import Source
from connectors.streets import Street
from connectors.target import Target

# Every agenda opens with the town hall's own address, which is not news of that street.
LETTERHEAD_CHARS = 200


class MentionOptions(Options):
    limit: int = Field(5, ge=1, le=50)


class Mentions(Source[MentionOptions]):
    name = "mentions"
    tier = 2
    gives = "stories that name the home or its street"
    topics = ("mentions",)
    credit = "Local news and civic records"
    options_type = MentionOptions

    async def fetch(self, client: Client, target: Target) -> Harvest:
        return Harvest(facts=await asyncio.to_thread(self._search, target))

    async def probe(self, client: Client) -> None:
        """Do nothing, since there is no service to reach."""

    def _search(self, target: Target) -> tuple[Fact, ...]:
        street = target.street
        if street is None:
            text = "This home has no street address, so no story was searched for it."
            return (Fact("mentions", "summary", text),)
        latest_first = sorted(target.stories, key=_day, reverse=True)
        of_house = [story for story in latest_first if _names_house(story, street)]
        others = [story for story in latest_first if story not in of_house]
        of_street = [story for story in others if _names_street(story, street)]
        facts = [_fact(story, "this address") for story in of_house]
        facts += [_fact(story, "a street with the same name as this home's") for story in of_street]
        summary = (
            f"Of the news items and civic records on file, {len(facts):,} of "
            f"{len(target.stories):,} name this address or a street of the same name."
        )
        return (Fact("mentions", "summary", summary), *facts[: self.options.limit])


def _day(story: Story) -> date:
    return story.published_on or date.min


def _names_house(story: Story, street: Street) -> bool:
    house = street.house_pattern
    return bool(house and house.search(f"{story.title} | {story.text}"))


def _names_street(story: Story, street: Street) -> bool:
    if len(street.words) < 2:
        return False  # a lone word, such as "Broadway" or "Main", turns up in too much else
    pattern = street.street_pattern
    for match in pattern.finditer(story.text):
        before = story.text[: match.start()]
        follows_a_number = before.rpartition("\n")[2].strip().isdecimal()
        is_letterhead = len(before) < LETTERHEAD_CHARS and follows_a_number
        if not (story.kind == "civic" and is_letterhead):
            return True
    return bool(pattern.search(story.title))


def _fact(story: Story, what: str) -> Fact:
    # No passage is quoted: beside an address, an agenda usually names its owner.
    text = f'"{story.title}" ({story.publisher}) mentions {what}.'
    return Fact("mentions", story.key, text, story.published_on, story.url)
