"""About us: the household's criteria, places and financing, and what its advisor has learned."""

from typing import Unpack, cast

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from agents.advisor import actions, browsing
from agents.advisor.display import page_data
from agents.advisor.household.limits import Wishes
from agents.advisor.household.search import PLACE, TERMS, typed_terms
from agents.board import fields, places
from agents.errors import BadInput
from console.web import wishes
from console.web.rendering import TheScreen, go_back, whole_number
from console.web.visit import Post, ThePost, TheVisit

router = APIRouter(prefix="/about")


@router.get("")
async def about(visit: TheVisit, screen: TheScreen) -> Response:
    search = await browsing.search(visit.caller, visit.advisor)
    offered = [*fields.FIELDS.values(), *(fields.distance(place.name) for place in search.places)]
    board = await actions.advisor_board(visit.caller, visit.advisor)
    terms = typed_terms(search.financing)
    return screen.show("about", search=search, fields=offered, board=board, terms=terms)


@router.get("/criterion")
async def edit_criterion(request: Request, visit: TheVisit, screen: TheScreen) -> Response:
    """Show the form for a new criterion on `field`, or for the one at `number` in their list."""
    standing = (await browsing.search(visit.caller, visit.advisor)).criteria
    number = whole_number(request.query_params.get("number"))
    old = dict(enumerate(standing, 1)).get(number or 0)
    name = old.field if old else request.query_params.get("field", "")
    if name not in fields.FIELDS and not name.startswith(fields.MILES):
        return RedirectResponse("/about", 303)
    choices = await page_data.choices(visit.caller, visit.advisor)
    names = wishes.HOME_TYPES if name == "type" else choices.areas
    return screen.show("criterion", field=fields.field(name), old=old, names=names)


async def _change(post: Post, **change: Unpack[Wishes]) -> Response:
    visit = post.visit
    event = await actions.change_search(
        visit.caller, visit.advisor, post.id, by=visit.person, **change
    )
    return go_back(post, event)


@router.post("/criterion")
async def save_criterion(post: ThePost) -> Response:
    new = wishes.criterion(post.text("field"), post.text("op"), post.form.getlist("value"))
    replaced = [post.text("old")] if post.text("old") else []
    if post.text("weight") == "prefer":
        return await _change(post, drop=replaced, prefer=new)
    return await _change(post, drop=replaced, must=new)


@router.post("/remove")
async def remove(post: ThePost) -> Response:
    place = post.text("place")
    return await _change(post, drop=PLACE + place if place else post.text("old"))


@router.post("/place")
async def save_place(post: ThePost) -> Response:
    if not places.is_name(post.text("name")):
        raise BadInput("Give the place a short, plain name, such as “Work” or “Mom’s”.")
    if not post.text("where"):
        raise BadInput("Give the place’s address, or its latitude and longitude.")
    return await _change(post, places=f"{post.text('name')}={post.text('where')}")


@router.post("/financing")
async def save_financing(post: ThePost) -> Response:
    """Set the terms that are filled in. One that was emptied is assumed again."""
    visit = post.visit
    before = typed_terms((await browsing.search(visit.caller, visit.advisor)).financing)
    typed = {term: post.text(term) for term in TERMS if post.text(term)}
    emptied = [term for term in before if term not in typed]
    if not typed and not emptied:
        return go_back(post)
    return await _change(post, **cast(Wishes, {**typed, "drop": emptied}))
