import asyncio
import logging
import os
import re
import shutil
import signal
import socket
import termios
from contextlib import AsyncExitStack, asynccontextmanager, suppress

import asyncssh
import psutil
import pytest

from agents.errors import HomeZeroError
from agents.fleet.action import Role
from agents.fleet.actions import access, runs
from console import daemon
from console.ssh import keys
from tests.harness import until

needs_openssh = pytest.mark.skipif(
    not shutil.which("ssh"), reason="the OpenSSH client is not installed"
)
ESCAPE = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")
MAIN_SCREEN = "\x1b[?1049l"


class Screen:
    """All that a client has been sent."""

    def __init__(self, process):
        self.process = process
        self.received = bytearray()

    @property
    def raw(self):
        return self.received.decode(errors="replace")

    @property
    def text(self):
        return ESCAPE.sub("", self.raw)

    async def shows(self, text):
        try:
            await until(lambda: text in self.text)
        except AssertionError:
            pytest.fail(f"{text!r} never showed. The last of the screen:\n{self.text[-3000:]}")


class Server:
    def __init__(self, world, port, stop):
        self.world = world
        self.port = port
        self.stop = stop
        self.known_hosts = world.scratch / "known_hosts"
        host_key = keys.host_key(world.fleet.root).export_public_key().decode()
        self.known_hosts.write_text(f"[127.0.0.1]:{port} {host_key}")

    async def allow(self, label, role, agent=None):
        key = asyncssh.generate_private_key("ssh-ed25519")
        await access.allow_key(self.world.caller, key.get_fingerprint(), role, agent, label)
        return key

    def connect(self, *client_keys, **options):
        alone = {
            "config": None,
            "agent_path": None,
            "known_hosts": str(self.known_hosts),
            "username": "anyone",
        }
        return asyncssh.connect(
            "127.0.0.1", self.port, client_keys=list(client_keys) or None, **alone | options
        )

    @asynccontextmanager
    async def console(self, key, **options):
        async def read():
            with suppress(asyncssh.Error):
                while data := await process.stdout.read(65536):
                    screen.received += data

        async with self.connect(key) as connection:
            terminal = {"term_type": "xterm-256color", "term_size": (140, 40), "encoding": None}
            screen = Screen(process := await connection.create_process(**terminal, **options))
            reading = asyncio.create_task(read())
            yield screen
        await reading

    @asynccontextmanager
    async def openssh(self, key):
        """The real client, on a terminal, with no config, agent or key but these."""
        file = self.world.scratch / key.get_fingerprint("md5").replace(":", "")
        file.touch(mode=0o600)
        key.write_private_key(file)
        options = [
            f"UserKnownHostsFile={self.known_hosts}",
            "GlobalKnownHostsFile=/dev/null",
            "BatchMode=yes",
        ]
        options += ["StrictHostKeyChecking=yes", "IdentitiesOnly=yes", "IdentityAgent=none"]
        master, slave = os.openpty()
        termios.tcsetwinsize(slave, (40, 140))
        process = await asyncio.create_subprocess_exec(
            *(
                "ssh",
                "-F",
                "/dev/null",
                "-i",
                file,
                "-p",
                str(self.port),
                *(f"-o{o}" for o in options),
                "127.0.0.1",
            ),
            **dict.fromkeys(("stdin", "stdout", "stderr"), slave),
            env={"PATH": os.environ["PATH"], "TERM": "xterm-256color"},
            start_new_session=True,
        )
        screen = Screen(process)
        loop = asyncio.get_running_loop()
        screen.press = lambda keys: os.write(master, keys)
        loop.add_reader(master, lambda: screen.received.extend(os.read(master, 65536)))
        try:
            yield screen
        finally:
            if process.returncode is None:
                process.kill()
            await process.wait()
            loop.remove_reader(master)
            os.close(master)
            os.close(slave)


def consoles():
    found = []
    for child in psutil.Process().children():
        with suppress(psutil.NoSuchProcess):
            found += [child] if "console.ssh.child" in child.cmdline() else []
    return found


@pytest.fixture
def serving(world, caplog):
    caplog.set_level(logging.INFO, "homezero")

    @asynccontextmanager
    async def start():
        stop = asyncio.Event()
        running = asyncio.create_task(daemon.serve(world.fleet, stop, ssh=("127.0.0.1", 0)))
        try:
            await until(
                lambda: "daemon started" in caplog.messages or (running.done() and running.result())
            )
            yield Server(
                world, next(r.about["port"] for r in caplog.records if r.msg == "listening"), stop
            )
        finally:
            stop.set()
            await running
        assert not consoles()
        assert not [record for record in caplog.records if record.exc_info]

    return start


@needs_openssh
async def test_an_operator_on_openssh_presses_d_and_a_viewer_watches_the_tally_arrive(
    world, serving
):
    async def tally():
        return (await world.status("m")).tally

    await world.market(sold=0, for_sale=8)
    async with serving() as server:
        ann = await server.allow("ann", Role.OPERATOR)
        vic = await server.allow("vic", Role.VIEWER)
        async with server.openssh(ann) as operator, server.openssh(vic) as viewer:
            for screen in (operator, viewer):
                await screen.shows("market/m")
            viewer.press(b"d")
            await viewer.shows("A viewer changes nothing")
            assert "wove" not in viewer.text
            operator.press(b"d")
            await viewer.shows(re.search(r"wove \d+", await until(tally))[0])
            operator.press(b"q")
            assert await operator.process.wait() == 0
            server.stop.set()
            await viewer.shows("The HomeZero daemon is stopping.")
            assert await viewer.process.wait() == 1 and MAIN_SCREEN in viewer.raw
    assert [run.by for run in await runs.runs(world.caller) if run.beat == "dream"] == ["ssh:ann"]
    assert [(row.who, row.action) for row in await runs.audit(world.caller, 1)] == [
        ("ssh:ann", "start_beat")
    ]


async def test_a_console_has_colour_mouse_and_resize_but_no_keys_and_ends_when_revoked(
    world, serving, monkeypatch
):
    await world.market(sold=0, for_sale=8)
    world.configure("[model]\nenabled = false")
    for name in ("ANTHROPIC_API_KEY", "BRIGHTDATA_API_KEY", "LIBSQL_AUTH_TOKEN", "EDITOR"):
        monkeypatch.setenv(name, "dummy")
    asked = {"COLORTERM": "truecolor", "TEXTUAL_LOG": "dummy", "PYTHONPATH": "dummy"}
    async with (
        serving() as server,
        server.console(await server.allow("ann", Role.OPERATOR), env=asked) as screen,
    ):
        await screen.shows("market/m")
        assert [name for name, value in consoles()[0].environ().items() if value == "dummy"] == [
            "LIBSQL_AUTH_TOKEN"
        ]
        assert "38;2;" in screen.raw
        column = next(
            line for line in re.split(r"\x1b\[\d+;1H|\n", screen.raw) if "Yearnings" in line
        )
        column = ESCAPE.sub("", column).index("Yearnings") + 2
        assert "reword" not in screen.text
        screen.process.stdin.write(f"\x1b[<0;{column};2M\x1b[<0;{column};2m".encode())
        await screen.shows("reword")
        screen.process.change_terminal_size(200, 55)
        await until(lambda: "\x1b[55;" in screen.raw or re.search("─{141}", screen.text))
        await access.revoke(world.caller, "ssh", "ann")
        await screen.shows("Your key was revoked")
        await screen.process.get_extra_info("connection").wait_closed()
        assert MAIN_SCREEN in screen.raw and not consoles()


async def test_a_buyer_gets_their_own_board_and_a_killed_console_gives_the_terminal_back(
    world, serving
):
    await world.market(sold=0, for_sale=8)
    await world.advisor("ames")
    await world.advisor("neighbours")
    async with (
        serving() as server,
        server.console(await server.allow("bea", Role.BUYER, "ames")) as screen,
    ):
        await screen.shows("Your home search")
        await screen.shows((await world.board("ames"))["cards"][0]["title"][:10])
        assert "neighbours" not in screen.text and MAIN_SCREEN not in screen.raw
        consoles()[0].kill()
        await until(lambda: MAIN_SCREEN in screen.raw)
        assert (await screen.process.wait()).exit_status == 1


async def test_only_an_allowed_key_gets_in_and_it_gets_nothing_but_the_console(
    world, serving, caplog
):
    async with serving() as server:
        key = await server.allow("ann", Role.OPERATOR)
        stranger = asyncssh.generate_private_key("ssh-ed25519")
        for attempt in (server.connect(stranger), server.connect(password="anything")):
            with pytest.raises(asyncssh.PermissionDenied):
                await attempt
        await until(
            lambda: (
                stranger.get_fingerprint() in str([getattr(r, "about", "") for r in caplog.records])
            )
        )
        async with server.connect(stranger, key) as connection:
            marker = world.scratch / "ran"
            for options, said in [
                ({"command": f"touch {marker}"}, "runs no commands"),
                ({"command": f"touch {marker}", "term_type": "xterm"}, "runs no commands"),
                ({"command": f"scp -t {marker}"}, "serves no files"),
                ({}, "needs a terminal"),
            ]:
                done = await connection.run(**options)
                assert done.exit_status == 1 and said in done.stderr
            with socket.create_server(("127.0.0.1", 0)) as ours:
                for request in (
                    connection.open_connection(*ours.getsockname()),
                    connection.open_unix_connection(str(marker)),
                    connection.forward_remote_port("127.0.0.1", 0, *ours.getsockname()),
                    connection.forward_remote_path(str(marker), str(world.scratch / "other")),
                ):
                    with pytest.raises(
                        (asyncssh.ChannelOpenError, asyncssh.ChannelListenError),
                        match=r"(?i)refused|fail",
                    ):
                        await request
            with pytest.raises(asyncssh.ChannelOpenError):
                await connection.start_sftp_client()
            assert not marker.exists() and not consoles()


async def test_connections_are_capped_and_a_place_is_freed_when_one_goes(world, serving, caplog):
    world.configure("[ssh]\nmax_connections = 1")
    async with serving() as server:
        key = await server.allow("ann", Role.VIEWER)
        async with server.console(key):
            await until(consoles)
            with pytest.raises(asyncssh.Error):
                async with server.connect(key) as second:
                    await second.run("anything")
            assert [
                record.about["why"] for record in caplog.records if record.msg == "ssh refused"
            ] == ["full"]
        await until(lambda: "ssh disconnected" in caplog.messages and not consoles())
        async with server.connect(key) as idle:
            assert (await idle.run("anything")).exit_status == 1
            await access.revoke(world.caller, "ssh", "ann")
            await asyncio.wait_for(idle.wait_closed(), 30)


async def is_let_in(server, key, stack):
    """Log in, and stay until the stack closes."""
    try:
        connection = await stack.enter_async_context(server.connect(key))
        await connection.run("anything")
    except asyncssh.Error:
        return False
    return True


async def test_buyers_cannot_take_the_operators_place_nor_one_household_all_of_theirs(
    world, serving
):
    world.configure("ssh.max_connections = 5")
    await world.market(sold=0, for_sale=3)
    for name in "ab":
        await world.advisor(name)
    async with serving() as server, AsyncExitStack() as stack:
        first = await server.allow("ana", Role.BUYER, "a")
        second = await server.allow("bo", Role.BUYER, "b")
        operator = await server.allow("op", Role.OPERATOR)
        keys = [*[first] * 5, second, second, operator]
        let_in = [await is_let_in(server, key, stack) for key in keys]
    assert let_in == [True, True, True, True, False, True, False, True]


async def test_a_bad_edit_of_the_config_locks_nobody_out(world, serving):
    await world.market(sold=0, for_sale=0)
    async with serving() as server:
        key = await server.allow("op", Role.OPERATOR)
        await until((world.fleet.root / "config.last-good").exists)
        (world.fleet.root / "config.toml").write_text("ssh.max_conections = [")
        async with server.console(key) as screen:
            await screen.shows("last good config")


@needs_openssh
async def test_a_dead_client_is_dropped_and_its_console_reaped_even_if_stuck(world, serving):
    world.configure("[ssh]\nkeepalive_seconds = 0.3")
    async with (
        serving() as server,
        server.openssh(await server.allow("ann", Role.VIEWER)) as screen,
    ):
        (await until(consoles))[0].suspend()
        screen.process.send_signal(signal.SIGSTOP)
        await until(lambda: not consoles())


def test_the_host_key_is_made_once_and_kept_private(tmp_path):
    first = keys.host_key(tmp_path)
    file = tmp_path / keys.HOST_KEY
    assert keys.host_key(tmp_path).get_fingerprint() == first.get_fingerprint()
    assert list(tmp_path.iterdir()) == [file] and file.stat().st_mode & 0o777 == 0o600
    file.write_text("damaged")
    with pytest.raises(HomeZeroError, match="is damaged"):
        keys.host_key(tmp_path)
