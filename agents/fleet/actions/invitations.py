"""Invitations: links that each let one person into one household's pages, once.

An invitation is a token from the start, so `token list` shows it and `token revoke` ends it. No
one holds that token until the link is used, which gives it a new secret: the browser's cookie.
"""

import hmac
import secrets
from dataclasses import dataclass
from datetime import timedelta
from typing import Literal

from agents.clock import real_now, stamp
from agents.fleet import credentials
from agents.fleet.actions import access
from agents.fleet.credentials import Credential, Role
from agents.fleet.fleet import Fleet
from agents.runtime.agent import Agent

GOOD_FOR = timedelta(days=7)
State = Literal["open", "used", "expired", "revoked", "unknown"]


@dataclass(frozen=True)
class NewLink:
    secret: str  # it is kept nowhere
    credential: Credential
    expires_at: str


@dataclass(frozen=True)
class Link:
    state: State
    person: str = ""


def _new_secret() -> str:
    return access.TOKEN_PREFIX + secrets.token_urlsafe(32)


async def create(fleet: Fleet, agent: Agent, person: str) -> NewLink:
    now = real_now()
    lapsed = """DELETE FROM credentials
        WHERE id IN (SELECT credential FROM invitations WHERE NOT used AND expires_at <= ?)"""
    await fleet.db.write(lapsed, (stamp(now),), repeatable=True)

    label = f"{agent.name}/{person}"
    credential = await access.grant(
        fleet, "token", _new_secret(), Role.BUYER, agent.id, None, label, person
    )
    link = NewLink(_new_secret(), credential, stamp(now + GOOD_FOR))
    row = (access.proof("token", link.secret), credential.id, agent.id, link.expires_at)
    sql = "INSERT OR IGNORE INTO invitations VALUES (?, ?, ?, ?, 0)"
    await fleet.db.write(sql, row, repeatable=True)
    return link


async def look_up(fleet: Fleet, secret: str) -> Link:
    """Say whether a link still works, without using it up."""
    sql = "SELECT credential, expires_at, used FROM invitations WHERE proof = ?"
    rows = await fleet.db.query(sql, (access.proof("token", secret),))
    if not rows:
        return Link("unknown")
    if not rows[0]["used"] and rows[0]["expires_at"] <= stamp(real_now()):
        return Link("expired")
    credential = await credentials.by_id(fleet.db, rows[0]["credential"])
    if not credential:
        return Link("revoked")
    return Link("used" if rows[0]["used"] else "open", credential.person or "")


async def redeem(fleet: Fleet, secret: str, browser: str) -> str | None:
    """Use a link up, and return the cookie. `browser` is a secret of the browser that asks.

    That browser gets the same cookie if it asks again, so a double tap or a lost reply does not
    lock anyone out. Any other gets None.
    """
    cookie = access.TOKEN_PREFIX + hmac.digest(secret.encode(), browser.encode(), "sha256").hex()
    args = (access.proof("token", secret), stamp(real_now()))
    is_open = "proof = ?1 AND NOT used AND expires_at > ?2"
    hand_over = f"""UPDATE credentials SET proof = ?3
        WHERE id IN (SELECT credential FROM invitations WHERE {is_open})"""
    use_up = f"UPDATE invitations SET used = 1 WHERE {is_open}"
    statements = [(hand_over, (*args, access.proof("token", cookie))), (use_up, args)]
    await fleet.db.batch(statements, repeatable=True)
    return cookie if await guest(fleet, cookie) else None


async def guest(fleet: Fleet, cookie: str) -> Credential | None:
    """Find whose cookie this is. No other token serves as one, least of all an operator's."""
    credential = await access.authenticate(fleet, "token", cookie)
    return credential if credential and credential.person else None


async def sign_out(fleet: Fleet, cookie: str) -> None:
    if credential := await guest(fleet, cookie):
        await credentials.delete(fleet.db, credential.id)
