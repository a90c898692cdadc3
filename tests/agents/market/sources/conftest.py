import pytest

from agents.market import actions as market
from agents.market import source_actions
from connectors.presets import PRESETS
from tests.fakes.nationwide import ZIP, nationwide


@pytest.fixture
def services(world, monkeypatch):
    """Every source of the us preset on loopback, for a market called m. Only RentCast has a key."""
    with nationwide(world.scratch, world.fleet.clock.now().date()) as fake:
        for name in fake.env:
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("RENTCAST_API_KEY", fake.env["RENTCAST_API_KEY"])
        world.configure(fake.config("m"))
        yield fake


@pytest.fixture
def only(world, services):
    """Adds the market m, or sets it up again, with just these sources on."""

    async def set_up(*names, settings="", **changed):
        options = {name: {"enabled": False} for name in PRESETS["us"].sources}
        options |= {name: {} for name in names} | changed
        world.configure(services.config("m", settings, **options))
        await market.add_market(world.caller, "m", preset="us", zips=[ZIP])

    return set_up


@pytest.fixture
def state(world):
    async def of(name):
        found = await source_actions.sources(world.caller, "m")
        return next(each for each in found if each.source == name)

    return of
