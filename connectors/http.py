"""The one client that every source shares: patient, polite, bounded, and honest about itself."""

import asyncio
import logging
import time
from collections.abc import Collection, Mapping, Sequence
from contextlib import nullcontext
from email.utils import parsedate_to_datetime
from functools import cache
from typing import Any, Self, TypedDict, Unpack

import httpx

from connectors import browser, receiving
from connectors.errors import BadSetting, ReplyLost, SourceFailed
from connectors.hosts import alone, hold, host_of, is_own, take_turn
from connectors.paying import MonthlyCap, Pay
from connectors.reply import Reply, is_challenge_page

AGENT = "HomeZero/0.1 (real-estate research agent{contact})"
BACKOFF_SECONDS = 1.0
LONGEST_BACKOFF_SECONDS = 30
MAX_REDIRECTS = 5
LONGEST_HOLD_SECONDS = 86_400
# `timeout_seconds` bounds each silence. A reply that keeps trickling gets this many of them in all.
TIMEOUTS_PER_REPLY = 10
_TRANSIENT = frozenset({408, 429, 500, 502, 503, 504})
_NEVER_BILLED = frozenset({429, 503})
_NO_REPLY = (httpx.HTTPError, httpx.InvalidURL, UnicodeError, TimeoutError)
_NEVER_SENT = (httpx.ConnectError, httpx.ConnectTimeout)

Params = Mapping[str, str | int | float]


class Call(TypedDict, total=False):
    params: Params
    headers: Mapping[str, str]
    accept: Collection[int]  # statuses besides 2xx that the caller reads for itself
    hosts: Sequence[str]  # addresses of the source's other hosts, to which a redirect may lead
    secrets: Sequence[str]  # kept out of errors, and never sent on to another host
    paid: bool
    monthly_cap: MonthlyCap  # on paid calls
    expected_mb: int  # for a reply that is known to pass the usual limit
    one_at_a_time: bool
    pause_when_throttled: float  # seconds after a 429, even if the reply asks for fewer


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
        pay: Pay | None = None,
    ) -> None:
        self.calls = 0  # requests sent, counting retries and redirects
        self.max_bytes = max_reply_mb * 2**20
        self._timeout_seconds = timeout_seconds
        self._retries = retries
        self._per_host_seconds = per_host_seconds
        self._proxy = proxy
        self._chromium = chromium
        self._pay = pay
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
        return await self._follow_redirects(self._request("GET", url, call), call)

    async def post(
        self,
        url: str,
        *,
        json: Any = None,
        form: Mapping[str, str] | None = None,
        **call: Unpack[Call],
    ) -> Reply:
        request = self._request("POST", url, call, json=json, data=form)
        return await self._follow_redirects(request, call)

    @property
    def has_browser(self) -> bool:
        return bool(self._chromium)

    async def render(self, plain: Reply, hosts: Sequence[str] = ()) -> str:
        """Give a page's HTML after its scripts have run.

        It takes the page as `get` gave it. A browser hides the status, so a refusal must be seen
        first, or it would be worked around.
        """
        if not self._chromium:
            raise SourceFailed(
                f"The page on {plain.host} needs a browser. Set `chromium` to its path."
            )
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
            raise plain.block("a CAPTCHA")
        return page

    def _request(self, method: str, url: str, call: Call, **body: Any) -> httpx.Request:
        try:
            address = httpx.URL(url)
            if "params" in call:
                # Passed as `params`, they would replace the query that a configured address has.
                address = address.copy_merge_params(call["params"])
            return self._http.build_request(method, address, headers=call.get("headers"), **body)
        except (httpx.InvalidURL, UnicodeError):
            raise SourceFailed(
                "An address or a key holds characters that cannot be sent. Check both."
            ) from None

    async def _follow_redirects(self, request: httpx.Request, call: Call) -> Reply:
        own = [str(request.url)]
        if not any(call.get("secrets", ())):
            own += call.get("hosts", ())
        for _ in range(MAX_REDIRECTS + 1):
            async with alone(host_of(request.url)) if call.get("one_at_a_time") else nullcontext():
                reply = await self._send_with_retries(request, call)
            if reply.response.is_success or reply.status in call.get("accept", ()):
                return reply
            if reply.status == 403:
                raise reply.block()
            if reply.response.next_request is None:
                raise reply.failure()
            request = reply.response.next_request
            if not is_own(request.url, own):
                raise SourceFailed(
                    f"{reply.host} redirected to {request.url.scheme}://{host_of(request.url)}, "
                    "which is not this source's own. If the service has moved, change the "
                    "source's address."
                )
        raise SourceFailed(
            f"{reply.host} redirected more than {MAX_REDIRECTS} times. Check the source's address."
        )

    async def _send_with_retries(self, request: httpx.Request, call: Call) -> Reply:
        """Send a request, and again while the trouble looks temporary.

        A paid call that may have been billed is not repeated.
        """
        host = host_of(request.url)
        is_paid = call.get("paid", False)
        must_pay = is_paid
        attempt = 0
        while True:
            await take_turn(host, self._per_host_seconds)
            if must_pay and self._pay:
                await self._pay(call.get("monthly_cap"))
            is_last = attempt >= self._retries
            backoff = min(BACKOFF_SECONDS * 2**attempt, LONGEST_BACKOFF_SECONDS)
            attempt += 1
            try:
                reply = await self._send(request, call)
            except _NO_REPLY as error:
                if is_last or (is_paid and not isinstance(error, _NEVER_SENT)):
                    raise _unreached(host, error) from None
                must_pay = False  # what was counted has not been used
                await asyncio.sleep(backoff)
                continue
            must_pay = is_paid
            if reply.is_challenge:
                raise reply.block("a CAPTCHA")
            if reply.status not in _TRANSIENT:
                return reply
            pause = _pause_after(reply, call)
            if pause is not None:
                hold(host, pause)
            if is_last or (is_paid and reply.status not in _NEVER_BILLED):
                return reply
            if pause is None:
                await asyncio.sleep(backoff)

    async def _send(self, request: httpx.Request, call: Call) -> Reply:
        self.calls += 1
        max_bytes = max(self.max_bytes, call.get("expected_mb", 0) * 2**20)
        async with asyncio.timeout(self._timeout_seconds * TIMEOUTS_PER_REPLY):
            streamed = await self._http.send(request, stream=True)
            response = await receiving.whole(streamed, max_bytes)
        return Reply(response, tuple(call.get("secrets", ())))


def _unreached(host: str, error: Exception) -> SourceFailed:
    # The error's own text can quote a header, so only its kind is told.
    failure = SourceFailed if isinstance(error, _NEVER_SENT) else ReplyLost
    if isinstance(error, httpx.TimeoutException | TimeoutError):
        return failure(
            f"{host} did not answer in time. Try again later, or raise `timeout_seconds`."
        )
    return failure(
        f"{host} gave no whole reply ({type(error).__name__}). Check the network and the address."
    )


def _pause_after(reply: Reply, call: Call) -> float | None:
    """Give the seconds for which the host wants no call, if it has said."""
    asked = _retry_after(reply.response.headers.get("retry-after", ""))
    if reply.status == 429 and "pause_when_throttled" in call:
        return max(asked or 0, call["pause_when_throttled"])
    return asked


def _retry_after(header: str) -> float | None:
    try:
        if header.isdecimal():
            seconds = float(header)
        else:
            seconds = parsedate_to_datetime(header).timestamp() - time.time()
    except (ValueError, OverflowError):
        return None
    return min(max(0.0, seconds), LONGEST_HOLD_SECONDS)


def _drop_queries(record: logging.LogRecord) -> bool:
    """Take the queries out of httpx's log, since they can hold a key or a household's address."""
    if isinstance(record.args, tuple):
        record.args = tuple(
            arg.copy_with(query=None) if isinstance(arg, httpx.URL) else arg for arg in record.args
        )
    return True


logging.getLogger("httpx").addFilter(_drop_queries)
# Loading the certificates takes longer than most requests do.
_tls = cache(httpx.create_ssl_context)
