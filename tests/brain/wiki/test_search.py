import unicodedata

import pytest

from brain import events, schema
from brain.brain import Brain
from brain.db import connect
from brain.db.migrate import migrate
from brain.events import Event
from brain.wiki import matching, retired, search, terms

PAGES = {
    "wiki/a/host.md": "# Host\n\nThe pump is on pve-01 now.",
    "wiki/a/dont.md": "# Warning\n\nPlease don't drink it.",
    "wiki/a/ratio.md": "# Ratio\n\nMixed a:b by weight.",
    "wiki/a/logic.md": "# Logic\n\nIt is NOT / never was.",
    "wiki/a/quote.md": '# Quote\n\nShe said "irrigation ditch" twice.',
    "wiki/a/canon.md": "# Cañon City\n\nWells run dry in August.",
}
UNSPACED = {
    "zh": "客厅很亮，但是地下室漏水，离Costco很近。",
    "ja": "駅から近いが、見晴らしが良くてベランダも広かったりする。",
    "ko": "주방이 넓고 HOA에서 창문을 바꿨다",
    "other": "雨が降ったり止んだりした。客房很小。Hoarding.",
}
INSIDE = [
    ("漏水", "zh"),
    ("地下室", "zh"),
    ("哪个房子的地下室漏水了？", "zh"),
    ("costco", "zh"),
    ("見晴らし", "ja"),
    ("駅", "ja"),
    ("ベランダ", "ja"),
    ("ﾗﾝ", "ja"),
    ("창문", "ko"),
    ("창문은", "ko"),
    (unicodedata.normalize("NFD", "주방"), "ko"),
    ("HOA", "ko"),
]


async def find(brain, text, *, is_unfinished=False, **options):
    return await search.pages(brain, terms.parse(text, is_unfinished=is_unfinished), **options)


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
    assert (await find(mind.brain, text))[0].path == f"wiki/a/{page}.md"


async def test_text_that_matches_nothing_is_not_an_error(mind):
    await mind.write(PAGES | {"wiki/a/zh.md": UNSPACED["zh"]})
    for text in ("", "*", '"', "\x00", "\ud800", "^ - + :", "zzz " * 5000, "%", "_", "[屋]", "。"):
        assert await find(mind.brain, text) == []


async def test_a_page_with_every_word_does_not_hide_a_better_one_that_lacks_one(mind):
    passing = "Minutes. " + "The board met and adjourned. " * 60 + "A well, a ditch, a repair."
    await mind.write(
        PAGES | {"wiki/a/minutes.md": passing, "wiki/a/ditch.md": "# Ditch repair\n\nDone in May."}
    )
    hits = await find(mind.brain, "well ditch repair")
    assert [(hit.path, hit.exact) for hit in hits[:2]] == [
        ("wiki/a/ditch.md", False),
        ("wiki/a/minutes.md", True),
    ]


async def test_search_follows_edits_and_completes_the_last_word(mind):
    await mind.write(PAGES | {"wiki/a/zh.md": "地下室漏水"})
    await mind.write({"wiki/a/host.md": "# Host\n\nThe **boiler** is [[wiki/a/ratio|mixed]]."})
    await mind.write({"wiki/a/zh.md": "Dry now.", "wiki/a/dont.md": "花园很大"})
    assert await find(mind.brain, "pump 漏水") == []
    assert [hit.path for hit in await find(mind.brain, "花园")] == ["wiki/a/dont.md"]
    (hit,) = await find(mind.brain, "boil", is_unfinished=True)
    assert hit.snippet == "The boiler is mixed."


@pytest.mark.parametrize(
    ("claim", "word"), [("The bridge closes.", "bridge"), ("大桥关闭", "关闭")]
)
async def test_a_retired_claim_is_found_but_kept_from_a_model(mind, claim, word):
    draft = mind.draft()
    retired.keep(draft, "wiki/a/host.md", f"- {claim} [^1]", "the date moved")
    await mind.committer.commit(draft)
    (hit,) = await find(mind.brain, word)
    assert (hit.retired, hit.snippet) == (True, f"Retired: {claim}")
    assert await find(mind.brain, word, history=False) == []


@pytest.mark.parametrize("where", ["file", "server"])
async def test_a_word_is_found_inside_cjk_text_that_format_1_stored(where, request, tmp_path):
    address = request.getfixturevalue("sqld").new() if where == "server" else tmp_path / "b.db"
    db = connect(str(address), create=True)
    await migrate(db, [step for step in schema.MIGRATIONS if step.format == 1])
    sql = "INSERT INTO files(path, title, shelf, content) VALUES (?1, ?1, 'notes/', ?2)"
    await db.batch([(sql, page) for page in UNSPACED.items()])
    said = [Event(name, "2026-06-01", "say", "buyer", text) for name, text in UNSPACED.items()]
    await db.batch(list(events.statements(said)))

    brain = await Brain.open(db)
    for text, name in INSIDE:
        assert [hit.path for hit in await find(brain, text)] == [name], text
        held = await matching.strengths(brain, matching.EVENTS, terms.parse(text))
        assert set().union(*held) == {list(UNSPACED).index(name) + 1}, text
    await db.close()


async def test_cjk_pages_rank_by_the_whole_word_and_the_title_and_show_the_place(mind):
    await mind.write(
        {
            "wiki/a/part.md": "地下铁很近",
            "wiki/a/long.md": "阳光很好" * 200 + "地下室漏水" + "阳光很好" * 200,
            unicodedata.normalize("NFD", "wiki/a/지하실메모.md"): "Dry.",
            "wiki/a/title.md": "# 地下室维修\n\nIn May.",
        }
    )
    hits = await find(mind.brain, "地下室")
    assert [hit.path[7:-3] for hit in hits] == ["title", "long", "part"]
    assert "地下室漏水" in hits[1].snippet
    assert len(await find(mind.brain, "지하실")) == 1


async def test_a_brain_with_no_cjk_reads_no_page_to_find_that_out(mind):
    for where in (matching.PAGES, matching.EVENTS, matching.RETIRED):
        sql = f"EXPLAIN QUERY PLAN SELECT id FROM {where.table} WHERE {where.is_unspaced}"
        (step,) = await mind.brain.db.query(f"{sql} ORDER BY id DESC")
        assert f"{where.table}_unspaced" in step["detail"]
