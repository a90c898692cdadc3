"""Population, income and housing, from the American Community Survey's five-year estimates."""

from collections.abc import Iterator, Mapping
from datetime import date
from typing import Annotated

from pydantic import Field

from connectors.cells import listed, number
from connectors.errors import Blocked, SourceFailed
from connectors.http import Client
from connectors.options import BaseAddress, secret
from connectors.records import Fact, Harvest
from connectors.reply import Reply
from connectors.source import CountyOptions, Source, probe_target
from connectors.target import Target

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
_EVERY_VARIABLE = [variable for group in _VARIABLES.values() for variable in group]
# Each has an estimate and a margin.
_ASKED = ["NAME", *(variable + part for variable in _EVERY_VARIABLE for part in ("E", "M"))]

Row = Mapping[str, str | None]
PlaceCode = Annotated[str, Field(pattern=r"^\d{5}$")]


class CensusOptions(CountyOptions):
    places: tuple[PlaceCode, ...] = ()
    url: BaseAddress = "https://api.census.gov/data"
    year: int | None = Field(None, ge=2009)  # the newest release, unless set


class Census(Source[CensusOptions]):
    name = "census"
    tier = 1
    gives = "population, income and housing"
    topics = ("demographics",)
    credit = "US Census Bureau, American Community Survey"
    every_days = 180
    options_type = CensusOptions

    def needs(self) -> str | None:
        if secret(KEY):
            return None
        return f"Set {KEY} to a key from the Census Bureau, which gives them out free."

    @property
    def uses_area(self) -> bool:
        return not self.options.has_county

    async def fetch(self, client: Client, target: Target) -> Harvest:
        state, county = self.options.county_for(target)
        year, county_row = await self._newest(client, state, county, target.today)
        facts = list(_facts(county_row, county, year))
        warnings = []
        for place in self.options.places:
            try:
                row = _row(await self._ask(client, year, state, f"place:{place}"))
            except SourceFailed as error:
                warnings.append(f"Place {place}: {error}")
                if isinstance(error, Blocked):
                    break
                continue
            if row is None:
                warnings.append(
                    f"The survey has no place {place} in state {state}. Check `places`."
                )
            else:
                facts += _facts(row, place, year)
        return Harvest(facts=tuple(facts), warnings=tuple(warnings))

    async def probe(self, client: Client) -> None:
        state, county = self.options.county_for(probe_target())
        await self._newest(client, state, county, date.today())

    async def _newest(
        self, client: Client, state: str, county: str, today: date
    ) -> tuple[int, Row]:
        """Find the newest release, and the county's row in it."""
        self.check_needs()
        recent = [today.year - back for back in range(1, YEARS_TRIED + 1)]
        for year in [self.options.year] if self.options.year else recent:
            reply = await self._ask(client, year, state, f"county:{county}")
            if reply.status != 404:
                break
        row = _row(reply)
        if row is None:
            raise SourceFailed(f"The survey has no county {county} in state {state}.")
        return year, row

    async def _ask(self, client: Client, year: int, state: str, geography: str) -> Reply:
        key = secret(KEY)
        reply = await client.get(
            f"{self.options.url}/{year}/acs/acs5",
            params={"get": ",".join(_ASKED), "for": geography, "in": f"state:{state}", "key": key},
            accept=[302, 404],
            secrets=[key],
        )
        if reply.status == 302:
            raise SourceFailed(
                f"{reply.host} did not take the key. Check {KEY}, and that the key was activated."
            )
        return reply


def _row(reply: Reply) -> Row | None:
    if reply.status == 404:
        raise reply.failure()
    if reply.status == 204:
        return None
    table = reply.read(list[list[str | None]])
    is_one_row = len(table) == 2 and len(table[0]) == len(table[1])
    if not is_one_row or not set(_ASKED) <= set(table[0]):
        raise reply.unparsed("its table is not the one asked for")
    return {str(name): cell for name, cell in zip(*table, strict=True)}


def _facts(row: Row, code: str, year: int) -> Iterator[Fact]:
    for key, group in _VARIABLES.items():
        figures = {wording: _figure(row, variable) for variable, wording in group.items()}
        said = [wording.format(figure) for wording, figure in figures.items() if figure]
        if said:
            estimates = listed(said).removeprefix("a ")
            text = f"{row['NAME']} had an estimated {estimates} over {year - 4}–{year}."
            yield Fact("demographics", f"{code}-{key}", text, date(year, 12, 31))


def _figure(row: Row, variable: str) -> str | None:
    """Write an estimate with its margin. A negative number is a code for having none."""
    estimate = number(row[f"{variable}E"])
    margin = number(row[f"{variable}M"])
    if estimate is None or estimate < 0:
        return None
    if estimate == _TOP_CODES.get(variable):
        return f"{estimate - 1:,.0f} or more"
    return f"{estimate:,.0f} (±{margin:,.0f})" if margin and margin > 0 else f"{estimate:,.0f}"
