"""HTML pages: loading one, and reading its text and links."""

import asyncio
from collections.abc import Callable, Sequence
from urllib.parse import urljoin

from bs4 import BeautifulSoup, ParserRejectedMarkup, Tag

from connectors.errors import SourceFailed
from connectors.http import Client


async def load(
    client: Client,
    url: str,
    has_content: Callable[[str, BeautifulSoup], object],
    *,
    render: bool = False,
    hosts: Sequence[str] = (),
) -> tuple[str, BeautifulSoup]:
    """Load a page, and give its final address with it.

    The browser is used if `render` says so; or, where there is one, for a page that has scripts
    and not the content that is wanted.
    """
    reply = await client.get(url, hosts=hosts)
    page = await parse(reply.text)
    may_help = client.has_browser and page.find("script") is not None
    if render or (may_help and not has_content(reply.url, page)):
        page = await parse(await client.render(reply, hosts))
    return reply.url, page


async def parse(html: str) -> BeautifulSoup:
    return await asyncio.to_thread(soup, html)


def soup(html: str) -> BeautifulSoup:
    try:
        # Without the added element, BeautifulSoup warns that a short text looks like an address.
        return BeautifulSoup(f"<div>{html}", "html.parser")
    except ParserRejectedMarkup:
        raise SourceFailed("A page did not parse as HTML. Check the source's address.") from None


def text_of(tag: Tag | None) -> str:
    return " ".join(tag.get_text(" ").split()) if tag else ""


def link(base: str, href: str) -> str | None:
    """Give the whole address of a web link, or None for any other kind."""
    try:
        url = urljoin(base, href.strip())
    except ValueError:
        return None
    return url.partition("#")[0] if url.startswith(("http://", "https://")) else None
