"""The list of agents that stands beside one agent's tabs."""

from collections.abc import Callable

from rich.text import Text

from agents.fleet.problems import Level
from agents.fleet.status import Status
from console.tui.commands import Command
from console.tui.figures import age
from console.tui.live import needs_attention, worst
from console.tui.state import ConsoleState
from console.tui.text import ACCENT, BAD, DREAM, GOOD, MUTED, WARN, columns, say
from console.tui.widgets.rows import Heading, Rows

MARKED = ("✓", f"bold {WARN}")
LEVEL_SIGNS = {Level.FAILING: ("✕", BAD), Level.WAITING: ("✉", ACCENT), Level.WARNING: ("▲", WARN)}


def sign(status: Status) -> tuple[str, str]:
    """Give an agent's glyph and color. The glyph says as much without the color."""
    level = worst(status)
    if status.state not in ("ready", "paused", "failing", "overdue"):
        return "◐", DREAM
    if status.state == "paused" and level in (None, Level.WARNING):
        return "‖", MUTED
    return LEVEL_SIGNS[level] if level else ("●", GOOD)


class Roster(Rows[Status]):
    def __init__(self, state: ConsoleState, moved: Callable[[], None]) -> None:
        super().__init__(
            "Agents",
            self._row,
            lambda status: status.id,
            id="roster",
            words=lambda status: f"{status.agent} {status.state}",
            moved=moved,
            opened=lambda _: Command.NEXT_PANE.target,
        )
        self._state = state

    @property
    def in_use(self) -> bool:
        return bool(self._state.live.agent) and not self._state.is_buyer

    def update(self) -> None:
        """List the agents. The one on screen stays listed, even when `!` would leave it out."""
        state = self._state
        if not self.in_use:
            return
        rows: list[Status | Heading] = []
        kind = None
        for status in state.live.agents.values():
            if state.only_trouble and not needs_attention(status) and status.id != state.live.agent:
                continue
            if status.kind != kind:
                kind = status.kind
                rows.append(Heading(f"{kind.upper()}S"))
            rows.append(status)
        moved_elsewhere = not self.current or self.current.id != state.live.agent
        if moved_elsewhere:
            self.filter = ""
        self.show(rows, select=state.live.agent if moved_elsewhere else None)
        self.label("Need attention" if state.only_trouble else "Agents")
        if not self.filter:
            self.label(note=f"{len(state.marked)} marked" if state.marked else "")

    def _row(self, status: Status, width: int) -> Text:
        glyph = sign(status)
        note = (status.state, glyph[1])
        if status.state == "ready":
            note = (age(status.last_dream, self._state.live.now), MUTED)
        name = say(MARKED if status.id in self._state.marked else glyph, " ", status.name)
        return columns(width, (name, 0), (note, -min(len(note[0]) or 1, 9)))
