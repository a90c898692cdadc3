"""Public schools around a place: NCES says where they are, and the Urban Institute's directory how large."""

from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel, Field

from connectors.errors import SourceFailed
from connectors.hosts import is_own
from connectors.http import Client
from connectors.records import Fact, Harvest
from connectors.source import Target
from connectors.sources import arcgis
from connectors.sources.base import Base, Connector, Latitude, Longitude, Options
from connectors.sources.cells import counted, listed, positive, words
from connectors.sources.parts import probe_all
from connectors.sources.point import Point

MAX_PAGES = 20
_LEVELS = {1: "a primary school", 2: "a middle school", 3: "a high school"}


class SchoolOptions(Options):
    lat: Latitude
    lon: Longitude
    miles: float = Field(10, gt=0, le=100)
    locations_url: Base = "https://nces.ed.gov/opengis/rest/services/K12_School_Locations/EDGE_GEOCODE_PUBLICSCH_2425/MapServer/0"
    directory_url: Base = "https://educationdata.urban.org/api/v1/schools/ccd/directory"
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


class Schools(Connector[SchoolOptions]):
    name = "schools"
    tier = 1
    topics = ("schools",)
    credit = "NCES school locations and the Urban Institute Education Data Portal"
    every_days = 180
    shape = SchoolOptions

    async def fetch(self, client: Client, target: Target) -> Harvest:
        rows = await arcgis.rows(
            client, self.options.locations_url, {**self._around, "outFields": "*"}, "NAME"
        )
        schools = sorted(
            (row for row in rows if words(row["NAME"])), key=lambda row: str(row["NAME"])
        )
        entries: list[_Entry] = []
        warnings: tuple[str, ...] = ()
        try:
            for district in sorted(
                filter(None, {words(school.get("LEAID")) for school in schools})
            ):
                entries += await self._district(client, district)
        except SourceFailed as error:
            warnings = (f"Enrollment is missing: {error}",)
        summary = (
            f"NCES lists {counted(len(schools), 'public school')} within {self.options.miles:g} miles of the middle "
            "of this market. It gives no ratings or attendance boundaries."
        )
        facts = (
            Fact("schools", "summary", summary),
            *(self._fact(school, entries) for school in schools),
        )
        return Harvest(facts=facts, warnings=warnings)

    async def probe(self, client: Client) -> None:
        await probe_all(
            [
                ("NCES", lambda: arcgis.count(client, self.options.locations_url, self._around)),
                (
                    "Urban Institute",
                    lambda: self._district(client, "0000000"),
                ),  # no district, so the reply is tiny
            ]
        )

    @property
    def _around(self) -> arcgis.Params:
        centre = Point(self.options.lat, self.options.lon)
        return {
            **arcgis.at(centre),
            "distance": self.options.miles,
            "units": "esriSRUnit_StatuteMile",
        }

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
        city = words(school.get("CITY"))
        same = (
            e
            for e in entries
            if (e.ncessch == code if code else (e.school_name or "").lower() == name.lower())
        )
        entry = next(same, _Entry(ncessch=""))
        text = f"{name} is {_LEVELS.get(entry.school_level or 0, 'a public school')}"
        text += f" in {city.title()}" if city else ""
        text += f" ({entry.lea_name})." if entry.lea_name else "."
        counts = (
            (entry.enrollment, "students"),
            (entry.teachers_fte, "full-time-equivalent teachers"),
        )
        if sizes := [f"{count:,g} {noun}" for count, noun in counts if positive(count)]:
            text += f" In the fall of {self.options.year} it had {listed(sizes)}."
        return Fact("schools", code or name, text)
