"""A CSV file's rows, by column name."""

import csv
import io
from collections.abc import Collection, Iterator

from connectors.reply import Reply


def rows(reply: Reply, required: Collection[str]) -> Iterator[dict[str, str]]:
    """Yield each row, with its cells stripped. A file that lacks a column does not parse."""
    lines = csv.reader(io.StringIO(reply.body.decode("utf-8-sig", errors="replace"), newline=""))
    try:
        header = [name.strip() for name in next(lines, [])]
        for name in required:
            if name not in header:
                raise reply.unparsed(f"it has no column {name}")
        for cells in lines:
            yield dict(zip(header, map(str.strip, cells), strict=False))
    except csv.Error:
        raise reply.unparsed("it is not a CSV file") from None
