"""The pages in a real browser. With PAGE_PICTURES set to a folder, each page is also saved there."""

import asyncio
import os
import shutil
import time
from pathlib import Path

import pytest
import pytest_asyncio
from playwright.async_api import async_playwright, expect

from agents.advisor import actions, browsing
from agents.advisor.messages import REPLY, ReplyDetails
from agents.advisor.own_homes import OwnHome
from agents.fleet import registry
from agents.fleet.actions import access
from brain import events
from tests.console.tui.driver import WIDE, driving
from tests.console.web.elsewhere import Elsewhere
from tests.console.web.site import MARKUP, homes, serving

pytestmark = pytest.mark.asyncio(loop_scope="module")
expect.set_options(timeout=30_000)
PHONE = {"width": 390, "height": 844}
LAPTOP = {"width": 1280, "height": 800}
AUDIT = (Path(__file__).parent / "audit.js").read_text()
PAGES = {
    "/": "Homes for you",
    "/homes": "30 homes for sale",
    "/homes/h1": "From the seller",
    "/homes/h2": "Not stated: ",
    "/homes/h3": "Comparable sales",
    "/shortlist": "3 saved homes",
    "/shortlist/compare": "Asking price",
    "/chat": "Automatic reply",
    "/about": "Where you differ",
    "/about/criterion?field=area": "Riverside",
    "/follow": "Street address",
    "/market": "Findings",
}


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def browser():
    if not (chromium := shutil.which("chromium")):
        assert not os.environ.get("CI"), "CI needs Chromium"
        pytest.skip("Chromium is not installed")
    async with async_playwright() as playwright:
        # No name resolves, so nothing but loopback can be reached.
        only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield await playwright.chromium.launch(
            executable_path=chromium, args=[only_loopback, "--no-proxy-server"]
        )


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    with Elsewhere(tmp_path_factory.mktemp("photos")) as server:
        yield server


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def site(browser, photos, tmp_path_factory):
    async with serving(tmp_path_factory.mktemp("site"), homes(photos.url)) as site:
        yield site


@pytest_asyncio.fixture(loop_scope="module")
async def phone(browser, site):
    """`await phone(advisor, name)` is a person's own browser, signed in if an advisor is given."""
    contexts = []
    errors = []

    async def new(advisor=None, name="Ana"):
        context = await browser.new_context(
            base_url=site.url, viewport=PHONE, ignore_https_errors=True
        )
        contexts.append(context)
        page = await context.new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda line: "Security Policy" in line.text and errors.append(line.text))
        if advisor:
            await page.goto((await site.invite(advisor, name)).url)
            await page.get_by_role("button", name="See your homes").click()
            await page.wait_for_url("/")
        return page

    yield new
    for context in contexts:
        await context.close()
    assert not errors


async def test_every_page_is_usable_at_both_widths_and_markup_stays_text(site, phone, photos):
    world = site.world
    us = await site.household(places=["work=38.86,-107.6"], prefer=["beds>=3"])
    for listing in ("h1", "h2", "h3"):
        await world.send(us, "save", listing, by="Ben")
    await world.send(us, "note", "h1", text=f"Note {MARKUP}", by="Ben")
    await world.send(us, "up", "h1", by="<i>Ana</i>")
    await world.send(us, "say", text=f"Said {MARKUP}", by="<i>Ana</i>")
    for agent, beat in ((us, "react"), ("m", "drain"), (us, "brief")):
        await world.beat(agent, beat)

    page = await phone(us, "<i>Ana</i>")
    read = {}
    for path, words in PAGES.items():
        await page.goto(path)
        await expect(page.locator("main")).to_contain_text(words)
        await page.evaluate("document.querySelectorAll('details').forEach(one => one.open = true)")
        read[path] = await page.inner_text("body")
        assert not await page.evaluate("window.ran || document.querySelector('[onerror]')")
        for size, theme in ((LAPTOP, "dark"), (PHONE, "light")):
            await page.set_viewport_size(size)
            await page.emulate_media(color_scheme=theme)
            assert await page.evaluate(AUDIT) == [], (path, size)
            if folder := os.environ.get("PAGE_PICTURES"):
                name = f"{list(PAGES).index(path)}-{theme}.png"
                await page.screenshot(path=Path(folder) / name, full_page=True)

    assert f"1 {MARKUP} Rd" in read["/shortlist"]
    assert f"Note {MARKUP}" in read["/homes/h1"] and f"{MARKUP} Lovely" in read["/homes/h1"]
    assert f"Said {MARKUP}" in read["/chat"] and "Good morning, <i>Ana</i>" in read["/"]

    await page.goto("/homes/h3")
    assert await page.locator(".gallery img").first.evaluate("image => image.naturalWidth")
    assert photos.requests and not any("Referer" in headers for headers in photos.requests)


async def test_two_people_see_each_others_taps_and_so_does_the_console(site, phone):
    us = await site.household()
    ana = await phone(us, "Ana")
    ben = await phone(us, "Ben")
    id = await ana.locator(".card").first.get_attribute("id")
    hers = ana.locator(f"#{id}")
    his = ben.locator(f"#{id}")
    listing = (await hers.locator(".address a").get_attribute("href")).removeprefix("/homes/")

    async with driving(site.world.caller, WIDE) as console:
        await console.goto(us)
        await console.type(":board", "enter")
        assert "Ana" not in console.text and "Ben" not in console.text
        await hers.get_by_role("button", name="Like").click()
        await expect(hers.get_by_role("button", name="Liked")).to_be_focused()
        await console.shows("▲ Ana")
        await expect(his).to_contain_text("Ana liked it")
        await his.get_by_role("button", name="Pass").click()
        await ben.get_by_role("button", name="Price", exact=True).click()
        await expect(ben.locator("#receipt [aria-pressed=true]")).to_have_text("Price")
        assert await ben.evaluate(AUDIT) == []
        await console.shows("▼ Ben")

    await expect(hers).to_contain_text("Ben passed")
    assert (await browsing.home(site.world.caller, us, listing)).votes == {
        "Ana": "up",
        "Ben": "down",
    }
    await ben.get_by_role("button", name="Undo").click()
    await expect(his).not_to_contain_text("You passed")


async def test_a_reply_appears_with_no_reload_and_says_who_wrote_it(site, phone):
    us = await site.household()
    page = await phone(us)
    await page.goto("/chat")
    await page.evaluate("window.samePage = true")
    box = page.get_by_label("Your message")
    await box.fill("no condos")
    await box.press("Enter")
    await expect(page.locator("li.code")).to_contain_text("Automatic reply")

    fleet = site.world.fleet
    by_model = events.details(ReplyDetails(model=True))
    async with fleet.brain(await registry.find(fleet, us)) as brain:
        reply = events.Event("reply:1", fleet.now(), REPLY, events.OWN, "Lovely.", data=by_model)
        await events.append(brain, [reply])
    await expect(page.locator("li.model")).to_contain_text("Written by an AI model")

    await box.fill("Half a thou")
    await actions.reply(site.world.caller, us, "I can call at four.")
    await expect(page.locator("li.operator")).to_contain_text("A person")
    await expect(box).to_have_value("Half a thou")
    await expect(box).to_be_focused()
    assert await page.evaluate("window.samePage") and await page.evaluate(AUDIT) == []


async def test_a_double_tap_counts_once_and_a_list_holds_still(site, phone):
    us = await site.household()
    page = await phone(us)
    card = page.locator(".card").first
    card = page.locator(f"#{await card.get_attribute('id')}")
    like = card.get_by_role("button", name="Like")
    await like.scroll_into_view_if_needed()
    box = await like.bounding_box()
    # The second tap comes once the page has changed under it, and is stamped 150 ms after the first.
    session = await page.context.new_cdp_session(page)
    tap = {"x": box["x"] + 20, "y": box["y"] + 10, "button": "left", "clickCount": 1}
    for at in (began := time.time(), began + 0.15):
        for type in ("mousePressed", "mouseReleased"):
            await session.send("Input.dispatchMouseEvent", tap | {"type": type, "timestamp": at})
        await expect(card.get_by_role("button", name="Liked")).to_be_visible()
    await page.get_by_label("Dismiss").click()
    assert page.url == f"{site.url}/"

    await page.goto("/homes")
    order = await page.locator(".address").all_inner_texts()
    heart = page.locator(".card").nth(9).get_by_role("button")
    await heart.dblclick()
    await expect(heart).to_have_attribute("aria-pressed", "true")
    assert await page.locator(".address").all_inner_texts() == order
    counts = [len(await site.events(us, type)) for type in ("up", "save", "retract", "unsave")]
    assert counts == [1, 1, 0, 0]


async def test_a_lost_connection_loses_no_message_and_doubles_none(site, phone):
    us = await site.household()
    page = await phone(us)
    await page.goto("/chat")
    box = page.get_by_label("Your message")

    await page.context.set_offline(True)
    await box.fill("Sent in a tunnel")
    await page.get_by_role("button", name="Send").click()
    await expect(page.get_by_role("alert")).to_contain_text("No connection")
    await expect(box).to_have_value("Sent in a tunnel")
    await page.context.set_offline(False)
    await expect(page.locator("li.mine")).to_contain_text("Sent in a tunnel")
    await expect(box).to_have_value("")

    async def lose_the_reply(route):
        await route.fetch()
        await route.abort()

    await page.route("**/send", lose_the_reply)
    await box.fill("It arrived, unknown to me")
    await box.press("Enter")
    await expect(page.get_by_role("alert")).to_contain_text("No connection")
    await page.reload()
    await page.unroute_all(behavior="ignoreErrors")
    await expect(box).to_have_value("It arrived, unknown to me")
    await box.press("Enter")
    await expect(box).to_have_value("")
    said = [event["text"] for event in await site.events(us, "say")]
    assert said == ["Sent in a tunnel", "It arrived, unknown to me"]


async def test_a_used_expired_or_revoked_link_says_so(site, phone):
    us = await site.household()
    used, expired, revoked = [await site.invite(us) for _ in range(3)]
    page = await phone()
    await page.goto(used.url)
    assert await page.evaluate(AUDIT) == []
    await page.get_by_role("button").click()
    await page.wait_for_url("/")
    assert await page.evaluate("document.cookie") == ""

    await page.context.clear_cookies()
    await access.revoke(site.world.caller, "token", revoked.id)
    sql = "UPDATE invitations SET expires_at = '2020-01-01' WHERE credential = ?"
    await site.world.fleet.db.write(sql, (expired.id,))
    for url, words in {
        used.url: "already been used",
        expired.url: "has expired",
        revoked.url: "has been revoked",
        used.url[:-3]: "isn’t valid",
    }.items():
        await page.goto(url)
        await expect(page.get_by_role("heading")).to_contain_text(words)
        await expect(page.get_by_role("button")).to_have_count(0)


async def test_a_post_from_another_site_is_refused(site, phone):
    us = await site.household()
    page = await phone(us)
    token = await page.locator("[name=token]").first.get_attribute("value")
    # Another port is the hard case: it counts as the same site, so the cookie goes along.
    with Elsewhere() as other:
        other.page = f"""<form method="post" action="{site.url}/send"><button>Win</button>
            <input name="type" value="say"><input name="text" value="forged">
            <input name="token" value="{token}"></form>"""
        await page.goto(other.url)
        reading = "url => fetch(url, {credentials: 'include'}).then(() => 'read', () => 'refused')"
        assert await page.evaluate(reading, f"{site.url}/chat") == "refused"
        async with page.expect_response("**/send") as answer:
            await page.get_by_role("button").click()
        assert (await answer.value).status == 403
    assert not await site.events(us, "say")


async def test_a_cookie_reaches_nothing_of_another_household(site, phone):
    caller = site.world.caller
    us, them = await asyncio.gather(site.household(), site.household(budget=987_654))
    private = await actions.add_home(caller, them, OwnHome(address="7 Private Way", ask=500_000))
    await site.world.send(them, "note", "h4", text="Private note", by="Zed")
    await site.world.send(them, "say", text="Private words")

    page = await phone(us)
    for path in (
        "/",
        "/homes/h4",
        "/shortlist/compare",
        "/chat",
        "/about",
        "/shortlist/shortlist.csv",
    ):
        response = await page.request.get(f"{path}?agent={them}&advisor={them}&done=2")
        text = await response.text()
        assert response.ok and not any(word in text for word in ("Private", "Zed", "987,654"))
    for path, status in {
        f"/homes/{private.listing}": 404,
        f"/shortlist/compare?home={private.listing}": 404,
        f"/agents/advisor/{them}/board": 401,
    }.items():
        assert (await page.request.get(path)).status == status

    token = await page.locator("[name=token]").first.get_attribute("value")
    form = {"token": token, "type": "up", "listing": "h4", "agent": them, "by": "Zed"}
    await page.request.post("/send", form=form)
    assert (await browsing.home(caller, us, "h4")).votes == {"Ana": "up"}
    assert not await site.events(them, "up")
