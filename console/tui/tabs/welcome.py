"""What a newcomer sees, while there are no agents."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical

from agents.fleet.action import Role
from console.tui import setup
from console.tui.layout import BLANK
from console.tui.tabs.tab import Tab
from console.tui.text import DREAM, MUTED, say
from console.tui.widgets.rows import Rows
from console.tui.widgets.sheet import Sheet

if TYPE_CHECKING:
    from console.tui.deck import Deck

_WAYS = {
    "demo": ("Watch the demo", "Real sales from Ames, Iowa, and three simulated households."),
    "setup": ("Set up my own", "Add a market, import a file and add an advisor, in one form."),
}


class Welcome(Tab):
    HINTS: ClassVar[Mapping[str, str]] = {"open": "choose"}

    def __init__(self, deck: "Deck") -> None:
        super().__init__(deck)
        self._about = Sheet(None, "about")
        self._about.can_focus = False
        self.ways = Rows[str](
            "Start", self._draw, str, id="ways", height=2, opened=lambda way: f"tab:{way}"
        )

    def compose(self) -> ComposeResult:
        yield Vertical(self._about, self.ways)

    def _draw(self, way: str, width: int) -> list[Text]:
        return [say((_WAYS[way][0], "bold")), say((_WAYS[way][1], MUTED))]

    def reset(self) -> None:
        self._about.show(
            [
                say(("Agents that get better instead of longer", f"bold {DREAM}")),
                BLANK,
                say(
                    "A market learns a place. An advisor learns one household's search. Each keeps a wiki, and "
                    "rewrites it every night in a dream. Neither way of starting needs a key or a network."
                ),
            ]
        )
        # The demo is a folder on this machine, with a daemon of its own.
        ways = (
            []
            if self.caller.role is not Role.OPERATOR
            else ["setup"]
            if self.caller.remote
            else list(_WAYS)
        )
        self.ways.show(ways, "There are no agents yet. An operator can add one.")

    async def follow(self, what: str) -> None:
        if what == "demo":
            self.app.exit("demo")
        else:
            await self.app.push_screen(setup.first_form(self.deck))
