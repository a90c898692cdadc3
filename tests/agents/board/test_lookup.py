import pytest

from agents.board import asking, lookup, streets
from agents.board.entry import Entry
from agents.errors import NotFound


def home(listing, address, zip="60610", url=None):
    return Entry(listing, address, "for_sale", address=address, zip=zip, url=url)


HOMES = [
    home("z", "42 Oakwood Dr", "27517", "https://www.zillow.com/homedetails/42-Oakwood/5551_zpid/"),
    home("7771", "9 Bare Ct"),
    home("a", "1440 N Lake Shore Dr Unit 34E", url="https://www.redfin.com/IL/x/y/home/182"),
    home("b", "1440 N Lake Shore Dr #3A"),
    home("c", "12 Main St"),
    home("d", "12 Main St", "60611"),
    home("e", "420 Oakwood Dr"),
    home("f", "5 Elm Ave"),
]


@pytest.mark.parametrize(
    ("name", "listing"),
    [
        ("https://www.zillow.com/homes/for_sale/5551_zpid/?utm_source=text", "z"),
        ("zillow.com/homedetails/Other-Words/7771_zpid", "7771"),
        ("https://redfin.com/IL/Chicago/anything/home/182#photos", "a"),
        (
            "https://www.zillow.com/homedetails/1440-N-Lake-Shore-Dr-APT-3A-Chicago-IL-60610/1_zpid/",
            "b",
        ),
        ("https://www.redfin.com/IL/Chicago/1440-N-Lake-Shore-Dr-60610/unit-3A/home/2", "b"),
        ("https://www.realtor.com/realestateandhomes-detail/5-Elm-Ave_Chicago_IL_60610_M1-2", "f"),
        ("1440 north lake shore drive 34e", "a"),
        ("1440 N Lake Shore Dr, Apt 3A, Chicago, IL 60610", "b"),
        ("42 Oakwood Drive Chapel Hill NC 27517", "z"),
        ("42 oakwood", "z"),
        ("1440 Lake Shore Dr #3A", "b"),
        ("12 Main St, Chicago 60611", "d"),
    ],
)
def test_a_home_is_found_by_any_link_or_spelling(name, listing):
    assert lookup.find(name, HOMES).listing == listing


@pytest.mark.parametrize(
    ("name", "error"),
    [
        ("12 Main St", "could be any of"),
        ("1440 N Lake Shore Dr", "could be any of"),
        ("1440 N Lake Shore Dr #9Z", "no listing"),
        ("42 Oakwood Ct", "no listing"),
        ("42 Oakwood Dr, Durham, NC 27701", "no listing"),
        ("5 Elm Ave 2B", "no listing"),
        ("5 Elm Ave N", "no listing"),
        ("1440 S Lake Shore Dr #3A", "no listing"),
        ("https://www.zillow.com/homedetails/555_zpid/", "no listing"),
        ("https://www.zillow.com/", "no listing"),
        ("", "no listing"),
    ],
)
def test_a_near_miss_is_never_taken_for_a_home(name, error):
    with pytest.raises(NotFound, match=error):
        lookup.find(name, HOMES)


@pytest.mark.parametrize(
    ("text", "listings"),
    [
        ("What should we offer on 42 Oakwood Dr?", ["z"]),
        ("Is 420 Oakwood's roof as old as 5 Elm Ave.'s?", ["e", "f"]),
        ("Look: https://www.redfin.com/IL/x/y/home/182, nice!", ["a"]),
        ("We need 5 bedrooms and 12 acres, or 42 Oakwood Court", []),
    ],
)
def test_the_homes_that_a_sentence_names(text, listings):
    assert [home.listing for home in lookup.mentioned(text, HOMES)] == listings


@pytest.mark.parametrize(
    ("text", "strictly", "loosely"),
    [
        ("the one on Elm", "f", "f"),
        ("that Bare Court place", "7771", "7771"),
        ("the house on Oakwood", "ze", "ze"),
        ("is elm sold", "", "f"),
        ("which is cheaper, bare or elm", "", "7771f"),
        ("nothing on Main St, please", "", "cd"),
        ("what is the one on Elm Court", "", ""),
        ("is 6 Elm Ave sold", "", ""),
        ("the main house is on an elm-lined road", "", ""),
        ("any homes to see at Lake Shore Park", "", ""),
        ("We sold the house on Elm", "", ""),
        ("my sister used to live in the Elm Ave house", "", ""),
        ("we toured Elm two years ago", "", ""),
        ("who owns the house on Elm", "f", "f"),
        ("what was the one on Elm in 1997?", "f", "f"),
        ("the house on Elm sold", "f", "f"),
        ("the house on Elm was built in 1978", "f", "f"),
        ("what about bare floors", "", ""),
        ("what about bare instead", "", "7771"),
        ("the sunny house was nicer", "", ""),
        ("the Sunny house was nicer", "s", "s"),
    ],
)
def test_the_homes_that_a_street_names(text, strictly, loosely):
    for is_loose, listings in ((False, strictly), (True, loosely)):
        homes = [*HOMES, home("s", "8 Sunny Ct")]
        found = streets.mentioned(text, homes, loosely=is_loose, other_names=["Lake Shore Park"])
        assert "".join(home.listing for home in found) == listings


def test_questions_are_told_from_remarks():
    assert all(
        map(asking.is_question, ["Nice. Is it loud?", "how old is the roof", "Tell me more"])
    )
    assert not any(
        map(asking.is_question, ["What a porch!", "See x.test/?a=1", "Will need a roof"])
    )
    for question in ("whats the tax", "is 5 Elm overpriced", "any price cuts", "did Elm sell"):
        assert asking.is_question(question), question
    for remark in ("is too small", "does not have a yard", "anything but a condo", "is exactly it"):
        assert not asking.is_question(remark), remark
    assert asking.is_about_the_market("How is the market doing?")
    assert not asking.is_about_the_market("How long has it been on the market?")
