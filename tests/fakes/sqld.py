"""A real sqld on loopback. Tests take `SQLD_BIN`, else `sqld` on the PATH."""

import itertools
import json
import os
import shutil
import socket
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path

import pytest

START_SECONDS = 30


class Sqld:
    def __init__(self, namespaces: bool) -> None:
        with (
            socket.create_server(("127.0.0.1", 0)) as one,
            socket.create_server(("127.0.0.1", 0)) as other,
        ):
            self.port = one.getsockname()[1]
            self.admin_port = other.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.admin_url = f"http://127.0.0.1:{self.admin_port}"
        self.url_template = f"http://{{name}}.localhost:{self.port}"
        self._namespaces = namespaces
        self._numbers = itertools.count(1)

    def new(self) -> str:
        """The URL of a fresh, empty database."""
        number = next(self._numbers)
        if not self._namespaces:
            assert number == 1, "without namespaces a server has only one database"
            return self.url
        status = _request(self.admin_port, "POST", f"/v1/namespaces/fresh-{number}/create")
        assert status == 200, f"sqld answered {status} to a new namespace"
        return self.url_template.format(name=f"fresh-{number}")

    def _wait(self, process: subprocess.Popen[bytes]) -> bool:
        deadline = time.monotonic() + START_SECONDS
        while process.poll() is None and time.monotonic() < deadline:
            try:
                _request(self.admin_port, "GET", "/")
                if _request(self.port, "GET", "/health") == 200:
                    return True
            except OSError:
                pass
            time.sleep(0.01)
        return False


@contextmanager
def sqld_server(
    folder: Path, namespaces: bool = True, *, options: Sequence[str] = ()
) -> Iterator[Sqld]:
    binary = os.environ.get("SQLD_BIN") or shutil.which("sqld")
    if not binary:
        pytest.skip("no sqld: set SQLD_BIN, or put sqld on the PATH")
    folder.mkdir(parents=True, exist_ok=True)
    log = folder / "sqld.log"
    # Another process can take a port between our choosing it and sqld binding it.
    for _ in range(3):
        server = Sqld(namespaces)
        command = [str(binary), "-d", str(folder / "data"), "--no-welcome", *options]
        command += ["--http-listen-addr", f"127.0.0.1:{server.port}"]
        command += ["--admin-listen-addr", f"127.0.0.1:{server.admin_port}"]
        command += ["--enable-namespaces"] * namespaces
        with log.open("wb") as output:
            process = subprocess.Popen(
                command, env={}, stdin=subprocess.DEVNULL, stdout=output, stderr=output
            )
        try:
            if server._wait(process):
                yield server
                return
        finally:
            process.kill()
            process.wait()
    pytest.fail(f"sqld did not start:\n{log.read_text()[-2000:]}")


@pytest.fixture(scope="session")
def sqld(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Sqld]:
    with sqld_server(tmp_path_factory.mktemp("sqld")) as server:
        yield server


def _request(port: int, method: str, path: str) -> int:
    connection = HTTPConnection("127.0.0.1", port, timeout=START_SECONDS)
    try:
        connection.request(method, path, json.dumps({}), {"Content-Type": "application/json"})
        return connection.getresponse().status
    finally:
        connection.close()
