"""A model's morning brief."""

from agents.advisor import pages
from agents.runtime import guard, model, prompting
from agents.runtime.context import Context
from agents.runtime.toolbox import Toolbox
from brain.wiki.text import clip

MAX_CHARS = 1200


async def write(ctx: Context, facts: str) -> str | None:
    """Put the brief that code wrote into the model's own words."""
    ctx.no_model = model.absent(ctx.config)
    if ctx.no_model:
        return None
    given = f"{prompting.data('today', facts)}\n\n{await prompting.pages(ctx, [pages.PROFILE])}"
    written = []

    async def write_brief(text: str) -> str:
        """Write this morning's brief to the buyer, in plain text."""
        if not text.strip() or not prompting.is_grounded(text, given) or len(text) > MAX_CHARS:
            raise guard.Refused(
                [f"A brief has 1 to {MAX_CHARS} characters, and only numbers that you were given."]
            )
        written.append(clip(text.strip(), MAX_CHARS))
        return "Written."

    system = await prompting.system(
        ctx, "Write this morning's brief with `write_brief`, then end your turn.", "brief"
    )
    done = await model.attempt(
        ctx, system, given, Toolbox(ctx, ctx.draft("model", ()), "writing", write_brief)
    )
    return written[-1] if written and done is not None else None
