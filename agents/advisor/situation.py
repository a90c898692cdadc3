"""One household and its market, at one moment: what every beat and action starts from."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from agents.advisor.homes import card_rows, news
from agents.advisor.homes.news import News
from agents.advisor.household import addresses, history, signals
from agents.advisor.household.history import Household
from agents.board import briefing, directory, inventory, lookup
from agents.board.board import Board
from agents.board.briefing import Briefing
from agents.board.entry import Entry
from agents.board.fields import Viewpoint
from agents.board.inventory import Inventory
from agents.clock import stamp, zone
from agents.config import Config
from agents.runtime.agent import Agent
from agents.runtime.context import Context
from brain.draft import Draft
from brain.serialize import from_json
from brain.wiki.text import one_line

NEWS_DAYS = 7


@dataclass(frozen=True)
class Situation:
    draft: Draft
    board: Board
    market_id: str
    market: Inventory
    household: Household
    viewpoint: Viewpoint
    now: datetime

    async def homes(self, listings: Iterable[str]) -> Mapping[str, Entry]:
        return await card_rows.homes(self.draft, self.household, self.market, listings)

    async def shortlist(self) -> list[Entry]:
        """List the saved homes by stage. Within a stage, those that have left the market are last."""
        marks = self.household.marks
        found = await self.homes(key for key in marks if marks[key].saved)
        stages = list(signals.STAGES)

        def place(home: Entry) -> tuple[int, bool]:
            is_gone = home.status in ("pending", "sold", "off_market")
            return stages.index(marks[home.listing].stage or ""), is_gone

        return sorted((found[key] for key in marks if key in found), key=place)

    async def known_homes(self, text: str) -> list[Entry]:
        """List the homes that a text could name: the catalogue's, their own, the directory's."""
        theirs = await card_rows.listings(self.draft) | self.household.marks.keys()
        others = await directory.suggested_by(self.board, self.market_id, text)
        homes = {home.listing: home for home in others}
        homes |= await self.homes(theirs - self.market.homes.keys())
        return list((homes | dict(self.market.homes)).values())

    async def find(self, name: str) -> Entry:
        """Find a home by its id, address or link."""
        name = self.household.joined.get(name, one_line(name))
        return self.market.homes.get(name) or lookup.find(name, await self.known_homes(name))

    async def news(self) -> list[News]:
        """List the last week's news, oldest first."""
        since = stamp(self.now - timedelta(NEWS_DAYS))
        recent = await news.latest(self.draft)
        return [item for item in recent if since <= item.at <= stamp(self.now)]

    async def briefings(self, listings: Iterable[str]) -> dict[str, Briefing]:
        """Read those on homes that they looked at. Any other would show that someone else had."""
        looked_at = [listing for listing in listings if self.household.mark(listing).looked]
        bodies = await self.board.get(self.market_id, briefing.TOPIC, looked_at)
        return {key: from_json(Briefing, bodies[key]) for key in looked_at if key in bodies}


async def load(
    draft: Draft,
    board: Board,
    market_id: str | None,
    now: datetime,
    only: Collection[str] | None = None,
) -> Situation:
    """Read the household and its market. `only` is as for `inventory.load`."""
    assert market_id
    market = await inventory.load(board, market_id, now.date(), only)
    people = await history.current(draft)
    viewpoint = people.search.viewpoint(now.date(), market.mortgage_rate)
    return Situation(draft, board, market_id, market, people, viewpoint, now)


async def of_run(ctx: Context, draft: Draft | None = None) -> Situation:
    now = local_time(ctx.now, ctx.agent, ctx.config)
    return await load(draft or ctx.draft(), ctx.board, ctx.agent.parent, now)


def local_time(now: datetime, agent: Agent, config: Config) -> datetime:
    """Give the time where the household is. On an American evening it is tomorrow in UTC."""
    return now.astimezone(zone(agent.settings.get("tz") or config.schedule.timezone))


async def with_places(ctx: Context, now: Situation, wheres: Sequence[str]) -> Situation:
    """Have the geocoder, if it is on, look up those of these that are addresses."""
    if not wheres:
        return now
    market = await addresses.looked_up(now.market, wheres, ctx.config, await ctx.host.parent())
    return replace(now, market=market)
