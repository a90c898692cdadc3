"""New homes permitted each year, from the Census Building Permits Survey's flat files."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal

from pydantic import Field, ValidationInfo, field_validator

from connectors.cells import counted, listed
from connectors.errors import SourceFailed
from connectors.http import Client
from connectors.options import BaseAddress
from connectors.records import Fact, Harvest
from connectors.reply import Reply
from connectors.source import CountyOptions, Source, probe_target
from connectors.sources.census import PlaceCode
from connectors.target import Target

# Last year's file comes out in spring, so the newest may be two years back.
UNPUBLISHED_YEARS = 2
_REGIONS = {"Northeast": "ne", "Midwest": "mw", "South": "so", "West": "we"}


Region = Literal["Northeast", "Midwest", "South", "West"]


class PermitOptions(CountyOptions):
    places: tuple[PlaceCode, ...] = ()
    url: BaseAddress = "https://www2.census.gov/econ/bps"
    region: Region | None = Field(None, validate_default=True)
    years: int = Field(3, ge=1, le=10)

    @field_validator("region")
    @classmethod
    def _places_need_it(cls, region: str | None, info: ValidationInfo) -> str | None:
        if region is None and info.data.get("places"):
            raise ValueError("`places` are filed by Census region, so it must be set")
        return region


@dataclass(frozen=True, slots=True)
class _Count:
    code: str
    name: str
    year: int
    houses: int
    units: int
    imputed: bool = False


class Permits(Source[PermitOptions]):
    name = "permits"
    tier = 1
    gives = "new homes permitted each year"
    topics = ("permits",)
    credit = "US Census Bureau, Building Permits Survey"
    every_days = 90
    options_type = PermitOptions

    @property
    def uses_area(self) -> bool:
        return not self.options.has_county

    async def fetch(self, client: Client, target: Target) -> Harvest:
        by_year = await self._county(client, target, self.options.years)
        facts = [_fact(by_year)]
        towns: list[_Count] = []
        try:
            for count in by_year:
                towns += await self._towns(client, target, count.year)
        except SourceFailed as error:
            warning = f"The towns' counts are missing: {error}"
            return Harvest(facts=tuple(facts), warnings=(warning,))
        warnings = []
        for place in self.options.places:
            if counts := [town for town in towns if town.code == place]:
                facts.append(_fact(counts))
            else:
                warnings.append(
                    f"The permit survey has no place {place} in this county. Check `places`."
                )
        facts += _coverage(by_year[0], towns)
        return Harvest(facts=tuple(facts), warnings=tuple(warnings))

    async def probe(self, client: Client) -> None:
        await self._county(client, probe_target(), 1)

    async def _county(self, client: Client, target: Target, years: int) -> list[_Count]:
        """Fetch the county's count for each year, newest first."""
        state, county = self.options.county_for(target)
        counts: list[_Count] = []
        for back in range(1, years + UNPUBLISHED_YEARS + 1):
            year = target.today.year - back
            reply = await client.get(f"{self.options.url}/County/co{year}a.txt", accept=[404])
            if reply.status != 404:
                rows = [row for row in _rows(reply, 30) if row[1:3] == [state, county]]
                counts += [_count(reply, county, row[5], year, row[6:18]) for row in rows]
            if len(counts) >= years:
                break
        if not counts:
            raise SourceFailed(
                f"{reply.host} has no recent permit counts for county {county} in state {state}. "
                "Check `url`, `state` and `county`."
            )
        return counts

    async def _towns(self, client: Client, target: Target, year: int) -> list[_Count]:
        region = self.options.region
        if not (self.options.places and region):
            return []
        state, county = self.options.county_for(target)
        file = f"{region}%20Region/{_REGIONS[region]}{year}a.txt"
        reply = await client.get(f"{self.options.url}/Place/{file}")
        counts = []
        for row in _rows(reply, 41):
            if row[1] == state and row[3] == county:
                imputed = not row[15].strip("0")  # it reported for no month
                counts.append(_count(reply, row[5], row[16], year, row[17:29], imputed=imputed))
        return counts


def _coverage(county: _Count, towns: Sequence[_Count]) -> list[Fact]:
    """Say so if a county's count leaves out the land beyond its towns."""
    same_year = [town for town in towns if town.year == county.year]
    has_rural = any(re.search("unincorporated|county", town.name.lower()) for town in same_year)
    if not same_year or has_rural or sum(town.units for town in same_year) != county.units:
        return []
    text = (
        f"The count for {county.name} is the sum of its towns, "
        "so building outside them is not counted."
    )
    return [Fact("permits", "coverage", text, date(county.year, 12, 31))]


def _rows(reply: Reply, width: int) -> list[list[str]]:
    lines = reply.text.splitlines()
    rows = [[cell.strip() for cell in line.split(",")] for line in lines[2:]]
    rows = [row for row in rows if len(row) == width]
    if not rows or not lines[0].startswith("Survey,"):
        raise reply.unparsed("it is not a permit survey file")
    return rows


def _count(
    reply: Reply, code: str, name: str, year: int, cells: Sequence[str], *, imputed: bool = False
) -> _Count:
    """Add up `cells`, which are buildings, units and dollars for each of four building sizes."""
    if not all(cell.isdecimal() for cell in cells[1::3]):
        raise reply.unparsed("a count is not a number")
    units = [int(cell) for cell in cells[1::3]]
    return _Count(code, name, year, units[0], sum(units), imputed)


def _fact(counts: Sequence[_Count]) -> Fact:
    newest, *earlier = counts
    text = f"{newest.name} permitted {counted(newest.units, 'new home')} in {newest.year}"
    if newest.units:
        text += f" ({newest.houses:,} single-family)"
    if earlier:
        text += ", after " + listed([f"{count.units:,} in {count.year}" for count in earlier])
    text += "."
    if guessed := [str(count.year) for count in counts if count.imputed]:
        text += f" It sent no report for {listed(guessed)}, so the Bureau estimated."
    return Fact("permits", newest.code, text, date(newest.year, 12, 31))
