"""A whole search with no JavaScript: every form is sent as it is written."""

import csv
import io
import re
from dataclasses import replace
from unittest.mock import patch

import pytest
import pytest_asyncio

from agents.advisor import browsing
from agents.advisor.display import page_data
from agents.board.read import Change, Trend
from agents.fleet import queue
from agents.fleet.actions import lifecycle
from console.web import plots, wording
from tests.console.web.site import Plain, homes, serving

pytestmark = pytest.mark.asyncio(loop_scope="module")
ROWS = homes("http://photos.example")
OPERATORS_WORDS = re.compile(
    r"homezero [a-z]|wiki/|\.md\b|\s--[a-z]|\bImport\b|yearning|\w_\w|budget-comfort|ANTHROPIC|[<>]="
)


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def site(tmp_path_factory):
    async with serving(tmp_path_factory.mktemp("site"), ROWS) as site:
        yield site


@pytest_asyncio.fixture(loop_scope="module")
async def us(site):
    return await site.household()


@pytest_asyncio.fixture(loop_scope="module")
async def ana(site, us):
    async with Plain(site.url) as client:
        await client.join(await site.invite(us))
        yield client


def listed(page):
    return [link["href"].removeprefix("/homes/") for link in page.select(".address a")]


async def test_a_pass_takes_reasons_and_one_tap_takes_it_all_back(site, us, ana):
    today = await ana.open("/")
    first = listed(today)[0]
    page = await ana.press(today, ".card [value=down]")
    assert first not in listed(page)
    for reason in ("ask", "hoa", "sqft", "hoa"):
        page = await ana.press(page, f"#receipt button[value={reason}]")
    (vote,) = (await browsing.home(site.world.caller, us, first)).signals
    assert (vote.type, vote.by, vote.reasons) == ("down", "Ana", ("ask", "sqft"))

    await site.world.beat(us, "react")
    await ana.press(page, "#receipt [name=retract]")
    await site.world.beat(us, "react")
    assert not (await browsing.home(site.world.caller, us, first)).votes
    assert first in listed(await ana.open("/"))


async def test_the_same_form_sent_twice_counts_once(site, us, ana):
    today = await ana.open("/")
    chat = await ana.open("/chat")
    budget = await ana.open("/about/criterion?field=ask")
    for _ in range(2):
        await ana.press(today, ".card [value=up]")
        await ana.press(today, ".question button")
        await ana.press(chat, "#say button", text="Hello")
        await ana.press(budget, "#criterion button", value="900k")
    for type in ("up", "answer", "say", "limits"):
        assert len(await site.events(us, type)) == 1
    await ana.press(await ana.open("/chat"), "#say button", text="Hello")
    assert len(await site.events(us, "say")) == 2


async def test_opening_a_home_is_one_view_and_a_refresh_is_none(site, us, ana):
    await ana.get("/homes/h5", headers={"X-Refresh": "1"})
    assert not await site.events(us, "view")

    await ana.open("/homes/h5")
    await site.world.beat("m", "drain")
    with patch.object(queue, "request", wraps=queue.request) as requested:
        page = await ana.open("/homes/h5")
    assert len(await site.events(us, "view")) == 1
    assert "drain" not in [call.args[2] for call in requested.call_args_list]
    briefing = (await browsing.home(site.world.caller, us, "h5")).briefing
    ask = float(page.select_one(".comps .ask")["x1"][:-1])
    dots = [float(dot["cx"][:-1]) for dot in page.select(".comps .dot")]
    assert [dot > ask for dot in dots] == [c.adjusted_price > briefing.ask for c in briefing.comps]
    assert briefing.advice in page.words
    assert "is following this home" in (await ana.press(page, "[value=zero]")).words


async def test_browsing_keeps_the_musts_and_sorts_filters_and_pages(ana):
    first = await ana.open("/homes?sort=-ask")
    second = await ana.open(first.select_one("[rel=next]")["href"])
    by_price = sorted(ROWS, key=lambda row: -row["price"])
    assert listed(first) + listed(second) == [row["id"] for row in by_price]

    await ana.press(await ana.open("/about/criterion?field=beds"), "#criterion button", value="3")
    found = await ana.open("/homes?sort=-ask&max_price=$350,000&area=Riverside")
    assert listed(found) == [
        row["id"]
        for row in by_price
        if row.get("neighborhood") == "Riverside" and row["beds"] >= 3 and row["price"] <= 350_000
    ]
    assert "is not an amount" in (await ana.open("/homes?max_price=cheap")).words
    await ana.open("/homes/nothing", 404)
    for odd in ("page=999", "page=-1&sort=nothing", "words=%3C%3D", "done=99999", "type=igloo"):
        await ana.open(f"/homes?{odd}")


async def test_a_pasted_link_is_followed_and_an_unknown_address_is_added(site, us, ana):
    browse = await ana.open("/homes")
    page = await ana.press(browse, "#follow button", address="https://homes.example/h3?shared=1")
    assert page.h1.text == "3 H2 Orchard Rd"
    assert (await browsing.home(site.world.caller, us, "h3")).zeroed
    assert {image["src"][:23] for image in page.select("img")} == {"https://photos.example/"}

    form = await ana.press(browse, "#follow button", address="9 Elm St")
    refused = await ana.press(form, "#add button", 422, ask="a lot")
    assert "Asking price" in refused.words
    page = await ana.press(form, "#add button", ask="$410,000", beds="3")
    assert page.h1.text == "9 Elm St" and "$410,000" in page.words
    assert "9 Elm St" in (await ana.open("/shortlist")).words


async def test_the_shortlist_has_stages_a_comparison_and_a_spreadsheet(ana):
    for listing in ("h2", "h4", "h5"):
        page = await ana.press(await ana.open(f"/homes/{listing}"), "[value=save]")
    await ana.press(page, "[value=note]", text="Café nearby")
    page = await ana.press(await ana.open("/shortlist"), "[value=offered]")
    assert listed(page.select_one("#stage-offered")) == ["h2"]

    table = await ana.open("/shortlist/compare?home=h5&home=h2")
    prices = [cell.text for cell in table.select_one("tbody").select("td")]
    assert prices == [f"${ROWS[4]['price']:,}", f"${ROWS[1]['price']:,}"]
    assert f"${round(ROWS[4]['price'] * 0.23):,}" in table.text  # its cash to close
    download = await ana.get(page.select_one("[download]")["href"])
    rows = list(csv.reader(io.StringIO(download.content.decode("utf-8-sig"))))
    assert len(rows) == 4 and "Café nearby" in str(rows)


async def test_criteria_places_and_financing_are_edited_and_taken_back(site, us, ana):
    async def search():
        return await browsing.search(site.world.caller, us)

    async def criteria():
        return [(one.criterion, one.must) for one in (await search()).criteria]

    about = await ana.open("/about")
    await ana.press(about, "#new-place button", 422, name="a=b", where="38.86, -107.6")
    about = await ana.press(about, "#new-place button", name="Mom’s", where="38.86, -107.6")
    forms = {link.text: await ana.open(link["href"]) for link in about.select("#criteria .chips a")}
    for label, typed in {
        "Type of home": {"op": "!=", "value": ["condo", "land"]},
        "Description": {"value": "fenced yard", "weight": "prefer"},
        "Pool": {"weight": "prefer"},
        "Miles to Mom’s": {"value": "5"},
    }.items():
        about = await ana.press(forms[label], "#criterion button", **typed)
    before = await criteria()
    assert before == [
        ("type!=condo,land", True),
        ("text~fenced yard", False),
        ("pool=yes", False),
        ("miles:Mom’s<=5", True),
    ]

    edit = await ana.open(about.select_one(".settings a")["href"])
    about = await ana.press(edit, "#criterion button", value="condo", weight="prefer")
    assert await criteria() == [*before[1:], ("type!=condo", False)]
    about = await ana.press(about, "#receipt [name=retract]")
    assert await criteria() == before
    about = await ana.press(about, "#criteria .settings button")
    about = await ana.press(about, "#places .settings button")
    assert await criteria() == before[1:3]

    about = await ana.press(about, "#terms button", down="$90k", rate="5.75")
    await ana.press(about, "#terms button", rate="")
    financing = (await search()).financing
    assert (financing.down, financing.rate) == (90_000, None)


async def test_a_belief_shows_its_reactions_and_can_be_called_wrong(site, us, ana):
    for row in ROWS[2:]:
        await site.world.send(us, "up" if row["year_built"] > 1975 else "down", row["id"], by="Ana")
    await site.world.beat(us, "dream")
    about = await ana.open("/about")
    belief = about.select_one("#learned .entries > li")
    assert "newer homes" in belief.text and belief.select(".evidence a")

    about = await ana.press(about, "#learned .entries button")
    assert "newer homes" not in about.select_one("#learned .entries").text
    await ana.press(about, "#learned .settings button")
    await site.world.beat(us, "react")
    assert "newer homes" in (await ana.open("/about")).select_one("#learned .entries").text


async def test_no_page_has_an_operators_words(site, us, ana):
    await site.world.beat(us, "brief")
    chat = await ana.open("/chat")
    for number in range(len(chat.select("#state button"))):
        await ana.press(chat, f"#state button:nth-of-type({number + 1})")
        await site.world.beat(us, "react")
    assert "I do not know" not in (await ana.open("/chat")).words
    for path in ("/homes/h2", "/homes/h4"):
        await ana.press(await ana.open(path), "[value=save]")
    await site.world.beat("m", "drain")
    pages = "/ /homes /homes/h2 /homes/h4 /shortlist /shortlist/compare /chat /about /market"
    for path in pages.split():
        found = OPERATORS_WORDS.search(words := (await ana.open(path)).words)
        assert not found, (path, words[max(found.start() - 80, 0) : found.end() + 80])


async def test_a_button_on_a_stale_page_is_refused_in_plain_words(ana):
    refused = await ana.press(await ana.open("/"), ".question button", 422, listing="gone")
    assert "Reload it" in refused.words


async def test_a_paused_advisor_says_so_and_still_takes_what_is_sent(site, us, ana):
    await lifecycle.pause(site.world.caller, us)
    chat = await ana.press(await ana.open("/chat"), "#say button", text="Anyone there?")
    assert "Anyone there?" in chat.words and "is paused" in chat.words
    await ana.press(await ana.open("/about"), "#terms button", down="50000")
    assert (
        "9 Elm"
        in (
            await ana.press(
                await ana.open("/follow"), "#add button", address="9 Elm St", ask="300k"
            )
        ).words
    )


async def test_only_a_web_address_becomes_a_link():
    links = ["javascript:alert(1)", "data:text/html,x", "//x.example/a", "HTTP://x.example/a.jpg"]
    assert wording.secure_photos(links) == ["https://x.example/a.jpg"]


@pytest.mark.parametrize("values", [[5], [300_000, 300_000], [1, 9_000_000], [349_999, 351_200]])
async def test_a_scale_holds_its_values(values):
    scale = plots.scale(values)
    assert all(0 <= scale.at(value) <= 100 for value in values)
    assert len({wording.short_money(tick) for tick in scale.ticks}) == len(scale.ticks)


async def test_a_long_automatic_reply_opens_with_its_answer(site, us, ana):
    await site.world.send(us, "save", "h3")
    await site.world.beat(us, "react")
    await site.world.beat("m", "drain")
    await site.world.send(us, "say", "h3", text="What should we offer?")
    await site.world.beat(us, "react")
    reply = (await ana.open("/chat")).select("li.code .bubble")[-1]
    assert "Comps" in reply.details.extract().get_text()
    assert "open at" in reply.get_text() and len(reply.get_text()) < 700


async def test_the_markets_price_figure_is_like_for_like_and_never_the_raw_change(
    site, us, ana, monkeypatch
):
    async def tile(trend):
        async def market_read(*_):
            return replace(real, tiles=replace(real.tiles, trend=trend, change=Change(0.4, 0.3)))

        monkeypatch.setattr(page_data, "market_read", market_read)
        return (await ana.open("/market")).select_one(".tiles").get_text(" ")

    real = await page_data.market_read(site.world.caller, us)
    window = real.tiles.recent
    assert "+7.7%" in await tile(Trend(0.077, 0.01, True, window, window, ""))
    for trend in (Trend(0.077, 0.2, False, window, window, ""), None):
        assert "%" not in await tile(trend)
