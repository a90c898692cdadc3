"""The real console on a pseudo-terminal of 120×40: on King County, and on a fleet of 1,000 agents.

The fleet is King County's market and 999 more rows in the registry that share its brain. Each time
runs until the bytes that show the change reach the terminal. The console starts its own daemon, as
it does for a user; the idle figures are the console's alone. A tap is on the household of the
`pages` benchmark, which has 5,000 homes for sale.
"""

import asyncio
import fcntl
import os
import pty
import select
import sqlite3
import statistics
import struct
import subprocess
import tempfile
import termios
import time
from contextlib import closing, contextmanager
from pathlib import Path

import psutil

from agents.advisor import inviting
from agents.fleet import addresses
from tests.benchmarks import pages
from tests.benchmarks.measure import KING_COUNTY, command, disown, report, rows
from tests.console.web.site import Plain
from tests.harness import PROGRAM

KEYS = 300
KEY_SECONDS = 1 / 30
SORT_SECONDS = 0.4
COMMITS = 9
TAPS = 9
IDLE_SECONDS = 20
CURSOR = "▌"


class Terminal:
    def __init__(self, master, process):
        self.master = master
        self.process = psutil.Process(process.pid)

    def read(self, seconds):
        return (
            os.read(self.master, 1 << 16)
            if select.select([self.master], [], [], max(seconds, 0))[0]
            else b""
        )

    def until(self, text):
        seen = b""
        deadline = time.monotonic() + 60
        while text.encode() not in seen:
            assert time.monotonic() < deadline, f"{text!r} never showed"
            seen += self.read(1)
        return time.perf_counter()

    def idle(self, seconds):
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            self.read(end - time.monotonic())

    def press(self, keys, shows):
        """Seconds from the key to the frame."""
        began = time.perf_counter()
        os.write(self.master, keys.encode())
        return self.until(shows) - began

    def cpu(self):
        return sum(self.process.cpu_times()[:2])


@contextmanager
def console(root):
    master, slave = pty.openpty()
    fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("HHHH", 40, 120, 0, 0))
    env = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("ANTHROPIC_", "COLUMNS", "LINES"))
    }
    env |= {"TERM": "xterm-256color", "COLORTERM": "truecolor"}
    process = subprocess.Popen(
        [*PROGRAM, "--home", root], stdin=slave, stdout=slave, stderr=slave, env=env
    )
    terminal = Terminal(master, process)
    try:
        yield terminal
        os.write(master, b"q")
        while process.poll() is None:
            terminal.read(0.1)
    finally:
        process.kill()
        os.close(master)
        os.close(slave)


def first_frame(root, name, shows):
    times = []
    cpu = []
    for _ in range(3):
        began = time.perf_counter()
        with console(root) as terminal:
            times.append(terminal.until(shows) - began)
            cpu.append(terminal.cpu())
    seconds = statistics.median(times)
    report(
        f"{name}: first frame",
        f"{seconds:.2f} s, of which CPU {statistics.median(cpu):.2f} s",
        "1.2 s",
        seconds <= 1.2,
    )


def time_keys(terminal, what, keys, shows, seconds_apart):
    times = []
    cpu = terminal.cpu()
    for key in keys:
        times.append(terminal.press(key, shows))
        terminal.idle(seconds_apart - times[-1])
    slow = statistics.quantiles(times, n=20)[-1] * 1000
    each = (terminal.cpu() - cpu) / len(keys) * 1000
    usual = statistics.median(times) * 1000
    figure = f"{slow:.0f} ms at the 95th percentile, median {usual:.0f} ms, CPU {each:.0f} ms a key"
    report(f"{what}: key to frame", figure, "30 ms", slow <= 30)


def scroll(terminal, what):
    """Hold a key down, at a keyboard's repeat rate."""
    time_keys(terminal, f"{what}, scrolling", "j" * KEYS, CURSOR, KEY_SECONDS)


def sort(terminal, what, columns):
    """Sort by each of the first columns in turn, both ways, and then back again."""
    keys = ">S" * columns + "<S" * (columns - 1)
    time_keys(terminal, f"{what}, sorting", keys, CURSOR, SORT_SECONDS)


def commits(terminal, root, name):
    """From the moment that another process's commit can be read in the brain."""
    (brain,) = (root / "brains").glob("*.db")
    times = []
    terminal.press("3", "Why it moved")
    with closing(sqlite3.connect(brain)) as db:
        for _ in range(COMMITS):
            key = f"k{time.time_ns() % 10**9}"
            words = ["yearning", "kc", "price-drivers", "--prompt", f"{key}?", "--home", root]
            with subprocess.Popen([*PROGRAM, *words], stdout=subprocess.DEVNULL) as other:
                seen = b""
                while not db.execute(
                    "SELECT 1 FROM yearnings WHERE prompt = ?", (f"{key}?",)
                ).fetchall():
                    assert other.poll() in (None, 0)
                    seen += terminal.read(0.005)
                began = time.perf_counter()
                times.append(0 if key.encode() in seen else terminal.until(key) - began)
    figure = f"{max(times) * 1000:.0f} ms at worst, median {statistics.median(times) * 1000:.0f} ms"
    report(f"{name}: another process's commit on screen", figure, "300 ms", max(times) <= 0.3)


def idle(terminal, name):
    terminal.idle(2)
    cpu = terminal.cpu()
    terminal.idle(IDLE_SECONDS)
    share = (terminal.cpu() - cpu) / IDLE_SECONDS
    megabytes = terminal.process.memory_info().rss / 2**20
    report(f"{name}: idle", f"{share:.1%} of a core", "2%", share < 0.02)
    report(f"{name}: memory", f"{megabytes:.0f} MB", "150 MB", megabytes < 150)


def multiply(root):
    """Paused, so that the daemon does not dream in the one brain a thousand times."""
    disown(next(root.glob("brains/*.db")))
    with closing(sqlite3.connect(root / "fleet.db")) as db, db:
        db.executemany(
            """INSERT INTO agents(id, kind, name, brain, settings, created_at, born, paused, pages, last_dream, tally)
            SELECT ?1, kind, ?1, brain, settings, created_at, 1, 1, pages, last_dream, tally
            FROM agents WHERE name = 'kc'""",
            [(f"more-{number:03}",) for number in range(999)],
        )


def king_county(root):
    sales = len(rows(KING_COUNTY))
    first_frame(root, "King County", "price-drivers")
    with console(root) as terminal:
        terminal.until("daemon up")
        terminal.press("2", "THEME")
        terminal.press("}}}", "wiki/listing/")
        terminal.idle(1)
        scroll(terminal, f"King County, {sales:,} pages with the preview on")
        idle(terminal, "King County")
        terminal.press("7v", "this ")
        terminal.idle(2)
        homes = f"King County, {sales:,} sales with the map and preview on"
        scroll(terminal, homes)
        sort(terminal, homes, 9)
        print(f"{homes}: memory: {terminal.process.memory_info().rss / 2**20:.0f} MB")
        commits(terminal, root, "King County")


def many_agents(root):
    first_frame(root, "1,000 agents", "more-020")
    with console(root) as terminal:
        terminal.until("daemon up")
        terminal.idle(3)
        idle(terminal, "1,000 agents")
        scroll(terminal, "1,000 agents on the first screen")
        sort(terminal, "1,000 agents on the first screen", 4)
        terminal.press(":kc\r", "market/kc")
        commits(terminal, root, "1,000 agents")
        terminal.press("1h", "Last dream")
        scroll(terminal, "1,000 agents with the Overview on")


async def tap(world, terminal, daemon, name):
    """Time one person's like, from its request until its bytes reach the console's terminal."""

    def cpu():
        return terminal.cpu() + sum(daemon.cpu_times()[:2])

    async with Plain(await addresses.listening(world.fleet)) as client:
        today = await client.join(await inviting.invite(world.caller, "a", name))
        await pages.settle(world)
        terminal.idle(1)
        before = cpu()
        began = time.perf_counter()
        posting = asyncio.create_task(client.press(today, ".card [value=up]"))
        shown = await asyncio.to_thread(terminal.until, name)
        used = cpu() - before
        await posting
    return 1000 * (shown - began), 1000 * used


async def taps():
    async with pages.served() as (world, daemon):
        with console(world.fleet.root) as terminal:
            terminal.until("daemon up")
            terminal.press(":a\r", "Overview")
            terminal.press("5", "a month")
            found = [await tap(world, terminal, daemon, f"Guest{n}x") for n in range(TAPS)]
    times, cpu = zip(*found, strict=True)
    median = statistics.median(times)
    figure = (
        f"median {median:.0f} ms, slowest {max(times):.0f} ms; "
        f"CPU of the daemon and the console {statistics.median(cpu):.0f} ms"
    )
    report("A tap on a household's page, on screen", figure, "300 ms", median <= 300)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        for words in (("add", "market/kc"), ("import", "kc", KING_COUNTY), ("beat", "kc", "dream")):
            command(root, *words)
        king_county(root)
        multiply(root)
        many_agents(root)
    asyncio.run(taps())


if __name__ == "__main__":
    main()
