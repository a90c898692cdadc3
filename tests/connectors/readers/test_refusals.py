"""Files that cannot be used, and the limits."""

import gzip
import io
import zipfile
from pathlib import Path

import pytest

from connectors.errors import UnreadableFile
from connectors.readers import limits, read_file
from connectors.readers.fields import FIELDS

ROWS = "id,price\n" + "a,450000\n" * 50


def archive(name, content):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as file:
        file.writestr(name, content)
    return saved.getvalue()


def test_a_missing_file_and_a_folder(tmp_path):
    with pytest.raises(UnreadableFile, match=r"gone\.csv: There is no such file"):
        read_file(tmp_path / "gone.csv")
    with pytest.raises(UnreadableFile, match="a folder"):
        read_file(tmp_path)


UNUSABLE = {
    "It is empty": b"\xef\xbb\xbf \n\n",
    "no rows of homes": "id,price\n",
    "It has no rows": "[]",
    "binary": bytes(range(256)) * 4,
    "a PDF": b"%PDF-1.7 ...",
    "old-style": b"\xd0\xcf\x11\xe0\xa1\xb1",
    "web page": "<!DOCTYPE html><title>Sign in</title>",
    "incomplete gzip": gzip.compress(ROWS.encode())[:-12],
    "not an XLSX": archive("homes.csv", ROWS),
    "damaged workbook": archive("xl/workbook.xml", "<"),
    "broken at line 2": '[{"id": 1},\n{"id": ',
    "No column": "Dear diary,\nnothing today.\n",
    "more than 64 deep": "[" * 100_000,
    "nested more than": '[{"id": 1, "price": 450000, "x": ' + "[" * 70 + "]" * 70 + "}]",
    "A cell is longer": "id,price\na," + "9" * (limits.CELL_CHARACTERS + 1),
    "longer than 1,000,000": [{"id": "a" * (limits.CELL_CHARACTERS + 1)}],
    "A line is longer": ROWS + "," * (limits.LINE_CHARACTERS + 1),
    "2,000 columns": "id,price" + ",x" * limits.COLUMNS,
}


@pytest.mark.parametrize("cause", UNUSABLE)
def test_the_cause_is_named(refusal, cause):
    assert cause in refusal(UNUSABLE[cause])


def test_a_file_past_the_limit(tmp_path):
    with (path := tmp_path / "big.csv").open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)
    with pytest.raises(UnreadableFile, match="larger than 200 MB"):
        read_file(path)


def test_bombs(refusal, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", limits.MB)
    ten_gigabytes = gzip.compress(bytes(limits.MB)) * 10_000
    assert "unpacks to more than 1 MB" in refusal(ten_gigabytes)
    assert "unpacks to more than 1 MB" in refusal(
        archive("xl/worksheets/sheet1.xml", bytes(2 * limits.MB))
    )


def test_the_limit_on_rows(read, refusal, monkeypatch):
    monkeypatch.setattr(limits, "ROWS", 50)
    assert read(ROWS).rows == 50
    assert "more than 50 rows" in refusal(ROWS + "b,450000\n")
    assert "more than 50 rows" in refusal([{"id": "a", "price": 450_000}] * 51)


def test_the_limit_on_json_values(refusal, monkeypatch):
    monkeypatch.setattr(limits, "JSON_VALUES", 100)
    assert "more than 100 JSON values" in refusal([{"id": "a", "price": 450_000, "x": [0] * 100}])


def test_the_manual_has_every_field_and_limit():
    manual = (Path(__file__).parents[3] / "docs" / "importing.md").read_text(encoding="utf-8")
    assert [field for field in FIELDS if f"`{field}`" not in manual] == []
    for name, limit in vars(limits).items():
        if name.isupper() and name != "MB":
            assert (
                f"{limit // limits.MB} MB" if name.endswith("BYTES") else f"{limit:,}"
            ) in manual
