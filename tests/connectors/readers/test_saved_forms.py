"""However a table was saved, it reads the same or is refused with the cause."""

import gzip
import io
import json
from datetime import date, datetime

import openpyxl
import pytest

CLEAN = (
    "address,zip,sale_date,price,baths,acres\n"
    "12 Peña St,01428,2024-03-15,450000,2.5,1.125\n"
    "7 O’Hare Ave,81428,2024-01-02,1250000,3,12.5\n"
)
HEADER, FIRST, SECOND = CLEAN.splitlines()
TYPED = [
    HEADER.split(","),
    ["12 Peña St", 1428, datetime(2024, 3, 15), 450_000, 2.5, 1.125],
    ["7 O’Hare Ave", 81428, datetime(2024, 1, 2), "$1,250,000", 3, 12.5],
]
OBJECTS = [dict(zip(TYPED[0], row, strict=True)) for row in TYPED[1:]]


def workbook(**tabs):
    book = openpyxl.Workbook()
    saved = io.BytesIO()
    for title, rows in tabs.items():
        tab = book.create_sheet(title)
        for row in rows:
            tab.append(row)
    book.save(saved)
    return saved.getvalue()


FORMS = {
    "bom": CLEAN.encode("utf-8-sig"),
    "cp1252": CLEAN.encode("cp1252"),
    "utf-16 with tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "bare cr": CLEAN.replace("\n", "\r"),
    "pipes": CLEAN.replace(",", "|"),
    "padding": CLEAN.replace(",", " , "),
    "no last newline": CLEAN.strip(),
    "gzip": gzip.compress(CLEAN.encode()),
    "header case": CLEAN.replace(HEADER, " ADDRESS ,Zip Code,Sale Date,Price ($),Baths,Acres"),
    "titles and blanks": f"Sales, by town\n\n,,,,,\n{HEADER}\n\n{FIRST}\n,,,,,\n{SECOND}\n\n",
    "two downloads": f"{HEADER}\n{FIRST}\n{HEADER}\n{SECOND}\n",
    "short rows": CLEAN.replace(HEADER, HEADER + ",notes,,"),
    "american": CLEAN.replace("2024-03-15,450000", '3/15/24,"$450,000.00 "').replace(
        "2024-01-02", "1/2/24"
    ),
    "european": "sep=;\naddress;zip;sale_date;price;baths;acres\n12 Peña St;1428;15.03.2024;450.000;2,5;1,125\n"
    "7 O’Hare Ave;81428;02.01.2024;1.250.000;3;12,5\n",
    "json": json.dumps(OBJECTS, default=str),
    "json envelope": json.dumps({"status": "ok", "data": {"results": OBJECTS}}, default=str),
    "json lines": "\n".join(json.dumps(home, default=str) for home in OBJECTS),
    "xlsx": workbook(Cover=[["Sales report"]], Sales=[["Sales"], [], *TYPED]),
}


@pytest.mark.parametrize("form", FORMS)
def test_it_reads_as_the_clean_file_does(read, form):
    export = read(FORMS[form])
    assert export == read(CLEAN)
    assert [(home.address, home.lot_sqft) for home in export.harvest.listings] == [
        ("12 Peña St", 49_005),
        ("7 O’Hare Ave", 544_500),
    ]


def test_dates_of_either_order_need_to_be_told(read, refusal):
    text = "id,price,sale_date\na,450000,01/02/2024\n"
    assert "Row 2, sale_date: '01/02/2024'" in refusal(text)
    assert read(text, dates="mdy").harvest.sales[0].sold_on == date(2024, 1, 2)
    assert read(text, dates="dmy").harvest.sales[0].sold_on == date(2024, 2, 1)
    assert "--map dates=" in refusal(text + "b,450000,13/02/2024\nc,450000,02/13/2024\n")


def test_a_point_that_may_be_thousands_is_refused(refusal):
    assert "Row 2, price: '450.000' could be 450000 or about 450" in refusal(
        "id,price\na,450.000\n"
    )


def test_one_mistyped_price_does_not_change_the_others(read):
    assert [home.ask for home in read('id,price\na,"450,000"\nb,"45,00"\n').harvest.listings] == [
        450_000
    ]


def test_an_unclosed_quote_does_not_swallow_rows(refusal):
    assert "quote opens in row 2" in refusal(
        'id,price,description\na,450000,"Barn\nb,300000,Shed\n'
    )


def test_a_download_cut_short_loses_only_its_last_row(read):
    harvest = read("id,price,beds\na,450000,3\nb,4500").harvest
    assert ([home.key for home in harvest.listings], [skip.row for skip in harvest.skipped]) == (
        ["a"],
        [3],
    )


def test_a_worksheet_left_unread_is_named(read):
    assert "'March'" in read(workbook(April=TYPED, March=TYPED)).harvest.warnings[0]


def test_a_date_in_the_file_comes_before_one_in_its_name(read):
    assert read(CLEAN, "homes_2025-07-19.csv").as_of == date(2025, 7, 19)
    assert read(f"Sales as of June 3, 2024\n{CLEAN}", "homes_2025-07-19.csv").as_of == date(
        2024, 6, 3
    )
