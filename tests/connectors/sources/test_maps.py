import asyncio
import re
import threading
from dataclasses import replace

import pytest

from connectors import hosts
from connectors.errors import Blocked, CapReached, SourceFailed
from connectors.http import Client
from connectors.sources.registry import build
from tests.fakes.web import Response

TOWNS = [
    {"name": "Paonia", "lat": 38.86, "lon": -107.59},
    {"name": "Far Side", "lat": 39, "lon": -107},
]
GOOGLE = {"provider": "google", "google_licence_allows_storing": True}
DRIVES = {
    "drive-paonia": "Paonia is about 13 minutes away by car (5.0 miles), without traffic.",
    "drive-far-side": "The map has no driving route to Far Side.",
}
GROCER = "The nearest grocery store on the map is Grocer, 0.7 miles away in a straight line."


@pytest.fixture
def maps(web, monkeypatch):
    monkeypatch.setenv("GOOGLE_MAPS_API_KEY", "sesame")
    urls = {
        f"{name}_url": f"{web.url}/{name}"
        for name in ("osrm", "overpass", "geocode", "routes", "places")
    }
    web.on("/osrm", {"code": "Ok", "durations": [[0, 754, None]], "distances": [[0, 8047, None]]})
    exists = {"status": {}, "condition": "ROUTE_EXISTS", "duration": "754s", "distanceMeters": 8047}
    web.on("/routes", [{"destinationIndex": 1, "condition": "ROUTE_NOT_FOUND"}, exists])
    grocer = {
        "displayName": {"text": "Grocer"},
        "location": {"latitude": 38.88, "longitude": -107.6},
    }
    web.on("/places", {"places": [grocer]}, {})
    return lambda **options: build("maps", {"towns": TOWNS, **urls, **options})


@pytest.fixture
def geocoded(samples):
    """A recorded reply, which is YAML that is JSON but for its comments and trailing commas."""
    return lambda name: re.sub(
        rb"(?m)^#.*|,(?=\s*[}\]])", b"", (samples / f"google_geocode_{name}.yml").read_bytes()
    )


async def test_openstreetmap(web, maps, said):
    far = {"lat": 39, "lon": -107.6, "tags": {"shop": "supermarket", "name": "Far"}}
    near = {
        "center": {"lat": 38.88, "lon": -107.6},
        "tags": {"shop": "supermarket", "name": "Grocer"},
    }
    web.on("/overpass", {"elements": [far, near]})
    facts = await said(maps())
    assert facts.items() >= {**DRIVES, "grocery-store": GROCER}.items()
    assert facts["hospital"] == "The map shows no hospital within 15 miles."
    assert web.requests[0].path.startswith("/osrm/table/v1/driving/-107.600000,38.870000;")


async def test_a_query_that_overpass_gave_up_on_is_not_an_empty_map(web, maps, client, target):
    web.on("/overpass", {"elements": [], "remark": "runtime error: Query timed out"})
    harvest = await maps().fetch(client, target)
    assert {fact.topic for fact in harvest.facts} == {"drives"}
    assert "Query timed out" in harvest.warnings[0]


async def test_google_runs_only_with_a_licence_and_a_key(web, maps, said, monkeypatch):
    with pytest.raises(SourceFailed, match="google_licence_allows_storing"):
        await said(maps(provider="google"))
    monkeypatch.delenv("GOOGLE_MAPS_API_KEY")
    with pytest.raises(SourceFailed, match="Set GOOGLE_MAPS_API_KEY"):
        await said(maps(**GOOGLE))
    assert web.requests == []


async def test_google(web, maps, said):
    source = maps(**GOOGLE)
    assert (await said(source)).items() >= {**DRIVES, "grocery-store": GROCER}.items()
    assert source.credit == "Google Maps"
    assert {request.headers["X-Goog-Api-Key"] for request in web.requests} == {"sesame"}


async def test_a_failed_google_route_is_not_a_missing_road(web, maps, client, target):
    web.on("/routes", [{"status": {"code": 13, "message": "Internal"}}])
    harvest = await maps(**GOOGLE).fetch(client, target)
    assert {fact.topic for fact in harvest.facts} == {"nearby"}
    assert "Internal" in harvest.warnings[0]


async def test_the_cap_cuts_a_google_fetch_short_as_a_failure(web, maps, target):
    async def pay(cap):
        if len(web.requests) == 3:
            raise CapReached

    async with Client(per_host_seconds=0, pay=pay) as client:
        with pytest.raises(CapReached):
            await maps(**GOOGLE).fetch(client, target)
    assert len(web.requests) == 3


async def test_google_finds_a_home_that_has_only_an_address(web, maps, said, target, geocoded):
    lost = replace(target, home=replace(target.home, lat=None, lon=None))
    web.on(
        "/geocode",
        geocoded("ok"),
        geocoded("zero_results"),
        geocoded("ok").replace(b"ROOFTOP", b"APPROXIMATE"),
    )
    await said(maps(**GOOGLE), lost)
    assert (
        web.asked("/routes")[0].json["origins"][0]["waypoint"]["location"]["latLng"]["latitude"]
        == 37.422388
    )
    for _ in range(2):
        assert "no coordinates" in (await said(maps(**GOOGLE), lost))["grocery-store"]


async def test_google_s_probe_is_free(web, maps, geocoded):
    async def pay(cap):
        raise CapReached

    web.on(
        "/geocode",
        geocoded("invalid_request"),
        {"status": "REQUEST_DENIED", "error_message": "sesame is wrong"},
    )
    async with Client(per_host_seconds=0, pay=pay) as client:
        await maps(**GOOGLE).probe(client)
        with pytest.raises(SourceFailed, match="REQUEST_DENIED … is wrong"):
            await maps(**GOOGLE).probe(client)


async def test_google_s_403_passes_on_its_remedy_and_is_no_block(web, maps, client, target):
    remedy = "Places API (New) has not been used in project 1. Enable it, then retry."
    web.on("/geocode", {"status": "INVALID_REQUEST"})
    web.on("/places", Response({"error": {"message": remedy}}, 403))
    source = maps(**GOOGLE, towns=[])
    for call in (source.probe(client), source.fetch(client, target)):
        with pytest.raises(SourceFailed, match="Enable it, then retry") as raised:
            await call
        assert not isinstance(raised.value, Blocked)


async def test_overpass_gets_one_request_at_a_time(web, maps, client, target):
    at_once = threading.Barrier(2, timeout=0.3)

    def answer(request):
        with pytest.raises(threading.BrokenBarrierError):
            at_once.wait()
        return {"elements": []}

    web.on("/overpass", answer)
    await asyncio.gather(*(maps(towns=[]).fetch(client, target) for _ in range(2)))
    assert at_once.broken


async def test_overpass_is_left_for_30_seconds_after_a_429(web, maps, client, target, monkeypatch):
    monkeypatch.setattr(hosts, "_held_until", {})
    monkeypatch.setattr(hosts, "LONGEST_WAIT_SECONDS", 20)
    web.on("/overpass", Response(status=429, headers={"Retry-After": "1"}), {"elements": []})
    for message in ("answered 429", "asked to be left alone"):
        with pytest.raises(SourceFailed, match=message):
            await maps(towns=[]).fetch(client, target)
    assert len(web.requests) == 1
