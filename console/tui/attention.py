"""What needs the operator: one line for each agent in trouble or waiting, and what to do about it."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum

from rich.text import Text

from agents.fleet.status import Status
from brain.wiki.text import one_line
from console.tui.commands import Command
from console.tui.dialogs.picker import Choice
from console.tui.figures import ago
from console.tui.glances import Glances
from console.tui.live import Live
from console.tui.state import ConsoleState
from console.tui.text import ACCENT, BAD, MUTED, WARN, Cell, columns, say


class Urgency(IntEnum):
    BROKEN = 0
    WAITING = 1
    WARNING = 2
    NONE = 3


_SIGNS = {Urgency.BROKEN: ("✕", BAD), Urgency.WAITING: ("✉", ACCENT), Urgency.WARNING: ("▲", WARN)}


@dataclass(frozen=True)
class Need:
    status: Status
    urgency: Urgency
    text: str


def urgency(status: Status) -> Urgency:
    if not status.healthy:
        return Urgency.BROKEN
    if status.waiting_since:
        return Urgency.WAITING
    return Urgency.WARNING if status.problems else Urgency.NONE


def needs(agents: Iterable[Status], glances: Glances, live: Live) -> list[Need]:
    """List them worst first. An agent that is both in trouble and waiting has two lines."""
    found = []
    for status in agents:
        if status.problems:
            level = Urgency.WARNING if status.healthy else Urgency.BROKEN
            more = f" (and {len(status.problems) - 1} more)" if status.problems[1:] else ""
            first = live.shortened(status.problems[0]).partition(". ")[0].rstrip(".")
            found.append(Need(status, level, first + more))
        if status.waiting_since:
            words = glances[status].waiting
            said = f": “{one_line(words)}”" if words else ""
            text = f"Wrote {ago(status.waiting_since, live.now)}, and waits{said}"
            found.append(Need(status, Urgency.WAITING, text))
    return sorted(found, key=lambda need: need.urgency)


def draw(need: Need, name_width: int, hint: str, width: int) -> Text:
    cells: list[Cell] = [
        (_SIGNS[need.urgency], 1),
        ((need.status.name, "bold"), name_width),
        (say(need.text), 0),
    ]
    if len(need.text) + name_width + len(hint) + 5 <= width:
        cells.append(((hint, MUTED), -len(hint)))
    return columns(width, *cells)


def remedies(state: ConsoleState, status: Status) -> list[Choice]:
    """List what can be done about an agent's problems, the likeliest first."""
    agent = f"agent:{status.id}"
    return [
        Choice(f"{agent}:tab:ACTIVITY", "See its runs", "Every attempt, with its error"),
        Choice(Command.REBOOT.target, "Reboot it", "Reopen its brain; nothing is forgotten"),
        Choice(Command.RESTORE.target, "Restore it", "From the latest backup that holds it"),
    ]
