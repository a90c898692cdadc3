"""Flood, wildfire, soils and water."""

import json
from datetime import date

import pytest

from connectors.errors import SourceFailed
from connectors.sources.registry import build
from tests.fakes.north_fork_replies import PERSON, SOIL, cdss, ditch, features, right, well
from tests.fakes.web import Response

HERE = (38.87, -107.6)
NO_ROWS = Response(b"This URL is properly formatted, but returns zero records from CDSS.", 404)
MINIMAL = {"FLD_ZONE": "X", "ZONE_SUBTY": "AREA OF MINIMAL FLOOD HAZARD"}


@pytest.mark.parametrize(
    ("zones", "words"),
    [
        ([], "unmapped, which does not mean safe"),
        ([{"FLD_ZONE": "AREA NOT INCLUDED"}], "unmapped"),
        ([MINIMAL], "minimal hazard"),
        (
            [MINIMAL, {"FLD_ZONE": "X", "ZONE_SUBTY": "0.2 PCT ANNUAL CHANCE FLOOD HAZARD"}],
            "0.2% chance",
        ),
        ([{"FLD_ZONE": "D"}], "has not determined"),
        (
            [{"FLD_ZONE": "A", "STATIC_BFE": -9999.0, "LEN_UNIT": "Feet"}, MINIMAL],
            "each year. Other parts",
        ),
        (
            [{"FLD_ZONE": "AE", "ZONE_SUBTY": "FLOODWAY", "STATIC_BFE": 5640, "LEN_UNIT": "Feet"}],
            "5,640 feet",
        ),
    ],
)
async def test_the_worst_flood_zone_is_told(web, said, zones, words):
    web.on("/28/query", features(*zones))
    assert words in (await said(build("flood", {"url": web.url})))["zone"]
    assert web.requests[0].query["geometry"] == "-107.600000,38.870000"


async def test_the_recorded_zone_x_has_no_subtype_so_is_not_called_minimal(
    web, client, target, samples
):
    (recorded,) = json.loads((samples / "fema_nfhl_zone_x.geojson").read_bytes())["features"]
    web.on("/28/query", features(recorded["properties"]))
    web.on("/3/query", features({"EFF_DATE": 1282262400000}, {"EFF_DATE": 253392451200000}))
    (fact,) = (await build("flood", {"url": web.url}).fetch(client, target)).facts
    assert "zone X, which FEMA does not class as a special flood hazard area" in fact.text
    assert fact.as_of == date(2010, 8, 20)


@pytest.mark.parametrize(
    ("value", "words"), [("4", "high (4 of 5)"), ("6", "non-burnable"), ("NoData", "unknown")]
)
async def test_wildfire_classes(web, said, value, words):
    web.on("/identify", {"value": value})
    web.on("/query", features({"WFIR_RISKR": "Insufficient Data"}))
    facts = await said(build("wildfire", {"hazard_url": web.url, "risk_url": web.url}))
    assert words in facts["hazard"]
    assert "no wildfire rating" in facts["tract"]
    assert json.loads(web.requests[0].query["geometry"])["spatialReference"] == {"wkid": 4326}


async def test_a_wildfire_value_that_is_no_class_costs_only_that_half(web, client, target):
    web.on("/identify", {"value": "812"})
    web.on("/query", features({"WFIR_RISKR": "Very High"}))
    harvest = await build("wildfire", {"hazard_url": web.url, "risk_url": web.url}).fetch(
        client, target
    )
    assert ["very high for the whole census tract" in fact.text for fact in harvest.facts] == [True]
    assert "812 is not a hazard class" in harvest.warnings[0]


async def test_soils(web, said):
    source = build("soils", {"url": web.url})
    web.on(
        "/",
        SOIL,
        {},
        b"",
        "Site is under daily maintenance",
        Response(b"<ServiceException>Bad SQL", 400),
    )
    facts = await said(source)
    assert "point(-107.600000 38.870000)" in web.requests[0].json["query"]
    assert "3 with irrigation and 6 without irrigation" in facts["capability"]
    assert "Very limited" in facts["septic"]
    for _ in range(2):
        assert await said(source) == {
            "unit": "The soil survey has not mapped this home's map point."
        }
    for message in ("daily maintenance", "Bad SQL"):
        with pytest.raises(SourceFailed, match=message):
            await said(source)


async def test_water_is_nearby_never_owned_and_units_are_kept_apart(web, said, monkeypatch):
    monkeypatch.setenv("CDSS_API_KEY", "key")
    stored = right(
        *HERE,
        netAbsolute=40,
        decreedUnits="A",
        decreedUses="0",
        appropriationDate="0001-01-01T00:00:00",
    )
    private = right(
        *HERE, wdid="4099902", structureType="Well", structureName=f"{PERSON} WELL", latitude=38.875
    )
    far = right(*HERE, wdid="4099903", latitude=38.88, appropriationDate="1870-01-01T00:00:00")
    web.on("/waterrights", cdss(private, right(*HERE), pages=2), cdss(stored, far, pages=2))
    web.on("/structures", cdss(ditch(*HERE), {**ditch(*HERE), "ciuCode": "B"}))
    web.on(
        "/wellpermits",
        cdss(well(*HERE), {**well(*HERE), "permitCurrentStatusDescr": "Well Abandoned"}),
    )
    facts = await said(build("water", {"url": web.url}))
    assert list(facts) == ["rights", "right-4099901", "right-4099902", "ditches", "wells"]
    assert (
        "3 decreed water rights diverted within 0.5 miles, the oldest appropriated in 1889"
        in facts["rights"]
    )
    assert "do not show that this property owns any" in facts["rights"]
    assert facts["right-4099901"] == (
        "Nearby, 0.21 miles away: Orchard Mesa Ditch on North Fork Gunnison River has 2 rights (2.5 cubic feet per "
        "second absolute and 40 acre-feet absolute) for storage, irrigation and stock, the oldest appropriated in 1889."
    )
    assert PERSON not in facts["right-4099902"]
    assert "1 active ditch headgate" in facts["ditches"]
    assert "2 well permits within 0.5 miles, 1 marked as constructed" in facts["wells"]
    assert [
        (r.query["pageIndex"], r.query["radius"], r.query["apiKey"])
        for r in web.asked("/waterrights")
    ] == [
        ("1", "1", "key"),
        ("2", "1", "key"),
    ]


async def test_only_cdss_s_own_404_means_no_water(web, said):
    source = build("water", {"url": web.url})
    with pytest.raises(SourceFailed, match="answered 404"):
        await said(source)
    web.on("/", cdss({"wdid": "1", "lat": 38.87}), NO_ROWS)
    with pytest.raises(SourceFailed, match="without coordinates"):
        await said(source)
    assert [text[:18] for text in (await said(source)).values()] == ["The state lists no"] * 3
