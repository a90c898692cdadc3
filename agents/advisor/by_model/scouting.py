"""A model's choice of today's homes."""

from agents.advisor import pages
from agents.advisor.tables import CARDS
from agents.runtime import model, prompting
from agents.runtime.context import Context
from agents.runtime.toolbox import Toolbox
from brain.draft import Draft


async def choose(ctx: Context) -> Draft | None:
    """Return a draft that brings the homes that the model chose, with its note on each."""
    ctx.no_model = ctx.no_model or model.absent(ctx.config)
    if ctx.no_model:
        return None
    from agents.advisor.tools import AdvisorTools
    from agents.runtime import tools

    draft = ctx.draft("model")
    advisor_tools = AdvisorTools(ctx, draft)
    prompt = "\n\n".join(
        [await prompting.pages(ctx, [pages.PROFILE]), "The shortlist:", await advisor_tools.scout()]
    )
    system = await prompting.system(
        ctx, prompting.prompt("agents.advisor", "scouting"), "scout", "board", "reactions"
    )
    toolbox = Toolbox(
        ctx,
        draft,
        "scouting",
        *tools.WikiTools(draft).reading,
        advisor_tools.scout,
        advisor_tools.author_card,
        advisor_tools.read_reactions,
    )
    return (
        draft
        if await model.attempt(ctx, system, prompt, toolbox) is not None and draft.staged(CARDS)
        else None
    )
