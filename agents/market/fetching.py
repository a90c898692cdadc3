"""A market's sources: which are switched on, how each is doing, and filing what they return."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta
from typing import TYPE_CHECKING, Any

from agents.clock import stamp
from agents.config import Config
from agents.errors import BadInput
from agents.market.tables import SOURCES
from agents.runtime.agent import Agent
from agents.runtime.context import Context
from brain.db.protocol import Row
from brain.draft import Draft
from brain.wiki.text import one_line
from connectors import sources
from connectors.errors import BadSetting, Blocked, ConnectorError
from connectors.records import Harvest, Story
from connectors.source import Source, Target

if TYPE_CHECKING:
    from connectors.http import Client

BLOCKED_DAYS = 7
LACKING = "sources_lacking"


def options(config: Config, agent: Agent) -> dict[str, dict[str, Any]]:
    """The options of each source that is on: its preset's, with the config's laid over them."""
    preset = (
        sources.PRESETS[agent.settings["preset"]].sources if agent.settings.get("preset") else {}
    )
    own = config.markets[agent.name].sources if agent.name in config.markets else {}
    for name in own.keys() - sources.TIERS.keys():
        raise BadInput(
            f"In the config, markets.{agent.name}.sources.{name} is not a source: {', '.join(sources.TIERS)}."
        )
    merged = {
        name: {**preset.get(name, {}), **own.get(name, {})}
        for name in sources.TIERS
        if name in preset or name in own
    }
    return {name: given for name, given in merged.items() if given.pop("enabled", True)}


def build(config: Config, agent: Agent, tier: int | None = None) -> list[Source]:
    try:
        return [
            sources.build(name, given)
            for name, given in options(config, agent).items()
            if tier in (None, sources.TIERS[name])
        ]
    except BadSetting as error:
        raise BadInput(f"In the config, under markets.{agent.name}.sources: {error}") from None


def lacking(built: Iterable[Source]) -> dict[str, str]:
    """What each source that cannot run needs first."""
    return {source.name: needs for source in built if (needs := source.needs())}


def zips(agent: Agent) -> tuple[str, ...]:
    preset = sources.PRESETS[agent.settings["preset"]].zips if agent.settings.get("preset") else ()
    return tuple(agent.settings.get("zips") or preset)


def client(config: Config, ctx: Context | None = None) -> "Client":
    from connectors.http import Client

    names = (
        "timeout_seconds",
        "retries",
        "per_host_seconds",
        "max_reply_mb",
        "proxy",
        "chromium",
        "contact",
    )
    return Client(
        **{name: getattr(config.sources, name) for name in names},
        may_pay=ctx.host.may_pay if ctx else None,
    )


def is_resting(ctx: Context, state: Row | None) -> bool:
    """A source that blocked us is left alone for a week."""
    return bool(
        state and state["blocked"] and state["tried_at"] > stamp(ctx.now - timedelta(BLOCKED_DAYS))
    )


@dataclass(frozen=True)
class Attempt:
    source: Source
    harvest: Harvest | None
    calls: int
    error: str | None = None
    blocked: bool = False


async def fetch(web: "Client", source: Source, target: Target) -> Attempt:
    """A source that fails costs only itself."""
    calls = web.calls
    try:
        harvest = await source.fetch(web, target)
    except ConnectorError as error:
        return Attempt(
            source, None, web.calls - calls, one_line(str(error)), isinstance(error, Blocked)
        )
    return Attempt(source, harvest, web.calls - calls)


async def record(draft: Draft, attempt: Attempt, *, brought_news: bool = False) -> None:
    row: Row = dict(
        await draft.row(SOURCES, attempt.source.name) or {"source": attempt.source.name, "calls": 0}
    )
    warned = one_line(" ".join(attempt.harvest.warnings[:3])) if attempt.harvest else None
    row |= {
        "calls": row["calls"] + attempt.calls,
        "tried_at": draft.at,
        "blocked": int(attempt.blocked),
    }
    row["error"] = attempt.error or warned or None
    if attempt.harvest:
        row |= {
            "worked_at": draft.at,
            "new_at": draft.at if brought_news else row.get("new_at") or draft.at,
        }
    draft.put(SOURCES, row)


def story(row: Row) -> Story:
    day = date.fromisoformat(row["published_on"]) if row["published_on"] else None
    return Story(
        row["key"], row["title"], day, row["publisher"], row["kind"], row["url"], row["text"]
    )
