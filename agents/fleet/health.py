"""The one idea of health, which `status`, the console, the log, the metrics and alerts all share."""

from dataclasses import dataclass, replace
from datetime import timedelta

from agents.clock import stamp
from agents.fleet import dispatch, leases, schedule, status
from agents.fleet.fleet import REPAIR, Fleet
from agents.fleet.notify import cursors, destinations
from agents.fleet.problems import Level, Problem
from agents.fleet.status import Status
from agents.fleet.storage import backup_log, locating, scheduled_backups
from agents.runtime.agent import Agent
from brain.db.protocol import Damaged, DatabaseError
from brain.wiki.text import count


@dataclass(frozen=True)
class Health:
    healthy: bool  # nothing is failing
    problems: list[Problem]  # each once, worst first
    agents: list[Status]  # each with its own problems, and then the whole service's


async def read(fleet: Fleet, only: Agent | None = None) -> Health:
    fleet.refresh_config()
    rows = await status.read(fleet, only.id if only else None)
    lost = await locating.count_lost(fleet)
    if lost and not rows:
        raise Damaged(
            f"{fleet.db.address} lists no agents, yet the home folder has brains. {REPAIR}"
        )
    undelivered = await cursors.problems(fleet)
    shared = [problem for problem in undelivered if problem.agent_id is None]
    shared += await _of_the_service(fleet, lost) if rows else []
    if fleet.config_error:
        text = f"{fleet.config_error} The last good config is still in use."
        shared.append(Problem("config", Level.FAILING, text, is_local=True))
    agents = []
    problems = list(shared)
    for row in rows:
        own = [replace(each, agent=row.agent) for each in undelivered if each.agent_id == row.id]
        own = [*row.own_problems, *own]
        problems += own
        agents.append(_with_problems(row, own, shared))
    problems.sort(key=lambda problem: list(Level).index(problem.level))
    return Health(_is_healthy(problems), problems, agents)


def _is_healthy(problems: list[Problem]) -> bool:
    return all(problem.level is not Level.FAILING for problem in problems)


def _with_problems(row: Status, own: list[Problem], shared: list[Problem]) -> Status:
    both = [*own, *shared]
    if not both:
        return row
    texts = [problem.text for problem in both]
    return replace(row, own_problems=own, problems=texts, healthy=_is_healthy(both))


async def _of_the_service(fleet: Fleet, lost_brains: int) -> list[Problem]:
    texts = {
        "board": await _board_fault(fleet),
        "daemon": await _dead_daemon(fleet),
        "backup": await _backup_fault(fleet),
    }
    if lost_brains:
        texts["unlisted"] = (
            f"The fleet does not list {count(lost_brains, 'brain')} of this home folder. {REPAIR}"
        )
    warnings = {"backup gone": await _backup_gone(fleet), "copy": _held_back(fleet)}
    return [*_local(Level.FAILING, texts), *_local(Level.WARNING, warnings)]


def _local(level: Level, texts: dict[str, str | None]) -> list[Problem]:
    return [Problem(key, level, text, is_local=True) for key, text in texts.items() if text]


def _held_back(fleet: Fleet) -> str | None:
    """Say what a copy of a home folder leaves to the original, if it is set up to do any of it."""
    if not fleet.is_copy:
        return None
    if not (destinations.every(fleet) or fleet.config.backup.folder or fleet.config.convex.url):
        return None
    return (
        "This home folder is a copy, so it sends no notifications, mirrors nothing and deletes no old "
        "backups. If the original is retired, run `homezero repair --take-over`, and restart the daemon."
    )


async def _board_fault(fleet: Fleet) -> str | None:
    try:
        await (await fleet.board()).edition("", "")
    except DatabaseError as error:
        fleet.forget_board()
        return f"The board cannot be used: {error}"
    return None


async def _dead_daemon(fleet: Fleet) -> str | None:
    """A home that is run by `tick` or a console expects no daemon, and is judged by its dreams."""
    if not await leases.is_daemon_expected(fleet) or await leases.daemons(fleet):
        return None
    due = await schedule.count_due(fleet) + len(await dispatch.due(fleet))
    if not due:
        return None
    return (
        f"The daemon has stopped, and {count(due, 'beat is', 'beats are')} due. "
        "Start `homezero daemon`, or run `homezero tick`."
    )


async def _backup_fault(fleet: Fleet) -> str | None:
    """Only a home with a backup schedule can have a stale backup."""
    grace = timedelta(hours=fleet.config.schedule.overdue_hours)
    due = scheduled_backups.last_slot(fleet, fleet.clock.now() - grace)
    if due is None:
        return None
    log = await backup_log.latest(fleet)
    ended = [backup for backup in log if backup.outcome != "running"]
    scheduled = next((backup for backup in ended if backup.slot), None)
    if scheduled and scheduled.outcome == "failed":
        return f"The last backup failed: {scheduled.error}. Fix that, and run `homezero backup`."
    made = [backup.at for backup in ended if backup.outcome != "failed"]
    began = await status.first_birth(fleet) or stamp(fleet.clock.now())
    if max([began, *made]) >= due or len(ended) < len(log):
        return None
    last = f"The last backup was made on {max(made)[:10]}" if made else "No backup has been made"
    return f"{last}, and another is overdue. Run `homezero backup`, and check that a daemon or `tick` runs."


async def _backup_gone(fleet: Fleet) -> str | None:
    if not fleet.config.backup.folder:
        return None
    last = next((backup for backup in await backup_log.latest(fleet) if backup.saved), None)
    if last is None or last.is_there:
        return None
    return f"The last backup is no longer at {last.folder}. Run `homezero backup`."
