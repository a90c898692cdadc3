"""A model's reply to a household."""

from collections.abc import Sequence
from dataclasses import dataclass

from agents.advisor import pages
from agents.runtime import model, prompting
from agents.runtime.context import Context
from agents.runtime.toolbox import Toolbox
from brain.draft import Draft
from brain.events import Event
from brain.wiki.page import INDEX


@dataclass(frozen=True)
class Reply:
    draft: Draft  # what the model's tools changed
    text: str


async def write(ctx: Context, spoken: Sequence[Event], understood: str = "") -> Reply | None:
    """Answer these words. `understood` is what code has already done about them, and said."""
    ctx.no_model = model.absent(ctx.config)
    if ctx.no_model:
        return None
    from agents.advisor.tools import AdvisorTools
    from agents.runtime import tools

    draft = ctx.draft("model")
    own = AdvisorTools(ctx, draft)
    shared = tools.WikiTools(draft, "onboarding" if ctx.beat == "birth" else "observed")
    about = [event.data["page"] for event in spoken if "page" in event.data]
    parts = [
        await prompting.pages(ctx, [INDEX, pages.PROFILE, *about[-3:]]),
        await prompting.session(ctx),
        "The buyer has just written:",
    ]
    prompt = "\n\n".join([*filter(None, parts), *map(prompting.event, spoken)])
    system = await prompting.system(
        ctx, prompting.prompt("agents.advisor", "react"), "reactions", "scout", "board", "brain"
    )
    toolbox = Toolbox(
        ctx,
        draft,
        "answering",
        *shared.reading,
        shared.brain_write,
        own.read_reactions,
        own.set_limit,
        own.scout,
        own.author_card,
    )
    text = await model.attempt(ctx, system, f"{prompt}\n\n{understood}".strip(), toolbox)
    return Reply(draft, text) if text else None
