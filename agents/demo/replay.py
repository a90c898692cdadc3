"""Ames's recorded sales, replayed a day at a time through the real imports, queue and beats."""

import asyncio
import csv
import gzip
import random
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from functools import cache
from importlib.resources import files
from pathlib import Path

from agents.demo import households
from agents.fleet import registry
from agents.fleet.action import Caller
from agents.fleet.actions import runs
from agents.market import actions as market

MARKET = "ames"
BACKFILLS = (date(2008, 1, 2), date(2009, 1, 2))
FIRST_DAY = date(2009, 4, 5)
OPENING_DAY = date(2009, 4, 11)
LAST_DAY = date(2010, 7, 31)
MARKER = "DEMO.txt"
_EVENING = time(18)
Told = Callable[[str], None]


@dataclass(frozen=True)
class _Home:
    row: dict[str, str]
    listed: date  # simulated
    sold: date  # simulated, within the recorded month


@cache
def _homes() -> list[_Home]:
    with (
        (files("agents.demo") / "data" / "ames.csv.gz").open("rb") as packed,
        gzip.open(packed, "rt", encoding="utf-8", newline="") as text,
    ):
        rows = list(csv.DictReader(text))
    homes = []
    for row in rows:
        dice = random.Random(row["id"])
        sold = date.fromisoformat(row["sale_date"]) + timedelta(dice.randrange(28))
        homes.append(_Home(row, sold - timedelta(dice.randrange(45, 120)), sold))
    return homes


def folder(root: Path) -> Path:
    """Find the demo's own home, inside a real one."""
    return root if (root / MARKER).exists() else root / "demo"


def prepare(root: Path, *, with_model: bool) -> None:
    root.mkdir(parents=True, exist_ok=True)
    (root / MARKER).write_text(
        "HomeZero's demo. Its listings and households are simulated. Delete it to start over.\n",
        encoding="utf-8",
    )
    (root / "config.toml").write_text(
        f"[model]\nenabled = {str(with_model).lower()}\n\n[schedule]\nstagger_seconds = 0\n",
        encoding="utf-8",
    )


async def _at(caller: Caller, day: date, hour: time) -> None:
    now = datetime.combine(day, hour, UTC)
    await caller.fleet.simulate(max(now, caller.fleet.clock.simulated or now))


async def _import(caller: Caller, since: date, day: date, *, listings: bool) -> None:
    """Import the day's file: what sold or was listed since, and a seventh of the rest again."""
    rows = [home.row | {"status": "sold"} for home in _homes() if since < home.sold <= day]
    for home in _homes() if listings else ():
        if home.listed <= day < home.sold and (
            home.listed > since or (day - home.listed).days % 7 == 0
        ):
            rows.append(
                home.row
                | {
                    "status": "for_sale",
                    "sale_date": "",
                    "caveat": "",
                    "list_date": str(home.listed),
                }
            )
    if rows:
        path = caller.fleet.root / "today.csv"
        with path.open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, [*_homes()[0].row, "status", "list_date"])
            writer.writeheader()
            writer.writerows(rows)
        await market.import_files(caller, MARKET, [path], as_of=day)


async def _morning(caller: Caller, day: date) -> None:
    await _at(caller, day, time(9))
    await _import(
        caller, BACKFILLS[-1] if day == FIRST_DAY else day - timedelta(1), day, listings=True
    )


async def _day(caller: Caller, day: date, pause: float = 0) -> None:
    await _morning(caller, day)
    for hour in (time(12), time(14, 15)):
        await _at(caller, day, hour)
        await runs.tick(caller)
        await asyncio.sleep(pause / 3)
    if day == FIRST_DAY:
        await households.add(caller, MARKET)
    await _at(caller, day, time(17))
    await households.react(caller, MARKET, day)
    await runs.tick(caller)
    await _at(caller, day, _EVENING)
    await asyncio.sleep(pause / 3)


def _next_day(caller: Caller) -> date:
    """Find the next day to play. A day that was cut short is played again."""
    now = caller.fleet.clock.now()
    return max(now.date() + timedelta(now.time() >= _EVENING), FIRST_DAY)


async def build(caller: Caller, tell: Told) -> None:
    """Bring the demo up to its opening day, from wherever it has got to."""
    if not await registry.everyone(caller.fleet):
        await _at(caller, BACKFILLS[0], time(8))
    await market.add_market(caller, MARKET, simulated=True)
    for since, day in zip((date.min, *BACKFILLS), BACKFILLS, strict=False):
        if caller.fleet.clock.now() < datetime.combine(day, _EVENING, UTC):
            tell(f"Reading Ames's sales up to {day}, and dreaming on them")
            await _at(caller, day, time(12))
            await _import(caller, since, day, listings=False)
            await runs.run_beat(caller, MARKET, "dream")
            await _at(caller, day, _EVENING)
    while (day := _next_day(caller)) <= OPENING_DAY:
        tell(f"Replaying {day}")
        await _day(caller, day)
    # It opens on a morning with a fresh file in, so that a dream started by hand has work to do.
    if day <= LAST_DAY:
        await _morning(caller, day)


async def advance(caller: Caller, days: int | None, tell: Told, pause: float = 0) -> None:
    """Play this many days, or all that are left. Each lasts `pause` real seconds, for watching."""
    while days != 0 and (day := _next_day(caller)) <= LAST_DAY:
        tell(f"Replaying {day}")
        await _day(caller, day, pause)
        days = days and days - 1
