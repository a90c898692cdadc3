"""Adding an advisor: what `add` takes, and its first pages and cards."""

from collections.abc import AsyncIterator, Callable, Mapping
from dataclasses import dataclass
from types import NoneType
from typing import Any

from agents.advisor import cards, journal, learning, limits, mind, pages, projections, signals
from agents.advisor.beats import react, scout
from agents.errors import BadInput
from agents.runtime import adoption, jobs
from agents.runtime.context import Context
from agents.runtime.kind import BIRTH, BirthArgs, BirthPlan, Job, NewAgent, Option
from brain.draft import Draft
from brain.wiki.text import escape
from connectors.readers.values import amount

OPTIONS = (
    Option(
        "budget", "--budget", "Budget", "the most to pay, such as 450000 or $450k", "USD", "450k"
    ),
    Option("min_beds", "--min-beds", "Fewest bedrooms", "the fewest bedrooms", "N", "3"),
    Option("min_acres", "--min-acres", "Fewest acres", "the smallest lot", "N", "0.5"),
    Option(
        "types",
        "--type",
        "Types",
        "house, condo, townhouse, multi_family, manufactured or land",
        "TYPE",
        "house",
        many=True,
    ),
    Option(
        "areas", "--area", "Areas", "a neighborhood, ZIP or city", "AREA", "Old Town", many=True
    ),
    Option(
        "brief",
        "--brief",
        "In their words",
        "what the household wants, in its own words",
        example="a quiet street, and room for a garden",
    ),
)


@dataclass(frozen=True, kw_only=True)
class AdvisorBirth(BirthArgs):
    market: str
    limits: Mapping[str, Any]
    brief: str


def _number(new: NewAgent, option: str, read: Callable[[str], float]) -> float | None:
    text = new.one(option)
    try:
        return None if text is None else read(text)
    except ValueError:
        raise BadInput(f"{option.replace('_', '-')} should be a number, not {text!r}.") from None


async def plan_birth(new: NewAgent) -> BirthPlan:
    assert new.parent
    given = {
        "budget": _number(new, "budget", amount),
        "min_beds": _number(new, "min_beds", float),
        "min_acres": _number(new, "min_acres", float),
        "types": [part for text in new.many("types") for part in text.split(",")],
        "areas": new.many("areas"),
    }
    args = AdvisorBirth(
        market=new.parent.name,
        limits={name: value for name, value in limits.checked(given).items() if value},
        brief=signals.checked_text(new.one("brief")),
    )
    return BirthPlan(args, notes=[f"See its board: homezero board {new.name}"])


async def birth(ctx: Context, args: AdvisorBirth) -> AsyncIterator[Draft]:
    """Each step leaves alone what it has already done, so a birth that was cut short simply runs again."""
    simulated = bool(ctx.agent.settings.get("simulated"))
    await ctx.host.progress("waking")
    if args.adopted:
        yield await adoption.file(ctx, journal.split)
    identity = (
        f"I am {escape(ctx.agent.ref)}, the advisor of one {'simulated ' * simulated}household, which is looking for a "
        f"home in {escape(args.market)}. I learn what they want from what they say and how they react.\n\n"
        "I keep to their limits, bring few homes rather than poor ones, and tell them what does not fit as plainly as "
        "what does. What they tell me stays between us. I know the market only from what it publishes."
    )
    draft = await jobs.seed(ctx, args, identity)
    if args.limits:
        draft.log(limits.event("birth:limits", ctx.at, args.limits))
    if args.brief:
        draft.log(
            signals.to_event(signals.Signal("say", text=args.brief, id="birth"), ctx.at, None, None)
        )
    yield draft

    await ctx.host.progress("studying_market")
    draft = ctx.draft()
    known = await mind.load(ctx, draft)

    await ctx.host.progress("authoring")
    await pages.profile(draft, known, simulated=simulated)
    await learning.write_questions(draft)
    await projections.republish(draft)
    yield draft
    async for draft in react.react(ctx):
        yield draft

    await ctx.host.progress("scouting")
    ctx.summary = "brought its first homes"
    if not await cards.live(ctx.draft()):
        async for draft in scout.scout(ctx):
            yield draft
    await ctx.host.progress("ready")


JOB = Job(BIRTH, AdvisorBirth, NoneType, birth)
