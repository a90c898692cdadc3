"""What a household is shown of a home, put together from the market, its marks and its pages."""

from collections.abc import Sequence

from agents.advisor.homes import card_rows, card_text, home_blocks, news
from agents.advisor.homes.card_rows import CardRow
from agents.advisor.homes.home_blocks import Blocks
from agents.advisor.homes.news import News
from agents.advisor.household import questions, signals
from agents.advisor.household.votes import Mark
from agents.advisor.results import (
    Card,
    Detail,
    HomeDetails,
    HomeInFull,
    HomeSummary,
    PricePoint,
    Undoable,
)
from agents.advisor.situation import Situation
from agents.board import fields, places
from agents.board.entry import Entry
from agents.board.fields import Viewpoint
from agents.board.financing import cash_to_close, monthly_cost, monthly_total
from brain import yearnings
from brain.wiki.text import as_text, escape


def summary(home: Entry, viewpoint: Viewpoint, mark: Mark | None = None) -> HomeSummary:
    return HomeSummary(
        listing=home.listing,
        title=home.title,
        address=home.address,
        status=home.status,
        ask=home.ask,
        monthly=monthly_total(home, viewpoint.financing, viewpoint.market_rate),
        hoa=home.hoa,
        beds=home.beds,
        baths=home.baths,
        sqft=home.sqft,
        year_built=home.year_built,
        type=home.type,
        area=home.area,
        days_listed=fields.days_listed(home, viewpoint),
        cut=fields.cut(home),
        miles={place.name: places.miles(home, place) for place in viewpoint.places},
        photos=home.photos,
        url=home.url,
        missing_from=home.missing_from,
        simulated=home.simulated,
        reaction=mark.reaction if mark else None,
        saved=mark.saved if mark else False,
    )


def _undoable(mark: Mark) -> tuple[Undoable, ...]:
    found = [
        Undoable("up" if vote.liked else "down", vote.person, vote.event, vote.reasons)
        for vote in mark.votes.values()
    ]
    found += [Undoable("save", one.person, one.event, one.reasons) for one in mark.saves.values()]
    if mark.shelved and mark.shelved.type == "stage":
        found.append(
            Undoable("stage", mark.shelved.details.by or signals.HOUSEHOLD, mark.shelved.event)
        )
    return tuple(sorted(found, key=lambda one: one.event))


def _details(now: Situation, home: Entry, blocks: Blocks, recent: Sequence[News]) -> HomeDetails:
    viewpoint = now.viewpoint
    mark = now.household.mark(home.listing)
    values = [
        (field, field.read(home, viewpoint))
        for field in fields.every_field(viewpoint)
        if field.unit != "text"
    ]
    return HomeDetails(
        **vars(summary(home, viewpoint, mark)),
        stage=mark.stage,
        notes=tuple(mark.notes),
        votes={name: "up" if vote.liked else "down" for name, vote in mark.votes.items()},
        signals=_undoable(mark),
        zeroed=mark.zeroed,
        own=signals.is_own(home.listing),
        details=tuple(Detail(one.name, one.label, value, one.show(value)) for one, value in values),
        cost=monthly_cost(home, viewpoint.financing, viewpoint.market_rate),
        cash=None if home.status == "sold" else cash_to_close(home, viewpoint.financing),
        open_houses=card_text.upcoming(home, viewpoint.today),
        status_note=card_text.status(home, viewpoint.today),
        sold_price=card_text.closing_price(home),
        estimate=home.estimate,
        likely=home.likely if home.likely_sales else None,
        fits=home_blocks.items(blocks.get("fits")),
        misfits=home_blocks.items(blocks.get("misfits")),
        price_note=card_text.prices(home),
        changes=tuple(
            fields.capitalized(item.what)
            for item in recent
            if item.listing == home.listing and news.still_holds(item, home)
        ),
    )


async def described(now: Situation, homes: Sequence[Entry]) -> list[tuple[HomeDetails, str]]:
    """Give each home's details, and its card as text: from its page, if that is kept current."""
    rows = await card_rows.get(now.draft, (home.listing for home in homes))
    tended = {
        listing: row.page
        for listing, row in rows.items()
        if row.is_live or now.household.mark(listing).saved
    }
    written = await now.draft.pages(tended.values())
    recent = await now.news()
    found = []
    for home in homes:
        page = written.get(tended.get(home.listing, ""))
        blocks = page.facts if page else home_blocks.write(home, now.household, now.viewpoint)
        shown = _details(now, home, blocks, recent)
        found.append((shown, _body(now, home, blocks, shown.changes)))
    return found


def _body(now: Situation, home: Entry, blocks: Blocks, changes: Sequence[str]) -> str:
    # These two change with the day, so they are not on the page.
    listed = card_text.time_listed(home, now.viewpoint)
    changed = home_blocks.bullets("What changed", map(escape, changes))
    first, *rest = (blocks.get(name) for name in home_blocks.ORDER)
    return as_text("\n\n".join(filter(None, [escape(home.title), first, listed, changed, *rest])))


async def details(now: Situation, homes: Sequence[Entry]) -> list[HomeDetails]:
    return [shown for shown, _ in await described(now, homes)]


async def in_full(now: Situation, home: Entry) -> HomeInFull:
    (shown,) = await details(now, [home])
    row = (await card_rows.get(now.draft, [home.listing])).get(home.listing)
    history = [PricePoint(day, ask, "ask") for day, ask in home.asks]
    if home.sold_on and home.sold_price:
        history.append(PricePoint(home.sold_on, home.sold_price, "sale"))
    return HomeInFull(
        **vars(shown),
        description=home.description,
        lat=home.lat,
        lon=home.lon,
        history=tuple(sorted(history, key=lambda point: point.day)),
        briefing=(await now.briefings([home.listing])).get(home.listing),
        page=row.page if row else None,
    )


async def cards(now: Situation, rows: Sequence[CardRow]) -> list[Card]:
    """Make these rows' cards, newest first."""
    homes = await now.homes(row.listing for row in rows)
    shown = await described(now, [homes[row.listing] for row in rows])
    known = {yearning.key: yearning for yearning in await yearnings.stored(now.draft.brain)}
    found = []
    for row, (home_details, body) in zip(rows, shown, strict=True):
        asked = known.get(row.yearning or "")
        question = questions.of(asked) if asked else None
        answer = now.household.answers.get(row.yearning or "")
        card = Card(
            **vars(home_details),
            page=row.page,
            body=body,
            brought_at=row.brought_at or now.household.mark(row.listing).first_at,
            found=not row.brought_at,
            chance=row.chance,
            note=row.note,
            yearning=asked.key if asked else None,
            question=question.text if question else None,
            choices=tuple(question.choices) if question else (),
            answer=answer.words if answer else None,
        )
        found.append(card)
    return sorted(found, key=lambda card: (card.brought_at, card.chance or 0), reverse=True)
