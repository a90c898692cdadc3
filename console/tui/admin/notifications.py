"""Where the operator's alerts and each household's news are sent."""

from collections.abc import Mapping
from typing import ClassVar

from textual.app import ComposeResult

from agents.errors import HomeZeroError
from agents.fleet.action import Caller
from agents.fleet.actions import notifications
from agents.fleet.actions.notifications import Listed
from console.tui.commands import Command, Group, Handler, Handlers
from console.tui.dialogs.form import Answers, Field, Form, one_of
from console.tui.state import ConsoleState
from console.tui.text import BAD, GOOD, say
from console.tui.views.view import View
from console.tui.widgets.columns import Column
from console.tui.widgets.table import Table


def _gets(destination: Listed) -> str:
    return f"the news of {destination.agent}" if destination.agent else "the operator's alerts"


class Notifications(View):
    TITLE = "Notifications"
    ABOUT = "where alerts and households' news are sent"
    GROUP = Group.ADMIN
    HINTS: ClassVar[Mapping[Command, str]] = {
        Command.NEW: "add",
        Command.TRY: "test",
        Command.DELETE: "remove",
    }

    def __init__(self, state: ConsoleState) -> None:
        super().__init__(state)
        columns: list[Column[Listed]] = [
            Column("", lambda one: None, lambda one: ("✕", BAD) if one.error else ("●", GOOD)),
            Column("SERVICE", lambda one: one.service, least=12),
            Column("GETS", _gets, least=22),
            Column("ID", lambda one: one.id, rank=1),
            Column("ERROR", lambda one: one.error, least=20),
        ]
        self.table = Table[Listed]("Notifications", columns, lambda one: one.id)

    def compose(self) -> ComposeResult:
        yield self.table

    def handlers(self) -> Handlers:
        return {
            **super().handlers(),
            Command.NEW: Handler(self._add),
            Command.TRY: Handler(self._test, self._none),
            Command.DELETE: Handler(self._remove, self._none),
        }

    async def load(self) -> None:
        add = f"Press {self.keys[Command.NEW]} to add a destination."
        empty = f"Nobody is told when something breaks. {add}"
        self.table.show(await notifications.notify_list(self.caller), empty)

    def _none(self) -> str | None:
        return None if self.table.current else "No destination is selected."

    async def _add(self) -> None:
        async def submit(caller: Caller, answers: Answers) -> str:
            added = await notifications.notify_add(caller, answers["url"], answers["agent"] or None)
            self.table.select(added.id)
            return f"{added.service} gets {_gets(added)}. {self.keys[Command.TRY]} sends a test."

        names = one_of(status.name for status in self.live.agents.values())
        fields = [
            Field("url", "Apprise URL", "ntfys://a-secret-topic", help="It is never shown again."),
            Field("agent", "Household", help="Left blank, it gets your alerts.", complete=names),
        ]
        await self.state.ask(Form("Add a destination", (), fields, submit))

    async def _test(self) -> None:
        destination = self.table.current
        assert destination

        async def work(caller: Caller) -> str:
            (result,) = await notifications.notify_test(caller, destination.id)
            if result.error:
                raise HomeZeroError(result.error)
            return f"{result.service} took the test message."

        self.state.jobs.start("Sending a test", work)

    async def _remove(self) -> None:
        destination = self.table.current
        assert destination

        async def submit(caller: Caller, answers: Answers) -> str:
            await notifications.notify_remove(caller, destination.id)
            return "Removed."

        intro = [say(f"{destination.service} will no longer get {_gets(destination)}.")]
        await self.state.ask(Form("Remove a destination", intro, (), submit, danger=True))
