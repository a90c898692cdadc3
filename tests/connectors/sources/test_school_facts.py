"""A home's school district, and ratings from the operator's file."""

from dataclasses import replace

import pytest

from connectors.errors import SourceFailed
from connectors.records import District
from connectors.sources.registry import build

ROWS = [
    ("School Name", "Score", "District Name", "Year"),
    ("Peña Elementary", "71", "Mesa Public Schools", "2024"),
    ("Peña Elementary", "78", "Mesa Public Schools", "2025"),
    ("New Academy", "N/A", "Mesa Public Schools", "2025"),
    ("Far High", "90", "Mesa Grande Public Schools", "2025"),
]


@pytest.fixture
def ratings(tmp_path):
    def from_file(content):
        path = tmp_path / "ratings.csv"
        path.write_bytes(content)
        fields = {"school": "school name", "rating": "score", "district": "district name"}
        return build("ratings", {"path": str(path), "rated_by": "The state", "fields": fields})

    return from_file


async def test_a_home_may_have_a_district_for_each_level(web, said):
    layers = {
        "Elementary School Districts": [{"GEOID": "1700001", "NAME": "Oak District 97"}],
        "Secondary School Districts": [{"GEOID": "1700002", "NAME": "Oak District 200"}],
        "Unified School Districts": [{"GEOID": "1799997", "NAME": "School District Not Defined"}],
    }
    web.on("/", {"result": {"geographies": layers}})
    assert (await said(build("district", {"url": web.url})))["district"].startswith(
        "This home's map point is in Oak District 97 for elementary school and Oak District 200 "
        "for high school."
    )


@pytest.mark.parametrize(
    ("encoding", "separator", "ending"),
    [
        ("utf-8", ",", "\n"),
        ("utf-8-sig", ";", "\r\n"),
        ("utf-16", "\t", "\r\n"),
        ("cp1252", ",", "\r"),
    ],
)
async def test_the_latest_ratings_of_the_home_s_district_however_the_file_was_saved(
    ratings, said, target, encoding, separator, ending
):
    source = ratings(ending.join(map(separator.join, ROWS)).encode(encoding))
    about = replace(target, districts=(District("0800001", "Mesa School District"),))
    summary, *schools = (await said(source, about)).values()
    assert "1 school in this home's district" in summary
    assert schools == ["Peña Elementary is rated 78 for 2025."]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "no column 'school name'"),
        (b"School Name,Grade\nA,1", "Set `fields.rating`"),
        (b"School Name,Score\nA,1", "cannot be matched to a home"),
    ],
)
async def test_a_file_that_will_not_do_says_why(ratings, said, content, message):
    with pytest.raises(SourceFailed, match=message):
        await said(ratings(content))
