"""Every source on loopback: the north-fork preset's, and the rest, for ZIP 27514.

The replies are made up from each service's documented shape. Every owner and agent is PERSON.
"""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, timedelta
from functools import partial
from pathlib import Path
from typing import Any

from connectors.presets import PRESETS
from tests.fakes import exports
from tests.fakes.north_fork import NorthFork
from tests.fakes.north_fork_replies import PERSON, features
from tests.fakes.web import Request, Response, Web, serve

ZIP = "27514"
RATE = 5.87
DISTRICT = "Made-Up City Schools"
GEOCODED = (35.9301, -79.0402)
_ADDED = ("rentcast", "sales", "rates", "area", "index", "geocoder", "district", "home_permits")


def in_town(homes: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Move made-up homes from Colorado to this ZIP."""
    return [
        home
        | {"zip": ZIP, "lat": round(home["lat"] - 2.9, 5), "lon": round(home["lon"] + 28.55, 5)}
        for home in homes
    ]


def toml(value: Any) -> str:
    if isinstance(value, dict):
        pairs = (f"{json.dumps(key)} = {toml(item)}" for key, item in value.items())
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(toml, value)) + "]"
    return json.dumps(value)


class Nationwide(NorthFork):
    def __init__(self, web: Web, scratch: Path, today: date) -> None:
        super().__init__(web, None)
        self.today = today
        self.rate_on = today - timedelta(4)
        self.for_sale = in_town(exports.for_sale(6))
        self.sold = in_town(exports.sold(60, until=today - timedelta(150)))
        self.env["RENTCAST_API_KEY"] = "dummy-rentcast"
        self.folder = scratch / "downloads"
        self.folder.mkdir()
        ratings = scratch / "ratings.csv"
        ratings.write_text(
            f"School,Rating,District,ZIP\nMesa View K-8,7,{DISTRICT},81428\nFar High,3,Other,10001"
        )
        self.options |= _options(web.url, self.folder, ratings)
        for source in _ADDED:
            web.on(f"/{source}/", partial(self.answer, source))

    def config(self, market: str, settings: str = "", **changed: dict[str, Any]) -> str:
        """Write the config that points a market of the us preset at this server, and no other."""
        sources = {}
        for name in {*PRESETS["us"].sources, *changed}:
            options = self.options[name]
            if name in PRESETS["us"].sources and name != "folder":
                options = {key: value for key, value in options.items() if key.endswith("url")}
            sources[name] = options | changed.get(name, {})
        client = f"[sources]\nper_host_seconds = 0\nretries = 0\n{settings}"
        return f"{client}\n[markets.{market}]\nsources = {toml(sources)}\n"

    def _rentcast(self, request: Request) -> Any:
        if "X-Api-Key" not in request.headers:
            return Response({"status": 401, "error": "auth/api-key-invalid"}, 401)
        homes = self.sold if request.path.endswith("/properties") else self.for_sale
        if not homes:
            return Response({"status": 404, "error": "resource/not-found"}, 404)
        page = homes[int(request.query["offset"]) :][: int(request.query["limit"])]
        records = [self._record(home) for home in page]
        return Response(records, headers={"X-Total-Count": str(len(homes))})

    def _record(self, home: dict[str, Any]) -> dict[str, Any]:
        record = {
            "id": f"{home['address']}, Chapel Hill, NC {ZIP}".replace(" ", "-"),
            "addressLine1": home["address"],
            "addressLine2": None,
            "city": "Chapel Hill",
            "state": "NC",
            "zipCode": ZIP,
            "latitude": home["lat"],
            "longitude": home["lon"],
            "propertyType": "Single Family",
            "bedrooms": home["beds"],
            "bathrooms": home["baths"],
            "squareFootage": home["sqft"],
            "lotSize": home["lot_sqft"],
            "yearBuilt": home["year_built"],
        }
        if "sale_date" in home:
            return record | {
                "lastSaleDate": f"{home['sale_date']}T00:00:00.000Z",
                "lastSalePrice": home["price"],
                "owner": {"names": [PERSON]},
            }
        return record | {
            "status": "Active",
            "price": home["price"],
            "listedDate": f"{self.today - timedelta(12)}T00:00:00.000Z",
            "lastSeenDate": f"{self.today}T01:00:00.000Z",
            "listingAgent": {"name": PERSON, "phone": "919-555-0100"},
            "listingOffice": {"name": f"{PERSON} Realty"},
        }

    def _sales(self, request: Request) -> Any:
        rows = [
            {
                "pin": f"00{number}",
                "sold": f"{home['sale_date']}T00:00:00.000",
                "price": str(home["price"]),
                "situs": home["address"],
                "area": str(home["sqft"]),
                "y": str(home["lat"]),
                "x": str(home["lon"]),
                "buyer": PERSON,
            }
            for number, home in enumerate(self.sold)
        ]
        return socrata(request, rows)

    def _home_permits(self, request: Request) -> Any:
        permit = {"issued": "2021-07-09T00:00:00.000", "cost": "14000", "applicant": PERSON}
        rows = [
            permit | {"pin": "5000001", "site": "100 ORCHARD AVENUE", "kind": kind}
            for kind in ("Reroof", "Deck", "Solar")
        ]
        return socrata(request, rows)

    def _rates(self, request: Request) -> Any:
        day = self.rate_on
        weeks = f'4/2/1971,7.33, \n{day.month}/{day.day}/{day.year},"{RATE}",5.1\n,,\n'
        return f"date,pmms30,pmms15\n{weeks}".encode()

    def _index(self, request: Request) -> Any:
        """Prices rise by 1% a month."""
        ends = [self.today.replace(day=1) - timedelta(1)]
        while len(ends) < 36:
            ends.insert(0, ends[0].replace(day=1) - timedelta(1))
        levels = ",".join(str(400_000 * 1.01**month) for month in range(len(ends)))
        lines = [
            f"RegionID,RegionName,StateCodeFIPS,MunicipalCodeFIPS,{','.join(map(str, ends))}",
            f"1,Delta County,8,29,{levels}",
            f"2,Orange County,37,135,{levels}",
        ]
        return "\n".join(lines).encode()

    def _area(self, request: Request) -> Any:
        if request.path.endswith("/query"):
            codes = re.findall("[0-9]{5}", request.query["where"])
            middle = {"INTPTLAT": "+35.9652000", "INTPTLON": "-079.0411000"}
            return features(*({"ZCTA5": code} | middle for code in codes if code != "00000"))
        counties = [{"GEOID": "37135", "NAME": "Orange County"}]
        return {"result": {"geographies": {"Counties": counties, "County Subdivisions": []}}}

    def _district(self, request: Request) -> Any:
        districts = [{"GEOID": "3799999", "NAME": DISTRICT}]
        return {"result": {"geographies": {"2024 Unified School Districts": districts}}}

    def _geocoder(self, request: Request) -> Any:
        address = request.query["address"].upper()
        match = {"matchedAddress": address, "coordinates": {"y": GEOCODED[0], "x": GEOCODED[1]}}
        return {"result": {"addressMatches": [] if "NOWHERE" in address else [match]}}


def socrata(request: Request, rows: list[dict[str, str]]) -> list[dict[str, str]]:
    """Give one page of rows, with only the columns that were asked for."""
    columns = request.query["$select"].split(",")
    page = rows[int(request.query["$offset"]) :][: int(request.query["$limit"])]
    return [{name: row[name] for name in columns if name in row} for row in page]


def _options(url: str, folder: Path, ratings: Path) -> dict[str, dict[str, Any]]:
    plain = ("rentcast", "rates", "index", "geocoder", "district")
    return {name: {"url": f"{url}/{name}/url"} for name in plain} | {
        "folder": {"path": str(folder), "quiet_seconds": 0},
        "area": {"zips_url": f"{url}/area/zips", "geocoder_url": f"{url}/area/geocoder"},
        "ratings": {"path": str(ratings), "rated_by": "Made-up ratings", "scale": "out of 10"},
        "sales": {
            "url": f"{url}/sales/resource/made-up00.json",
            "platform": "socrata",
            "fields": {"parcel": "pin", "sale_date": "sold", "sale_price": "price"}
            | {"address": "situs", "sqft": "area", "lat": "y", "lon": "x"},
        },
        "home_permits": {
            "url": f"{url}/home_permits/resource/made-up01.json",
            "platform": "socrata",
            "fields": {"date": "issued", "type": "kind", "cost": "cost"}
            | {"parcel": "pin", "address": "site"},
        },
    }


@contextmanager
def nationwide(scratch: Path, today: date) -> Iterator[Nationwide]:
    with serve() as web:
        yield Nationwide(web, scratch, today)
