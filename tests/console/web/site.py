"""One market with its pages served on loopback, which a module's tests share."""

import asyncio
import itertools
import socket
from contextlib import asynccontextmanager
from dataclasses import dataclass

import httpx
from bs4 import BeautifulSoup

from agents.advisor import inviting
from agents.clock import Clock
from agents.fleet import addresses
from agents.fleet.action import Caller
from agents.fleet.worker import Worker
from agents.kinds import open_fleet
from console.http import server
from console.web.app import with_pages
from tests.fakes import exports
from tests.harness import START, World

MARKUP = """<img src=x onerror="window.ran=1"><script>window.ran=1</script>"""
_numbers = itertools.count(1)


@dataclass
class Site:
    world: World
    url: str

    async def household(self, **options):
        """Add an advisor, and return its name."""
        name = f"us{next(_numbers)}"
        await self.world.advisor(name, **options)
        return name

    async def invite(self, advisor, name="Ana"):
        return await inviting.invite(self.world.caller, advisor, name)

    async def events(self, advisor, type):
        sql = (
            "SELECT text, subject, data FROM events WHERE type = ? AND origin = 'buyer' ORDER BY id"
        )
        return await self.world.sql(advisor, sql, (type,))


def homes(photos):
    """h1 is all markup, h2 states almost nothing, and h3 has photos."""
    rows = exports.for_sale(30)
    rows[0] |= {
        "address": f"1 {MARKUP} Rd",
        "neighborhood": "<b>Unbroken" + "g" * 60,
        "description": f"{MARKUP} " + "Lovely. " * 300,
    }
    rows[1] = {name: rows[1][name] for name in ("id", "address", "price")}
    rows[2] |= {
        "photos": " ".join(f"{photos}/{number}.svg" for number in range(6)),
        "url": "https://homes.example/h3",
    }
    return rows


@asynccontextmanager
async def serving(folder, rows):
    (folder / "scratch").mkdir()
    stop = asyncio.Event()
    async with open_fleet(folder / "home", clock=Clock(START)) as fleet:
        world = World(Caller(fleet, "tester"), folder / "scratch")
        await world.market(for_sale=0)
        await world.load(rows)
        await world.beat("m", "dream")
        await world.beat("m", "metrics")
        with socket.create_server(("127.0.0.1", 0)) as bound:
            async with (
                server.listen(fleet, bound, stop, with_pages),
                addresses.announced(fleet, *bound.getsockname()),
                Worker(fleet, is_daemon=True) as worker,
            ):
                working = asyncio.create_task(worker.serve(stop))
                try:
                    yield Site(world, await addresses.listening(fleet))
                finally:
                    stop.set()
                    await working


class Page(BeautifulSoup):
    @property
    def words(self):
        """What a person reads."""
        return " ".join(self.find("body").get_text(" ").split())


class Plain(httpx.AsyncClient):
    """A browser with no JavaScript: it keeps cookies, and sends forms as they are written."""

    def __init__(self, url):
        super().__init__(base_url=url, follow_redirects=True, verify=False, trust_env=False)

    async def open(self, path, status=200):
        return self._page(await self.get(path), status)

    async def press(self, page, selector, status=200, **typed):
        """Press a form's button, having filled in these fields."""
        button = page.select_one(selector)
        assert button, f"there is no {selector} in: {page.words}"
        form = button.find_parent("form")
        data = {}
        for field in form.select("input[name]"):
            if field.get("type") not in ("radio", "checkbox") or field.has_attr("checked"):
                data.setdefault(field["name"], []).append(field.get("value", ""))
        if button.get("name"):
            data.setdefault(button["name"], []).append(button["value"])
        response = await self.post(form.get("action", page.url), data=data | typed)
        return self._page(response, status)

    async def join(self, invitation):
        return await self.press(await self.open(invitation.url), "button")

    def _page(self, response, status):
        page = Page(response.text, "html.parser")
        assert response.status_code == status, page.words if page.body else response.text
        page.url = str(response.url)
        return page
