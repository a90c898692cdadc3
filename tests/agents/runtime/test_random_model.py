"""Whatever a model does, the wiki stays whole. RANDOM_MODEL_SEEDS=100 tries more seeds."""

import os
import random

import pytest

from agents.fleet.actions import mind, wiki
from agents.runtime.guard.lines import shape
from brain.wiki import claims
from brain.wiki.page import Page, is_derived
from tests.fakes import claude as fake
from tests.fakes import exports
from tests.fakes.nights import log

FACTS = [
    "The ditch runs dry in 3 weeks.",
    'It is "a shared well".',
    "The roof is new.",
    "No more than $450k.",
]
NEW = [
    *(f"wiki/theme/{name}.md" for name in ("ash", "elm", "oak", "lot")),
    "wiki/misc/ash.md",
    "wiki/hub/oak.md",
]
JUNK = [
    "",
    "## Notes",
    "# Top",
    "---",
    "```",
    "[^1]: 2020-01-01 · x",
    "<!-- /facts -->",
    "[[nowhere]]",
    "\x00\u2028",
]
TABLES = ("yearnings", "moves", "retired", "state", "skill_params")


def random_use(dice, files, events):
    """Mostly calls that could pass, since a model that is always refused proves little."""
    wordy = [
        path
        for path, text in files.items()
        if path.startswith("wiki/") and "[^" in Page.parse(text).prose
    ]
    path, other = (
        dice.choice(dice.choice([list(files), NEW, wordy or NEW, wordy or NEW])) for _ in range(2)
    )
    lines = Page.parse(files.get(path, "")).prose.split("\n")
    old = dice.choice(lines)
    event = dice.choice(events)
    fact = claims.claim(event.text[:60], [event.id])
    link = f"[[{dice.choice([other, other.split('/')[-1]])}|there]]"
    new = dice.choice(
        [fact, fact, fact.replace("- ", f"- {link} ", 1), f"See also {link}", dice.choice(JUNK)]
    )
    kept = dice.sample(lines, dice.choice([0, len(lines) - 1, len(lines), len(lines)]))
    key = dice.choice(["timeline", "seasonality", "pets", "boats"])
    confidence = dice.choice([0, 0.1, 0.4, 1])
    name, arguments = dice.choice(
        [
            *[("edit", {"path": path, "old": "", "new": new})] * 3,
            *[("write", {"path": path, "text": "\n".join([*kept, new])})] * 2,
            (
                "write",
                {"path": path, "text": f"<!-- facts:home -->\nFORGED\n<!-- /facts -->\n{new}"},
            ),
            (
                "edit",
                {"path": path, "old": old, "new": dice.choice([new, "", f"{old} {fact[2:]}"])},
            ),
            ("edit", {"path": path, "old": old, "new": old.replace("[[", "[[gone/")}),
            ("edit", {"path": path, "old": files.get(path, "")[-40:], "new": "FORGED"}),
            *[("merge", {"source": path, "target": other})] * 2,
            (
                "retire",
                {"path": path, "claim": old[:300], "reason": "why not", "because": event.id},
            ),
            (
                "brain_write",
                {
                    "key": key,
                    "prompt": "?",
                    "reason": "r",
                    "evidence": [event.id],
                    "confidence": confidence,
                },
            ),
            (
                "change_search",
                {"must": [f"ask<={dice.choice([450_000, 0, 1])}"], "event": event.id},
            ),
            ("grep", {"pattern": new, "glob": path}),
            ("read", {"path": path}),
        ]
    )
    if dice.random() < 0.05:
        arguments = arguments | {
            dice.choice(list(arguments)): dice.choice([None, -1, [], {}, *JUNK])
        }
    return name, arguments


def cited(files):
    pages = (Page.parse(text) for path, text in files.items() if path.startswith("wiki/"))
    return {shape(line) for page in pages for line in claims.claims_in(page.prose)}


async def snapshot(world, agent):
    rows = [await world.sql(agent, f"SELECT * FROM {table} ORDER BY 1, 2") for table in TABLES]
    stamps = ("last_touched", "updated_at")
    return await world.files(agent), [
        [{k: v for k, v in r.items() if k not in stamps} for r in t] for t in rows
    ]


@pytest.mark.parametrize("seed", range(int(os.environ.get("RANDOM_MODEL_SEEDS", "2"))))
@pytest.mark.parametrize("agent", ["m", "a"])
async def test_random_calls_lose_no_claim_break_no_link_and_can_be_undone(
    world, claude, agent, seed
):
    dice = random.Random(f"{agent}{seed}")
    landed = 0
    await world.market(sold=0, for_sale=0)
    await world.load([home | {"description": dice.choice(FACTS)} for home in exports.for_sale(3)])
    if agent == "a":
        await world.advisor(budget=900_000)
    await wiki.edit(world.caller, agent, "wiki/theme/mine.md", "# Mine\n\nAn operator wrote this.")
    await wiki.edit(
        world.caller, agent, "wiki/theme/pinned.md", "---\npinned: true\n---\nSee [[mine]]."
    )
    for night in range(3):
        world.later(days=1)
        if agent == "a":
            await world.send("a", "say", text=dice.choice(FACTS))
            await world.send(
                "a", dice.choice(["up", "down"]), f"h{dice.randint(1, 3)}", text=dice.choice(FACTS)
            )
            await world.beat("a", "react")
        else:
            await log(world, *dice.sample(FACTS, 2))
        before = await snapshot(world, agent)
        events = await mind.events(world.caller, agent)
        turns = [
            fake.calls(*(random_use(dice, before[0], events) for _ in range(25))) for _ in range(2)
        ]
        claude.script(
            *turns,
            dice.choice(
                [fake.say("Done.")] * 9 + [fake.stop("max_tokens") if night else fake.say("Done.")]
            ),
        )
        await world.beat(agent, "dream")

        after = await world.files(agent)
        history = {shape(row["text"]) for row in await world.sql(agent, "SELECT text FROM retired")}
        assert cited(before[0]) <= cited(after) | history and all(
            map(is_derived, before[0].keys() - after.keys())
        )
        assert not await world.lint_errors(agent) and not claude.refused
        assert any("An operator wrote this." in text for text in after.values())
        assert after["wiki/theme/pinned.md"] == before[0]["wiki/theme/pinned.md"]
        assert (await mind.events(world.caller, agent))[: len(events)] == events
        for revision in await models_revisions(world, agent):
            was, now = (
                Page.parse(text or "") for text in (revision.diff.before, revision.diff.after)
            )
            assert revision.diff.path.startswith("wiki/") and not is_derived(revision.diff.path)
            # Code renders these two, when the model merges a page or sets a limit.
            assert {**was.facts, "moved": "", "limits": ""} == {
                **now.facts,
                "moved": "",
                "limits": "",
            }
            assert "FORGED" not in str(now.facts)
            landed += 1
        if dice.random() < 0.5 and (await mind.dreams(world.caller, agent))[0].counts:
            await mind.undo(world.caller, agent)
            files, rows = await snapshot(world, agent)
            assert set(files.items()) ^ set(before[0].items()) == set() and rows == before[1]
    assert landed


async def models_revisions(world, agent):
    run = (await mind.dreams(world.caller, agent))[0].run
    sql = "SELECT key FROM changes JOIN commits ON id = commit_id WHERE run = ? AND author = 'model' AND tbl = 'files'"
    histories = [
        await wiki.page_history(world.caller, agent, row["key"])
        for row in await world.sql(agent, sql, (run,))
    ]
    return [
        r for history in histories for r in history.revisions if (r.run, r.author) == (run, "model")
    ]
