"""What needs the operator, a line for each agent or for the service, and what to do about it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

from rich.text import Text

from agents.fleet.problems import Level, Problem
from agents.fleet.status import Status
from brain.wiki.text import one_line
from console.tui.commands import Command
from console.tui.dialogs.picker import Choice
from console.tui.figures import ago
from console.tui.glances import Glances
from console.tui.live import Live
from console.tui.roster import LEVEL_SIGNS
from console.tui.text import MUTED, Cell, columns, say

SERVICE = "service"
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[A-Z`])")

_RUNS = Choice("{agent}tab:ACTIVITY", "See its runs", "Every attempt, with its error")
_REBOOT = Choice(Command.REBOOT.target, "Reboot it", "Reopen its brain; nothing is forgotten")
_RESTORE = Choice(Command.RESTORE.target, "Restore it", "From the latest backup that holds it")
_DREAM = Choice(Command.DREAM.target, "Dream now", "Run the dream that is overdue")
_SOURCES = Choice("{agent}tab:MARKET/Sources", "See its sources", "Read the errors, and fetch now")
_IMPORT = Choice(Command.IMPORT_FILE.target, "Import a file", "A fresh download of the listings")
_SEARCH = Choice("{agent}tab:BOARD/Summary", "See their search", "Which must costs the most homes")
_REPAIR = Choice(Command.REPAIR.target, "Repair", "Rebuild the fleet and board from the brains")
_BACKUPS = Choice("tab:ADMIN/Backups", "See the backups", "And make one now")
_NOTIFY = Choice("tab:ADMIN/Notifications", "See the notifications", "And send a test")
_DOCTOR = Choice("tab:ADMIN/Doctor", "Run the doctor", "Check databases, disk and sources")
_LOG = Choice("tab:ADMIN/Log", "Read the log", "What the daemon last wrote")
# By the first word of a problem's key, the likeliest first.
_REMEDIES = {
    "fault": (_RUNS, _REBOOT, _RESTORE),
    "overdue": (_DREAM, _RUNS),
    "birth": (_REBOOT, _RUNS),
    "source": (_SOURCES, _IMPORT),
    "sources": (_SOURCES,),
    "quiet": (_IMPORT, _SOURCES),
    "empty": (_SEARCH,),
    "board": (_REPAIR,),
    "unlisted": (_REPAIR,),
    "parent": (_REPAIR,),
    "backup": (_BACKUPS,),
    "notify": (_NOTIFY,),
}


@dataclass(frozen=True)
class Need:
    status: Status | None  # None for a problem of the whole service
    problems: Sequence[Problem]  # worst first
    text: str

    @property
    def name(self) -> str:
        return self.status.name if self.status else SERVICE

    @property
    def level(self) -> Level:
        return self.problems[0].level

    @property
    def key(self) -> tuple[str, bool]:
        whose = self.status.id if self.status else self.problems[0].key
        return whose, self.level is Level.WAITING


def rank(level: Level | None) -> int:
    return list(Level).index(level) if level else len(Level)


def without_commands(text: str) -> str:
    """Leave out the sentences that say what to type, since the console has keys for that."""
    sentences = _SENTENCE_END.split(text)
    return " ".join(one for one in sentences if "`homezero" not in one) or text


def _of_agent(status: Status, glances: Glances, live: Live) -> Iterable[Need]:
    own = sorted(status.own_problems, key=lambda one: (one.level is Level.WAITING, rank(one.level)))
    for is_waiting, group in groupby(own, key=lambda one: one.level is Level.WAITING):
        problems = list(group)
        if is_waiting:
            words = glances[status].waiting
            said = f": “{one_line(words)}”" if words else ""
            text = f"Wrote {ago(status.waiting_since, live.now)} and has no answer{said}"
        else:
            text = without_commands(live.shortened(problems[0].text))
        yield Need(status, problems, text)


def needs(glances: Glances, live: Live) -> list[Need]:
    """List them worst first. An agent that is both in trouble and waiting has two lines."""
    found = [
        Need(None, [problem], without_commands(live.shortened(problem.text)))
        for problem in live.service_problems
    ]
    for status in live.agents.values():
        found += _of_agent(status, glances, live)
    return sorted(found, key=lambda need: rank(need.level))


def draw(need: Need, name_width: int, hint: str, width: int) -> Text:
    more = f"+{len(need.problems) - 1} more" if need.problems[1:] else ""
    if len(need.text) + name_width + len(more) + len(hint) + 7 <= width:
        more = f"{more}  {hint}".strip()
    cells: list[Cell] = [
        (LEVEL_SIGNS[need.level], 1),
        ((need.name, "bold"), name_width),
        (say(need.text), 0),
    ]
    return columns(width, *cells, *([((more, MUTED), -len(more))] if more else []))


def _remedies_for(problem: Problem) -> Sequence[Choice]:
    if problem.key == "fault" and problem.is_local:  # its brain's file is missing or corrupt
        return (_RESTORE, _BACKUPS)
    return _REMEDIES.get(problem.key.split()[0], ())


def remedies(need: Need) -> list[Choice]:
    """List what can be done. Each choice's value is a link's target."""
    own = [one for problem in need.problems for one in _remedies_for(problem)]
    agent = f"agent:{need.status.id}:" if need.status else ""
    return [
        Choice(one.value.format(agent=agent), one.name, one.about)
        for one in dict.fromkeys([*own, _DOCTOR, _LOG])
    ]
