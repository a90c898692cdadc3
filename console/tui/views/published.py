"""The board of any kind of agent, as the text that its kind gives."""

from textual.app import ComposeResult

from agents.fleet.actions import boards
from console.tui.layout import Block, prose, section
from console.tui.state import ConsoleState
from console.tui.views.view import View
from console.tui.widgets.sheet import Sheet


class Published(View):
    TITLE = "Published"

    def __init__(self, state: ConsoleState) -> None:
        super().__init__(state)
        self.sheet = Sheet("What it has published")

    def compose(self) -> ComposeResult:
        yield self.sheet

    async def load(self) -> None:
        blocks: list[Block] = []
        for part in (await boards.board(self.caller, self.agent_id)).sections():
            if part.text:
                blocks += [*section(part.title), *prose(part.text)]
        self.sheet.show(blocks[1:], self.agent, "Nothing has been published yet.")
