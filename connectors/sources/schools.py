"""Public schools around a place: NCES says where they are, and the Urban Institute how large."""

from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel, Field

from connectors.cells import counted, listed, positive, words
from connectors.errors import SourceFailed
from connectors.hosts import is_own
from connectors.http import Client, Params
from connectors.options import BaseAddress, Latitude, Longitude, Options
from connectors.parts import probe_all
from connectors.point import Point
from connectors.records import Fact, Harvest
from connectors.services import arcgis
from connectors.source import Source, area_of, probe_target
from connectors.target import Target

MAX_PAGES = 20
DEFAULT_MILES = 10
_MILES_PAST_THE_ZIPS = 5
_LEVELS = {1: "a primary school", 2: "a middle school", 3: "a high school"}


class SchoolOptions(Options):
    lat: Latitude | None = None  # left out, the market's center
    lon: Longitude | None = None
    miles: float | None = Field(None, gt=0, le=100)
    locations_url: BaseAddress = (
        "https://nces.ed.gov/opengis/rest/services/K12_School_Locations"
        "/EDGE_GEOCODE_PUBLICSCH_2425/MapServer/0"
    )
    directory_url: BaseAddress = "https://educationdata.urban.org/api/v1/schools/ccd/directory"
    year: int = Field(2024, ge=1986)


class _Entry(BaseModel):
    ncessch: str
    school_name: str | None = None
    school_level: int | None = None
    enrollment: float | None = None
    teachers_fte: float | None = None
    lea_name: str | None = None


class _Directory(BaseModel):
    results: list[_Entry]
    next: str | None = None


class Schools(Source[SchoolOptions]):
    name = "schools"
    tier = 1
    gives = "public schools"
    topics = ("schools",)
    credit = "NCES school locations and the Urban Institute Education Data Portal"
    every_days = 180
    options_type = SchoolOptions

    @property
    def uses_area(self) -> bool:
        return self.options.lat is None or self.options.lon is None

    async def fetch(self, client: Client, target: Target) -> Harvest:
        center, miles = self._circle(target)
        query = {**_around(center, miles), "outFields": "*"}
        rows = await arcgis.rows(client, self.options.locations_url, query, "NAME")
        schools = [row for row in rows if words(row["NAME"])]
        schools.sort(key=lambda school: str(school["NAME"]))
        districts = {words(school.get("LEAID")) for school in schools}
        entries: list[_Entry] = []
        warnings: tuple[str, ...] = ()
        try:
            for district in sorted(filter(None, districts)):
                entries += await self._district(client, district)
        except SourceFailed as error:
            warnings = (f"Enrollment is missing: {error}",)
        summary = (
            f"NCES lists {counted(len(schools), 'public school')} within {miles:g} miles of the "
            "middle of this market. It gives no ratings or attendance boundaries."
        )
        facts = [Fact("schools", "summary", summary)]
        facts += [self._fact(school, entries) for school in schools]
        return Harvest(facts=tuple(facts), warnings=warnings)

    async def probe(self, client: Client) -> None:
        query = _around(*self._circle(probe_target()))
        no_district = "0000000"  # so that the reply is tiny
        await probe_all(
            [
                ("NCES", lambda: arcgis.count(client, self.options.locations_url, query)),
                ("Urban Institute", lambda: self._district(client, no_district)),
            ]
        )

    def _circle(self, target: Target) -> tuple[Point, float]:
        """Give the center of the search, and its radius in miles."""
        options = self.options
        if options.lat is not None and options.lon is not None:
            return Point(options.lat, options.lon), options.miles or DEFAULT_MILES
        area = area_of(target, "`lat` and `lon`")
        return Point(area.lat, area.lon), options.miles or round(area.miles) + _MILES_PAST_THE_ZIPS

    async def _district(self, client: Client, district: str) -> list[_Entry]:
        reply = await client.get(
            f"{self.options.directory_url}/{self.options.year}/", params={"leaid": district}
        )
        entries: list[_Entry] = []
        for _ in range(MAX_PAGES):
            page = reply.read(_Directory)
            entries += page.results
            if not page.next:
                return entries
            if not is_own(page.next, [self.options.directory_url]):
                raise reply.unparsed("its next page is on another host")
            reply = await client.get(page.next)
        raise reply.unparsed(f"one district fills more than {MAX_PAGES} pages")

    def _fact(self, school: Mapping[str, Any], entries: list[_Entry]) -> Fact:
        name = str(words(school["NAME"]))
        code = words(school.get("NCESSCH"))
        entry = _entry_of(name, code, entries)
        text = f"{name} is {_LEVELS.get(entry.school_level or 0, 'a public school')}"
        if city := words(school.get("CITY")):
            text += f" in {city.title()}"
        if entry.lea_name:
            text += f" ({entry.lea_name})"
        text += "."
        counts = {"students": entry.enrollment, "full-time-equivalent teachers": entry.teachers_fte}
        if sizes := [f"{count:,g} {noun}" for noun, count in counts.items() if positive(count)]:
            text += f" In the fall of {self.options.year} it had {listed(sizes)}."
        return Fact("schools", code or name, text)


def _around(center: Point, miles: float) -> Params:
    return {**arcgis.at(center), "distance": miles, "units": "esriSRUnit_StatuteMile"}


def _entry_of(name: str, code: str | None, entries: list[_Entry]) -> _Entry:
    """Find a school in the directory, by its number or else by its name."""
    for entry in entries:
        is_namesake = (entry.school_name or "").lower() == name.lower()
        if entry.ncessch == code or (not code and is_namesake):
            return entry
    return _Entry(ncessch="")
