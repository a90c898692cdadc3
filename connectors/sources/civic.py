"""The text of towns' agendas and minutes."""

import asyncio
import re
from datetime import date, timedelta
from functools import partial

from pydantic import Field

from connectors.cells import counted
from connectors.errors import Blocked, SourceFailed
from connectors.http import Client
from connectors.options import Options
from connectors.parts import gather, probe_all
from connectors.records import Harvest, Story
from connectors.services.meetings import Paper, Town, papers
from connectors.services.pdf import text_of_pdf
from connectors.source import Source
from connectors.target import Target


class CivicOptions(Options):
    towns: tuple[Town, ...] = Field(min_length=1)
    days_back: int = Field(90, ge=0, le=3650)  # minutes appear weeks after their meeting
    days_ahead: int = Field(30, ge=0, le=365)
    max_documents: int = Field(20, ge=1)  # for each town, in one fetch
    max_chars: int = Field(20_000, ge=1)


class Civic(Source[CivicOptions]):
    name = "civic"
    tier = 1
    gives = "agendas and minutes"
    yields = "stories"
    credit = "Civic agendas and minutes"
    options_type = CivicOptions

    async def fetch(self, client: Client, target: Target) -> Harvest:
        towns = self.options.towns
        return await gather(
            (town.name, partial(self._town, client, town, target)) for town in towns
        )

    async def probe(self, client: Client) -> None:
        today = date.today()
        towns = self.options.towns
        await probe_all((town.name, partial(papers, client, town, today, today)) for town in towns)

    async def _town(self, client: Client, town: Town, target: Target) -> Harvest:
        options = self.options
        start = target.today - timedelta(options.days_back)
        end = target.today + timedelta(options.days_ahead)
        posted = await papers(client, town, start, end)
        new = [paper for paper in posted if _key(town, paper) not in target.known]
        new.sort(key=lambda paper: paper.held_on or date.min, reverse=True)
        stories: list[Story] = []
        warnings: list[str] = []
        failure: SourceFailed | None = None
        for paper in new[: options.max_documents]:
            try:
                stories.append(await self._story(client, town, paper))
            except SourceFailed as error:
                failure = error
                warnings.append(f"{town.name}: {paper.title}: {error}")
                if isinstance(error, Blocked):
                    break
        # One bad file among others that were read, now or before, is not the town failing.
        if failure and not stories and (isinstance(failure, Blocked) or len(new) == len(posted)):
            raise failure
        for story in stories:
            if not story.text:
                warnings.append(f"{town.name}: {story.title} has no text; it may be a scan.")
        if len(new) > options.max_documents:
            waiting = counted(len(new) - options.max_documents, "older document")
            warnings.append(f"{town.name}: {waiting} will be read by a later sweep.")
        return Harvest(stories=tuple(stories), warnings=tuple(warnings))

    async def _story(self, client: Client, town: Town, paper: Paper) -> Story:
        reply = await client.get(paper.file_url, hosts=town.own)
        text = await asyncio.to_thread(
            text_of_pdf, reply, max_chars=self.options.max_chars, max_bytes=client.max_bytes
        )
        key = _key(town, paper)
        return Story(key, paper.title, paper.held_on, town.name, "civic", paper.page_url, text)


def _key(town: Town, paper: Paper) -> str:
    slug = re.sub(r"\W+", "-", town.name.lower())
    return f"civic:{slug}:{paper.id}"
