"""What the views that list many homes share: the table, a map of it, and one home's details."""

from collections.abc import Mapping
from typing import ClassVar

from textual.app import ComposeResult
from textual.containers import Horizontal

from agents.board.entry import Entry
from console.tui.commands import Command
from console.tui.homes.map import Map, point
from console.tui.homes.table import Home, HomeTable
from console.tui.state import ConsoleState
from console.tui.text import Part
from console.tui.views.view import View
from console.tui.widgets.sheet import Sheet

PREVIEW_SECONDS = 0.1  # under a held key the details follow at this pace, so the cursor keeps up


class HomesView(View):
    HINTS: ClassVar[Mapping[Command, str]] = {Command.SORT: "sort", Command.SEARCH: "filter"}

    def __init__(self, state: ConsoleState) -> None:
        super().__init__(state)
        self.table = HomeTable(self.marks, lambda: self.previewing.ask(), self.open)
        self.table.filtered = lambda: self.previewing.ask()
        self.map = Map()
        self.sheet = Sheet("")
        self.reading = self.sheet
        self.previewing = self.feed(self._preview)
        self.previewing.pace = PREVIEW_SECONDS
        self._mapped: object = None

    def compose(self) -> ComposeResult:
        yield from (self.table, Horizontal(self.sheet, self.map, id="home"))

    def reset(self) -> None:
        self._mapped = None

    @property
    def current(self) -> Entry | None:
        return self.table.current.entry if self.table.current else None

    def marks(self, listing: str) -> Part:
        return ""

    def open(self, home: Home) -> str | None:
        self.sheet.take_focus()
        return None

    async def preview(self, home: Entry) -> None:
        """Show the home under the cursor."""

    async def _preview(self) -> None:
        listed = (self.table.filter, len(self.table.items))
        if listed != self._mapped:
            self._mapped = listed
            self.map.show(home.entry for home in self.table.shown)
            self.map.label(note=f"{self.keys[Command.OPEN]} zooms")
        if home := self.current:
            self.map.mark(point(home.lat, home.lon), ())
            await self.preview(home)
        else:
            self.sheet.clear("")

    def spot(self) -> str | None:
        return self.current.listing if self.current else None

    def reveal(self, spot: str) -> None:
        self.table.select(spot)
