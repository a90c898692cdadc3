"""Filling a template, with what every page of a signed-in person shares."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Annotated, Generic, TypeVar
from urllib.parse import quote, urlencode

from fastapi import Depends, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from agents.advisor.display import page_data
from agents.advisor.homes import card_text, news
from agents.advisor.household import signals
from agents.board import fields, phrases
from brain.wiki.text import count, printable
from console.web import plots, wording
from console.web.visit import Post, TheVisit, Visit, form_token

STATIC = Path(__file__).parent / "static"
PER_PAGE = 18
_LOCAL_PATH = re.compile(r"/(?!/)[\w\-./%?&=+~*]*(?:#[\w-]*)?", re.ASCII)
T = TypeVar("T")


@cache
def _static_url(name: str) -> str:
    return f"/static/{name}?v={hashlib.sha256((STATIC / name).read_bytes()).hexdigest()[:10]}"


_templates = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.globals.update(
    static=_static_url,
    count=count,
    likely_price=phrases.likely_price,
    plots=plots,
    BRIEFING_READY=fields.capitalized(news.BRIEFING_READY),
    STAGES=signals.STAGES,
)
_templates.filters.update(
    anchor=wording.anchor,
    capitalized=fields.capitalized,
    day_name=wording.day_name,
    figure=wording.figure,
    folded=wording.folded,
    full_date=wording.full_date,
    home_path=wording.home_path,
    money=phrases.money,
    month_name=wording.month_name,
    noun=phrases.noun,
    open_house=card_text.open_house,
    paragraphs=wording.paragraphs,
    secure_photos=wording.secure_photos,
    sent_by=wording.sent_by,
    short_money=wording.short_money,
    signed_money=wording.signed_money,
    time_of_day=wording.time_of_day,
    tone=wording.tone,
    unbroken=wording.unbroken,
    web_address=wording.web_address,
    who=card_text.who,
    without=wording.without,
)


def render(template: str, status: int = 200, **values: object) -> HTMLResponse:
    html = _templates.get_template(f"{template}.html").render(values)
    return HTMLResponse(printable(re.sub(r">\n\s+<", ">\n<", html)), status)


def whole_number(text: str | None) -> int | None:
    return int(text) if text and re.fullmatch("[0-9]{1,15}", text) else None


def address(request: Request, **changed: object) -> str:
    """Give this page's address with some of its query changed, and without its receipt."""
    kept = [
        (name, value)
        for name, value in request.query_params.multi_items()
        if value and name != "done" and name not in changed
    ]
    query = urlencode([*kept, *((name, value) for name, value in changed.items() if value)])
    path = quote(request.scope["path"])
    return f"{path}?{query}" if query else path


@dataclass(frozen=True)
class Screen:
    """A page that is being made for a visit."""

    visit: Visit
    moment: page_data.Moment  # read first, so that a change made meanwhile is not missed
    receipt: page_data.Receipt | None  # of what they just did

    def show(self, template: str, status: int = 200, **values: object) -> Response:
        request = self.visit.request
        return render(
            template,
            status,
            me=self.visit.person,
            advisor=self.visit.advisor,
            now=self.moment.now,
            version=self.moment.version,
            receipt=self.receipt,
            token=form_token(self.visit.cookie),
            here=address(request),
            address=lambda **changed: address(request, **changed),
            **values,
        )


async def screen_of(visit: TheVisit) -> Screen:
    moment = await page_data.moment(visit.caller, visit.advisor)
    done = whole_number(visit.request.query_params.get("done"))
    receipt = await page_data.receipt(visit.caller, visit.advisor, done) if done else None
    return Screen(visit, moment, receipt)


TheScreen = Annotated[Screen, Depends(screen_of)]


@dataclass(frozen=True)
class Part(Generic[T]):
    """One page of a long list."""

    items: Sequence[T]
    number: int  # from 1
    total: int  # of items, on every page

    @property
    def pages(self) -> int:
        return max(-(-self.total // PER_PAGE), 1)


def page_number(request: Request) -> int:
    return whole_number(request.query_params.get("page")) or 1


def part_of(items: Sequence[T], request: Request) -> Part[T]:
    number = min(page_number(request), Part(items, 1, len(items)).pages)
    return Part(items[(number - 1) * PER_PAGE : number * PER_PAGE], number, len(items))


def go_back(post: Post, done: int | None = None, to: str | None = None) -> Response:
    """Return to the page that a form came from, with a receipt for the event that it made."""
    target = to or post.text("back")
    path, _, anchor = (target if _LOCAL_PATH.fullmatch(target) else "/").partition("#")
    if done:
        path += f"{'&' if '?' in path else '?'}done={done}"
    return RedirectResponse(f"{path}#{anchor}" if anchor else path, 303)
