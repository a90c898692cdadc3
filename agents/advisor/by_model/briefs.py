"""A model's morning brief."""

from datetime import timedelta

from agents.advisor import new_cards, situation
from agents.advisor.homes import card_rows
from agents.advisor.tools import home_text, wishes
from agents.clock import stamp
from agents.model import reasons
from agents.runtime import gated, prompting
from agents.runtime.context import Context
from agents.runtime.gate.acts import Deed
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
        await _prompt(ctx, facts),
        Toolbox(ctx, ctx.draft("model", ()), "writing", [], finisher=write_brief),
        gated.Message("The household's morning brief", MAX_CHARS, deeds),
    )
    text = await gated.attempt(ctx, task)
    return text and as_text(text)


async def _prompt(ctx: Context, facts: str) -> str:
    """Show the news and the last day's new homes, so that it can say which is best, and why."""
    now = await situation.of_run(ctx, ctx.draft())
    since = stamp(ctx.now - timedelta(days=1))
    new = [card for card in await card_rows.live(now.draft) if (card.brought_at or "") > since]
    new.sort(key=lambda card: card.brought_at or "", reverse=True)
    homes = await now.homes([card.listing for card in new[: new_cards.MOST]])
    parts = [
        prompting.today(ctx),
        prompting.data("news", facts),
        *await home_text.listed(now, list(homes.values())),
        *await wishes.shown(ctx),
    ]
    return "\n\n".join(parts)
