"""Who may come in from afar: invitations, HTTP tokens and SSH keys."""

from collections.abc import Mapping
from typing import ClassVar, get_args

from textual.app import ComposeResult

from agents.fleet.action import Caller
from agents.fleet.actions import access
from agents.fleet.credentials import Credential, Method
from console.tui.commands import Command, Group, Handler, Handlers
from console.tui.dialogs.form import Answers, Form
from console.tui.state import ConsoleState
from console.tui.text import say
from console.tui.views.view import View
from console.tui.widgets.columns import Column
from console.tui.widgets.table import Table


class Access(View):
    TITLE = "Access"
    ABOUT = "invitations, tokens and SSH keys"
    GROUP = Group.ADMIN
    HINTS: ClassVar[Mapping[Command, str]] = {Command.INVITE: "invite", Command.DELETE: "revoke"}

    def __init__(self, state: ConsoleState) -> None:
        super().__init__(state)
        columns: list[Column[Credential]] = [
            Column("WHO", lambda one: one.label, least=16),
            Column("BY", lambda one: one.kind),
            Column("ROLE", lambda one: one.role.value),
            Column("HOUSEHOLD", lambda one: one.agent and one.agent.partition("/")[2], least=12),
            self.live.time_column("SINCE", lambda one: one.created_at, rank=1),
            Column("ID", lambda one: one.id, rank=2),
            Column("KEY", lambda one: one.fingerprint, rank=3, least=18),
        ]
        self.table = Table[Credential]("Who may come in", columns, lambda one: one.id)

    def compose(self) -> ComposeResult:
        yield self.table

    def handlers(self) -> Handlers:
        return {**super().handlers(), Command.DELETE: Handler(self._revoke, self._none)}

    async def load(self) -> None:
        if refusal := Command.DELETE.refusal(self.caller):  # asking would fill the audit log
            self.table.show((), f"Only an operator sees who may come in. {refusal}")
            return
        found = []
        for method in get_args(Method):
            found += await access.credentials(self.caller, method)
        self.table.show(found, f"Nobody yet. {self.keys[Command.INVITE]} invites a household.")
        self.table.label(note="keys and tokens are added at the server")

    def _none(self) -> str | None:
        return None if self.table.current else "Nobody is selected."

    async def _revoke(self) -> None:
        credential = self.table.current
        assert credential

        async def submit(caller: Caller, answers: Answers) -> str:
            await access.revoke(caller, credential.kind, credential.id)
            return f"Revoked {credential.label}."

        intro = [say((credential.label, "bold"), " is shut out at once, even if connected.")]
        await self.state.ask(Form(f"Revoke {credential.label}", intro, (), submit, danger=True))
