"""The household's own words, on which alone a model may change its search, board or shortlist."""

import re
from dataclasses import dataclass, replace

from agents.advisor import messages
from agents.advisor.chat import steering
from agents.advisor.household import history, signals
from agents.runtime import guard, prompting
from brain import events
from brain.draft import Draft
from brain.events import Event

_AGREES = re.compile(
    r"\W*(?:yes|yeah|yep|yup|sure|ok(?:ay)?|please|do it|go ahead|sounds good|fine|correct|right"
    r"|that's right|confirm\w*|definitely|absolutely|let's|we're sure|i'm sure|keep it)\b[^?]*",
    re.I,
)


@dataclass(frozen=True)
class TheirWord:
    event: Event
    text: str  # what they wrote, less any request to be steered
    asked: str  # what the advisor had last said to them

    @property
    def agrees(self) -> bool:
        return bool(_AGREES.match(self.text.replace("\u2019", "'")))

    @property
    def meaning(self) -> str:
        """Their words and, if those say yes, what they say yes to."""
        return f"{self.asked}\n{self.text}" if self.agrees else self.text

    @property
    def evidence(self) -> tuple[str, ...]:
        said = prompting.event(replace(self.event, text=steering.rest(self.event.text)))
        return (prompting.data("advisor-had-said", self.asked), said) if self.asked else (said,)


async def in_event(draft: Draft, id: int) -> TheirWord:
    event = (await events.by_id(draft.brain, [id])).get(id)
    if not event or event.origin != signals.BUYER or not event.words:
        raise guard.Refused([f"This takes the household's own words, and event {id} has none."])
    if id in await history.retracted(draft):
        raise guard.Refused([f"They took back event {id}."])
    replies = await events.latest(draft.brain, 20, [messages.REPLY])
    earlier = [reply for reply in replies if reply.id < id and reply.key.startswith("reply:")]
    return TheirWord(event, steering.rest(event.words), earlier[-1].text if earlier else "")
