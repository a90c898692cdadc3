"""A household's news and the operator's alerts, through Apprise to a loopback server."""

import asyncio
import shutil
import stat
import threading
from dataclasses import replace

import pytest

from agents.advisor import actions as advisor
from agents.clock import Clock
from agents.errors import BadInput, Forbidden
from agents.fleet import upkeep
from agents.fleet.action import Caller, Role
from agents.fleet.actions import notifications, runs, storage
from agents.kinds import open_fleet
from brain.serialize import to_json
from console import monitor
from tests.fakes import exports
from tests.fakes.web import Response, serve
from tests.harness import dump, until

SECRET = "s3cret-topic"


class Phone:
    def __init__(self, web, name):
        self.web = web
        self.path = f"/{name}/{SECRET}"
        self.url = web.url.replace("http", "json") + self.path
        self.works()

    def works(self):
        self.web.on(self.path, {})

    def messages(self):
        return [
            f"{sent.json['title']}\n{sent.json['message']}" for sent in self.web.asked(self.path)
        ]


@pytest.fixture
def web():
    with serve() as web:
        yield web


@pytest.fixture
async def town(world):
    await world.market(sold=0, for_sale=8)
    await world.advisor(budget=987_654, brief="We keep alpacas.")
    await world.send("a", "save", "h1")
    await runs.tick(world.caller)
    return world


async def phone_of(world, web, name, agent=None):
    phone = Phone(web, name)
    await notifications.notify_add(world.caller, phone.url, agent)
    return phone


async def cut(world, dollars):
    """Cut the followed home's ask, and that of one which they do not follow."""
    homes = exports.for_sale(8)
    for home in homes[:2]:
        home["price"] -= dollars
    world.later(minutes=1)
    await world.load(homes)


async def test_a_cut_on_a_followed_home_goes_once_to_each_phone_whoever_is_running(town, web):
    town.configure('http.public_url = "https://homes.example"')
    phones = [await phone_of(town, web, name, "a") for name in ("ana", "bo")]
    await cut(town, 5000)
    async with open_fleet(town.fleet.root, clock=town.fleet.clock) as other:
        await asyncio.gather(runs.tick(town.caller), runs.tick(Caller(other, "other")))
        await asyncio.gather(upkeep.notify(town.fleet), upkeep.notify(other))
    await runs.tick(town.caller)
    for phone in phones:
        (message,) = phone.messages()
        assert (
            "1 H2 Orchard Rd: cut from" in message and "https://homes.example/homes/h1" in message
        )


async def test_the_brief_is_sent_with_nothing_private_and_a_quiet_day_sends_nothing(town, web):
    phone = await phone_of(town, web, "ana", "a")
    town.later(hours=6)
    await runs.tick(town.caller)
    (brief,) = phone.messages()
    assert "morning brief" in brief and not any(
        word in brief for word in ("987", "alpacas", "budget")
    )
    town.later(days=1)
    await runs.tick(town.caller)
    assert phone.messages() == [brief]


async def test_a_failure_shows_in_status_is_retried_and_repeats_nothing_that_worked(town, web):
    town.configure("worker.retry_seconds = 0")
    down, up = [await phone_of(town, web, name, "a") for name in ("ana", "bo")]
    web.on(down.path, Response(status=500))
    await cut(town, 5000)
    assert {run.outcome for run in await runs.tick(town.caller)} == {"ok"}
    status = await town.status("a")
    assert status.healthy and "has failed 1 time" in status.problems[0]
    assert SECRET not in str(to_json(status))
    down.works()
    for _ in range(2):
        await runs.tick(town.caller)
    assert (len(down.messages()), len(up.messages()), (await town.status("a")).problems) == (
        2,
        1,
        [],
    )


async def test_a_destination_that_hangs_holds_up_no_beat_and_no_other(town, web):
    slow, quick = [await phone_of(town, web, name, "a") for name in ("ana", "bo")]
    release = threading.Event()
    web.on(slow.path, lambda request: release.wait(30) and {})
    watching = asyncio.create_task(monitor.watch(town.fleet))
    try:
        for number in (1, 2):
            await cut(town, 5000 * number)
            await town.beat("a", "tend")
            await until(lambda number=number: len(quick.messages()) == number)
    finally:
        release.set()
        watching.cancel()
        await asyncio.wait([watching])


async def test_the_operator_hears_once_of_a_break_a_recovery_and_a_waiting_household(town, web):
    phone = await phone_of(town, web, "operator")

    async def news():
        before = len(phone.messages())
        for _ in range(2):
            await runs.tick(town.caller)
        return phone.messages()[before:]

    assert await news() == []
    brain = town.fleet.root / (await town.status("a")).brain
    await storage.backup(town.caller, town.scratch / "saved")
    brain.unlink()
    (broke,) = await news()
    assert "needs attention" in broke and "advisor/a" in broke and "is missing" in broke
    await storage.restore_latest(town.caller, "a")
    (recovered,) = await news()
    assert "recovered" in recovered and "Resolved: " in recovered and "Run `" not in recovered

    await town.send("a", "say", text="Can you call me? It is about the alpacas.")
    (waiting,) = await news()
    assert "advisor/a" in waiting and "waiting" in waiting and "alpacas" not in waiting
    await advisor.reply(town.caller, "a", "Calling now.")
    assert await news() == []


async def test_a_url_is_an_operators_to_set_and_is_in_one_private_file_alone(town, web, caplog):
    phone = await phone_of(town, web, "ana", "a")
    for role in (Role.VIEWER, Role.BUYER):
        with pytest.raises(Forbidden):
            await notifications.notify_add(replace(town.caller, role=role), phone.url, "a")
    for url, agent in (
        (f"nosuch://{SECRET}", None),
        (f"{phone.url} {phone.url}2", None),
        (phone.url, "m"),
    ):
        with pytest.raises(BadInput) as caught:
            await notifications.notify_add(town.caller, url, agent)
        assert SECRET not in str(caught.value)
    web.on(phone.path, Response(status=403))
    (tested,) = await notifications.notify_test(town.caller)
    await storage.backup(town.caller, town.scratch / "saved")
    shown = [tested, await notifications.notify_list(town.caller), await runs.audit(town.caller)]
    assert tested.error and SECRET not in str(to_json(shown)) + caplog.text + dump(
        town.fleet.db.address
    )

    def holders():
        files = [
            file
            for file in town.scratch.parent.rglob("*")
            if file.is_file() and ".db" not in file.name
        ]
        return [file for file in files if SECRET.encode() in file.read_bytes()]

    assert [stat.S_IMODE(file.stat().st_mode) for file in holders()] == [0o600]
    await storage.remove(town.caller, "a")
    assert holders() == []


async def test_a_copy_of_the_home_folder_notifies_no_one(town, web, tmp_path):
    phone = await phone_of(town, web, "ana", "a")
    await cut(town, 5000)
    await town.beat("a", "tend")
    copy = await asyncio.to_thread(shutil.copytree, town.fleet.root, tmp_path / "copy")
    async with open_fleet(copy, clock=Clock(town.fleet.clock.fixed)) as fleet:
        await runs.tick(Caller(fleet, "tester"))
    assert phone.messages() == []
