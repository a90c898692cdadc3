"""Importing 1,000 synthetic notes and searching them, beside `basic-memory`.

Set BASIC_MEMORY to a virtual environment that has it; it runs with no network and no embeddings. Imports are whole
commands, and searches are calls inside a running process.
"""

import asyncio
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from agents.fleet.action import Caller
from agents.fleet.actions import wiki
from agents.kinds import open_fleet
from tests.benchmarks.measure import SHARED, command, median, report

NOTES = int(os.environ.get("NOTES", 1000))
THEIR_SEARCH = """
import asyncio, json, os, statistics, sys, time
from basic_memory.mcp.tools import search_notes

async def main():
    times, found = [], 0
    for query in json.load(open(sys.argv[1])):
        began = time.perf_counter()
        result = await search_notes(query["q"], project="bench")
        times.append(time.perf_counter() - began)
        found += query["page"] in str(result)
    print(json.dumps([statistics.median(times), found]), flush=True)
    os._exit(0)

asyncio.run(main())
"""


async def our_search(root, queries):
    async with open_fleet(root) as fleet:
        caller = Caller(fleet, "benchmark")
        found = [
            any(q["page"] in hit.path for hit in await wiki.search(caller, "m", q["q"]))
            for q in queries
        ]
        return await median(lambda query: wiki.search(caller, "m", query["q"]), queries), sum(found)


def theirs(venv, folder):
    settings = {"SEMANTIC_SEARCH_ENABLED": "false", "AUTO_UPDATE": "false", "NO_PROMOS": "1"}
    env = {"HOME": str(folder / "theirs"), "PATH": os.environ["PATH"]} | {
        f"BASIC_MEMORY_{k}": v for k, v in settings.items()
    }

    def run(program, *words):
        offline = ["unshare", "--map-root-user", "--net", venv / "bin" / program, *words]
        return subprocess.run(offline, env=env, check=True, capture_output=True, text=True).stdout

    run("basic-memory", "project", "add", "bench", folder / "empty")
    (folder / "empty").rmdir()
    (folder / "notes").rename(folder / "empty")
    began = time.perf_counter()
    run("basic-memory", "reindex", "--search", "--project", "bench")
    seconds = time.perf_counter() - began
    return seconds, *json.loads(
        run("python", "-c", THEIR_SEARCH, folder / "queries.json").splitlines()[-1]
    )


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        subprocess.run(
            [sys.executable, SHARED / "tools/make-wiki", folder / "notes", str(NOTES)], check=True
        )
        queries = json.loads((folder / "queries.json").read_text())
        command(folder / "home", "add", "market/m")
        imported, _ = command(folder / "home", "import", "m", folder / "notes")
        searched, found = asyncio.run(our_search(folder / "home", queries))
        print(
            f"import {imported:.2f} s; search {searched * 1000:.2f} ms; {found} of {len(queries)} in the top ten"
        )
        if venv := os.environ.get("BASIC_MEMORY"):
            (folder / "empty").mkdir()
            their_import, their_search, found = theirs(Path(venv), folder)
            print(
                f"basic-memory: import {their_import:.0f} s; search {their_search * 1000:.0f} ms; {found} found"
            )
            report(
                "import",
                f"{their_import / imported:.0f}× faster",
                "100×",
                their_import >= 100 * imported,
            )
            report(
                "search",
                f"{their_search / searched:.0f}× faster",
                "30×",
                their_search >= 30 * searched,
            )


if __name__ == "__main__":
    main()
