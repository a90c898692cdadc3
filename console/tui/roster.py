"""The list of agents, and which of them are marked."""

from collections.abc import Callable

from rich.text import Text

from agents.fleet.status import Status
from console.tui.figures import ago
from console.tui.live import Live, in_trouble
from console.tui.text import BAD, DREAM, GOOD, MUTED, WARN, columns, say
from console.tui.widgets.rows import Heading, Rows

ALL = "all"
_LOOKS = {
    "ready": ("●", GOOD),
    "paused": ("‖", MUTED),
    "overdue": ("✕", BAD),
    "failing": ("✕", BAD),
}


def look(status: Status) -> tuple[str, str]:
    """Its glyph and colour. The glyph says as much without the colour."""
    return (
        ("▲", WARN)
        if status.state == "ready" and status.problems
        else _LOOKS.get(status.state, ("◐", DREAM))
    )


class Roster(Rows[str]):
    """Its rows are agents' ids, and ALL."""

    def __init__(self, live: Live, moved: Callable[[], None]) -> None:
        super().__init__(
            "Agents",
            self._row,
            str,
            id="roster",
            words=self._words_of,
            moved=moved,
            opened=lambda _: "do:next_pane",
        )
        self._live = live
        self.marked: set[str] = set()
        self.only_trouble = False

    @property
    def agents(self) -> list[Status]:
        """Those that the filters leave."""
        return [self._live.agents[id] for id in self.shown if id != ALL]

    def update(self, *, afresh: bool = False) -> None:
        """An agent that has just got out of trouble stays listed while the cursor is on it, unless `afresh`."""
        agents = self._live.agents
        self.marked &= agents.keys()
        rows: list[str | Heading] = [ALL] if agents else []
        kind = None
        for status in agents.values():
            if (
                in_trouble(status)
                or not self.only_trouble
                or (status.id == self.current and not afresh)
            ):
                if status.kind != kind:
                    rows.append(Heading(f"{(kind := status.kind).upper()}S"))
                rows.append(status.id)
        self.show(rows, "None yet.")
        self.label("Agents in trouble" if self.only_trouble else "Agents")
        if not self.filter:
            self.label(note=f"{len(self.marked)} marked" if self.marked else "")

    def _words_of(self, id: str) -> str:
        return (
            "all agents"
            if id == ALL
            else f"{self._live.agents[id].agent} {self._live.agents[id].state}"
        )

    def _row(self, id: str, width: int) -> Text:
        if not (status := self._live.agents.get(id)):
            return columns(
                width, (("◆ All agents", "bold"), 0), ((f"{len(self._live.agents):,}", MUTED), -6)
            )
        glyph, colour = look(status)
        note = (
            (ago(status.last_dream, self._live.now), MUTED)
            if status.state == "ready"
            else (status.state, colour)
        )
        name = say(
            ("✓", f"bold {WARN}") if id in self.marked else (glyph, colour), " ", status.name
        )
        return columns(width, (name, 0), (note, -min(len(note[0]), 9)))
