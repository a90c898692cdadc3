"""A market's sources: how each is doing, and the homes that wait to be looked up."""

from textual.app import ComposeResult

from agents.fleet.status import Status
from agents.market import source_actions
from agents.market.source_actions import SourceState
from console.tui.admin.markets import of_each
from console.tui.commands import Group
from console.tui.state import ConsoleState
from console.tui.text import BAD, GOOD, MUTED, WARN, Part
from console.tui.views.view import View
from console.tui.widgets.columns import Column
from console.tui.widgets.table import Table

_Row = tuple[Status, SourceState]
_SIGNS = {
    "failing": ("✕", BAD),
    "blocked": ("✕", BAD),
    "needs a key": ("▲", WARN),
    "working": ("●", GOOD),
}


def _sign(row: _Row) -> Part:
    return _SIGNS.get(row[1].state, ("·", MUTED))


class Sources(View):
    TITLE = "Sources"
    ABOUT = "each source's state, with fetch now and retry now"
    GROUP = Group.ADMIN

    def __init__(self, state: ConsoleState) -> None:
        super().__init__(state)
        columns: list[Column[_Row]] = [
            Column("", lambda row: None, _sign),
            Column("MARKET", lambda row: None if self.agent else row[0].name, least=10),
            Column("SOURCE", lambda row: row[1].source),
            Column("TIER", lambda row: row[1].tier, right=True, rank=2),
            Column("STATE", lambda row: row[1].state),
            Column("CALLS", lambda row: row[1].calls, right=True, rank=1, descending=True),
            Column("SAYS", lambda row: row[1].last_error, least=20),
        ]
        self.table = Table[_Row]("Sources", columns, lambda row: (row[0].id, row[1].source))

    def compose(self) -> ComposeResult:
        yield self.table

    async def load(self) -> None:
        rows = await of_each(self, source_actions.sources)
        rows.sort(key=lambda row: row[1].state == "off")
        self.table.show(rows, "There is no market yet.")
