"""What the keys do on a household's homes, whichever view lists them."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from functools import partial

from agents.advisor import actions, browsing
from agents.advisor.household.signals import HOUSEHOLD, STAGES, Signal
from agents.advisor.results import HomeDetails, Undoable
from agents.board.entry import Entry
from agents.fleet.action import Caller
from console.tui.commands import Command, Handler, Handlers
from console.tui.dialogs.picker import Choice, Picker
from console.tui.household import telling
from console.tui.household.speaking import Speaking
from console.tui.layout import Block
from console.tui.text import MUTED, say, web
from console.tui.views.view import View

_DID = {"up": "Liked", "down": "Passed on", "save": "Saved", "stage": "Moved"}
_UNSAVE = "unsave"


def _undoable(home: HomeDetails) -> list[tuple[int, Choice]]:
    found = [(one.event, one.by, f"{_DID[one.type]} {home.title}") for one in home.signals]
    found += [(note.event, note.by, f"Note on {home.title}: {note.text}") for note in home.notes]
    return [
        (event, Choice(str(event), what if who == HOUSEHOLD else f"{who}: {what}"))
        for event, who, what in found
    ]


class HomeKeys(Speaking):
    def __init__(self, view: View, current: Callable[[], Entry | HomeDetails | None]) -> None:
        """`current` gives the home under the cursor."""
        super().__init__(view)
        self._current = current

    def handlers(self) -> Handlers:
        on_a_home: dict[Command, Callable[[], Awaitable[None]]] = {
            Command.THUMB_UP: partial(self._toggle, "up"),
            Command.THUMB_DOWN: partial(self._toggle, "down"),
            Command.SAVE: partial(self._toggle, "save"),
            Command.REASON: self._give_reason,
            Command.NOTE: self._note,
            Command.STAGE: self._stage,
        }
        return {
            **super().handlers(),
            **{
                command: Handler(self.as_someone(run), self._no_home)
                for command, run in on_a_home.items()
            },
            Command.ZERO: Handler(self._dig, self._no_home),
            Command.MARK: Handler(self._mark, self._no_home),
            Command.TAKE_BACK: Handler(self._take_back),
            Command.COMPARE: Handler(self._compare),
            Command.COPY_LINK: Handler(self._copy_link, self._no_link),
        }

    @property
    def _home(self) -> Entry | HomeDetails:
        home = self._current()
        assert home
        return home

    def _no_home(self) -> str | None:
        return None if self._current() else "No home is selected."

    def _no_link(self) -> str | None:
        return self._no_home() or (None if self._home.url else "This home has no link.")

    def looked_at(self) -> None:
        """Count a view. Only a buyer's look is attention, on which the market spends its fetches."""
        home = self._current()
        if self.state.is_buyer and home and home.listing not in self.visit.viewed:
            self.visit.viewed.add(home.listing)
            self.send(Signal("view", home.listing))

    def _mine(self, home: HomeDetails, types: Sequence[str]) -> Undoable | None:
        me = (self.visit.person or HOUSEHOLD).casefold()
        own = (one for one in home.signals if one.type in types and one.by.casefold() == me)
        return next(own, None)

    async def _toggle(self, type: str) -> None:
        """Send a thumb or a save, or take back the same one if it stands."""
        listing = self._home.listing
        agent = self.view.agent_id
        person = self.visit.person or None
        me = (person or HOUSEHOLD).casefold()
        self.visit.last = listing

        async def work(caller: Caller) -> str | None:
            home = await browsing.home(caller, agent, listing)
            same = [one for one in home.signals if (one.type, one.by.casefold()) == (type, me)]
            if not same:
                await actions.send(caller, agent, [Signal(type, listing, by=person)])
                return None
            await actions.send(caller, agent, [Signal("retract", event=same[0].event, by=person)])
            return f"Taken back: {_DID[type]} {home.title}."

        self.in_turn(work)

    async def _give_reason(self) -> None:
        listing = self._home.listing
        if not (home := await self.read_now(partial(browsing.home, listing=listing))):
            return
        vote = self._mine(home, ("up", "down"))
        signal = Signal(
            vote.type if vote else "down", listing, reasons=vote.reasons if vote else ()
        )
        stated = [one for one in home.details if one.value is not None]

        async def chosen(reason: str) -> None:
            if reason in (one.field for one in stated):
                self.send(replace(signal, reasons=tuple(dict.fromkeys((*signal.reasons, reason)))))
            else:
                self.send(replace(signal, text=reason))

        choices = [Choice(one.field, one.label, one.text) for one in stated]
        title = f"Why {'like' if signal.type == 'up' else 'pass on'} {home.title}?"
        await self.view.app.push_screen(Picker(title, choices, chosen, own_words=True))

    async def _dig(self) -> None:
        self.send(
            Signal("zero", self._home.listing), "Asked. Its briefing will show with the home."
        )

    async def _note(self) -> None:
        home = self._home
        pane = self.view.first_pane
        assert pane

        def entered(text: str) -> None:
            self.send(Signal("note", home.listing, text))

        self.state.prompt.open(f"Note on {home.title[:24]}", pane, entered=entered)

    async def _stage(self) -> None:
        home = self._home

        async def chosen(stage: str) -> None:
            if stage == _UNSAVE:
                self.send(Signal("unsave", home.listing), f"{home.title} is off the shortlist.")
            else:
                self.send(Signal("stage", home.listing, stage))

        choices = [Choice(stage, name) for stage, name in STAGES.items()]
        choices.append(Choice(_UNSAVE, "Remove from the shortlist"))
        await self.view.app.push_screen(Picker(f"Where does {home.title} stand?", choices, chosen))

    async def _take_back(self) -> None:
        """Offer what was done to this home, and to the last one, whose card may have come down."""
        current = self._current()
        listings = {self.visit.last, current.listing if current else None}
        homes = await self.read_now(
            partial(browsing.compare, listings=list(filter(None, listings)))
        )
        found = [pair for home in homes or () for pair in _undoable(home)]
        found.sort(key=lambda pair: -pair[0])
        await self.offer_to_take_back([choice for _, choice in found])

    async def _mark(self) -> None:
        listing = self._home.listing
        marked = self.visit.marked
        self.visit.marked = [one for one in marked if one != listing]
        if listing not in marked:
            self.visit.marked.append(listing)
        self.state.selection_changed()

    async def _compare(self) -> None:
        agent = self.view.agent_id
        marked = list(self.visit.marked)
        width = self.view.app.size.width - 8

        async def fetch(caller: Caller) -> list[Block]:
            if homes := await browsing.compare(caller, agent, marked):
                return telling.side_by_side(homes, width)
            mark = self.state.keys[Command.MARK]
            return [say((f"Save some homes, or mark them with {mark}, to compare them.", MUTED))]

        self.state.read("Marked homes" if marked else "The shortlist", fetch, wide=True)

    async def _copy_link(self) -> None:
        self.view.app.copy_to_clipboard(web(self._home.url or "").plain)
        self.state.tell("The link was sent to your terminal's clipboard.")

    def csv(self, write: Callable[[Caller], Awaitable[str]]) -> Handler:
        async def work(caller: Caller) -> str:
            self.view.app.copy_to_clipboard(await write(caller))
            return "Sent to your terminal's clipboard, as CSV."

        async def start() -> None:
            self.state.jobs.start("Copying", work)

        return Handler(start, self._no_home)
