"""Running scenarios in a scratch fleet, and scoring them."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from types import NoneType
from typing import TypeVar

from agents.advisor import household, limits
from agents.advisor.actions import add_advisor
from agents.clock import Clock
from agents.config import NO_KEY, SWITCHED_OFF, Config
from agents.errors import BadInput, HomeZeroError
from agents.evals import advisor, market, staging
from agents.evals.scenario import Listed, Scenario, Wiki
from agents.fleet import registry, spend, submit
from agents.fleet.action import Caller
from agents.fleet.actions import runs
from agents.fleet.fleet import Fleet
from agents.kinds import KINDS
from agents.market.actions import add_market
from agents.runtime import model
from agents.runtime.context import Context
from agents.runtime.kind import Job, Kind
from brain.draft import Draft
from brain.wiki.files import FILES
from brain.wiki.page import Page, is_derived

T = TypeVar("T")
PASS_MARK = 0.8
AT_ONCE = 3
START = datetime(2026, 6, 1, 12, tzinfo=UTC)
SCENARIOS: Mapping[str, Scenario] = {s.name: s for s in (*market.SCENARIOS, *advisor.SCENARIOS)}
_BEATS = {"market": ("dream",), "advisor": ("react", "dream")}
_TOWN = Scenario(
    "town", "market", (), (), [Listed("A ranch on a quiet street.", n, 380_000) for n in (1, 2, 3)]
)


@dataclass(frozen=True)
class Scored:
    name: str
    kind: str
    passed: bool
    failures: list[str]  # what was wanted, and did not hold
    tokens: int
    dollars: float | None
    claims: list[str]  # the wiki's, afterwards, so that a person can judge the judging


@dataclass(frozen=True)
class Report:
    model: str
    score: float  # the share of scenarios that passed
    pass_mark: float
    tokens: int
    dollars: float | None  # None where the model's price is unknown
    scenarios: list[Scored]


async def evaluate(
    config: Config, only: Sequence[str] = (), tell: Callable[[Scored], None] | None = None
) -> Report:
    """Only the config's model and budget are used. Its storage, sources and mirror never see a scenario."""
    if unknown := [name for name in only if name not in SCENARIOS]:
        raise BadInput(
            f"There is no scenario {unknown[0][:40]!r}. The scenarios: {', '.join(SCENARIOS)}."
        )
    if reason := model.absent(config):
        remedy = "Set it to your key" if reason == NO_KEY else "Set it to true in the config"
        raise BadInput(f"There is no model to score: {reason}. {remedy}, and run this again.")
    chosen = [scenario for scenario in SCENARIOS.values() if not only or scenario.name in only]
    with TemporaryDirectory(prefix="homezero-eval-") as folder:
        async with Fleet(
            Path(folder), {name: _staged(name) for name in KINDS}, None, Clock(START)
        ) as fleet:
            caller = Caller(fleet, "eval")
            plain = replace(fleet.config, search=replace(config.search, semantic=False))
            fleet.config = replace(plain, model=replace(config.model, enabled=False))
            if any(scenario.kind == "advisor" for scenario in chosen):
                await _prepare(caller, _TOWN)
            await _each(chosen, lambda scenario: _prepare(caller, scenario))

            fleet.config = replace(plain, model=config.model, budget=config.budget)
            fleet.clock.fixed = START + timedelta(days=1)
            scored = await _each(chosen, lambda scenario: _night(caller, scenario, tell))
    priced = [result.dollars for result in scored if result.dollars is not None]
    return Report(
        model.name_for(config, "dream"),
        round(sum(result.passed for result in scored) / len(scored), 4),
        PASS_MARK,
        sum(result.tokens for result in scored),
        round(sum(priced), 6) if priced else None,
        scored,
    )


@dataclass(frozen=True)
class _StageArgs:
    is_past: bool


def _stage(ctx: Context, args: _StageArgs) -> AsyncIterator[Draft]:
    scenario = SCENARIOS.get(ctx.agent.name, _TOWN)
    return staging.stage(
        ctx, scenario.earlier if args.is_past else scenario.tonight, as_read=args.is_past
    )


_STAGE = Job("stage", _StageArgs, NoneType, _stage)


def _staged(name: str) -> Callable[[], Kind]:
    def load() -> Kind:
        kind = KINDS[name]()
        return replace(kind, jobs=[*kind.jobs, _STAGE])

    return load


async def _each(scenarios: Sequence[Scenario], work: Callable[[Scenario], Awaitable[T]]) -> list[T]:
    """A few at a time. The first error stops the rest, so that a dead key is not tried on every scenario."""
    places = asyncio.Semaphore(AT_ONCE)

    async def in_turn(scenario: Scenario) -> T:
        async with places:
            return await work(scenario)

    tasks = [asyncio.create_task(in_turn(scenario)) for scenario in scenarios]
    try:
        return await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


async def _prepare(caller: Caller, scenario: Scenario) -> None:
    if scenario.kind == "market":
        await add_market(caller, scenario.name)
    else:
        await add_advisor(caller, scenario.name, _TOWN.name)
    if scenario.earlier:
        await submit.do(
            caller, await registry.find(caller.fleet, scenario.name), _STAGE, _StageArgs(True)
        )
        if scenario.kind == "advisor":
            await runs.run_beat(caller, scenario.name, "react")


async def _night(
    caller: Caller, scenario: Scenario, tell: Callable[[Scored], None] | None
) -> Scored:
    fleet = caller.fleet
    failures = []
    agent = await registry.find(fleet, scenario.name)

    async def prose() -> dict[str, str]:
        async with fleet.brain(agent) as brain:
            rows = await FILES.where(brain.db, "path GLOB 'wiki/*'")
        found = {
            row["path"]: Page.parse(row["content"]).prose
            for row in rows
            if not is_derived(row["path"])
        }
        return {path: text for path, text in found.items() if text}

    await submit.do(caller, agent, _STAGE, _StageArgs(False))
    before = await prose()
    for beat in _BEATS[scenario.kind]:
        (run,) = await runs.run_beat(caller, agent.id, beat)
        if run.outcome != "ok":
            raise HomeZeroError(
                f"No score: the {beat} of the scenario {scenario.name} failed: {run.summary}"
            )
        # Until an agent's first dream, its status still says that the scenario was set up without a model.
        if (reason := (await runs.status(caller, agent.id))[0].no_model) and reason != SWITCHED_OFF:
            if not model.was_reached(reason):
                raise HomeZeroError(f"No score: {reason}. Mend that, and run this again.")
            failures.append(f"the model finishes its {beat} ({reason})")

    async with fleet.brain(agent) as brain:
        stated = (
            limits.as_limits((await household.load(brain)).search)
            if scenario.kind == "advisor"
            else {}
        )
    wiki = Wiki(before, await prose(), stated)
    days = await spend.by_day(fleet, agent.id)
    failures += [check.wants for check in scenario.checks if not check.holds(wiki)]
    priced = [day.dollars for day in days if day.dollars is not None]
    tokens = sum(day.tokens for day in days)
    dollars = round(sum(priced), 6) if priced else None
    scored = Scored(
        scenario.name, scenario.kind, not failures, failures, tokens, dollars, wiki.claims([])
    )
    if tell:
        tell(scored)
    return scored
