"""The watched folder."""

import os
import shutil
from datetime import UTC, date, datetime

import pytest

from agents.fleet.actions import runs
from agents.market import actions as market
from tests.fakes import exports
from tests.fakes.nationwide import in_town

HOMES = in_town(exports.for_sale(8))
DOWNLOAD = "redfin_2026-05-31-10-00-00.csv"


@pytest.fixture
async def folder(services, only):
    await only("folder")
    return services.folder


async def swept(world, beat="sweep"):
    """Run the beat, and list the imports so far, oldest first."""
    await world.beat("m", beat)
    return [each.name for each in reversed(await market.imports(world.caller, "m"))]


async def watched(world):
    """Tick, which looks as a daemon does. Say whether there was anything to pick up."""
    return "pickup" in [run.beat for run in await runs.tick(world.caller)]


async def test_each_new_export_is_imported_once(world, folder):
    assert await watched(world) and not await watched(world)
    path = exports.write_redfin(folder / DOWNLOAD, HOMES)
    assert await watched(world) and not await watched(world)
    assert len(await world.listings()) == 8
    shutil.copy(path, folder / DOWNLOAD.replace(".csv", " (1).csv"))
    os.utime(path, (1e9, 1e9))
    world.later(days=1)
    assert await swept(world) == [DOWNLOAD]


async def test_the_read_follows_each_download_without_waiting_for_a_dream(world, folder):
    exports.write_redfin(folder / DOWNLOAD, HOMES)
    await watched(world)
    assert (await world.board("m"))["read"].startswith("8 homes are for sale")
    exports.write_redfin(folder / "redfin_2026-05-31-11-00-00.csv", in_town(exports.sold(40)))
    await watched(world)
    assert "homes sold" in (await world.board("m"))["read"]


async def test_an_import_that_was_taken_back_stays_so(world, folder):
    path = exports.write_redfin(folder / DOWNLOAD, HOMES)
    await swept(world)
    await market.undo_import(world.caller, "m", 1)
    path.rename(folder / "renamed.csv")
    assert await swept(world) == [DOWNLOAD]
    assert await world.listings() == []


async def test_a_half_written_file_waits(world, folder, state):
    whole = exports.write_redfin(world.scratch / "whole", HOMES).read_bytes()
    (folder / f"{DOWNLOAD}.crdownload").write_bytes(whole)
    (folder / DOWNLOAD).write_bytes(whole[: whole.index(b"Orchard", len(whole) // 2)])
    assert await swept(world) == []
    assert "middle of a row" in (await state("folder")).last_error
    (folder / DOWNLOAD).write_bytes(whole)
    assert await swept(world, "pickup") == [DOWNLOAD]
    assert (len(await world.listings()), (await state("folder")).last_error) == (8, None)


async def test_what_is_not_an_export_is_left_alone(world, folder, state):
    others = {
        "bank.csv": b"Date,Description,Amount\n2026-05-01,Groceries,-82.10\n",
        "notes.txt": b"Ask about the roof.",
        "package.json": b'{"name": "x"}',
        "photo.jpg": b"\xff\xd8\xff",
        "broken.xlsx": b"PK\x03\x04",
        "empty.csv": b"",
    }
    for name, content in others.items():
        (folder / name).write_bytes(content)
    (folder / "inner.csv").mkdir()
    with (folder / "huge.csv").open("wb") as huge:
        huge.truncate(300_000_000)
    assert await swept(world) == []
    found = (await state("folder")).found
    assert found.endswith("huge.csv, which is larger than 200 MB, and 4 other files")
    assert {name: (folder / name).read_bytes() for name in others} == others
    assert (await state("folder")).last_error is None
    assert (await world.status("m")).problems == [] and not await watched(world)


async def test_a_file_from_elsewhere_is_refused_and_holds_up_no_other(world, folder):
    exports.write(folder / "colorado.csv", exports.for_sale(8))
    exports.write(folder / "town.csv", HOMES)
    assert await swept(world) == ["town.csv"]
    (problem,) = (await world.status("m")).problems
    assert "colorado.csv looks like another place's" in problem
    (folder / "colorado.csv").unlink()
    await swept(world)
    assert (await world.status("m")).problems == []


async def test_a_file_that_shows_no_date_is_as_old_as_it_is(world, folder):
    saved = datetime(2026, 2, 3, 12, tzinfo=UTC).timestamp()
    os.utime(exports.write(folder / "homes.csv", HOMES), (saved, saved))
    await swept(world)
    (entry,) = await market.imports(world.caller, "m")
    assert str(entry.as_of) == str(date(2026, 2, 3))


async def test_by_default_it_takes_this_market_s_redfin_files_from_downloads(
    world, state, monkeypatch
):
    monkeypatch.setenv("HOME", str(world.scratch))
    monkeypatch.setenv("USERPROFILE", str(world.scratch))
    world.configure("[markets.m.sources.folder]\nquiet_seconds = 0")
    await market.add_market(world.caller, "m", zips=["27514"])
    assert await swept(world) == []
    downloads = world.scratch / "Downloads"
    downloads.mkdir()
    exports.write_redfin(downloads / DOWNLOAD, HOMES)
    exports.write_redfin(downloads / "redfin_nearby.csv", [h | {"zip": "27701"} for h in HOMES])
    exports.write(downloads / "my-own-list.csv", HOMES)
    shutil.copy(downloads / DOWNLOAD, downloads / "redfin_again (1).csv")
    assert await swept(world) == [DOWNLOAD]
    assert (await world.status("m")).problems == []
    assert (await state("folder")).found == (
        "8 new, 0 changed; left alone redfin_nearby.csv, which has no home in the market's ZIPs"
    )


async def test_a_folder_that_is_missing_is_reported(world, folder, state):
    folder.rmdir()
    await swept(world)
    assert "cannot be read" in (await state("folder")).last_error
    assert not await watched(world)
