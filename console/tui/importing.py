"""The form that imports a file into a market."""

from datetime import date
from pathlib import Path

from agents.errors import BadInput
from agents.fleet.action import Caller
from console.tui.commands import Command, Handler, Handlers
from console.tui.dialogs import paths
from console.tui.dialogs.form import Answers, Field, FieldErrors, Form, one_of, yes_or_no
from console.tui.state import ConsoleState
from console.tui.text import say

FILE = Field(
    "file",
    "File",
    "~/Downloads/redfin.csv",
    help="A Redfin download, or any table of sales or listings.",
    complete=paths.complete,
)


async def import_file(
    caller: Caller,
    market: str,
    path: Path,
    as_of: date | None = None,
    *,
    complete: bool = False,
    force: bool = False,
) -> str:
    """Import one file, and say how it went."""
    from agents.market import actions

    report = await actions.import_files(
        caller, market, [path], as_of=as_of, complete=complete, force=force
    )
    skipped = [f"Row {row.row}, for one: {row.reason}" for row in report.skipped[:1]]
    unread = [f"Columns not read: {', '.join(report.unread[:8])}."] if report.unread else []
    return "\n".join([report.summary, *skipped, *report.warnings[:3], *unread])


def _day(text: str) -> date | None:
    try:
        return date.fromisoformat(text) if text else None
    except ValueError:
        raise BadInput("Write a date like 2026-06-01.") from None


def _form(markets: list[str]) -> Form:
    async def submit(caller: Caller, answers: Answers) -> str:
        errors = FieldErrors()
        with errors.of("file"):
            path = paths.existing_file(answers["file"])
        with errors.of("as_of"):
            as_of = _day(answers["as_of"])
        with errors.of("complete"):
            complete = yes_or_no(answers["complete"])
        with errors.of("force"):
            force = yes_or_no(answers["force"])
        if answers["market"] not in markets:
            errors.by_field["market"] = f"Choose one of {', '.join(markets[:8])}."
        errors.raise_any()
        market = f"market/{answers['market']}"
        return await import_file(caller, market, path, as_of, complete=complete, force=force)

    whole = "Yes if it has every home for sale, so that any other is off the market."
    fields = [
        FILE,
        Field("market", "Market", value=markets[0], complete=one_of(markets)),
        Field(
            "as_of", "As of", "2026-06-01", help="The day it was downloaded, if it does not say."
        ),
        Field("complete", "Complete", value="no", help=whole),
        Field("force", "Force", value="no", help="Yes to accept a file that looks like a mistake."),
    ]
    intro = [say("Importing a file again changes nothing, and any import can be undone.")]
    return Form("Import a file", intro, fields, submit, stoppable=True)


def handlers(state: ConsoleState) -> Handlers:
    async def ask() -> None:
        await state.ask(_form(state.live.names_of("market")))

    def no_market() -> str | None:
        if state.live.names_of("market"):
            return None
        return f"There is no market yet. {state.keys[Command.ADD_MARKET]} adds one."

    return {Command.IMPORT_FILE: Handler(ask, no_market)}
