import pytest

from connectors.readers.addresses import address_key, split_place


@pytest.mark.parametrize(
    "address",
    [
        "12 North Main Street Unit 4B",
        "12  N. MAIN ST., Apt. 4-b",
        "12 n main st #4B",
        "12 N Main St, 4B",
        "12 N Main St APT #4B, Paonia, CO 81428",
    ],
)
def test_spellings_of_one_home_share_a_key(address):
    assert address_key(address, "81428-1234") == "12 n main st #4b|81428"


def test_ordinals_and_accents():
    assert address_key("5 First Avenue") == address_key("5 1st Ave") == "5 1 ave"
    assert address_key("5 Peña Road") == address_key("5 PENA RD") == "5 pena rd"


def test_different_homes_have_different_keys():
    homes = [
        "12 Main St",
        "12 Main St #1",
        "12 Main St #2",
        "12A Main St",
        "12 1/2 Main St",
        "12 N Main St",
    ]
    homes += ["12 Main Ave", "12 Space Center Blvd", "12 Space Park Blvd"]
    keys = {address_key(home) for home in homes}
    assert len(keys) == len(homes)
    assert None not in keys


@pytest.mark.parametrize(
    "address",
    [
        "",
        "12",
        "Main St",
        "TBD Main St",
        "0 Nassau St",
        "Lot 2 O Road",
        "(Undisclosed Address)",
        "1 Unknown",
    ],
)
def test_an_address_that_is_not_one_homes_has_no_key(address):
    assert address_key(address, "81428") is None


def test_an_addressee_is_left_out_of_an_address():
    for line in ("C/O JANE ROE 12 Main St", "12 Main St c/o Jane Roe, Paonia, CO 81428"):
        assert split_place(line).address == "12 Main St"
