"""Who is at the keyboard of a household's Board, and the keys that work on all of its views."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from agents.advisor import actions, browsing, intake
from agents.advisor.household.signals import HOUSEHOLD, Signal
from agents.errors import BadInput, HomeZeroError
from agents.fleet.action import Caller
from console.tui import feed
from console.tui.commands import Command, Handler, Handlers
from console.tui.dialogs.picker import Choice, Picker
from console.tui.household.criteria import criteria_form
from console.tui.household.own_home import own_home_form
from console.tui.state import Visit
from console.tui.views.view import View

T = TypeVar("T")
_OPERATOR = "the operator"


class Speaking:
    def __init__(self, view: View) -> None:
        self.view = view
        self.state = view.state

    def handlers(self) -> Handlers:
        return {
            Command.WHO: Handler(self._say_who),
            Command.LIMITS: Handler(self._change_search),
            Command.ADD_HOME: Handler(self._add_home),
        }

    @property
    def visit(self) -> Visit:
        return self.state.visits[self.view.agent_id]

    @property
    def is_operator(self) -> bool:
        return self.visit.person is None and not self.state.is_buyer

    def in_turn(self, work: Callable[[Caller], Awaitable[str | None]]) -> None:
        """Do something in the background, after all that was asked for before it."""
        turn = self.visit.turn

        async def queued(caller: Caller) -> str | None:
            async with turn:
                return await work(caller)

        self.state.jobs.start("", queued)

    def send(self, signal: Signal, said: str | None = None) -> None:
        agent = self.view.agent_id
        signed = replace(signal, by=self.visit.person or None)
        if signal.listing:
            self.visit.last = signal.listing

        async def work(caller: Caller) -> str | None:
            await actions.send(caller, agent, [signed])
            return said

        self.in_turn(work)

    async def read_now(self, read: Callable[[Caller, str], Awaitable[T]]) -> T | None:
        """Read what a dialog needs before the next key is taken, which is meant for that dialog."""
        try:
            async with asyncio.timeout(feed.SLOW_SECONDS), self.visit.turn:
                return await read(self.state.caller, self.view.agent_id)
        except feed.EXPECTED as error:
            why = str(error) if isinstance(error, HomeZeroError) else "The board did not answer."
            self.state.tell(why, True)
            return None

    async def offer_to_take_back(self, choices: Sequence[Choice]) -> None:
        """Each choice's value is the event to retract."""

        async def chosen(event: str) -> None:
            self.send(Signal("retract", event=int(event)), "Taken back.")

        if choices:
            await self.view.app.push_screen(Picker("Take back", choices, chosen))
        else:
            self.state.tell("There is nothing here to take back.")

    def as_someone(
        self, act: Callable[[], Awaitable[None]], *, always: bool = False
    ) -> Callable[[], Awaitable[None]]:
        """Have an act first ask who is at the keyboard, once, if the household has named people."""

        async def run() -> None:
            if self.visit.has_said_who:
                await act()
            elif board := await self.read_now(actions.advisor_board):
                if board.people or always:
                    await self._pick_person(board.people, act)
                else:
                    await act()

        return run

    async def _say_who(self) -> None:
        if board := await self.read_now(actions.advisor_board):
            await self._pick_person(board.people, None)

    async def _pick_person(
        self, people: Sequence[str], then: Callable[[], Awaitable[None]] | None
    ) -> None:
        async def chosen(name: str) -> None:
            roles = {_OPERATOR: None, HOUSEHOLD: ""}
            try:
                self.visit.speak_as(roles[name] if name in roles else intake.checked_name(name))
            except BadInput as error:
                self.state.tell(str(error), True)
                return
            self.state.selection_changed()
            if then:
                await then()

        choices = [Choice(name, name, "Votes and notes are theirs") for name in people]
        choices.append(Choice(HOUSEHOLD, "The household", "Everyone together"))
        if not self.state.is_buyer:
            choices.append(Choice(_OPERATOR, "The operator", "What you write is not their word"))
        title = "Who are you? Type a name to add one"
        await self.view.app.push_screen(Picker(title, choices, chosen, own_words=True))

    async def _change_search(self) -> None:
        if search := await self.read_now(browsing.search):
            agent = self.view.agent_id
            form = criteria_form(self.state.caller, agent, search, self.visit.person or None)
            await self.state.ask(form)

    async def _add_home(self) -> None:
        await self.state.ask(own_home_form(self.view.agent_id, self.visit.person or None))
