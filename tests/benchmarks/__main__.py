import os
import subprocess
import sys

NAMES = (
    "market",
    "weekly",
    "estimates",
    "findings",
    "notes",
    "advisor",
    "browsing",
    "pages",
    "year",
    "fleet",
    "console",
)

env = {
    name: value
    for name, value in os.environ.items()
    if not name.startswith(("ANTHROPIC_", "HOMEZERO_"))
}
for name in sys.argv[1:] or NAMES:
    if name not in NAMES:
        sys.exit(f"There is no benchmark {name!r}. The benchmarks: {', '.join(NAMES)}.")
    print(f"\n== {name}", flush=True)
    subprocess.run(
        [sys.executable, "-m", f"tests.benchmarks.{name}"],
        env=env | {"OPENBLAS_NUM_THREADS": "1"},
        check=True,
    )
