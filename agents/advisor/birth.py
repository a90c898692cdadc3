"""Adding an advisor: what `add` takes, and its first pages and cards."""

from collections.abc import AsyncIterator, Mapping
from dataclasses import dataclass, replace
from types import NoneType
from typing import Any, cast

from agents.advisor.beats import react, scout
from agents.advisor.chat import conversation, steering
from agents.advisor.homes import card_rows
from agents.advisor.household import addresses, limits, matching, signals
from agents.advisor.household.limits import Wishes
from agents.advisor.household.search import Change, Search, describe, describe_place
from agents.advisor.learning import answering, whereabouts
from agents.advisor.upkeep import refreshing
from agents.advisor.wiki import journal
from agents.board import inventory
from agents.model import reasons
from agents.runtime import jobs
from agents.runtime.context import Context
from agents.runtime.kind import BIRTH, BirthArgs, BirthPlan, Job, NewAgent, Option
from agents.runtime.transfer import adoption
from brain.draft import Draft
from brain.wiki.text import clip, escape

# What `set` takes, too. Each is one of `limits.Wishes`.
SEARCH_OPTIONS = (
    Option(
        "budget",
        "--budget",
        "Budget",
        "the most to pay, such as 450000 or $450k; 0 lifts it",
        "USD",
        "450k",
    ),
    Option("min_beds", "--min-beds", "Fewest bedrooms", "the fewest bedrooms", "N", "3"),
    Option("min_acres", "--min-acres", "Fewest acres", "the smallest lot", "N", "0.5"),
    Option(
        "types",
        "--type",
        "Types",
        "house, condo, townhouse, multi_family, manufactured or land; `any` lifts it",
        "TYPE",
        "house",
        many=True,
    ),
    Option(
        "areas",
        "--area",
        "Areas",
        "a neighborhood, ZIP or city; `any` lifts it",
        "AREA",
        "Old Town",
        many=True,
    ),
    Option(
        "must",
        "--must",
        "Musts",
        "a criterion that every home brought must meet, such as 'hoa<=100'",
        "CRITERION",
        "hoa<=100",
        many=True,
    ),
    Option(
        "prefer",
        "--prefer",
        "Preferences",
        "a criterion that makes a home better, such as 'garage>=2'",
        "CRITERION",
        "garage>=2",
        many=True,
    ),
    Option(
        "drop",
        "--drop",
        "",  # in no form: a new search has nothing to drop
        "forget a field's criteria, one criterion, a place or a term such as rate",
        "FIELD",
        "hoa",
        many=True,
    ),
    Option(
        "places",
        "--place",
        "Places",
        "a place to measure miles to: NAME=LAT,LON, or NAME=ADDRESS",
        "NAME=LAT,LON",
        "work=41.88,-87.63",
        many=True,
    ),
    Option(
        "down",
        "--down",
        "Down payment",
        "the down payment, in dollars or with a percent sign (assumed: a fifth of the price)",
        "AMOUNT",
        "90k or 20%",
    ),
    Option("rate", "--rate", "Interest rate", "the mortgage's interest rate", "PERCENT", "6.5"),
    Option(
        "years", "--years", "Years of the loan", "the length of the loan (assumed: 30)", "N", "30"
    ),
    Option(
        "tax_rate",
        "--tax-rate",
        "Property tax rate",
        "property tax a year, as a share of the price",
        "PERCENT",
        "1.1",
    ),
    Option("insurance", "--insurance", "Insurance", "home insurance a year", "USD", "1800"),
    Option(
        "mortgage_insurance",
        "--mortgage-insurance",
        "Mortgage insurance",
        "mortgage insurance a year, as a share of the loan, with less than a fifth down",
        "PERCENT",
        "0.5",
    ),
)
OPTIONS = (
    *SEARCH_OPTIONS,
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
    brief: str
    change: Change | None = None
    limits: Mapping[str, Any] | None = None  # in a birth that format 1 queued


async def plan_birth(new: NewAgent) -> BirthPlan:
    assert new.parent
    given = {
        one.name: new.many(one.name) if one.many else new.one(one.name) for one in SEARCH_OPTIONS
    }
    market = await inventory.load(new.board, new.parent.id, new.today)
    wishes = cast(Wishes, given)
    brief = signals.checked_text(new.one("brief"))
    wheres = [*limits.addresses_in(wishes), *whereabouts.addresses_in(brief)]
    market = await addresses.looked_up(market, wheres, new.config, new.parent)
    # A new search has nothing to drop or lift.
    change = replace(limits.read(wishes, Search(), market), drop=())
    wanted = Search().after(change)
    heard, unread = conversation.stated(steering.rest(brief), wanted, market) or (Change(), brief)
    wanted = wanted.after(heard)

    notes = [f"Understood from the brief: {describe(heard)}"] if heard else []
    notes += [f"{describe_place(place)}." for place in change.places if place.found_by]
    if unread and reasons.absent(new.config):
        notes.append(f"This is filed as written, and waits for a model: “{clip(unread, 200)}”")
    notes += matching.cautions(wanted, market, wanted.viewpoint(new.today, market.mortgage_rate))
    notes.append(f"See its board: homezero board {new.name}")
    return BirthPlan(AdvisorBirth(market=new.parent.name, brief=brief, change=change), notes=notes)


async def birth(ctx: Context, args: AdvisorBirth) -> AsyncIterator[Draft]:
    """Give an advisor its first pages and cards. A birth that was cut short simply runs again."""
    simulated = bool(ctx.agent.settings.get("simulated"))
    await ctx.host.progress("waking")
    if args.adopted:
        yield await adoption.file(ctx, journal.split)
    household = "simulated household" if simulated else "household"
    identity = (
        f"I am {escape(ctx.agent.ref)}, the advisor of one {household}, which is looking for a "
        f"home in {escape(args.market)}. I learn what they want from what they say and how they "
        "react.\n\nI keep to their limits, bring few homes rather than poor ones, and tell them "
        "what does not fit as plainly as what does. What they tell me stays between us. I know "
        "the market only from what it publishes."
    )
    draft = await jobs.seed(ctx, args, identity)
    if change := args.change or limits.from_limits(args.limits or {}):
        draft.log(signals.change_event("birth:limits", ctx.at, change))
    if args.brief:
        said = signals.Signal("say", text=args.brief, id=conversation.BRIEF_ID)
        draft.log(signals.to_event(said, ctx.at, None, None))
    yield draft

    await ctx.host.progress("studying_market")
    draft = ctx.draft()
    await refreshing.refresh(ctx, draft)

    await ctx.host.progress("authoring")
    await answering.write_questions(draft)
    yield draft
    async for draft in react.react(ctx):
        yield draft

    await ctx.host.progress("scouting")
    ctx.summary = "brought its first homes"
    if not await card_rows.live(ctx.draft()):
        async for draft in scout.scout(ctx):
            yield draft
    await ctx.host.progress("ready")


JOB = Job(BIRTH, AdvisorBirth, NoneType, birth)
