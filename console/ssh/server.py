"""The SSH listener: who gets in, how many, and for how long. All that it offers them is the console."""

import asyncio
import logging
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field

import asyncssh

from agents.fleet.action import Caller
from agents.fleet.actions import access
from agents.fleet.credentials import Credential, Role
from agents.fleet.fleet import Fleet
from brain.db.protocol import DatabaseError
from console.ssh import keys, terminal

log = logging.getLogger("homezero")
POLL_SECONDS = 0.2
LOGIN_SECONDS = 20
PARTING_SECONDS = 1.0
MAX_LOGINS = 32
OPERATORS_PLACES = 2  # which they have even when the rest are taken
HOUSEHOLDS_PLACES = 4
MISSED_KEEPALIVES = 3
MAX_KEYS_TRIED = 20  # an agent offers every key that it holds
REVOKED = "Your key was revoked, or its role was changed."
STOPPING = "The HomeZero daemon is stopping."


@dataclass
class _Listener:
    fleet: Fleet
    stop: asyncio.Event
    guests: set["_Guest"] = field(default_factory=set)  # those who have logged in
    # Consoles and dismissals, which outlive a connection.
    tasks: set[asyncio.Task[None]] = field(default_factory=set)

    def no_room_for(self, credential: Credential) -> str | None:
        """Say why there is no place for another connection, if there is none."""
        most = self.fleet.config.ssh.max_connections
        present = [guest.credential for guest in self.guests if guest.credential]
        operators = sum(each.role is Role.OPERATOR for each in present)
        if credential.role is Role.OPERATOR and operators < min(OPERATORS_PLACES, most):
            return None
        if len(present) >= most:
            return f"HomeZero has its most connections open ({most}; ssh.max_connections). Try again later."
        own = sum(each.household == credential.household for each in present)
        if credential.household and own >= HOUSEHOLDS_PLACES:
            return f"Your household has {own} connections open, which is the most. Close one."
        return None

    def keep(self, task: asyncio.Task[None]) -> asyncio.Task[None]:
        self.tasks.add(task)
        task.add_done_callback(self.tasks.discard)
        return task


class _Guest(asyncssh.SSHServer):
    """One connection. Forwarding and tunnels are refused by the methods that this does not override."""

    def __init__(self, listener: _Listener) -> None:
        self._listener = listener
        self.credential: Credential | None = None
        self._offered: str | None = None
        self._console: asyncio.Task[None] | None = None
        self._dismissed: asyncio.Future[str] = asyncio.get_running_loop().create_future()

    def connection_made(self, conn: asyncssh.SSHServerConnection) -> None:
        self._connection = conn
        self._peer = (conn.get_extra_info("peername") or [None])[0]

    def _log(self, message: str, **about: object) -> None:
        who = self.credential and Caller.holding(self.credential, self._listener.fleet).name
        log.info(message, extra={"about": {"who": who, "peer": self._peer, **about}})

    def public_key_auth_supported(self) -> bool:
        return True

    async def validate_public_key(self, username: str, key: asyncssh.SSHKey) -> bool:
        """Find who holds this key. A client may ask about many, and logs in with the last."""
        self.credential = None
        self._offered = key.get_fingerprint()
        try:
            self.credential = await access.authenticate(self._listener.fleet, "ssh", self._offered)
        except DatabaseError as error:
            log.error("an ssh key could not be checked", extra={"about": {"error": str(error)}})
        return self.credential is not None

    def auth_completed(self) -> None:
        assert self.credential
        self._offered = None
        if self._listener.stop.is_set():  # it was logging in as the others were dismissed
            self._connection.disconnect(asyncssh.DISC_BY_APPLICATION, STOPPING)
        elif full := self._listener.no_room_for(self.credential):
            self._log("ssh refused", why="full")
            self._connection.disconnect(asyncssh.DISC_TOO_MANY_CONNECTIONS, full)
        else:
            self._listener.guests.add(self)
            self._log("ssh connected", role=self.credential.role)

    def connection_lost(self, exc: Exception | None) -> None:
        if self in self._listener.guests:
            self._listener.guests.remove(self)
            why = self._dismissed.result() if self._dismissed.done() else None
            self._log("ssh disconnected", why=why)
        elif self._offered:
            self.credential = None  # anyone can offer a public key
            self._log("ssh refused", why="key", fingerprint=self._offered)

    async def serve(self, process: asyncssh.SSHServerProcess[bytes]) -> None:
        if process.command is not None or process.subsystem is not None:
            refusal = "HomeZero runs no commands and serves no files. Connect without one, for the console."
        elif process.term_type is None:
            refusal = "The console needs a terminal. Connect with `ssh -t`."
        elif self._dismissed.done():
            refusal = self._dismissed.result()
        elif self._console and not self._console.done():
            refusal = "A connection has one console at a time. Connect again for another."
        else:
            assert self.credential and self in self._listener.guests
            running = terminal.run(self._listener.fleet, self.credential, process, self._dismissed)
            self._console = self._listener.keep(asyncio.create_task(running))
            return await asyncio.shield(self._console)
        process.stderr.write(f"{refusal}\r\n".encode())
        return process.exit(1)

    def dismiss(self, why: str) -> None:
        if not self._dismissed.done():
            self._dismissed.set_result(why)
            self._listener.keep(asyncio.create_task(self._disconnect_after_console(why)))

    async def _disconnect_after_console(self, why: str) -> None:
        if self._console:
            await asyncio.wait([self._console])
            # A client hangs up by itself once it has drawn the last of its console.
            with suppress(TimeoutError):
                await asyncio.wait_for(self._connection.wait_closed(), PARTING_SECONDS)
        self._connection.disconnect(asyncssh.DISC_BY_APPLICATION, why)


async def _serve(process: asyncssh.SSHServerProcess[bytes]) -> None:
    await process.get_extra_info("connection").get_owner().serve(process)


async def _dismiss_revoked(fleet: Fleet, guests: set[_Guest]) -> None:
    for guest in guests:
        is_allowed = guest.credential and await access.by_id(fleet, guest.credential.id)
        if not is_allowed:
            guest.dismiss(REVOKED)


async def _watch(listener: _Listener, acceptor: asyncssh.SSHAcceptor) -> None:
    """Dismiss each guest whose key is revoked, in whichever process; and at the end, all of them."""
    last_pulse = -1
    last_guests: set[_Guest] = set()
    while not listener.stop.is_set():
        # The worker logs a fleet that is down, and a console can do nothing without it either.
        with suppress(DatabaseError):
            if guests := set(listener.guests):
                pulse = await listener.fleet.pulse()
                if pulse != last_pulse or guests != last_guests:
                    await _dismiss_revoked(listener.fleet, guests)
                    last_pulse = pulse
                    last_guests = guests
        with suppress(TimeoutError):
            await asyncio.wait_for(listener.stop.wait(), POLL_SECONDS)
    acceptor.close()
    for guest in list(listener.guests):
        guest.dismiss(STOPPING)
    while listener.tasks:
        await asyncio.wait(listener.tasks)


@asynccontextmanager
async def listen(fleet: Fleet, bound: socket.socket, stop: asyncio.Event) -> AsyncIterator[str]:
    """Serve until `stop` is set. Yields the host key's fingerprint."""
    listener = _Listener(fleet, stop)
    key = keys.host_key(fleet.root)
    acceptor = await asyncssh.listen(
        sock=bound,
        config=None,
        server_factory=lambda: _Guest(listener),
        server_host_keys=[key],
        server_version="HomeZero",
        process_factory=_serve,
        encoding=None,
        line_editor=False,
        password_auth=False,
        kbdint_auth=False,
        host_based_auth=False,
        gss_host=None,
        x509_trusted_certs=None,
        agent_forwarding=False,
        x11_forwarding=False,
        accept_env=terminal.FROM_CLIENT,
        login_timeout=LOGIN_SECONDS,
        max_startups=MAX_LOGINS,
        max_auth_tries=MAX_KEYS_TRIED,
        max_sessions=1,
        keepalive_interval=fleet.config.ssh.keepalive_seconds,
        keepalive_count_max=MISSED_KEEPALIVES,
    )
    watching = asyncio.create_task(_watch(listener, acceptor))
    try:
        yield key.get_fingerprint()
    finally:
        stop.set()
        await watching
