"""The daemon: a worker, an alarm clock that turns the schedule into runs, and the SSH and HTTP listeners."""

import asyncio
import errno
import logging
import os
import socket
from contextlib import AsyncExitStack, suppress
from datetime import UTC, datetime

from apscheduler.schedulers.asyncio import AsyncIOScheduler

from agents.errors import BadInput, HomeZeroError
from agents.fleet import addresses, leases, schedule, upkeep, watching
from agents.fleet.action import Caller
from agents.fleet.fleet import Fleet
from agents.fleet.worker import Worker
from agents.model import reasons
from brain.db.protocol import DatabaseError
from console import monitor

log = logging.getLogger("homezero")
LOOK_SECONDS = 20
WATCH_SECONDS = 5
DEMO_DAY_SECONDS = 24
Address = tuple[str, int]


async def serve(
    fleet: Fleet,
    stop: asyncio.Event,
    *,
    ssh: Address | None = None,
    http: Address | None = None,
    replay: int | None = None,
    is_child: bool = False,
) -> None:
    """Run until `stop` is set. With `replay`, also play that many days of the demo; -1 is all of them."""
    # APScheduler only wakes us. The queue's unique slot row decides what runs, so a late or repeated alarm is harmless.
    alarms = AsyncIOScheduler(
        timezone=UTC, job_defaults={"misfire_grace_time": None, "coalesce": True}
    )

    timekeeper = schedule.Timekeeper(fleet)

    async def enqueue_due() -> None:
        try:
            upcoming = await timekeeper.enqueue_due()
        except DatabaseError as error:
            log.error("the schedule could not be read", extra={"about": {"error": str(error)}})
            return
        if upcoming and upcoming > datetime.now(UTC) and not stop.is_set():
            alarms.add_job(
                enqueue_due, "date", run_date=upcoming, id="next slot", replace_existing=True
            )

    async def do_chores() -> None:
        with suppress(DatabaseError):  # `enqueue_due` reports a fleet that is down
            await upkeep.tidy(fleet)
            await upkeep.back_up(fleet)

    async with AsyncExitStack() as stack:
        # Listeners come first, so that a port in use is found before any run is taken; and they go last, so that a
        # request which waits for a run outlives the drain.
        await _listen(stack, fleet, stop, ssh, http)
        worker = await stack.enter_async_context(Worker(fleet, is_daemon=True))
        if not is_child:  # a console's own daemon is meant to stop with it
            await leases.expect_daemon(fleet, True)
        lookouts = [asyncio.create_task(each) for each in (monitor.watch(fleet), _watch(fleet))]
        stack.callback(fleet.config_watch.drop_last_good)
        stack.push_async_callback(asyncio.wait, lookouts)
        for lookout in lookouts:
            stack.callback(lookout.cancel)
        # These also notice new agents, and a laptop that has slept through a slot.
        for job in (enqueue_due, do_chores):
            alarms.add_job(job, "interval", seconds=LOOK_SECONDS, next_run_time=datetime.now(UTC))
        alarms.start()
        stack.callback(alarms.shutdown, wait=False)
        if replay is not None:
            stack.callback(asyncio.create_task(_replay(fleet, replay)).cancel)
        no_model = reasons.absent(fleet.config)
        about = {
            "home": str(fleet.root),
            "pid": os.getpid(),
            "no_model": str(no_model) if no_model else None,
        }
        log.info("daemon started", extra={"about": about})
        await worker.serve(stop)
    log.info("daemon stopped")


async def _watch(fleet: Fleet) -> None:
    """Keep looking for what should not wait for the schedule, such as a new file in a folder."""
    while True:
        await asyncio.sleep(WATCH_SECONDS)
        try:
            await watching.look(fleet)
        except DatabaseError:
            pass  # the schedule's alarm reports a fleet that is down
        except Exception:
            log.exception("the watch failed")


async def _listen(
    stack: AsyncExitStack,
    fleet: Fleet,
    stop: asyncio.Event,
    ssh: Address | None,
    http: Address | None,
) -> None:
    sockets = {}
    if ssh and not hasattr(os, "openpty"):
        raise BadInput("--ssh needs a pseudo-terminal, which Windows lacks. Use --http, or WSL.")
    for name, address in (("ssh", ssh), ("http", http)):
        if address:
            sockets[name] = stack.enter_context(_bind(name, *address))
    for name, bound in sockets.items():
        host, port = bound.getsockname()[:2]
        about = {"listener": name, "host": host, "port": port}
        if name == "ssh":
            from console.ssh import server as ssh_server

            about["host_key"] = await stack.enter_async_context(
                ssh_server.listen(fleet, bound, stop)
            )
        else:
            from console.http import server as http_server
            from console.web.app import with_pages

            await stack.enter_async_context(http_server.listen(fleet, bound, stop, with_pages))
            await stack.enter_async_context(addresses.announced(fleet, host, port))
        log.info("listening", extra={"about": about})


def _bind(name: str, host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        bound = socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:  # TypeError is for a host that cannot be encoded
        code = getattr(error, "errno", None)
        if code == errno.EADDRINUSE:
            why = "that port is in use. Stop what has it, which may be another daemon, or choose another."
        elif code == errno.EACCES:
            why = "this user may not use that port. Choose one above 1023."
        else:
            why = "that is not an address of this machine. Use 127.0.0.1, or 0.0.0.0 for all."
        raise HomeZeroError(f"Cannot serve --{name} on {host}:{port}: {why}") from None
    # Connections inherit this. Without it, a reply's body waits 40 ms behind its headers.
    bound.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return bound


async def _replay(fleet: Fleet, days: int) -> None:
    from agents.demo import replay

    while True:
        await asyncio.sleep(DEMO_DAY_SECONDS / 3)
        try:
            await replay.advance(
                Caller(fleet, "demo"), None if days < 0 else days, log.info, DEMO_DAY_SECONDS
            )
            return
        except HomeZeroError as error:  # the operator stopped one of its runs, say
            log.warning("the demo's day was interrupted", extra={"about": {"error": str(error)}})
