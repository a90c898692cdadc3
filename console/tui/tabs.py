"""The tabs, and the views under each. Only this table knows which kinds have views of their own.

Views are imported when first wanted, so that the first frame waits for none that it does not show.
"""

from collections.abc import Callable, Mapping, Sequence
from enum import Enum

from console.tui.commands import Command
from console.tui.state import ConsoleState
from console.tui.views.view import View

Views = Sequence[type[View]]


class Tab(Enum):
    """Each has the command that shows it."""

    ALL_AGENTS = Command.ALL_AGENTS
    OVERVIEW = Command.OVERVIEW
    WIKI = Command.WIKI
    YEARNINGS = Command.YEARNINGS
    DREAMS = Command.DREAMS
    BOARD = Command.BOARD
    SKILLS = Command.SKILLS
    MARKET = Command.MARKET
    ACTIVITY = Command.ACTIVITY
    ADMIN = Command.ADMIN

    @property
    def title(self) -> str:
        return self.name.replace("_", " ").capitalize()


FLEET_TABS = (Tab.ALL_AGENTS, Tab.ACTIVITY, Tab.ADMIN)
AGENT_TABS = tuple(tab for tab in Tab if tab not in (Tab.ALL_AGENTS, Tab.ADMIN))


def _welcome() -> Views:
    from console.tui.views.welcome import Welcome

    return [Welcome]


def _all_agents() -> Views:
    from console.tui.views.all_agents import AllAgents
    from console.tui.views.search import Search

    return [AllAgents, Search]


def _fleet_activity() -> Views:
    from console.tui.views.activity import Audit, Runs

    return [Runs, Audit]


def _admin() -> Views:
    from console.tui.admin.access import Access
    from console.tui.admin.backups import Backups
    from console.tui.admin.diagnosis import Doctor, Log
    from console.tui.admin.imports import Imports
    from console.tui.admin.notifications import Notifications
    from console.tui.admin.sources import Sources

    return [Sources, Imports, Backups, Access, Notifications, Doctor, Log]


def _overview() -> Views:
    from console.tui.views.overview import Overview

    return [Overview]


def _wiki() -> Views:
    from console.tui.views.wiki import Wiki

    return [Wiki]


def _yearnings() -> Views:
    from console.tui.views.yearnings import Yearnings

    return [Yearnings]


def _dreams() -> Views:
    from console.tui.views.dreams import Dreams

    return [Dreams]


def _skills() -> Views:
    from console.tui.views.skills import Skills

    return [Skills]


def _activity() -> Views:
    from console.tui.views.activity import Audit, Events, Runs, Transcript

    return [Runs, Events, Transcript, Audit]


def _published() -> Views:
    from console.tui.views.published import Published

    return [Published]


def _household_board() -> Views:
    from console.tui.household.browse import Browse
    from console.tui.household.cards import Cards
    from console.tui.household.shortlist import Shortlist
    from console.tui.household.summary import Summary
    from console.tui.household.timeline import Timeline

    return [Cards, Browse, Shortlist, Timeline, Summary]


def _market() -> Views:
    from console.tui.admin.imports import Imports
    from console.tui.admin.sources import Sources
    from console.tui.homes.market import Homes, Prices

    return [Prices, Homes, Sources, Imports]


def _households_market() -> Views:
    from console.tui.household.browse import MarketHomes

    prices, _, *rest = _market()
    return [prices, MarketHomes, *rest]


_OF_THE_FLEET = {Tab.ALL_AGENTS: _all_agents, Tab.ACTIVITY: _fleet_activity, Tab.ADMIN: _admin}
_OF_ANY_AGENT = {
    Tab.OVERVIEW: _overview,
    Tab.WIKI: _wiki,
    Tab.YEARNINGS: _yearnings,
    Tab.DREAMS: _dreams,
    Tab.BOARD: _published,
    Tab.SKILLS: _skills,
    Tab.ACTIVITY: _activity,
}
_OF_A_KIND: Mapping[str, Mapping[Tab, Callable[[], Views]]] = {
    "market": {Tab.MARKET: _market},
    "advisor": {Tab.BOARD: _household_board, Tab.MARKET: _households_market},
}


def tabs_of(kind: str | None) -> Mapping[Tab, Callable[[], Views]]:
    """Give the tabs of an agent of this kind or, with no kind, those of the whole fleet."""
    if kind is None:
        return _OF_THE_FLEET
    found = {**_OF_ANY_AGENT, **_OF_A_KIND.get(kind, {})}
    return {tab: found[tab] for tab in AGENT_TABS if tab in found}


def tabs_for(state: ConsoleState) -> Mapping[Tab, Callable[[], Views]]:
    """Give the tabs that this caller has, for what is on screen."""
    if state.is_buyer:
        return {Tab.BOARD: _household_board}
    if not state.live.agents:
        return {Tab.ALL_AGENTS: _welcome, Tab.ADMIN: _admin}
    return tabs_of(state.live.status.kind if state.live.status else None)
