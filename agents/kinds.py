"""The kinds of agent. Each is a package whose `kind` module has a `KIND`, loaded when it is first needed."""

from collections.abc import Callable, Mapping
from importlib import import_module
from pathlib import Path

from agents.clock import Clock
from agents.fleet.config_watch import Check
from agents.fleet.fleet import Fleet
from agents.runtime.kind import Kind


def _lazy(package: str) -> Callable[[], Kind]:
    def load() -> Kind:
        kind: Kind = import_module(f"{package}.kind").KIND
        return kind

    return load


KINDS: Mapping[str, Callable[[], Kind]] = {
    "market": _lazy("agents.market"),
    "advisor": _lazy("agents.advisor"),
}


def open_fleet(
    root: Path,
    config: Path | None = None,
    clock: Clock | None = None,
    check_config: Check | None = None,
) -> Fleet:
    """Use as `async with open_fleet(root) as fleet`."""
    return Fleet(root, KINDS, config, clock or Clock(), check_config)
