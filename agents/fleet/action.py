"""`@action`: the one place where a caller's role is checked and what they did is recorded."""

import functools
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import dataclass
from typing import Any, Concatenate, ParamSpec, TypeVar

from agents.errors import BadInput, Forbidden
from agents.fleet import audit, registry
from agents.fleet.credentials import Credential
from agents.fleet.credentials import Role as Role
from agents.fleet.fleet import Fleet
from agents.fleet.waiting import Watcher
from agents.runtime.agent import Agent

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


async def _admit(
    caller: Caller, rule: Rule, name: str, agent: str | None, refusal: str | None
) -> None:
    """Reads are recorded only when refused, since a console makes several a second."""
    if refusal or rule.role is Role.OPERATOR:
        await audit.record(caller.fleet, caller.name, caller.role.value, name, agent, not refusal)
    if refusal:
        raise Forbidden(refusal)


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
            await _admit(caller, rule, function.__name__, agent.ref if agent else None, refusal)
            assert agent
            return await function(caller, agent, *args, **kwargs)

        RULES[act] = rule
        return act

    return decorate


def fleet_action(
    role: Role, *, buyer: bool = False, local: bool = False
) -> Callable[
    [Callable[Concatenate[Caller, P], Awaitable[R]]],
    Callable[Concatenate[Caller, P], Coroutine[Any, Any, R]],
]:
    """An action on the fleet as a whole."""
    rule = Rule(role, buyer, local)

    def decorate(
        function: Callable[Concatenate[Caller, P], Awaitable[R]],
    ) -> Callable[Concatenate[Caller, P], Coroutine[Any, Any, R]]:
        @functools.wraps(function)
        async def act(caller: Caller, /, *args: P.args, **kwargs: P.kwargs) -> R:
            await _admit(caller, rule, function.__name__, None, rule.refusal(caller))
            return await function(caller, *args, **kwargs)

        RULES[act] = rule
        return act

    return decorate
