"""The tools that put cards up, take them down, and keep the shortlist."""

from dataclasses import dataclass, field, replace
from typing import Annotated, Literal

from pydantic import Field

from agents.advisor import knowledge, new_cards, situation
from agents.advisor.homes import card_rows
from agents.advisor.household import understood
from agents.advisor.household.signals import STAGES
from agents.advisor.knowledge import Knowledge
from agents.advisor.situation import Situation
from agents.advisor.tools import home_text, naming, their_word, wishes
from agents.board import criteria
from agents.board.entry import Entry
from agents.errors import BadInput
from agents.runtime import prompting
from agents.runtime.context import Context
from agents.runtime.gate.acts import Deed
from agents.runtime.gate.writing import Writing
from agents.runtime.toolbox import Done
from agents.runtime.tools.arguments import EventId, Short
from brain.draft import Draft
from brain.wiki.text import one_line

CANDIDATES = 10
Remark = Annotated[str, Field(max_length=400)]


@dataclass(frozen=True)
class BoardTools:
    ctx: Context
    draft: Draft
    chosen: dict[str, Entry] = field(default_factory=dict)  # even if its note was then refused

    async def scout(self) -> str:
        """List the best homes for them that break no must and that they have not met, best first."""
        now = await situation.of_run(self.ctx, self.draft)
        picks = await new_cards.candidates(
            self.ctx, self.draft, await knowledge.of(now), CANDIDATES
        )
        shown = await home_text.listed(now, [home for home, _ in picks])
        rated = [
            f"Chance {chance:.0%}:\n{text}" for (_, chance), text in zip(picks, shown, strict=True)
        ]
        return "\n".join(rated) or prompting.data("results", "No new home meets their musts.")

    async def author_card(self, listing: Short, why: Short, does_not_fit: Remark = "") -> Done:
        """Put a home on their board, or rewrite your note on a card that is there.

        `why` is one or two sentences to them on why you chose it. `does_not_fit` is a short phrase
        for what you read in its description that runs against their wishes, if anything does.
        """
        now = await situation.of_run(self.ctx, self.draft)
        known = await knowledge.of(now)
        home = await naming.find(now, listing)
        card = (await card_rows.get(self.draft, [home.listing])).get(home.listing)
        if not (card and card.is_live):
            self._check_new(now, home, was_carded=card is not None)
            self.chosen[home.listing] = home
            await self.bring(known, home)
            card = (await card_rows.get(self.draft, [home.listing]))[home.listing]
        evidence = (
            *await home_text.listed(now, [home]),
            *await wishes.shown(self.ctx),
        )
        noted = replace(card, note=one_line(why), misfit=one_line(does_not_fit) or None)
        await new_cards.save(self.draft, known, [noted])
        text = f"{why}\nWhat does not fit: {does_not_fit}" if does_not_fit else why
        writing = Writing(f"A note to the household on the card of {home.title}", text, evidence)
        return Done(f"{home.title} is on their board.", [writing], [Deed.ADDED_CARD])

    async def bring(self, known: Knowledge, home: Entry) -> None:
        (chance,) = known.taste.chances([home])
        await new_cards.bring(self.ctx, self.draft, known, home, chance)

    async def take_down(self, listing: Short, reason: Short, event: EventId) -> Done:
        """Take a home off their board for good, because of what they wrote in this event.

        `reason` finishes the sentence "Not on the board: …", such as "it is a split-level".
        """
        now = await situation.of_run(self.ctx, self.draft)
        home = await naming.find(now, listing)
        word = await their_word.in_event(self.draft, event)
        told = f"{home.title} is off their board."
        if now.household.mark(home.listing).dismissed:
            return Done(told, deeds=[Deed.REMOVED_CARD])
        self._check_is_latest(now, home, event)
        if now.household.mark(home.listing).saved:
            await understood.act(self.draft, event, "stage", home.listing, "out")
        await understood.act(self.draft, event, "dismiss", home.listing, one_line(reason))
        about = f"The reason for taking {home.title} off their board"
        evidence = (*await home_text.listed(now, [home]), *word.evidence)
        return Done(told, [Writing(about, reason, evidence)], [Deed.REMOVED_CARD])

    async def shortlist(
        self,
        listing: Short,
        event: EventId,
        stage: Literal["to_view", "viewed", "offered", "out", "remove"] | None = None,
        note: Remark = "",
    ) -> Done:
        """Save a home at a stage, move it, remove it, or add a note, as they asked in this event."""
        if not (stage or note):
            raise BadInput("Give a stage, a note or both. To save a home, give the stage to_view.")
        now = await situation.of_run(self.ctx, self.draft)
        home = await naming.find(now, listing)
        word = await their_word.in_event(self.draft, event)
        self._check_is_latest(now, home, event)
        changes = []
        if stage == "remove":
            await understood.act(self.draft, event, "unsave", home.listing)
            changes.append("removed from their shortlist")
        elif stage:
            await understood.act(self.draft, event, "stage", home.listing, stage)
            changes.append(f"on their shortlist as “{STAGES[stage]}”")
        if note:
            await understood.act(self.draft, event, "note", home.listing, one_line(note))
            changes.append("given a note")
        told = f"{home.title} is {' and '.join(changes)}."
        evidence = (*await home_text.listed(now, [home]), *word.evidence)
        deeds = [Deed.CHANGED_SHORTLIST]
        if stage in ("out", "to_view"):
            deeds.append(Deed.REMOVED_CARD if stage == "out" else Deed.ADDED_CARD)
        return Done(told, [Writing(f"A change to their shortlist: {told}", note, evidence)], deeds)

    def _check_new(self, now: Situation, home: Entry, *, was_carded: bool) -> None:
        if was_carded or now.household.mark(home.listing).ruled_out:
            standing = home_text.standing(now, home.listing)
            raise BadInput(
                f"They have met {home.title} before, so leave it off. {standing}".strip()
            )
        if home.status != "for_sale" or home.missing_from:
            raise BadInput(f"{home.title} is not known to be for sale.")
        for must in now.household.search.musts:
            if not criteria.keep([home], [must], now.viewpoint):
                raise BadInput(f"{home.title} breaks a must: {criteria.describe(must)}.")
        new = [card for card in card_rows.staged(self.draft) if card.listing in self.chosen]
        if len(new) >= new_cards.MOST:
            raise BadInput(f"{new_cards.MOST} homes at a time is the most.")

    def _check_is_latest(self, now: Situation, home: Entry, event: int) -> None:
        mark = now.household.mark(home.listing)
        latest = max(mark.event, mark.shelved.event if mark.shelved else 0)
        if latest > event:
            raise BadInput(f"They have judged {home.title} since, in event {latest}. That stands.")
