"""Browsing homes, one home's page, and following a home by its address or link."""

from collections.abc import Mapping
from contextlib import suppress
from urllib.parse import urlencode

from fastapi import APIRouter, Request, Response

from agents.advisor import actions, browsing
from agents.advisor.browsing import Found, Query
from agents.advisor.display import page_data
from agents.advisor.household.signals import Signal
from agents.advisor.own_homes import OwnHome
from agents.board import fields
from agents.errors import BadInput, TooFast
from console.web import wishes, wording
from console.web.rendering import PER_PAGE, Part, TheScreen, go_back, page_number, screen_of
from console.web.visit import ThePost, TheVisit, Visit

router = APIRouter()
# Each filter's field and operator, by its name in the query.
FILTERS = {
    "min_price": ("ask", ">="),
    "max_price": ("ask", "<="),
    "beds": ("beds", ">="),
    "baths": ("baths", ">="),
    "sqft": ("sqft", ">="),
    "hoa": ("hoa", "<="),
    "type": ("type", "="),
    "area": ("area", "="),
    "words": ("text", "~"),
}
# A minus sign puts the largest first.
SORTS = {
    "": "Best for you",
    "days_listed": "Newest",
    "ask": "Lowest price",
    "-ask": "Highest price",
    "monthly": "Lowest monthly cost",
    "-cut": "Biggest price cut",
    "-sqft": "Largest",
    "per_sqft": "Lowest price per sq ft",
    "-acres": "Largest lot",
    "-year_built": "Most recently built",
}
_TYPED_FOR_A_HOME = ("ask", "beds", "baths", "sqft", "hoa", "type", "url")


async def _found(visit: Visit, filters: Mapping[str, str], sort: str, page: int) -> Found:
    query = Query(
        where=[wishes.criterion(*FILTERS[name], [value]) for name, value in filters.items()],
        sort=sort.removeprefix("-") or None,
        desc=sort.startswith("-"),
        limit=PER_PAGE,
        offset=(page - 1) * PER_PAGE,
    )
    return await browsing.homes(visit.caller, visit.advisor, query)


@router.get("/homes")
async def browse(request: Request, visit: TheVisit, screen: TheScreen) -> Response:
    typed = request.query_params
    choices = await page_data.choices(visit.caller, visit.advisor)
    sorts = SORTS | {fields.MILES + name: f"Nearest to {name}" for name in choices.places}
    sort = typed["sort"] if typed.get("sort") in sorts else ""
    filters = {name: value for name in FILTERS if (value := typed.get(name, "").strip())}
    page = page_number(request)
    problem = None
    try:
        found = await _found(visit, filters, sort, page)
    except BadInput as error:
        found = Found((), 0, ())
        problem = str(error)

    # Saving a home can move it to another page of "best for you". It stays in sight until then.
    homes = list(found.homes)
    touched = screen.receipt and screen.receipt.home
    if touched and touched.listing not in [home.listing for home in homes]:
        homes.insert(0, touched)
    return screen.show(
        "browse",
        homes=Part(homes, page, found.total),
        may_be_gone=found.may_be_gone,
        warnings=found.warnings,
        problem=problem,
        choices=choices,
        filters=filters,
        sorts=sorts,
        sort=sort,
    )


def _is_opened(request: Request) -> bool:
    """Say whether a person opened this page, rather than a script or the browser fetching it."""
    is_page = request.headers.get("Sec-Fetch-Dest", "document") == "document"
    is_fetch = "X-Refresh" in request.headers or "Sec-Purpose" in request.headers
    return is_page and not is_fetch


@router.get("/homes/{listing:path}")
async def home(request: Request, visit: TheVisit, listing: str) -> Response:
    if _is_opened(request):
        # Past their limit they may still read, and an unknown home is refused below.
        with suppress(TooFast, BadInput):
            await actions.view(visit.caller, visit.advisor, listing, visit.person)
    screen = await screen_of(visit)
    return screen.show("home", home=await browsing.home(visit.caller, visit.advisor, listing))


@router.post("/follow")
async def follow(post: ThePost) -> Response:
    visit = post.visit
    if not (name := post.text("address")):
        raise BadInput("Paste an address or a link first.")
    found = await page_data.candidates(visit.caller, visit.advisor, name)
    if len(found) != 1:
        return go_back(post, to="/follow?" + urlencode({"address": name}))
    signal = Signal("zero", found[0].listing, id=post.id, by=visit.person)
    event = await actions.send_one(visit.caller, visit.advisor, signal)
    return go_back(post, event, to=wording.home_path(found[0].listing))


@router.get("/follow")
async def choose_or_add(visit: TheVisit, screen: TheScreen, address: str = "") -> Response:
    """Offer the homes that an address could mean, and a form for one that the market lacks."""
    found = await page_data.candidates(visit.caller, visit.advisor, address)
    return screen.show("follow", typed=address, homes=found, types=wishes.HOME_TYPES)


@router.post("/follow/add")
async def add(post: ThePost) -> Response:
    visit = post.visit
    typed = {name: post.text(name) or None for name in _TYPED_FOR_A_HOME}
    given = OwnHome(address=post.text("address"), **typed)
    added = await actions.add_home(visit.caller, visit.advisor, given, by=visit.person, id=post.id)
    return go_back(post, to=wording.home_path(added.listing))
