"""The tool that changes yearnings."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Literal

from pydantic import Field

from agents.errors import BadInput
from agents.runtime import guard, prompting
from agents.runtime.gate import writing
from agents.runtime.gate.writing import Writing
from agents.runtime.guard import lines
from agents.runtime.toolbox import Done
from agents.runtime.tools.arguments import EventId, Short
from brain import events, yearnings
from brain.draft import Draft
from brain.wiki.text import one_line
from brain.yearnings import Yearning


@dataclass(frozen=True)
class YearningTools:
    draft: Draft
    source: str = "observed"  # of a yearning that the model adds

    async def brain_write(
        self,
        key: Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9-]{1,39}$")],
        reason: Short,
        evidence: Annotated[Sequence[EventId], Field(min_length=1, max_length=20)],
        confidence: Annotated[float, Field(ge=0, le=1)] | None = None,
        answer: Short | None = None,
        status: Literal["open", "resolved"] | None = None,
        prompt: Short | None = None,
    ) -> Done:
        """Move a yearning's confidence, answer, resolve or reword it. A new key adds one."""
        found = await events.by_id(self.draft.brain, evidence)
        cited = [event for event in found.values() if event.origin != events.OWN]
        if len(cited) < len(set(evidence)):
            raise guard.Refused(
                ["Every id in `evidence` must be an event, and not this agent's own output."]
            )
        if faults := lines.misquoted(answer or "", cited):
            raise guard.Refused([f"In that answer, {fault}" for fault in faults])
        old = await self._yearning(key, prompt)
        if old.ceiling is not None and (answer or status or prompt):
            raise guard.Refused(
                [f"Code answers {key} from the data. Add what you know as claims on {old.page}."]
            )
        new = replace(old, prompt=one_line(prompt or old.prompt), status=status or old.status)
        quoted = tuple(map(prompting.event, cited))
        writings = []
        if prompt:
            writings.append(Writing("A standing question to ask", prompt, quoted))
        if answer:
            new = replace(new, answer=one_line(answer), lacks=None)
            writings.append(Writing(f"An answer to the question: {new.prompt}", answer, quoted))
        to = old.confidence if confidence is None else confidence
        # The reason is kept in the yearning's history. It is an opinion, so only code checks it.
        moved = prompting.data("confidence", f"From {old.confidence:.2f} to {to:.2f}.")
        if faults := writing.faults(Writing("A reason", reason, (*quoted, moved))):
            raise guard.Refused(faults)
        await yearnings.move(self.draft, new, to, one_line(reason), evidence)
        return Done("Done.", writings)

    async def _yearning(self, key: str, prompt: str | None) -> Yearning:
        known = await yearnings.current(self.draft)
        if key in known:
            return known[key]
        if not prompt:
            raise BadInput(
                f"There is no yearning {key}. Those that exist: {', '.join(known)}. "
                "A new one needs a prompt."
            )
        return Yearning(key, "", source=self.source, added_at=self.draft.at)
