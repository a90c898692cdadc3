"""A buyer in another process, who never stops talking, and writes down each signal that was accepted."""

import asyncio
import itertools
import multiprocessing
import time
from collections import defaultdict
from pathlib import Path

from agents.advisor import actions
from agents.advisor.household.signals import Signal
from agents.clock import Clock
from agents.errors import NotFound
from agents.fleet.action import Caller
from agents.kinds import open_fleet
from brain.db.protocol import DatabaseError
from tests.harness import START

PAUSE_SECONDS = 0.2
PATIENCE_SECONDS = 60


class Sender:
    def __init__(self, root: Path) -> None:
        forking = multiprocessing.get_context("fork")
        self._root = root
        self._log = root.parent / "accepted.log"
        self._whom = forking.Array("c", 40)
        self._stop = forking.Event()
        self._process = forking.Process(target=lambda: asyncio.run(self._talk()), daemon=True)

    def __enter__(self) -> "Sender":
        self._process.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stop.set()
        self._process.join(60)
        self._process.kill()

    def aim(self, name: str) -> None:
        self._whom.value = name.encode()

    def accepted(self) -> dict[str, list[str]]:
        """The text of each, by advisor."""
        found = defaultdict(list)
        for name, text in map(str.split, self._log.read_text().splitlines()):
            found[name].append(text)
        return found

    def errors(self) -> list[str]:
        return (
            []
            if self._process.exitcode == 0
            else ["A signal was turned away: see the traceback above."]
        )

    async def _talk(self) -> None:
        async with open_fleet(self._root, clock=Clock(START)) as fleet:
            with self._log.open("w", buffering=1) as log:
                for number in itertools.takewhile(
                    lambda _: not self._stop.is_set(), itertools.count()
                ):
                    name = self._whom.value.decode()
                    text = f"word{number:06}"
                    if await _send(fleet, name, text):
                        print(name, text, file=log)
                    await asyncio.sleep(PAUSE_SECONDS)


async def _send(fleet, name: str, text: str) -> bool:
    """Send as a careful client does: again, under the same id, for as long as storage is down."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    was_down = False
    while True:
        try:
            await actions.send(Caller(fleet, "buyer"), name, [Signal("say", text=text, id=text)])
            return True
        except (NotFound, DatabaseError) as error:
            if isinstance(error, NotFound) and not was_down:
                return False  # it is not registered yet
            was_down = True
            if time.monotonic() > deadline:
                raise
        await asyncio.sleep(PAUSE_SECONDS)
