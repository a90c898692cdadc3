"""Something to read, over the tabs. Following one of its links closes it."""

from collections.abc import Iterable, Sequence

from rich.text import Text
from textual.widget import Widget

from console.tui.commands import Command
from console.tui.dialogs.dialog import Dialog, hints
from console.tui.keymap import Keymap
from console.tui.layout import Block
from console.tui.messages import Go
from console.tui.widgets.sheet import Sheet

_WITHIN = {Command.NEXT_PANE: Command.NEXT_LINK, Command.PREVIOUS_PANE: Command.PREVIOUS_LINK}


class Reader(Dialog):
    def __init__(self, keys: Keymap, title: str, blocks: Sequence[Block]) -> None:
        super().__init__(title)
        self._keys = keys
        self.sheet = Sheet(None).add_class("first")
        self.sheet.show(blocks)

    def body(self) -> Iterable[Widget]:
        yield self.sheet

    def on_mount(self) -> None:
        self.call_after_refresh(self.foot.update)  # its links are known once it is laid out

    def hint(self) -> Text:
        keys = self._keys
        pairs = [(f"{keys[Command.DOWN]}/{keys[Command.UP]}", "scroll")]
        if self.sheet.has_links:
            pairs += [(keys[Command.NEXT_LINK], "next link"), (keys[Command.OPEN], "follow")]
        return hints(*pairs, ("esc", "close"))

    async def press(self, key: str, command: Command | None) -> bool:
        if key == "escape" or command in (Command.BACK, Command.QUIT, Command.HELP):
            self.close()
        elif command and (target := self.sheet.press(_WITHIN.get(command, command))):
            self.close()
            self.app.post_message(Go(target))
        return True
