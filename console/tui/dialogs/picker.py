"""Choosing one thing from a list, by typing part of it."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass

from rich.text import Text
from textual.widget import Widget
from textual.widgets import Input

from console.tui.commands import Command
from console.tui.dialogs.dialog import Dialog, hints
from console.tui.layout import Block
from console.tui.messages import Go
from console.tui.text import MUTED, TITLE, WARN, columns, say
from console.tui.widgets.rows import Rows
from console.tui.widgets.sheet import Sheet

_NAME_COLUMNS = 28
_MOVES = {
    "down": Command.DOWN,
    "up": Command.UP,
    "pagedown": Command.PAGE_DOWN,
    "pageup": Command.PAGE_UP,
}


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
        intro: Sequence[Block] = (),
    ) -> None:
        super().__init__(title)
        self._choices = choices
        self._chosen = chosen
        self._own_words = own_words
        self._name_width = 1
        self.rows = Rows[Choice](
            None, self._draw, lambda choice: choice.value, opened=lambda _: "picked"
        )
        self.rows.can_focus = False
        self.rows.styles.height = min(max(len(choices), 2), 14)
        self._input = Input(
            placeholder="Pick one, or type your own" if own_words else "Type to narrow",
            compact=True,
        )
        self._intro = Sheet(None, "intro")
        self._intro.show(intro)
        self._intro.can_focus = False
        self._intro.display = bool(intro)
        self._offer("")

    def body(self) -> Iterable[Widget]:
        return self._intro, self._input, self.rows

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
            # After any choice that begins with it, so that a few letters pick that choice.
            begun = sum(choice.name.casefold().startswith(typed) for choice in found)
            found.insert(begun, Choice(text.strip(), f"“{text.strip()}”"))
        longest = max((len(choice.name) for choice in found if choice.about), default=1)
        self._name_width = min(longest, _NAME_COLUMNS)
        self.rows.show(found, "Nothing matches.")
        self.rows.redraw()
        self.rows.move_to(0)

    def on_input_changed(self) -> None:
        if self._input.value != self._typed:
            self._offer(self._input.value)

    def on_go(self, message: Go) -> None:
        """A row was clicked. The app does the rest, since this screen is about to go."""
        message.stop()
        self.app.call_later(self._pick)

    async def _pick(self) -> None:
        if self.is_active and (choice := self.rows.current):
            self.close()
            await self._chosen(choice.value)

    async def press(self, key: str, command: Command | None) -> bool:
        self.on_input_changed()
        if key == "enter":
            await self._pick()
        elif key in _MOVES:
            self.rows.press(_MOVES[key])
        else:
            return await super().press(key, command)
        return True
