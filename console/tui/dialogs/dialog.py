"""What all dialogs share: a titled box, a line of hints, and Esc to close."""

from collections.abc import Iterable

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widget import Widget

from console.tui.commands import Command
from console.tui.text import MUTED, TITLE, clean, say
from console.tui.widgets.bar import Bar


def hints(*pairs: tuple[str, str]) -> Text:
    return Text("  ").join(say((key, TITLE), " ", (word, MUTED)) for key, word in pairs)


class Dialog(ModalScreen[None]):
    VERTICAL_BREAKPOINTS = [(0, "short"), (30, "tall")]  # noqa: RUF012  (Textual declares it)

    def __init__(self, title: str) -> None:
        super().__init__()
        self.heading = title
        self.foot = Bar(lambda width: self.hint(), "hints")

    def compose(self) -> ComposeResult:
        box = Vertical(*self.body(), self.foot, id="box")
        box.border_title = Content(clean(self.heading))
        yield box

    def on_mount(self) -> None:
        # Now, rather than when the screen resumes, so that keys typed ahead arrive where they were meant to.
        self.set_focus(next(iter(self.query("Input, TextArea, Pane.first")), None))

    def body(self) -> Iterable[Widget]:
        raise NotImplementedError

    def hint(self) -> Text:
        raise NotImplementedError

    async def press(self, key: str, command: Command | None) -> bool:
        """Take a key before the focused widget sees it. `command` is its meaning elsewhere."""
        if key == "escape":
            self.close()
        return key == "escape"

    def close(self) -> None:
        if self.is_active:
            self.app.pop_screen()
