"""Kill real processes in the middle of their work, and check that nothing is lost, doubled or changed.

    python -m tests.faults --kills 200 --seed 1

One life is lived twice, a step at a time: unbroken in one home folder, and killed in another while signals arrive.
Each day there ends with an operator's accidents, and their remedies.
With SQLD_BIN set, brains also move to a real sqld and back, and work there meanwhile.
"""

import os

# Set before numpy loads: a process that forks must have no threads.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
for name in list(os.environ):
    if name.startswith(("ANTHROPIC_", "HOMEZERO_", "LIBSQL_", "TURSO_")):
        del os.environ[name]

import argparse  # noqa: E402
import shutil  # noqa: E402
import sys  # noqa: E402
import tempfile  # noqa: E402
from contextlib import nullcontext  # noqa: E402
from pathlib import Path  # noqa: E402

from tests.fakes.sqld import sqld_server  # noqa: E402
from tests.faults import verdict  # noqa: E402
from tests.faults.life import Life  # noqa: E402
from tests.faults.sender import Sender  # noqa: E402


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m tests.faults", description=__doc__.partition("\n")[0]
    )
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument(
        "--seed", type=int, default=1, help="chooses the data, and where each kill falls"
    )
    args = parser.parse_args()
    folder = Path(tempfile.mkdtemp(prefix="homezero-faults-"))
    print(f"Working in {folder}, which is kept if anything is wrong.", flush=True)
    with sqld_server(folder / "sqld") if os.environ.get("SQLD_BIN") else nullcontext() as sqld:
        life = Life(folder, args.seed, args.kills, sqld)
        with Sender(life.broken.root) as sender:
            life.live(sender)
        life.settle()
    accepted = sender.accepted()
    problems = sender.errors() + verdict.problems(life.unbroken, life.broken, accepted)
    kinds = ", ".join(f"{count} in {kind}" for kind, count in sorted(life.kills.items()))
    print(f"{life.kills.total()} kills ({kinds}); {life.mid_run} left a run in flight.")
    print(f"{life.accidents.total()} accidents: {', '.join(sorted(life.accidents))}.")
    print(f"{sum(map(len, accepted.values()))} signals accepted meanwhile.")
    print(
        "\n".join(problems)
        or "No signal lost or doubled; integrity_check and lint clean; same result as unbroken."
    )
    if problems:
        sys.exit(1)
    shutil.rmtree(folder)


main()
