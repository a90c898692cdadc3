"""A loopback proxy that counts requests and breaks them to order. Its `url` stands in for its upstream's.

A fault applies to the next `times` requests whose body satisfies `when`; `times=None` keeps it until `heal()`.
A WebSocket counts as one request, and once open is broken with `mute()` or `sever()`.
"""

import contextlib
import select
import socket
import threading
from collections.abc import Callable
from dataclasses import dataclass
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self
from urllib.parse import urlsplit

When = Callable[[str], bool] | None


@dataclass
class _Fault:
    times: int | None = None
    when: When = None
    delay: float | threading.Event = 0
    forward: bool = True
    status: int | None = None
    text: str = ""
    drop: bool = False


class Proxy:
    def __init__(self, upstream: str) -> None:
        self.bodies: list[str] = []
        self._upstream = urlsplit(upstream)
        self._faults: list[_Fault] = []
        self._tunnels: dict[socket.socket, bool] = {}  # whether each still carries replies
        self._closing = threading.Event()
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.proxy = self
        self.url = f"{self._upstream.scheme}://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._closing.set()
        self.sever()
        self._server.shutdown()
        self._server.server_close()

    @property
    def count(self) -> int:
        return len(self.bodies)

    def delay(
        self, wait: float | threading.Event, *, times: int | None = 1, when: When = None
    ) -> None:
        """Hold a request back for some seconds, or until an event is set."""
        self._faults.append(_Fault(times, when, delay=wait))

    def drop(self, *, times: int | None = 1, when: When = None) -> None:
        """Forward a request, then hang up in place of its reply."""
        self._faults.append(_Fault(times, when, drop=True))

    def answer(
        self,
        status: int,
        text: str = "",
        *,
        forward: bool = False,
        times: int | None = 1,
        when: When = None,
    ) -> None:
        """Answer in the upstream's place; with `forward`, after it has done the work."""
        self._faults.append(_Fault(times, when, forward=forward, status=status, text=text))

    def heal(self) -> None:
        self._faults.clear()

    def mute(self) -> None:
        """Each open WebSocket goes on forwarding, but carries no more replies."""
        with self._lock:
            self._tunnels.update(dict.fromkeys(self._tunnels, False))

    def sever(self) -> None:
        with self._lock:
            for tunnel in self._tunnels:
                with contextlib.suppress(OSError):
                    tunnel.shutdown(socket.SHUT_RDWR)

    def _admit(self, body: str) -> _Fault:
        with self._lock:
            self.bodies.append(body)
            due = (
                fault
                for fault in self._faults
                if fault.times != 0 and (not fault.when or fault.when(body))
            )
            fault = next(due, _Fault())
            if fault.times:
                fault.times -= 1
        if isinstance(fault.delay, threading.Event):
            while not fault.delay.wait(0.01) and not self._closing.is_set():
                pass
        else:
            self._closing.wait(fault.delay)
        return fault


class _Server(ThreadingHTTPServer):
    proxy: Proxy
    request_queue_size = 128


class _Handler(BaseHTTPRequestHandler):
    server: _Server

    def _relay(self) -> None:
        proxy = self.server.proxy
        body = self.rfile.read(int(self.headers["Content-Length"] or 0))
        fault = proxy._admit(body.decode(errors="replace"))
        headers = {name.title(): value for name, value in self.headers.items()} | {
            "Host": proxy._upstream.netloc
        }
        status = 502
        reply = b""
        with contextlib.suppress(OSError):
            if fault.forward and "Upgrade" in headers:
                return self._tunnel(headers)
            if fault.forward:
                with contextlib.closing(
                    HTTPConnection("127.0.0.1", proxy._upstream.port)
                ) as upstream:
                    upstream.request(
                        self.command, self.path, body, headers | {"Accept-Encoding": "identity"}
                    )
                    response = upstream.getresponse()
                    status = response.status
                    reply = response.read()
        if fault.status:
            status = fault.status
            reply = fault.text.encode()
        if not fault.drop:
            with contextlib.suppress(OSError):  # the client may have given up
                self.send_response(status)
                self.send_header("Content-Type", "application/json")
                self.send_header("Content-Length", str(len(reply)))
                self.end_headers()
                self.wfile.write(reply)
        return None

    do_GET = do_POST = do_DELETE = _relay

    def _tunnel(self, headers: dict[str, str]) -> None:
        proxy = self.server.proxy
        client = self.connection
        lines = [self.requestline, *(f"{name}: {value}" for name, value in headers.items()), "", ""]
        with (
            socket.create_connection(("127.0.0.1", proxy._upstream.port)) as upstream,
            contextlib.suppress(OSError),
        ):
            with proxy._lock:
                proxy._tunnels[client] = True
            upstream.sendall("\r\n".join(lines).encode())
            while True:
                for source in select.select([client, upstream], [], [])[0]:
                    if not (data := source.recv(65536)):
                        return
                    if source is client:
                        upstream.sendall(data)
                    elif proxy._tunnels[client]:
                        client.sendall(data)

    def log_message(self, format: str, *args: Any) -> None:
        pass
