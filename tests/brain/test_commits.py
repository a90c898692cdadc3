import pytest

from brain import events, history, outbox
from brain.brain import Brain
from brain.commits import Committer, expire
from brain.db.migrate import Migration, NewerFormat, migrate
from brain.db.protocol import DatabaseError, Superseded
from brain.db.tables import Table
from brain.events import Event
from brain.wiki import files
from brain.wiki.page import BadPage

SAID = Event("k1", "2026-05-20T08:00:00+00:00", "say", "buyer", "We need a barn.")


async def test_a_draft_is_seen_only_by_itself_until_it_is_committed(mind):
    draft = mind.draft()
    draft.write("wiki/a/one.md", "One\n")
    assert (await draft.read("wiki/a/one.md"), await files.read(mind.brain, "wiki/a/one.md")) == (
        "One\n",
        None,
    )
    await mind.committer.commit(draft)
    assert await files.read(mind.brain, "wiki/a/one.md") == "One\n"


async def test_unchanged_data_writes_nothing(mind):
    assert await mind.write({"wiki/a/one.md": "One\n"})
    assert not await mind.write({"wiki/a/one.md": "One\n"})
    assert len(await mind.brain.db.query("SELECT * FROM commits")) == 1


async def test_a_commit_lands_whole_or_not_at_all(mind):
    draft = mind.draft()
    draft.write("wiki/a/one.md", "One\n")
    draft.put(Table("state", ("key", "value")), {"key": "k", "value": None})
    with pytest.raises(DatabaseError, match="NOT NULL"):
        await mind.committer.commit(draft)
    assert await files.matching(mind.brain) == []


async def test_a_run_that_lost_the_token_can_neither_commit_nor_take_it_back(mind):
    await mind.brain.take(2)
    with pytest.raises(Superseded):
        await mind.write({"wiki/a/one.md": "One\n"})
    with pytest.raises(Superseded):
        await Committer.begin(mind.brain, "run", "test", 1)
    assert await files.matching(mind.brain) == []


async def test_a_run_that_is_taken_over_resumes_from_its_last_commit(mind):
    draft = mind.draft()
    draft.write("wiki/a/one.md", "One\n")
    draft.resume = {"row": 7}
    await mind.committer.commit(draft)
    again = await Committer.begin(mind.brain, "run", "test", 2)
    assert (again.part, again.resume) == (1, {"row": 7})
    assert (await Committer.begin(mind.brain, "another", "test", 3)).resume is None


async def test_before_images_give_a_page_its_history_until_they_expire(mind):
    for text in ("One\n", "Two\n"):
        await mind.write({"wiki/a/one.md": text})
    found = await history.revisions(mind.brain, "wiki/a/one.md", "Two\n")
    assert [(r.diff.before, r.diff.after) for r in found] == [("One\n", "Two\n"), (None, "One\n")]
    await events.append(mind.brain, [SAID])
    await expire(mind.brain, 1, "2026-09-01")
    assert await history.revisions(mind.brain, "wiki/a/one.md", "Two\n") == []
    assert await files.read(mind.brain, "wiki/a/one.md") == "Two\n"
    assert len(await events.after(mind.brain, 0)) == 1


@pytest.mark.parametrize("sql", ["UPDATE events SET text = 'x'", "DELETE FROM events"])
async def test_a_write_to_an_event_is_an_error(mind, sql):
    await events.append(mind.brain, [SAID])
    with pytest.raises(DatabaseError, match="append-only"):
        await mind.brain.db.query(sql)


async def test_an_event_with_a_known_key_counts_once(mind):
    assert await events.append(mind.brain, [SAID, SAID]) == 1
    assert await events.append(mind.brain, [SAID]) == 0
    assert [event.id for event in await events.after(mind.brain, 0)] == [1]


async def test_code_dates_a_citation_by_its_event(mind):
    await events.append(mind.brain, [SAID])
    await mind.write({"wiki/a/one.md": "- Needs a barn. [^1]\n"})
    assert (await files.read(mind.brain, "wiki/a/one.md")).endswith(
        "[^1]: 2026-05-20 · say · buyer\n"
    )


async def test_a_key_that_is_queued_again_during_its_delivery_stays_in_the_outbox(mind):
    async def queue():
        draft = mind.draft()
        draft.publish("card", "h1")
        await mind.committer.commit(draft)

    await queue()
    delivering = await outbox.pending(mind.brain)
    await queue()
    await outbox.clear(mind.brain, delivering)
    assert [item.version for item in await outbox.pending(mind.brain)] == [2]


@pytest.mark.parametrize(
    "path", ["../x.md", "/etc/x.md", "wiki/../x.md", "wiki/x", "a\\b.md", ".git/x.md", "a//b.md"]
)
async def test_a_page_path_cannot_leave_its_folder(mind, path):
    with pytest.raises(BadPage):
        mind.draft().write(path, "text")


async def test_migrations_apply_once_and_a_newer_format_is_refused(mind):
    steps = [Migration("extra", ["CREATE TABLE extra(a)"])]
    await migrate(mind.brain.db, steps)
    await migrate(mind.brain.db, steps)
    await mind.brain.db.query("INSERT INTO migrations VALUES ('from-the-future', 99)")
    with pytest.raises(NewerFormat, match="newer version"):
        await Brain.open(mind.brain.db)
