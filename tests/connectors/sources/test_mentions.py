from dataclasses import replace
from datetime import date

import pytest

from connectors.records import Story
from connectors.sources.registry import build

ADDRESS = "mentions this address."
STREET = "mentions a street with the same name as this home's."


@pytest.mark.parametrize(
    ("address", "text", "expected"),
    [
        ("40324 Cedar Lane", "A variance for J. Doe at 40324 CEDAR LN.", ADDRESS),
        ("40324 Cedar Ln #2", "A culvert at 140324 Cedar Lane", STREET),
        ("40324 Cedar Lane", "Cedaredge adds a lane; the cedar lanes flood", None),
        ("12 N. 2nd St", "A shed at 12 North Second\nStreet", ADDRESS),
        ("Lot 2 O Road", "Chip seal on O Rd", STREET),
        ("Lot 2 O Road", "There is no road there", None),
        ("14500 4100 Road", "Closing 4100 Rd", STREET),
        ("4100 Road", "Any road will do", None),
        ("5 Main", "The main item", None),
        ("300 Grand Ave", "Town of Paonia\n214 Grand Avenue\nAgenda", None),
        ("300 Grand Ave", "Town of Paonia\n214 Grand Avenue\nSidewalks on Grand Avenue", STREET),
    ],
)
async def test_what_counts_as_a_mention(said, target, address, text, expected):
    story = Story("s", "Agenda", None, "Paonia", "civic", text=text)
    about = replace(target, home=replace(target.home, address=address), stories=(story,))
    assert (await said(build("mentions", {}), about)).get("s") == (
        expected and f'"Agenda" (Paonia) {expected}'
    )


async def test_the_address_comes_first_and_then_the_newest(said, target):
    stories = [
        Story(f"s{day}", "Orchard Avenue repaved", date(2026, 4, day), "Paper") for day in (1, 3, 2)
    ]
    stories.append(Story("old", "Fire at 100 Orchard Ave.", date(2020, 1, 1), "Paper"))
    facts = await said(build("mentions", {"limit": 2}), replace(target, stories=tuple(stories)))
    assert list(facts) == ["summary", "old", "s3"]
    assert "4 of 4" in facts["summary"]
