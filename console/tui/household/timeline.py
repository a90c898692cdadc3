"""All that a household said and was told, in order: messages, new cards, news and briefs."""

from collections.abc import Sequence

from textual.app import ComposeResult

from agents.advisor import actions, browsing
from agents.advisor.display.board import AdvisorBoard
from agents.advisor.homes.news import News
from agents.advisor.household.signals import Signal
from agents.advisor.results import Message
from agents.fleet.action import Caller
from brain.wiki.text import clip
from console.tui.commands import Command, Group, Handler, Handlers
from console.tui.dialogs.picker import Choice
from console.tui.figures import price
from console.tui.household.speaking import Speaking
from console.tui.layout import BLANK, Block, Item, Quote, Section, prose
from console.tui.live import Live
from console.tui.state import FEW_AGENTS, ConsoleState
from console.tui.text import ACCENT, DREAM, GOOD, MUTED, WARN, say
from console.tui.views.view import View
from console.tui.widgets.sheet import Sheet

NEWS_SHOWN = 300
_SENDERS = {
    "person": ("Household", ACCENT),
    "model": ("Advisor (a model)", DREAM),
    "code": ("Advisor", DREAM),
    "operator": ("Operator", GOOD),
}


def _said(live: Live, who: str, color: str, at: str, aside: str, text: list[Block]) -> list[Block]:
    head = say((who, f"bold {color}"), (f"  {live.when(at, '%H:%M')}", MUTED), (aside, WARN))
    return [head, Quote(say(("▎ ", color)), text), BLANK]


def _message(live: Live, message: Message, board: AdvisorBoard, is_buyer: bool) -> list[Block]:
    who, color = _SENDERS[message.author]
    if message.author == "person":
        who = message.by or ("You" if is_buyer else who)
    aside = f"  on {message.title}" if message.title and message.title not in message.text else ""
    if message.retracted:
        aside += "  taken back"
    if board.waiting and board.waiting.event == message.event:
        aside += "  waiting for a person"
    lines: list[Block] = [say(line) for line in message.text.split("\n") if line.strip()]
    return _said(live, who, color, message.at, aside, lines)


def blocks(live: Live, board: AdvisorBoard, news: Sequence[News], is_buyer: bool) -> list[Block]:
    entries: list[tuple[str, int, list[Block]]] = [
        (one.at, one.event, _message(live, one, board, is_buyer)) for one in board.messages
    ]
    for item in news:
        shown: list[Block] = [Item(say(("• ", WARN)), say(item.text))]
        if item.kind == "brief":
            text = [block for block in prose(item.text) if block is not BLANK]
            shown = _said(live, "Morning brief", DREAM, item.at, "", text)
        entries.append((item.at, item.event, shown))
    for card in board.cards:
        if not card.found:
            brought = say((f"Brought {card.title}, which asks {price(card.ask)}", MUTED))
            entries.append((card.brought_at, 0, [Item(say(("+ ", MUTED)), brought)]))
    found: list[Block] = []
    day = None
    for at, _, shown in sorted(entries, key=lambda entry: entry[:2]):
        is_new_day = live.when(at, "%A, %B %d") != day
        if found and found[-1] is not BLANK and (is_new_day or len(shown) > 1):
            found.append(BLANK)
        if is_new_day:
            day = live.when(at, "%A, %B %d")
            found.append(Section(say((day, MUTED))))
        found += shown
    return found[:-1] if found and found[-1] is BLANK else found


class Timeline(View):
    TITLE = "Timeline"
    ABOUT = "the chat, with all that they were told"
    GROUP = Group.BOARD
    TAKES = (Command.CHAT,)

    def __init__(self, state: ConsoleState) -> None:
        super().__init__(state)
        self.sheet = Sheet("Timeline", tail=True)
        self.speaking = Speaking(self)
        self.reset()

    def compose(self) -> ComposeResult:
        yield self.sheet

    def reset(self) -> None:
        self._news: list[News] = []
        self._messages: Sequence[Message] = ()
        self._unsent = ""

    def handlers(self) -> Handlers:
        # The operator of one market and one advisor is most likely the buyer too.
        is_alone = not self.state.is_buyer and len(self.live.agents) <= FEW_AGENTS
        return {
            **self.speaking.handlers(),
            Command.CHAT: Handler(self.speaking.as_someone(self._write, always=is_alone)),
            Command.TAKE_BACK: Handler(self._take_back),
        }

    async def load(self) -> None:
        board = await actions.advisor_board(self.caller, self.agent_id)
        while newer := await browsing.news(
            self.caller, self.agent_id, self._news[-1].event if self._news else 0
        ):
            self._news = [*self._news, *newer][-NEWS_SHOWN:]
        self._messages = board.messages
        empty = f"Nothing has been said yet. {self.keys[Command.CHAT]} writes."
        self.sheet.show(
            blocks(self.live, board, self._news, self.state.is_buyer), self.agent, empty
        )
        who = f"{self.keys[Command.WHO]} says who you are"
        self.sheet.label(
            note=f"You write as the operator; {who}" if self.speaking.is_operator else ""
        )

    async def _write(self) -> None:
        agent = self.agent_id
        as_operator = self.speaking.is_operator
        person = self.speaking.visit.person or None

        def entered(text: str) -> None:
            self._unsent = text  # offered again if it is refused

            async def work(caller: Caller) -> None:
                if as_operator:
                    await actions.reply(caller, agent, text)
                else:
                    await actions.send(caller, agent, [Signal("say", text=text, by=person)])
                self._unsent = ""

            self.speaking.in_turn(work)

        label = "Reply as the operator" if as_operator else person or "Say"
        self.state.prompt.open(label, self.sheet, self._unsent, entered=entered)

    async def _take_back(self) -> None:
        choices = {}
        for message in reversed(self._messages):
            event = message.event if message.author == "person" else message.undo
            if event and not message.retracted:
                choices[event] = Choice(str(event), clip(message.text, 70))
        await self.speaking.offer_to_take_back(list(choices.values()))
