"""The line at the foot of the screen where a search or a message is typed."""

from collections.abc import Callable

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import Input, Label

from console.tui.widgets.pane import Pane


class Prompt(Horizontal):
    def __init__(self) -> None:
        super().__init__()
        self._label, self.input = Label(), Input(compact=True, select_on_focus=False)
        self.returns_to: Pane | None = None
        self._typed: Callable[[str], None] | None = None
        self._entered: Callable[[str], None] | None = None
        self.display = False

    def compose(self) -> ComposeResult:
        yield self._label
        yield self.input

    def open(
        self,
        label: str,
        pane: Pane,
        value: str = "",
        *,
        typed: Callable[[str], None] | None = None,
        entered: Callable[[str], None] | None = None,
    ) -> None:
        """The arrow keys still move in `pane`, which gets the focus back afterwards."""
        self.returns_to, self._typed, self._entered, self.display = pane, typed, entered, True
        self._label.update(Content(label))
        with self.input.prevent(Input.Changed):
            self.input.value = value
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
            if self._typed:
                self._typed("")
            self._close()
        elif key in ("up", "down") and self.returns_to:
            self.returns_to.press(key)
        elif key == "tab":
            self._close()
        else:
            return False
        return True

    def on_input_changed(self, event: Input.Changed) -> None:
        if self._typed and self.returns_to:
            self._typed(event.value)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if self._entered and event.value.strip():
            self._entered(event.value)
        self._close()

    def on_input_blurred(self) -> None:
        if self.screen.focused is not self.input:
            self._close()
