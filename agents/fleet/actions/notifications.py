"""Setting where notifications go. Only an operator may, since Apprise connects wherever it is told."""

from dataclasses import dataclass

from agents.errors import BadInput, HomeZeroError, NotFound
from agents.fleet import registry
from agents.fleet.action import Caller, Role, fleet_action
from agents.fleet.notify import cursors, delivering, destinations, sending
from agents.fleet.notify.destinations import Destination
from agents.runtime.kind import no_notices


@dataclass(frozen=True)
class Listed:
    id: str
    service: str
    agent: str | None  # whose news it gets. With none, it gets the operator's alerts
    error: str | None  # why the last message to it failed, if it did


def _listed(destination: Destination, error: str | None = None) -> Listed:
    return Listed(destination.id, destination.service, destination.agent, error)


def _find(caller: Caller, id: str) -> Destination:
    for destination in destinations.every(caller.fleet):
        if destination.id == id:
            return destination
    # What was given is not repeated, since it may be a URL.
    raise NotFound("There is no such destination. `homezero notify list` shows their ids.")


@fleet_action(Role.OPERATOR)
async def notify_add(caller: Caller, url: str, agent: str | None = None) -> Listed:
    """Send an agent's news from now on to an Apprise URL or, with no agent, the operator's alerts."""
    fleet = caller.fleet
    found = await registry.find(fleet, agent) if agent else None
    if found and fleet.kind(found.kind).notices is no_notices:
        raise BadInput(
            f"{found.ref} has no news to send. Leave out --agent for the operator's alerts."
        )
    destination = destinations.new(url.strip(), await sending.service_of(url.strip()), found)
    await cursors.begin(fleet, destination, await delivering.latest(fleet, destination))
    destinations.save(fleet, destination)
    return _listed(destination)


@fleet_action(Role.VIEWER)
async def notify_list(caller: Caller) -> list[Listed]:
    errors = {id: state.error for id, state in (await cursors.every(caller.fleet)).items()}
    return [_listed(each, errors.get(each.id)) for each in destinations.every(caller.fleet)]


@fleet_action(Role.OPERATOR)
async def notify_test(
    caller: Caller, id: str | None = None, agent: str | None = None
) -> list[Listed]:
    """Send a test message to one destination, one agent's, or all. Each result has its own error."""
    fleet = caller.fleet
    chosen = [_find(caller, id)] if id else destinations.every(fleet)
    if agent:
        agent_id = (await registry.find(fleet, agent)).id
        chosen = [each for each in chosen if each.agent_id == agent_id]
    if not chosen:
        raise NotFound("There is nowhere to send it. Add a URL with `homezero notify add`.")
    results = []
    for destination in chosen:
        try:
            await sending.send(
                destination.url, "HomeZero", "This is a test. Messages will come here."
            )
        except HomeZeroError as error:
            results.append(_listed(destination, str(error)))
        else:
            await cursors.end_wait(fleet, destination)
            results.append(_listed(destination))
    return results


@fleet_action(Role.OPERATOR)
async def notify_remove(caller: Caller, id: str) -> Listed:
    destination = _find(caller, id)
    await cursors.forget(caller.fleet, destination)
    return _listed(destination)
