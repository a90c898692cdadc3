"""`@action`: the one place where a caller's role is checked and what they did is recorded."""

import functools
import inspect
from collections.abc import Awaitable, Callable, Coroutine, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar, runtime_checkable

from agents.errors import BadInput, Forbidden, HomeZeroError
from agents.fleet import audit, registry
from agents.fleet.credentials import Credential
from agents.fleet.credentials import Role as Role
from agents.fleet.fleet import Fleet
from agents.fleet.queue import Run
from agents.fleet.waiting import Watcher
from agents.runtime.agent import Agent
from brain.db.protocol import DatabaseError
from brain.wiki.text import clip, one_line

P = ParamSpec("P")
R = TypeVar("R")


@dataclass(frozen=True)
class Caller:
    fleet: Fleet
    name: str  # who, for the audit log
    role: Role = Role.OPERATOR
    household: str | None = None  # a buyer's advisor, by id
    remote: bool = False  # over SSH, HTTP or MCP, and so kept from this machine's files
    watch: Watcher | None = None  # told how a run that it waits for is going
    eager: bool = False  # does its own heavy runs, rather than slow the daemon with them

    @classmethod
    def holding(cls, credential: Credential, fleet: Fleet) -> "Caller":
        """Return the caller who came in from afar with this credential."""
        way_in = "ssh" if credential.kind == "ssh" else "http"
        name = f"{way_in}:{credential.label}"
        return cls(fleet, name, credential.role, credential.household, remote=True)


@dataclass(frozen=True)
class Rule:
    role: Role  # OPERATOR for whatever changes something; VIEWER for whatever only reads
    buyer: bool = False  # a buyer may too, on their own household
    local: bool = False  # it takes a path on this machine
    reads: bool = False  # it changes nothing, though only an operator may see it

    def refusal(self, caller: Caller) -> str | None:
        """Why this caller may not, if they may not."""
        if caller.role is Role.BUYER and not self.buyer:
            return "A buyer has their own board, and nothing else."
        if caller.role is Role.VIEWER and self.role is Role.OPERATOR:
            return "A viewer changes nothing. That needs an operator."
        if caller.remote and self.local:
            return "That uses the server's files, so it is done at the server, not from afar."
        return None


RULES: dict[object, Rule] = {}  # by action, so that a screen can say why one is unavailable


# The arguments that the audit log may show. None of them can hold a household's words, or a secret.
_SHOWN = (
    "beat",
    "run",
    "commit",
    "number",
    "skill",
    "role",
    "method",
    "paths",
    "folder",
    "source",
    "tz",
)
_NAMES_AN_AGENT = ("ref", "agent")


@runtime_checkable
class Partial(Protocol):
    """A result that may say that some of the work was not done."""

    @property
    def shortfall(self) -> str | None: ...


def _described(value: object) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(_described, value))
    return clip(one_line(str(value)), 200)


async def _perform(
    caller: Caller,
    rule: Rule,
    refusal: str | None,
    function: Callable[..., Awaitable[R]],
    args: tuple[object, ...],
    kwargs: Mapping[str, object],
) -> R:
    """Do an action unless it is refused, and record it. A console reads several times a second, so
    reads are recorded only when refused."""
    if not refusal and (rule.reads or rule.role is not Role.OPERATOR):
        return await function(caller, *args, **kwargs)
    given = inspect.signature(function).bind(caller, *args, **kwargs).arguments
    named = next((given[name] for name in _NAMES_AN_AGENT if given.get(name)), None)
    agent = named.ref if isinstance(named, Agent) else named and _described(named)
    detail = "; ".join(f"{name} {_described(given[name])}" for name in _SHOWN if given.get(name))
    fleet = caller.fleet
    key = await audit.begin(
        fleet, caller.name, caller.role.value, function.__name__, agent, detail or None, not refusal
    )
    if refusal:
        raise Forbidden(refusal)
    outcome = "stopped"
    error = run = None
    try:
        result = await function(caller, *args, **kwargs)
        error = result.shortfall if isinstance(result, Partial) else None
        outcome = "failed" if error else "ok"
        run = result.key if isinstance(result, Run) else None
        return result
    except BadInput:  # whose words may repeat the input
        outcome = "refused"
        raise
    except Exception as failure:
        outcome = "failed"
        error = (
            str(failure) if isinstance(failure, HomeZeroError | DatabaseError | OSError) else None
        )
        raise
    finally:
        with suppress(DatabaseError):
            await audit.end(fleet, key, outcome, error, run)


def action(
    role: Role, *, kind: str | None = None, buyer: bool = False, local: bool = False
) -> Callable[
    [Callable[Concatenate[Caller, Agent, P], Awaitable[R]]],
    Callable[Concatenate[Caller, str, P], Coroutine[Any, Any, R]],
]:
    """An action on one agent. Callers name the agent; the function receives it."""
    rule = Rule(role, buyer, local)

    def decorate(
        function: Callable[Concatenate[Caller, Agent, P], Awaitable[R]],
    ) -> Callable[Concatenate[Caller, str, P], Coroutine[Any, Any, R]]:
        @functools.wraps(function)
        async def act(caller: Caller, name: str, /, *args: P.args, **kwargs: P.kwargs) -> R:
            refusal = rule.refusal(caller)
            agent = None
            try:
                agent = await registry.find(caller.fleet, name, kind)
            except BadInput:
                # A buyer is not told which other agents exist.
                if not refusal and caller.role is not Role.BUYER:
                    raise
            if caller.role is Role.BUYER and (agent is None or agent.id != caller.household):
                refusal = refusal or "That is not your household."
            return await _perform(caller, rule, refusal, function, (agent, *args), kwargs)

        RULES[act] = rule
        return act

    return decorate


def fleet_action(
    role: Role, *, buyer: bool = False, local: bool = False, reads: bool = False
) -> Callable[
    [Callable[Concatenate[Caller, P], Awaitable[R]]],
    Callable[Concatenate[Caller, P], Coroutine[Any, Any, R]],
]:
    """An action on the fleet as a whole."""
    rule = Rule(role, buyer, local, reads)

    def decorate(
        function: Callable[Concatenate[Caller, P], Awaitable[R]],
    ) -> Callable[Concatenate[Caller, P], Coroutine[Any, Any, R]]:
        @functools.wraps(function)
        async def act(caller: Caller, /, *args: P.args, **kwargs: P.kwargs) -> R:
            return await _perform(caller, rule, rule.refusal(caller), function, args, kwargs)

        RULES[act] = rule
        return act

    return decorate
