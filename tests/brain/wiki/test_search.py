import pytest

from brain.wiki import retired, search

PAGES = {
    "wiki/a/host.md": "# Host\n\nThe pump is on pve-01 now.",
    "wiki/a/dont.md": "# Warning\n\nPlease don't drink it.",
    "wiki/a/ratio.md": "# Ratio\n\nMixed a:b by weight.",
    "wiki/a/logic.md": "# Logic\n\nIt is NOT / never was.",
    "wiki/a/quote.md": '# Quote\n\nShe said "irrigation ditch" twice.',
    "wiki/a/canon.md": "# Cañon City\n\nWells run dry in August.",
}


@pytest.mark.parametrize(
    ("text", "page"),
    [
        ("pve-01", "host"),
        ("don't", "dont"),
        ("a:b", "ratio"),
        ("NOT /", "logic"),
        ('"irrigation', "quote"),
        ("canon", "canon"),
        ("When does a well run dry around here?", "canon"),
        ("pump* OR NEAR(", "host"),
    ],
)
async def test_any_text_finds_its_page(mind, text, page):
    await mind.write(PAGES)
    assert (await search.pages(mind.brain, text))[0].path == f"wiki/a/{page}.md"


@pytest.mark.parametrize("text", ["", "*", '"', "\x00", "\ud800", "^ - + :", "zzz " * 5000])
async def test_text_that_matches_nothing_is_not_an_error(mind, text):
    await mind.write(PAGES)
    assert await search.pages(mind.brain, text) == []


async def test_search_follows_edits_and_completes_the_last_word(mind):
    await mind.write(PAGES)
    await mind.write({"wiki/a/host.md": "# Host\n\nThe **boiler** is [[wiki/a/ratio|mixed]]."})
    assert await search.pages(mind.brain, "pump") == []
    assert [hit.snippet for hit in await search.pages(mind.brain, "boil", prefix=True)] == [
        "The boiler is mixed."
    ]


async def test_a_retired_claim_is_found_but_kept_from_a_model(mind):
    draft = mind.draft()
    retired.keep(draft, "wiki/a/host.md", "- The bridge closes in May. [^1]", "the date moved")
    await mind.committer.commit(draft)
    (hit,) = await search.pages(mind.brain, "bridge")
    assert (hit.retired, hit.snippet) == (True, "Retired: The bridge closes in May.")
    assert await search.pages(mind.brain, "bridge", history=False) == []
