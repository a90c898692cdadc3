"""Each tool, and `ask` and the market read, which use them or the loop."""

import re

import pytest

from agents.fleet.actions import wiki
from agents.runtime.tools import grep
from brain.serialize import to_json
from brain.wiki import claims
from tests.fakes import claude as fake
from tests.fakes.claude import call, results, say
from tests.fakes.nights import THEME, add, log, night, play, prompt_of, prose

OLD = "wiki/theme/old.md"
NEW = "wiki/theme/new.md"
OTHER = "wiki/theme/other.md"


@pytest.fixture
async def market(world):
    await world.market(sold=0, for_sale=0)
    return world


def write(path, text):
    return "write", {"path": path, "text": text}


def merge(source, target):
    return "merge", {"source": source, "target": target}


async def test_a_bad_call_is_an_error_that_says_what_to_mend_and_changes_nothing(market, claude):
    (id,) = await log(market, "A story.")
    cases = [
        (("delete", {"path": THEME}), "Call one of these"),
        (("read", {}), "path: Missing"),
        (("read", {"path": 3}), "valid string"),
        (("read", {"path": THEME, "colour": "red"}), "colour"),
        (("read", {"path": THEME, "offset": -1}), "offset"),
        (("read", {"path": "nowhere\x00"}), "no page"),
        (("read_events", {"ids": [10**30]}), "ids.0"),
        (("grep", {"pattern": "("}), "cannot be used"),
        (("grep", {"pattern": "(?x)a{ 99999999 }"}), "too large"),
        (("grep", {"pattern": "(?R)"}), "cannot be used"),
        (("grep", {"pattern": "(?V0)(?V1)"}), "cannot be used"),
        (write("wiki/theme/Not Lower.md", ""), "lower-case"),
        (write("/etc/passwd", ""), "not a page path"),
        (write(NEW, "x" * 20_001), "at most"),
        (("edit", {"path": THEME, "old": "absent", "new": ""}), "occurs 0 times"),
        (("edit", {"path": THEME, "old": "What is shifting", "new": ""}), "occurs 0 times"),
        (add(""), "nothing to do"),
        *(
            (add(f"- {text} [^{id}]"), "no HTML")
            for text in ("<b>", "\\\\<b>", "[a](b)", "`a`", "http://a", "%%a%%")
        ),
        (("retire", {"path": THEME, "claim": "absent", "reason": "r"}), "0 claims"),
        (merge(THEME, NEW), "Code renders facts"),
        (merge("nowhere", NEW), "no page"),
    ]
    told = await play(market, claude, *(use for use, _ in cases))
    for (use, why), text in zip(cases, told, strict=True):
        assert text[0] == "!" and why in text, (use, text)
    assert await market.sql(
        "m", "SELECT tbl FROM changes JOIN commits ON id = commit_id WHERE author = 'model'"
    ) == [{"tbl": "state"}]


async def test_following_the_hints_pages_through_everything_once(market, claude):
    ids = await log(market, *(f"Story {n} " + "long " * 40 for n in range(70)), type="sold")
    lines = [f"Line {n} <a> " + "wide " * 60 for n in range(120)]
    await wiki.edit(
        market.caller, "m", f"wiki/theme/{'x' * 60}.md", "# Long\n\n" + "\n".join(lines)
    )
    queue = [
        ("read", {"path": "x" * 60}),
        ("grep", {"pattern": "^line"}),
        ("read_events", {"after": ids[0] - 1}),
    ]
    read = dict.fromkeys((name for name, _ in queue), "")

    def follow(body):
        for result in results(body):
            name, arguments = queue.pop(0)
            read[name] += re.sub(
                r"^<page.*\n|\n</page>.*", "", result["content"].partition("\n(More")[0]
            )
            if more := re.search(r"call again with (\w+)=(\d+)\.\)$", result["content"]):
                queue.insert(0, (name, arguments | {more[1]: int(more[2])}))
        return call(queue[0][0], **queue[0][1]) if queue else say("Done.")

    claude.respond = follow
    await log(market, "Tonight.")
    await market.beat("m", "dream")
    for name in ("read", "grep"):
        assert re.findall(r"Line (\d+)", read[name]) == [str(n) for n in range(120)]
    assert re.findall(r"Story (\d+)", read["read_events"]) == [str(n) for n in range(70)]


async def test_reading_sees_the_draft_and_text_copied_from_a_quote_matches(market, claude):
    (id,) = await log(market, "The sign says <closed> until $449,900 is found, R&lt;D.")
    told = await play(
        market,
        claude,
        write(NEW, f'- It says "\\&lt;closed\\> until $449,900 is found, R&amp;lt;D". [^{id}]'),
        (
            "edit",
            {"path": NEW, "old": 'It says "\\&lt;closed', "new": 'The sign says "\\&lt;closed'},
        ),
        ("grep", {"pattern": r"\$449,900"}),
        ("glob", {"pattern": "wiki/theme/n*"}),
        ("read", {"path": "[[new|New]]"}),
        ("read_events", {"text": "sign"}),
        ("search", {"text": "where is supply heading?"}),
    )
    assert not [text for text in told if text[0] == "!"]
    assert (
        all(NEW in text for text in told[:5])
        and "&lt;closed> until" in told[5]
        and "supply-traj" in told[6]
    )
    assert (
        await prose(market, NEW)
        == f'- The sign says "\\<closed\\> until $449,900 is found, R&lt;D". [^{id}]'
    )


async def test_a_grep_that_would_never_finish_is_stopped(market, claude, monkeypatch):
    monkeypatch.setattr(grep, "LINE_SECONDS", 0.05)
    await wiki.edit(market.caller, "m", NEW, "a" * 200 + "!")
    (told,) = await night(market, claude, ("grep", {"pattern": "(a|aa)+$"}))
    assert told.startswith("!That took too long")


async def test_a_rename_and_a_merge_lose_no_claim_and_leave_no_dead_link(market, claude):
    a, b, c = await log(market, "The ditch runs dry.", "The well is deep.", "The pond froze.")
    ditch = f"- The ditch runs dry. [^{a}]"
    well = f"- The well is deep. [^{b}]"
    pond = f"- The pond froze. [^{c}]"
    again = f"- The well is deep! [^{b}]"
    await play(
        market,
        claude,
        write(OLD, f"{ditch}\n{well}\n{pond}"),
        write(OTHER, f"{ditch}\n{again}"),
        add(f"- The [[old#top|ditch]] runs dry. [^{a}]"),
    )
    await wiki.edit(
        market.caller, "m", "wiki/theme/pinned.md", "---\npinned: true\n---\nSee [[old]]."
    )
    assert await night(market, claude, merge(OLD, NEW)) == [f"Moved to {NEW}; relinked 1 page."]
    assert "[[wiki/theme/new#top|ditch]]" in await prose(market) and not await market.lint_errors(
        "m"
    )
    told = await night(
        market,
        claude,
        merge(NEW, OTHER),
        ("edit", {"path": OTHER, "old": f"\n{again}", "new": ""}),
        ("retire", {"path": OTHER, "claim": "pond", "reason": "it thawed"}),
        add(ditch, OLD),
        merge(OTHER, OLD),
    )
    assert [text[0] == "!" for text in told] == [False, False, False, True, True], told
    assert claims.claims_in(await prose(market, OTHER)) == [ditch, well]
    assert [old.text for old in (await wiki.page_history(market.caller, "m", NEW)).retired] == [
        pond
    ]
    assert (await wiki.page(market.caller, "m", THEME)).links.count(
        OTHER
    ) == 1 and not await market.lint_errors("m")


async def test_ask_without_a_model_gives_passages_and_says_so(market):
    await wiki.edit(market.caller, "m", NEW, "# Bridges\n\nThe bridge closes in August.")
    found = to_json(await wiki.ask(market.caller, "m", "When does the bridge close?"))
    assert "No model answered" in found["answer"] and "closes in August" in found["answer"]
    assert (found["pages"][0], found["model"]) == (NEW, False)


async def test_ask_names_only_real_pages_writes_nothing_and_falls_back(market, claude):
    await wiki.edit(market.caller, "m", NEW, "# Bridges\n\nThe bridge closes in August.")
    before = await market.files("m")
    claude.script(
        fake.calls(
            write(NEW, ""),
            ("answer", {"text": "x", "pages": ["no"]}),
            ("answer", {"text": " ", "pages": []}),
        ),
        call("answer", text="In August.", pages=["new", NEW]),
    )
    found = to_json(await wiki.ask(market.caller, "m", "When does the bridge close?"))
    assert found == {"answer": "In August.", "pages": [NEW], "model": True}
    assert "closes in August" in prompt_of(claude.requests[0])
    assert (
        all(result["is_error"] for result in results(claude.requests[1]))
        and await market.files("m") == before
    )
    claude.script(fake.status(401))
    found = to_json(await wiki.ask(market.caller, "m", "When does the bridge close?"))
    assert not found["model"] and "401" in found["answer"] and "closes in August" in found["answer"]


async def test_the_model_reads_the_market_once_and_only_with_its_numbers(world, claude):
    await world.market(sold=0, for_sale=7)
    claude.script(*[say("Prices will rise 19%.")] * 2, say("Only 7 homes are for sale."))
    assert "was withheld" in (await world.beat("m", "metrics")).summary
    assert "19%" not in await world.page("m", "market-read")
    for _ in range(2):
        await world.beat("m", "metrics")
    assert (
        "as a model reads it\n\nOnly 7 homes" in await world.page("m", "market-read")
        and len(claude.requests) == 3
    )
