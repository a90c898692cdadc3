"""A small web server on loopback that records what it is asked."""

import json
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    query: dict[str, str]
    headers: Message
    body: bytes

    @property
    def json(self) -> Any:
        return json.loads(self.body)

    @property
    def form(self) -> dict[str, str]:
        return dict(parse_qsl(self.body.decode()))


@dataclass(frozen=True)
class Response:
    """A `body` that is text is sent as HTML, bytes as they are, and anything else as JSON."""

    body: Any = b""
    status: int = 200
    headers: Mapping[str, str] = field(default_factory=dict)


HANG_UP = Response(status=0)


class Web:
    def __init__(self, url: str) -> None:
        self.url = url
        self.requests: list[Request] = []
        self._routes: dict[str, list[Any]] = {}
        self._lock = threading.Lock()

    def on(self, prefix: str, *answers: Any) -> None:
        """Answer paths under `prefix` with each in turn, and then the last for ever. The longest prefix wins.

        An answer is a Response, a body, or a function from the Request to either.
        """
        self._routes[prefix] = list(answers)

    def asked(self, prefix: str) -> list[Request]:
        return [request for request in self.requests if request.path.startswith(prefix)]

    def answer(self, request: Request) -> Response:
        with self._lock:
            self.requests.append(request)
            prefix = max(
                (prefix for prefix in self._routes if request.path.startswith(prefix)),
                key=len,
                default=None,
            )
            answers = [Response(b"no such route", 404)] if prefix is None else self._routes[prefix]
            answer = answers.pop(0) if len(answers) > 1 else answers[0]
        answer = answer(request) if callable(answer) else answer
        return answer if isinstance(answer, Response) else Response(answer)


def _handler(answer: Callable[[Request], Response]) -> type[BaseHTTPRequestHandler]:
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            url = urlsplit(self.path)
            sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            query = dict(parse_qsl(url.query, keep_blank_values=True))
            response = answer(Request(self.command, unquote(url.path), query, self.headers, sent))
            if response is HANG_UP:
                return
            if isinstance(response.body, bytes):
                kind = "application/octet-stream"
                body = response.body
            elif isinstance(response.body, str):
                kind = "text/html; charset=utf-8"
                body = response.body.encode()
            else:
                kind = "application/json"
                body = json.dumps(response.body).encode()
            with suppress(ConnectionError):  # a client may leave early, at its size or time limit
                self.send_response(response.status)
                for name, value in {
                    "Content-Type": kind,
                    "Content-Length": str(len(body)),
                    **response.headers,
                }.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(body)

        do_POST = do_GET

        def log_message(self, format: str, *args: Any) -> None:
            """Requests are recorded, and not printed."""

    return Handler


@contextmanager
def serve() -> Iterator[Web]:
    web = Web("")
    with ThreadingHTTPServer(("127.0.0.1", 0), _handler(web.answer)) as server:
        web.url = f"http://127.0.0.1:{server.server_port}"
        thread = threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True)
        thread.start()
        try:
            yield web
        finally:
            server.shutdown()
            thread.join()
