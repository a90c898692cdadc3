"""What a cron line means, and that each of its slots runs once."""

import asyncio
from datetime import UTC, datetime, timedelta

import pytest

from agents.clock import parse_time, real_now, stamp
from agents.errors import BadInput
from agents.fleet import queue, schedule
from agents.fleet.actions import lifecycle, runs
from tests.harness import START, homezero


def slots(line, start, count):
    found = [start]
    for _ in range(count):
        found.append(schedule.slot(line, parse_time(found[-1]), after=True))
    return [at[5:16] for at in found[1:]]


@pytest.mark.parametrize(
    ("line", "start", "expected"),
    [
        # 2026-06-01 is a Monday.
        ("0 9 * * 0 UTC", "2026-06-01", ["06-07T09:00", "06-14T09:00"]),
        ("0 9 * * 7 UTC", "2026-06-01", ["06-07T09:00"]),
        ("0 9 * * 1 UTC", "2026-06-01", ["06-01T09:00", "06-08T09:00"]),
        ("0 9 * * fri,sat UTC", "2026-06-01", ["06-05T09:00", "06-06T09:00"]),
        ("0 9 10 * 5 UTC", "2026-06-01", ["06-05T09:00", "06-10T09:00", "06-12T09:00"]),
        ("0 9 * * * America/Denver", "2026-06-01", ["06-01T15:00"]),
        ("0 0 * * 1 Asia/Kolkata", "2026-06-01", ["06-07T18:30"]),
        # Denver skips 02:00 to 03:00 on 8 March, and repeats 01:00 to 02:00 on 1 November.
        ("30 2 * * * America/Denver", "2026-03-07", ["03-07T09:30", "03-08T09:00", "03-09T08:30"]),
        ("30 0 * * * America/Denver", "2026-03-08", ["03-08T07:30", "03-09T06:30", "03-10T06:30"]),
        ("30 1 * * * America/Denver", "2026-10-31", ["10-31T07:30", "11-01T07:30", "11-02T08:30"]),
        (
            "0 * * * * America/Denver",
            "2026-11-01T06:30",
            ["11-01T07:00", "11-01T08:00", "11-01T09:00"],
        ),
    ],
)
def test_a_line_means_what_cron_means(line, start, expected):
    assert slots(line, start, len(expected)) == expected


@pytest.mark.parametrize(
    ("day", "cron", "expected"),
    [
        (datetime(2026, 3, 8, tzinfo=UTC), "30 2 * * *", ["09:00"]),
        (datetime(2026, 10, 31, 23, tzinfo=UTC), "30 1 * * *", ["07:30"]),
        (
            datetime(2026, 11, 1, 6, tzinfo=UTC),
            "30 * * * *",
            ["06:30", "07:30", "08:30", "09:30", "10:30"],
        ),
    ],
)
async def test_two_schedulers_and_a_clock_change_give_one_run_per_slot(home, day, cron, expected):
    config = (
        f'[schedule]\ntimezone = "America/Denver"\n[schedule.toy]\nchore = ""\ndream = "{cron}"'
    )
    one = await home(config=config, now=day)
    other = await home(config=config, now=day)
    await one.add("t")
    while one.fleet.clock.fixed < day.replace(hour=11) + timedelta(day.hour > 11):
        one.later(minutes=20), other.later(minutes=20)
        await asyncio.gather(schedule.enqueue_due(one.fleet), schedule.enqueue_due(other.fleet))
        await one.fleet.db.query("UPDATE runs SET outcome = 'ok'")
    assert [run.slot[11:16] for run in await one.runs()] == expected


async def test_a_clock_that_is_set_back_repeats_no_slot(toys):
    await toys.add("t")
    for hours in (4, -3, 3):
        toys.later(hours=hours)
        await runs.tick(toys.caller)
    assert toys.started == [("t", "chore"), ("t", "dream")]


async def test_a_clock_that_ran_ahead_does_not_silence_the_schedule(home):
    toys = await home(now=None)
    await toys.add("t")
    await toys.fleet.db.batch(
        [("UPDATE slots SET next_at = '2099'", ()), ("UPDATE agents SET dream_due = '2099'", ())]
    )
    await schedule.enqueue_due(toys.fleet)
    (row,) = await toys.fleet.db.query(
        "SELECT dream_due, (SELECT max(next_at) FROM slots) AS next FROM agents"
    )
    assert max(row.values()) <= stamp(real_now() + timedelta(1))


async def test_an_agents_own_zone_wins_and_a_changed_line_is_rearmed(toys):
    await toys.add("t", tz="Asia/Tokyo")
    assert (await runs.upcoming(toys.caller, "t"))["dream"] == "2026-06-02T03:00:00+00:00"
    toys.configure('[schedule.toy]\nchore = ""\ndream = "0 20 * * *"')
    assert await schedule.enqueue_due(toys.fleet) == datetime(2026, 6, 1, 11, tzinfo=UTC)
    assert await runs.upcoming(toys.caller, "t") == {"dream": "2026-06-01T11:00:00+00:00"}


async def test_downtime_gives_one_catch_up_per_beat_with_parents_first(toys):
    await toys.add("z")
    await toys.add("a", "z")
    toys.later(days=5)
    ended = await runs.tick(toys.caller)
    assert toys.started == [("z", "chore"), ("z", "dream"), ("a", "chore"), ("a", "dream")]
    assert {(run.slot, run.by) for run in ended} == {
        (f"2026-06-05T{h}:00:00+00:00", "schedule") for h in (11, 12)
    }
    assert await runs.tick(toys.caller) == []


async def test_a_daemon_staggers_agents_and_a_tick_does_not_wait_for_that(toys):
    for name in "abc":
        await toys.add(name)
    toys.configure("[schedule]\nstagger_seconds = 1.5")
    toys.later(hours=2)
    await schedule.enqueue_due(toys.fleet, stagger=True)
    starts = [
        row["not_before"]
        for row in await toys.fleet.db.query("SELECT * FROM runs WHERE slot NOT NULL")
    ]
    assert [start - starts[0] for start in starts] == pytest.approx([0, 0.5, 1], abs=0.001)
    await toys.fleet.db.query("UPDATE runs SET not_before = not_before + 3600")
    assert [run.outcome for run in await runs.tick(toys.caller)] == ["ok"] * 3


async def test_a_paused_agent_runs_only_by_hand_and_catches_up_once(toys):
    await toys.add("t")
    await lifecycle.pause(toys.caller, "t")
    toys.later(days=3)
    status = await toys.status("t")
    assert (status.state, status.healthy, status.next_beat) == ("paused", True, None)
    assert await runs.tick(toys.caller) == []
    await toys.beat("t", "chore")
    await lifecycle.resume(toys.caller, "t")
    assert [run.beat for run in await runs.tick(toys.caller)] == ["chore", "dream"]
    assert (await toys.status("t")).state == "ready"


async def test_three_days_without_a_daemon_is_overdue_and_a_restart_runs_one_dream(world):
    await world.market(sold=0, for_sale=0)
    now = ("--now", stamp(START + timedelta(3)))
    (status,) = homezero(world.fleet.root, "status", *now, code=1)
    assert status["state"] == "overdue" and "homezero tick" in status["problems"][0]
    world.later(days=3)
    assert [run.beat for run in await runs.tick(world.caller)].count("dream") == 1
    assert homezero(world.fleet.root, "status", *now)[0]["state"] == "ready"


async def test_overdue_names_a_remedy_that_works(toys):
    await toys.add("t")
    toys.later(hours=8)
    assert (await toys.status("t")).healthy
    toys.later(hours=2)
    await schedule.enqueue_due(toys.fleet)
    assert "`homezero tick`" in (await toys.status("t")).problems[0]
    await lifecycle.wipe(toys.caller, "t")
    assert "`homezero beat toy/t dream`" in (await toys.status("t")).problems[0]
    await toys.beat("t", "dream")
    assert (await toys.status("t")).problems == []


async def test_a_dream_that_is_switched_off_is_never_overdue(toys):
    await toys.add("t")
    toys.configure('[schedule.toy]\ndream = ""')
    await runs.tick(toys.caller)
    toys.later(days=3)
    assert (await toys.status("t")).healthy


@pytest.mark.parametrize(
    ("days", "words"), [(-1, "before the last commit of toy/t"), (36_500, "in the future")]
)
async def test_now_is_refused_in_the_future_or_before_the_last_commit(toys, days, words):
    await toys.add("t")
    toys.later(days=days)
    for act in (runs.run_beat(toys.caller, "t", "dream"), lifecycle.wipe(toys.caller, "t")):
        with pytest.raises(BadInput, match=words):
            await act
    assert await toys.runs() == []


async def test_a_tick_refuses_the_future_and_each_brain_that_is_past_its_now(toys):
    for name in "ab":
        await toys.add(name)
    toys.later(minutes=150)
    await toys.beat("a", "dream")
    toys.later(minutes=-15)
    refused, ran = sorted(await runs.tick(toys.caller), key=lambda run: run.agent)
    assert (refused.outcome, ran.outcome) == (
        "refused",
        "ok",
    ) and "before the last commit" in refused.summary
    toys.later(days=36_500)
    with pytest.raises(BadInput, match="in the future"):
        await runs.tick(toys.caller)


async def test_a_run_that_one_tick_left_takes_the_time_of_the_tick_that_runs_it(toys):
    await toys.add("t")
    toys.later(hours=2)
    await schedule.enqueue_due(toys.fleet)
    toys.later(minutes=10)
    await toys.beat("t", "dream")
    assert [(run.beat, run.outcome) for run in await runs.tick(toys.caller)] == [("chore", "ok")]


async def test_old_runs_expire_but_an_unfinished_birth_does_not(toys):
    await toys.add("t")
    await toys.beat("t", "dream")
    toys.errors["u", "birth"] = OSError("no room")
    with pytest.raises(Exception, match="no room"):
        await toys.add("u")
    await toys.fleet.db.query("UPDATE runs SET ended = ended - 91 * 86400")
    await toys.beat("t", "chore")
    await queue.expire(toys.fleet)
    assert len(await toys.runs("1")) == 4  # so far it looks like a jump of the clock
    await toys.fleet.db.write("UPDATE runs SET ended = ended - 86400")
    await toys.beat("t", "chore")
    await toys.fleet.db.write("UPDATE runs SET ended = ended - 86400")
    await queue.expire(toys.fleet)
    assert [(run.agent, run.beat) for run in await toys.runs("1")] == [
        ("toy/u", "birth"),
        ("toy/t", "chore"),
        ("toy/t", "chore"),
    ]
