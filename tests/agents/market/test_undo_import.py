"""Taking an import back leaves a market that never saw it."""

import random
from datetime import date, timedelta
from functools import partial

import pytest

from agents.errors import BadInput, HomeZeroError
from agents.fleet.actions import mind, runs, wiki
from agents.market import actions as market
from agents.market.intake import storing
from brain.commits import Committer
from tests.agents.market.comparing import assert_alike, derived
from tests.agents.market.sources.test_north_fork import valley
from tests.fakes import exports
from tests.harness import homezero

MAY = date(2026, 5, 1)


def random_file(dice, path):
    """Write some of one town's homes as one of its sources would, and give the import's options."""
    town = exports.for_sale(60)
    homes = dice.sample(town, dice.choice([4, 25, 45]))
    day = MAY + timedelta(7 * dice.randrange(4))
    shape = dice.choice(["for sale", "for sale", "complete", "sold", "sold", "parcels"])
    rows = []
    for home in homes:
        row = home | {"price": home["price"] - dice.choice([0, 0, 10_000])}
        row["sqft"] += dice.choice([0, 0, 0, 150])
        if shape == "sold":
            row["sale_date"] = day - timedelta(dice.choice([3, 10, 200]))
        rows.append(row)
    source = dice.choice(["redfin", "plain", "plain", "other ids", "row numbers"])
    if shape == "parcels":
        zoning = dice.choice("AR")
        rows = [{"parcel": f"R{h['id']}", "address": h["address"], "zoning": zoning} for h in homes]
    elif source == "other ids":
        rows = [row | {"id": f"mls-{row['id']}", "address": row["address"].upper()} for row in rows]
    elif source == "row numbers":
        rows = [row | {"id": number, "neighborhood": ""} for number, row in enumerate(rows)]
    if source == "redfin" and shape != "parcels":
        exports.write_redfin(path, rows)
    else:
        exports.write(path, rows)
    return {"as_of": day, "complete": shape == "complete", "force": True}


async def never_saw(world, name, files):
    await market.add_market(world.caller, name)
    for path, options in files:
        await market.import_files(world.caller, name, [path], **options)


@pytest.mark.parametrize("seed", range(3))
async def test_any_order_of_imports_and_undos_equals_the_imports_that_stand(world, seed):
    dice = random.Random(seed)
    await market.add_market(world.caller, "m")
    files = {}
    standing = []
    for step in range(10):
        if step == 9 or (len(standing) > 2 and dice.random() < 0.35):
            await market.undo_import(world.caller, "m", standing.pop(dice.randrange(len(standing))))
            continue
        path = world.scratch / f"{step}.csv"
        options = random_file(dice, path)
        if standing and dice.random() < 0.15:  # an earlier file, with its date corrected
            path, options = files[dice.choice(standing)]
            options = options | {"as_of": MAY - timedelta(step)}
        report = await market.import_files(world.caller, "m", [path], **options)
        files[report.number] = path, options
        standing.append(report.number)

    await never_saw(world, "fresh", [files[number] for number in standing])
    await assert_alike(world, "m", "fresh")
    assert await world.lint_errors("m") == []


async def test_undoing_after_a_dream_takes_back_what_the_dream_made_of_it(world):
    await world.market(sold=60, for_sale=10)
    await world.market("fresh", sold=60, for_sale=10)
    wrong = [
        row | {"id": f"w{row['id']}", "neighborhood": "Nowhere", "price": row["price"] * 3}
        for row in exports.sold(40, seed=9)
    ]
    number = (await world.load(wrong))["import"]
    for name in ("m", "fresh"):
        await world.beat(name, "dream")
    await market.undo_import(world.caller, "m", number)
    await assert_alike(world, "m", "fresh")
    assert await world.lint_errors("m") == []
    assert await wiki.search(world.caller, "m", "Nowhere") == []

    assert (await world.load(wrong))["new"] == 40
    await world.beat("m", "dream")
    assert "## Comps" in await world.page("m", (await world.listings())[-1]["page"])


async def test_the_read_stops_counting_undone_homes_at_once(world):
    await world.market(sold=0, for_sale=5)
    await world.load(exports.for_sale(9))
    await world.beat("m", "metrics")
    await market.undo_import(world.caller, "m", 2)
    assert (await world.board("m"))["tiles"]["for_sale"] == 5


async def test_claims_stay_on_the_page_of_a_home_that_is_gone_and_return_with_it(world):
    await world.market(sold=0, for_sale=2)
    kept, other = (row["page"] for row in await world.listings())
    await wiki.edit(world.caller, "m", kept, await world.page("m", kept) + "\nThe roof leaks.\n")
    await market.undo_import(world.caller, "m", 1)
    files = await world.files("m")
    assert other not in files
    assert "The roof leaks." in files[kept] and "$" not in files[kept]
    await world.load(exports.for_sale(2))
    assert "The roof leaks." in (page := await world.page("m", kept)) and "**For sale**" in page


async def test_a_home_with_a_card_keeps_its_id_when_the_import_that_named_it_goes(world):
    await world.market(sold=0, for_sale=1)
    await world.advisor()
    await world.load([exports.for_sale(1)[0] | {"id": "mls-1", "price": 333_000}])
    await market.undo_import(world.caller, "m", 1)
    assert [(row["listing"], row["ask"]) for row in await world.listings()] == [("h1", 333_000)]


async def test_undoing_a_dream_does_not_bring_back_a_home_whose_import_is_gone(world):
    await world.market(sold=3, for_sale=0)
    world.later(days=40)
    await world.beat("m", "dream")
    await market.undo_import(world.caller, "m", 1)
    await mind.undo(world.caller, "m")
    assert await world.listings() == []


async def test_the_log_lists_imports_newest_first_and_each_is_undone_once(world):
    await world.market(sold=5, for_sale=3)
    await market.undo_import(world.caller, "m", 1, "the wrong year")
    logged = await market.imports(world.caller, "m")
    assert [(e.number, e.name, e.new, e.undone) for e in logged] == [
        (2, "file1.csv", 3, False),
        (1, "file0.csv", 5, True),
    ]
    (correction,) = await world.sql("m", "SELECT text FROM events WHERE type = 'correction'")
    assert "Events 1 to 5" in correction["text"] and "the wrong year" in correction["text"]
    with pytest.raises(BadInput, match="undone already"):
        await market.undo_import(world.caller, "m", 1)
    with pytest.raises(BadInput, match="homezero imports"):
        await market.undo_import(world.caller, "m", 3)


class Cutter:
    """Ends a run just after one of its commits, as a kill would."""

    def __init__(self, monkeypatch):
        self.left = None
        commit = Committer.commit

        async def cut(committer, draft):
            landed = await commit(committer, draft)
            if landed and self.left is not None:
                self.left -= 1
                if not self.left:
                    self.left = None
                    raise OSError("cut short")
            return landed

        monkeypatch.setattr(Committer, "commit", cut)
        monkeypatch.setattr(storing, "HOMES_PER_COMMIT", 4)

    async def cuts(self, commits, action):
        self.left = commits
        try:
            await action
        except HomeZeroError:
            return True
        self.left = None
        return False


async def test_an_import_and_an_undo_finish_after_a_cut_at_any_commit(world, monkeypatch):
    homes = exports.for_sale(8)
    first = exports.write(world.scratch / "first.csv", homes[:5]), {"as_of": MAY}
    renamed = [home | {"id": f"mls-{home['id']}", "price": 300_000} for home in homes[2:]]
    second = exports.write(world.scratch / "second.csv", renamed), {"complete": True}
    await never_saw(world, "both", [first, second])
    await never_saw(world, "second", [second])
    cutter = Cutter(monkeypatch)
    for commits in range(1, 20):
        name = f"m{commits}"
        await never_saw(world, name, [first])
        importing = partial(market.import_files, world.caller, name, [second[0]], complete=True)
        if cut_import := await cutter.cuts(commits, importing()):
            await importing()
        await assert_alike(world, name, "both")
        edition = "SELECT value FROM state WHERE key = 'edition'"
        assert await world.sql(name, edition) == await world.sql("both", edition)
        logged = await market.imports(world.caller, name)
        assert [(entry.new, entry.changed) for entry in logged] == [(3, 5), (5, 0)]
        if cut_undo := await cutter.cuts(commits, market.undo_import(world.caller, name, 1)):
            await world.beat(name, "sweep")
        await assert_alike(world, name, "second")
        if not (cut_import or cut_undo):
            break
    assert 5 < commits < 19


async def test_an_import_that_was_cut_short_and_cannot_go_on_leaves_nothing(world, monkeypatch):
    await world.market(sold=0, for_sale=8)
    await world.market("fresh", sold=0, for_sale=8)
    rows = [home | {"price": 1_000_000} for home in exports.for_sale(12)]
    assert await Cutter(monkeypatch).cuts(2, world.load(rows, complete=True))
    assert (await market.imports(world.caller, "m"))[0].note == "unfinished"
    await world.beat("m", "sweep")
    await assert_alike(world, "m", "fresh")


async def test_undoing_a_complete_file_brings_back_the_cards_that_it_took_down(world):
    await world.market(sold=0, for_sale=12)
    await world.advisor()

    async def carded():
        await runs.tick(world.caller)
        return {
            card["listing"]
            for card in (await world.board())["cards"]
            if card["status"] == "for_sale"
        }

    before = await carded()
    others = [home for home in exports.for_sale(12) if home["id"] not in before]
    number = (await world.load(others[:1], complete=True, force=True))["import"]
    assert before and not before & await carded()
    await market.undo_import(world.caller, "m", number)
    assert before <= await carded()


async def test_undoing_sweeps_takes_back_their_homes_parcels_stories_and_facts(world, monkeypatch):
    with valley(world, monkeypatch):
        await market.add_market(world.caller, "fresh")
        await market.add_market(world.caller, "m", preset="north-fork")
        await world.beat("m", "sweep")
    swept = await derived(world, "m")
    assert all(swept[table] for table in ("listings", "parcel_listings", "stories", "parcel_facts"))
    for entry in await market.imports(world.caller, "m"):
        assert entry.origin == "sweep"
        await market.undo_import(world.caller, "m", entry.number)
    await assert_alike(world, "m", "fresh")


def test_the_commands_list_refuse_and_undo(tmp_path):
    home = partial(homezero, tmp_path / "home")
    rows = [row | {"Owner": "A. Person"} for row in exports.for_sale(2)]
    here = exports.write(tmp_path / "here.csv", rows)
    far = exports.write(tmp_path / "far.csv", [rows[0] | {"id": "far", "lat": 45.0}])
    home("add", "market/m")
    assert home("import", "m", here).items() >= {"import": 1, "unread": ["Owner"]}.items()
    assert "--force" in home("import", "m", far, code=2)
    assert home("undo", "m", "--import", 1)["homes"] == 0
    (logged,) = home("imports", "m")
    assert logged.items() >= {"import": 1, "name": "here.csv", "new": 2, "undone": True}.items()
