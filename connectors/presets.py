"""Ready-made sets of sources, with their options."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class Preset:
    summary: str
    zips: tuple[str, ...]  # with none, it serves any place, and the market must give its own
    sources: Mapping[str, Mapping[str, Any]]


_DELTA_COUNTY = {"state": "08", "county": "029", "places": ["57300", "37545", "17925"]}

_NORTH_FORK = Preset(
    summary="Delta County, Colorado, with its parcels, assessor, water rights, news and meetings",
    zips=("81428", "81419", "81415"),
    sources={
        "parcels": {
            "url": "https://gis.colorado.gov/public/rest/services/Address_and_Parcel"
            "/Colorado_Public_Parcels/FeatureServer/0",
            "where": "countyFips='029'",
        },
        "zillow": {},
        "news": {
            "feeds": [
                {
                    "name": "Delta County Independent",
                    "url": "https://www.deltacountyindependent.com/search/"
                    "?f=rss&t=article&c=news/north-fork*&l=25",
                },
                {
                    "name": "High Country Spotlight",
                    "url": "https://www.highcountryspotlight.com/search/"
                    "?f=rss&t=article&c=local_news*&l=25",
                },
                {
                    "name": "Montrose Daily Press",
                    "url": "https://www.montrosepress.com/search/"
                    "?f=rss&t=article&l=50&s=start_time&sd=desc",
                },
                {
                    "name": "North Fork Merchant Herald",
                    "url": "http://www.merchantherald.com/feed/",
                },
            ]
        },
        "civic": {
            "towns": [
                {
                    "name": "Town of Paonia",
                    "platform": "civicclerk",
                    "url": "https://paoniaco.api.civicclerk.com/v1",
                    "portal_url": "https://paoniaco.portal.civicclerk.com",
                },
                {
                    "name": "Delta County",
                    "platform": "civicplus",
                    "url": "https://www.deltacountyco.gov/AgendaCenter",
                },
                {
                    "name": "Town of Hotchkiss",
                    "platform": "links",
                    "url": "https://townofhotchkiss.colorado.gov",
                },
            ]
        },
        "schools": {"lat": 38.7997, "lon": -107.7195, "miles": 12},
        "census": _DELTA_COUNTY,
        "permits": {**_DELTA_COUNTY, "region": "West"},
        "county": {"url": "https://treasurer.deltacountyco.gov/assessor"},
        "water": {},
        "maps": {
            "towns": [
                {"name": "Paonia", "lat": 38.8683, "lon": -107.5920},
                {"name": "Hotchkiss", "lat": 38.7997, "lon": -107.7195},
                {"name": "Crawford", "lat": 38.7039, "lon": -107.6089},
                {"name": "Delta", "lat": 38.7422, "lon": -108.0690},
            ]
        },
        "flood": {},
        "wildfire": {},
        "soils": {},
        "mentions": {},
    },
)

_NATIONWIDE = (
    *("folder", "rentcast", "zillow", "area", "rates", "index", "schools", "census", "permits"),
    *("geocoder", "district", "maps", "flood", "wildfire", "soils"),
)
_US = Preset(
    summary="the sources that work anywhere in the United States, for the ZIP codes that you give",
    zips=(),
    sources={name: {} for name in _NATIONWIDE},
)

PRESETS: Mapping[str, Preset] = {"us": _US, "north-fork": _NORTH_FORK}
