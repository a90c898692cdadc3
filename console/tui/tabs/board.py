"""What a household sees of its advisor, or the public of a market. A buyer has this tab and no other."""

from collections.abc import Mapping, Sequence
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, ClassVar

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from agents.advisor import actions as advisor
from agents.advisor.pages import PROFILE
from agents.advisor.signals import Signal
from agents.board.phrases import home_slug
from agents.fleet.action import RULES, Caller
from agents.fleet.actions import wiki
from brain.serialize import to_json
from brain.wiki.claims import claims_in
from console.tui import cards, evidence, markdown, setup
from console.tui.cards import Body
from console.tui.dialogs.form import Answers, Form
from console.tui.dialogs.picker import Choice, Picker
from console.tui.layout import BLANK, Block, field_line, prose, section
from console.tui.tabs.tab import Tab
from console.tui.text import MUTED, link, say, web
from console.tui.widgets.rows import Rows
from console.tui.widgets.sheet import Sheet

if TYPE_CHECKING:
    from console.tui.deck import Deck

_ON_A_CARD = ("thumb_up", "thumb_down", "save", "zero", "answer", "copy_link", "why")
_ON_A_HOUSEHOLD = (*_ON_A_CARD[:5], "chat", "limits")


class Board(Tab):
    NAME = "board"
    ON_PULSE = True
    HINTS: ClassVar[Mapping[str, str]] = {"view": "view"}

    def __init__(self, deck: "Deck") -> None:
        super().__init__(deck)
        self.rows = Rows[Body](
            "Homes",
            lambda card, width: cards.row(card, card["listing"] in self._briefings, width),
            lambda card: card["listing"],
            height=2,
            moved=self._show_card,
            opened=self._open,
        )
        self.card = Sheet("Card")
        self.chat = Sheet("Chat", tail=True)
        self.read = Sheet("")
        self.brief = Sheet("Morning brief")
        self.learning = Sheet("What I'm learning about you")
        self._briefings: dict[str, Body] = {}
        self._viewed: set[str] = set()
        self._unsent = ""

    def compose(self) -> ComposeResult:
        yield self.switcher
        yield Horizontal(self.rows, self.card, id="cards", classes="view")
        yield Vertical(self.chat, id="chat", classes="view")
        yield Horizontal(
            self.read, Vertical(self.brief, self.learning, id="aside"), id="summary", classes="view"
        )

    @property
    def _is_household(self) -> bool:
        return not self.live.status or self.live.status.kind == "advisor"

    def reset(self) -> None:
        self.views = ("cards", "chat", "summary") if self._is_household else ("cards", "summary")
        self.query_one("#aside").display = self._is_household
        self.read.label("Your search" if self._is_household else "The market read")
        self._briefings = {}
        self._unsent = ""

    async def load(self) -> None:
        agent = self.id_of_agent
        keys = self.keys
        board: Any
        if self._is_household:
            board = SimpleNamespace(**to_json(await advisor.advisor_board(self.caller, agent)))
            empty = f"No homes yet. The advisor brings new ones each day; {keys['limits']} widens your limits."
            talk = cards.chat(self.live, board.messages, "You" if self.deck.is_buyer else "Buyer")
            self.chat.show(
                talk, agent, f"Nothing has been said yet. {keys['chat']} writes to the advisor."
            )
            self.brief.show(
                prose(board.brief) if board.brief else (),
                agent,
                "The first comes in the morning.",
            )
            self.learning.show(cards.learning(board.learning), agent, "Nothing yet.")
        else:
            from agents.market import actions as market

            board = SimpleNamespace(**to_json(await market.market_board(self.caller, agent)))
            empty = f"No home is for sale. {keys['import_file']} imports a file of listings."
        self._briefings = {found["listing"]: found for found in board.briefings}
        self.rows.show(board.cards, empty)
        self.rows.label(f"Homes · {len(board.cards):,}")
        self.read.show(
            prose(board.read) if board.read else (), agent, "Nothing has been published yet."
        )
        self._show_card()

    def _show_card(self) -> None:
        if not (card := self.rows.current):
            self.card.clear("")
            return
        may_act = self._is_household and not RULES[advisor.send].refusal(self.caller)
        blocks = cards.page(card, self._briefings.get(card["listing"]), self.keys, may_act=may_act)
        if not self.deck.is_buyer:
            path = self._page_of(card)
            blocks += [*section("For the operator"), link(path, f"page:{path}")]
        self.card.show(blocks, (self.agent, card["listing"]))

    def _page_of(self, card: Body) -> str:
        return (
            card.get("page") or f"wiki/listing/{home_slug(card['listing'], card.get('address'))}.md"
        )

    def _open(self, card: Body) -> None:
        self.deck.focus_on(self.card)
        self._count_view()

    def on_descendant_focus(self) -> None:
        if self.deck.focused is self.card:
            self._count_view()

    def _count_view(self) -> None:
        """Only a buyer's look is attention, which the market spends its fetches on."""
        if (
            self.deck.is_buyer
            and (card := self.rows.current)
            and card["listing"] not in self._viewed
        ):
            self._viewed.add(card["listing"])
            self._send(Signal("view", card["listing"]))

    def spot(self) -> str | None:
        return self.rows.current["listing"] if self.rows.current else None

    def reveal(self, spot: str) -> None:
        self.rows.select(spot)

    def obstacle(self, command: str) -> str | None:
        if command in _ON_A_HOUSEHOLD and not self._is_household:
            return "That is for an advisor's board. This is what the public sees of a market."
        if command in _ON_A_CARD and not (self.view == "cards" and self.rows.current):
            return "No card is on screen."
        if command == "copy_link" and not self._selected["url"]:
            return "This home has no link."
        return super().obstacle(command)

    @property
    def _selected(self) -> Body:
        assert self.rows.current
        return self.rows.current

    def _send(self, signal: Signal, said: str | None = None) -> None:
        agent = self.id_of_agent

        async def work(caller: Caller) -> str | None:
            await advisor.send(caller, agent, [signal])
            if signal.type == "say":
                self._unsent = ""
            return said

        self.deck.jobs.start("", work)

    async def do_thumb_up(self) -> None:
        self._send(Signal("up", self._selected["listing"]))

    async def do_thumb_down(self) -> None:
        self._send(Signal("down", self._selected["listing"]))

    async def do_save(self) -> None:
        self._send(Signal("save", self._selected["listing"]))

    async def do_zero(self) -> None:
        self._send(
            Signal("zero", self._selected["listing"]),
            "Asked. The briefing will show at the foot of the card.",
        )

    async def do_answer(self) -> None:
        card = self._selected

        async def chosen(text: str) -> None:
            self._send(
                Signal("answer", card["listing"], text, card["yearning"]),
                "Thank you. That is noted.",
            )

        choices = [Choice(choice, choice) for choice in card["choices"]]
        await self.app.push_screen(Picker(card["question"], choices, chosen, own_words=True))

    async def do_chat(self) -> None:
        def entered(text: str) -> None:
            self._unsent = text  # offered again if it is refused
            self._send(Signal("say", text=text))

        self.switch("chat")
        self.deck.prompt.open("Say", self.chat, self._unsent, entered=entered)

    async def do_limits(self) -> None:
        agent = self.id_of_agent

        async def submit(caller: Caller, answers: Answers) -> str:
            if not (given := setup.limits(answers)):
                return "Nothing was changed."
            return (await advisor.set_limits(caller, agent, **given)).limits

        intro = [say("Fill in those to change. ", ("0, or “any”, lifts a limit.", MUTED))]
        await self.app.push_screen(
            Form(self.deck.jobs, "Limits", intro, setup.LIMITS, "save", submit)
        )

    async def do_copy_link(self) -> None:
        self.app.copy_to_clipboard(web(self._selected["url"]).plain)
        self.deck.tell("The link was sent to your terminal's clipboard.")

    def explain(
        self, cited: Sequence[int], path: str | None = None, lead: Sequence[Block] = ()
    ) -> None:
        super().explain(cited, PROFILE if self._is_household else None, lead)

    async def do_why(self) -> None:
        agent = self.id_of_agent
        card = self._selected
        path = self._page_of(card)

        async def fetch(caller: Caller) -> Sequence[Block]:
            page = await wiki.page(caller, agent, path)
            history = await wiki.page_history(caller, agent, page.path)
            blocks: list[Block] = [field_line("Page", link(page.title, f"page:{page.path}"))]
            if "chance" in card:
                blocks.append(
                    field_line("Brought", f"at a {card['chance']:.0%} chance of a thumbs-up")
                )
                blocks.append(
                    field_line("Ranked by", link("the household's profile", f"page:{PROFILE}"))
                )
                blocks.append(
                    field_line("Asks about", link(card["yearning"], f"yearning:{card['yearning']}"))
                )
            blocks += [
                field_line("Written by", evidence.author(self.live, r))
                for r in history.revisions[:3]
            ]
            found = await wiki.why(caller, agent, page.citations, page.path)
            blocks += (
                [BLANK, *evidence.provenance(self.live, found, page.path, page.content)]
                if found
                else []
            )
            if "chance" in card and (
                cited := claims_in((await wiki.page(caller, agent, PROFILE)).content)
            ):
                blocks += [*section("What it knows of them"), *markdown.render("\n".join(cited))]
            return blocks

        self.deck.read("Why it believes that", fetch)
