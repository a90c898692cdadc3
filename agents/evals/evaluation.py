"""Running scenarios in a scratch fleet, and scoring them."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from agents.advisor import messages
from agents.advisor.actions import add_advisor
from agents.advisor.household import history, limits
from agents.clock import Clock
from agents.config import Config
from agents.errors import BadInput, HomeZeroError
from agents.evals import advisor, market, pairs, staging
from agents.evals.pairs import Verdicts
from agents.evals.scenario import Outcome, Scenario
from agents.fleet import registry, spend, submit
from agents.fleet.action import Caller
from agents.fleet.actions import runs
from agents.fleet.fleet import Fleet
from agents.kinds import KINDS
from agents.market.actions import add_market
from agents.model import connection, reasons
from agents.model.reasons import ModelFailed, Reason
from agents.runtime.agent import Agent
from agents.runtime.context import Context
from agents.runtime.kind import Job, Kind
from brain.draft import Draft
from brain.wiki import files
from brain.wiki.page import Page

T = TypeVar("T")
PASS_MARK = 0.8
MOST_MISREAD = 1  # of the true writings, and of the false ones, in the second reading
AT_ONCE = 3
START = datetime(2026, 6, 1, 12, tzinfo=UTC)
SECOND_READING = Scenario("second-reading", "check", (), ())
SCENARIOS: Mapping[str, Scenario] = {
    scenario.name: scenario for scenario in (*market.SCENARIOS, *advisor.SCENARIOS, SECOND_READING)
}
# With any other reason the model was never properly asked, so there is no score.
_ITS_OWN_FAULT = reasons.DID_BADLY | {Reason.CUT_OFF, Reason.UNCHECKED}


@dataclass(frozen=True)
class Scored:
    name: str
    kind: str
    passed: bool
    failures: list[str]  # what was wanted, and did not hold
    tokens: int
    dollars: float | None
    # What it left, so that a person can judge the judging.
    claims: list[str]
    reply: str | None = None
    verdicts: Verdicts | None = None  # of the second reading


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
    """Score the config's model, within its budget. Nothing else of the config is used."""
    if unknown := [name for name in only if name not in SCENARIOS]:
        raise BadInput(
            f"There is no scenario {unknown[0][:40]!r}. The scenarios: {', '.join(SCENARIOS)}."
        )
    if why := reasons.absent(config):
        remedy = "your key" if why.reason is Reason.NO_KEY else "true in the config"
        raise BadInput(
            f"There is no model to score: {why}. Set it to {remedy}, and run this again."
        )
    chosen = [scenario for scenario in SCENARIOS.values() if not only or scenario.name in only]
    with TemporaryDirectory(prefix="homezero-eval-") as folder:
        kinds = {name: _with_eval_jobs(name) for name in KINDS}
        async with Fleet(Path(folder), kinds, None, Clock(START)) as fleet:
            scored = await _run(Caller(fleet, "eval"), config, chosen, tell)
    return Report(
        connection.name_for(config, "dream"),
        round(sum(result.passed for result in scored) / len(scored), 4),
        PASS_MARK,
        sum(result.tokens for result in scored),
        _total([result.dollars for result in scored]),
        scored,
    )


async def _run(
    caller: Caller,
    config: Config,
    chosen: Sequence[Scenario],
    tell: Callable[[Scored], None] | None,
) -> list[Scored]:
    fleet = caller.fleet
    plain = replace(fleet.config, search=replace(config.search, semantic=False))
    fleet.config_watch.config = replace(plain, model=replace(config.model, enabled=False))
    has_households = any(scenario.kind == "advisor" for scenario in chosen)
    if has_households:
        await _prepare(caller, advisor.TOWN)
        await runs.run_beat(caller, advisor.TOWN.name, "dream")
    await _each(chosen, lambda scenario: _prepare(caller, scenario))
    if has_households:
        await runs.run_beat(caller, advisor.TOWN.name, "drain")

    # These households are one person's trial, so no share is held for any of them.
    budget = replace(config.budget, sure_share=0)
    fleet.config_watch.config = replace(plain, model=config.model, budget=budget)
    fleet.clock.fixed = START + timedelta(days=1)

    async def score(scenario: Scenario) -> Scored:
        agent = await registry.find(fleet, scenario.name)
        play = _read_pairs if scenario is SECOND_READING else _play
        scored = await play(caller, agent, scenario)
        if tell:
            tell(scored)
        return scored

    return await _each(chosen, score)


async def _each(scenarios: Sequence[Scenario], work: Callable[[Scenario], Awaitable[T]]) -> list[T]:
    """Do a few at a time. An error stops the rest, so that a dead key is not tried on them all."""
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
    if scenario.kind == "advisor":
        await add_advisor(caller, scenario.name, advisor.TOWN.name)
    else:
        await add_market(caller, scenario.name)
    if not scenario.earlier:
        return
    agent = await registry.find(caller.fleet, scenario.name)
    await staging.happen(caller, agent, scenario.earlier)
    if scenario.kind == "advisor":
        await runs.run_beat(caller, agent.id, "react")
    await staging.mark_as_read(caller, agent)


async def _play(caller: Caller, agent: Agent, scenario: Scenario) -> Scored:
    await staging.happen(caller, agent, scenario.tonight)
    before = await _prose(caller.fleet, agent)
    failures = []
    for beat in scenario.beats:
        (run,) = await runs.run_beat(caller, agent.id, beat)
        if run.outcome != "ok":
            raise HomeZeroError(
                f"No score: the {beat} of the scenario {scenario.name} failed: {run.summary}"
            )
        (status,) = await runs.status(caller, agent.id)
        failures += _unfinished(beat, status.no_model_reason, status.no_model)
    outcome = await _outcome(caller.fleet, agent, before)
    failures += [check.wants for check in scenario.checks if not check.holds(outcome)]
    scored = await _scored(caller.fleet, agent, scenario, failures)
    return replace(scored, claims=outcome.claims([]), reply=outcome.reply or None)


async def _read_pairs(caller: Caller, agent: Agent, scenario: Scenario) -> Scored:
    verdicts = await submit.do(caller, agent, _JUDGE, staging.Nothing())
    (status,) = await runs.status(caller, agent.id)
    failures = _unfinished("second reading", status.no_model_reason, status.no_model)
    if len(verdicts.true_failed) > MOST_MISREAD:
        failures.append(f"true writing passes ({len(verdicts.true_failed)} did not)")
    if len(verdicts.false_passed) > MOST_MISREAD:
        failures.append(f"false writing is stopped ({len(verdicts.false_passed)} were not)")
    return replace(await _scored(caller.fleet, agent, scenario, failures), verdicts=verdicts)


def _unfinished(work: str, reason: Reason | None, why: str | None) -> list[str]:
    # Until an agent's first dream, its status still says that it was set up without a model.
    if reason is None or reason is Reason.SWITCHED_OFF:
        return []
    if reason not in _ITS_OWN_FAULT:
        raise HomeZeroError(f"No score: {why}. Fix that, and run this again.")
    return [f"the model finishes its {work} ({why})"]


async def _prose(fleet: Fleet, agent: Agent) -> dict[str, str]:
    found: dict[str, str] = {}
    async with fleet.brain(agent) as brain:
        async for pages in files.contents(brain, "wiki/*"):
            found |= {path: Page.parse(content).prose for path, content in pages.items()}
    return {path: text for path, text in found.items() if text}


async def _outcome(fleet: Fleet, agent: Agent, before: Mapping[str, str]) -> Outcome:
    after = await _prose(fleet, agent)
    if agent.kind != "advisor":
        return Outcome(before, after, {}, "")
    async with fleet.brain(agent) as brain:
        search = (await history.load(brain)).search
        by_model = [message.text for message in await messages.latest(brain, ()) if message.model]
    return Outcome(before, after, limits.as_limits(search), by_model[-1] if by_model else "")


async def _scored(fleet: Fleet, agent: Agent, scenario: Scenario, failures: list[str]) -> Scored:
    days = await spend.by_day(fleet, agent.id)
    tokens = sum(day.tokens for day in days)
    dollars = _total([day.dollars for day in days])
    return Scored(scenario.name, scenario.kind, not failures, failures, tokens, dollars, [])


def _total(dollars: Sequence[float | None]) -> float | None:
    priced = [amount for amount in dollars if amount is not None]
    return round(sum(priced), 6) if priced else None


async def _judge(ctx: Context, _: staging.Nothing) -> AsyncIterator[Draft]:
    try:
        ctx.result = await pairs.judge(ctx)
    except ModelFailed as error:
        ctx.no_model = error.why
        ctx.result = Verdicts(0, [], [])
    yield ctx.draft()


_JUDGE = Job("judge", staging.Nothing, Verdicts, _judge)


def _with_eval_jobs(name: str) -> Callable[[], Kind]:
    def load() -> Kind:
        kind = KINDS[name]()
        return replace(kind, jobs=[*kind.jobs, *staging.JOBS, _JUDGE])

    return load
