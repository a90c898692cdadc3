"""Every home that meets a household's musts, and its market's homes with the household's keys."""

from collections.abc import Mapping

from agents.advisor import browsing
from agents.advisor.browsing import Query
from agents.advisor.household import matching
from agents.advisor.household.votes import Mark
from agents.board.entry import Entry
from agents.board.fields import Viewpoint
from agents.fleet.action import Caller
from brain.wiki.text import count
from console.tui.commands import Command, Group, Handlers
from console.tui.homes.map import point
from console.tui.homes.market import Homes
from console.tui.homes.view import HomesView
from console.tui.household import telling
from console.tui.household.keys import HomeKeys
from console.tui.household.ordering import FirstSeenOrder
from console.tui.layout import prose, section
from console.tui.state import ConsoleState
from console.tui.text import Part, say
from console.tui.widgets.columns import is_condition


class _WithHomeKeys(HomesView):
    GROUP = Group.BOARD

    def __init__(self, state: ConsoleState) -> None:
        super().__init__(state)
        self.home_keys = HomeKeys(self, lambda: self.current)
        self._marks: Mapping[str, Mark] = {}

    def handlers(self) -> Handlers:
        return {**super().handlers(), **self.home_keys.handlers()}

    def marks(self, listing: str) -> Part:
        mark = self._marks.get(listing) or Mark()
        thumbs = {name: "up" if vote.liked else "down" for name, vote in mark.votes.items()}
        return say(
            telling.MARKED if listing in self.home_keys.visit.marked else "",
            telling.SAVED if mark.saved else "",
            telling.votes(thumbs, brief=True),
        )


class Browse(_WithHomeKeys):
    TITLE = "Browse"
    ABOUT = "every home that meets their musts, best first"

    def __init__(self, state: ConsoleState) -> None:
        super().__init__(state)
        self._order = FirstSeenOrder()

    def handlers(self) -> Handlers:
        return {**super().handlers(), Command.COPY_CSV: self.home_keys.csv(self._csv)}

    def enter(self) -> None:
        self._order = FirstSeenOrder()
        super().enter()

    async def load(self) -> None:
        found = await browsing.entries(self.caller, self.agent_id, Query())
        homes = self._order(found.homes)
        self._marks = found.marks
        change = f"{self.keys[Command.LIMITS]} changes the search."
        empty = " ".join([*(found.warnings or ["No home for sale meets the musts."]), change])
        await self.table.show_homes(homes, found.viewpoint, empty)
        doubt = matching.though(found.may_be_gone)
        self.table.label(f"{count(len(homes), 'home meets', 'homes meet')} the musts{doubt}")
        if not self.table.filter:
            self.table.label(note="best first, until you sort")
        self.previewing.ask()

    async def preview(self, home: Entry) -> None:
        full = await browsing.home(self.caller, self.agent_id, home.listing)
        blocks = telling.in_full(self.live, full, full.briefing)
        if full.description:
            blocks += [*section("The seller says"), *prose(full.description)]
        self.sheet.show(blocks, (self.agent, home.listing))
        comps = full.briefing.comps if full.briefing else ()
        places = [place for comp in comps for place in point(comp.lat, comp.lon)]
        self.map.mark(point(home.lat, home.lon), places)

    def on_descendant_focus(self) -> None:
        if self.screen.focused is self.sheet:
            self.home_keys.looked_at()

    async def _csv(self, caller: Caller) -> str:
        where = list(filter(is_condition, self.table.terms()))
        return await browsing.homes_csv(caller, self.agent_id, Query(where=where))


class MarketHomes(_WithHomeKeys, Homes):
    async def viewpoint(self) -> Viewpoint:
        found = await browsing.entries(self.caller, self.agent_id, Query(sort="ask", limit=0))
        self._marks = found.marks
        self.table.redraw()
        return found.viewpoint
