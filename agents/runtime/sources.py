"""Which sources a market has switched on, and the client that calls them.

The sources' code is slow to load, so it is loaded only for a market that has some.
"""

from typing import TYPE_CHECKING, Any

from agents.config import Config
from agents.errors import BadInput
from agents.runtime.agent import Agent
from connectors.errors import BadSetting
from connectors.paying import Pay
from connectors.presets import PRESETS

if TYPE_CHECKING:
    from connectors.http import Client
    from connectors.source import AnySource


def options(config: Config, market: Agent) -> dict[str, dict[str, Any]]:
    """Give the options of each source that is on: its preset's, with the config's laid over them."""
    preset_name = market.settings.get("preset")
    preset = PRESETS[preset_name].sources if preset_name else {}
    own = config.markets[market.name].sources if market.name in config.markets else {}
    if not (preset or own):
        return {}
    from connectors.sources.registry import SOURCES

    for name in own.keys() - SOURCES.keys():
        raise BadInput(
            f"In the config, markets.{market.name}.sources.{name} is not a source: "
            f"{', '.join(SOURCES)}."
        )
    merged = {
        name: {**preset.get(name, {}), **own.get(name, {})}
        for name in SOURCES
        if name in preset or name in own
    }
    return {name: given for name, given in merged.items() if given.pop("enabled", True)}


def switched_on(config: Config, market: Agent, tier: int | None = None) -> list["AnySource"]:
    """Build the sources that are on, in the order in which they are fetched."""
    given = options(config, market)
    if not given:
        return []
    from connectors.sources.registry import SOURCES, build

    try:
        return [build(name, given[name]) for name in given if tier in (None, SOURCES[name].tier)]
    except BadSetting as error:
        raise BadInput(f"In the config, under markets.{market.name}.sources: {error}") from None


def client(config: Config, pay: Pay | None = None) -> "Client":
    from connectors.http import Client

    settings = config.sources
    return Client(
        timeout_seconds=settings.timeout_seconds,
        retries=settings.retries,
        per_host_seconds=settings.per_host_seconds,
        max_reply_mb=settings.max_reply_mb,
        proxy=settings.proxy,
        chromium=settings.chromium,
        contact=settings.contact,
        pay=pay,
    )
