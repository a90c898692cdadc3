"""Stores a small home folder of the present format, with what it should read as: `python -m tests.stored.make`.

Run it once for each new format. A released format's archive is never made again.
"""

import asyncio
import json
import sqlite3
import tempfile
import zipfile
from contextlib import closing
from pathlib import Path

from agents.advisor import actions as advisor
from agents.advisor import browsing
from agents.advisor.own_homes import OwnHome
from agents.clock import Clock
from agents.fleet import ownership
from agents.fleet.action import Caller
from agents.fleet.actions import mind, runs, wiki
from agents.kinds import open_fleet
from agents.market import actions as market
from brain.db import connect, labels
from brain.db.migrate import FORMAT
from brain.serialize import to_json
from tests.fakes import exports
from tests.harness import START, World


async def reading(world):
    """What a user could see, by fields that are promised to stay."""
    seen = {}
    for agent in ("m", "a"):
        seen[agent] = {
            "pages": await world.files(agent),
            "events": [
                [e.id, e.at, e.type, e.text]
                for e in await mind.events(world.caller, agent, 0, 10_000)
            ],
            "yearnings": [
                [y.key, y.prompt, y.confidence, y.status]
                for y in await mind.yearnings(world.caller, agent)
            ],
            "skills": [
                [view.skill, view.params, view.playbook]
                for view in await mind.skills(world.caller, agent)
            ],
            "dreams": [
                [dream.commit, dream.tally, dream.undone]
                for dream in await mind.dreams(world.caller, agent)
            ],
            "runs": [
                [run.run, run.beat, run.outcome]
                for run in await runs.runs(world.caller, agent)
                if run.beat != "republish"  # which an upgrade queues, to fill the new board
            ],
        }
    board = await world.board()
    seen["cards"] = [[card["listing"], card["body"], card["reaction"]] for card in board["cards"]]
    seen["messages"] = [message["text"] for message in board["messages"]]
    seen["briefings"] = [briefing["verdict"] for briefing in board["briefings"]]
    seen["listings"] = [
        [row["listing"], row["status"], row["ask"], row["sold_price"]]
        for row in await world.listings()
    ]
    seen["imports"] = [
        [each.name, each.new, each.undone] for each in await market.imports(world.caller, "m")
    ]
    seen["criteria"] = [
        [each.field, each.op, each.value, each.must]
        for each in (await browsing.search(world.caller, "a")).criteria
    ]
    seen["shortlist"] = [
        [home["address"], home["stage"], home["votes"], [note["text"] for note in home["notes"]]]
        for home in to_json(await browsing.shortlist(world.caller, "a"))
    ]
    return to_json(seen)


async def live(folder):
    async with open_fleet(folder / "home", clock=Clock(START)) as fleet:
        world = World(Caller(fleet, "operator"), folder)
        await world.market(sold=40, for_sale=12)
        wrong = await world.load([home | {"price": 99_000} for home in exports.for_sale(3)])
        await market.undo_import(world.caller, "m", wrong["import"], "a wrong file")
        await world.advisor(budget=450_000, brief="Room for a garden.")
        await advisor.set_limits(
            world.caller, "a", prefer="sqft>=1200", places="work=38.87,-107.59", down="90k"
        )
        first, second = [card["listing"] for card in (await world.board())["cards"][:2]]
        for type, listing in (("up", first), ("zero", first), ("down", second)):
            await world.send("a", type, listing)
        await world.send("a", "save", first, by="Ana")
        await world.send("a", "stage", first, text="viewed", by="Ana")
        await world.send("a", "note", first, text="The porch sags.", by="Ben")
        await advisor.add_home(world.caller, "a", OwnHome(address="77 Elm St", ask=400_000))
        await advisor.reply(world.caller, "a", "I can call at five.")
        await world.send("a", "answer", text="More land", yearning="town-vs-land")
        await wiki.edit(
            world.caller,
            "m",
            "wiki/notes/ditch.md",
            "# Ditch\n\nAn operator's note on [[price-drivers]].",
        )
        world.later(hours=6)
        await runs.tick(world.caller)
        return await reading(world)


async def disown(file):
    """Label a database as a made-up home folder's, so that the archive names no real machine."""
    db = connect(str(file))
    if await labels.read(db, ownership.LABEL, ownership.Owner):
        await labels.write(db, ownership.LABEL, ownership.Owner("example", "/srv/homezero", 1))
    await db.close()


def main():
    with (
        tempfile.TemporaryDirectory() as name,
        zipfile.ZipFile(
            Path(__file__).with_name(f"format-{FORMAT}.zip"), "w", zipfile.ZIP_DEFLATED
        ) as archive,
    ):
        archive.writestr("expected.json", json.dumps(asyncio.run(live(Path(name)))))
        for file in sorted(Path(name, "home").rglob("*.db")):
            asyncio.run(disown(file))
            with closing(sqlite3.connect(file, isolation_level=None)) as db:
                if file.parent.name == "brains":
                    db.execute("UPDATE requests SET args = replace(args, ?, '')", (name,))
                if file.name == "fleet.db":
                    db.execute("UPDATE audit SET detail = replace(detail, ?, '')", (name,))
                db.execute("VACUUM")
            archive.write(file, file.relative_to(name))


if __name__ == "__main__":
    main()
