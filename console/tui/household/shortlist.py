"""A household's saved homes, each with its stage, votes and notes."""

from collections.abc import Callable, Mapping
from typing import ClassVar

from textual.app import ComposeResult

from agents.advisor import browsing
from agents.advisor.household.signals import STAGES
from agents.advisor.results import HomeDetails
from agents.board import fields
from agents.board.fields import Value
from console.tui.commands import Command, Group, Handlers
from console.tui.homes.columns import field_column, open_house_column, status_words
from console.tui.household import telling
from console.tui.household.keys import HomeKeys
from console.tui.household.ordering import FirstSeenOrder
from console.tui.state import ConsoleState
from console.tui.text import ACCENT, GOOD, MUTED, WARN, Part
from console.tui.views.view import View
from console.tui.widgets.columns import Column
from console.tui.widgets.sheet import Sheet
from console.tui.widgets.table import Table

_STAGE_COLORS = {"to_view": ACCENT, "offered": f"bold {GOOD}", "out": MUTED}


def _stage(home: HomeDetails) -> Part:
    return STAGES.get(home.stage or "", ""), _STAGE_COLORS.get(home.stage or "", "")


def _likes(home: HomeDetails) -> int | None:
    verdicts = home.named_verdicts.values()
    return sum(-1 if verdict == "down" else 1 for verdict in verdicts) if verdicts else None


def _news(home: HomeDetails) -> str | None:
    if home.status != "for_sale" or home.missing_from:
        words = status_words(home.status, bool(home.missing_from))[0]
        return f"{words} ${home.sold_price:,}" if home.sold_price else words
    return telling.latest_change(home)


def _reader(index: int) -> Callable[[HomeDetails], Value | None]:
    return lambda home: home.details[index].value


class Shortlist(View):
    TITLE = "Shortlist"
    ABOUT = "saved homes, with stages, votes and notes"
    GROUP = Group.BOARD
    TAKES = (Command.COMPARE,)
    HINTS: ClassVar[Mapping[Command, str]] = {
        Command.STAGE: "stage",
        Command.COMPARE: "compare",
        Command.ADD_HOME: "add",
        Command.SAVE: "",
        Command.REASON: "",
        Command.ZERO: "",
    }

    def __init__(self, state: ConsoleState) -> None:
        super().__init__(state)
        self.table = Table[HomeDetails](
            "Shortlist",
            (),
            lambda home: home.listing,
            id="shortlist",
            moved=lambda: self._previewing.ask(),
            opened=lambda _: Command.NEXT_PANE.target,
        )
        self.table.filter_example = "stage!=out ask<600k"
        self.sheet = Sheet("")
        self.reading = self.sheet
        self.home_keys = HomeKeys(self, lambda: self.table.current)
        self._previewing = self.feed(self._preview)
        self._order = FirstSeenOrder()

    def compose(self) -> ComposeResult:
        yield from (self.table, self.sheet)

    def handlers(self) -> Handlers:
        csv = self.home_keys.csv(lambda caller: browsing.shortlist_csv(caller, self.agent_id))
        return {**super().handlers(), **self.home_keys.handlers(), Command.COPY_CSV: csv}

    def enter(self) -> None:
        self._order = FirstSeenOrder()
        super().enter()

    def _marked(self, home: HomeDetails) -> Part:
        return telling.MARKED if home.listing in self.home_keys.visit.marked else ""

    def _columns(self, sample: HomeDetails) -> list[Column[HomeDetails]]:
        of_fields = [
            field_column(fields.field(detail.field), _reader(index))
            for index, detail in enumerate(sample.details)
        ]
        brief = self.state.narrow
        return [
            Column("", lambda home: None, self._marked),
            Column("STAGE", lambda home: home.stage, _stage),
            Column("HOME", lambda home: home.title, least=18),
            Column(
                "VOTES",
                _likes,
                lambda home: telling.votes(home.named_verdicts, brief=brief),
                descending=True,
            ),
            Column("NEWS", _news, lambda home: (_news(home) or "", WARN), rank=2, least=16),
            *of_fields,
            open_house_column(lambda home: home.open_houses, self.caller.fleet.clock.now().date()),
            Column(
                "NOTE", lambda home: home.notes[-1].text if home.notes else None, rank=6, least=18
            ),
        ]

    async def load(self) -> None:
        homes = self._order(await browsing.shortlist(self.caller, self.agent_id))
        self.table.set_columns(self._columns(homes[0]) if homes else ())
        how = (
            f"{self.keys[Command.SAVE]} saves a home; {self.keys[Command.ADD_HOME]} adds any other."
        )
        self.table.show(homes, f"Nothing is saved yet. {how}")
        self.table.label(f"Shortlist · {len(homes):,}")
        self.table.styles.height = max(len(homes), 3) + 3
        self._previewing.ask()

    async def _preview(self) -> None:
        if not (home := self.table.current):
            self.sheet.clear("")
            return
        full = await browsing.home(self.caller, self.agent_id, home.listing)
        self.sheet.show(telling.in_full(self.live, full, full.briefing), (self.agent, home.listing))

    def spot(self) -> str | None:
        return self.table.current.listing if self.table.current else None

    def reveal(self, spot: str) -> None:
        self.table.select(spot)
