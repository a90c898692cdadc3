"""A household's homes, shortlist, search and news. Each route is one action."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query, Response
from pydantic import BaseModel, ConfigDict, Field

from agents.advisor import actions, browsing
from agents.advisor.homes.news import News
from agents.advisor.own_homes import OwnHome
from agents.advisor.results import (
    CriterionCount,
    HomeDetails,
    HomeInFull,
    HomeSummary,
    Message,
    SearchChanged,
    SearchSummary,
)
from console.http.replies import reply
from console.http.service import TheCaller

router = APIRouter(prefix="/agents")
Count = Annotated[int, Query(ge=0, le=2**53)]
Figure = float | str | None
Texts = Annotated[list[str], Field(max_length=100)] | str | None


class _Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class SearchChange(_Body):
    """What `homezero set` takes. Whatever is left out stays as it is."""

    budget: Figure = None
    min_beds: Figure = None
    min_acres: Figure = None
    types: Texts = None
    areas: Texts = None
    must: Texts = None
    prefer: Texts = None
    drop: Texts = None
    places: Texts = None
    down: Figure = None
    rate: Figure = None
    years: Figure = None
    tax_rate: Figure = None
    insurance: Figure = None
    mortgage_insurance: Figure = None
    by: str | None = None


class NewHome(_Body):
    """What `homezero shortlist --add` takes."""

    address: str
    ask: Figure = None
    beds: Figure = None
    baths: Figure = None
    sqft: Figure = None
    acres: Figure = None
    year_built: Figure = None
    hoa: Figure = None
    type: str | None = None
    area: str | None = None
    url: str | None = None
    at: str | None = None
    note: str | None = None
    by: str | None = None


class OperatorReply(_Body):
    text: str


def _query(
    where: Annotated[list[str] | None, Query(description="A criterion, such as hoa<=100")] = None,
    sort: str | None = None,
    desc: bool = False,
    limit: Annotated[int | None, Query(ge=0, le=2**53)] = None,
    offset: Count = 0,
) -> browsing.Query:
    return browsing.Query(where=where, sort=sort, desc=desc, limit=limit, offset=offset)


TheQuery = Annotated[browsing.Query, Depends(_query)]


class Csv(Response):
    media_type = "text/csv"


def _csv(text: str, name: str) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}.csv"'}
    return Csv(text.encode("utf-8-sig"), headers=headers)


@router.get("/{kind}/{name}/homes", tags=["buyer"], response_model=list[HomeSummary])
async def homes(caller: TheCaller, kind: str, name: str, query: TheQuery) -> Response:
    """Homes for sale. For an advisor, those that meet its musts, best first."""
    found = await browsing.homes(caller, f"{kind}/{name}", query)
    response = reply(found.homes)
    response.headers["X-Total-Count"] = str(found.total)
    return response


@router.get("/{kind}/{name}/homes.csv", tags=["buyer"], response_class=Csv)
async def homes_csv(caller: TheCaller, kind: str, name: str, query: TheQuery) -> Response:
    return _csv(await browsing.homes_csv(caller, f"{kind}/{name}", query), "homes")


@router.get("/advisor/{name}/home", tags=["buyer"], response_model=HomeInFull)
async def home(caller: TheCaller, name: str, listing: str) -> Response:
    """All that is known of one home, by its id, address or URL. Reading it is not a `view`."""
    return reply(await browsing.home(caller, f"advisor/{name}", listing))


@router.get("/advisor/{name}/shortlist", tags=["buyer"], response_model=list[HomeDetails])
async def shortlist(caller: TheCaller, name: str) -> Response:
    return reply(await browsing.shortlist(caller, f"advisor/{name}"))


@router.get("/advisor/{name}/shortlist.csv", tags=["buyer"], response_class=Csv)
async def shortlist_csv(caller: TheCaller, name: str) -> Response:
    return _csv(await browsing.shortlist_csv(caller, f"advisor/{name}"), "shortlist")


@router.post("/advisor/{name}/shortlist", tags=["buyer"], response_model=HomeDetails)
async def add_home(caller: TheCaller, name: str, body: NewHome) -> Response:
    """Save a home by its address. One that the market lacks needs its ask."""
    given = OwnHome(**body.model_dump(exclude={"note", "by"}))
    return reply(
        await actions.add_home(caller, f"advisor/{name}", given, by=body.by, note=body.note)
    )


@router.get("/advisor/{name}/compare", tags=["buyer"], response_model=list[HomeDetails])
async def compare(
    caller: TheCaller, name: str, listing: Annotated[list[str] | None, Query()] = None
) -> Response:
    """Homes side by side. With none named, the shortlist's."""
    return reply(await browsing.compare(caller, f"advisor/{name}", listing or ()))


@router.get("/advisor/{name}/criteria", tags=["buyer"], response_model=list[CriterionCount])
async def criteria(caller: TheCaller, name: str) -> Response:
    return reply((await browsing.search(caller, f"advisor/{name}")).criteria)


@router.get("/advisor/{name}/search", tags=["buyer"], response_model=SearchSummary)
async def household_search(caller: TheCaller, name: str) -> Response:
    """The criteria, places and financing, and how many homes they leave."""
    return reply(await browsing.search(caller, f"advisor/{name}"))


@router.post("/advisor/{name}/search", tags=["buyer"], response_model=SearchChanged)
async def set_search(caller: TheCaller, name: str, body: SearchChange) -> Response:
    return reply(await actions.set_limits(caller, f"advisor/{name}", **body.model_dump()))


@router.get("/advisor/{name}/news", tags=["buyer"], response_model=list[News])
async def news(caller: TheCaller, name: str, after: Count = 0) -> Response:
    """What changed for this household after an event, oldest first."""
    return reply(await browsing.news(caller, f"advisor/{name}", after))


@router.post("/advisor/{name}/reply", tags=["operator"], response_model=Message)
async def operator_reply(caller: TheCaller, name: str, body: OperatorReply) -> Response:
    """Write to the household, as the operator."""
    return reply(await actions.reply(caller, f"advisor/{name}", body.text))
