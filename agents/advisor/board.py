"""A household's board. Signals that were accepted show at once, before `react` has published them."""

from dataclasses import dataclass
from typing import Any

from agents.advisor import projections, signals
from agents.runtime.kind import BoardRequest, Section
from brain import events

MESSAGES_SHOWN = 100


@dataclass(frozen=True)
class AdvisorBoard:
    agent: str
    cards: list[dict[str, Any]]  # newest first
    read: str | None
    brief: str | None
    messages: list[dict[str, Any]]
    learning: list[dict[str, Any]]
    briefings: list[dict[str, Any]]

    def sections(self) -> list[Section]:
        found = [Section("This morning", self.brief or ""), Section("Your search", self.read or "")]
        for card in self.cards:
            choices = "  ".join(
                f"[{number}] {choice}" for number, choice in enumerate(card["choices"], 1)
            )
            if card["answer"]:
                choices += f"  (You said: {card['answer']})"
            lines = (card["body"], card["url"], f"{card['question']}  {choices}")
            reaction = f" ({card['reaction']})" if card["reaction"] else ""
            found.append(
                Section(f"Card {card['listing']}{reaction}", "\n".join(filter(None, lines)))
            )
        for briefing in self.briefings:
            title = f"Briefing {briefing['listing']}: {briefing['title']}"
            found.append(Section(title, f"{briefing['verdict']}\n{briefing['deepDive']}"))
        learned = [
            f"{item['prompt']} {item['answer']} ({item['confidence']:.0%} sure)"
            for item in self.learning
            if item["answer"]
        ]
        chat = [f"{message['from']}: {message['text']}" for message in self.messages[-10:]]
        found.append(Section("What I'm learning about you", "\n".join(learned)))
        found.append(Section("Messages", "\n".join(chat)))
        return found


async def show(request: BoardRequest) -> AdvisorBoard:
    agent = request.agent
    assert agent.parent
    board = request.board
    async with request.open_brain() as brain:
        marks = await signals.marks(brain)
        answers = {
            e.data["yearning"]: e.data["words"] for e in await events.latest(brain, 200, ["answer"])
        }
        unanswered = await events.every(
            brain, signals.TYPES, await brain.state(signals.REACT_CURSOR, 0)
        )
    cards = [
        card | projections.reaction(marks.get(key))
        for key, card in (await board.all(agent.id, "card")).items()
    ]
    cards = [card | {"answer": answers.get(card["yearning"])} for card in cards]
    messages = await board.all(agent.id, projections.MESSAGE)
    messages |= {
        event.key: projections.message(event) for event in unanswered if "words" in event.data
    }
    read, brief, learning = [
        await board.one(agent.id, topic) or {}
        for topic in (projections.READ, projections.BRIEF, projections.LEARNING)
    ]
    # Only for homes that this household looked at itself: another's briefing would show that someone else had.
    briefings = await board.get(
        agent.parent, "briefing", (card["listing"] for card in cards if card["listing"] in marks)
    )
    return AdvisorBoard(
        agent=agent.ref,
        cards=sorted(cards, key=lambda card: (card["brought_at"], card["chance"]), reverse=True),
        read=read.get("text"),
        brief=brief.get("text"),
        messages=sorted(messages.values(), key=lambda message: message["event"])[-MESSAGES_SHOWN:],
        learning=learning.get("items", []),
        briefings=list(briefings.values()),
    )
