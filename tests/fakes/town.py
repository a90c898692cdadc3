"""A small made-up town whose homes a test can name, and weekly files of it."""

from agents.fleet.actions import runs
from agents.market import actions as market


def home(number, price, **more):
    return {
        "id": f"t{number}",
        "address": f"{number} Oakwood Dr",
        "zip": "27517",
        "neighborhood": "Lake View" if number % 2 else "Uptown",
        "type": "house",
        "beds": 3,
        "baths": 2,
        "sqft": 1500 + number,
        "lat": 35.9 + number / 1000,
        "lon": -79.0,
        "price": price,
    } | more


HOMES = {
    row["id"]: row
    for row in (
        *(home(number, 400_000 + number * 1000) for number in range(1, 9)),
        home(20, 300_000, type="condo", hoa=450),
        home(21, 310_000, type="condo", hoa=80),
        home(42, 654_000),
        home(50, 710_000),
    )
}


async def found(world, **search):
    await market.add_market(world.caller, "m")
    await world.load(list(HOMES.values()))
    return await world.advisor(**search)


async def next_file(world, *more, without=(), days=1, **changed):
    """Import the town again some days later, and tick before any scheduled beat of that day."""
    world.later(days=days)
    await runs.tick(world.caller)
    rows = [row | changed.get(key, {}) for key, row in HOMES.items() if key not in without]
    await world.load([*rows, *more])
    await runs.tick(world.caller)


async def cards(world):
    return {card["listing"]: card for card in (await world.board())["cards"]}


async def tell(world, type, listing=None, **fields):
    """Send a signal, have it answered, and return its event."""
    await world.send("a", type, listing, **fields)
    (row,) = await world.sql("a", "SELECT max(id) AS id FROM events WHERE origin = 'buyer'")
    await world.beat("a", "react")
    return row["id"]


async def chat(world, text, **fields):
    """Say something, and return all that the advisor said back."""
    event = await tell(world, "say", text=text, **fields)
    messages = (await world.board())["messages"]
    return "\n".join(message["text"] for message in messages if message["event"] > event)
