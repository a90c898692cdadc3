"""An operator's accidents, each followed by the remedy that HomeZero names for it.

They befall the broken home while signals arrive. The unbroken home does only what keeps it in step.
"""

import shutil
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

from agents.clock import real_now
from agents.market.beats.importing import UNDO_IMPORT
from tests.fakes import exports
from tests.faults.home import Home

YEAR_AHEAD = real_now() + timedelta(365)


def lose(path: Path) -> None:
    path.unlink()


def corrupt(path: Path) -> None:
    junk = path.with_name("junk")
    junk.write_bytes(b"junk" * 5000)
    junk.replace(path)
    for suffix in ("-wal", "-shm"):  # a log could hold enough to hide the damage
        Path(f"{path}{suffix}").unlink(missing_ok=True)


def all_of_them(life, day: int) -> None:
    """Have each accident once. Which database is lost and which corrupted alternates by day."""
    harms = (lose, corrupt) if day % 2 else (corrupt, lose)
    for harm in harms:
        for database in ("fleet.db", "board.db"):
            harm_and_repair(life, database, harm)
    for harm, name in zip(harms, ("m", f"quiet{day}"), strict=True):
        harm_and_restore(life, name, harm)
    import_the_wrong_file(life)
    wreck_a_copy(life)
    jump_the_clock(life, f"quiet{day}")


def harm_and_repair(life, database: str, harm) -> None:
    harm(life.broken.root / database)
    life.broken.run(["status"], life.now(), code=1)
    assert "homezero repair" in life.broken.said()
    life.both("repair")
    life.both("tick")
    life.accidents[f"{harm.__name__} {database}"] += 1


def harm_and_restore(life, name: str, harm) -> None:
    """It befalls an agent outside the stream of signals, since a backup cannot hold later ones."""
    home = life.broken
    ((address,),) = home.rows("SELECT brain FROM agents WHERE name = ?", (name,))
    if "://" in address:
        return
    saved = life.folder / "saved"
    home.run(["backup", saved], life.now())
    harm(home.root / address)
    home.run(["backup", life.folder / "partial"], life.now(), code=1)
    home.run(["restore", saved, "--agent", name, "--yes"], life.now())
    for folder in ("saved", "partial"):
        shutil.rmtree(life.folder / folder)
    life.both("repair")
    life.both("tick")
    life.accidents[f"{harm.__name__} a brain, and restore it"] += 1


def import_the_wrong_file(life) -> None:
    def market():
        return [
            life.broken.json(words, life.now()) for words in (["listings", "m"], ["comps", "m"])
        ]

    before = market()
    rows = [
        home | {"id": f"x{home['id']}", "zip": "89101", "lat": 36.2, "lon": -115.1}
        for home in exports.for_sale(30, seed=99)
    ]
    file = exports.write(life.folder / "elsewhere.csv", rows)
    life.broken.run(["import", "m", file, "--complete"], life.now(), code=2)
    life.step("import", "m", "import", "m", file, "--complete", "--force")
    number = life.broken.json(["imports", "m"], life.now())[0]["import"]
    life.step(UNDO_IMPORT.name, "m", "undo", "m", "--import", number)
    assert market() == before, "the market is not as it was before the wrong import"
    life.accidents["undo a wrong import"] += 1


def wreck_a_copy(life) -> None:
    """Copy the folder as it runs, then talk to and remove every agent in the copy."""
    copy = Home(life.folder / "copy")
    with suppress(shutil.Error):  # a log may go while it is being copied
        shutil.copytree(life.broken.root, copy.root, dirs_exist_ok=True)
    for (name,) in life.broken.rows("SELECT name FROM agents ORDER BY parent IS NULL"):
        copy.run(["send", name, "say", "--text", "word999999"], life.now(), code=None)
        copy.run(["remove", name, "--yes"], life.now(), code=None)
    shutil.rmtree(copy.root)
    life.accidents["wreck a copy of the folder"] += 1


def jump_the_clock(life, name: str) -> None:
    def cards():
        return {card["listing"] for card in life.broken.json(["board", name], life.now())["cards"]}

    before = cards()
    for home in (life.unbroken, life.broken):
        for agent, beat in (("m", "dream"), (name, "dream"), (name, "tend")):
            home.run(["beat", agent, beat], now=None, clock=YEAR_AHEAD)
    life.both("beat", name, "tend")
    assert cards() >= before, "a card came down on a jump of the clock"
    for agent in ("m", name):
        oldest = life.broken.json(["dreams", agent], life.now())[-1]
        life.broken.run(["diff", agent, oldest["commit"]], life.now())  # so it has not expired
    life.accidents["jump the clock a year"] += 1
