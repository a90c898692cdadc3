"""Which workers are alive. A worker renews its lease; the runs of one that stops go back on the queue."""

import json
import os
import platform
import time
from dataclasses import dataclass

from agents.fleet import queue
from agents.fleet.fleet import Fleet
from brain.db.protocol import Database
from brain.db.tables import AMONG


def _pid_namespace() -> str:
    try:
        return os.readlink("/proc/self/ns/pid")
    except OSError:
        return ""


def new_id() -> str:
    """It names the worker's container, because two can share a host name and not see each other's processes."""
    return f"{queue.new_key()} {_pid_namespace()}"


def has_died(worker: str, machine: str, pid: int) -> bool:
    """Return whether a worker's process is known to be gone. Only one in sight can be."""
    is_in_sight = machine == platform.node() and worker.partition(" ")[2] in ("", _pid_namespace())
    if not is_in_sight or os.name != "posix":
        return False
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return True
    except PermissionError:
        pass
    return False


@dataclass(frozen=True, slots=True)
class Lease:
    id: str
    machine: str
    place: str
    pid: int
    lease_until: float
    is_daemon: bool
    model: str | None

    @property
    def alive(self) -> bool:
        return not has_died(self.id, self.machine, self.pid) and self.lease_until > time.time()


async def renew(fleet: Fleet, worker: str, is_daemon: bool, model: str | None) -> None:
    until = time.time() + fleet.config.worker.lease_seconds
    await fleet.db.write(
        """INSERT INTO workers VALUES (?, ?, ?, ?, ?, ?, ?)
        ON CONFLICT(id) DO UPDATE SET lease_until = excluded.lease_until, model = excluded.model""",
        (worker, platform.node(), fleet.place or "", os.getpid(), until, int(is_daemon), model),
        repeatable=True,
    )


async def _leases(fleet: Fleet) -> list[Lease]:
    return [Lease(**row) for row in await fleet.db.query("SELECT * FROM workers")]


async def daemons(fleet: Fleet) -> list[Lease]:
    return [lease for lease in await _leases(fleet) if lease.is_daemon and lease.alive]


async def give_up(fleet: Fleet, *workers: str) -> None:
    gone = f"DELETE FROM workers WHERE id {AMONG}", (json.dumps(workers),)
    await fleet.db.batch([gone, *queue.requeue_abandoned()], repeatable=True)


async def reap(fleet: Fleet) -> None:
    if dead := [lease.id for lease in await _leases(fleet) if not lease.alive]:
        await give_up(fleet, *dead)


async def forget_all(saved: Database) -> None:
    """Delete the workers from a backup's fleet."""
    await saved.write("DELETE FROM workers")


async def expect_daemon(fleet: Fleet, expected: bool) -> None:
    """Record whether a daemon is what runs this fleet, so that its absence is a problem."""
    sql = "UPDATE pulse SET expects_daemon = ?1 WHERE expects_daemon <> ?1"
    await fleet.db.write(sql, (int(expected),), repeatable=True)


async def is_daemon_expected(fleet: Fleet) -> bool:
    return bool(await fleet.db.query("SELECT 1 FROM pulse WHERE expects_daemon"))
