"""The tables `homes` and `neighborhoods`. A home's row outlasts its listing, which is pruned."""

from collections.abc import Sequence

from agents.market.intake.places import Neighborhood
from agents.market.tables import NEIGHBORHOODS, ON_MARKET
from brain.brain import Brain
from brain.db.protocol import Args, Row
from brain.db.tables import scan
from brain.draft import Draft


async def _select(brain: Brain, columns: str, condition: str = "1", args: Args = ()) -> list[Row]:
    parts = scan(brain.db, "homes", columns, condition, args, size=10_000)
    return [row async for rows in parts for row in rows]


async def listings(brain: Brain) -> list[str]:
    return [row["listing"] for row in await _select(brain, "listing")]


async def on_market(brain: Brain) -> list[Row]:
    """Give the `listing`, `zip` and `status_on` of each home that is for sale or pending."""
    return await _select(brain, "listing, zip, status_on", ON_MARKET)


async def possibly_absent(brain: Brain, day: str, *, complete: bool) -> list[str]:
    """Find the homes whose standing could change if a download of this day lacks them."""
    condition = f"{ON_MARKET} AND status_on <= ?1"
    if complete:  # it may show that a home went earlier than a later file said
        condition += " OR status = 'off_market' AND status_on > ?1"
    return [row["listing"] for row in await _select(brain, "listing", condition, (day,))]


async def with_address_or_parcel(brain: Brain) -> list[Row]:
    columns = "listing, page, address, zip, parcel"
    return await _select(brain, columns, "address NOT NULL OR parcel NOT NULL")


async def areas(brain: Brain) -> list[str]:
    rows = await brain.db.query("SELECT DISTINCT area FROM homes WHERE area NOT NULL")
    return [row["area"] for row in rows]


async def map_areas(brain: Brain) -> dict[str, str]:
    rows = await _select(brain, "listing, map_area", "map_area NOT NULL")
    return {row["listing"]: row["map_area"] for row in rows}


async def neighborhoods(brain: Brain) -> list[Neighborhood]:
    """Load the neighborhoods in the order in which they were drawn."""
    rows = sorted(await NEIGHBORHOODS.where(brain.db), key=lambda row: row["position"])
    return [Neighborhood(row["name"], row["lat"], row["lon"]) for row in rows]


async def store_neighborhoods(draft: Draft, drawn: Sequence[Neighborhood]) -> None:
    for old in await neighborhoods(draft.brain):
        draft.drop(NEIGHBORHOODS, old.name)
    for position, neighborhood in enumerate(drawn):
        draft.put(NEIGHBORHOODS, neighborhood._asdict() | {"position": position})


async def count(brain: Brain) -> int:
    return int((await brain.db.query("SELECT count(*) AS n FROM homes"))[0]["n"])
