"""Adding a market: what `add` takes, and its first pages."""

import asyncio
import re
from collections.abc import AsyncIterator
from types import NoneType

from agents.config import Config
from agents.errors import BadInput
from agents.market import fetching, pages, read
from agents.market.themes import THEMES
from agents.runtime import jobs, sources
from agents.runtime.agent import Agent
from agents.runtime.context import Context
from agents.runtime.kind import BIRTH, BirthArgs, BirthPlan, Job, NewAgent, Option
from agents.runtime.transfer import adoption
from brain.draft import Draft
from brain.wiki.text import escape
from connectors.presets import PRESETS

OPTIONS = (
    Option(
        "preset",
        "--preset",
        "Preset",
        "a market's ready-made sources: us (anywhere in the United States, given ZIP codes) or "
        "north-fork",
        "NAME",
        "us",
        is_setting=True,
    ),
    Option(
        "zips",
        "--zip",
        "ZIP codes",
        "a ZIP code of the market",
        "ZIP",
        "27514",
        many=True,
        is_setting=True,
    ),
)


async def plan_birth(new: NewAgent) -> BirthPlan:
    preset = new.one("preset")
    zips = list(dict.fromkeys(new.many("zips")))
    if preset and preset not in PRESETS:
        raise BadInput(f"There is no preset {preset[:40]!r}. The presets: {', '.join(PRESETS)}.")
    for code in zips:
        if not re.fullmatch("[0-9]{5}", code):
            raise BadInput(f"{code[:20]!r} is not a ZIP code. Give five digits.")
    if preset and not (zips or PRESETS[preset].zips):
        raise BadInput(f"The {preset} preset needs the market's ZIP codes, as in --zip 27514.")
    settings = {"preset": preset, "zips": zips}
    if not preset:
        return BirthPlan(settings=settings, notes=[f"Next: homezero import {new.name} FILE"])
    market = Agent("", "market", new.name, "", None, settings)
    notes = await asyncio.to_thread(_about_sources, new.config, market)
    next_step = f"Next: homezero daemon, which fetches by itself; or homezero beat {new.name} sweep"
    return BirthPlan(settings=settings, notes=[*notes, next_step])


def _about_sources(config: Config, market: Agent) -> list[str]:
    """Say which sources are ready, where exports are looked for, and what each key would add."""
    try:
        switched_on = sources.switched_on(config, market)
    except BadInput as error:
        return [str(error)]
    lacking = fetching.lacking(switched_on)
    ready = [source for source in switched_on if source.name not in lacking]
    notes = [f"Switched on: {', '.join(source.name for source in ready) or 'nothing'}."]
    notes += filter(None, (source.advice() for source in ready))
    for source in switched_on:
        if source.name in lacking:
            notes.append(f"To add {source.gives} ({source.name}): {lacking[source.name]}")
    return notes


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
