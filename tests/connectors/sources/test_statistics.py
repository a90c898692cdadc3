"""Schools, the Census survey and building permits."""

from datetime import date

import pytest

from connectors.errors import SourceFailed
from connectors.sources.registry import build
from tests.fakes.north_fork_replies import acs, features, permit_file
from tests.fakes.web import Response

DELTA = {"state": "08", "county": "029", "places": ["57300", "37545"]}


@pytest.fixture
def schools(web):
    web.on(
        "/query",
        features({"NAME": "Mesa High", "LEAID": "08", "NCESSCH": "1", "CITY": "HOTCHKISS"}),
    )
    return build(
        "schools", {"lat": 38.8, "lon": -107.7, "locations_url": web.url, "directory_url": web.url}
    )


@pytest.fixture
def census(web, monkeypatch):
    monkeypatch.setenv("CENSUS_API_KEY", "key")
    return build("census", {**DELTA, "url": web.url})


@pytest.fixture
def permits(web):
    return build("permits", {**DELTA, "region": "West", "url": web.url})


async def test_a_school_is_joined_to_its_paged_directory_entry(web, schools, said):
    web.on("/2024/", {"results": [{"ncessch": "2", "enrollment": 9}], "next": f"{web.url}/more"})
    web.on(
        "/more",
        {"results": [{"ncessch": "1", "school_level": 3, "enrollment": 310, "teachers_fte": -2}]},
    )
    facts = await said(schools)
    assert (
        facts["1"]
        == "Mesa High is a high school in Hotchkiss. In the fall of 2024 it had 310 students."
    )


async def test_a_directory_that_leads_away_costs_only_enrollment(
    web, elsewhere, schools, client, target
):
    web.on("/2024/", {"results": [], "next": elsewhere.url})
    harvest = await schools.fetch(client, target)
    assert harvest.facts[1].text == "Mesa High is a public school in Hotchkiss."
    assert "another host" in harvest.warnings[0]
    assert elsewhere.requests == []


async def test_no_schools(web, schools, said):
    web.on("/query", features())
    assert "lists 0 public schools within 10 miles" in (await said(schools))["summary"]


async def test_the_newest_survey_is_found_and_its_codes_are_not_figures(
    web, census, client, target
):
    def answer(request):
        missing = request.query["for"] == "place:37545"
        return (
            Response(status=204)
            if missing
            else acs(request, B25077_001E="-666666666", B25064_001E="3501")
        )

    web.on("/2024/acs/acs5", answer)
    harvest = await census.fetch(client, target)
    facts = {fact.key: fact.text for fact in harvest.facts}
    assert facts["029-people"] == (
        "Delta County, Colorado had an estimated population of 1,500 "
        "and a median household income of $52,000 (±4,100) over 2020–2024."
    )
    assert "had an estimated median rent of $3,500 or more over" in facts["57300-costs"]
    assert harvest.facts[0].as_of == date(2024, 12, 31)
    assert harvest.warnings == ("The survey has no place 37545 in state 08. Check `places`.",)


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (Response(status=302, headers={"Location": "/missing_key.html"}), "Check CENSUS_API_KEY"),
        (Response(status=204), "no county 029"),
        (Response(status=404), "answered 404"),
        ([["NAME"], ["Delta"]], "did not parse"),
    ],
)
async def test_survey_failures(web, census, said, answer, message):
    web.on("/", answer)
    with pytest.raises(SourceFailed, match=message):
        await said(census)


def test_the_survey_needs_a_key(census, monkeypatch):
    monkeypatch.delenv("CENSUS_API_KEY")
    assert "CENSUS_API_KEY" in census.needs()


async def test_the_recorded_permit_files(web, permits, said, samples):
    web.on("/County/co2024a.txt", (samples / "census_bps_co2024a.txt").read_bytes())
    web.on("/Place/West Region/we2024a.txt", (samples / "census_bps_we2024a.txt").read_bytes())
    assert await said(permits) == {
        "029": "Delta County permitted 115 new homes in 2024 (63 single-family).",
        "57300": "Paonia town permitted 7 new homes in 2024 (7 single-family).",
        "37545": "Hotchkiss town permitted 0 new homes in 2024.",
        "coverage": "The count for Delta County is the sum of its towns, so building outside them is not counted.",
    }


async def test_permits_over_the_years_and_an_imputed_town(web, permits, said):
    web.on("/", lambda request: permit_file(request.path).replace(b",12,Paonia", b",0,Paonia"))
    facts = await said(permits)
    assert facts["029"].endswith(
        "46 new homes in 2025 (40 single-family), after 46 in 2024 and 46 in 2023."
    )
    assert "the Bureau estimated" in facts["57300"]
    assert "estimated" not in facts["37545"]
    assert "coverage" not in facts


async def test_no_permit_files_is_a_failure(permits, said):
    with pytest.raises(SourceFailed, match="no recent permit counts"):
        await said(permits)
