"""A model's choice of today's homes."""

from dataclasses import replace

from agents.advisor import knowledge, new_cards
from agents.advisor.homes import card_rows
from agents.advisor.tools import wishes
from agents.model import reasons
from agents.runtime import gated, prompting
from agents.runtime.context import Context
from agents.runtime.toolbox import Tool, Toolbox
from brain.draft import Draft


async def choose(ctx: Context) -> Draft | None:
    """Return a draft that brings the homes that the model chose, with its note on each."""
    ctx.no_model = ctx.no_model or reasons.absent(ctx.config)
    if ctx.no_model:
        return None
    # These import pydantic, which a process without a model is spared.
    from agents.advisor.tools.board import BoardTools
    from agents.advisor.tools.looking import LookingTools
    from agents.runtime.tools.lookup import LookupTools

    draft = ctx.draft("model")
    board = BoardTools(ctx, draft)
    looking = LookingTools(ctx, draft)
    wiki = LookupTools(ctx, draft)
    tools: list[Tool] = [
        looking.home,
        looking.find_homes,
        looking.read_reactions,
        wiki.search,
        wiki.read,
    ]
    instructions = prompting.prompt("agents.advisor", "scouting")
    task = gated.Task(
        await prompting.system(ctx, instructions, "scout", "board", "reactions"),
        "\n\n".join([*await wishes.shown(ctx), "The candidates:", await board.scout()]),
        Toolbox(ctx, draft, "scouting", tools, finisher=board.author_card),
    )
    if await gated.attempt(ctx, task) is None:
        return None

    # A home whose note never passed comes with the card that code writes.
    known = await knowledge.load(ctx, draft)
    for listing, home in board.chosen.items():
        brought = [card.listing for card in card_rows.staged(draft)]
        if listing not in brought and len(brought) < new_cards.MOST:
            await board.bring(known, home)
            card = (await card_rows.get(draft, [listing]))[listing]
            await new_cards.save(draft, known, [replace(card, note_withheld=True)])
    return draft if board.chosen else None
