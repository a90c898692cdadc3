"""A household's board. It is read from the brain, so a signal shows as soon as it is accepted."""

from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager
from dataclasses import dataclass

from agents.advisor import messages, situation
from agents.advisor.display import morning_brief, projections, views
from agents.advisor.homes import card_rows
from agents.advisor.homes.news import News
from agents.advisor.household import history, matching
from agents.advisor.learning import beliefs
from agents.advisor.learning.beliefs import Belief, CalledWrong
from agents.advisor.results import Card, Learning, Message
from agents.advisor.situation import Situation
from agents.board import asking
from agents.board.briefing import Briefing
from agents.runtime.kind import BoardRequest, Section

BRIEFINGS_WITHOUT_A_CARD = 20
MESSAGES_PRINTED = 10
PAUSED = (
    "Your advisor is paused, so it will not reply or bring new homes for now. "
    "Whatever you send is kept, and it will catch up when it is back."
)
_AUTHORS = {
    "person": "You",
    "model": "Advisor (a model)",
    "code": "Advisor",
    "operator": "Operator",
}


@dataclass(frozen=True, kw_only=True)
class AdvisorBoard:
    agent: str
    cards: tuple[Card, ...]  # newest first
    read: str | None
    brief: str | None
    messages: tuple[Message, ...]  # oldest first
    learning: tuple[Learning, ...]
    beliefs: tuple[Belief, ...]  # what their reactions show, strongest first
    called_wrong: tuple[CalledWrong, ...]
    agree: tuple[str, ...]  # sentences on where the people of a household agree
    differ: tuple[str, ...]
    briefings: tuple[Briefing, ...]  # on homes that they have looked at
    news: tuple[News, ...]  # of the last week, oldest first
    notices: tuple[str, ...]  # a pause, old listings, or musts that no home meets
    people: tuple[str, ...]  # those who have given a name
    paused: bool
    waiting: Message | None  # it asked for a person, and the operator has not replied

    def sections(self) -> list[Section]:
        brief = self.brief or ""
        found = [
            Section("Please note", "\n".join(text for text in self.notices if text not in brief)),
            Section("This morning", brief),
            Section("Your search", self.read or ""),
            *map(_card_section, self.cards),
        ]
        for briefing in self.briefings:
            title = f"Briefing {briefing.listing}: {briefing.title}"
            found.append(Section(title, asking.from_briefing(briefing)))
        learned = [
            f"{item.prompt} {item.answer} ({item.confidence:.0%} sure)"
            for item in self.learning
            if item.answer
        ]
        learned += [f"Belief {one.key}: {one.headline}" for one in self.beliefs]
        chat = map(_chat_line, self.messages[-MESSAGES_PRINTED:])
        found.append(Section("What I'm learning about you", "\n".join(learned)))
        found.append(Section("Messages", "\n".join(chat)))
        return found


def _card_section(card: Card) -> Section:
    choices = "  ".join(f"[{number}] {choice}" for number, choice in enumerate(card.choices, 1))
    if card.answer:
        choices += f"  (You said: {card.answer})"
    lines = (card.body, card.url, card.question and f"{card.question}  {choices}")
    reaction = f" ({card.reaction})" if card.reaction else ""
    return Section(f"Card {card.listing}{reaction}", "\n".join(filter(None, lines)))


def _chat_line(message: Message) -> str:
    about = f", on {message.title}" if message.title and message.title not in message.text else ""
    taken_back = " (taken back)" if message.retracted else ""
    who = message.by or _AUTHORS[message.author]
    return f"#{message.event} {who}{about}: {message.text}{taken_back}"


@asynccontextmanager
async def opened(
    request: BoardRequest, only: Collection[str] | None = None
) -> AsyncIterator[Situation]:
    """Read a household outside any run."""
    async with request.open_brain() as brain:
        draft = history.reading(brain)
        now = situation.local_time(request.now, request.agent, request.config)
        yield await situation.load(draft, request.board, request.agent.parent, now, only)


async def show(request: BoardRequest) -> AdvisorBoard:
    async with opened(request) as now:
        brain = now.draft.brain
        cards = await views.cards(now, await card_rows.live(now.draft))
        marks = now.household.marks
        looked_at = [key for key, mark in marks.items() if mark.looked and not mark.ruled_out]
        looked_at.sort(key=lambda key: (marks[key].followed, marks[key].touched_at), reverse=True)
        briefed = [*(card.listing for card in cards), *looked_at[:BRIEFINGS_WITHOUT_A_CARD]]
        notices = [
            PAUSED if request.paused else None,
            morning_brief.staleness(now.market, now.viewpoint.today),
            *matching.warnings(now.household.search, now.market, now.viewpoint),
        ]
        believed = await beliefs.stored(now.draft)
        return AdvisorBoard(
            agent=request.agent.ref,
            cards=tuple(cards),
            read=await projections.read_text(brain),
            brief=await projections.brief_text(brain),
            messages=tuple(await messages.latest(brain, now.household.retracted)),
            learning=await projections.learning_items(brain),
            beliefs=beliefs.undisputed(believed.items, now.household),
            called_wrong=beliefs.called_wrong(believed, now.household),
            agree=believed.agree,
            differ=believed.differ,
            briefings=tuple((await now.briefings(briefed)).values()),
            news=tuple(await now.news()),
            notices=tuple(filter(None, notices)),
            people=tuple(now.household.people),
            paused=request.paused,
            waiting=await messages.waiting_for_person(brain),
        )
