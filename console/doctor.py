"""`homezero doctor`: look at everything that HomeZero depends on, and say how to fix what is wrong."""

import asyncio
import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from agents.board.fields import capitalized
from agents.clock import Clock
from agents.config import Config
from agents.errors import BadInput, HomeZeroError
from agents.fleet import leases, registry
from agents.fleet.action import Caller, Role, fleet_action
from agents.fleet.actions import runs
from agents.fleet.fleet import Fleet
from agents.fleet.problems import Level
from agents.fleet.storage import backup_log, databases
from agents.kinds import open_fleet
from agents.market import source_actions
from agents.model import connection, reasons
from agents.model.reasons import ModelFailed, NoModel, Reason
from agents.runtime.agent import Agent
from agents.runtime.recall import meaning
from brain.db import is_url
from brain.db.migrate import FORMAT, migrate
from brain.db.protocol import Database, DatabaseError
from brain.wiki.text import count
from connectors.errors import ConnectorError

LOW_DISK_BYTES = 200_000_000
MODEL_SECONDS = 15
OTHER_KEYS = (
    "BRIGHTDATA_API_KEY",
    "CDSS_API_KEY",
    "CENSUS_API_KEY",
    "CONVEX_DEPLOY_KEY",
    "GOOGLE_MAPS_API_KEY",
    "LIBSQL_AUTH_TOKEN",
    "RENTCAST_API_KEY",
    "SOCRATA_APP_TOKEN",
    "SQLD_ADMIN_TOKEN",
    "TURSO_API_TOKEN",
)


State = Literal["ok", "note", "problem"]  # a note is worth knowing, and is no fault


@dataclass(frozen=True)
class Check:
    check: str
    state: State
    detail: str
    remedy: str | None = None  # where the detail does not already give it


async def examine(
    root: Path, config: Path | None, clock: Clock, who: str, check_keys: Callable[[Config], None]
) -> list[Check]:
    """It creates no database, and goes on past whatever fails to all that does not depend on it."""
    root = root.expanduser().absolute()
    checks = list(_home(root))
    if root.is_file():
        return checks
    try:
        fleet = open_fleet(root, config, clock, check_keys)
        if fleet.config_error:
            raise BadInput(fleet.config_error)
    except (BadInput, DatabaseError) as error:
        return [*checks, Check("config", "problem", str(error), "The other checks wait for that.")]
    path = config or root / "config.toml"
    checks.append(
        Check(
            "config",
            "ok",
            f"{path} is valid." if path.exists() else "No file, so the defaults hold.",
        )
    )
    checks += [await _model(fleet.config), *_keys(fleet.config), *await _search(fleet.config)]
    if _is_missing(fleet.db) and not fleet.has_been_used():
        return [
            *checks,
            Check("fleet", "note", "There is none yet.", "Start with `homezero add market/NAME`."),
        ]
    async with AsyncExitStack() as stack:
        try:
            await stack.enter_async_context(fleet)
            checks.append(await _database("fleet", fleet.db))
            if checks[-1].state == "ok":
                checks += await _within(Caller(fleet, who))
        except DatabaseError as error:
            checks.append(Check("fleet", "problem", str(error)))
    return checks


@fleet_action(Role.OPERATOR, reads=True)
async def examine_open(caller: Caller) -> list[Check]:
    """Do the checks for a console, whose fleet is open. From afar, keys and sources are left out."""
    fleet = caller.fleet
    checks = [*_home(fleet.root), await _database("fleet", fleet.db)]
    if not caller.remote:
        checks += [await _model(fleet.config), *_keys(fleet.config), *await _search(fleet.config)]
    return [*checks, *await _within(caller)]


def _home(root: Path) -> Iterator[Check]:
    if root.is_file():
        yield Check(
            "home", "problem", f"{root} is a file.", "Give a folder, with --home or HOMEZERO_HOME."
        )
        return
    yield _writable("home", root, "--home")
    for secret in (
        *root.glob("keys.env"),
        *root.glob("ssh_host_key"),
        *root.glob("tokens/*"),
        *root.glob("notify/*"),
    ):
        if os.name == "posix" and secret.exists() and secret.stat().st_mode & 0o077:
            yield Check(
                "home", "problem", f"Other users have access to {secret}.", "Run `chmod 600` on it."
            )


def _writable(name: str, folder: Path, setting: str) -> Check:
    nearest = next(each for each in (folder, *folder.parents) if os.path.exists(each))
    if not (nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)):
        remedy = f"Make it so, or give another {setting}."
        return Check(name, "problem", f"{nearest} is not a writable folder.", remedy)
    free = shutil.disk_usage(nearest).free
    if free < LOW_DISK_BYTES:
        detail = f"The disk of {folder} has {free / 1e6:,.0f} MB free."
        return Check(name, "problem", detail, "Free some space.")
    state = "is writable" if nearest == folder else "will be made when it is first needed"
    return Check(name, "ok", f"{folder} {state}, with {free / 1e9:,.1f} GB free.")


def _is_missing(db: Database) -> bool:
    return not is_url(db.address) and not os.path.exists(db.address)


async def _database(name: str, db: Database) -> Check:
    try:
        await migrate(db, (), create=False)
        await databases.check(db)
    except DatabaseError as error:
        return Check(name, "problem", str(error))
    return _whole(name, db.address)


def _whole(name: str, address: str) -> Check:
    if not is_url(address) and not os.access(address, os.W_OK):
        return Check(name, "problem", f"{address} is read-only.", "Make it writable by this user.")
    return Check(name, "ok", f"{address} is whole, and this version (format {FORMAT}) reads it.")


def _backups(fleet: Fleet) -> Check:
    folder = backup_log.scheduled_folder(fleet)
    if folder is None:
        remedy = "Set `folder` under [backup] in the config."
        return Check("backups", "note", "None are scheduled.", remedy)
    return _writable("backups", folder, "backup.folder")


async def _within(caller: Caller) -> list[Check]:
    fleet = caller.fleet
    agents = await registry.everyone(fleet)
    checks = [await _database("board", fleet.board_db)] if await fleet.has_had_board() else []
    sound = []
    for agent in agents:
        if not await registry.is_within_reach(fleet, agent):
            checks.append(
                Check(
                    f"brain {agent.ref}",
                    "note",
                    "It is a file in another home.",
                    "Run `doctor` there.",
                )
            )
            continue
        checks.append(await _brain(fleet, agent))
        sound += [agent] if checks[-1].state == "ok" else []
    checks.append(_backups(fleet))
    for problem in (await runs.health(caller)).problems:
        state: State = "problem" if problem.level is Level.FAILING else "note"
        remedy = (
            f"Once that is fixed, run `homezero reboot {problem.agent}`."
            if problem.key == "fault"
            else None
        )
        checks.append(Check(problem.agent or problem.key, state, problem.text, remedy))
    if caller.remote:  # its process has none of the daemon's keys, so it cannot try the sources
        return [*checks, await _daemon(fleet)]
    markets = [agent for agent in agents if agent.kind == "market"]
    for name in sorted(fleet.config.markets.keys() - {agent.name for agent in markets}):
        checks.append(
            Check(
                "config",
                "note",
                f"[markets.{name}] names no market.",
                "Check its spelling, or add it.",
            )
        )
    for agent in markets:
        checks += await _sources(caller, agent) if agent in sound else []
    return [*checks, await _daemon(fleet)]


async def _brain(fleet: Fleet, agent: Agent) -> Check:
    name = f"brain {agent.ref}"
    try:
        await databases.check_brain(fleet, agent)
    except (DatabaseError, OSError) as error:  # the latter if its token cannot be read
        return Check(name, "problem", str(error))
    return _whole(name, fleet.address(agent.brain))


async def _sources(caller: Caller, agent: Agent) -> Sequence[Check]:
    try:
        states = {found.source: found for found in await source_actions.sources(caller, agent.id)}
        answers = await source_actions.probe(caller, agent.id)
    except (HomeZeroError, ConnectorError, DatabaseError) as error:
        return [Check(f"sources {agent.ref}", "problem", str(error))]
    checks = []
    for source, error_text in answers.items():
        name = f"source {agent.name}/{source}"
        state = states[source]
        if state.state == "needs a key":
            checks.append(Check(name, "note", f"It is skipped: {error_text}"))
        elif error_text:
            off = f"If that lasts, fix [markets.{agent.name}.sources.{source}] in the config, or set enabled = false."
            checks.append(Check(name, "problem", error_text, off))
        elif state.state in ("failing", "blocked"):
            detail = f"It answers now, but its last use failed: {state.last_error}"
            retry = f"Run `homezero sources {agent.name} --retry {source}`."
            checks.append(Check(name, "note", detail, retry))
        else:
            checks.append(Check(name, "ok", "It answers."))
    return checks or [
        Check(f"sources {agent.ref}", "ok", "None is switched on, so it reads only files.")
    ]


async def _daemon(fleet: Fleet) -> Check:
    if not (alive := await leases.daemons(fleet)):
        start = "Start `homezero daemon`, leave the console open, or run `homezero tick` from cron."
        return Check("daemon", "note", "None is running, so nothing runs on schedule.", start)
    where = ", ".join(f"pid {lease.pid} on {lease.machine}" for lease in alive)
    if not reasons.absent(fleet.config) and not all(lease.model for lease in alive):
        restart = "Put ANTHROPIC_API_KEY in its environment, and restart it."
        return Check(
            "daemon", "note", f"This shell has a model, but a daemon has none ({where}).", restart
        )
    return Check("daemon", "ok", f"{count(len(alive), 'daemon')} running: {where}.")


def _keys(config: Config) -> Iterator[Check]:
    present = [name for name in OTHER_KEYS if os.environ.get(name, "").strip()]
    storage = config.storage
    absent = [name for name in OTHER_KEYS if name not in present]
    yield Check(
        "keys",
        "ok",
        f"Set: {', '.join(present) or 'none'}. Not set: {', '.join(absent) or 'none'}.",
    )
    needs: dict[str, object] = {}
    if storage.provision == "turso":
        needs = {
            "storage.turso_org": storage.turso_org,
            "TURSO_API_TOKEN": "TURSO_API_TOKEN" in present,
        }
    elif storage.provision == "sqld":
        needs = {
            "storage.sqld_admin": storage.sqld_admin,
            "storage.sqld_template": storage.sqld_template,
        }
    if lacking := " and ".join(name for name, given in needs.items() if not given):
        detail = (
            f"No agent can be added, because provisioning on {storage.provision} lacks {lacking}."
        )
        yield Check("keys", "problem", detail, 'Set that, or set storage.provision = "file".')


async def _model(config: Config) -> Check:
    if why := reasons.absent(config):
        remedy = "Set it to switch the model on." if why.reason is Reason.NO_KEY else None
        return Check("model", "note", f"{why}, so every beat does only its code half.", remedy)
    names = sorted({config.model.name, *config.model.beats.values()})
    try:
        async with connection.connect(config) as model, asyncio.timeout(MODEL_SECONDS):
            for name in names:
                await model.check(name)
    except ModelFailed as error:
        return _model_problem(error.why)
    except TimeoutError:
        return _model_problem(NoModel(Reason.UNREACHABLE))
    return Check("model", "ok", f"The API key is accepted for {', '.join(names)}.")


async def _search(config: Config) -> list[Check]:
    if not (meaning.INSTALLED and config.search.semantic):
        return []
    try:
        await asyncio.to_thread(meaning.load, config.search.model)
    except meaning.NoEmbedder as error:
        remedy = "Search goes by words alone until you fix that, or set search.semantic = false."
        return [Check("search", "problem", str(error), remedy)]
    return [Check("search", "ok", f"It finds things by meaning too, with {config.search.model}.")]


def _model_problem(why: NoModel) -> Check:
    return Check("model", "problem", f"{capitalized(why.cause)}.", f"{capitalized(why.remedy)}.")
