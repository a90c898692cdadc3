"""All that a market has derived from its imports, in a form that two markets can be compared by."""

from agents.board import catalogue
from agents.fleet import registry
from brain.wiki.page import Page

TABLES = {
    "homes": "listing",
    "listings": "listing",
    "sales": "key",
    "appraisals": "listing",
    "parcels": "parcel",
    "parcel_listings": "listing",
    "neighborhoods": "position",
    "stories": "key",
    "parcel_facts": "key",
}


async def derived(world, name):
    found = {
        table: await world.sql(name, f"SELECT * FROM {table} ORDER BY {key}")
        for table, key in TABLES.items()
    }
    found["identity"] = await world.sql(
        name, "SELECT id, listing FROM observations WHERE since NOT NULL ORDER BY id"
    )
    pages = {path: Page.parse(text) for path, text in (await world.files(name)).items()}
    found["pages"] = {
        path: (page.heading, page.facts)
        for path, page in pages.items()
        if path.startswith("wiki/") and "/hub/" not in path
    }
    board = await world.fleet.board()
    market = (await registry.find(world.fleet, name)).id
    found["catalogue"] = await board.all(market, catalogue.TOPIC)
    found["freshness"] = await catalogue.for_sale_on(board, market)
    return found


async def assert_alike(world, name, other):
    ours = await derived(world, name)
    theirs = await derived(world, other)
    for part in ours:
        assert ours[part] == theirs[part], part
