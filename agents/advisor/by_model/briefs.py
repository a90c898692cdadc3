"""A model's morning brief."""

from agents.advisor.tools import wishes
from agents.model import reasons
from agents.runtime import gated, prompting
from agents.runtime.context import Context
from agents.runtime.gate.deeds import Deed
from agents.runtime.toolbox import Done, Toolbox
from brain.wiki.text import as_text

MAX_CHARS = 1200


async def write(ctx: Context, facts: str) -> str | None:
    """Put the brief that code wrote into the model's own words."""
    ctx.no_model = reasons.absent(ctx.config)
    if ctx.no_model:
        return None

    async def write_brief(text: str) -> Done:
        """Write this morning's brief to the household, in plain text."""
        return Done("Received.", delivered=text)

    # The scout and the tending have just done these.
    deeds = [Deed.ADDED_CARD, Deed.REMOVED_CARD]
    task = gated.Task(
        await prompting.system(ctx, "Write this morning's brief with `write_brief`.", "brief"),
        "\n\n".join(
            [prompting.today(ctx), prompting.data("news", facts), *await wishes.shown(ctx)]
        ),
        Toolbox(ctx, ctx.draft("model", ()), "writing", [], finisher=write_brief),
        gated.Message("The household's morning brief", MAX_CHARS, deeds),
    )
    text = await gated.attempt(ctx, task)
    return text and as_text(text)
