"""One table of a county's open-data portal, on Socrata or ArcGIS, read through a field map.

Only the mapped columns are asked for, so the names of buyers, sellers and owners never arrive.
"""

import asyncio
import re
from collections.abc import AsyncIterator, Iterable, Sequence
from datetime import date
from typing import Annotated, Any, Literal

from pydantic import Field

from connectors.errors import SourceFailed
from connectors.http import Client, Params
from connectors.options import BaseAddress, Options, secret
from connectors.point import Point
from connectors.services import arcgis

APP_TOKEN = "SOCRATA_APP_TOKEN"
MAX_ROWS = 50_000
NOT_READY_TRIES = 5
NOT_READY_SECONDS = 2.0
_SOCRATA_ADDRESS = re.compile(r"/resource/\w{4}-\w{4}(\.json)?$")

Column = Annotated[str, Field(pattern=r"^[A-Za-z_][\w.]*$")]
Row = dict[str, Any]
# Where a row's center is kept, beside its columns.
CENTER = "@center"


class Table(Options):
    url: BaseAddress
    platform: Literal["socrata", "arcgis"] | None = None  # left out, the address tells
    where: str = ""  # in the portal's own SQL
    order_by: Column = "OBJECTID"  # on ArcGIS, for paging
    page_size: int = Field(1000, ge=1, le=50_000)

    @property
    def is_socrata(self) -> bool:
        if self.platform:
            return self.platform == "socrata"
        return bool(_SOCRATA_ADDRESS.search(self.url))

    def on_or_after(self, column: str, day: date) -> str:
        """Write the condition that a date column is no earlier than a day."""
        if self.is_socrata:
            return f"{column} >= '{day}T00:00:00'"
        return f"{column} >= DATE '{day}'"

    async def rows(
        self,
        client: Client,
        columns: Sequence[str],
        condition: str = "",
        *,
        with_centers: bool = False,
    ) -> list[Row]:
        """Fetch these columns of the rows that meet `where` and the condition."""
        found = []
        async for row in self._rows(client, columns, condition, with_centers):
            found.append(row)
            if len(found) > MAX_ROWS:
                raise SourceFailed(
                    f"The portal has more than {MAX_ROWS:,} matching rows. Narrow them with `where`."
                )
        return found

    async def probe(self, client: Client, columns: Sequence[str]) -> None:
        """Ask for one row, which the portal refuses if it lacks one of the columns."""
        one_row = self.model_copy(update={"page_size": 1})
        await anext(one_row._rows(client, columns, "", with_centers=False), None)

    def _rows(
        self, client: Client, columns: Sequence[str], condition: str, with_centers: bool
    ) -> AsyncIterator[Row]:
        where = " AND ".join(f"({part})" for part in (self.where, condition) if part)
        distinct = list(dict.fromkeys(columns))
        if self.is_socrata:
            return self._socrata_rows(client, distinct, where)
        return self._arcgis_rows(client, distinct, where, with_centers)

    async def _arcgis_rows(
        self, client: Client, columns: Sequence[str], where: str, with_centers: bool
    ) -> AsyncIterator[Row]:
        query: Params = {
            "where": where or "1=1",
            "outFields": ",".join(dict.fromkeys([self.order_by, *columns])),
            "orderByFields": self.order_by,
            "resultRecordCount": self.page_size,
            **(arcgis.WITH_OUTLINES if with_centers else {}),
        }
        async for feature in arcgis.features(client, self.url, query, columns[0]):
            center: Point | None = feature.geometry.center if feature.geometry else None
            yield {**feature.attributes, CENTER: center}

    async def _socrata_rows(
        self, client: Client, columns: Sequence[str], where: str
    ) -> AsyncIterator[Row]:
        # Without a limit it stops at 1,000 rows and does not say so. Without an order, pages overlap.
        query = {"$select": ",".join(columns), "$order": ":id", "$limit": str(self.page_size)}
        if where:
            query["$where"] = where
        offset = 0
        while True:
            page = await self._socrata_page(client, {**query, "$offset": offset}, columns)
            for row in page:
                yield row
            if len(page) < self.page_size:
                return
            offset += len(page)

    async def _socrata_page(
        self, client: Client, query: Params, columns: Sequence[str]
    ) -> list[Row]:
        token = secret(APP_TOKEN)
        headers = {"X-App-Token": token} if token else {}
        url = self.url.removesuffix(".json") + ".json"
        for _ in range(NOT_READY_TRIES):
            reply = await client.get(url, params=query, headers=headers, secrets=[token])
            if reply.status != 202:
                break
            await asyncio.sleep(NOT_READY_SECONDS)
        else:
            raise SourceFailed(f"{reply.host} is still preparing its answer. Try again later.")
        page = reply.read(list[Row])
        # A null column is left out of its row, but they cannot all be.
        if any(page) and not any(row.keys() & set(columns) for row in page):
            raise reply.unparsed("its rows have none of the columns that were asked for")
        return page


def quoted(text: str) -> str:
    """Write text as an SQL string, which both platforms spell alike."""
    return "'" + text.replace("'", "''") + "'"


def among(column: str, values: Iterable[str]) -> str:
    """Write the condition that a column has one of these values."""
    return f"{column} IN ({','.join(map(quoted, values))})"
