"""Inviting one of a household's people to its pages."""

from dataclasses import dataclass
from urllib.parse import urlsplit

from agents.advisor import intake
from agents.advisor.household import signals
from agents.fleet import addresses
from agents.fleet.action import Caller, Role, action
from agents.fleet.actions import invitations
from agents.runtime.agent import Agent

_NOT_SERVED = (
    "No daemon is serving the pages, so the link will not open until one does: "
    f"`homezero daemon --http {addresses.USUAL_PORT}`."
)
_ONLY_HERE = "The link opens on the daemon's own machine only. For a phone, set http.public_url."
_NOT_ENCRYPTED = "The link is not HTTPS, so use it only on a network that you trust."


@dataclass(frozen=True)
class Invitation:
    url: str  # it holds the secret, so this is the only sight of it
    name: str
    agent: str
    id: str  # as `token list` shows it, and `token revoke` takes it
    expires_at: str
    warning: str | None  # why the link may not work for them


def _warning(base: str) -> str | None:
    address = urlsplit(base)
    if address.hostname in ("127.0.0.1", "::1", "localhost"):
        return _ONLY_HERE
    return None if address.scheme == "https" else _NOT_ENCRYPTED


@action(Role.OPERATOR, kind="advisor")
async def invite(caller: Caller, agent: Agent, name: str | None = None) -> Invitation:
    """Make a link for one person, good once and for seven days.

    With no name, whoever opens it speaks for the whole household, as the console does.
    """
    person = intake.checked_name(name) or signals.HOUSEHOLD
    base = await addresses.public_url(caller.fleet)
    warning = _warning(base) if base else _NOT_SERVED
    link = await invitations.create(caller.fleet, agent, person)
    url = f"{base or f'http://127.0.0.1:{addresses.USUAL_PORT}'}/join/{link.secret}"
    return Invitation(url, person, agent.ref, link.credential.id, link.expires_at, warning)
