"""What holds for each source, against made-up services."""

import re
import subprocess
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest

from connectors.errors import BadSetting, Blocked, SourceFailed
from connectors.http import Client
from connectors.presets import PRESETS
from connectors.records import Area, Harvest, Listing, Parcel
from connectors.services import brightdata, osm, rentcast
from connectors.sources import zillow
from connectors.sources.registry import SOURCES, build
from tests.fakes import north_fork_replies as replies
from tests.fakes.nationwide import nationwide
from tests.fakes.north_fork_replies import PERSON
from tests.fakes.web import Response

ROOT = Path(__file__).parents[3]
CALLING = [name for name in SOURCES if name not in ("folder", "ratings", "mentions")]
PAGING = ("parcels", "rentcast", "zillow", "sales", "civic", "schools", "water", "home_permits")
NO_ROWS = replies.features()
NO_PLACES = {"result": {"geographies": {}}}
# For each source: what its service sends when it has nothing, by route, and what it then says.
EMPTY = {
    "parcels": ({"": NO_ROWS}, "no parcels|no rows"),
    "rentcast": ({"": Response({"status": 404}, 404)}, "lists nothing for sale"),
    "zillow": ({"url/datasets/v3/snapshot/": []}, "found nothing for sale"),
    "sales": ({"": []}, "no sale in this market"),
    "rates": ({"": b"date,pmms30\n"}, "holds no rate"),
    "area": ({"": NO_ROWS}, "has no ZIP 81428"),
    "index": ({"": b"RegionName,StateCodeFIPS,MunicipalCodeFIPS\n"}, "no index for county"),
    "news": ({"": replies.feed()}, "^$"),
    "civic": ({"paonia": {"value": []}, "delta": "<p>No results</p>", "hotchkiss": "<p>"}, ""),
    "schools": ({"": NO_ROWS}, "lists 0 public schools"),
    "census": ({"": Response(status=204)}, "has no county"),
    "permits": ({"": Response(status=404)}, "no recent permit counts"),
    "geocoder": ({"": {"result": {"addressMatches": []}}}, "was not found on the map"),
    "county": ({"url/taxweb/results.jsp": replies.search_results()}, "no account|not found"),
    "water": ({"": Response(b"zero records from CDSS", 404)}, "no .*water right"),
    "maps": ({"overpass_url": {"elements": []}}, "shows no grocery store"),
    "flood": ({"": NO_ROWS}, "does not mean safe"),
    "wildfire": ({"hazard_url": {"value": "NoData"}, "risk_url": NO_ROWS}, "no "),
    "soils": ({"": {}}, "has not mapped"),
    "district": ({"": NO_PLACES}, "maps no school district"),
    "home_permits": ({"": []}, "lists no permit"),
}


@pytest.fixture
def target(target):
    return replace(target, area=Area("08", "029", "Delta County, CO", 38.87, -107.6))


@pytest.fixture
def valley(monkeypatch, tmp_path, target):
    with nationwide(tmp_path, target.today) as valley:
        for name, value in valley.env.items():
            monkeypatch.setenv(name, value)
        (valley.folder / "export.csv").write_text("address,price\n")
        yield valley


@pytest.fixture
def fetch(valley, client, target):
    """Fetches from a source as if for the first time."""

    def fetch(name, client=client, **options):
        about = replace(target, notes={})
        if name == "geocoder":
            about = replace(about, home=replace(target.home, lat=None, lon=None))
        return build(name, valley.options[name] | options).fetch(client, about)

    return fetch


@pytest.mark.parametrize("name", SOURCES)
def test_the_fake_replaces_every_address(valley, name):
    options = build(name, valley.options[name]).options.model_dump_json()
    assert set(re.findall(r"https?://[^/\"]+", options)) <= {valley.web.url}


@pytest.mark.parametrize("name", SOURCES)
async def test_a_source_yields_what_it_declares_and_no_name_or_key(valley, client, fetch, name):
    source = build(name, valley.options[name])
    harvest = await fetch(name)
    assert source.needs() is None
    assert getattr(harvest, source.yields)
    assert harvest.warnings == ()
    assert {fact.topic for fact in harvest.facts} == set(source.topics)
    assert len({fact.key for fact in harvest.facts}) == len(harvest.facts)
    assert not re.search(f"{PERSON}|555-0100|dummy-", repr(harvest), re.IGNORECASE)
    assert valley.calls.total() == valley.calls[name] == client.calls


@pytest.mark.parametrize("name", CALLING)
async def test_a_probe_is_free_and_notices_a_failure(valley, name):
    async def pay(cap):
        pytest.fail("a probe made a paid call")

    source = build(name, valley.options[name])
    async with Client(retries=0, per_host_seconds=0, pay=pay) as client:
        await source.probe(client)
        valley.fail(name, 500)
        with pytest.raises(SourceFailed, match="answered 500"):
            await source.probe(client)


@pytest.mark.parametrize("name", CALLING)
async def test_failed_blocked_and_throttled(valley, fetch, name, monkeypatch):
    monkeypatch.setattr(osm, "OVERPASS_PAUSE_SECONDS", 0)
    async with Client(retries=1, per_host_seconds=0) as client:
        valley.fail(name, 500)
        with pytest.raises(SourceFailed, match="answered 500"):
            await fetch(name, client)
        valley.fail(name, 403)
        with pytest.raises(Blocked):
            await fetch(name, client)
        valley.mend(name)
        whole = await fetch(name, client)
        throttled = Response(status=429, headers={"Retry-After": "0"})
        valley.web.on(f"/{name}/", throttled, partial(valley.answer, name))
        assert await fetch(name, client) == whole != Harvest()


@pytest.mark.parametrize("name", CALLING)
async def test_a_reply_that_does_not_parse_is_a_failure(valley, fetch, name):
    for body in ("<html><p>Welcome to our new site</p></html>", {"moved": True}, b"\xff\x00<![x y"):
        valley.web.on(f"/{name}/", body)
        with pytest.raises(SourceFailed, match="did not parse"):
            await fetch(name)


@pytest.mark.parametrize("name", CALLING)
async def test_an_empty_reply_is_said_to_be_so_and_takes_no_home_off(valley, fetch, name):
    routes, expected = EMPTY[name]
    for route, reply in routes.items():
        valley.web.on(f"/{name}/{route}", reply)
    try:
        harvest = await fetch(name)
    except SourceFailed as error:
        said = str(error)
    else:
        assert not (harvest.complete or harvest.listings or harvest.stories)
        said = " ".join([*harvest.warnings, *(fact.text for fact in harvest.facts)])
    assert re.search(expected, said), said


@pytest.mark.parametrize("name", CALLING)
async def test_small_pages_give_the_same_harvest(valley, fetch, name, monkeypatch):
    """Each service that pages sends two rows at a time, or none on its first page."""
    whole = await fetch(name)
    calls = valley.calls[name]
    for module, constant in (
        (rentcast, "PAGE_SIZE"),
        (brightdata, "PART_SIZE"),
        (zillow, "PART_SIZE"),
    ):
        monkeypatch.setattr(module, constant, 2)
    small = {"page_size": 2} if "page_size" in SOURCES[name].options_type.model_fields else {}
    valley.starts_with_an_empty_page = True
    paged = await fetch(name, **small)
    assert replace(paged, notes={}) == replace(whole, notes={})
    assert (valley.calls[name] > 2 * calls) == (name in PAGING)


@pytest.mark.parametrize(
    "name", [name for name, source in SOURCES.items() if source.tier == 2 and name != "geocoder"]
)
async def test_a_home_that_cannot_be_looked_up_says_so_until_it_can(valley, client, target, name):
    source = build(name, valley.options[name])
    lost = replace(target, home=Listing("h1", "for_sale"))
    (fact,) = (await source.fetch(client, lost)).facts
    assert fact.text.startswith("This home has no ")
    assert client.calls == 0
    parcel = Parcel("5000001", address="100 Orchard Ave", lat=38.87, lon=-107.6)
    found = replace(lost, home=replace(lost.home, zip="81428"), parcel=parcel)
    later = {fact.key: fact.text for fact in (await source.fetch(client, found)).facts}
    assert later[fact.key] != fact.text


async def test_a_whole_county(valley, client, target):
    valley.parcels = 19_000
    valley.listings = 2_000
    place = replace(target, zips=PRESETS["north-fork"].zips)
    parcels = await build("parcels", valley.options["parcels"]).fetch(client, place)
    homes = await build("zillow", valley.options["zillow"]).fetch(client, place)
    assert (len(parcels.parcels), len(homes.listings), homes.complete) == (19_000, 2_000, True)
    assert {home.parcel for home in homes.listings} <= {parcel.key for parcel in parcels.parcels}
    assert valley.calls == {"parcels": 10, "zillow": 4}


@pytest.mark.parametrize("preset", PRESETS.values(), ids=list(PRESETS))
def test_a_preset_s_options_are_sound(preset):
    built = [build(name, options).name for name, options in preset.sources.items()]
    assert built == list(preset.sources)


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("tides", {}, "no source called 'tides'"),
        (
            "zillow",
            {"api_key": "hunter2"},
            r"sources\.zillow\.api_key is not an option. The options are url,",
        ),
        ("parcels", {}, r"sources\.parcels\.url is required"),
        (
            "flood",
            {"url": "file:///hunter2"},
            r"sources\.flood\.url is wrong: it must start with http",
        ),
        ("flood", {"url": "http://me:hunter2@127.0.0.1"}, "must not hold a password"),
        ("news", {"feeds": [{"name": "Paper"}]}, r"sources\.news\.feeds\[0\]\.url is required"),
        ("census", {"state": 8, "county": "029"}, r"sources\.census\.state is wrong"),
        (
            "permits",
            {"state": "08", "county": "029", "places": ["57300"]},
            r"sources\.permits\.region is wrong",
        ),
        ("maps", {"google_licence_allows_storing": "no"}, "google_licence_allows_storing is wrong"),
    ],
)
def test_a_bad_option_is_named_and_its_value_is_not(name, options, message):
    with pytest.raises(BadSetting, match=message) as raised:
        build(name, options)
    assert "hunter2" not in str(raised.value)


def test_a_market_with_no_source_loads_none_of_their_code():
    code = """import sys, agents.market.kind, agents.market.source_actions
print(sorted({'httpx', 'bs4', 'connectors.source'} & set(sys.modules)))"""
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT).strip() == b"[]"


@pytest.mark.parametrize("name", SOURCES)
def test_every_option_is_in_the_manual(name):
    manual = (ROOT / "docs" / "sources.md").read_text()
    section = manual.partition(f"### {name}\n")[2].partition("\n#")[0]
    options = SOURCES[name].options_type.model_fields
    assert [option for option in options if f"`{option}`" not in section] == []
