"""Adding a market: what `add` takes, and its first pages."""

import re
from collections.abc import AsyncIterator
from types import NoneType

from agents.errors import BadInput
from agents.market import pages, read
from agents.market.themes import THEMES
from agents.runtime import jobs
from agents.runtime.context import Context
from agents.runtime.kind import BIRTH, BirthArgs, BirthPlan, Job, NewAgent, Option
from agents.runtime.transfer import adoption
from brain.draft import Draft
from brain.wiki.text import escape
from connectors.sources import PRESETS

OPTIONS = (
    Option(
        "preset",
        "--preset",
        "Preset",
        f"a market's ready-made sources: {', '.join(PRESETS)}",
        "NAME",
        is_setting=True,
    ),
    Option(
        "zips",
        "--zip",
        "ZIP codes",
        "a ZIP code of the market",
        "ZIP",
        "81428",
        many=True,
        is_setting=True,
    ),
)


async def plan_birth(new: NewAgent) -> BirthPlan:
    preset = new.one("preset")
    if preset and preset not in PRESETS:
        raise BadInput(f"There is no preset {preset[:40]!r}. The presets: {', '.join(PRESETS)}.")
    for code in new.many("zips"):
        if not re.fullmatch("[0-9]{5}", code):
            raise BadInput(f"{code[:20]!r} is not a ZIP code. Give five digits.")
    command = f"beat {new.name} sweep" if preset else f"import {new.name} FILE"
    settings = {"preset": preset, "zips": list(new.many("zips"))}
    return BirthPlan(settings=settings, notes=[f"Next: homezero {command}"])


async def birth(ctx: Context, args: BirthArgs) -> AsyncIterator[Draft]:
    await ctx.host.progress("waking")
    if args.adopted:
        yield await adoption.file(ctx)
    identity = (
        f"I am {escape(ctx.agent.ref)}, a market agent. I learn one place "
        "from its sales, listings and public records, and keep what I learn in this wiki.\n\n"
        "I say what the data shows, with its sample size, and I say so when it cannot answer. I know that a home has "
        "drawn attention, and never whose."
    )
    yield await jobs.seed(ctx, args, identity)
    draft = ctx.draft()
    for theme in THEMES:
        if await draft.page(theme.path) is None:
            draft.write(theme.path, theme.waiting())
    if await draft.page(pages.READ) is None:
        draft.write(pages.READ, read.render(None))
    ctx.summary = "born"
    yield draft


JOB = Job(BIRTH, BirthArgs, NoneType, birth)
