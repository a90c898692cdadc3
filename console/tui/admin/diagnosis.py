"""The doctor's checks, and the daemon's log."""

from collections.abc import Mapping
from typing import ClassVar

from textual.app import ComposeResult

from agents.fleet.action import Caller
from brain.wiki.text import count
from console import doctor, logs
from console.doctor import Check
from console.tui.commands import Command, Group, Handler, Handlers
from console.tui.layout import Block, Item, field_line
from console.tui.state import ConsoleState
from console.tui.text import BAD, GOOD, MUTED, WARN, fit, say
from console.tui.views.view import View
from console.tui.widgets.columns import Column
from console.tui.widgets.sheet import Sheet
from console.tui.widgets.table import Table

_CHECK_SIGNS = {"problem": ("✕", BAD), "note": ("▲", WARN), "ok": ("✓", GOOD)}
_LEVEL_COLORS = {"error": BAD, "critical": BAD, "warning": WARN}
_NAME_COLUMNS = 22
_OPERATORS_ONLY = "Only an operator sees this."


class Doctor(View):
    TITLE = "Doctor"
    ABOUT = "check the disk, databases, keys and sources"
    GROUP = Group.ADMIN
    HINTS: ClassVar[Mapping[Command, str]] = {Command.TRY: "check now"}
    FOLLOWS_FLEET = False

    def __init__(self, state: ConsoleState) -> None:
        super().__init__(state)
        self.sheet = Sheet("Doctor")

    def compose(self) -> ComposeResult:
        yield self.sheet

    def handlers(self) -> Handlers:
        return {Command.TRY: Handler(self._examine)}

    def reset(self) -> None:
        # It waits to be asked, because it reads every brain and calls the model and the sources.
        ask = f"Press {self.keys[Command.TRY]} to check the disk, databases, keys and sources."
        self.sheet.clear(_OPERATORS_ONLY if Command.TRY.refusal(self.caller) else ask)

    def _line(self, check: Check) -> Block:
        lead = say(_CHECK_SIGNS[check.state], " ", fit((check.check, "bold"), _NAME_COLUMNS), " ")
        return Item(lead, say(self.live.shortened(check.detail), (f" {check.remedy or ''}", MUTED)))

    async def _examine(self) -> None:
        async def work(caller: Caller) -> None:
            checks = await doctor.examine_open(caller)
            checks.sort(key=lambda check: list(_CHECK_SIGNS).index(check.state))
            self.sheet.show([self._line(check) for check in checks])
            problems = sum(check.state == "problem" for check in checks)
            title = f"Doctor · {count(problems, 'problem')} in {count(len(checks), 'check')}"
            self.sheet.label(title, f"checked at {self.live.now:%H:%M}")

        self.state.jobs.start("Checking", work, stoppable=True)


def _about(line: logs.Line) -> str | None:
    if line.about.keys() == {"problem"}:  # a sentence, which needs the room
        return str(line.about["problem"])
    return " ".join(f"{name}={value}" for name, value in line.about.items()) or None


class Log(View):
    TITLE = "Log"
    ABOUT = "what the daemon last wrote"

    def __init__(self, state: ConsoleState) -> None:
        super().__init__(state)
        columns: list[Column[logs.Line]] = [
            self.live.time_column("WHEN", lambda line: line.at),
            Column(
                "LEVEL",
                lambda line: line.level,
                lambda line: (line.level, _LEVEL_COLORS.get(line.level, MUTED)),
            ),
            Column("MESSAGE", lambda line: line.message, least=14),
            Column("ABOUT", _about, least=20),
        ]
        self.table = Table[logs.Line](
            "The daemon's log",
            columns,
            lambda line: (line.at, line.message, _about(line)),
            moved=self._show_line,
            opened=lambda _: Command.NEXT_PANE.target,
        )
        self.table.filter_example = "level=error"
        self.sheet = Sheet("").add_class("detail")

    def compose(self) -> ComposeResult:
        yield from (self.table, self.sheet)

    async def load(self) -> None:
        if Command.TRY.refusal(self.caller):  # asking would fill the audit log with refusals
            self.table.show((), _OPERATORS_ONLY)
        else:
            self.table.show((await logs.latest(self.caller))[::-1], "No daemon has logged here.")
        self._show_line()

    def _show_line(self) -> None:
        if not (line := self.table.current):
            self.sheet.clear("")
            return
        blocks: list[Block] = [say((line.message, "bold"))]
        for name, value in line.about.items():
            first, *rest = str(value).split("\n")
            blocks += [field_line(name, first), *(field_line("", text) for text in rest)]
        self.sheet.show(blocks, line.at)
