"""Backups: those that were made, making one, and bringing an agent back from one."""

from collections.abc import Mapping
from typing import ClassVar

from textual.app import ComposeResult

from agents.fleet.action import Caller
from agents.fleet.actions import storage
from agents.fleet.storage.backup_log import Backup
from agents.fleet.storage.backups import BackedUp
from brain.wiki.text import count
from console.tui.commands import Command, Group, Handler, Handlers
from console.tui.dialogs import paths
from console.tui.dialogs.form import Answers, Field, FieldErrors, Form
from console.tui.dialogs.picker import Choice, Picker
from console.tui.dialogs.restore import restore_form
from console.tui.state import ConsoleState
from console.tui.text import BAD, DREAM, GOOD, WARN, say
from console.tui.views.view import View
from console.tui.widgets.columns import Column
from console.tui.widgets.table import Table

_SIGNS = {
    "ok": ("✓", GOOD),
    "running": ("◐", DREAM),
    "partial": ("▲", WARN),
    "gone": ("▲", WARN),
    "failed": ("✕", BAD),
}
_NO_FOLDER = "Set `folder` under [backup] in the config, and `cron` for a schedule."


def _report(made: BackedUp) -> str:
    left_out = [f"Left out {failure.agent}: {failure.error}" for failure in made.failed[:3]]
    return "\n".join([f"Saved {count(made.agents, 'agent')} in {made.folder}.", *left_out])


class Backups(View):
    TITLE = "Backups"
    ABOUT = "back up now, or restore an agent"
    GROUP = Group.ADMIN
    HINTS: ClassVar[Mapping[Command, str]] = {Command.NEW: "back up now", Command.OPEN: "restore"}

    def __init__(self, state: ConsoleState) -> None:
        super().__init__(state)
        columns: list[Column[Backup]] = [
            Column("", lambda one: None, lambda one: _SIGNS[one.state]),
            self.live.time_column("WHEN", lambda one: one.at),
            Column("OUTCOME", lambda one: one.state),
            Column("AGENTS", lambda one: len(one.saved), right=True),
            Column("FOLDER", lambda one: self.live.shortened(one.folder), rank=1, least=20),
            Column("ERROR", lambda one: one.error, least=20),
        ]
        self.table = Table[Backup](
            "Backups", columns, lambda one: one.key, opened=lambda _: Command.RESTORE.target
        )

    def compose(self) -> ComposeResult:
        yield self.table

    def handlers(self) -> Handlers:
        return {
            **super().handlers(),
            Command.NEW: Handler(self._back_up, self._nowhere),
            Command.RESTORE: Handler(self._restore, self._no_backup),
        }

    async def load(self) -> None:
        settings = self.caller.fleet.config.backup
        empty = "No backup has been made on this machine. "
        empty += self._nowhere() or f"Press {self.keys[Command.NEW]} to make one."
        self.table.show(await storage.list_backups(self.caller), empty)
        schedule = f"cron {settings.cron}, keeping {settings.keep}"
        self.table.label(note=schedule if settings.folder and settings.cron else "no schedule")

    def _nowhere(self) -> str | None:
        has_folder = self.caller.fleet.config.backup.folder
        return _NO_FOLDER if self.caller.remote and not has_folder else None

    def _no_backup(self) -> str | None:
        backup = self.table.current
        return None if backup and backup.saved else "Select a backup that holds an agent."

    async def _back_up(self) -> None:
        async def now(caller: Caller) -> str:
            made = await storage.backup_now(caller)
            await self.load()
            self.table.move_to(0)
            return self.live.shortened(_report(made))

        async def submit(caller: Caller, answers: Answers) -> str:
            errors = FieldErrors()
            with errors.of("folder"):
                return _report(await storage.backup(caller, paths.read(answers["folder"])))
            raise errors

        if self.caller.fleet.config.backup.folder:
            self.state.jobs.start("Backing up", now)
            return
        folder = Field("folder", "New folder", "~/backups/homezero", complete=paths.complete)
        intro = [say(f"To skip this question: {_NO_FOLDER}")]
        await self.state.ask(Form("Back up", intro, [folder], submit, verb="back up"))

    async def _restore(self) -> None:
        backup = self.table.current
        assert backup
        agents = self.live.agents
        held = [status for status in agents.values() if status.id in backup.saved]
        held.sort(key=lambda status: status.healthy)

        async def chosen(agent: str) -> None:
            await self.state.ask(restore_form(agents[agent], self.live.when(backup.at), backup.key))

        choices = [
            Choice(status.id, status.name, f"{status.kind}, {status.state}") for status in held
        ]
        await self.app.push_screen(Picker("Restore which agent?", choices, chosen))
