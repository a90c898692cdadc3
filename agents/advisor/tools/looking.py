"""The tools that show homes, the market and the household's reactions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated

from pydantic import Field

from agents.advisor import browsing, knowledge, situation
from agents.advisor.household import history, matching, signals
from agents.advisor.tools import home_text, naming
from agents.board import asking, criteria, fields
from agents.board.entry import Entry
from agents.runtime import prompting
from agents.runtime.context import Context
from agents.runtime.toolbox import Tool
from agents.runtime.tools.arguments import Offset, Short
from brain import events
from brain.draft import Draft
from brain.wiki.text import clip, count

HOMES_PER_PAGE = 6


@dataclass(frozen=True)
class LookingTools:
    ctx: Context
    draft: Draft

    @property
    def all(self) -> list[Tool]:
        return [self.home, self.find_homes, self.market_read, self.read_reactions]

    async def home(self, listing: Short) -> str:
        """Show one home, by id, address or street: every field, its description, comps, briefing and notes."""
        now = await situation.of_run(self.ctx, self.draft)
        return await home_text.in_full(now, await naming.find(now, listing))

    async def find_homes(
        self,
        where: Sequence[Short] = (),
        sort: Short | None = None,
        desc: bool = False,
        ignore_musts: bool = False,
        offset: Offset = 0,
    ) -> str:
        """Search all homes for sale that meet their musts and each of `where`, best first.

        A criterion is FIELD OP VALUE: hoa<=100, pool=yes, type!=condo, area=Lake View,Uptown,
        miles:work<=5, text~fenced yard, text!~split-level. The fields: ask, monthly, hoa, beds,
        baths, sqft, acres, year_built, floors, garage, pool, type, area, days_listed, cut, per_sqft,
        miles:PLACE, text (the description). Many files state a pool or garage only in the text.
        """
        now = await situation.of_run(self.ctx, self.draft)
        asked = browsing.filters(where, now.viewpoint)
        wanted = asked if ignore_musts else [*now.household.search.musts, *asked]
        kept = criteria.keep(now.market.on_offer, wanted, now.viewpoint)
        if sort:
            field = fields.known_field(sort, now.viewpoint)
            kept = browsing.by_field(kept, field, now.viewpoint, desc)
        else:
            kept = await browsing.best_first(now, kept)
        checks = [criteria.checker(criterion, now.viewpoint) for criterion in asked]

        def is_match(home: Entry) -> bool:
            return all(meets(home) for meets in checks)

        matches = list(filter(is_match, kept))
        wanted_words = "; ".join(map(criteria.describe, asked)) or "any home"
        within = "" if ignore_musts else ", within their musts"
        on_offer = count(len(now.market.on_offer), "home")
        summary = [f"Matches for {wanted_words}{within}: {len(matches):,} of {on_offer}."]
        if unsure := len(kept) - len(matches):
            summary.append(f"{unsure:,} more may match, but do not state all that you asked.")
        if beyond := asked and sum(map(is_match, now.market.on_offer)) - len(matches):
            summary.append(f"{beyond:,} more match, but break a must: `ignore_musts` shows them.")
        summary += matching.problems(wanted, now.market, now.viewpoint, any_left=bool(kept))
        end = offset + HOMES_PER_PAGE
        shown = await home_text.listed(now, matches[offset:end])
        more = [f"(More: call again with offset={end}.)"] if len(matches) > end else []
        return "\n".join([prompting.data("results", " ".join(summary)), *shown, *more])

    async def market_read(self) -> str:
        """Show what the market has found about prices, supply, pace and seasons here."""
        assert self.ctx.agent.parent
        read = await asking.read_of(self.ctx.board, self.ctx.agent.parent)
        return prompting.data("market-read", read or "The market has published no read yet.")

    async def read_reactions(self, limit: Annotated[int, Field(ge=1, le=30)] = 20) -> str:
        """Read their latest thumbs, saves and answers, and what code has learned from them all."""
        latest = await events.latest(self.ctx.brain, limit, set(signals.TYPES) - {"say", "view"})
        retracted = await history.retracted(self.draft)
        known = await knowledge.load(self.ctx, self.draft)
        learned = "\n".join(leaning.text for leaning in known.taste.leanings())
        shown = [
            prompting.event(replace(event, text=clip(event.text, 250)))
            for event in latest
            if event.id not in retracted
        ]
        return "\n".join([prompting.data("learned", learned or "Nothing yet."), *shown])
