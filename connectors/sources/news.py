"""Local headlines, from feeds or from a paper's front page. Articles are never fetched."""

import asyncio
import io
from collections.abc import Iterator
from datetime import date
from email.utils import parsedate_tz
from functools import partial
from textwrap import shorten
from typing import Any, Literal
from urllib.parse import urlsplit
from xml.sax import SAXException

import feedparser
from bs4 import BeautifulSoup
from pydantic import Field

from connectors.cells import iso_day
from connectors.errors import SourceFailed
from connectors.hosts import host_of, is_own
from connectors.http import Client
from connectors.options import Address, Name, Options
from connectors.parts import Part, gather, probe_all
from connectors.records import Harvest, Story
from connectors.reply import Reply
from connectors.services.pages import link, load, soup, text_of
from connectors.source import Source
from connectors.target import Target

TITLE_CHARS = 200
SUMMARY_CHARS = 300
MAX_ITEMS = 100


class Feed(Options):
    name: Name
    url: Address
    format: Literal["feed", "page"] = "feed"
    render: bool = False  # always use the browser


class NewsOptions(Options):
    feeds: tuple[Feed, ...] = Field(min_length=1)


class News(Source[NewsOptions]):
    name = "news"
    tier = 1
    gives = "local headlines"
    yields = "stories"
    credit = "Local news"
    is_daily_news = True
    options_type = NewsOptions

    async def fetch(self, client: Client, target: Target) -> Harvest:
        return await gather(self._parts(client))

    async def probe(self, client: Client) -> None:
        await probe_all(self._parts(client))

    def _parts(self, client: Client) -> list[Part]:
        return [(feed.name, partial(_fetch, client, feed)) for feed in self.options.feeds]


async def _fetch(client: Client, feed: Feed) -> Harvest:
    if feed.format == "feed":
        return await asyncio.to_thread(_read_feed, feed, await client.get(feed.url))

    def has_headlines(base: str, page: BeautifulSoup) -> bool:
        return any(_headlines(feed, base, page))

    url, page = await load(client, feed.url, has_headlines, render=feed.render)
    stories = tuple(_headlines(feed, url, page))[:MAX_ITEMS]
    if not stories:
        raise SourceFailed(
            f"The page on {host_of(url)} shows no headlines. "
            "If it needs JavaScript, set `chromium` to a browser's path."
        )
    return Harvest(stories=stories)


def _read_feed(feed: Feed, reply: Reply) -> Harvest:
    # Given bare bytes, feedparser would try them as a file name.
    parsed = feedparser.parse(io.BytesIO(reply.body))
    malformed = isinstance(parsed.get("bozo_exception"), SAXException)
    stories = tuple(filter(None, (_item(feed, entry) for entry in parsed.entries[:MAX_ITEMS])))
    if not parsed.get("version") or (not stories and (malformed or parsed.entries)):
        raise reply.unparsed("it is not an RSS or Atom feed with headlines")
    warning = f"{feed.name}: the feed is malformed, so some items may be missing."
    return Harvest(stories=stories, warnings=(warning,) if malformed else ())


def _item(feed: Feed, entry: Any) -> Story | None:
    title = text_of(soup(entry.get("title", "")))
    summary = text_of(soup(entry.get("summary", "")))
    if not (title or summary):
        return None
    url = link(feed.url, entry["link"]) if entry.get("link") else None
    return _story(feed, title or summary, _published(entry), url, summary)


def _published(entry: Any) -> date | None:
    """Read the paper's own date: in UTC an evening story would fall on the next day."""
    written = entry.get("published") or dict(entry).get("updated") or ""
    if day := iso_day(written):
        return day
    fields = parsedate_tz(written)
    return iso_day(f"{fields[0]:04}-{fields[1]:02}-{fields[2]:02}") if fields else None


def _headlines(feed: Feed, base: str, page: BeautifulSoup) -> Iterator[Story]:
    for anchor in page.select("h1 a[href], h2 a[href], h3 a[href], h4 a[href]"):
        url = link(base, str(anchor["href"]))
        card = anchor.find_parent("article")
        if card and url and is_own(url, [base]) and (title := text_of(anchor)):
            time = card.select_one("time[datetime]")
            day = iso_day(str(time["datetime"])) if time else None
            yield _story(feed, title, day, url, text_of(card.find("p")))


def _story(feed: Feed, title: str, day: date | None, url: str | None, summary: str) -> Story:
    url = _canonical(url) if url else None
    title = shorten(title, TITLE_CHARS, placeholder="…")
    key = url.partition("://")[2] if url else f"{feed.name}:{day}:{title}"
    summary = shorten(summary, SUMMARY_CHARS, placeholder="…")
    return Story(f"news:{key}", title, day, feed.name, "news", url, summary)


def _canonical(url: str) -> str:
    """Take the tracking off an address, so that one article is one story."""
    parts = urlsplit(url)
    # Other queries may be its identity, as in `/?p=12`.
    kept = [pair for pair in parts.query.split("&") if not pair.startswith("utm_")]
    query = "" if parts.path.endswith(".html") else "&".join(kept)
    return parts._replace(query=query, fragment="").geturl()
