import asyncio
import gzip
import logging
import shutil
import threading
import time
import traceback
import tracemalloc
from email.utils import formatdate
from types import SimpleNamespace

import pytest

from connectors import hosts, http
from connectors.errors import BadSetting, Blocked, CapReached, SourceFailed
from connectors.http import Client
from tests.fakes.web import HANG_UP, Response, serve

GZIP = {"Content-Encoding": "gzip"}
needs_chromium = pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not on PATH")


@pytest.fixture
def web():
    with serve() as web:
        yield web


@pytest.fixture
def elsewhere():
    with serve() as web:
        yield web


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """Each pause that the client takes, on a clock that moves only when it pauses."""
    taken = []

    async def sleep(seconds):
        taken.append(seconds)

    monkeypatch.setattr(hosts, "_last_call", {})
    monkeypatch.setattr(hosts, "_held_until", {})
    monkeypatch.setattr(hosts, "time", SimpleNamespace(monotonic=lambda: sum(taken)))
    for module in (hosts, http):
        monkeypatch.setattr(
            module, "asyncio", SimpleNamespace(sleep=sleep, timeout=asyncio.timeout)
        )
    return taken


async def get(url, call=None, **settings):
    async with Client(**{"per_host_seconds": 0, **settings}) as client:
        return await client.get(url, **(call or {}))


async def test_it_says_who_is_calling_and_keeps_the_address_s_own_query(web):
    web.on("/", [1])
    reply = await get(f"{web.url}/?f=rss", {"params": {"page": 2}}, contact="ops@example.org")
    assert reply.read(list[int]) == [1]
    assert web.requests[0].query == {"f": "rss", "page": "2"}
    assert (
        web.requests[0].headers["User-Agent"]
        == "HomeZero/0.1 (real-estate research agent; ops@example.org)"
    )


async def test_temporary_trouble_is_retried_with_growing_pauses(web, waits):
    web.on("/", Response(status=502), HANG_UP, Response(status=429), b"fine")
    async with Client(per_host_seconds=0) as client:
        assert (await client.get(web.url)).body == b"fine"
    assert (client.calls, waits) == (4, [1, 2, 4])


@pytest.mark.parametrize(("status", "tries"), [(500, 3), (404, 1), (401, 1)])
async def test_it_gives_up(web, status, tries):
    web.on("/", Response(b"no\x1b luck", status))
    with pytest.raises(SourceFailed, match=rf"answered {status} \(no luck\)"):
        await get(web.url, retries=2)
    assert len(web.requests) == tries


@pytest.mark.parametrize(
    "header", [lambda: "60", lambda: formatdate(time.time() + 60, usegmt=True)]
)
async def test_retry_after_is_obeyed(web, waits, header):
    web.on("/", Response(status=429, headers={"Retry-After": header()}), b"fine")
    await get(web.url)
    assert waits == [pytest.approx(60, abs=10)]


async def test_a_retry_after_that_makes_no_sense_gets_the_usual_pause(web, waits):
    web.on(
        "/", Response(status=429, headers={"Retry-After": "Mon, 1 Jan 99999 00:00:00 GMT"}), b"fine"
    )
    await get(web.url)
    assert waits == [1]


async def test_a_long_retry_after_keeps_every_client_away(web, waits):
    web.on("/", Response(status=429, headers={"Retry-After": "3600"}), b"fine")
    for _ in range(2):
        with pytest.raises(SourceFailed, match="60 more minutes"):
            await get(web.url)
    assert (len(web.requests), waits) == (1, [])


async def test_the_rate_limit_is_per_host_and_shared_between_clients(web, elsewhere, waits):
    web.on("/", b"")
    elsewhere.on("/", b"")
    for url in (web.url, elsewhere.url, web.url, web.url):
        await get(url, per_host_seconds=5)
    assert waits == [5, 5]


async def test_a_silent_server_times_out(web):
    over = threading.Event()
    web.on("/", lambda request: over.wait())
    try:
        with pytest.raises(SourceFailed, match="did not answer in time"):
            await get(web.url, timeout_seconds=0.05, retries=0)
    finally:
        over.set()


@pytest.mark.parametrize(
    "refusal",
    [
        Response(status=403),
        Response("<title>Human Verification</title>"),
        Response("<title>Just a moment...</title>", 503),
        Response(status=202, headers={"x-amzn-waf-action": "challenge"}),
    ],
)
async def test_a_refusal_is_left_alone(web, refusal):
    web.on("/", refusal, b"fine")
    with pytest.raises(Blocked):
        await get(web.url)
    assert len(web.requests) == 1


async def test_a_contact_form_s_captcha_is_no_refusal(web):
    web.on("/", '<title>Agendas</title><div class="g-recaptcha"></div>')
    assert (await get(web.url)).status == 200


async def test_each_paid_attempt_asks_first(web):
    budget = [True, True, False]

    async def pay(cap):
        if not budget.pop(0):
            raise CapReached

    web.on("/", Response(status=429), b"fine")
    await get(web.url, {"paid": True}, pay=pay)
    await get(web.url, pay=pay)
    with pytest.raises(CapReached):
        await get(web.url, {"paid": True}, pay=pay)
    assert (len(web.requests), budget) == (3, [])


@pytest.mark.parametrize("doubt", [HANG_UP, Response(status=504)])
async def test_a_paid_call_that_may_have_been_billed_is_not_repeated(web, doubt):
    web.on("/", doubt, b"fine")
    with pytest.raises(SourceFailed):
        await get(web.url, {"paid": True})
    assert len(web.requests) == 1


async def test_redirects_stay_on_the_source_s_own_hosts(web, elsewhere):
    web.on("/old", Response(status=301, headers={"Location": "/new"}))
    web.on("/new", Response(status=302, headers={"Location": f"{elsewhere.url}/file"}))
    elsewhere.on("/file", b"found")
    for call in ({}, {"hosts": [elsewhere.url], "secrets": ["k"]}):
        with pytest.raises(SourceFailed, match="not this source's own"):
            await get(f"{web.url}/old", call)
    assert elsewhere.requests == []
    assert (await get(f"{web.url}/old", {"hosts": [elsewhere.url]})).body == b"found"


async def test_a_redirect_loop_ends(web):
    web.on("/", Response(status=302, headers={"Location": "/"}))
    with pytest.raises(SourceFailed, match="more than 5 times"):
        await get(web.url)


@pytest.mark.parametrize(
    ("link", "own", "expected"),
    [
        ("https://www.town.test/a", "http://town.test", True),
        ("http://town.test/a", "https://town.test", False),
        ("https://town.test.other.test/", "https://town.test", False),
        ("https://town.test@other.test/", "https://town.test", False),
        ("https://town.test:8443/", "https://town.test", False),
        ("https://town.test:port/", "https://town.test", False),
    ],
)
def test_which_links_are_a_source_s_own(link, own, expected):
    assert hosts.is_own(link, [own]) is expected


async def test_a_key_is_in_no_error_and_no_log(web, caplog):
    key = "-".join(["open", "sesame/1"])
    web.on("/", Response(b"bad key open-sesame/1 in ?key=open-sesame%2F1", 400))
    with caplog.at_level(logging.INFO), pytest.raises(SourceFailed, match="bad key") as raised:
        await get(web.url, {"params": {"key": key}, "secrets": [key]})
    assert "HTTP Request" in caplog.text
    assert "sesame" not in caplog.text + "".join(traceback.format_exception(raised.value))


async def test_gzip_is_read_and_a_cut_one_is_a_failure(web):
    packed = gzip.compress(b"fine" * 100)
    web.on("/", Response(packed, headers=GZIP), Response(packed[:-10], headers=GZIP))
    assert (await get(web.url)).body == b"fine" * 100
    with pytest.raises(SourceFailed, match="no whole reply"):
        await get(web.url, retries=0)


async def test_the_size_limit_holds_before_a_reply_is_unpacked(web):
    web.on(
        "/",
        bytes(2**20),
        bytes(2**20 + 1),
        Response(gzip.compress(bytes(40 * 2**20), 1), headers=GZIP),
    )
    assert len((await get(web.url, max_reply_mb=1)).body) == 2**20
    tracemalloc.start()
    try:
        for _ in range(2):
            with pytest.raises(SourceFailed, match="over 1 MB"):
                await get(web.url, max_reply_mb=1)
        assert tracemalloc.get_traced_memory()[1] < 15 * 2**20
    finally:
        tracemalloc.stop()


async def test_a_proxy_carries_the_call(web, elsewhere):
    web.on("/", b"by proxy")
    assert (await get(f"{elsewhere.url}/page", proxy=web.url)).body == b"by proxy"
    assert elsewhere.requests == []


@pytest.mark.parametrize(
    "setting", [{"proxy": "gopher://me:hunter2@proxy.test"}, {"contact": "José\n"}]
)
def test_a_bad_setting_is_named(setting):
    with pytest.raises(BadSetting, match=next(iter(setting))) as raised:
        Client(**setting)
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize(
    ("chromium", "message"), [("", "Set `chromium`"), ("no-such-browser", "was not found")]
)
async def test_rendering_needs_a_browser(web, chromium, message):
    web.on("/", "<p>Hello</p>")
    async with Client(chromium=chromium) as client:
        with pytest.raises(SourceFailed, match=message):
            await client.render(await client.get(web.url))


@needs_chromium
@pytest.mark.parametrize("proxied", [False, True])
async def test_a_browser_runs_the_page_s_own_scripts_and_reaches_nothing_else(
    web, elsewhere, proxied
):
    scripts = ("/own.js", f"{elsewhere.url}/other.js", "http://other.test/other.js")[: 2 + proxied]
    web.on("/page", "<body>" + "".join(f'<script src="{script}"></script>' for script in scripts))
    web.on(
        "/own.js",
        Response(
            b"document.body.append('drawn ' + 6 * 7)", headers={"Content-Type": "text/javascript"}
        ),
    )
    # Behind the proxy, which is the same server, the page's host exists nowhere else.
    site = "http://town.test" if proxied else web.url
    async with Client(
        chromium="chromium", proxy=web.url if proxied else "", timeout_seconds=60
    ) as client:
        page = await client.render(await client.get(f"{site}/page"))
    assert "drawn 42" in page
    assert elsewhere.requests == web.asked("/other.js") == []
    assert web.asked("/own.js")[0].headers["User-Agent"].startswith("HomeZero/")


@pytest.mark.parametrize(
    ("script", "seconds", "message"),
    [
        ("exec yes", 30, "too large"),
        ("exec tail -f /dev/null", 0.5, "did not finish"),
        ("exit 3", 30, "status 3"),
    ],
)
async def test_a_browser_that_misbehaves_is_stopped(web, tmp_path, script, seconds, message):
    program = tmp_path / "browser"
    program.write_text(f"#!/bin/sh\n{script}\n")
    program.chmod(0o700)
    web.on("/", "<p>Hello</p>")
    async with Client(chromium=str(program), max_reply_mb=1, timeout_seconds=seconds) as client:
        with pytest.raises(SourceFailed, match=message):
            await client.render(await client.get(web.url))
