"""The files and sweeps that went into a market, and taking any of them back."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

from textual.app import ComposeResult

from agents.fleet.action import Caller
from agents.fleet.status import Status
from agents.market import actions
from agents.market.reports import LoggedImport
from brain.wiki.text import count
from console.tui.admin.markets import of_each
from console.tui.commands import Command, Group, Handler, Handlers
from console.tui.dialogs.form import Answers, Field, Form
from console.tui.state import ConsoleState
from console.tui.text import GOOD, MUTED, WARN, Part, say
from console.tui.views.view import View
from console.tui.widgets.columns import Column
from console.tui.widgets.table import Table


@dataclass(frozen=True)
class _Row:
    market: Status
    entry: LoggedImport


def _sign(row: _Row) -> Part:
    if row.entry.undone or row.entry.replaced_by:
        return "↶", MUTED
    return ("✓", GOOD) if row.entry.finished else ("■", WARN)


class Imports(View):
    TITLE = "Imports"
    ABOUT = "files and sweeps, and undoing any of them"
    GROUP = Group.ADMIN
    HINTS: ClassVar[Mapping[Command, str]] = {
        Command.IMPORT_FILE: "import",
        Command.UNDO: "undo",
        Command.SORT: "sort",
    }

    def __init__(self, state: ConsoleState) -> None:
        super().__init__(state)
        columns: list[Column[_Row]] = [
            Column("", lambda row: None, _sign),
            Column("NO.", lambda row: row.entry.number, right=True, rank=3, descending=True),
            Column("MARKET", lambda row: None if self.agent else row.market.name, least=10),
            self.live.time_column("WHEN", lambda row: row.entry.at, rank=1),
            Column("FILE", lambda row: row.entry.name, least=16),
            Column("AS OF", lambda row: row.entry.as_of, rank=2, descending=True),
            Column("NEW", lambda row: row.entry.new, right=True, descending=True),
            Column("CHANGED", lambda row: row.entry.changed, right=True, descending=True),
            Column("NOTE", lambda row: row.entry.note or None, least=10),
        ]
        self.table = Table[_Row]("Imports", columns, lambda row: (row.market.id, row.entry.number))

    def compose(self) -> ComposeResult:
        yield self.table

    def handlers(self) -> Handlers:
        return {**super().handlers(), Command.UNDO: Handler(self._undo, self._cannot_undo)}

    async def load(self) -> None:
        rows = await of_each(self, actions.imports)
        found = [_Row(market, entry) for market, entry in rows]
        found.sort(key=lambda row: row.entry.at, reverse=True)
        self.table.show(found, f"Nothing yet. {self.keys[Command.IMPORT_FILE]} imports a file.")

    def pointed_at(self) -> str | None:
        return self.table.current.market.id if self.table.current else None

    def _cannot_undo(self) -> str | None:
        if not (row := self.table.current):
            return "No import is selected."
        is_gone = row.entry.undone or row.entry.replaced_by or row.entry.origin == "earlier"
        return f"That import is {row.entry.note}." if is_gone else None

    async def _undo(self) -> None:
        row = self.table.current
        assert row
        entry = row.entry

        async def submit(caller: Caller, answers: Answers) -> str:
            reason = answers["reason"] or None
            undone = await actions.undo_import(caller, row.market.id, entry.number, reason)
            return (
                f"Took back {undone.name}. {row.market.name} knows {count(undone.homes, 'home')}."
            )

        intro = [
            say(
                (entry.name, "bold"),
                f", as of {entry.as_of}: {entry.new:,} new, {entry.changed:,} changed.",
            ),
            say("What it said of each home is withdrawn. Every other import stays."),
        ]
        fields = [Field("reason", "Reason", "the wrong city")]
        await self.state.ask(Form(f"Undo import {entry.number}", intro, fields, submit))
