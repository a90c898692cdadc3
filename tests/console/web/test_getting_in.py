"""Invitations, cookies and headers, as any HTTP client meets them."""

import asyncio
import json
import logging
import re
import signal
import subprocess
from dataclasses import replace

import pytest
import pytest_asyncio

from agents import config
from agents.advisor import inviting
from agents.api import connect
from agents.errors import BadInput, Forbidden
from agents.fleet.action import Role
from agents.fleet.actions import access, storage
from console.logs import JsonLines
from tests.console.tui.driver import WIDE, driving
from tests.console.web.site import Plain, homes, serving
from tests.harness import PROGRAM, dump, homezero

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def site(tmp_path_factory):
    async with serving(tmp_path_factory.mktemp("site"), homes("https://127.0.0.1")[:4]) as site:
        await site.world.advisor("a")
        yield site


@pytest_asyncio.fixture(loop_scope="module")
async def client(site):
    async with Plain(site.url) as client:
        yield client


async def test_a_preview_leaves_a_link_good_and_a_double_tap_locks_no_one_out(site, client):
    invitation = await site.invite("a")
    assert invitation.url.startswith(f"{site.url}/join/")
    async with Plain(site.url) as chat_app:
        await chat_app.open(invitation.url)
        assert (await chat_app.head(invitation.url)).status_code == 200
        theirs = await chat_app.open(invitation.url)

        welcome = await client.open(invitation.url)
        await client.press(welcome, "button")
        del client.cookies["homezero"]  # as if the first reply had never arrived
        assert "Good morning, Ana" in (await client.press(welcome, "button")).words

        assert "already been used" in (await chat_app.press(theirs, "button", 410)).words
        await chat_app.open("/", 401)


async def test_of_several_who_press_at_once_one_gets_in(site):
    invitation = await site.invite("a")

    async def gets_in():
        async with Plain(site.url) as client:
            page = await client.open(invitation.url)
            await everyone_is_ready.wait()
            token = page.select_one("[name=token]")["value"]
            return (await client.post(invitation.url, data={"token": token})).status_code == 200

    everyone_is_ready = asyncio.Barrier(4)
    assert sum(await asyncio.gather(*(gets_in() for _ in range(4)))) == 1


@pytest.mark.parametrize(
    ("public_url", "proto", "secure"),
    [("", "http", False), ("", "https", True), ("https://homes.example/", "http", True)],
)
async def test_the_cookie_is_guarded_and_secure_over_https(site, client, public_url, proto, secure):
    site.world.configure(f'[http]\npublic_url = "{public_url}"')
    try:
        url = (await site.invite("a")).url
        assert url.startswith(f"{public_url.rstrip('/') or site.url}/join/hz_")
        path = url[url.index("/join/") :]
        headers = {"X-Forwarded-Proto": proto}
        welcome = await client.get(path, headers=headers)
        headers["Cookie"] = welcome.headers["Set-Cookie"].partition(";")[0]
        token = client._page(welcome, 200).select_one("[name=token]")["value"]
        joined = await client.post(
            path, data={"token": token}, headers=headers, follow_redirects=False
        )
    finally:
        site.world.configure("")
    cookie = joined.headers["Set-Cookie"]
    assert "HttpOnly" in cookie and "SameSite=lax" in cookie
    assert ("Secure" in cookie) == cookie.startswith("__Host-") == secure


@pytest.mark.parametrize("url", ["homes.example", "https://homes.example/path", "ftp://x"])
async def test_a_public_url_that_links_cannot_be_built_on_is_refused(tmp_path, url):
    (tmp_path / "config.toml").write_text(f'[http]\npublic_url = "{url}"')
    with pytest.raises(BadInput, match=r"http\.public_url"):
        config.load(tmp_path / "config.toml")


async def test_the_token_commands_show_and_end_a_cookie(site, client):
    caller = site.world.caller
    invitation = await site.invite("a", "Cy")
    await client.join(invitation)
    listed = {one.id: one for one in await access.credentials(caller, "token")}[invitation.id]
    assert (listed.label, listed.role, listed.agent) == ("a/Cy", Role.BUYER, "advisor/a")

    page = await client.open("/chat")
    await access.revoke(caller, "token", "a/Cy")
    await client.open("/", 401)
    refused = await client.press(page, "#say button", 401, text="Still here?")
    assert refused.textarea.text == "Still here?"


async def test_signing_out_or_joining_again_ends_the_old_cookie(site, client):
    first = await site.invite("a", "Di")
    second = await site.invite("a", "Di")
    await client.join(first)
    await client.join(second)
    await client.press(await client.open("/about"), "#device button", 401)
    left = {one.id for one in await access.credentials(site.world.caller, "token")}
    assert left.isdisjoint({first.id, second.id})


async def test_a_cookie_is_no_key_to_the_api_and_no_other_token_is_a_cookie(site, client):
    await client.join(await site.invite("a"))
    for path in ("/me", "/agents", "/agents/advisor/a/board"):
        assert (await client.get(path)).status_code == 401
    for role, agent in ((Role.OPERATOR, None), (Role.BUYER, "a")):
        token = (await access.new_token(site.world.caller, role, agent)).token
        assert (await client.get("/", headers={"Cookie": f"homezero={token}"})).status_code == 401


async def test_pages_have_a_strict_policy_and_none_of_the_apis_cors(site, client):
    await client.join(await site.invite("a"))
    origin = {"Origin": "https://elsewhere.example", "Access-Control-Request-Method": "POST"}
    for method, path in [("GET", "/"), ("GET", "/homes/nothing"), ("OPTIONS", "/send")]:
        headers = (await client.request(method, path, headers=origin)).headers
        assert not [name for name in headers if name.startswith("access-control")]
        assert "default-src 'none'" in headers["Content-Security-Policy"]
        assert "unsafe" not in headers["Content-Security-Policy"]
        assert (headers["Referrer-Policy"], headers["Cache-Control"]) == ("no-referrer", "no-store")
    assert (await client.get("/me", headers=origin)).headers["Access-Control-Allow-Origin"] == "*"


async def test_a_form_needs_a_token_of_its_own_cookie(site, client):
    await client.join(await site.invite("a"))
    page = await client.open("/chat")
    async with Plain(site.url) as other:
        await other.join(await site.invite("a", "Ben"))
        theirs = (await other.open("/chat")).select_one("[name=token]")["value"]
    for token in ("", ".", "é.é", theirs):
        await client.press(page, "#say button", 403, text="forged", token=token)
    client.headers["Sec-Fetch-Site"] = "same-site"
    await client.press(page, "#say button", 403, text="forged")
    assert not await site.events("a", "say")


@pytest.mark.parametrize(
    "back", ["//elsewhere.example", "https://elsewhere.example", "/\\x", "/\n"]
)
async def test_a_form_returns_only_to_these_pages(site, client, back):
    await client.join(await site.invite("a"))
    token = (await client.open("/chat")).select_one("[name=token]")["value"]
    form = {"token": token, "type": "note", "listing": "h4", "text": "x", "back": back}
    assert (await client.post("/send", data=form, follow_redirects=False)).headers[
        "Location"
    ] == "/"


async def test_no_secret_is_logged_or_stored(site, client, caplog):
    invitation = await site.invite("a")
    with caplog.at_level(logging.INFO, "homezero"):
        await client.join(invitation)
        await client.get(invitation.url + "/more")
    ours = [record for record in caplog.records if not record.name.startswith("httpx")]
    logged = "".join(repr(vars(record)) + JsonLines().format(record) for record in ours)
    assert "/join/{secret}" in logged
    stored = dump(site.world.fleet.root / "fleet.db")
    for secret in (invitation.url.rpartition("/")[2], client.cookies["homezero"]):
        assert secret not in logged + stored


async def test_only_an_operator_invites_and_may_from_afar(site):
    caller = site.world.caller
    household = (await site.world.status("a")).id
    assert await inviting.invite(replace(caller, remote=True), "a", "Ana")
    for role in (Role.VIEWER, Role.BUYER):
        with pytest.raises(Forbidden):
            await inviting.invite(replace(caller, role=role, household=household), "a", "Ana")
    with pytest.raises(BadInput, match="not the name"):
        await site.invite("a", "Operator")


async def test_removing_an_advisor_ends_its_links_and_cookies(site, client):
    name = await site.household()
    unused = await site.invite(name, "Ben")
    await client.join(await site.invite(name))
    await storage.remove(site.world.caller, name)
    await client.open("/", 401)
    await client.open(unused.url, 404)


async def test_one_command_serves_the_lone_buyers_pages_and_invite_finds_them(tmp_path):
    async with connect(tmp_path) as home:
        await home.add_market("m")
        await home.add_advisor("us", "m")
        assert "No daemon" in (await home.invite("us", "Ana"))["warning"]
    words = [*PROGRAM, "open", "--no-browser", "--json", "--home", tmp_path]
    process = await asyncio.create_subprocess_exec(*words, stdout=subprocess.PIPE)
    try:
        url = json.loads(await process.stdout.readline())["url"]
        base = url.partition("/join/")[0]
        async with Plain(base) as client:
            today = await client.press(await client.open(url), "button")
            assert "No homes are waiting" in today.words and "household" not in today.words
            for path in (
                "/homes",
                "/shortlist",
                "/shortlist/compare",
                "/chat",
                "/about",
                "/market",
            ):
                await client.open(path)
        assert homezero(tmp_path, "invite", "us", "--name", "Ben")["url"].startswith(base)
    finally:
        process.send_signal(signal.SIGINT)
        await process.communicate()
    assert process.returncode == 0


async def test_the_demos_first_screen_has_a_link_that_works(site, client):
    await site.world.advisor("sim-restorers")
    await site.world.fleet.simulate(site.world.fleet.clock.now())
    async with driving(site.world.caller, WIDE) as console:
        await console.shows("See what Ana of sim-restorers sees")
        link = re.search(r"http://\S+/join/[\w-]+", console.text)[0]
    today = await client.press(await client.open(link), "button")
    assert "Good morning, Ana" in today.words
