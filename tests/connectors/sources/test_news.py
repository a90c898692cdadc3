from datetime import date

import pytest

from connectors.errors import SourceFailed
from connectors.records import Harvest, Story
from connectors.sources.registry import build
from tests.fakes.north_fork_replies import feed
from tests.fakes.web import Response

DAY = date(2026, 4, 18)
LINK = "https://paper.test/news/article_1.html"


@pytest.fixture
def news(web):
    return lambda *names, **extra: build(
        "news", {"feeds": [{"name": name, "url": f"{web.url}/{name}", **extra} for name in names]}
    )


async def test_a_story_is_a_headline_a_local_date_a_link_and_a_short_summary(
    web, news, client, target
):
    long = "<b>Taps</b> return. " + "More words. " * 200
    web.on(
        "/A",
        feed(
            ("Taps &amp; tanks", f"{LINK}?ref=a", DAY, long), ("Taps &amp; tanks", LINK, DAY, long)
        ),
    )
    (story,) = (await news("A").fetch(client, target)).stories
    assert (story.title, story.published_on, story.url, story.publisher) == (
        "Taps & tanks",
        DAY,
        LINK,
        "A",
    )
    assert story.text.startswith("Taps return.")
    assert len(story.text) <= 300
    assert len(web.requests) == 1


async def test_odd_items(web, news, client, target):
    items = (
        "<item><title>One</title><link>https://paper.test/?p=1&amp;utm_source=rss</link></item>"
        "<item><title>Two</title><link>https://paper.test/?p=2</link><pubDate>soon</pubDate></item>"
        "<item><title>Three</title><link>javascript:go()</link><pubDate>31 Feb 2026 10:00 GMT</pubDate></item><item/>"
    )
    web.on("/A", f'<rss version="2.0"><channel>{items}</channel></rss>'.encode())
    stories = (await news("A").fetch(client, target)).stories
    assert [story.url for story in stories] == [
        "https://paper.test/?p=1",
        "https://paper.test/?p=2",
        None,
    ]
    assert {story.published_on for story in stories} == {None}


async def test_an_empty_feed_is_no_news_but_a_cut_one_is_a_failure(web, news, client, target):
    web.on("/A", feed(), feed()[:-12])
    assert await news("A").fetch(client, target) == Harvest()
    with pytest.raises(SourceFailed, match="did not parse"):
        await news("A").fetch(client, target)


async def test_a_failing_feed_costs_only_itself_and_the_probe_names_it(web, news, client, target):
    web.on("/A", Response(status=403))
    web.on("/B", feed(("Taps", LINK, DAY, "")))
    harvest = await news("A", "B").fetch(client, target)
    assert [story.publisher for story in harvest.stories] == ["B"]
    assert [warning[:3] for warning in harvest.warnings] == ["A: "]
    with pytest.raises(SourceFailed, match=r"^A: .*403"):
        await news("A", "B").probe(client)


async def test_headlines_from_a_front_page(web, news, client, target):
    card = (
        '<article><h3><a href="{}">Taps</a></h3><time '
        'datetime="2026-04-18T21:00-06:00"></time><p>Back.</p></article>'
    )
    web.on("/A", card.format("/taps") + card.format("https://advert.test/"), "<div id=app></div>")
    (story,) = (await news("A", format="page").fetch(client, target)).stories
    assert story == Story(story.key, "Taps", DAY, "A", "news", f"{web.url}/taps", "Back.")
    with pytest.raises(SourceFailed, match="set `chromium`"):
        await news("A", format="page").fetch(client, target)
    with pytest.raises(SourceFailed, match="needs a browser"):
        await news("A", format="page", render=True).fetch(client, target)
