"""The browser is tried for a page that is empty without its scripts, and for no other."""

import shutil

import pytest

from connectors.errors import Blocked, SourceFailed
from connectors.http import Client
from connectors.sources.registry import build
from tests.fakes.web import Response

STORY = "<article><h2><a href=/bridge>The bridge reopens</a></h2></article>"


@pytest.fixture
def browser(tmp_path):
    """Stands in for Chromium, and leaves a file when it is run."""
    program = tmp_path / "browser"
    program.write_text(f"#!/bin/sh\ntouch {tmp_path}/ran\necho '{STORY}'\n")
    program.chmod(0o700)
    return program


@pytest.fixture
def headlines(web, target):
    async def fetch(chromium):
        source = build("news", {"feeds": [{"name": "Paper", "url": web.url, "format": "page"}]})
        async with Client(per_host_seconds=0, chromium=str(chromium), timeout_seconds=90) as client:
            return [story.title for story in (await source.fetch(client, target)).stories]

    return fetch


@pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not on PATH")
async def test_an_empty_page_is_rendered_where_a_browser_is_configured(web, headlines):
    web.on("/", f"<body><script>document.body.innerHTML = '{STORY}'</script>")
    with pytest.raises(SourceFailed, match="set `chromium`"):
        await headlines("")
    assert await headlines("chromium") == ["The bridge reopens"]


async def test_a_page_that_has_its_content_is_not(web, headlines, browser):
    web.on("/", f"<script></script>{STORY}")
    assert await headlines(browser) == ["The bridge reopens"]
    assert not browser.with_name("ran").exists()
    web.on("/", "<script></script>")
    assert await headlines(browser) == ["The bridge reopens"]
    assert browser.with_name("ran").exists()


@pytest.mark.parametrize(
    "refusal",
    [Response("<script></script>", 403), "<title>Just a moment...</title><script></script>"],
)
async def test_a_block_is_left_alone(web, headlines, browser, refusal):
    web.on("/", refusal)
    with pytest.raises(Blocked):
        await headlines(browser)
    assert len(web.requests) == 1 and not browser.with_name("ran").exists()
