from dataclasses import replace
from datetime import date

import pytest

from connectors.errors import Blocked, SourceFailed
from connectors.http import Client
from connectors.records import Harvest
from connectors.sources.registry import build
from tests.fakes.north_fork_replies import event, pdf
from tests.fakes.web import Response

DAY = date(2026, 4, 14)
FILE = "/Meetings/GetMeetingFileStream(fileId={},"
PAPER = pdf("A zoning hearing")


@pytest.fixture
def civic(web):
    def make(platform, path="", town=None, **options):
        towns = [{"name": "Paonia", "platform": platform, "url": web.url + path, **(town or {})}]
        return build("civic", {"towns": towns, **options})

    web.on("/Meetings/", PAPER)
    return make


async def test_the_recorded_agenda_is_read_and_bounded(web, civic, client, target, samples):
    web.on("/Events", {"value": [event(7, DAY, Agenda=1)]})
    web.on("/Meetings/", (samples / "paonia_agenda_2026-04-14.pdf").read_bytes())
    source = civic("civicclerk", town={"portal_url": "https://portal.test"}, max_chars=2000)
    (story,) = (await source.fetch(client, target)).stories
    assert (story.title, story.published_on, story.kind) == (
        "Town Board agenda, 2026-04-14",
        DAY,
        "civic",
    )
    assert story.url == "https://portal.test/event/7/files"
    assert "Regulation of Security Cameras" in story.text
    assert 1990 < len(story.text) <= 2000


async def test_recorded_civicclerk_events(web, civic, client, target, samples):
    web.on(
        "/Events",
        *(
            (samples / f"civicclerk_{name}.json").read_bytes()
            for name in ("events_council", "events")
        ),
    )
    stories = (
        await civic("civicclerk").fetch(client, replace(target, today=date(2026, 8, 12)))
    ).stories
    assert [
        sum(kind in story.title for story in stories) for kind in (" agenda, ", " minutes, ", "")
    ] == [8, 4, 12]
    assert (
        await civic("civicclerk").fetch(client, replace(target, today=date(2027, 1, 1)))
        == Harvest()
    )


async def test_recorded_agenda_center_pages(web, civic, client, target, samples):
    pages = (
        (samples / f"civicplus_agendacenter_{name}.html").read_text()
        for name in ("results", "empty")
    )
    web.on("/AgendaCenter/Search/", *pages)
    web.on("/AgendaCenter/ViewFile/", PAPER)
    source = civic("civicplus", "/AgendaCenter", max_documents=50)
    then = replace(target, today=date(2020, 11, 20))
    titles = [story.title for story in (await source.fetch(client, then)).stories]
    assert "Airport Advisory Board agenda, 2020-11-19" in titles
    assert sum(" agenda, " in title for title in titles) == 28
    assert any(" minutes, " in title for title in titles)
    assert [request.query for request in web.asked("/AgendaCenter/ViewFile/")] == [{}] * len(titles)
    assert await source.fetch(client, then) == Harvest()


async def test_a_known_paper_is_not_fetched_again_but_later_minutes_are(web, civic, client, target):
    web.on(
        "/Events",
        {"value": [event(7, DAY, Agenda=1)]},
        {"value": [event(7, DAY, Agenda=1, Minutes=2)]},
    )
    (agenda,) = (await civic("civicclerk").fetch(client, target)).stories
    (minutes,) = (
        await civic("civicclerk").fetch(client, replace(target, known=frozenset({agenda.key})))
    ).stories
    assert minutes.title == "Town Board minutes, 2026-04-14"
    assert len(web.asked("/Meetings/")) == 2


async def test_pages_are_followed_and_a_backlog_goes_newest_first(web, civic, client, target):
    deleted = {**event(3, DAY, Agenda=3), "isDeleted": True}
    web.on(
        "/Events",
        {"value": [event(1, date(2026, 3, 1), Agenda=1)], "@odata.nextLink": f"{web.url}/more"},
    )
    web.on("/more", {"value": [deleted, event(2, DAY, Agenda=2)]})
    harvest = await civic("civicclerk", max_documents=1).fetch(client, target)
    assert [story.key for story in harvest.stories] == ["civic:paonia:2"]
    assert harvest.warnings == ("Paonia: 1 older document will be read by a later sweep.",)


async def test_a_next_page_on_another_host_is_not_followed(web, elsewhere, civic, client, target):
    web.on("/Events", {"value": [], "@odata.nextLink": elsewhere.url})
    with pytest.raises(SourceFailed, match="another host"):
        await civic("civicclerk").fetch(client, target)
    assert elsewhere.requests == []


async def test_a_bad_file_costs_only_itself(web, civic, target):
    web.on("/Events", {"value": [event(n, DAY, Agenda=n) for n in range(4)]})
    web.on(FILE.format(1), PAPER[:200])
    web.on(FILE.format(2), pdf("x" * 2**20))
    web.on(FILE.format(3), pdf())
    async with Client(per_host_seconds=0, max_reply_mb=1) as client:
        harvest = await civic("civicclerk").fetch(client, target)
    assert [story.text for story in harvest.stories] == ["A zoning hearing", ""]
    for warning, cause in zip(
        harvest.warnings, ("not a readable PDF", "size limit", "may be a scan"), strict=True
    ):
        assert cause in warning


async def test_a_town_that_refuses_a_file_is_asked_for_no_more(web, civic, client, target):
    web.on("/Events", {"value": [event(n, DAY, Agenda=n) for n in range(3)]})
    web.on("/Meetings/", Response(status=403))
    with pytest.raises(Blocked):
        await civic("civicclerk").fetch(client, target)
    assert len(web.asked("/Meetings/")) == 1


async def test_plain_links(web, elsewhere, civic, client, target):
    links = {
        "/files/a.pdf": "April 14, 2026 Agenda",
        "/files/Minutes_03-10-26.pdf": "Download",
        "/files/2026-02-10.pdf": "Council",
        "/files/2019-01-08-agenda.pdf": "Long ago",
        "/files/dog-licence.pdf": "Dog licence",
        f"{elsewhere.url}/agenda.pdf": "Agenda",
    }
    web.on("/home", '<a href="/council">Agendas &amp; Minutes</a><a href="/parks">Parks</a>')
    web.on(
        "/council",
        "<h1>Agendas</h1>"
        + "".join(f'<a href="{url}">{label}</a>' for url, label in links.items()),
    )
    web.on("/files/", PAPER)
    elsewhere.on("/", PAPER)
    stories = (await civic("links", "/home").fetch(client, target)).stories
    assert [story.title for story in stories] == [
        "Paonia agenda, 2026-04-14",
        "Paonia minutes, 2026-03-10",
        "Paonia papers, 2026-02-10",
    ]
    assert elsewhere.requests == web.asked("/parks") == []
    widened = civic("links", "/home", {"file_hosts": [elsewhere.url]})
    assert (await widened.fetch(client, target)).stories[-1].url == f"{elsewhere.url}/agenda.pdf"
