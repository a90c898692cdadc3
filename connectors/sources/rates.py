"""The national average mortgage rate, from Freddie Mac's weekly survey."""

from datetime import date

from connectors.cells import any_day, number
from connectors.http import Client
from connectors.options import Address, Name, Options
from connectors.records import Harvest, MortgageRate
from connectors.services import csv_files
from connectors.source import Source
from connectors.target import Target

_LOWEST_PERCENT = 0.5
_HIGHEST_PERCENT = 30


class RateOptions(Options):
    url: Address = "https://www.freddiemac.com/pmms/docs/PMMS_history.csv"
    column: Name = "pmms30"


class Rates(Source[RateOptions]):
    name = "rates"
    tier = 1
    gives = "the current mortgage rate"
    yields = "mortgage_rate"
    credit = "Freddie Mac"
    stale_days = MortgageRate.CURRENT_DAYS
    options_type = RateOptions

    async def fetch(self, client: Client, target: Target) -> Harvest:
        rate = await self._latest(client, target.today)
        return Harvest(mortgage_rate=rate, newest=rate.as_of)

    async def probe(self, client: Client) -> None:
        await self._latest(client, date.today())

    async def _latest(self, client: Client, today: date) -> MortgageRate:
        column = self.options.column
        reply = await client.get(self.options.url)
        weeks = {}
        for row in csv_files.rows(reply, ["date", column]):
            day = any_day(row.get("date"))
            percent = number(row.get(column)) or 0
            if day and day <= today and _LOWEST_PERCENT <= percent <= _HIGHEST_PERCENT:
                weeks[day] = percent
        if not weeks:
            raise reply.unparsed("it holds no rate")
        return MortgageRate(weeks[max(weeks)], max(weeks), self.credit)
