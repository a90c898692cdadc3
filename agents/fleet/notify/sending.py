"""The calls to Apprise. It takes seconds to import, so each is made in a thread when first needed."""

import asyncio
import logging
from typing import TYPE_CHECKING

from agents.errors import BadInput, HomeZeroError
from brain.wiki.text import clip

if TYPE_CHECKING:
    from apprise import Apprise

TIMEOUT_SECONDS = 20
MAX_URL_CHARS = 2000
MAX_BODY_CHARS = 1000  # Pushover takes the least, 1,024


class NotDelivered(HomeZeroError):
    """Its words are ours alone, since a service's may repeat the URL."""


def _client(url: str) -> "Apprise":
    from apprise import Apprise

    logging.getLogger("apprise").disabled = True  # it logs parts of URLs
    client = Apprise()
    if len(url) > MAX_URL_CHARS or not url.isprintable() or not client.add(url) or len(client) != 1:
        raise BadInput(
            "That is not one URL that Apprise knows. Write one like ntfys://TOPIC, "
            "pover://USER@TOKEN or mailtos://USER:PASSWORD@DOMAIN."
        )
    return client


async def service_of(url: str) -> str:
    """Return the name of the service that a URL reaches, or refuse it."""
    client = await asyncio.to_thread(_client, url)
    return str(client[0].service_name)


async def send(url: str, title: str, body: str, link: str = "") -> None:
    text = f"{clip(body, MAX_BODY_CHARS - len(link))}\n{link}".strip()

    def work() -> bool:
        # As text, so that a service which reads HTML or Markdown escapes what a listing wrote.
        return bool(_client(url).notify(text, title, body_format="text", timeout=TIMEOUT_SECONDS))

    if not await asyncio.to_thread(work):
        raise NotDelivered("its service refused the message, or could not be reached")
