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
        (s.name, s.kind, _verdict(s), f"{s.tokens:,}", "; ".join(s.failures))
        for s in report.scenarios
    ]
    passed = sum(scored.passed for scored in report.scenarios)
    cost = (
        "at a price that is not known for this model"
        if report.dollars is None
        else f"${report.dollars:,.2f}"
    )
    return (
        f"{table(('scenario', 'kind', 'result', 'tokens', 'wanted'), rows, '')}\n\n"
        f"{report.model} scored {report.score:.0%} ({passed} of {len(rows)}); the pass mark is {report.pass_mark:.0%}."
        f"\n{report.tokens:,} tokens, {cost}."
    )


@COMMANDS.add_bare(
    "eval",
    "score the configured model's dreams on short scenarios, in a scratch folder",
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
