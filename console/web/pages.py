"""Today, the shortlist, the chat and the market."""

from fastapi import APIRouter, Request, Response
from fastapi.responses import PlainTextResponse

from agents.advisor import actions, browsing
from agents.advisor.display import page_data
from agents.advisor.homes.news import News
from agents.board.financing import CASH_IN_BRIEF
from console.web.rendering import TheScreen, part_of
from console.web.visit import TheVisit

router = APIRouter()
NEWS_SHOWN = 30


def _urgency(item: News) -> tuple[str, bool, bool, bool]:
    """Within a day, the loss of a home that they follow comes first, and a briefing last."""
    is_a_loss = item.kind in ("pending", "sold", "off_market", "missing")
    return item.at[:10], item.kind != "briefing", item.followed, is_a_loss


@router.get("/")
async def today(request: Request, visit: TheVisit, screen: TheScreen) -> Response:
    board = await actions.advisor_board(visit.caller, visit.advisor)
    cards = [card for card in board.cards if card.reaction != "down"]
    news = [item for item in reversed(board.news) if item.kind != "brief"]
    news.sort(key=_urgency, reverse=True)
    return screen.show("today", board=board, cards=part_of(cards, request), news=news[:NEWS_SHOWN])


@router.get("/shortlist")
async def shortlist(request: Request, visit: TheVisit, screen: TheScreen) -> Response:
    saved = await browsing.shortlist(visit.caller, visit.advisor)
    return screen.show("shortlist", saved=saved, shown=part_of(saved, request))


@router.get("/shortlist/compare")
async def compare(request: Request, visit: TheVisit, screen: TheScreen) -> Response:
    chosen = request.query_params.getlist("home")
    homes = await browsing.compare(visit.caller, visit.advisor, chosen)
    return screen.show("compare", homes=homes, cash_in_brief=CASH_IN_BRIEF)


@router.get("/shortlist/shortlist.csv")
async def spreadsheet(visit: TheVisit) -> Response:
    text = await browsing.shortlist_csv(visit.caller, visit.advisor)
    headers = {"Content-Disposition": 'attachment; filename="shortlist.csv"'}
    # Without the byte order mark, Excel misreads accents and curly quotes.
    return Response(text.encode("utf-8-sig"), headers=headers, media_type="text/csv")


@router.get("/chat")
async def chat(visit: TheVisit, screen: TheScreen) -> Response:
    board = await actions.advisor_board(visit.caller, visit.advisor)
    return screen.show(
        "chat", board=board, messages=board.messages, awaits_reply=screen.moment.awaits_reply
    )


@router.get("/market")
async def market(visit: TheVisit, screen: TheScreen) -> Response:
    return screen.show("market", read=await page_data.market_read(visit.caller, visit.advisor))


@router.get("/version")
async def version(visit: TheVisit) -> Response:
    """An open page asks for this every few seconds, and refreshes itself when it changes."""
    return PlainTextResponse((await page_data.moment(visit.caller, visit.advisor)).version)
