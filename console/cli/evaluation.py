"""`homezero eval`."""

from argparse import Namespace

from agents import config
from agents.evals import evaluation
from agents.evals.evaluation import Report, Scored
from console.cli.command import (
    Commands,
    arg,
)
from console.cli.output import Result, table, warn

COMMANDS = Commands()


def _verdict(scored: Scored) -> str:
    return "pass" if scored.passed else "FAIL"


def _text(report: Report) -> str:
    rows = [
        (one.name, one.kind, _verdict(one), f"{one.tokens:,}", "; ".join(one.failures))
        for one in report.scenarios
    ]
    lines = [table(("scenario", "kind", "result", "tokens", "wanted"), rows, ""), ""]
    for verdicts in (one.verdicts for one in report.scenarios):
        if verdicts and verdicts.pairs:
            lines.append(
                f"The second reading passed {verdicts.pairs - len(verdicts.true_failed)} of "
                f"{verdicts.pairs} true writings, and stopped "
                f"{verdicts.pairs - len(verdicts.false_passed)} of {verdicts.pairs} false ones."
            )
    passed = sum(one.passed for one in report.scenarios)
    cost = "at a price that is not known for this model"
    if report.dollars is not None:
        cost = f"${report.dollars:,.2f}"
    lines.append(
        f"{report.model} scored {report.score:.0%} ({passed} of {len(rows)}); "
        f"the pass mark is {report.pass_mark:.0%}."
    )
    return "\n".join([*lines, f"{report.tokens:,} tokens, {cost}."])


@COMMANDS.add_bare(
    "eval",
    "score the configured model on short scenarios, in a scratch folder",
    arg("--only", "just this scenario; repeatable", metavar="NAME", action="append"),
)
async def evaluate(args: Namespace) -> Result:
    settings = config.load(
        args.config or args.home.expanduser() / "config.toml", required=bool(args.config)
    )
    report = await evaluation.evaluate(
        settings, args.only or (), lambda s: warn(f"{s.name}: {_verdict(s)}")
    )
    return Result(report, _text(report), int(report.score < report.pass_mark))
