import pytest

from connectors.errors import SourceFailed
from connectors.records import Parcel
from connectors.sources.registry import build
from tests.fakes.north_fork_replies import features


@pytest.fixture
def fetch(web, client, target):
    return lambda **options: build("parcels", {"url": web.url, **options}).fetch(client, target)


async def test_a_recorded_page_under_another_field_map(web, fetch, samples):
    web.on("/query", (samples / "arcgis_query_page.json").read_bytes())
    harvest = await fetch(fields={"key": "ID", "address": ["ADDRESS", "LOW_CROSS"]})
    assert harvest.parcels[1] == Parcel(
        "6000819", "11100 ARCHER AVE", lat=41.645236, lon=-87.998247
    )
    with pytest.raises(SourceFailed, match="no parcel_id field"):
        await fetch()


async def test_the_recorded_count_and_error(web, client, samples):
    web.on(
        "/query",
        *((samples / f"arcgis_{name}.json").read_bytes() for name in ("count_only", "error_body")),
    )
    source = build("parcels", {"url": web.url})
    await source.probe(client)
    with pytest.raises(SourceFailed, match=r"error 400 \(Unable to complete operation"):
        await source.probe(client)


async def test_pages_advance_by_the_rows_received_and_repeats_collapse(web, fetch):
    first = features({"parcel_id": "1", "situsAdd": " "}, {"parcel_id": " "}, more=True)
    second = {
        "parcel_id": 1.0,
        "situsAdd": "5 O RD",
        "sitAddZip": "81428-1",
        "landSqft": 21780,
        "apprValTot": "$9,500",
    }
    web.on("/query", first, features(second))
    harvest = await fetch()
    assert harvest.parcels == (Parcel("1", "5 O RD", "81428", 0.5, assessed=9500),)
    assert harvest.warnings == ("Left out 1 row with no parcel number.",)
    assert web.requests[1].query["resultOffset"] == "2"
    assert "own" not in web.requests[0].query["outFields"]


async def test_a_parcel_s_point_is_the_centre_of_its_largest_piece(web, fetch):
    large = [[-107, 38], [-107, 38.1], [-107, 38.2], [-106.6, 38.2], [-106.6, 38], [-107, 38]]
    small = [[-100, 30], [-100, 30.01], [-99.99, 30], [-100, 30]]
    web.on(
        "/query",
        {"features": [{"attributes": {"parcel_id": "1"}, "geometry": {"rings": [small, large]}}]},
    )
    (parcel,) = (await fetch()).parcels
    assert (parcel.lat, parcel.lon) == (38.1, -106.8)


@pytest.mark.parametrize(
    ("page", "message"),
    [
        (features(), "may not cover this county"),
        (features({"parcel_id": "1"}, more=True), "does not page"),
        (features(more=True), "does not page"),
    ],
)
async def test_failures(web, fetch, page, message):
    web.on("/query", page)
    with pytest.raises(SourceFailed, match=message):
        await fetch()
