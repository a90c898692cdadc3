"""Every source by name. A source's module, and with it httpx and pydantic, loads only when it is built."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any

from connectors.errors import BadSetting
from connectors.source import Source
from connectors.sources.presets import PRESETS, Preset

__all__ = ["PRESETS", "TIERS", "Preset", "build"]

# The source `flood` is the class `Flood` in the module `flood`.
TIERS: Mapping[str, int] = {
    "parcels": 1,
    "zillow": 1,
    "news": 1,
    "civic": 1,
    "schools": 1,
    "census": 1,
    "permits": 1,
    "county": 2,
    "water": 2,
    "maps": 2,
    "flood": 2,
    "wildfire": 2,
    "soils": 2,
    "mentions": 2,
}


def build(name: str, options: Mapping[str, Any]) -> Source:
    """Raises BadSetting, naming the key, when an option is unknown, missing or wrong."""
    if name not in TIERS:
        raise BadSetting(f"There is no source called {name!r}. The sources are {', '.join(TIERS)}.")
    source: Source = getattr(import_module(f"{__name__}.{name}"), name.capitalize())(options)
    return source
