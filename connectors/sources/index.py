"""Zillow's home value index for the county, which carries estimates past the last sale."""

import asyncio
from datetime import date

from connectors.cells import iso_day, positive
from connectors.errors import SourceFailed
from connectors.http import Client
from connectors.options import Address
from connectors.records import Harvest, PriceIndex
from connectors.reply import Reply
from connectors.services import csv_files
from connectors.source import CountyOptions, Source, probe_target
from connectors.target import Target

_STATE = "StateCodeFIPS"
_COUNTY = "MunicipalCodeFIPS"


class IndexOptions(CountyOptions):
    url: Address = (
        "https://files.zillowstatic.com/research/public_csvs/zhvi"
        "/County_zhvi_uc_sfrcondo_tier_0.33_0.67_sm_sa_month.csv"
    )


class ZillowIndex(Source[IndexOptions]):
    name = "index"
    tier = 1
    gives = "the county's price index"
    yields = "price_index"
    credit = "Zillow Home Value Index"
    every_days = 7
    stale_days = 90
    options_type = IndexOptions

    @property
    def uses_area(self) -> bool:
        return not self.options.has_county

    async def fetch(self, client: Client, target: Target) -> Harvest:
        state, county = self.options.county_for(target)
        reply = await client.get(self.options.url)
        index = await asyncio.to_thread(self._read, reply, state, county, target.today)
        return Harvest(price_index=index, newest=index.months[-1][0])

    async def probe(self, client: Client) -> None:
        await self.fetch(client, probe_target())

    def _read(self, reply: Reply, state: str, county: str, today: date) -> PriceIndex:
        for row in csv_files.rows(reply, ["RegionName", _STATE, _COUNTY]):
            is_ours = (
                row.get(_STATE, "").zfill(2) == state and row.get(_COUNTY, "").zfill(3) == county
            )
            if is_ours and (months := _months(row, today)):
                return PriceIndex(f"{self.credit}, {reply.quote(row['RegionName'], 60)}", months)
        raise SourceFailed(
            f"Zillow has no index for county {county} in state {state}. If the codes are right, "
            "switch this source off."
        )


def _months(row: dict[str, str], today: date) -> tuple[tuple[date, float], ...]:
    months = []
    for column, cell in row.items():
        day = iso_day(column)
        level = positive(cell)
        if day and level and day <= today:
            months.append((day, level))
    return tuple(sorted(months))
