"""Every source, declared once."""

from collections.abc import Mapping
from typing import Any

from connectors.errors import BadSetting
from connectors.source import AnySource
from connectors.sources.area import MarketArea
from connectors.sources.census import Census
from connectors.sources.civic import Civic
from connectors.sources.county import County
from connectors.sources.district import SchoolDistrict
from connectors.sources.flood import Flood
from connectors.sources.folder import Folder
from connectors.sources.geocoder import Geocoder
from connectors.sources.home_permits import HomePermits
from connectors.sources.index import ZillowIndex
from connectors.sources.maps import Maps
from connectors.sources.mentions import Mentions
from connectors.sources.news import News
from connectors.sources.parcels import Parcels
from connectors.sources.permits import Permits
from connectors.sources.rates import Rates
from connectors.sources.ratings import Ratings
from connectors.sources.rentcast import RentCast
from connectors.sources.sales import CountySales
from connectors.sources.schools import Schools
from connectors.sources.soils import Soils
from connectors.sources.water import Water
from connectors.sources.wildfire import Wildfire
from connectors.sources.zillow import Zillow

# They are fetched in this order: homes first, and each after those whose findings it uses.
_IN_ORDER: tuple[type[AnySource], ...] = (
    # Tier 1.
    Folder,
    Parcels,
    RentCast,
    Zillow,
    CountySales,
    Rates,
    MarketArea,
    ZillowIndex,
    News,
    Civic,
    Schools,
    Census,
    Permits,
    # Tier 2.
    Geocoder,
    County,
    Water,
    Maps,
    Flood,
    Wildfire,
    Soils,
    SchoolDistrict,
    Ratings,
    HomePermits,
    Mentions,
)
SOURCES: Mapping[str, type[AnySource]] = {source.name: source for source in _IN_ORDER}


def build(name: str, options: Mapping[str, Any]) -> AnySource:
    """Make a source. Raise BadSetting, naming the key, for an option that is unknown or wrong."""
    if name not in SOURCES:
        raise BadSetting(f"There is no source called {name!r}. They are {', '.join(SOURCES)}.")
    return SOURCES[name](options)
