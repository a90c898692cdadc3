"""What a household is told when a model was meant to write to it, and code did instead."""

from agents.model import reasons
from agents.model.reasons import Reason
from agents.runtime.context import Context


def why(ctx: Context) -> str:
    """Give one sentence, or none if the advisor has no model or its model did not fail."""
    if not ctx.no_model or ctx.no_model.reason in reasons.CHOSEN:
        return ""
    match ctx.no_model.reason:
        case Reason.WITHHELD | Reason.UNCHECKED:
            cause = "What I first wrote did not pass my fact check"
        case Reason.TOO_FAST:
            cause = "We have covered a lot in a short time, and I need a few minutes to catch up"
        case _:
            cause = "I can't write in my own words right now"
    return f"{cause}, so this comes straight from my records."
