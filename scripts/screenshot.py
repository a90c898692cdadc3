"""Regenerate docs/console.svg from the real demo, and the key reference in docs/console.md.

With --keys, only the key reference.
"""

import asyncio
import os
import re
import sys
import tempfile
from pathlib import Path

from agents.demo import replay
from agents.fleet.action import Caller
from agents.fleet.worker import Worker
from agents.kinds import open_fleet
from console.tui.app import Console
from console.tui.keymap import reference

DOCS = Path(__file__).parents[1] / "docs"
KEYS_START = "<!-- keys -->"
KEYS_END = "<!-- /keys -->"


def write_keys() -> None:
    page = DOCS / "console.md"
    before, _, rest = page.read_text("utf-8").partition(KEYS_START)
    page.write_text(
        f"{before}{KEYS_START}\n{reference()}\n{KEYS_END}{rest.partition(KEYS_END)[2]}", "utf-8"
    )


async def screenshot(root: Path) -> str:
    replay.prepare(root, with_model=False)
    async with open_fleet(root) as fleet:
        caller = Caller(fleet, "demo", eager=True)
        await replay.build(caller, print)
        async with Worker(fleet, is_daemon=True):
            app = Console(caller)
            async with app.run_test(size=(120, 34)) as pilot:
                while not (app.main.settled and app.main.stage.view.loaded):
                    await pilot.pause(0.05)
                await pilot.pause()
                svg = app.export_screenshot(title="homezero demo", simplify=True)
    # So that looking at it fetches no font.
    svg = re.sub(r',\s*url\("https://[^)]*\) format\("\w+"\)', "", svg)
    # Its ids are a hash of the picture, which would make every line differ from the last version's.
    return re.sub(r"terminal-\d+", "terminal", svg)


def main() -> None:
    write_keys()
    if "--keys" not in sys.argv:
        os.environ.pop("NO_COLOR", None)
        with tempfile.TemporaryDirectory() as folder:
            (DOCS / "console.svg").write_text(asyncio.run(screenshot(Path(folder))), "utf-8")


if __name__ == "__main__":
    main()
