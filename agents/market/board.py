"""A market's board: its homes on the market, its briefings and its read."""

from dataclasses import dataclass, field

from agents.board import briefing, catalogue, read
from agents.board.briefing import Briefing
from agents.board.entry import ListedHome
from agents.board.read import Answer, Read, Tiles
from agents.runtime.kind import BoardRequest, Section
from brain.serialize import INTERNAL, from_json
from brain.wiki.text import count


@dataclass(frozen=True, slots=True)
class MarketCard(ListedHome):
    # It is on the board for advisors to match against, and can name an owner or an agent.
    description: str | None = field(default=None, metadata=INTERNAL)


@dataclass(frozen=True)
class MarketBoard:
    cards: list[MarketCard]
    briefings: list[Briefing]
    read: str | None
    tiles: Tiles | None
    findings: tuple[Answer, ...]
    for_sale_on: str | None  # the date of its latest download of homes for sale

    def sections(self) -> list[Section]:
        homes = f"{count(len(self.cards), 'home')} on the market"
        if self.for_sale_on:
            homes += f", as of {self.for_sale_on}"
        found = [Section("The read", self.read or ""), Section("Homes", f"{homes}.")]
        for home in self.briefings:
            title = f"Briefing {home.listing}: {home.title}"
            found.append(Section(title, f"{home.verdict}\n{home.deepDive}"))
        return found


async def show(request: BoardRequest) -> MarketBoard:
    board = request.board
    market = request.agent.id
    cards = []
    for body in (await board.all(market, catalogue.TOPIC)).values():
        if body["status"] in ("for_sale", "pending"):
            status = catalogue.status_on(body["status"], body["seen_on"], request.now.date())
            cards.append(from_json(MarketCard, body | {"status": status, "description": None}))
    briefings = (await board.all(market, briefing.TOPIC)).values()
    published = await read.published(board, market) or Read("")
    for_sale_on = await catalogue.for_sale_on(board, market)
    return MarketBoard(
        cards=cards,
        briefings=[from_json(Briefing, body) for body in briefings],
        read=published.text or None,
        tiles=published.tiles,
        findings=published.findings,
        for_sale_on=for_sale_on.isoformat() if for_sale_on else None,
    )
