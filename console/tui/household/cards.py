"""The homes on a household's board: those that its advisor brought, and those that it follows."""

from collections.abc import Sequence

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal

from agents.advisor import actions
from agents.advisor.household.signals import Signal
from agents.advisor.results import Card
from agents.advisor.wiki.pages import PROFILE
from agents.board.briefing import Briefing
from agents.fleet.action import Caller
from agents.fleet.actions import wiki
from brain.wiki.claims import claims_in
from console.tui import evidence, markdown
from console.tui.commands import Command, Group, Handler, Handlers
from console.tui.dialogs.picker import Choice, Picker
from console.tui.figures import price
from console.tui.household import telling
from console.tui.household.keys import HomeKeys
from console.tui.layout import BLANK, Block, bullet, field_line, section
from console.tui.state import ConsoleState
from console.tui.text import ACCENT, MUTED, WARN, columns, fit, link, say
from console.tui.views.view import View
from console.tui.widgets.rows import Rows
from console.tui.widgets.sheet import Sheet


class Cards(View):
    TITLE = "Cards"
    ABOUT = "the homes that the advisor brought, and those that they follow"
    GROUP = Group.BOARD

    def __init__(self, state: ConsoleState) -> None:
        super().__init__(state)
        self.rows = Rows[Card](
            "Homes",
            self._draw,
            lambda card: card.listing,
            id="cards",
            height=2,
            moved=self._show_card,
            opened=self._open,
        )
        self.sheet = Sheet("Card")
        self.reading = self.sheet
        self.notices = Sheet("Please note", "problems", color=WARN)
        self.notices.can_focus = False
        self.home_keys = HomeKeys(self, lambda: self.rows.current)
        self._briefings: dict[str, Briefing] = {}

    def compose(self) -> ComposeResult:
        yield from (self.notices, Horizontal(self.rows, self.sheet))

    def handlers(self) -> Handlers:
        return {
            **super().handlers(),
            **self.home_keys.handlers(),
            Command.ANSWER: Handler(self._answer, self._no_question),
            Command.WHY: Handler(self._why, self._no_card),
        }

    def reset(self) -> None:
        self.notices.display = False

    async def load(self) -> None:
        board = await actions.advisor_board(self.caller, self.agent_id)
        self._briefings = {found.listing: found for found in board.briefings}
        notices: list[Block] = [say(text) for text in board.notices]
        if board.waiting and not self.state.is_buyer:
            reply = f" {self.keys[Command.CHAT]} replies."
            notices.insert(
                0, say(f"They wait for a person: “{board.waiting.text}”", (reply, MUTED))
            )
        self.notices.show(notices)
        self.notices.display = bool(notices)
        change = self.keys[Command.LIMITS]
        self.rows.show(
            board.cards, f"No homes yet. New ones come each day; {change} widens the search."
        )
        self.rows.label(f"Homes · {len(board.cards):,}")
        self._show_card()

    def _draw(self, card: Card, width: int) -> list[Text]:
        title = say((card.title, MUTED if card.reaction == "down" else "bold"))
        if card.listing in self.home_keys.visit.marked:
            title = say(telling.MARKED, " ", title)
        marks = telling.marks(card, card.listing in self._briefings) or say(("● new", ACCENT))
        if card.status == "for_sale" and (change := telling.latest_change(card)):
            marks = say(marks, " ", (change, WARN))
        return [fit(title, width), columns(width, (price(card.ask), 10), (marks, 0))]

    def _show_card(self) -> None:
        if not (card := self.rows.current):
            self.sheet.clear("")
            return
        briefing = self._briefings.get(card.listing)
        blocks: list[Block] = []
        may_act = not Command.ANSWER.refusal(self.caller)
        if card.question:
            blocks += [*section("A question for you"), say((card.question, "bold"))]
            blocks += map(bullet, card.choices)
            if card.answer:
                blocks.append(say(("You said: ", "bold"), card.answer))
            elif may_act:
                blocks.append(say((f"Press {self.keys[Command.ANSWER]} to answer.", MUTED)))
        blocks = telling.in_full(self.live, card, briefing, blocks)
        if not briefing and (card.zeroed or card.saved) and not card.own:
            blocks += [BLANK, say(("Its briefing has been asked for, and will show here.", MUTED))]
        if not self.state.is_buyer:
            blocks += [*section("For the operator"), link(card.page, f"page:{card.page}")]
        self.sheet.show(blocks, (self.agent, card.listing))

    def _open(self, card: Card) -> str | None:
        self.sheet.take_focus()
        self.home_keys.looked_at()
        return None

    def on_descendant_focus(self) -> None:
        if self.screen.focused is self.sheet:
            self.home_keys.looked_at()

    def spot(self) -> str | None:
        return self.rows.current.listing if self.rows.current else None

    def reveal(self, spot: str) -> None:
        self.rows.select(spot)

    def page_citing(self, event: int) -> str | None:
        return PROFILE

    def _no_card(self) -> str | None:
        return None if self.rows.current else "No card is on screen."

    def _no_question(self) -> str | None:
        card = self.rows.current
        return None if card and card.question else "This card has no question."

    async def _answer(self) -> None:
        card = self.rows.current
        assert card and card.question

        async def chosen(text: str) -> None:
            answer = Signal("answer", card.listing, text, card.yearning)
            self.home_keys.send(answer, "Thank you. That is noted.")

        choices = [Choice(choice, choice) for choice in card.choices]
        await self.app.push_screen(Picker(card.question, choices, chosen, own_words=True))

    async def _why(self) -> None:
        agent = self.agent_id
        card = self.rows.current
        assert card

        async def fetch(caller: Caller) -> Sequence[Block]:
            page = await wiki.page(caller, agent, card.page)
            history = await wiki.page_history(caller, agent, page.path)
            blocks: list[Block] = [field_line("Page", link(page.title, f"page:{page.path}"))]
            if card.chance is not None:
                blocks.append(
                    field_line("Brought", f"at a {card.chance:.0%} chance of a thumbs-up")
                )
                blocks.append(field_line("Ranked by", link("their profile", f"page:{PROFILE}")))
            if card.yearning:
                blocks.append(
                    field_line("Asks about", link(card.yearning, f"yearning:{card.yearning}"))
                )
            for revision in history.revisions[:3]:
                blocks.append(field_line("Written by", evidence.author(self.live, revision)))
            if found := await wiki.why(caller, agent, page.citations, page.path):
                blocks += [BLANK, *evidence.provenance(self.live, found, page.path, page.content)]
            if cited := claims_in((await wiki.page(caller, agent, PROFILE)).content):
                blocks += [*section("What it knows of them"), *markdown.render("\n".join(cited))]
            return blocks

        self.state.read("Why it believes that", fetch)
