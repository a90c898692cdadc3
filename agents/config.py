"""Settings. config.toml, at the top of the project, explains each one. Keys are never settings."""

import difflib
import math
import re
import tomllib
from dataclasses import Field, dataclass, field, fields, is_dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, get_args

from agents.clock import zone
from agents.errors import BadInput

MAX_BYTES = 1_000_000
_TYPE_NAMES = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "text in quotes",
}


def _number(default: float, low: float, high: float = math.inf) -> Any:
    return field(default=default, metadata={"range": (low, high)})


def _choice(*choices: str) -> Any:
    return field(default=choices[0], metadata={"choices": choices})


@dataclass(frozen=True)
class Model:
    enabled: bool = True
    name: str = "claude-sonnet-5-5"
    check: bool = True
    effort: str = _choice("", "low", "medium", "high", "xhigh", "max")
    workspace_id: str = ""
    max_steps: int = _number(30, 1)
    deadline_seconds: float = _number(600.0, 0.1)
    max_output_tokens: int = _number(16_384, 64)
    retries: int = _number(2, 0, 10)
    events_per_pass: int = _number(40, 1, 500)
    passes_per_dream: int = _number(6, 1)
    beats: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        names = {"name": self.name} | {f"beats.{beat}": name for beat, name in self.beats.items()}
        for setting, name in names.items():
            if not name.strip():
                raise BadInput(f'model.{setting} is empty. Name a model, like "{Model.name}".')
        if not re.fullmatch(r"[\w-]*", self.workspace_id, re.A):
            raise BadInput("model.workspace_id should hold only letters, digits, _ and -.")


@dataclass(frozen=True)
class Budget:
    agent_daily_tokens: int = _number(1_000_000, 0)
    fleet_daily_tokens: int = _number(5_000_000, 0)
    background_share: float = _number(0.7, 0, 1)
    sure_share: float = _number(0.5, 0, 1)
    hourly_share: float = _number(0.25, 0.01, 1)


@dataclass(frozen=True)
class Schedule:
    timezone: str = "UTC"
    stagger_seconds: float = _number(30.0, 0, 3600)
    overdue_hours: float = _number(6.0, 0, 8760)
    # Every table under [schedule] is a kind's cron lines, by beat.
    kinds: dict[str, dict[str, str]] = field(default_factory=dict, metadata={"rest": True})


@dataclass(frozen=True)
class Worker:
    concurrency: int = _number(6, 1, 100)
    lease_seconds: float = _number(30.0, 1)
    retry_seconds: float = _number(60.0, 0)
    drain_seconds: float = _number(20.0, 0)


@dataclass(frozen=True)
class Storage:
    fleet: str = "fleet.db"
    board: str = "board.db"
    keep_days: int = _number(90, 1, 36_500)
    provision: str = _choice("file", "turso", "sqld")
    turso_org: str = ""
    turso_group: str = "default"
    turso_api: str = "https://api.turso.tech"
    sqld_admin: str = ""
    sqld_template: str = ""

    def __post_init__(self) -> None:
        for setting, address in {"fleet": self.fleet, "board": self.board}.items():
            if not address.strip():
                raise BadInput(f'storage.{setting} should name a database, like "{setting}.db".')


@dataclass(frozen=True)
class Backup:
    folder: str = ""
    cron: str = "0 9 * * *"
    keep: int = _number(7, 1)


@dataclass(frozen=True)
class Sources:
    homes_per_drain: int = _number(10, 1)
    paid_calls_per_day: int = _number(50, 0)
    quiet_days: int = _number(14, 1, 36_500)
    timeout_seconds: float = _number(30.0, 0.1)
    retries: int = _number(3, 0, 10)
    per_host_seconds: float = _number(1.0, 0)
    max_reply_mb: int = _number(50, 1)
    proxy: str = ""
    chromium: str = ""
    contact: str = ""


@dataclass(frozen=True)
class Market:
    sources: dict[str, dict[str, Any]] = field(default_factory=dict)


@dataclass(frozen=True)
class Convex:
    url: str = ""
    functions: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Search:
    semantic: bool = True
    model: str = "Xenova/all-MiniLM-L6-v2"
    pages_per_search: int = _number(32, 0)


@dataclass(frozen=True)
class Ssh:
    max_connections: int = _number(16, 1)
    keepalive_seconds: float = _number(30.0, 0.1)


@dataclass(frozen=True)
class Http:
    max_body_kb: int = _number(256, 1)
    public_url: str = ""


@dataclass(frozen=True)
class Console:
    theme: str = _choice("dark", "light")
    keys: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Config:
    model: Model = Model()
    budget: Budget = Budget()
    schedule: Schedule = Schedule()
    worker: Worker = Worker()
    storage: Storage = Storage()
    backup: Backup = Backup()
    sources: Sources = Sources()
    markets: dict[str, Market] = field(default_factory=dict)
    convex: Convex = Convex()
    search: Search = Search()
    ssh: Ssh = Ssh()
    http: Http = Http()
    console: Console = Console()


def load(path: Path, *, required: bool = False) -> Config:
    if not required and not path.exists():
        return Config()
    try:
        if path.stat().st_size > MAX_BYTES:
            raise BadInput(f"it is over {MAX_BYTES:,} bytes, which no config needs.")
        config: Config = _convert(Config, tomllib.loads(path.read_text("utf-8-sig")), "")
        zone(config.schedule.timezone)
        _check_public_url(config.http.public_url)
        _check_cron("backup.cron", config.backup.cron)
        for kind, lines in config.schedule.kinds.items():
            for beat, line in lines.items():
                _check_cron(f"schedule.{kind}.{beat}", line)
    except OSError as error:
        raise BadInput(f"Cannot read the config {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise BadInput(
            f"The config {path} is not UTF-8 text, which TOML requires. Save it as UTF-8."
        ) from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise BadInput(f"The config {path} is not valid TOML: {error}.") from None
    except BadInput as error:
        raise BadInput(f"In the config {path}: {error}") from None
    return config


def _check_public_url(url: str) -> None:
    if url and not re.fullmatch(r"https?://(?:[\w.-]+|\[[0-9a-fA-F:]+\])(?::[0-9]{1,5})?/?", url):
        raise BadInput(
            'http.public_url should be like "https://homes.example.com": a host of its own, '
            "with no path."
        )


def _check_cron(name: str, line: str) -> None:
    from cronsim import CronSim, CronSimError

    try:
        if line and len(line.split()) != 5:
            raise CronSimError("it needs five fields")
        if line:
            next(CronSim(line, datetime(2026, 1, 1)))
    except (CronSimError, StopIteration) as error:
        why = str(error).lower() or "it never fires"
        raise BadInput(
            f'{name} = {line!r} is not a cron line ({why}). Write one like "0 12 * * *".'
        ) from None


def _convert(wanted: Any, value: Any, name: str) -> Any:
    """Return a TOML value as its setting's type. Pydantic would double the time of `status`."""
    if wanted is Any:
        return value
    if wanted is float and type(value) is int:
        return float(value)
    expected = wanted if wanted in _TYPE_NAMES else dict
    if type(value) is not expected:
        raise BadInput(f"{name} should be {_TYPE_NAMES.get(wanted, 'a table')}, not {value!r}.")
    if expected is not dict:
        return value
    if is_dataclass(wanted):
        return _section(wanted, value, name)
    _, item_type = get_args(wanted)
    return {key: _convert(item_type, item, f"{name}.{key}") for key, item in value.items()}


def _section(wanted: Any, table: dict[str, Any], name: str) -> Any:
    """Return a TOML table as the dataclass that declares its settings."""
    prefix = f"{name}." if name else ""
    known = {setting.name: setting for setting in fields(wanted) if "rest" not in setting.metadata}
    rest = next((setting for setting in fields(wanted) if "rest" in setting.metadata), None)
    values = {}
    other_tables = {}
    for key, item in table.items():
        if key in known:
            values[key] = _setting(known[key], item, prefix + key)
        elif rest and isinstance(item, dict):
            other_tables[key] = item
        elif close := difflib.get_close_matches(key, known, 1):
            raise BadInput(f"{prefix}{key} is not a setting. Did you mean {prefix}{close[0]}?")
        else:
            raise BadInput(f"{prefix}{key} is not a setting. Those here are: {', '.join(known)}.")
    if rest:
        values[rest.name] = _convert(rest.type, other_tables, name)
    return wanted(**values)


def _setting(setting: Field[Any], value: Any, name: str) -> Any:
    value = _convert(setting.type, value, name)
    if "range" in setting.metadata:
        low, high = setting.metadata["range"]
        if not (low <= value <= high and math.isfinite(value)):
            bounds = f"at least {low}" if high == math.inf else f"from {low} to {high}"
            raise BadInput(f"{name} should be {bounds}, not {value}.")
    choices = setting.metadata.get("choices")
    if choices and value not in choices:
        raise BadInput(
            f"{name} should be one of {', '.join(filter(None, choices))}, not {value!r}."
        )
    return value
