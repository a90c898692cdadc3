"""Tools for a household's search: its board, homes, shortlist, criteria and signals."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from agents.advisor import actions, browsing
from agents.advisor.browsing import Query
from agents.advisor.household import signals
from agents.advisor.household.signals import Signal
from agents.advisor.own_homes import OwnHome
from agents.board import criteria, fields
from agents.fleet.action import Caller
from agents.fleet.actions import boards
from brain.serialize import to_json
from console.mcp.bounds import AgentName, Json, Limit, Number, Offset, Text, items, part, short

READING = ("board", "homes", "home", "shortlist", "compare", "criteria")
WRITING = ("send", "set_search", "add_home", "reply")

Criteria = Annotated[
    list[Text] | None,
    Field(max_length=50, description=f"such as {criteria.EXAMPLES}. The fields: {fields.NAMES}"),
]
Texts = Annotated[list[Text] | None, Field(max_length=50)]
Listing = Annotated[str, Field(max_length=2000, description="an id, address or URL")]
Figure = Number | Annotated[str, Field(max_length=20)]
Message = Annotated[str, Field(max_length=signals.MAX_TEXT_CHARS)]


@dataclass(frozen=True)
class HouseholdTools:
    """Each method is a tool, and its docstring is what the client's model reads."""

    caller: Caller

    async def board(self, agent: AgentName, offset: Offset = 0) -> Json:
        """Read a board as text: a household's brief, cards and chat, or a market read."""
        sections = (await boards.board(self.caller, agent)).sections()
        text = "\n\n".join(f"# {one.title}\n\n{one.text}" for one in sections if one.text)
        return part("text", text, offset)

    async def homes(
        self,
        agent: AgentName,
        where: Criteria = None,
        sort: Text | None = None,
        desc: bool = False,
        offset: Offset = 0,
        limit: Limit = 20,
    ) -> Json:
        """List homes for sale. For an advisor: those that meet its musts, best first."""
        found = await browsing.homes(self.caller, agent, Query(where=where, sort=sort, desc=desc))
        return items(found.homes, offset, limit) | {"warnings": short(list(found.warnings))}

    async def home(self, agent: AgentName, listing: Listing) -> Json:
        """Read one home in full: its fields, history, briefing, notes and votes."""
        return dict(short(to_json(await browsing.home(self.caller, agent, listing))))

    async def shortlist(self, agent: AgentName, offset: Offset = 0) -> Json:
        """List a household's saved homes, each with its stage, notes and votes."""
        return items(await browsing.shortlist(self.caller, agent), offset)

    async def compare(self, agent: AgentName, listings: Texts = None, offset: Offset = 0) -> Json:
        """Set homes side by side, by id, address or URL. With none named, the shortlist's."""
        return items(await browsing.compare(self.caller, agent, listings or ()), offset)

    async def criteria(self, agent: AgentName) -> Json:
        """Read a household's criteria, places and financing, and how many homes meet each."""
        return dict(short(to_json(await browsing.search(self.caller, agent))))

    async def send(
        self,
        agent: AgentName,
        type: Annotated[str, Field(max_length=40, description=", ".join(signals.TYPES))],
        listing: Listing | None = None,
        text: Message | None = None,
        by: Text | None = None,
        reasons: Texts = None,
        event: Number | None = None,
    ) -> Json:
        """Send a signal as the household, which learns from it. Send only what they did or said.

        A stage's text is to_view, viewed, offered or out. `retract` takes back `event`.
        """
        signal = Signal(type, listing, text, by=by, reasons=tuple(reasons or ()), event=event)
        return {"accepted": await actions.send(self.caller, agent, [signal])}

    async def set_search(
        self,
        agent: AgentName,
        budget: Figure | None = None,
        must: Criteria = None,
        prefer: Criteria = None,
        drop: Texts = None,
        places: Texts = None,
        down: Figure | None = None,
        rate: float | None = None,
    ) -> Json:
        """Change a search. `drop` takes fields, and a place is NAME=LAT,LON.

        `budget` is dollars, and 0 lifts it. `down` is dollars, or like "20%". `rate` is a percent.
        """
        changed = await actions.set_limits(
            self.caller,
            agent,
            budget=budget,
            must=must,
            prefer=prefer,
            drop=drop,
            places=places,
            down=down,
            rate=rate,
        )
        return dict(short(to_json(changed)))

    async def add_home(
        self,
        agent: AgentName,
        address: Text,
        ask: Number,
        beds: float | None = None,
        baths: float | None = None,
        sqft: Number | None = None,
        hoa: Number | None = None,
    ) -> Json:
        """Put a home that the market lacks on a household's shortlist."""
        given = OwnHome(address=address, ask=ask, beds=beds, baths=baths, sqft=sqft, hoa=hoa)
        return dict(short(to_json(await actions.add_home(self.caller, agent, given))))

    async def reply(self, agent: AgentName, text: Message) -> Json:
        """Write to a household as its operator."""
        return dict(short(to_json(await actions.reply(self.caller, agent, text))))
