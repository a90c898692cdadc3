"""Who lives in a place and what they pay, from the American Community Survey's five-year estimates."""

from collections.abc import Iterator, Mapping
from datetime import date
from typing import Annotated

from pydantic import Field

from connectors.errors import Blocked, SourceFailed
from connectors.http import Client
from connectors.records import Fact, Harvest
from connectors.reply import Reply
from connectors.source import Target
from connectors.sources.base import Base, Connector, Options, secret
from connectors.sources.cells import listed, number

KEY = "CENSUS_API_KEY"
YEARS_TRIED = 3
# Sentences by key: each variable with how it is worded.
_VARIABLES = {
    "people": {
        "B01003_001": "a population of {}",
        "B19013_001": "a median household income of ${}",
    },
    "costs": {
        "B25077_001": "a median home value, as owners judge it, of ${}",
        "B25064_001": "a median rent of ${}",
    },
    "housing": {
        "B25001_001": "{} housing units",
        "B25002_003": "{} vacant",
        "B25003_002": "{} owner-occupied",
    },
}
# A median in the survey's open-ended top bracket is sent as that bracket's floor plus one.
_TOP_CODES = {"B19013_001": 250_001, "B25077_001": 2_000_001, "B25064_001": 3_501}
_GET = ",".join(
    [
        "NAME",
        *(
            f"{variable}{part}"
            for group in _VARIABLES.values()
            for variable in group
            for part in "EM"
        ),
    ]
)


class Geography(Options):
    """FIPS codes, as text so that they keep their leading zeros."""

    state: str = Field(pattern=r"^\d{2}$")
    county: str = Field(pattern=r"^\d{3}$")
    places: tuple[Annotated[str, Field(pattern=r"^\d{5}$")], ...] = ()


class CensusOptions(Geography):
    url: Base = "https://api.census.gov/data"
    year: int | None = Field(None, ge=2009)  # the newest release, unless set


class Census(Connector[CensusOptions]):
    name = "census"
    tier = 1
    topics = ("demographics",)
    credit = "US Census Bureau, American Community Survey"
    every_days = 180
    shape = CensusOptions

    def needs(self) -> str | None:
        return (
            None
            if secret(KEY)
            else f"Set {KEY} to a key from the Census Bureau, which gives them out free."
        )

    async def fetch(self, client: Client, target: Target) -> Harvest:
        year, county = await self._newest(client, target.today)
        facts = list(_facts(self._county_row(county), self.options.county, year))
        warnings = []
        for place in self.options.places:
            try:
                row = _row(await self._ask(client, year, f"place:{place}"))
            except SourceFailed as error:
                warnings.append(f"Place {place}: {error}")
                if isinstance(error, Blocked):
                    break
                continue
            if row is None:
                warnings.append(
                    f"The survey has no place {place} in state {self.options.state}. Check `places`."
                )
            else:
                facts += _facts(row, place, year)
        return Harvest(facts=tuple(facts), warnings=tuple(warnings))

    async def probe(self, client: Client) -> None:
        _, county = await self._newest(client, date.today())
        self._county_row(county)

    async def _newest(self, client: Client, today: date) -> tuple[int, Reply]:
        self.require()
        for year in (
            [self.options.year] if self.options.year else range(today.year - 1, 0, -1)[:YEARS_TRIED]
        ):
            reply = await self._ask(client, year, f"county:{self.options.county}")
            if reply.status != 404:
                break
        return year, reply

    async def _ask(self, client: Client, year: int, geography: str) -> Reply:
        key = secret(KEY)
        reply = await client.get(
            f"{self.options.url}/{year}/acs/acs5",
            params={"get": _GET, "for": geography, "in": f"state:{self.options.state}", "key": key},
            accept=[302, 404],
            secrets=[key],
        )
        if reply.status == 302:
            raise SourceFailed(
                f"{reply.host} did not take the key. Check {KEY}, and that the key was activated."
            )
        return reply

    def _county_row(self, reply: Reply) -> Mapping[str, str | None]:
        if (row := _row(reply)) is None:
            raise SourceFailed(
                f"The survey has no county {self.options.county} in state {self.options.state}."
            )
        return row


def _row(reply: Reply) -> Mapping[str, str | None] | None:
    if reply.status == 404:
        raise reply.failure()
    if reply.status == 204:
        return None
    table = reply.read(list[list[str | None]])
    if (
        len(table) != 2
        or len(table[0]) != len(table[1])
        or not set(_GET.split(",")) <= set(table[0])
    ):
        raise reply.unparsed("its table is not the one asked for")
    return {str(name): cell for name, cell in zip(*table, strict=True)}


def _facts(row: Mapping[str, str | None], code: str, year: int) -> Iterator[Fact]:
    for key, group in _VARIABLES.items():
        if said := [
            form.format(figure)
            for variable, form in group.items()
            if (figure := _figure(row, variable))
        ]:
            text = f"{row['NAME']} had an estimated {listed(said).removeprefix('a ')} over {year - 4}–{year}."
            yield Fact("demographics", f"{code}-{key}", text, date(year, 12, 31))


def _figure(row: Mapping[str, str | None], variable: str) -> str | None:
    """Large negative numbers are codes for "no estimate" and "no margin"."""
    estimate = number(row[f"{variable}E"])
    margin = number(row[f"{variable}M"])
    if estimate is None or estimate < 0:
        return None
    if estimate == _TOP_CODES.get(variable):
        return f"{estimate - 1:,.0f} or more"
    return f"{estimate:,.0f} (±{margin:,.0f})" if margin and margin > 0 else f"{estimate:,.0f}"
