"""A household's morning brief, its search, and what its advisor has learned of it."""

from collections.abc import Mapping
from typing import ClassVar

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from agents.advisor import actions, browsing
from agents.advisor.display.board import AdvisorBoard
from agents.advisor.household.search import describe_place
from agents.advisor.household.signals import Signal
from agents.advisor.results import SearchSummary
from brain.wiki.text import count
from console.tui.commands import Command, Group, Handler, Handlers
from console.tui.dialogs.picker import Choice, Picker
from console.tui.figures import gauge
from console.tui.household.speaking import Speaking
from console.tui.layout import BLANK, Block, Item, bullet, prose, section
from console.tui.state import ConsoleState
from console.tui.text import GOOD, MUTED, WARN, say
from console.tui.views.view import View
from console.tui.widgets.sheet import Sheet

HOMES_NAMED = 3


def _search(search: SearchSummary) -> list[Block]:
    blocks: list[Block] = [say((search.tally, "bold"))]
    blocks += [say((text, WARN)) for text in search.warnings]
    for title, must in (("Musts", True), ("Preferences", False)):
        own = [one for one in search.criteria if one.must == must]
        blocks += section(title) if own else []
        blocks += [bullet(one.text, (f"  {count(one.homes, 'home')}", MUTED)) for one in own]
    if search.places:
        blocks += [*section("Places"), *(bullet(describe_place(one)) for one in search.places)]
    return [*blocks, *section("Monthly cost"), say((f"With {'; '.join(search.terms)}.", MUTED))]


def _learned(board: AdvisorBoard, hint: str) -> list[Block]:
    blocks: list[Block] = []
    for belief in board.beliefs:
        blocks.append(Item(say(("● ", GOOD) if belief.sure else ("○ ", MUTED)), say(belief.text)))
        homes = ", ".join(one.title for one in belief.reactions[-HOMES_NAMED:])
        blocks.append(Item(say("  "), say((f"From {homes}", MUTED))))
    blocks += [say((hint, MUTED))] if board.beliefs else []
    for title, sentences in (("Where you agree", board.agree), ("Where you differ", board.differ)):
        blocks += [*section(title), *map(bullet, sentences)] if sentences else []
    if board.called_wrong:
        blocks += section("What you said was wrong")
        blocks += [bullet((one.belief.headline, MUTED)) for one in board.called_wrong]
    answered = [item for item in board.learning if item.answer]
    blocks += section("What you have told me") if answered else []
    for item in sorted(answered, key=lambda item: -item.confidence):
        blocks.append(Item(say(gauge(item.confidence, 5), " "), say(item.prompt)))
        blocks.append(Item(say(" " * 6), say((item.answer or "", GOOD))))
    return blocks[1:] if blocks and blocks[0] is BLANK else blocks


class Summary(View):
    TITLE = "Summary"
    ABOUT = "the morning brief, their criteria, and what it has learned"
    GROUP = Group.BOARD
    HINTS: ClassVar[Mapping[Command, str]] = {Command.THUMB_DOWN: "that is wrong"}

    def __init__(self, state: ConsoleState) -> None:
        super().__init__(state)
        self.brief = Sheet("Morning brief")
        self.search = Sheet("Your search")
        self.learning = Sheet("What I'm learning about you")
        self.speaking = Speaking(self)
        self._board: AdvisorBoard | None = None

    def compose(self) -> ComposeResult:
        yield Horizontal(Vertical(self.brief, self.search), self.learning)

    def handlers(self) -> Handlers:
        return {
            **self.speaking.handlers(),
            Command.THUMB_DOWN: Handler(self._dispute, self._no_belief),
            Command.TAKE_BACK: Handler(self._take_back),
        }

    async def load(self) -> None:
        board = await actions.advisor_board(self.caller, self.agent_id)
        search = await browsing.search(self.caller, self.agent_id)
        self.brief.show(prose(board.brief or ""), self.agent, "The first comes in the morning.")
        self.search.show(_search(search), self.agent)
        hint = f"Press {self.keys[Command.THUMB_DOWN]} if one of these is wrong."
        empty = "Nothing yet. Each thumb teaches me, and a reason teaches me faster."
        self.learning.show(_learned(board, hint), self.agent, empty)
        self._board = board

    def _no_belief(self) -> str | None:
        return None if self._board and self._board.beliefs else "Nothing has been learned yet."

    async def _dispute(self) -> None:
        assert self._board

        async def chosen(key: str) -> None:
            self.speaking.send(Signal("wrong", text=key), "Thank you. I have dropped that.")

        choices = [Choice(belief.key, belief.text) for belief in self._board.beliefs]
        await self.app.push_screen(Picker("Which is wrong?", choices, chosen))

    async def _take_back(self) -> None:
        disputed = self._board.called_wrong if self._board else ()
        choices = [
            Choice(str(one.event), f"Called wrong: {one.belief.headline}") for one in disputed
        ]
        await self.speaking.offer_to_take_back(choices)
