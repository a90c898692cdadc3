"""A market's board: its homes on the market, its briefings and its read."""

from dataclasses import dataclass
from typing import Any

from agents.board import briefing, catalogue
from agents.market.beats import metrics
from agents.runtime.kind import BoardRequest, Section
from brain.wiki.text import count


@dataclass(frozen=True)
class MarketBoard:
    cards: list[dict[str, Any]]
    briefings: list[dict[str, Any]]
    read: str | None
    tiles: dict[str, Any] | None

    def sections(self) -> list[Section]:
        found = [
            Section("The read", self.read or ""),
            Section("Homes", f"{count(len(self.cards), 'home')} on the market."),
        ]
        for brief in self.briefings:
            title = f"Briefing {brief['listing']}: {brief['title']}"
            found.append(Section(title, f"{brief['verdict']}\n{brief['deepDive']}"))
        return found


async def show(request: BoardRequest) -> MarketBoard:
    board = request.board
    market = request.agent.id
    today = request.now.date()
    cards = [
        body | {"status": catalogue.status_on(body["status"], body["seen_on"], today)}
        for body in (await board.all(market, catalogue.TOPIC)).values()
        if body["status"] in ("for_sale", "pending")
    ]
    for card in cards:
        del card["description"]  # it is there for advisors, and can name an owner or an agent
    read = await board.one(market, metrics.READ) or {}
    briefings = list((await board.all(market, briefing.TOPIC)).values())
    return MarketBoard(cards, briefings, read.get("text"), read.get("tiles"))
