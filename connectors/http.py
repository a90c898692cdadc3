"""The one client that every source shares: patient, polite, bounded, and honest about who is calling."""

import asyncio
import logging
import time
import zlib
from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from email.utils import parsedate_to_datetime
from functools import cache
from typing import Any, Self, TypedDict, Unpack

import httpx

from connectors import browser
from connectors.errors import BadSetting, Blocked, SourceFailed
from connectors.hosts import hold, host_of, is_own, take_turn
from connectors.reply import Reply, is_challenge_page

AGENT = "HomeZero/0.1 (real-estate research agent{contact})"
BACKOFF_SECONDS = 1.0
MAX_REDIRECTS = 5
LONGEST_HOLD_SECONDS = 86_400
# `timeout_seconds` bounds each silence. A reply that keeps trickling gets this many of them in all.
TIMEOUTS_PER_REPLY = 10
_TRANSIENT = frozenset({408, 429, 500, 502, 503, 504})


class CapReached(SourceFailed):
    """Today's paid calls are used up, so this one was not made."""


class Call(TypedDict, total=False):
    params: Mapping[str, str | int | float]
    headers: Mapping[str, str]
    accept: Collection[int]  # statuses besides 2xx that the caller reads for itself
    hosts: Sequence[str]  # addresses of the source's other hosts, to which a redirect may lead
    secrets: Sequence[
        str
    ]  # keys in the request: kept out of errors, and never sent on to another host
    paid: bool


class Client:
    def __init__(
        self,
        *,
        timeout_seconds: float = 30,
        retries: int = 3,
        per_host_seconds: float = 1.0,
        max_reply_mb: int = 50,
        proxy: str = "",
        chromium: str = "",
        contact: str = "",
        may_pay: Callable[[], Awaitable[bool]] | None = None,
    ) -> None:
        self.calls = 0  # requests sent, counting retries and redirects
        self.max_bytes = max_reply_mb * 2**20
        self._timeout_seconds = timeout_seconds
        self._retries = retries
        self._per_host_seconds = per_host_seconds
        self._proxy = proxy
        self._chromium = chromium
        self._may_pay = may_pay
        if not (contact.isascii() and contact.isprintable()):
            raise BadSetting("`contact` goes in a request header, so it must be one line of ASCII.")
        self._agent = AGENT.format(contact=f"; {contact}" if contact else "")
        try:
            self._http = httpx.AsyncClient(
                timeout=timeout_seconds,
                headers={"User-Agent": self._agent, "Accept-Encoding": "gzip"},
                proxy=proxy or None,
                verify=_tls(),
                trust_env=False,
            )
        except (ValueError, ImportError, httpx.InvalidURL):
            raise BadSetting("`proxy` is not understood. Write it as http://HOST:PORT.") from None

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._http.aclose()

    async def get(self, url: str, **call: Unpack[Call]) -> Reply:
        return await self._follow(self._build("GET", url, call), call)

    async def post(
        self,
        url: str,
        *,
        json: Any = None,
        form: Mapping[str, str] | None = None,
        **call: Unpack[Call],
    ) -> Reply:
        return await self._follow(self._build("POST", url, call, json=json, data=form), call)

    async def render(self, url: str, hosts: Sequence[str] = ()) -> tuple[str, str]:
        """A page's final address, and its HTML after its scripts have run."""
        if not self._chromium:
            raise SourceFailed(
                f"The page on {host_of(url)} needs a browser. Set `chromium` to its path."
            )
        # A browser hides the status. Asking plainly first means that a refusal is seen, and is not worked around.
        plain = await self.get(url, hosts=hosts)
        await take_turn(plain.host, self._per_host_seconds)
        self.calls += 1
        page = await browser.render(
            self._chromium,
            plain.url,
            own=[plain.url, *hosts],
            agent=self._agent,
            proxy=self._proxy,
            timeout_seconds=self._timeout_seconds,
            max_bytes=self.max_bytes,
        )
        if is_challenge_page(page):
            raise _blocked(plain.host, "a CAPTCHA")
        return plain.url, page

    def _build(self, method: str, url: str, call: Call, **body: Any) -> httpx.Request:
        try:
            # Passed as `params`, they would replace the query that a configured address already has.
            address = (
                httpx.URL(url).copy_merge_params(call["params"])
                if "params" in call
                else httpx.URL(url)
            )
            return self._http.build_request(method, address, headers=call.get("headers"), **body)
        except (httpx.InvalidURL, UnicodeError):
            raise SourceFailed(
                "An address or a key holds characters that cannot be sent. Check both."
            ) from None

    async def _follow(self, request: httpx.Request, call: Call) -> Reply:
        own = [str(request.url), *(() if any(call.get("secrets", ())) else call.get("hosts", ()))]
        for _ in range(MAX_REDIRECTS + 1):
            reply = await self._insist(request, call)
            if reply.response.is_success or reply.status in call.get("accept", ()):
                return reply
            if reply.response.next_request is None:
                raise reply.failure()
            request = reply.response.next_request
            if not is_own(request.url, own):
                raise SourceFailed(
                    f"{reply.host} redirected to {request.url.scheme}://{host_of(request.url)}, which is not this "
                    "source's own. If the service has moved, change the source's address."
                )
        raise SourceFailed(
            f"{reply.host} redirected more than {MAX_REDIRECTS} times. Check the source's address."
        )

    async def _insist(self, request: httpx.Request, call: Call) -> Reply:
        """Send one request, and again while the trouble looks temporary."""
        host = host_of(request.url)
        paid = call.get("paid", False)
        attempt = 0
        while True:
            await take_turn(host, self._per_host_seconds)
            if paid and self._may_pay and not await self._may_pay():
                raise CapReached(
                    f"Today's paid calls are used up, so {host} was not called. Wait, or raise the cap."
                )
            last = attempt >= self._retries
            backoff = min(BACKOFF_SECONDS * 2**attempt, 30)
            attempt += 1
            try:
                reply = Reply(await self._exchange(request), tuple(call.get("secrets", ())))
            except (httpx.HTTPError, httpx.InvalidURL, UnicodeError, TimeoutError) as error:
                # A paid call that may have arrived may have been billed, so it is not repeated.
                if last or (
                    paid and not isinstance(error, httpx.ConnectError | httpx.ConnectTimeout)
                ):
                    raise _unreached(host, error) from None
                await asyncio.sleep(backoff)
                continue
            if reply.is_challenge:
                raise _blocked(host, "a CAPTCHA")
            if reply.status == 403:
                raise _blocked(host, "a 403")
            if reply.status not in _TRANSIENT:
                return reply
            asked = _retry_after(reply.response.headers.get("retry-after", ""))
            if asked is not None:
                hold(host, asked)
            if last or (paid and reply.status not in (429, 503)):
                return reply
            if asked is None:
                await asyncio.sleep(backoff)

    async def _exchange(self, request: httpx.Request) -> httpx.Response:
        self.calls += 1
        async with asyncio.timeout(self._timeout_seconds * TIMEOUTS_PER_REPLY):
            streamed = await self._http.send(request, stream=True)
            try:
                body = await self._read(streamed)
            finally:
                await streamed.aclose()
        headers = [
            (name, value)
            for name, value in streamed.headers.raw
            if name.lower() != b"content-encoding"
        ]
        whole = httpx.Response(streamed.status_code, headers=headers, content=body, request=request)
        whole.next_request = streamed.next_request
        return whole

    async def _read(self, response: httpx.Response) -> bytes:
        host = host_of(response.url)
        body = bytearray()
        async for chunk in response.aiter_raw():
            body += chunk
            if len(body) > self.max_bytes:
                raise self._too_large(host)
        if not body or response.headers.get("content-encoding", "").lower() != "gzip":
            return bytes(body)
        # httpx inflates without a limit, and a few kilobytes of gzip can stand for gigabytes.
        inflater = zlib.decompressobj(zlib.MAX_WBITS | 16)
        try:
            inflated = inflater.decompress(body, self.max_bytes + 1)
        except zlib.error as error:
            raise httpx.DecodingError("corrupt gzip") from error
        if len(inflated) > self.max_bytes:
            raise self._too_large(host)
        if not inflater.eof:
            raise httpx.DecodingError("truncated gzip")
        return inflated

    def _too_large(self, host: str) -> SourceFailed:
        return SourceFailed(
            f"The reply from {host} is over {self.max_bytes // 2**20} MB. Raise `max_reply_mb`."
        )


def _blocked(host: str, how: str) -> Blocked:
    return Blocked(
        f"{host} refused with {how}, and was left alone. Ask its owner for access, or switch it off."
    )


def _unreached(host: str, error: Exception) -> SourceFailed:
    # The error's own text can quote a header, so only its kind is told.
    if isinstance(error, httpx.TimeoutException | TimeoutError):
        return SourceFailed(
            f"{host} did not answer in time. Try again later, or raise `timeout_seconds`."
        )
    return SourceFailed(
        f"{host} gave no whole reply ({type(error).__name__}). Check the network and the address."
    )


def _retry_after(header: str) -> float | None:
    try:
        seconds = (
            float(header)
            if header.isdecimal()
            else parsedate_to_datetime(header).timestamp() - time.time()
        )
    except (ValueError, OverflowError):
        return None
    return min(max(0.0, seconds), LONGEST_HOLD_SECONDS)


def _drop_queries(record: logging.LogRecord) -> bool:
    """httpx logs each address whole, and some services take their key in the query."""
    if isinstance(record.args, tuple):
        record.args = tuple(
            arg.copy_with(query=None) if isinstance(arg, httpx.URL) else arg for arg in record.args
        )
    return True


logging.getLogger("httpx").addFilter(_drop_queries)
# Loading the certificates takes longer than most requests do.
_tls = cache(httpx.create_ssl_context)
