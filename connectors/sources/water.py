"""Water rights, ditches and wells near a home, from Colorado's CDSS. No record there names a parcel."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import median
from typing import Generic, TypeVar

from pydantic import AliasChoices, BaseModel, Field

from connectors.errors import SourceFailed
from connectors.hosts import is_own
from connectors.http import Client
from connectors.records import Fact, Harvest
from connectors.source import Target
from connectors.sources.base import Base, Connector, Options, secret
from connectors.sources.cells import counted, iso_day, listed, positive, words
from connectors.sources.point import PROBE, Point, locate, unlocated

KEY = "CDSS_API_KEY"
MAX_PAGES = 20
_USES = {
    "0": "storage",
    "1": "irrigation",
    "2": "municipal use",
    "3": "commercial use",
    "4": "industry",
    "5": "recreation",
    "6": "fishery",
    "7": "fire protection",
    "8": "domestic use",
    "9": "stock",
    "A": "augmentation",
    "H": "household use only",
    "P": "power",
    "W": "wildlife",
    "X": "all uses",
}
_UNITS = {"C": "cubic feet per second", "A": "acre-feet"}
# Wells, springs and ponds are commonly named for their owners, so only these are called by name.
_NAMED = ("ditch", "reservoir")


class WaterOptions(Options):
    url: Base = "https://dwr.state.co.us/Rest/GET/api/v2"
    miles: float = Field(0.5, gt=0, le=10)
    nearest: int = Field(5, ge=0, le=50)


class _Row(BaseModel):
    latitude: float | None = Field(None, validation_alias=AliasChoices("latitude", "latdecdeg"))
    longitude: float | None = Field(None, validation_alias=AliasChoices("longitude", "longdecdeg"))


class _Structure(_Row):
    wdid: str
    structureName: str | None = None
    structureType: str | None = None
    ciuCode: str | None = None

    @property
    def label(self) -> str:
        kind = (words(self.structureType) or "structure").lower()
        name = words(self.structureName)
        return name.title() if name and kind in _NAMED else f"{kind.capitalize()} {self.wdid}"


class _Right(_Structure):
    waterSource: str | None = None
    netAbsolute: float | None = None
    netConditional: float | None = None
    decreedUnits: str | None = None
    decreedUses: str | None = None
    appropriationDate: str | None = None
    moreInformation: str | None = None


class _Well(_Row):
    receipt: str
    permitCurrentStatusDescr: str | None = None
    depthTotal: float | None = None
    staticWaterLevel: float | None = None
    pumpTestYield: float | None = None


R = TypeVar("R", bound=_Row)


class _Page(BaseModel, Generic[R]):
    PageCount: int
    ResultList: list[R]


class Water(Connector[WaterOptions]):
    name = "water"
    tier = 2
    topics = ("water",)
    credit = "Colorado Division of Water Resources (CDSS)"
    shape = WaterOptions

    async def fetch(self, client: Client, target: Target) -> Harvest:
        point = locate(target)
        if point is None:
            return unlocated("water", "rights", "water rights and wells near it")
        rights = await self._near(client, "waterrights/netamount", _Page[_Right], point)
        structures = await self._near(client, "structures", _Page[_Structure], point)
        wells = await self._near(client, "wellpermits/wellpermit", _Page[_Well], point)
        within = f"within {self.options.miles:g} mile{'' if self.options.miles == 1 else 's'}"
        return Harvest(
            facts=(
                Fact("water", "rights", _rights([right for _, right in rights], within)),
                *self._diversions(rights),
                Fact(
                    "water", "ditches", _ditches([structure for _, structure in structures], within)
                ),
                Fact("water", "wells", _wells(wells, within)),
            )
        )

    async def probe(self, client: Client) -> None:
        await self._page(client, "structures", _Page[_Structure], PROBE, index=1, size=1)

    async def _near(
        self, client: Client, route: str, shape: type[_Page[R]], point: Point
    ) -> list[tuple[float, R]]:
        """Rows with their distances in miles, nearest first."""
        rows: list[R] = []
        for index in range(1, MAX_PAGES + 1):
            page = await self._page(client, route, shape, point, index=index, size=5000)
            rows += page.ResultList
            if index >= page.PageCount:
                break
        placed = [
            (point.miles_to(Point(row.latitude, row.longitude)), row)
            for row in rows
            if row.latitude is not None and row.longitude is not None
        ]
        if rows and not placed:
            raise SourceFailed(
                f"CDSS gave {route} rows without coordinates, so their distances are unknown."
            )
        return sorted(
            (pair for pair in placed if pair[0] <= self.options.miles), key=lambda pair: pair[0]
        )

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
            f"{self.options.url}/{route}/",
            params={
                "format": "json",
                "latitude": point.lat,
                "longitude": point.lon,
                "radius": math.ceil(self.options.miles),  # only whole miles are known to work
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
        page = reply.read(shape)
        if page.PageCount > MAX_PAGES and size > 1:
            raise SourceFailed(
                f"CDSS has more than {MAX_PAGES} pages of {route} here. Lower `miles`."
            )
        return page

    def _diversions(self, rights: Sequence[tuple[float, _Right]]) -> Iterator[Fact]:
        by_structure: dict[str, list[tuple[float, _Right]]] = defaultdict(list)
        for miles, right in rights:
            by_structure[right.wdid].append((miles, right))
        for wdid, group in list(by_structure.items())[: self.options.nearest]:
            miles, first = group[0]
            link = first.moreInformation
            text = _diversion(miles, [right for _, right in group])
            yield Fact(
                "water",
                f"right-{wdid}",
                text,
                url=link if link and is_own(link, [self.options.url]) else None,
            )


def _rights(rights: Sequence[_Right], within: str) -> str:
    if not rights:
        return f"The state lists no decreed water right diverted {within}. A ditch may still bring water from afar."
    return (
        f"The state lists {counted(len(rights), 'decreed water right')} diverted {within}{_oldest(rights)}. "
        "That is water nearby: these records do not show that this property owns any."
    )


def _oldest(rights: Sequence[_Right]) -> str:
    days = [day for right in rights if (day := iso_day(right.appropriationDate))]
    return (
        f", {'the oldest ' if len(rights) > 1 else ''}appropriated in {min(days).year}"
        if days
        else ""
    )


def _diversion(miles: float, rights: Sequence[_Right]) -> str:
    amounts = []
    for code, unit in _UNITS.items():
        same = [right for right in rights if right.decreedUnits == code]
        if absolute := sum(right.netAbsolute or 0 for right in same):
            amounts.append(f"{absolute:,g} {unit} absolute")
        if conditional := sum(right.netConditional or 0 for right in same):
            amounts.append(f"{conditional:,g} {unit} conditional")
    uses = [
        use
        for code, use in _USES.items()
        if any(code in (right.decreedUses or "") for right in rights)
    ]
    stream = words(rights[0].waterSource)
    return "".join(
        (
            f"Nearby, {miles:.2f} miles away: {rights[0].label}",
            f" on {stream.title()}" if stream else "",
            f" has {counted(len(rights), 'right')}",
            f" ({listed(amounts)})" if amounts else "",
            f" for {listed(uses)}" if uses else "",
            f"{_oldest(rights)}.",
        )
    )


def _ditches(structures: Sequence[_Structure], within: str) -> str:
    active = [
        s.label
        for s in structures
        if s.ciuCode in ("A", "U") and (s.structureType or "").lower() == "ditch"
    ]
    if not active:
        return f"The state lists no active ditch headgate {within}. These records do not show ditch-company shares."
    return (
        f"The state lists {counted(len(active), 'active ditch headgate')} {within}; the nearest is {active[0]}. "
        "These records do not show ditch-company shares."
    )


def _wells(permits: Sequence[tuple[float, _Well]], within: str) -> str:
    if not permits:
        return f"The state lists no well permit {within}. Old wells were not always registered."
    built = [
        pair
        for pair in permits
        if "constructed" in (pair[1].permitCurrentStatusDescr or "").lower()
    ]
    text = f"The state lists {counted(len(permits), 'well permit')} {within}, {len(built):,} marked as constructed"
    text += f"; the nearest of those is {built[0][0]:.2f} miles away." if built else "."
    measures = (
        ("depth {:,g} feet", [positive(well.depthTotal) for _, well in built]),
        ("water level {:,g} feet down", [positive(well.staticWaterLevel) for _, well in built]),
        (
            "tested yield {:,g} gallons a minute",
            [positive(well.pumpTestYield) for _, well in built],
        ),
    )
    if medians := [
        form.format(median(filter(None, values))) for form, values in measures if any(values)
    ]:
        text += f" Medians where reported: {listed(medians)}."
    return f"{text} These are wells nearby, and none is shown to serve this property."
