"""Something to read, over the tabs. Following one of its links closes it."""

from collections.abc import Iterable, Sequence

from rich.text import Text
from textual.widget import Widget

from console.tui.commands import Keymap
from console.tui.dialogs.dialog import Dialog, hints
from console.tui.layout import Block
from console.tui.widgets.sheet import Sheet


class Reader(Dialog):
    def __init__(self, keys: Keymap, title: str, blocks: Sequence[Block]) -> None:
        super().__init__(title)
        self._keys = keys
        self.sheet = Sheet(None).add_class("first")
        self.sheet.show(blocks)

    def body(self) -> Iterable[Widget]:
        yield self.sheet

    def hint(self) -> Text:
        keys = self._keys
        scroll = f"{keys['down']}/{keys['up']}"
        return hints(
            (scroll, "scroll"),
            (keys["next_link"], "next link"),
            (keys["open"], "follow"),
            ("esc", "close"),
        )

    def press(self, key: str, command: str | None) -> bool:
        if key == "escape" or command in ("back", "quit", "help"):
            self.close()
        else:
            self.sheet.press(
                {"next_pane": "next_link", "previous_pane": "previous_link"}.get(command or "")
                or command
                or ""
            )
        return True
