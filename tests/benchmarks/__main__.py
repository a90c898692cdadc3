"""Run the benchmarks, or those named. Each has a time limit, and none can stop the rest."""

import os
import signal
import subprocess
import sys

MINUTES_ALLOWED = {
    "market": 15,
    "weekly": 10,
    "estimates": 15,
    "findings": 15,
    "notes": 10,
    "recall": 10,
    "advisor": 30,
    "browsing": 5,
    "pages": 5,
    "year": 15,
    "fleet": 10,
    "daemons": 30,
    "console": 10,
}


def run(name):
    """Run one section, and return what stopped it, if anything did."""
    env = {
        variable: value
        for variable, value in os.environ.items()
        if not variable.startswith(("ANTHROPIC_", "HOMEZERO_"))
    }
    env["OPENBLAS_NUM_THREADS"] = "1"
    command = [sys.executable, "-m", f"tests.benchmarks.{name}"]
    # In a group of its own, so that the daemons and servers that it started stop with it.
    with subprocess.Popen(command, env=env, process_group=0) as section:
        try:
            code = section.wait(60 * MINUTES_ALLOWED[name])
        except subprocess.TimeoutExpired:
            return f"it passed its limit of {MINUTES_ALLOWED[name]} minutes"
        finally:
            if section.poll() is None:
                os.killpg(section.pid, signal.SIGKILL)
    return f"it exited with {code}" if code else None


def main(names):
    for name in names:
        if name not in MINUTES_ALLOWED:
            sys.exit(f"There is no benchmark {name!r}. There are: {', '.join(MINUTES_ALLOWED)}.")
    unfinished = []
    for name in names:
        print(f"\n== {name}", flush=True)
        if why := run(name):
            print(f"MISSED: {why}.", flush=True)
            unfinished.append(name)
    if unfinished:
        sys.exit(f"These did not finish: {', '.join(unfinished)}.")


if __name__ == "__main__":
    main(sys.argv[1:] or list(MINUTES_ALLOWED))
