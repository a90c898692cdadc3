import re

import pytest

from connectors.errors import SourceFailed
from connectors.sources.registry import build
from tests.fakes.north_fork import north_fork
from tests.fakes.north_fork_replies import listing
from tests.fakes.web import Response

HOMES = [listing(n, ["81428"]) for n in range(2)]
READY = {"status": "ready"}


@pytest.fixture
def sweep(web, client, target, monkeypatch):
    monkeypatch.setenv("BRIGHTDATA_API_KEY", "token")
    web.on("/datasets/v3/trigger", {"snapshot_id": "s_1"})
    web.on("/datasets/v3/progress/s_1", READY)
    web.on("/datasets/v3/snapshot/s_1", HOMES)
    return lambda **options: build("zillow", {"url": web.url, "poll_seconds": 0, **options}).fetch(
        client, target
    )


async def test_the_recorded_paonia_snapshot(shared, client, target, monkeypatch):
    monkeypatch.setenv("BRIGHTDATA_API_KEY", "token")
    with north_fork(shared) as valley:
        harvest = await build("zillow", valley.options["zillow"]).fetch(client, target)
    assert [home.ask for home in harvest.listings] == [399_000, 549_000, 575_000]
    assert harvest.complete
    assert not re.search("[?&]key=", repr(harvest))


async def test_it_triggers_once_and_waits_through_every_kind_of_not_yet(web, sweep):
    web.on(
        "/datasets/v3/progress/s_1",
        Response(b"Snapshot does not exist", 400),
        {"status": "running"},
        READY,
    )
    web.on("/datasets/v3/snapshot/s_1", Response({"status": "building"}, 202), HOMES)
    harvest = await sweep()
    (trigger,) = web.asked("/datasets/v3/trigger")
    assert trigger.headers["Authorization"] == "Bearer token"
    assert trigger.query["discover_by"] == "input_filters"
    assert [(i["location"], i["listingCategory"]) for i in trigger.json["input"]] == [
        ("81428", "House for sale"),
        ("81428", "Sold"),
    ]
    assert (len(harvest.listings), harvest.complete) == (2, True)


@pytest.mark.parametrize(
    ("options", "progress", "snapshot", "warning"),
    [
        ({}, READY, [*HOMES, {"error_code": "dead_page"}], "failed on 1 page"),
        ({}, {**READY, "errors": 2}, HOMES, "failed on 2 pages"),
        ({}, {**READY, "records": 3}, HOMES, "collected 3 records but sent 2"),
        ({"limit_per_input": 2}, READY, HOMES, "reached `limit_per_input` in 81428"),
        ({"search_stops_at": 2}, READY, HOMES, "reached `search_stops_at` in 81428"),
        ({}, READY, [], "nothing for sale in 81428"),
        ({}, READY, Response(b"Snapshot is empty", 400), "nothing for sale in 81428"),
        ({}, READY, [*HOMES, {"surprise": 1}], ""),
        ({"listed_within": "7 days"}, READY, HOMES, ""),
        ({"search_urls": ["https://zillow.test/paonia"]}, READY, HOMES, ""),
    ],
)
async def test_any_doubt_makes_a_sweep_partial(web, sweep, options, progress, snapshot, warning):
    web.on("/datasets/v3/progress/s_1", progress)
    web.on("/datasets/v3/snapshot/s_1", snapshot)
    harvest = await sweep(**options)
    assert not harvest.complete
    assert warning in " ".join(harvest.warnings)


@pytest.mark.parametrize(
    ("route", "answer", "message"),
    [
        ("trigger", Response(b"Customer is not active", 400), "Customer is not active"),
        ("trigger", {"snapshot_id": "../other"}, "did not parse"),
        ("progress/s_1", {"status": "failed", "error_message": "crawler broke"}, "crawler broke"),
        ("progress/s_1", {"status": "running"}, "will not buy another"),
        ("snapshot/s_1", [{"error_code": "dead_page"}], "was a readable home"),
        ("snapshot/s_1", [{"surprise": 1}], "was a readable home|did not parse"),
    ],
)
async def test_failures(web, sweep, route, answer, message):
    web.on(f"/datasets/v3/{route}", answer)
    with pytest.raises(SourceFailed, match=message):
        await sweep(wait_minutes=0)


async def test_without_a_key_nothing_is_sent(web, sweep, monkeypatch):
    monkeypatch.delenv("BRIGHTDATA_API_KEY")
    with pytest.raises(SourceFailed, match="Set BRIGHTDATA_API_KEY"):
        await sweep()
    assert web.requests == []


async def test_a_part_may_pass_the_usual_limit_on_a_reply(web, sweep, client):
    client.max_bytes = 100
    assert len((await sweep()).listings) == 2


@pytest.mark.parametrize("reply", [Response(status=504), Response({"id": "s_1"})])
async def test_an_order_that_may_have_been_taken_is_not_repeated(
    web, client, target, monkeypatch, reply
):
    monkeypatch.setenv("BRIGHTDATA_API_KEY", "sesame")
    web.on("/datasets/v3/trigger", reply)
    source = build("zillow", {"url": web.url})
    for _ in range(2):
        with pytest.raises(SourceFailed):
            await source.fetch(client, target)
    assert len(web.requests) == 1
