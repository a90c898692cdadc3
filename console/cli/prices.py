"""Commands on a market's prices."""

from argparse import Namespace

from agents.board.phrases import money
from agents.fleet.action import Caller
from agents.market import pricing
from agents.market.comps.estimate import Backtest
from agents.market.pricing import HomePrices
from brain.wiki.text import count
from console.cli.command import MARKET, Commands, arg
from console.cli.output import Result

COMMANDS = Commands()


@COMMANDS.add(
    "comps",
    "each home's estimate from comps, its likely price, and what to offer",
    MARKET,
    arg(
        "listings",
        "ids, addresses or URLs (default: all for sale)",
        metavar="LISTING",
        nargs="*",
        default=[],
    ),
)
async def comps(caller: Caller, args: Namespace) -> Result:
    found = await pricing.comps(caller, args.agent, args.listings)
    return Result(found, "\n\n".join(map(_home, found)) or "No home is for sale.")


@COMMANDS.add("backtest", "estimate the last fifth of sales from earlier ones", MARKET)
async def backtest(caller: Caller, args: Namespace) -> Result:
    result = await pricing.backtest(caller, args.agent)
    return Result(result, "\n".join(_measured(result)), 0 if result.sales else 1)


def _home(home: HomePrices) -> str:
    lines = [f"{home.title}: asks {money(home.ask)}" if home.ask else home.title]
    if home.estimate and home.low and home.high:
        worth = f"{money(home.estimate)} ({money(home.low)} to {money(home.high)})"
        lines.append(f"  Comps estimate: {worth}")
    else:
        lines.append("  Comps estimate: none")
    lines += [f"    {sentence}" for sentence in (home.caution, home.reason) if sentence]
    for comp in home.comps:
        sale = f"sold {comp.sold_on} for {money(comp.price)}"
        lines.append(f"  {money(comp.adjusted_price):>12}  {comp.title}, {sale}")
    if home.likely and home.likely_low and home.likely_high:
        likely = f"{money(home.likely)} ({money(home.likely_low)} to {money(home.likely_high)})"
        assumed = "" if home.likely_sales else ", assumed from the ask alone"
        lines.append(f"  Likely price: {likely}{assumed}")
    if home.advice:
        lines.append(f"  What to offer: {home.advice}")
        lines += [f"    - {reason}" for reason in home.reasons]
    return "\n".join(lines)


def _measured(result: Backtest) -> list[str]:
    lines = []
    if result.sales:
        lines.append(
            f"{count(result.sales, 'sale')} estimated from earlier ones ({result.declined:,} "
            f"declined): median error {result.median_error:.1%}; the 80% range held "
            f"{result.range_coverage:.1%}."
        )
    else:
        lines.append(f"No sale could be estimated from earlier ones. {result.reason}")
    if result.declined > result.sales > 0:
        lines.append(f"The most common cause of declining: {result.reason}")
    if result.likely_sales:
        lines.append(
            f"The likely price, on {count(result.likely_sales, 'sale')} with asks: median error "
            f"{result.likely_median_error:.1%}; its 80% range held "
            f"{result.likely_range_coverage:.1%}."
        )
    if result.caution:
        lines.append(result.caution)
    return lines
