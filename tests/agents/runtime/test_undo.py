"""Diff, undo, page history and an operator's edits."""

import asyncio

import pytest

from agents.errors import BadInput
from agents.fleet.actions import mind, wiki
from tests.fakes import exports
from tests.fakes.claude import calls
from tests.fakes.nights import THEME, add, last_dream, log, night, play, prompt_of, prose, shown
from tests.harness import homezero

NEW = "wiki/theme/new.md"
BRIDGE = "- The bridge closes. [^1]"
MILL = "- The mill reopens. [^2]"


@pytest.fixture
async def market(world):
    await world.market(sold=0, for_sale=0)
    assert await log(world, "The bridge closes.", "The mill reopens.") == [1, 2]
    return world


async def change(world, old, new, path=THEME):
    return await wiki.edit(world.caller, "m", path, (await world.page("m", path)).replace(old, new))


async def test_undo_goes_back_to_a_commit_and_restores_the_same_bytes(market, claude):
    before = await market.files("m"), await mind.yearnings(market.caller, "m")
    await play(market, claude, add(BRIDGE))
    first = await last_dream(market)
    await night(market, claude, ("write", {"path": NEW, "text": MILL}), add("See also [[new]]"))
    second = await last_dream(market)
    (diff,) = await mind.diff(market.caller, "m", first.commit, [THEME])
    assert f"+{BRIDGE}" in diff.unified and "See also" not in diff.unified
    assert (await mind.undo(market.caller, "m", first.commit)).undone == [
        second.commit,
        first.commit,
    ]
    assert (await market.files("m"), await mind.yearnings(market.caller, "m")) == before
    assert all(dream.undone for dream in await mind.dreams(market.caller, "m"))
    for commit in (None, first.commit):
        with pytest.raises(BadInput, match="no dream"):
            await mind.undo(market.caller, "m", commit)


async def test_the_reason_for_an_undo_reaches_the_next_dream_with_the_same_events(market, claude):
    market.configure("[model]\nevents_per_pass = 1")
    await play(market, claude, add(BRIDGE))
    await market.beat("m", "dream")  # it finds nothing, and so is not "the last dream"
    await mind.undo(market.caller, "m", reason="That bridge is in another county")
    claude.requests.clear()
    await market.beat("m", "dream")
    assert shown(claude.requests[0])[0] == 1 and "in another county" in prompt_of(
        claude.requests[0]
    )


async def test_undo_keeps_what_later_runs_did(market, claude):
    await market.load(exports.for_sale(1))
    home = (await wiki.pages(market.caller, "m", "wiki/listing/*"))[0].path
    await play(market, claude, add(BRIDGE), add(MILL, home), ("write", {"path": NEW, "text": MILL}))
    market.later(days=1)
    await market.load([exports.for_sale(1)[0] | {"price": 123_400}])
    await change(market, BRIDGE, f"{BRIDGE}\nMine,\u2028whole. See [[new]].")
    await mind.undo(market.caller, "m")
    assert "$123,400" in await market.page("m", home) and await prose(market, home) == ""
    assert await prose(market) == "Mine,\u2028whole. See [[new]]."
    assert await prose(market, NEW) == "" and not await market.lint_errors("m")


async def test_undo_removes_a_new_page_that_only_older_links_could_mean(market, claude):
    await wiki.edit(
        market.caller, "m", "wiki/theme/mine.md", "See [[seasonality]], and one day [[new]]."
    )
    before = await market.files("m")
    await play(
        market,
        claude,
        *(("write", {"path": path, "text": MILL}) for path in (NEW, "wiki/x/seasonality.md")),
    )
    await mind.undo(market.caller, "m")
    assert await market.files("m") == before


async def test_undo_refuses_naming_the_page_where_it_cannot_keep_a_later_edit(market, claude):
    await play(market, claude, add(BRIDGE))
    await change(market, "closes.", "closes for good.")
    before = await market.files("m")
    with pytest.raises(BadInput, match=THEME):
        await mind.undo(market.caller, "m")
    assert await market.files("m") == before and not (await last_dream(market)).undone


async def test_a_pages_history_names_each_author_and_keeps_what_an_operator_deleted(market, claude):
    await play(market, claude, add(BRIDGE))
    await change(market, BRIDGE, "")
    history = await wiki.page_history(market.caller, "m", THEME)
    assert [(r.beat, r.author) for r in history.revisions[:2]] == [
        ("edit", "operator"),
        ("dream", "model"),
    ]
    assert [(old.text, old.author) for old in history.retired] == [(BRIDGE, "operator")]


async def test_an_edit_that_collides_with_a_beat_keeps_both(market, claude):
    await play(market, claude, add(BRIDGE))
    opened = await market.page("m", THEME)
    await night(market, claude, add(MILL))
    saved = await wiki.edit(
        market.caller, "m", THEME, opened.replace("## Notes", "## Roads"), opened
    )
    assert saved.clean and await prose(market) == f"## Roads\n\n{BRIDGE}\n{MILL}"
    opened = await market.page("m", THEME)
    await night(
        market, claude, ("edit", {"path": THEME, "old": "reopens.", "new": "reopens soon."})
    )
    saved = await wiki.edit(
        market.caller, "m", THEME, opened.replace("reopens.", "reopens, I hear."), opened
    )
    assert (
        not saved.clean
        and "reopens soon" in await prose(market)
        and "I hear" in await prose(market)
    )


async def test_an_edit_to_what_code_writes_is_refused(market):
    with pytest.raises(BadInput, match="Code renders the facts"):
        await change(market, "Not answered yet", "Answered")
    with pytest.raises(BadInput, match="Code rebuilds"):
        await change(market, "Index", "Contents", "index.md")


async def test_the_command_line_dreams_through_the_sdk_and_takes_it_back(market, claude):
    before = await market.files("m")
    claude.script(calls(add(BRIDGE)))

    async def run(*words):
        return await asyncio.to_thread(homezero, market.fleet.root, *words)

    assert (await run("beat", "market/m", "dream"))[0]["outcome"] == "ok"
    assert BRIDGE in str(await run("diff", "m", (await last_dream(market)).commit))
    await run("undo", "m", "--reason", "wrong bridge")
    assert await market.files("m") == before
