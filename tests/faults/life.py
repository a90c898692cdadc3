"""The days of one market and its advisors, lived once unbroken and once under fire.

Each day adds two advisors. A quiet one hears the same signals in both homes, so the two can be compared row by row.
A busy one hears a stream of them whenever they happen to come, so it is checked for having each exactly once.
"""

import json
import random
import time
from collections import Counter
from datetime import timedelta
from pathlib import Path

from agents.clock import stamp
from tests.fakes import exports
from tests.fakes.sqld import Sqld
from tests.faults import accidents
from tests.faults.home import Home, Kill
from tests.faults.sender import Sender
from tests.harness import START

FUSE_SECONDS = 0.004
STEPS_A_DAY = 11


class Life:
    def __init__(self, folder: Path, seed: int, kills: int, sqld: Sqld | None) -> None:
        self.unbroken = Home(folder / "unbroken")
        self.broken = Home(folder / "broken")
        self.kills = Counter()
        self.accidents = Counter()
        self.mid_run = 0
        self.folder = folder
        self._seed = seed
        self._wanted = kills
        self._sqld = sqld
        self._moment = START
        self._urls = {}
        self.both("add", "market/m")

    def live(self, sender: Sender) -> None:
        day = 0
        while self.kills.total() < self._wanted:
            day += 1
            self._day(day, sender)
            accidents.all_of_them(self, day)

    def settle(self) -> None:
        """Answer and file whatever is left, and bring every brain home to be read."""
        self.both("tick")
        for (name,) in self.broken.rows("SELECT name FROM agents WHERE brain LIKE 'http%'"):
            self.both("move", name, lambda home, name=name: home.root / f"{name}-last.db")
        self.both("beat", "advisor/*", "dream")

    def _day(self, day: int, sender: Sender) -> None:
        dice = random.Random(f"{self._seed} data {day}")
        quiet = f"quiet{day}"
        busy = f"busy{day}"
        self._moment = START + timedelta(day)
        sold = exports.sold(60 + 15 * day, seed=self._seed)
        listed = exports.for_sale(20 + 4 * day, seed=self._seed + 1)[2 * day :]
        listed = [home | {"price": home["price"] - dice.choice((0, 0, 5000))} for home in listed]
        self.step(
            "birth",
            busy,
            "add",
            f"advisor/{busy}",
            "--market",
            "m",
            "--budget",
            "900k",
            before=sender.aim,
        )
        self.step("import", "m", "import", "m", exports.write(self.folder / "sold.csv", sold))
        self.step(
            "import",
            "m",
            "import",
            "m",
            exports.write(self.folder / "listed.csv", listed),
            "--complete",
        )
        self.step("dream", "m", "beat", "m", "dream")
        self.step(
            "birth",
            quiet,
            "add",
            f"advisor/{quiet}",
            "--market",
            "m",
            "--brief",
            "We want room for goats.",
        )
        signals = [
            {
                "agent": quiet,
                "type": dice.choice(("up", "down")),
                "listing": home["id"],
                "id": home["id"],
            }
            for home in dice.sample(listed, 12)
        ]
        (self.folder / "signals").write_text("\n".join(map(json.dumps, signals)))
        self.both("send", "--file", self.folder / "signals")
        self.both("tick")
        for name in dice.sample([quiet, busy], 2):
            self.step("dream", name, "beat", name, "dream")
        self.step("move", busy, "move", busy, lambda home: self._elsewhere(home, busy))
        name = dice.choice(["m", quiet])
        self.step("move", name, "move", name, lambda home: self._elsewhere(home, name))
        for undone in (busy, dice.choice(["m", quiet])):
            self.step("undo", undone, "undo", undone)

    def _elsewhere(self, home: Home, name: str) -> str:
        """There and back again, so that a move also lands on an old copy."""
        ((id, at),) = home.rows("SELECT id, brain FROM agents WHERE name = ?", (name,))
        if id not in self._urls:
            self._urls[id] = self._sqld.new() if self._sqld else str(self.folder / f"{id}.db")
        return str(home.root / "brains" / f"{id}.db") if at == self._urls[id] else self._urls[id]

    def _words(self, home: Home, words: tuple) -> list:
        return [word(home) if callable(word) else word for word in words]

    def now(self) -> str:
        self._moment += timedelta(minutes=1)
        return stamp(self._moment)

    def both(self, *words) -> None:
        now = self.now()
        for home in (self.unbroken, self.broken):
            home.run(self._words(home, words), now)

    def step(self, beat: str, name: str, *words, before=lambda name: None) -> None:
        """Do as an operator would after a crash: tick if the run was queued, and otherwise ask again."""
        now = self.now()
        home = self.broken
        dice = random.Random(f"{self._seed} {now}")
        calls = self.unbroken.run(self._words(self.unbroken, words), now).calls
        command = self._words(home, words)
        ((last,),) = home.rows("SELECT coalesce(max(id), 0) FROM runs")
        mine = "SELECT outcome FROM runs JOIN agents ON agents.id = agent WHERE name = ? AND beat = ? AND runs.id > ?"
        lives = min(1 if self._wanted <= STEPS_A_DAY else 2, self._wanted - self.kills.total())
        found = []
        before(name)
        deadline = time.monotonic() + 120
        while found != [("ok",)]:
            assert found in ([], [("queued",)], [("running",)]), (
                f"the {beat} of {name} ended as {found}"
            )
            assert time.monotonic() < deadline, f"the {beat} of {name} never finished"
            kill = (
                Kill(dice.randint(1, calls // 2 if found else calls), dice.uniform(0, FUSE_SECONDS))
                if lives
                else None
            )
            killed = home.run(["tick"] if found else command, now, kill).killed
            found = home.rows(mine, (name, beat, last))
            if killed:
                lives -= 1
                self.kills[beat] += 1
                self.mid_run += found == [("running",)]
        # A tick after a crash also does what the step made due, so both homes do that now.
        for each in (self.unbroken, home):
            each.run(["tick"], now)
