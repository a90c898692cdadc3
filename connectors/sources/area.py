"""Where a market's ZIPs are: their center, and the county and state that it is in."""

import re
from collections.abc import Sequence
from statistics import fmean

from connectors.cells import listed, number
from connectors.errors import SourceFailed
from connectors.http import Client
from connectors.options import BaseAddress, Options
from connectors.parts import probe_all
from connectors.point import PROBE, Point
from connectors.records import Area, Harvest
from connectors.services import arcgis, census_geocoder
from connectors.source import Source
from connectors.target import Target

_CODES = """01AL 02AK 04AZ 05AR 06CA 08CO 09CT 10DE 11DC 12FL 13GA 15HI 16ID 17IL 18IN 19IA 20KS 21KY
    22LA 23ME 24MD 25MA 26MI 27MN 28MS 29MO 30MT 31NE 32NV 33NH 34NJ 35NM 36NY 37NC 38ND 39OH 40OK
    41OR 42PA 44RI 45SC 46SD 47TN 48TX 49UT 50VT 51VA 53WA 54WV 55WI 56WY 60AS 66GU 69MP 72PR 78VI"""
_STATES = {code[:2]: code[2:] for code in _CODES.split()}  # by FIPS code


class AreaOptions(Options):
    zips_url: BaseAddress = (
        "https://tigerweb.geo.census.gov/arcgis/rest/services/TIGERweb"
        "/PUMA_TAD_TAZ_UGA_ZCTA/MapServer/1"
    )
    geocoder_url: BaseAddress = census_geocoder.URL


class MarketArea(Source[AreaOptions]):
    name = "area"
    tier = 1
    gives = "the market's state, county and center"
    yields = "area"
    credit = "US Census Bureau"
    every_days = 365
    options_type = AreaOptions

    async def fetch(self, client: Client, target: Target) -> Harvest:
        if not target.zips:
            raise SourceFailed("There is nothing to look up. Give the market its ZIP codes.")
        middles = await self._middles(client, target.zips)
        unknown = [code for code in target.zips if code not in middles]
        if not middles:
            raise SourceFailed(_not_mapped(unknown))
        points = list(middles.values())
        center = Point(fmean(each.lat for each in points), fmean(each.lon for each in points))
        # The center of several ZIPs can lie in a lake, or in a county that has none of them.
        county = await self._county(client, min(points, key=center.miles_to))
        area = Area(
            state=county.GEOID[:2],
            county=county.GEOID[2:],
            name=", ".join(filter(None, (county.NAME, _STATES.get(county.GEOID[:2])))),
            lat=round(center.lat, 4),
            lon=round(center.lon, 4),
            miles=round(max(map(center.miles_to, points)), 1),
        )
        return Harvest(area=area, warnings=(_not_mapped(unknown),) if unknown else ())

    async def probe(self, client: Client) -> None:
        await probe_all(
            [
                ("ZIP codes", lambda: self._middles(client, ["81428"])),
                ("Counties", lambda: self._county(client, PROBE)),
            ]
        )

    async def _middles(self, client: Client, zips: Sequence[str]) -> dict[str, Point]:
        """Find a point inside each ZIP that the Bureau maps."""
        codes = ",".join(f"'{code}'" for code in zips)
        query = {"where": f"ZCTA5 IN ({codes})", "outFields": "ZCTA5,INTPTLAT,INTPTLON"}
        middles = {}
        for row in await arcgis.rows(client, self.options.zips_url, query, "ZCTA5"):
            lat = number(row.get("INTPTLAT"))
            lon = number(row.get("INTPTLON"))
            if lat is None or lon is None:
                raise SourceFailed("The map of ZIP codes did not parse. Check `zips_url`.")
            middles[str(row["ZCTA5"])] = Point(lat, lon)
        return middles

    async def _county(self, client: Client, point: Point) -> census_geocoder.Geography:
        url = self.options.geocoder_url
        for _, county in await census_geocoder.containing(client, url, point, "counties"):
            if re.fullmatch("[0-9]{5}", county.GEOID):
                return county
        raise SourceFailed("The geocoder names no county there. Check `geocoder_url`.")


def _not_mapped(zips: Sequence[str]) -> str:
    return (
        f"The Census Bureau's map has no ZIP {listed(zips)}. Check for a typo, or for a ZIP "
        "that has only post office boxes."
    )
