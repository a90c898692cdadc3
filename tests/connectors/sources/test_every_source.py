"""What holds for each source, against the made-up North Fork."""

import re
import subprocess
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest

from connectors.errors import BadSetting, Blocked, SourceFailed
from connectors.http import Client
from connectors.records import Harvest, Listing, Parcel
from connectors.sources import PRESETS, TIERS, build
from tests.fakes.north_fork import north_fork
from tests.fakes.north_fork_replies import PERSON
from tests.fakes.web import Response

ROOT = Path(__file__).parents[3]
CALLING = [name for name in TIERS if name != "mentions"]


@pytest.fixture
def valley(monkeypatch):
    with north_fork() as valley:
        for name, value in valley.env.items():
            monkeypatch.setenv(name, value)
        yield valley


@pytest.mark.parametrize("name", TIERS)
def test_the_fake_replaces_every_address(valley, name):
    options = build(name, valley.options[name]).options.model_dump_json()
    assert set(re.findall(r"https?://[^/\"]+", options)) <= {valley.web.url}


@pytest.mark.parametrize("name", TIERS)
async def test_a_source_yields_what_it_declares_and_no_name_or_key(valley, client, target, name):
    source = build(name, valley.options[name])
    harvest = await source.fetch(client, target)
    assert (source.name, source.tier, source.needs()) == (name, TIERS[name], None)
    assert getattr(harvest, source.kind)
    assert harvest.warnings == ()
    assert {fact.topic for fact in harvest.facts} == set(source.topics)
    assert len({fact.key for fact in harvest.facts}) == len(harvest.facts)
    assert not re.search(f"{PERSON}|555-0100|dummy-", repr(harvest), re.IGNORECASE)
    assert valley.calls.total() == valley.calls[name] == client.calls


@pytest.mark.parametrize("name", CALLING)
async def test_a_probe_is_free_and_notices_a_failure(valley, name):
    async def may_pay():
        pytest.fail("a probe made a paid call")

    source = build(name, valley.options[name])
    async with Client(retries=0, per_host_seconds=0, may_pay=may_pay) as client:
        await source.probe(client)
        valley.fail(name, 500)
        with pytest.raises(SourceFailed, match="answered 500"):
            await source.probe(client)


@pytest.mark.parametrize("name", CALLING)
async def test_failed_blocked_and_throttled(valley, target, name):
    source = build(name, valley.options[name])
    async with Client(retries=1, per_host_seconds=0) as client:
        valley.fail(name, 500)
        with pytest.raises(SourceFailed, match="answered 500"):
            await source.fetch(client, target)
        valley.fail(name, 403)
        with pytest.raises(Blocked):
            await source.fetch(client, target)
        valley.mend(name)
        whole = await source.fetch(client, target)
        throttled = Response(status=429, headers={"Retry-After": "0"})
        valley.web.on(f"/{name}/", throttled, partial(valley.answer, name))
        assert await source.fetch(client, target) == whole != Harvest()


@pytest.mark.parametrize(
    "body", ["<html><p>Welcome to our new site</p></html>", {"moved": True}, b"\xff\x00<![x y"]
)
@pytest.mark.parametrize("name", CALLING)
async def test_a_reply_that_does_not_parse_is_a_failure(valley, client, target, name, body):
    valley.web.on(f"/{name}/", body)
    with pytest.raises(SourceFailed, match="did not parse"):
        await build(name, valley.options[name]).fetch(client, target)


@pytest.mark.parametrize("name", [name for name, tier in TIERS.items() if tier == 2])
async def test_a_home_that_cannot_be_looked_up_says_so_until_it_can(valley, client, target, name):
    source = build(name, valley.options[name])
    lost = replace(target, home=Listing("h1", "for_sale"))
    (fact,) = (await source.fetch(client, lost)).facts
    assert fact.text.startswith("This home has no ")
    assert client.calls == 0
    found = replace(
        lost, parcel=Parcel("5000001", address="100 Orchard Ave", lat=38.87, lon=-107.6)
    )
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


def test_the_preset_sets_up_every_source():
    assert [
        build(name, options).name for name, options in PRESETS["north-fork"].sources.items()
    ] == list(TIERS)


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


def test_listing_the_sources_loads_nothing_heavy():
    code = "import sys, connectors.sources; print(sorted({'httpx', 'pydantic', 'bs4'} & set(sys.modules)))"
    assert (
        subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).strip() == "[]"
    )


def test_every_option_is_in_the_manual():
    manual = (ROOT / "docs" / "sources.md").read_text()
    for name, options in PRESETS["north-fork"].sources.items():
        section = manual.partition(f"### {name}\n")[2].partition("\n#")[0]
        assert [
            option
            for option in type(build(name, options).options).model_fields
            if f"`{option}`" not in section
        ] == []
