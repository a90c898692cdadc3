import random

from brain import events
from brain.events import Event
from brain.wiki import files, index, links, lint
from brain.wiki.files import FILES
from brain.wiki.merge import merge_into
from brain.wiki.page import Page


def errors(problems):
    return [problem for problem in problems if problem.kind in lint.ERRORS]


async def test_at_20000_pages_the_index_fits_and_the_newest_correction_is_reachable(mind):
    await mind.write(
        {
            f"wiki/listing/h{n}.md": f"---\ngroup: Area {n % 3}\n---\n# Home {n}\n"
            for n in range(20_100)
        }
    )
    await mind.write(
        {f"wiki/type{n}/p{m}.md": f"# Page {m}\n" for n in range(130) for m in range(8)}
    )
    await mind.reindex()
    await mind.write({"wiki/listing/correction.md": "# The newest correction\n"})
    await mind.reindex([f"tally {n}" for n in range(50)])
    hubs = await mind.brain.db.query("SELECT path, content FROM files WHERE shelf IS NULL")
    assert max(hub["content"].count("\n") for hub in hubs) <= 200
    assert (await files.read(mind.brain, "index.md")).endswith("- tally 1\n- tally 0\n")
    assert errors(await mind.lint()) == []


async def test_hubs_kept_up_step_by_step_are_those_built_at_once(mind, monkeypatch):
    monkeypatch.setattr(index, "HUB_SIZE", 4)
    monkeypatch.setattr(index, "PAGES_PER_QUERY", 7)
    dice = random.Random(1)
    for _ in range(25):
        draft = mind.draft()
        for number in dice.sample(range(90), 8):
            page = Page.new(
                f"Home {dice.randrange(3)}", "listing", dice.choice(["stub", "stub", "archived"])
            )
            draft.write(
                f"wiki/listing/h{number}.md", page.set(group=dice.choice(["A", "B b", None]))
            )
        draft.drop(FILES, f"wiki/listing/h{dice.randrange(90)}.md")
        await mind.committer.commit(draft)
        await mind.reindex()
        assert errors(await mind.lint()) == []
    await mind.brain.db.query("UPDATE shelves SET stale_from = 0")
    draft = mind.draft()
    await index.rebuild(draft, "Index", ())
    assert await draft.changes(FILES) == []


async def test_rename_and_merge_leave_no_dead_link(mind):
    await mind.write(
        {
            "wiki/theme/water.md": "# Water\n\nDitches.",
            "wiki/theme/irrigation.md": "# Irrigation\n\nShares. See [[water]].",
            "wiki/home/a.md": "# A\n\nSee [[Water#Ditches|wet]] and [[wiki/theme/irrigation]].",
        }
    )
    await mind.reindex()
    for source, target in (("water", "water-rights"), ("irrigation", "water-rights")):
        draft = mind.draft()
        await merge_into(draft, f"wiki/theme/{source}.md", f"wiki/theme/{target}.md")
        await mind.committer.commit(draft)
        await mind.reindex()
    assert links.targets(await files.read(mind.brain, "wiki/home/a.md")) == [
        "wiki/theme/water-rights"
    ]
    merged = await files.read(mind.brain, "wiki/theme/water-rights.md")
    assert "Ditches." in merged and "Shares." in merged
    assert errors(await mind.lint()) == []


async def test_aliases_anchors_and_non_ascii_names_resolve_and_give_backlinks(mind):
    # The link spells ñ as two code points, as macOS does.
    await mind.write(
        {
            "wiki/area/cañon.md": "# Cañon\n",
            "wiki/home/a.md": "[[Can\u0303on#Wells|here]] `[[code]]`",
        }
    )
    await mind.reindex()
    assert errors(await mind.lint()) == []
    assert (await files.backlinks(mind.brain, "wiki/area/cañon.md"))[0].path == "wiki/home/a.md"


async def test_lint_finds_each_kind_of_problem(mind):
    await events.append(mind.brain, [Event("k", "2026-01-01T00:00:00+00:00", "say", "buyer", "x")])
    await mind.write(
        {
            "wiki/a/broken.md": "[[nowhere]]",
            "wiki/a/orphan.md": "Alone.",
            "wiki/a/twice.md": "- Wants a big garden. [^1]\n- Wants big gardens. [^1]\n[[broken]]",
            "wiki/a/uncited.md": "- A bare assertion.\n[[broken]]",
            "wiki/a/dangling.md": "- Cites nothing real. [^99]\n[[broken]]",
            "wiki/a/long.md": "word " * 3000 + "[[broken]]",
            "wiki/a/old.md": "- Old news. [^1]\n[[broken]]",
            "wiki/a/split.md": Page()
            .with_facts(conflicts="- On size: a says 1; b says 2 [[broken]]")
            .render(),
        }
    )
    await mind.brain.db.query("UPDATE files SET updated_at = '2025-01-01' WHERE name = 'old'")
    await mind.reindex()
    await mind.write({"wiki/a/unlisted.md": "Written since the index was built."})
    assert {(problem.kind, problem.path[7:-3]) for problem in await mind.lint()} == {
        ("broken_link", "broken"),
        ("unreachable", "unlisted"),
        ("orphan", "orphan"),
        ("duplicate", "twice"),
        ("uncited", "uncited"),
        ("uncited", "dangling"),
        ("oversized", "long"),
        ("stale", "old"),
        ("disagreement", "split"),
    }


async def test_repair_mends_a_misspelt_link_and_reports_the_rest(mind):
    await mind.write(
        {
            "wiki/theme/water-rights.md": "# W\n",
            "wiki/home/a.md": "[[Water Rights|wet]] [[nowhere]]",
        }
    )
    await mind.reindex()
    draft = mind.draft()
    left = await lint.repair(draft, errors(await mind.lint()))
    assert await draft.read("wiki/home/a.md") == "[[wiki/theme/water-rights|wet]] [[nowhere]]\n"
    assert [problem.detail for problem in left] == ["nowhere"]
