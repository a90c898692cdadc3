"""New homes permitted each year, from the Census Building Permits Survey's flat files."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal

from pydantic import Field, ValidationInfo, field_validator

from connectors.errors import SourceFailed
from connectors.http import Client
from connectors.records import Fact, Harvest
from connectors.reply import Reply
from connectors.source import Target
from connectors.sources.base import Base, Connector
from connectors.sources.cells import counted, listed
from connectors.sources.census import Geography

# Last year's file comes out in spring, so the newest may be two years back.
UNPUBLISHED_YEARS = 2
_REGIONS = {"Northeast": "ne", "Midwest": "mw", "South": "so", "West": "we"}


class PermitOptions(Geography):
    url: Base = "https://www2.census.gov/econ/bps"
    region: Literal["Northeast", "Midwest", "South", "West"] | None = Field(
        None, validate_default=True
    )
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


class Permits(Connector[PermitOptions]):
    name = "permits"
    tier = 1
    topics = ("permits",)
    credit = "US Census Bureau, Building Permits Survey"
    every_days = 90
    shape = PermitOptions

    async def fetch(self, client: Client, target: Target) -> Harvest:
        counties = await self._county(client, target.today, self.options.years)
        facts = [_fact(counties)]
        try:
            towns = [town for county in counties for town in await self._towns(client, county.year)]
        except SourceFailed as error:
            return Harvest(
                facts=tuple(facts), warnings=(f"The towns' counts are missing: {error}",)
            )
        warnings = []
        for place in self.options.places:
            if counts := [town for town in towns if town.code == place]:
                facts.append(_fact(counts))
            else:
                warnings.append(
                    f"The permit survey has no place {place} in this county. Check `places`."
                )
        newest = [town for town in towns if town.year == counties[0].year]
        rural = any(
            "unincorporated" in town.name.lower() or "county" in town.name.lower()
            for town in newest
        )
        if newest and not rural and sum(town.units for town in newest) == counties[0].units:
            text = f"The count for {counties[0].name} is the sum of its towns, so building outside them is not counted."
            facts.append(Fact("permits", "coverage", text, date(counties[0].year, 12, 31)))
        return Harvest(facts=tuple(facts), warnings=tuple(warnings))

    async def probe(self, client: Client) -> None:
        await self._county(client, date.today(), 1)

    async def _county(self, client: Client, today: date, years: int) -> list[_Count]:
        """Newest first."""
        options = self.options
        counts: list[_Count] = []
        for year in range(today.year - 1, 0, -1)[: years + UNPUBLISHED_YEARS]:
            reply = await client.get(f"{options.url}/County/co{year}a.txt", accept=[404])
            if reply.status != 404:
                rows = [
                    row for row in _rows(reply, 30) if row[1:3] == [options.state, options.county]
                ]
                counts += (_count(reply, options.county, row[5], year, row[6:18]) for row in rows)
            if len(counts) >= years:
                break
        if not counts:
            raise SourceFailed(
                f"{reply.host} has no recent permit counts for county {options.county} in state {options.state}. "
                "Check `url`, `state` and `county`."
            )
        return counts

    async def _towns(self, client: Client, year: int) -> list[_Count]:
        options = self.options
        if not (options.places and options.region):
            return []
        reply = await client.get(
            f"{options.url}/Place/{options.region}%20Region/{_REGIONS[options.region]}{year}a.txt"
        )
        return [
            _count(reply, row[5], row[16], year, row[17:29], imputed=not row[15].strip("0"))
            for row in _rows(reply, 41)
            if (row[1], row[3]) == (options.state, options.county)
        ]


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
    """`cells` are buildings, units and dollars for each of four building sizes, with imputation."""
    if not all(cell.isdecimal() for cell in cells[1::3]):
        raise reply.unparsed("a count is not a number")
    units = [int(cell) for cell in cells[1::3]]
    return _Count(code, name, year, units[0], sum(units), imputed)


def _fact(counts: Sequence[_Count]) -> Fact:
    newest, *earlier = counts
    text = f"{newest.name} permitted {counted(newest.units, 'new home')} in {newest.year}"
    text += f" ({newest.houses:,} single-family)" if newest.units else ""
    text += (
        f", after {listed([f'{count.units:,} in {count.year}' for count in earlier])}."
        if earlier
        else "."
    )
    if guessed := [str(count.year) for count in counts if count.imputed]:
        text += f" It sent no report for {listed(guessed)}, so the Bureau estimated."
    return Fact("permits", newest.code, text, date(newest.year, 12, 31))
