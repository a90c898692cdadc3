"""Values that services send in place of none."""

from datetime import date

import pytest

from connectors.cells import any_day
from connectors.services.arcgis import Geometry


@pytest.mark.parametrize(
    "value", [1700000000000, 1700000000000.0, 1700000000, 20231114, "2023-11-14T23:00:00-08:00"]
)
def test_a_date_in_any_form(value):
    assert any_day(value) == date(2023, 11, 14)


@pytest.mark.parametrize(
    "value", [None, 0, -2209161600000, 253392451200000, "1900-01-01T00:00:00", "9999-12-31"]
)
def test_a_placeholder_is_no_date(value):
    assert any_day(value) is None


@pytest.mark.parametrize(("x", "y"), [("NaN", "NaN"), (0, 0), (-8_798_000, 4_290_000)])
def test_a_point_that_is_not_on_the_map_is_none(x, y):
    assert Geometry(x=x, y=y).center is None
