"""Colorado's Decision Support Systems: the state's records of water rights, structures and wells."""

import math
from dataclasses import dataclass
from typing import Generic, TypeVar

from pydantic import AliasChoices, BaseModel, Field

from connectors.cells import words
from connectors.errors import SourceFailed
from connectors.http import Client
from connectors.options import secret
from connectors.point import PROBE, Point

KEY = "CDSS_API_KEY"
MAX_PAGES = 20
PAGE_SIZE = 5000
# Wells, springs and ponds are commonly named for their owners, so only these are called by name.
_NAMED = ("ditch", "reservoir")


class Row(BaseModel):
    latitude: float | None = Field(None, validation_alias=AliasChoices("latitude", "latdecdeg"))
    longitude: float | None = Field(None, validation_alias=AliasChoices("longitude", "longdecdeg"))
    miles: float = 0  # from the point that was asked about, which is worked out on arrival


class Structure(Row):
    wdid: str
    structureName: str | None = None
    structureType: str | None = None
    ciuCode: str | None = None

    @property
    def label(self) -> str:
        kind = (words(self.structureType) or "structure").lower()
        name = words(self.structureName)
        return name.title() if name and kind in _NAMED else f"{kind.capitalize()} {self.wdid}"


class Right(Structure):
    waterSource: str | None = None
    netAbsolute: float | None = None
    netConditional: float | None = None
    decreedUnits: str | None = None
    decreedUses: str | None = None
    appropriationDate: str | None = None
    moreInformation: str | None = None


class Well(Row):
    receipt: str
    permitCurrentStatusDescr: str | None = None
    depthTotal: float | None = None
    staticWaterLevel: float | None = None
    pumpTestYield: float | None = None

    @property
    def is_built(self) -> bool:
        return "constructed" in (self.permitCurrentStatusDescr or "").lower()


R = TypeVar("R", bound=Row)


class _Page(BaseModel, Generic[R]):
    PageCount: int
    ResultList: list[R]


@dataclass(frozen=True)
class Cdss:
    url: str
    miles: float

    async def rights(self, client: Client, point: Point) -> list[Right]:
        return await self._near(client, "waterrights/netamount", _Page[Right], point)

    async def structures(self, client: Client, point: Point) -> list[Structure]:
        return await self._near(client, "structures", _Page[Structure], point)

    async def wells(self, client: Client, point: Point) -> list[Well]:
        return await self._near(client, "wellpermits/wellpermit", _Page[Well], point)

    async def probe(self, client: Client) -> None:
        await self._page(client, "structures", _Page[Structure], PROBE, index=1, size=1)

    async def _near(
        self, client: Client, route: str, shape: type[_Page[R]], point: Point
    ) -> list[R]:
        """Fetch the rows within reach of a point, nearest first."""
        rows: list[R] = []
        for index in range(1, MAX_PAGES + 1):
            page = await self._page(client, route, shape, point, index=index, size=PAGE_SIZE)
            if page.PageCount > MAX_PAGES:
                raise SourceFailed(
                    f"CDSS has more than {MAX_PAGES} pages of {route} here. Lower `miles`."
                )
            rows += page.ResultList
            if index >= page.PageCount:
                break
        placed = []
        for row in rows:
            if row.latitude is not None and row.longitude is not None:
                row.miles = point.miles_to(Point(row.latitude, row.longitude))
                placed.append(row)
        if rows and not placed:
            raise SourceFailed(
                f"CDSS gave {route} rows without coordinates, so their distances are unknown."
            )
        within = [row for row in placed if row.miles <= self.miles]
        return sorted(within, key=lambda row: row.miles)

    async def _page(
        self,
        client: Client,
        route: str,
        shape: type[_Page[R]],
        point: Point,
        *,
        index: int,
        size: int,
    ) -> _Page[R]:
        key = secret(KEY)
        reply = await client.get(
            f"{self.url}/{route}/",
            params={
                "format": "json",
                "latitude": point.lat,
                "longitude": point.lon,
                "radius": math.ceil(self.miles),  # only whole miles are known to work
                "units": "miles",
                "pageSize": size,
                "pageIndex": index,
                **({"apiKey": key} if key else {}),
            },
            accept=[404],
            secrets=[key],
        )
        if reply.status == 404:
            if "zero records from CDSS" not in reply.text:
                raise reply.failure()
            return shape(PageCount=0, ResultList=[])
        return reply.read(shape)
