"""The second reading: a fresh conversation that sees only new texts and their evidence."""

import re
from collections.abc import Sequence

from agents.model.protocol import Model
from agents.model.reasons import ModelFailed, Reason
from agents.runtime import prompting
from agents.runtime.context import Context
from agents.runtime.conversation import Conversation
from agents.runtime.gate.writing import Writing
from brain.wiki.text import clip, one_line

BEAT = "check"  # `model.beats` may name another model for it
_VERDICT = re.compile(r"^\W*(?:text )?(\d+)\W+(PASS|FAIL)\b\W*?(?: (.*))?$", re.M | re.I)
_REMINDER = "Answer with one line for each text, such as `1: PASS` or `2: FAIL reason`."


async def objections(ctx: Context, model: Model, writings: Sequence[Writing]) -> dict[Writing, str]:
    """Say why each writing fails that its evidence does not support. Every one needs a verdict."""
    system = prompting.shared("second_reading")
    reading = await Conversation.start(ctx, model, system, _request(writings), beat=BEAT)
    failed = _failures(await reading.until_done(), len(writings))
    if failed is None:
        await reading.tell(_REMINDER)
        failed = _failures(await reading.until_done(), len(writings))
    if failed is None:
        raise ModelFailed(Reason.UNCHECKED)
    return {writings[number - 1]: reason for number, reason in failed.items()}


def _request(writings: Sequence[Writing]) -> str:
    """Lay out each piece of evidence once, however many texts rest on it."""
    pieces = dict.fromkeys(piece for writing in writings for piece in writing.evidence)
    labels = {piece: f"E{number}" for number, piece in enumerate(pieces, 1)}
    parts = [f"Evidence {label}:\n{piece}" for piece, label in labels.items()]
    for number, writing in enumerate(writings, 1):
        rests_on = ", ".join(dict.fromkeys(labels[piece] for piece in writing.evidence))
        lines = [f"Text {number} rests on {rests_on or 'no evidence'}."]
        lines.append(prompting.data("about", writing.about))
        if writing.text:
            lines.append(prompting.data("text", writing.text))
        parts.append("\n".join(lines))
    return "\n\n".join([*parts, _REMINDER])


def _failures(answer: str, texts: int) -> dict[int, str] | None:
    """Read the reasons for failing, by number, or give None unless every text has a verdict."""
    verdicts = _VERDICT.findall(answer)
    if {int(number) for number, _, _ in verdicts} != set(range(1, texts + 1)):
        return None
    return {
        int(number): clip(one_line(reason), 300) or "Its evidence does not support it."
        for number, verdict, reason in verdicts
        if verdict.upper() == "FAIL"
    }
