"""The forms that add a market, import a file and add an advisor: each alone, or all three for a newcomer."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

from agents.errors import BadInput
from agents.fleet.action import Caller
from agents.fleet.actions import runs
from console.tui.dialogs.form import Answers, Field, Form
from console.tui.text import MUTED, say

if TYPE_CHECKING:
    from console.tui.deck import Deck

_FILE = Field("file", "File", "~/Downloads/redfin.csv")
_BRIEF = Field("brief", "In their words", "a quiet street, and room for a garden")
_BUDGET = Field("budget", "Budget", "450k")
_BEDS = Field("min_beds", "Least bedrooms", "3")
LIMITS = (
    _BUDGET,
    _BEDS,
    Field("min_acres", "Least acres", "0.5"),
    Field("types", "Types", "house, condo"),
    Field("areas", "Areas", "Old Town, Riverside"),
)


def markets(deck: "Deck") -> list[str]:
    """Their names, with the one on screen first."""
    found = [status for status in deck.live.agents.values() if status.kind == "market"]
    return [
        status.name for status in sorted(found, key=lambda status: status.id != deck.live.agent)
    ]


def _number(text: str) -> float:
    found = re.fullmatch(r"\$?(\d[\d,]{0,14}(?:\.\d+)?|\.\d+) ?([km]?)", text.lower())
    if not found:
        raise BadInput(f"{text[:20]!r} is not a number. Write one like 3, 450k or 450,000.")
    return float(found[1].replace(",", "")) * {"": 1, "k": 1e3, "m": 1e6}[found[2]]


def limits(answers: Answers) -> dict[str, Any]:
    """Those that were filled in, as the advisor's actions take them."""
    given: dict[str, Any] = {}
    for name in (field.name for field in LIMITS if answers.get(field.name)):
        text = answers[name]
        given[name] = (
            [part.strip() for part in text.split(",")]
            if name in ("types", "areas")
            else _number(text)
        )
    return given | ({"budget": round(given["budget"])} if "budget" in given else {})


def _path(text: str) -> Path:
    if not text:
        raise BadInput("Give the path of a file.")
    try:
        return Path(
            text.strip("'\"")
        ).expanduser()  # a terminal quotes a file that is dropped on it
    except RuntimeError:
        raise BadInput(f"{text[:60]!r} is in the home of a user who does not exist.") from None


async def _import(caller: Caller, market: str, path: Path) -> str:
    from agents.market import actions

    report = await actions.import_files(caller, market, [path])
    skipped = [f"Row {row.row}, for one: {row.reason}" for row in report.skipped[:1]]
    return "\n".join([report.summary, *skipped, *report.warnings[:3]])


async def _add_advisor(caller: Caller, market: str, answers: Answers) -> str:
    from agents.advisor import actions

    born = await actions.add_advisor(
        caller, answers["advisor"], market, brief=answers["brief"], **limits(answers)
    )
    return f"{born.name} is ready. Its first cards are on its Board."


def market_form(deck: "Deck") -> Form:
    async def submit(caller: Caller, answers: Answers) -> str:
        from agents.market import actions

        zips = answers["zips"].replace(",", " ").split()
        born = await actions.add_market(
            caller, answers["market"], zips=zips, tz=answers["tz"] or None
        )
        deck.roster.select(born.id)
        return f"{born.name} is ready. {deck.keys['import_file']} imports a file of its sales or listings."

    fields = [
        Field("market", "Name", "north-fork"),
        Field("zips", "ZIP codes", "81428, 81419"),
        Field("tz", "Time zone", "America/Denver"),
    ]
    return Form(
        deck.jobs,
        "Add a market",
        [say("A market learns one place. ", ("Only its name is needed.", MUTED))],
        fields,
        "add",
        submit,
    )


def import_form(deck: "Deck") -> Form:
    async def submit(caller: Caller, answers: Answers) -> str:
        return await _import(caller, answers["market"], _path(answers["file"]))

    intro = [
        say(
            "A Redfin download, or any table of sales or listings. Importing a file again changes nothing."
        )
    ]
    fields = [_FILE, Field("market", "Market", value=markets(deck)[0])]
    return Form(deck.jobs, "Import a file", intro, fields, "import", submit, stoppable=True)


def advisor_form(deck: "Deck") -> Form:
    async def submit(caller: Caller, answers: Answers) -> str:
        return await _add_advisor(caller, answers["market"], answers)

    intro = [
        say(
            "An advisor learns one household's search. ",
            ("Only a name and a market are needed.", MUTED),
        )
    ]
    fields = [
        Field("advisor", "Name", "rivera"),
        Field("market", "Market", value=markets(deck)[0]),
        *LIMITS,
        _BRIEF,
    ]
    return Form(deck.jobs, "Add an advisor", intro, fields, "add", submit)


def first_form(deck: "Deck") -> Form:
    async def submit(caller: Caller, answers: Answers) -> str:
        from agents.market import actions

        # Each step can be done twice, so after a refusal the form is simply sent again.
        path = _path(answers["file"]) if answers.get("file") else None
        _ = limits(answers)
        if path and not path.is_file():
            raise BadInput(f"There is no file at {path}.")
        market = await actions.add_market(caller, answers["market"])
        deck.roster.select(market.id)
        said = [f"{market.name} is ready."]
        if path:
            said.append(await _import(caller, market.id, path))
            await runs.run_beat(caller, market.id, "dream")
        if answers["advisor"]:
            said.append(await _add_advisor(caller, market.id, answers))
        return "\n".join(said)

    intro = [
        say(
            "Name your market, give it a file of sales or listings, and add an advisor to search it for a household."
        ),
        say(("Only the market's name is needed now.", MUTED)),
    ]
    fields = [
        Field("market", "Market", "north-fork"),
        *([] if deck.caller.remote else [_FILE]),
        Field("advisor", "Advisor", "rivera"),
        _BUDGET,
        _BEDS,
        _BRIEF,
    ]
    return Form(deck.jobs, "Set up", intro, fields, "set up", submit, stoppable=True)
