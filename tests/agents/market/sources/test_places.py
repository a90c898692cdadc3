"""A household's places, found by the geocoder."""

import pytest

from agents.advisor import actions as advisor
from agents.advisor import browsing
from agents.errors import BadInput
from agents.fleet import registry
from agents.fleet.actions import adding
from tests.fakes.nationwide import GEOCODED
from tests.harness import dump

WORK = "200 Secretary Way, Durham, NC"
TOLD = "I sent the address, and nothing else, to the US Census Bureau geocoder"


@pytest.fixture
async def town(world, services, only):
    services.sold = services.sold[:5]
    await only("rentcast", "geocoder")
    await world.beat("m", "sweep")
    await world.advisor()
    return world


def sent(services):
    return [request.query["address"] for request in services.web.asked("/geocoder/")]


async def places(world, name="a"):
    found = (await browsing.search(world.caller, name)).places
    return {place.name: (place.lat, place.lon) for place in found}


async def test_the_household_is_told_and_no_one_else_learns_the_address(town, services):
    changed = await advisor.set_limits(town.caller, "a", places=f"work={WORK}")
    assert TOLD in changed.limits and await places(town) == {"work": GEOCODED}
    assert all("work" in card["miles"] for card in (await town.board())["cards"])

    with pytest.raises(BadInput, match="did not find that address"):
        await advisor.set_limits(town.caller, "a", places="gym=1 Secretary Nowhere")
    services.fail("geocoder", 500)
    with pytest.raises(BadInput, match="did not answer"):
        await advisor.set_limits(town.caller, "a", places=f"gym={WORK}")
    assert sent(services) == [WORK, "1 Secretary Nowhere, Chapel Hill, NC", WORK]

    await town.beat("m", "drain")
    market = await registry.find(town.fleet, "m")
    for path in (market.brain, "fleet.db"):
        assert "secretary" not in dump(town.fleet.root / path).lower()


async def test_it_works_at_birth_and_in_conversation(town):
    added = await adding.add(town.caller, "advisor/b", {"market": "m", "places": [f"work={WORK}"]})
    assert TOLD in " ".join(added.notes) and await places(town, "b") == {"work": GEOCODED}
    await town.send("a", "say", text=f"I work at {WORK}.")
    await town.beat("a", "react")
    assert TOLD in (await town.board())["messages"][-1]["text"]
    assert await places(town) == {"work": GEOCODED}


async def test_nothing_is_sent_that_need_not_or_may_not_be(town, services, only):
    known = f"mom={services.for_sale[0]['address']}"
    await advisor.set_limits(town.caller, "a", places=[known, "gym=35.9, -79.1"])
    await only("rentcast", geocoder={"places": False})
    with pytest.raises(BadInput, match="does not know where"):
        await advisor.set_limits(town.caller, "a", places=f"work={WORK}")
    assert sent(services) == []
