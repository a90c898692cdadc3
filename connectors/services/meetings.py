"""Finding the agendas and minutes that a town has posted, on each platform that towns use."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import Literal
from urllib.parse import unquote, urlencode, urlsplit

from bs4 import BeautifulSoup, Tag
from pydantic import BaseModel, Field

from connectors.cells import iso_day, words
from connectors.errors import SourceFailed
from connectors.hosts import host_of, is_own
from connectors.http import Client
from connectors.options import Address, BaseAddress, Name, Options
from connectors.readers.dates import parse_date
from connectors.services.pages import link, load, text_of

MAX_PAGES = 40
MAX_SUBPAGES = 4
_ROWS = "tr.catAgendaRow"
_NO_RESULTS = "No results found"
_PAPERS = re.compile(r"agenda|minutes", re.IGNORECASE)
_VIEW_FILE = re.compile(r"/ViewFile/(Agenda|Minutes)/_(\d\d)(\d\d)(\d{4})-(\d+)")
_DATE = re.compile(
    r"(?<!\d)(?:20\d\d[-_.]\d\d?[-_.]\d\d?|\d\d?[-_./]\d\d?[-_./](?:20)?\d\d"
    r"|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
    r"[-_. ]+\d\d?(?:st|nd|rd|th)?[-_, ]+20\d\d)(?!\d)",
    re.IGNORECASE,
)


class Town(Options):
    name: Name
    platform: Literal["civicclerk", "civicplus", "links"]
    url: Address
    portal_url: BaseAddress | None = None  # CivicClerk's site for people, which stories link to
    file_hosts: tuple[Address, ...] = ()  # where else the town keeps its files or scripts
    render: bool = False  # always use the browser

    @property
    def own(self) -> tuple[str, ...]:
        return (self.url, *self.file_hosts)


@dataclass(frozen=True, slots=True)
class Paper:
    """One agenda, or one set of minutes."""

    id: str
    title: str
    held_on: date | None
    file_url: str
    page_url: str


async def papers(client: Client, town: Town, start: date, end: date) -> list[Paper]:
    """Find a town's papers for the meetings between two days, and those that have no date."""
    finders = {"civicclerk": _civicclerk, "civicplus": _civicplus, "links": _links}
    found = await finders[town.platform](client, town, start, end)
    by_id = {paper.id: paper for paper in found}
    return [paper for paper in by_id.values() if start <= (paper.held_on or start) <= end]


class _File(BaseModel):
    fileId: int
    type: str | None = None


class _Event(BaseModel):
    id: int
    eventName: str | None = None
    startDateTime: str | None = None
    isPublished: str | bool | None = None
    isDeleted: bool | None = None
    publishedFiles: list[_File] | None


class _Events(BaseModel):
    value: list[_Event]
    next: str | None = Field(None, alias="@odata.nextLink")


async def _civicclerk(client: Client, town: Town, start: date, end: date) -> list[Paper]:
    base = town.url.rstrip("/")
    span = f"startDateTime ge {start}T00:00:00Z and startDateTime le {end}T23:59:59Z"
    reply = await client.get(
        f"{base}/Events", params={"$filter": span, "$orderby": "startDateTime"}
    )
    found: list[Paper] = []
    for _ in range(MAX_PAGES):
        page = reply.read(_Events)
        found += (paper for event in page.value for paper in _event_papers(base, town, event))
        if not page.next:
            return found
        if not is_own(page.next, [base]):
            raise reply.unparsed("its next page is on another host")
        reply = await client.get(page.next)
    raise SourceFailed(
        f"{reply.host} has more than {MAX_PAGES} pages of meetings. Lower `days_back`."
    )


def _event_papers(base: str, town: Town, event: _Event) -> Iterator[Paper]:
    if event.isDeleted or event.isPublished not in ("Published", True, None):
        return
    # The time is the town's wall clock with a false Z, so the date is right as written.
    day = iso_day(event.startDateTime)
    if day and day.year <= 1900:  # a placeholder
        day = None
    for file in event.publishedFiles or ():
        if file.type in ("Agenda", "Minutes"):
            url = f"{base}/Meetings/GetMeetingFileStream(fileId={file.fileId},plainText=false)"
            page = f"{town.portal_url}/event/{event.id}/files" if town.portal_url else url
            title = _title(words(event.eventName), file.type, day)
            yield Paper(str(file.fileId), title, day, url, page)


async def _civicplus(client: Client, town: Town, start: date, end: date) -> list[Paper]:
    query = {
        "term": "",
        "CIDs": "all",
        "startDate": f"{start:%m/%d/%Y}",
        "endDate": f"{end:%m/%d/%Y}",
    }
    search = f"{town.url.rstrip('/')}/Search/?{urlencode(query)}&dateRange=&dateSelector="
    base, page = await load(client, search, _has_results, render=town.render, hosts=town.own)
    found = [paper for row in page.select(_ROWS) for paper in _row_papers(base, town, row)]
    if not found and _NO_RESULTS not in text_of(page):
        raise SourceFailed(
            f"The page on {host_of(base)} did not parse as an AgendaCenter. Check the town's `url`."
        )
    return found


def _has_results(base: str, page: BeautifulSoup) -> bool:
    return bool(page.select(_ROWS)) or _NO_RESULTS in text_of(page)


def _row_papers(base: str, town: Town, row: Tag) -> Iterator[Paper]:
    section = row.find_parent("div", id=re.compile(r"^cat\d+$"))
    body = text_of(section.find(["h2", "h3"])).lstrip("▼► ") if section else ""
    for anchor in row.select("a[href]"):
        # Without its query, each variant (`?html=true`, `?packet=true`) is the plain PDF.
        url = link(base, str(anchor["href"]).partition("?")[0])
        if url and is_own(url, town.own) and (match := _VIEW_FILE.search(url)):
            kind, month, day, year, meeting = match.groups()
            held = iso_day(f"{year}-{month}-{day}")
            title = _title(body or text_of(row.find("p")), kind, held)
            yield Paper(f"{meeting}-{kind.lower()}", title, held, url, url)


async def _links(client: Client, town: Town, start: date, end: date) -> list[Paper]:
    def has_links(base: str, page: BeautifulSoup) -> bool:
        return any(_linked_papers(base, town, page)) or bool(_subpages(base, town, page))

    base, page = await load(client, town.url, has_links, render=town.render, hosts=town.own)
    found = list(_linked_papers(base, town, page))
    if not found:
        # A front page holds no papers itself, but leads to the pages that do.
        for url in _subpages(base, town, page):
            found += await _papers_on(client, town, url)
    if not found:
        raise SourceFailed(
            f"The page on {host_of(base)} did not parse: it links to no agenda or minutes PDF on "
            "the town's hosts. Check the town's `url` and `file_hosts`. If the page needs "
            "JavaScript, set `chromium`."
        )
    return found


async def _papers_on(client: Client, town: Town, url: str) -> list[Paper]:
    def has_papers(base: str, page: BeautifulSoup) -> bool:
        return any(_linked_papers(base, town, page))

    base, page = await load(client, url, has_papers, render=town.render, hosts=town.own)
    return list(_linked_papers(base, town, page))


def _subpages(base: str, town: Town, page: BeautifulSoup) -> list[str]:
    links = _own_links(base, town, page)
    named = [url for url, label in links if _PAPERS.search(label) and url != base]
    return list(dict.fromkeys(named))[:MAX_SUBPAGES]


def _own_links(base: str, town: Town, page: BeautifulSoup) -> Iterator[tuple[str, str]]:
    for anchor in page.select("a[href]"):
        if (url := link(base, str(anchor["href"]))) and is_own(url, town.own):
            yield url, text_of(anchor)


def _linked_papers(base: str, town: Town, page: BeautifulSoup) -> Iterator[Paper]:
    # On a page that is all agendas, a link may be labeled with no more than its date.
    of_papers = _PAPERS.search(f"{text_of(page.title)} {text_of(page.h1)}")
    for url, label in _own_links(base, town, page):
        path = unquote(urlsplit(url).path)
        name = path.rpartition("/")[2]
        said = f"{label} | {name}"
        day = _day_in(said)
        if name.lower().endswith(".pdf") and (_PAPERS.search(said) or (of_papers and day)):
            title = _title(town.name, _kind(said), day) if day else f"{label} ({name})".strip()
            yield Paper(path, title, day, url, url)


def _kind(said: str) -> str:
    for kind in ("minutes", "agenda"):
        if kind in said.lower():
            return kind
    return "papers"


def _day_in(text: str) -> date | None:
    for written in _DATE.findall(text):
        try:
            return parse_date(written.replace("_", "-"), "mdy")
        except ValueError:
            continue
    return None


def _title(meeting: str | None, kind: str, day: date | None) -> str:
    title = f"{(meeting or 'Meeting')[:150]} {kind.lower()}"
    return f"{title}, {day}" if day else title
