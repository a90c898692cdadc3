"""For whatever watches the daemon: `/healthz`, and Prometheus's `/metrics`."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from fastapi import APIRouter, HTTPException
from fastapi.responses import PlainTextResponse
from prometheus_client import ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric

from agents.errors import HomeZeroError
from agents.fleet import queue
from agents.fleet.action import Caller
from agents.fleet.actions import runs
from agents.fleet.health import Health
from agents.fleet.problems import Level
from agents.fleet.status import Status
from agents.market import source_actions
from brain.db.protocol import DatabaseError
from console.http import bodies
from console.http.service import Service, TheCaller, TheService

router = APIRouter()
CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"
_BY_AGENT: dict[str, tuple[str, Callable[[Status], float | None]]] = {
    "healthy": ("0 while `status` for it exits 1", lambda status: status.healthy),
    "waiting": (
        "1 while someone waits for the operator",
        lambda status: bool(status.waiting_since),
    ),
    "last_backup_timestamp_seconds": (
        "When its brain was last saved",
        lambda status: _seconds(status.last_backup),
    ),
    "paused": ("1 while it is paused", lambda status: status.paused),
    "pages": ("Pages in its wiki", lambda status: status.pages),
    "unread_events": ("Events that its next dream will file", lambda status: status.unread),
    "tokens_today": (
        "Model tokens that it has used this UTC day",
        lambda status: status.tokens_today,
    ),
    "last_dream_timestamp_seconds": (
        "When it last dreamed",
        lambda status: _seconds(status.last_dream),
    ),
}


def _seconds(stamp: str | None) -> float | None:
    return datetime.fromisoformat(stamp).timestamp() if stamp else None


@dataclass(frozen=True)
class _Scrape:
    metrics: Iterable[Metric]

    def collect(self) -> Iterable[Metric]:
        return self.metrics


@router.get("/healthz", tags=["monitoring"])
async def healthz(service: TheService) -> bodies.Health:
    """200 while the daemon is serving and its fleet answers. It needs no token, and names no agent."""
    if service.stop.is_set():
        raise HTTPException(503, "The daemon is stopping. Try again once it has restarted.")
    await service.fleet.pulse()
    return bodies.Health()


@router.get("/metrics", tags=["monitoring"], response_class=PlainTextResponse)
async def metrics(service: TheService, caller: TheCaller) -> PlainTextResponse:
    """Prometheus's text format. It names agents, so it needs a viewer's token or an operator's."""
    health = await runs.health(caller)
    overview = await runs.overview(caller)
    waiting = [*await queue.queued(caller.fleet), *await queue.running(caller.fleet)]
    found = [
        *_of_health(health),
        *_of_agents(health.agents),
        *await _of_sources(caller, health.agents),
        *_of_fleet(overview, waiting),
        *_of_process(service),
    ]
    return PlainTextResponse(generate_latest(_Scrape(found)), media_type=CONTENT_TYPE)


def _of_health(health: Health) -> Iterator[Metric]:
    yield GaugeMetricFamily("homezero_healthy", "0 while `status` exits 1", float(health.healthy))
    problems = GaugeMetricFamily("homezero_problems", "Problems, by level", labels=["level"])
    for level in Level:
        problems.add_metric([level], sum(problem.level is level for problem in health.problems))
    yield problems


async def _of_sources(caller: Caller, statuses: Sequence[Status]) -> list[Metric]:
    labels = ["agent", "source"]
    up = GaugeMetricFamily("homezero_source_up", "0 if its last fetch failed", labels=labels)
    calls = CounterMetricFamily("homezero_source_calls", "Requests made to it", labels=labels)
    for status in statuses:
        if status.kind == "market":
            with suppress(HomeZeroError, DatabaseError):  # the agent's own health says so
                for found in await source_actions.sources(caller, status.id):
                    if found.state in ("working", "failing", "blocked"):
                        up.add_metric([status.agent, found.source], found.state == "working")
                        calls.add_metric([status.agent, found.source], found.calls)
    return [up, calls]


def _of_agents(statuses: Sequence[Status]) -> Iterator[Metric]:
    for name, (meaning, read) in _BY_AGENT.items():
        gauge = GaugeMetricFamily(f"homezero_agent_{name}", meaning, labels=["agent"])
        for status in statuses:
            if (value := read(status)) is not None:
                gauge.add_metric([status.agent], float(value))
        yield gauge


def _of_fleet(overview: runs.Overview, waiting: Sequence[queue.Run]) -> Iterator[Metric]:
    outcomes = Counter(run.outcome for run in waiting)
    yield GaugeMetricFamily(
        "homezero_runs_queued", "Runs that wait for a worker", outcomes["queued"]
    )
    yield GaugeMetricFamily("homezero_runs_running", "Runs in flight", outcomes["running"])
    yield GaugeMetricFamily("homezero_daemons", "Live daemons of this fleet", overview.daemons)
    yield GaugeMetricFamily(
        "homezero_tokens_today", "Model tokens used this UTC day", overview.tokens_today
    )
    yield GaugeMetricFamily(
        "homezero_token_budget", "The fleet's daily budget of tokens", overview.token_budget
    )
    yield GaugeMetricFamily(
        "homezero_dollars_today", "The cost of today's tokens", overview.dollars_today or 0
    )


def _of_process(service: Service) -> Iterator[Metric]:
    requests = CounterMetricFamily(
        "homezero_http_requests", "Requests answered", labels=["route", "status"]
    )
    for (route, status), number in service.answered.items():
        requests.add_metric([route, str(status)], number)
    yield requests
    yield GaugeMetricFamily("homezero_http_streams", "Live event streams", service.streams)
    yield from ProcessCollector(registry=None).collect()
