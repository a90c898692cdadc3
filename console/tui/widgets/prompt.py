"""The line at the foot of the screen where a search or a message is typed."""

from collections.abc import Callable

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import Input, Label

from console.tui.commands import Command
from console.tui.text import clean
from console.tui.widgets.pane import Pane


class Prompt(Horizontal):
    def __init__(self) -> None:
        super().__init__()
        self._label = Label()
        self.input = Input(compact=True, select_on_focus=False)
        self.returns_to: Pane | None = None
        self._typed: Callable[[str], None] | None = None
        self._entered: Callable[[str], None] | None = None
        self._offered = ""
        self.display = False

    def compose(self) -> ComposeResult:
        yield self._label
        yield self.input

    @property
    def is_open(self) -> bool:
        return self.is_attached and self.screen.focused is self.input

    def open(
        self,
        label: str,
        pane: Pane,
        value: str = "",
        *,
        typed: Callable[[str], None] | None = None,
        entered: Callable[[str], None] | None = None,
        example: str = "",
    ) -> None:
        """The arrow keys still move in `pane`, which gets the focus back afterwards."""
        self.returns_to = pane
        self._typed = typed
        self._entered = entered
        self.display = True
        self._label.update(Content(clean(label)))
        with self.input.prevent(Input.Changed):
            self.input.value = value
        self._offered = value
        self.input.placeholder = example and f"e.g. {example}"
        self.input.cursor_position = len(value)
        self.screen.set_focus(self.input, scroll_visible=False)

    def _close(self) -> None:
        if pane := self.returns_to:
            self.returns_to = None
            if self.screen.focused is self.input:
                self.screen.set_focus(pane, scroll_visible=False)
            self.display = False

    def press(self, key: str) -> bool:
        if key in ("escape", "ctrl+c"):
            self._offer("")
            self._close()
        elif key in ("up", "down") and self.returns_to:
            self.returns_to.press(Command.UP if key == "up" else Command.DOWN)
        elif key in ("enter", "tab"):
            self._offer(self.input.value)
            if self._entered and key == "enter" and self.input.value.strip():
                self._entered(self.input.value)
            self._close()
        else:
            return False
        return True

    def _offer(self, text: str) -> None:
        if self._typed and self.returns_to and text != self._offered:
            self._offered = text
            self._typed(text)

    def on_input_changed(self) -> None:
        self._offer(self.input.value)

    def on_input_blurred(self) -> None:
        if self.screen.focused is not self.input:
            self._close()
