"""A dry run: the files are really stored, in a scratch copy of the market's tables."""

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from agents.fleet.fleet import Fleet
from agents.fleet.storage import copying
from agents.market import fetching, hygiene, tables
from agents.market.intake import storing
from agents.market.intake.delivery import Delivery
from agents.market.intake.storing import Receipt
from agents.market.intake.workspace import Workspace
from agents.runtime.agent import Agent
from brain.brain import Brain
from brain.commits import Committer
from brain.db.local import LocalDatabase

# Pages and prices bear on no count, so they are left behind.
_COPIED = (
    *(tables.IMPORTS, tables.OBSERVATIONS, tables.RECORDS, tables.INHERITED),
    *(tables.HOMES, tables.LISTINGS, tables.SALES, tables.NEIGHBORHOODS, tables.PARCELS),
)


def workspace(fleet: Fleet, agent: Agent, brain: Brain) -> Workspace:
    """Make a workspace outside any run, in which to check or rehearse an import."""

    async def unseen(phase: str, detail: str, fraction: float | None) -> None:
        return None

    async def followed() -> set[str]:
        return await hygiene.followed(await fleet.board(), agent.id)

    simulated = bool(agent.settings.get("simulated"))
    return Workspace(brain, "", fleet.now(), simulated, fetching.zips(agent), unseen, followed)


async def rehearse(work: Workspace, deliveries: Sequence[Delivery]) -> list[Receipt]:
    """Say what would become of each delivery, or refuse it as the real import would."""
    with tempfile.TemporaryDirectory() as folder:
        db = LocalDatabase(str(Path(folder, "rehearsal.db")), create=True)
        try:
            copy = await Brain.open(db, tables.MIGRATIONS, create=True)
            await copying.copy(work.brain.db, db, [table.name for table in _COPIED])
            receipts = []
            for number, delivery in enumerate(deliveries):
                scratch = replace(work, brain=copy, run=f"rehearsal-{number}")
                committer = await Committer.begin(copy, scratch.run, "import", token=1)
                receipts.append(Receipt())
                async for draft in storing.store(scratch, delivery, receipts[-1]):
                    await committer.commit(draft)
            return receipts
        finally:
            await db.close()
