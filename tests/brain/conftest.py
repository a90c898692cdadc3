from dataclasses import dataclass
from datetime import date

import pytest

from brain.brain import Brain
from brain.commits import Committer
from brain.db import connect
from brain.draft import Draft
from brain.wiki import index, lint

AT = "2026-06-01T12:00:00+00:00"


@dataclass
class Mind:
    """A bare brain, with one run that holds it."""

    brain: Brain
    committer: Committer

    def draft(self):
        return Draft(self.brain, "run", AT)

    async def write(self, pages):
        draft = self.draft()
        for path, content in pages.items():
            draft.write(path, content)
        return await self.committer.commit(draft)

    async def reindex(self, tallies=()):
        draft = self.draft()
        await index.rebuild(draft, "Index", tallies)
        return await self.committer.commit(draft)

    async def lint(self):
        return await lint.everything(self.brain, date(2026, 6, 1))


@pytest.fixture
async def mind(tmp_path):
    db = connect(str(tmp_path / "brain.db"), create=True)
    brain = await Brain.open(db, create=True)
    yield Mind(brain, await Committer.begin(brain, "run", "test", 1))
    await db.close()
