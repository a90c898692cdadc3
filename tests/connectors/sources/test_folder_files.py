"""Which of a folder's files are ready to be read."""

import asyncio
from types import SimpleNamespace

import pytest

from connectors.sources import folder
from connectors.sources.registry import build

WHOLE = "address,price,beds\r\n1 Elm St,300000,3\r\n2 Elm St,310000,4"


async def test_a_file_that_grows_during_the_wait_is_left_for_later(
    tmp_path, client, target, monkeypatch
):
    for name in ("done.csv", "growing.csv"):
        (tmp_path / name).write_text(WHOLE)

    async def sleep(seconds):
        assert seconds > 0
        (tmp_path / "growing.csv").write_text(f"{WHOLE}\n3 Elm St,1,1")

    monkeypatch.setattr(
        folder, "asyncio", SimpleNamespace(sleep=sleep, to_thread=asyncio.to_thread)
    )
    source = build("folder", {"path": str(tmp_path), "quiet_seconds": 45})
    assert [file.path.name for file in (await source.fetch(client, target)).files] == ["done.csv"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("text", "is_cut_short"),
    [
        (WHOLE, False),
        (WHOLE + "\r\n", False),
        (WHOLE[:-6], True),
        (WHOLE.replace(",", "\t")[:-6], True),
        (WHOLE + '\r\n3 Elm St,320000,"three,\r\nor four"', False),
        (WHOLE + '\r\n3 Elm St,320000,"three,\r\nor f', True),
        (WHOLE + "\r\n2 El", True),
        (WHOLE + "\r\nTotal: 2 homes", False),
    ],
)
def test_a_file_that_stops_within_a_row(tmp_path, text, is_cut_short, encoding):
    (tmp_path / "homes.csv").write_bytes(text.encode(encoding))
    source = build("folder", {"path": str(tmp_path)})
    assert source.is_cut_short(source.files()[0]) == is_cut_short
