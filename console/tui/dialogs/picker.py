"""Choosing one thing from a list, by typing part of it."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass

from rich.text import Text
from textual.widget import Widget
from textual.widgets import Input

from console.tui.dialogs.dialog import Dialog, hints
from console.tui.text import MUTED, TITLE, WARN, columns, say
from console.tui.widgets.rows import Rows


@dataclass(frozen=True)
class Choice:
    value: str
    name: str
    about: str = ""
    key: str = ""
    refusal: str | None = None


class Picker(Dialog):
    """With `own_words`, whatever is typed is a choice too."""

    def __init__(
        self,
        title: str,
        choices: Sequence[Choice],
        chosen: Callable[[str], Awaitable[None]],
        *,
        own_words: bool = False,
    ) -> None:
        super().__init__(title)
        self._choices = choices
        self._chosen = chosen
        self._own_words = own_words
        self._name_width = min(max((len(choice.name) for choice in choices), default=1), 28)
        self.rows = Rows[Choice](None, self._draw, lambda choice: choice.value, opened=self._pick)
        self.rows.can_focus = False
        self.rows.styles.height = min(max(len(choices), 2), 14)
        self._input = Input(
            placeholder="Pick one, or type your own" if own_words else "Type to narrow",
            compact=True,
        )
        self._offer("")

    def body(self) -> Iterable[Widget]:
        return self._input, self.rows

    def hint(self) -> Text:
        return hints(("↑↓", "choose"), ("enter", "go"), ("esc", "cancel"))

    def _draw(self, choice: Choice, width: int) -> Text:
        if not choice.about:
            return say(choice.name)
        name = (choice.name, MUTED if choice.refusal else "bold")
        about = (choice.refusal, WARN) if choice.refusal else (choice.about, MUTED)
        return columns(width, (name, self._name_width + 1), (about, 0), ((choice.key, TITLE), -5))

    def _offer(self, text: str) -> None:
        self._typed = text
        typed = text.casefold().strip()
        found = [
            c
            for c in self._choices
            if all(word in f"{c.name} {c.about}".casefold() for word in typed.split())
        ]
        found.sort(
            key=lambda c: (c.name.casefold() != typed, not c.name.casefold().startswith(typed))
        )
        if self._own_words and typed:
            found.insert(0, Choice(text, f"“{text}”"))
        self.rows.show(found, "Nothing matches.")
        self.rows.move_to(0)

    def on_input_changed(self) -> None:
        if self._input.value != self._typed:
            self._offer(self._input.value)

    def _pick(self, choice: Choice) -> None:
        if self.is_active:
            self.close()
            self.app.call_later(self._chosen, choice.value)

    def press(self, key: str, command: str | None) -> bool:
        moves = {
            "down": "down",
            "up": "up",
            "pagedown": "page_down",
            "pageup": "page_up",
            "enter": "open",
        }
        self.on_input_changed()
        return self.rows.press(moves[key]) if key in moves else super().press(key, command)
