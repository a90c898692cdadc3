"""HTML pages: loading one, and reading its text and links."""

import asyncio
from collections.abc import Sequence
from urllib.parse import urljoin

from bs4 import BeautifulSoup, ParserRejectedMarkup, Tag

from connectors.errors import SourceFailed
from connectors.http import Client


async def load(
    client: Client, url: str, *, render: bool = False, hosts: Sequence[str] = ()
) -> tuple[str, BeautifulSoup]:
    """The page's final address, and the page."""
    if render:
        url, html = await client.render(url, hosts)
    else:
        reply = await client.get(url, hosts=hosts)
        url = reply.url
        html = reply.text
    return url, await parse(html)


async def parse(html: str) -> BeautifulSoup:
    return await asyncio.to_thread(soup, html)


def soup(html: str) -> BeautifulSoup:
    try:
        # The added element keeps BeautifulSoup from warning that a short text looks like an address.
        return BeautifulSoup(f"<div>{html}", "html.parser")
    except ParserRejectedMarkup:
        raise SourceFailed("A page did not parse as HTML. Check the source's address.") from None


def text_of(tag: Tag | None) -> str:
    return " ".join(tag.get_text(" ").split()) if tag else ""


def link(base: str, href: str) -> str | None:
    """The whole address of a web link, or None for any other kind."""
    try:
        url = urljoin(base, href.strip())
    except ValueError:
        return None
    return url.partition("#")[0] if url.startswith(("http://", "https://")) else None
