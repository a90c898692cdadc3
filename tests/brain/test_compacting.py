from pathlib import Path

from brain import compacting
from brain.brain import Brain
from brain.commits import Committer
from brain.db.local import LocalDatabase
from brain.draft import Draft
from brain.wiki import search, terms


async def test_a_brain_that_has_grown_gives_back_what_shrunken_pages_left(tmp_path, monkeypatch):
    monkeypatch.setattr(compacting, "SMALLEST_BYTES", 0)
    db = LocalDatabase(str(tmp_path / "brain.db"), create=True)
    brain = await Brain.open(db, create=True)
    committer = await Committer.begin(brain, "run", "edit", 1)

    async def commit(text=None):
        draft = Draft(brain, "run", "2026-06-01")
        if text is None:
            await compacting.compact(draft)
        else:
            for number in range(200):
                draft.write(f"wiki/{number}.md", f"# Page {number}\n\n{text}")
        await committer.commit(draft)
        await db.write("PRAGMA wal_checkpoint(TRUNCATE)")
        return Path(db.address).stat().st_size

    await commit()
    await commit("long " * 600)
    sparse = await commit("short " * 250)
    assert await commit() < 0.8 * sparse
    assert len(await search.pages(brain, terms.parse("short"), 5)) == 5
    await db.close()
