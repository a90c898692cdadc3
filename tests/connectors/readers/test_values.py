import subprocess
import sys
from contextlib import suppress
from datetime import date
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from connectors.readers.dates import parse_date
from connectors.readers.dating import date_in_name
from connectors.readers.values import Ambiguous, amount, number

quickly = settings(max_examples=60, deadline=None, database=None)
days = st.dates(date(1950, 1, 1), date(2049, 12, 31))


@pytest.mark.parametrize(
    ("text", "dollars"),
    [
        ("450000", 450_000),
        ("450,000", 450_000),
        (" $450k ", 450_000),
        ("1.2M", 1_200_000),
        (".5 million", 500_000),
    ],
)
def test_amounts_as_people_type_them(text, dollars):
    assert amount(text) == dollars


@pytest.mark.parametrize(
    "text", ["", "$", "k", "-5", "45,00", "450.000", "1e9", "nan", "450 pounds", "9" * 5000]
)
def test_a_bad_amount_is_shown_how_to_write_one(text):
    with pytest.raises(ValueError, match=r"Write it like 450000"):
        amount(text)


@quickly
@given(st.integers(0, 10**12))
def test_every_spelling_of_an_amount_is_exact(n):
    spellings = [
        f"{n}",
        f"${n:,}",
        f"{n}.00",
        f"{n // 1000}.{n % 1000:03}k",
        f"{n // 10**6}.{n % 10**6:06}M",
    ]
    assert {amount(text) for text in spellings} == {n}


@quickly
@given(st.integers(0, 10**11))
def test_numbers_read_alike_in_either_convention(cents):
    american = f"{cents / 100:,.2f}"
    european = american.translate(str.maketrans(",.", ".,"))
    assert (
        number(american, None)
        == number(european, None)
        == number(european.replace(".", " "), None)
        == cents / 100
    )


def test_three_decimals_need_a_mark():
    assert (number("1.234", "."), number("1.234", ","), number("1,234", None)) == (
        1.234,
        1234,
        1234,
    )
    with pytest.raises(Ambiguous):
        number("1.234", None)


@quickly
@given(days)
def test_every_spelling_of_a_date(day):
    forms = [
        "%F",
        "%Y/%m/%d",
        "%Y%m%d",
        "%B-%d-%Y",
        "%b %d, %Y",
        "%d-%b-%y",
        "%A, %d %B %Y",
        "%Y%m%dT000000",
    ]
    forms += ['"%FT23:59:00.000Z"', "%F 00:00:00.000", "%B-%d-%Y 11:00 AM"]
    assert {parse_date(day.strftime(form)) for form in forms} == {day}
    assert (
        parse_date(f"{day.month}/{day.day}/{day:%y}", "mdy")
        == parse_date(f"{day:%d.%m.%Y}", "dmy")
        == day
    )
    assert parse_date(str((day - date(1899, 12, 30)).days)) == day


@quickly
@given(days)
def test_a_date_is_never_guessed(day):
    if day.day <= 12 and day.day != day.month:
        with pytest.raises(Ambiguous):
            parse_date(f"{day:%m/%d/%Y}")
    else:
        assert parse_date(f"{day:%m/%d/%Y}") == parse_date(f"{day:%d/%m/%Y}") == day


@quickly
@given(st.text("0123456789,./-: $kMeTjan²٣", max_size=16) | st.text(max_size=8))
def test_any_text_gives_a_value_or_a_value_error(text):
    for parse, kind in ((amount, int), (number, float), (parse_date, date)):
        with suppress(ValueError):
            assert isinstance(parse(text), kind)


@pytest.mark.parametrize(
    ("name", "day"),
    [
        ("redfin_2025-07-19-08-15-02.csv", date(2025, 7, 19)),
        ("homes20250719.csv", date(2025, 7, 19)),
        ("sales_2024-01-01_to_2024-06-30.csv", None),
        ("redfin_2020_sold.csv", None),
        ("export_20259999.csv", None),
    ],
)
def test_the_date_in_a_name(name, day):
    assert date_in_name(name) == day


def test_amounts_load_no_reader():
    code = "import sys, connectors.readers.values; print({'bs4', 'openpyxl', 'csv'} & set(sys.modules))"
    project = Path(__file__).parents[3]
    assert (
        subprocess.check_output([sys.executable, "-c", code], cwd=project, text=True) == "set()\n"
    )
