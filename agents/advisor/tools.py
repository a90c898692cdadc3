"""The model's hands for an advisor's own skills: `scout`, `board` and `reactions`, and the buyer's limits."""

import re
from dataclasses import asdict, dataclass, field, replace
from typing import Annotated, Any, Literal

from pydantic import Field

from agents.advisor import cards, heard, household, limits, mind, pages, signals
from agents.advisor.search import Search, describe
from agents.advisor.tables import CARDS
from agents.board import criteria, phrases
from agents.board.entry import Entry
from agents.errors import BadInput
from agents.runtime import guard, prompting
from agents.runtime.context import Context
from agents.runtime.tools import EventId, Short
from brain import events
from brain.draft import Draft
from brain.wiki import claims
from brain.wiki.text import clip, one_line

SHORTLIST = 12
LEAST_BUDGET = 5000
_OTHER_NAMES = {
    "house": r"single[ -]family|detached",
    "townhouse": r"town ?ho|row ?ho",
    "multi_family": r"duplex|triplex|fourplex",
    "manufactured": r"mobile",
    "land": r"\blots?\b",
}
# A limit is lifted only by words that are about it.
_ABOUT = {
    "budget": r"budget|price|spend|afford|money|cost|\$",
    "min_beds": r"bed|room|(?<![a-z])(br|bd)",
    "min_acres": r"acre|(?<![a-z])ac\b|land|lot|yard",
    "types": r"type|kind|house|condo|town ?ho|manufactured|mobile|land|multi|duplex",
    "areas": r"area|where|neighbo|town|zip|location|part of",
}


def _states(text: str, name: str, value: Any, standing: Any) -> bool:
    """Whether a buyer's words can bear this limit. Names that it already has need not be said again."""
    if not value:
        return bool(re.search(_ABOUT[name], text))
    if isinstance(value, list):

        def is_named(item: str) -> bool:
            wanted = claims.words(item.replace("_", " "))
            is_alias = (
                name == "types" and item in _OTHER_NAMES and re.search(_OTHER_NAMES[item], text)
            )
            return bool((wanted and wanted <= claims.words(text)) or is_alias)

        changed = set(value) ^ set(standing or ())
        return any(map(is_named, changed or value)) and all(
            is_named(v) or v in (standing or ()) for v in value
        )
    said = claims.implied_numbers(text)
    if name == "budget":  # "up to 450" is said in thousands
        spellings = [value, value / 1000] if value >= 10 * LEAST_BUDGET else [value]
        return value >= LEAST_BUDGET and any(
            claims.numbers(f"{number:f}") <= said for number in spellings
        )
    return claims.numbers(f"{value:f}") <= said and bool(re.search(_ABOUT[name], text))


@dataclass
class AdvisorTools:
    ctx: Context
    draft: Draft
    offered: dict[str, tuple[Entry, float, str]] = field(default_factory=dict)

    async def scout(self) -> str:
        """List the best homes for this buyer that break no limit and that they have not met, best first."""
        known = await mind.load(self.ctx, self.draft)
        self.offered = {}
        for home, chance in await cards.candidates(self.ctx, self.draft, known, SHORTLIST):
            fits, misfits = (
                "; ".join(reason.text for reason in side) or "nothing known"
                for side in known.taste.explain(home)
            )
            about = f"{home.title}, {home.area}. Asks {phrases.money(home.ask or 0)}. {phrases.outline(asdict(home))}."
            about += f" Comps say {phrases.money(home.estimate)}." if home.estimate else ""
            about += f" Fits: {fits}. Does not: {misfits}."
            about += f" The seller says: {clip(one_line(home.description or 'nothing'), 400)}"
            self.offered[home.listing] = home, chance, about
        shown = [
            prompting.data("home", about, listing=key, chance=f"{chance:.0%}")
            for key, (_, chance, about) in self.offered.items()
        ]
        return "\n".join(shown) or "No home is left within their limits."

    async def author_card(self, listing: str, why: Short) -> str:
        """Put a home from `scout` on the buyer's board, with one or two sentences to them on why you chose it."""
        known = await mind.load(self.ctx, self.draft)
        brought = self.draft.staged(CARDS)
        if (
            listing not in self.offered
            or listing in brought
            or not criteria.keep([self.offered[listing][0]], known.search.musts, known.viewpoint)
        ):
            raise BadInput(
                "Choose a home that `scout` has just listed, and that is not on the board yet."
            )
        if len(brought) >= cards.MOST:
            raise BadInput(f"{cards.MOST} homes at a time is the most.")
        home, chance, about = self.offered[listing]
        if not prompting.is_grounded(
            why, f"{about} {await self.draft.read(pages.PROFILE)}"
        ) or re.search(r"://|www\.", why):
            raise guard.Refused(
                [
                    "`why` may hold no link, and only numbers from that home's listing or the profile."
                ]
            )
        await cards.bring(self.ctx, self.draft, known, home, chance, one_line(why))
        return "It is on the board."

    async def read_reactions(self, limit: Annotated[int, Field(ge=1, le=30)] = 20) -> str:
        """Read the buyer's latest thumbs, saves and answers, and what code has learnt from all of them."""
        latest = await events.latest(self.ctx.brain, limit, set(signals.TYPES) - {"say", "view"})
        learnt = "\n".join(
            leaning.text for leaning in (await mind.load(self.ctx, self.draft)).taste.leanings()
        )
        shown = [prompting.event(replace(event, text=clip(event.text, 250))) for event in latest]
        return "\n".join([prompting.data("learnt", learnt or "Nothing yet."), *shown])

    async def set_limit(
        self,
        name: Literal["budget", "min_beds", "min_acres", "types", "areas"],
        value: float | list[str] | None,
        event: EventId,
    ) -> str:
        """Record a hard limit that the buyer stated in this event. The scout never breaks one. null lifts it.

        budget is in dollars. types are among house, condo, townhouse, multi_family, manufactured and land.
        """
        if value is not None and isinstance(value, list) != (name in ("types", "areas")):
            raise BadInput("types and areas take a list of names; the others take a number.")
        change = limits.from_limits({name: value})
        value = limits.as_limits(Search().after(change)).get(name)
        said = (await events.by_id(self.ctx.brain, [event])).get(event)
        known = await household.search(self.draft)
        standing = limits.as_limits(known).get(name)
        since = known.events.get(limits.LIMITS[name][0], 0)
        said_so = describe(change).removesuffix(".")
        if (value or None) == standing and event <= since:
            return f"{said_so}, as it already was."
        spoken = said.data.get("words") if said and said.origin == guard.BUYER else None
        # The words that set a limit may be read again, to mend a misreading, but never as lifting it.
        if not isinstance(spoken, str) or event < since or (event == since and not value):
            raise guard.Refused(
                ["A limit changes only on the buyer's own words, later than those that set it."]
            )
        if not _states(claims.comparable(spoken), name, value, standing):
            raise guard.Refused(
                [f"Event {event} does not state that. Use the buyer's own number or names."]
            )
        await heard.change(self.draft, event, change)
        simulated = bool(self.ctx.agent.settings.get("simulated"))
        now = await mind.load(self.ctx, self.draft)
        await pages.profile(self.draft, now, simulated=simulated)
        homes = now.taste.space.entries
        if not homes or criteria.keep(homes, now.search.musts, now.viewpoint):
            return f"{said_so}."
        # A place that the market spells differently would otherwise empty the board without a word.
        areas = prompting.data(
            "areas", ", ".join(sorted({home.area for home in homes if home.area})[:50])
        )
        return f"{said_so}. No home for sale is now within their limits. The market has:\n{areas}"
