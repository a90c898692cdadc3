import asyncio
import gc
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import timedelta

import pytest

from agents.clock import Clock
from agents.fleet.action import Caller, Role
from agents.kinds import open_fleet
from tests.fakes import exports
from tests.harness import START, World

pytest.register_assert_rewrite("tests.console.tui.driver")

from tests.console.tui.driver import WIDE, driving  # noqa: E402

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
            await world.send(
                "rivera",
                "answer",
                cards[0]["listing"],
                text=cards[0]["choices"][0],
                id=f"answer {day}",
            )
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
        # What follows the real clock, and so would differ from one run of the tests to the next.
        await fleet.db.query("UPDATE audit SET at = ?", (fleet.now(),))
        await fleet.db.query("UPDATE slots SET next_at = '2026-06-03T' || substr(next_at, 12)")
    for path in (root / "home" / "brains").glob("*.db"):
        with closing(sqlite3.connect(path)) as db, db:
            db.execute(
                "UPDATE commits SET notes = json_replace(notes, '$.seconds', 1.5) WHERE notes NOT NULL"
            )


@pytest.fixture(scope="session")
def _town(tmp_path_factory):
    root = tmp_path_factory.mktemp("town")
    (root / "scratch").mkdir()
    asyncio.run(_build(root))
    return root


@pytest.fixture
async def town(_town, tmp_path):
    """The market paonia, and the advisors chen and rivera, three dreams in. Rivera's household has been busy."""
    root = shutil.copytree(_town, tmp_path / "town")
    async with open_fleet(root / "home", clock=Clock(NOW)) as fleet:
        yield World(Caller(fleet, "tester"), root / "scratch")


@pytest.fixture
def console(snapshot, monkeypatch):
    """`async with console(caller) as c`."""
    # A busy machine must not pass for a slow brain.
    for patience in (
        "feed.SLOW_SECONDS",
        "deck.SLOW_SECONDS",
        "deck.READY_SECONDS",
        "steering.SLOW_SECONDS",
    ):
        monkeypatch.setattr(f"console.tui.{patience}", 60)
    threshold = gc.get_threshold()
    gc.set_threshold(50_000, 20, 20)  # as the program sets it
    yield lambda caller, size=WIDE: driving(caller, size, snapshot)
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
