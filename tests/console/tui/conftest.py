import asyncio
import gc
import shutil
from dataclasses import replace
from datetime import timedelta

import pytest

from agents.clock import Clock
from agents.fleet.action import Caller, Role
from agents.kinds import open_fleet
from console.tui import feed, glances, screen
from tests.fakes import exports
from tests.harness import START, World

pytest.register_assert_rewrite("tests.console.tui.driver")

from tests.console.tui.driver import driving  # noqa: E402

NOW = START + timedelta(days=2, hours=2)


async def _build(root):
    async with open_fleet(root / "home", clock=Clock(START)) as fleet:
        world = World(Caller(fleet, "tester"), root / "scratch")
        await world.market("paonia", for_sale=0)
        await world.load(
            [h | {"url": f"https://homes.example/{h['id']}"} for h in exports.for_sale(30)],
            "paonia",
        )
        await world.beat("paonia", "dream")
        await world.beat("paonia", "metrics")
        await world.advisor("chen", "paonia")
        await world.advisor("rivera", "paonia", budget=450_000, brief="Room for goats.")
        for day in range(2):
            cards = [
                card for card in (await world.board("rivera"))["cards"] if not card["reaction"]
            ]
            for card, type in zip(cards, ("up", "down", "save", "up"), strict=False):
                await world.send("rivera", type, card["listing"], id=f"{type} {card['listing']}")
            asked = next(card for card in cards if card["choices"])
            answer = asked["choices"][0]
            await world.send("rivera", "answer", asked["listing"], text=answer, id=f"answer {day}")
            await world.beat("rivera", "react")
            await world.beat("paonia", "drain")
            world.later(days=1)
            for agent, beat in (
                ("paonia", "dream"),
                ("chen", "dream"),
                ("rivera", "dream"),
                ("rivera", "scout"),
            ):
                await world.beat(agent, beat)
        await world.beat("rivera", "brief")


@pytest.fixture(scope="session")
def _town(tmp_path_factory):
    root = tmp_path_factory.mktemp("town")
    (root / "scratch").mkdir()
    asyncio.run(_build(root))
    return root.rename(f"{root}-moved")  # so that no test's home is the copy of a living one


@pytest.fixture
async def town(_town, tmp_path):
    """The market paonia, and the advisors chen and rivera, three dreams in. Rivera's household has been busy."""
    root = shutil.copytree(_town, tmp_path / "town")
    async with open_fleet(root / "home", clock=Clock(NOW)) as fleet:
        yield World(Caller(fleet, "tester"), root / "scratch")


@pytest.fixture
def console(monkeypatch):
    """`async with console(caller) as c`."""
    # A busy machine must not pass for a slow brain.
    monkeypatch.setattr(feed, "SLOW_SECONDS", 60)
    monkeypatch.setattr(screen, "READY_SECONDS", 60)
    monkeypatch.setattr(glances, "READ_SECONDS", 60)
    threshold = gc.get_threshold()
    gc.set_threshold(50_000, 20, 20)  # as the program sets it
    yield driving
    gc.set_threshold(*threshold)


@pytest.fixture
async def buyer(town):
    return replace(
        town.caller,
        name="buyer",
        role=Role.BUYER,
        household=(await town.status("rivera")).id,
        remote=True,
    )
