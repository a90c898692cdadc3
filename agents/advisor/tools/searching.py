"""The tools that change a household's search, on its own word."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from agents.advisor import situation
from agents.advisor.homes import card_rows
from agents.advisor.household import limits, matching, search, understood
from agents.advisor.household.search import Change, Search
from agents.advisor.situation import Situation
from agents.advisor.tools import change_checks, confirming, their_word
from agents.advisor.tools.confirming import Awaiting
from agents.advisor.tools.their_word import TheirWord
from agents.board import criteria, fields
from agents.board.criteria import Criterion
from agents.errors import BadInput
from agents.runtime import guard, prompting
from agents.runtime.context import Context
from agents.runtime.gate.acts import Deed
from agents.runtime.gate.writing import Writing
from agents.runtime.toolbox import Done, Tool
from agents.runtime.tools.arguments import EventId, Short
from brain.draft import Draft
from brain.wiki.text import count

AREAS_SHOWN = 60
_MOVE = re.compile(r"(?P<field>[^+]+?) ?(?P<sign>[+-]) ?(?P<amount>[$\d][^%]*)(?P<percent>%)?")


@dataclass(frozen=True)
class SearchTools:
    ctx: Context
    draft: Draft
    can_ask: bool  # whether the conversation ends in a message to the household

    @property
    def all(self) -> list[Tool]:
        return [self.change_search, self.confirm_search]

    async def change_search(
        self,
        event: EventId,
        must: Sequence[Short] = (),
        prefer: Sequence[Short] = (),
        move: Sequence[Short] = (),
        drop: Sequence[Short] = (),
        places: Sequence[Short] = (),
        down: float | Short | None = None,
        rate: float | None = None,
    ) -> Done:
        """Change their search as they asked in this event, and learn how many homes remain.

        must, prefer: criteria such as ask<=900000, beds>=3, hoa=0, type!=condo, area=Uptown,60640,
        miles:work<=5, text!~split-level. The scout never breaks a must; a wish is a preference.
        move: shifts a standing figure, such as ask+50000, beds-1 or ask+10%.
        drop: a field (hoa), one criterion (type!=condo) or a place (place:work).
        places: NAME=ADDRESS or NAME=LAT,LON, as they gave it. down is dollars, or like "20%".
        rate is in percent.
        """
        now = await situation.of_run(self.ctx, self.draft)
        word = await their_word.in_event(self.draft, event)
        standing = now.household.search
        wishes = limits.Wishes(
            must=must, prefer=prefer, drop=drop, places=places, down=down, rate=rate
        )
        located = await situation.with_places(self.ctx, now, limits.addresses_in(wishes))
        change = limits.read(wishes, standing, located.market)
        change = replace(
            change, add=(*change.add, *(_moved(text, standing, event) for text in move))
        )
        change = replace(
            change, add=tuple(new for new in change.add if new not in standing.criteria)
        )
        if _contents(standing.after(change)) == _contents(standing):
            return Done(f"Their search already has that. {_outlook(now, standing)}")
        _check_areas(change, now)
        if faults := [
            *_overruled(now, event, change),
            *change_checks.faults(word, change, standing),
        ]:
            raise guard.Refused(faults)
        if _matches(now, standing) and not _matches(now, standing.after(change)):
            return await self._hold(now, word, change)
        return await self._apply(now, word, change, ())

    async def confirm_search(self, event: EventId) -> Done:
        """Make the change that awaits confirmation, because they said yes in this later event."""
        waiting = await confirming.awaiting(self.draft)
        if not waiting:
            raise BadInput("No change awaits confirmation.")
        word = await their_word.in_event(self.draft, event)
        if event <= waiting.event or not waiting.is_asked or not word.agrees:
            raise guard.Refused([f"Event {event} is not a yes to that. Ask them, and wait."])
        now = await situation.of_run(self.ctx, self.draft)
        change = limits.checked(waiting.change, now.household.search)
        return await self._apply(now, word, change, [prompting.data("asked", waiting.question)])

    async def _hold(self, now: Situation, word: TheirWord, change: Change) -> Done:
        outlook = _outlook(now, now.household.search.after(change))
        question = f"Should I make this change? {search.describe(change)} {outlook}"
        earlier = await confirming.awaiting(self.draft)
        if not earlier or earlier.event != word.event.id or earlier.change != change:
            waiting = Awaiting(word.event.id, change, question, self.can_ask, self.ctx.at)
            confirming.keep(self.draft, waiting)
        what_next = "Ask them to confirm it." if self.can_ask else "They will be asked."
        told = f"NOT changed, since it would empty their board: {search.describe(change)} {outlook}"
        return Done(f"{told} {what_next}", [_writing(now, word, change, ())])

    async def _apply(
        self, now: Situation, word: TheirWord, change: Change, context: Sequence[str]
    ) -> Done:
        changed = now.household.search.after(change)
        viewpoint = changed.viewpoint(self.ctx.today, now.market.mortgage_rate)
        on_board = [
            card.home
            for card in await card_rows.live(self.draft)
            if not now.household.mark(card.listing).followed
        ]
        lost = len(on_board) - len(criteria.keep(on_board, changed.musts, viewpoint))
        await understood.change(self.draft, word.event.id, change)
        if await confirming.awaiting(self.draft):
            confirming.keep(self.draft, None)
        told = f"Changed: {search.describe(change)} {_outlook(now, changed)}"
        deeds = [Deed.CHANGED_SEARCH]
        if lost:
            told += f" It takes {count(lost, 'card')} off their board."
            deeds.append(Deed.REMOVED_CARD)
        return Done(told, [_writing(now, word, change, context)], deeds)


def as_evidence(now: Situation) -> str:
    """Show their search, with each criterion as the tools take it."""
    wanted = now.household.search
    lines = [f"{search.describe_criterion(one)} [{one}]" for one in wanted.criteria]
    lines += map(search.describe_place, wanted.places)
    return prompting.data(
        "search", "\n".join([*(lines or ["No criteria."]), _outlook(now, wanted)])
    )


def _writing(now: Situation, word: TheirWord, change: Change, context: Sequence[str]) -> Writing:
    about = f"A change to this search. All but what is marked (preferred) is a must: {search.describe(change)}"
    if any(criterion.field == "area" for criterion in change.add):
        about += " ZIP codes may stand for neighborhoods that this market does not name."
    if change.drop and not _matches(now, now.household.search):
        about += " A must that matches no home may be dropped, so that they see some."
    return Writing(about, "", (as_evidence(now), *context, *word.evidence))


def _contents(wanted: Search) -> tuple[object, ...]:
    return set(wanted.criteria), set(wanted.places), wanted.financing


def _matches(now: Situation, wanted: Search) -> int:
    viewpoint = wanted.viewpoint(now.viewpoint.today, now.market.mortgage_rate)
    return len(matching.matches(wanted, now.market, viewpoint))


def _outlook(now: Situation, wanted: Search) -> str:
    viewpoint = wanted.viewpoint(now.viewpoint.today, now.market.mortgage_rate)
    return matching.outlook(wanted, now.market, viewpoint)


def _moved(text: str, standing: Search, event: int) -> Criterion:
    """Read `FIELD+AMOUNT` as the criterion that it leaves."""
    match = _MOVE.fullmatch(text.strip())
    if not match:
        raise BadInput(f"{text!r} is not a move. Write one like ask+50000, beds-1 or ask+10%.")
    field = fields.field(match["field"])
    bounds = [one for one in standing.criteria if one.field == field.name and one.op[0] in "<>"]
    # Of a range or a must beside a preference, the must's upper bound is the one that is meant.
    old = min(bounds, key=lambda one: (not one.must, one.op), default=None)
    if old is None or not isinstance(old.value, int | float):
        raise BadInput(f"Their search has no figure for {field.name} to move. Ask them for one.")
    if standing.events[old] == event:
        return old  # these same words have moved it already
    is_dollars = field.unit == "dollars" and not match["percent"]
    amount = criteria.read_number(
        fields.FIELDS["cut" if is_dollars else "sqft"], match["amount"].strip()
    )
    if match["percent"]:
        amount = old.value * amount / 100
    value = old.value + amount if match["sign"] == "+" else old.value - amount
    return criteria.parse(f"{old.field}{old.op}{value:.2f}", must=old.must)


def _overruled(now: Situation, event: int, change: Change) -> list[str]:
    """Refuse to go against a later word of theirs, or to lift a criterion by the words that set it."""
    since = now.household.search.events
    is_stuck = not _matches(now, now.household.search)
    later = [new.field for new in change.add if event < since.get(new.field, 0)]
    for name in map(change_checks.field_of, change.drop):
        if event < since.get(name, 0) or (event == since.get(name) and not is_stuck):
            later.append(name)
    return [f"{name} changes only on words later than event {since[name]}." for name in later]


def _check_areas(change: Change, now: Situation) -> None:
    if unknown := matching.unknown_areas(change.add, now.market):
        known = ", ".join(sorted(now.market.areas.values())[:AREAS_SHOWN])
        raise BadInput(
            f"{' '.join(unknown)} Use the names or ZIP codes that cover it, if you are sure of "
            f"them, and tell them so. Otherwise ask.\n{prompting.data('areas', known)}"
        )
