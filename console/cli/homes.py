"""Commands for looking at homes: those that match, the shortlist, a comparison, one in full."""

import dataclasses
from argparse import Namespace
from collections.abc import Sequence

from agents.advisor import actions, browsing
from agents.advisor.browsing import Query
from agents.advisor.household import signals
from agents.advisor.own_homes import OwnHome
from agents.advisor.results import HomeDetails, HomeSummary
from agents.board import asking, fields
from agents.board.financing import CASH_IN_BRIEF
from agents.board.phrases import money
from agents.errors import BadInput
from agents.fleet.action import Caller
from brain.wiki.text import clip, count
from console.cli.advisor import BY
from console.cli.command import ADVISOR, AGENT, Commands, arg, as_count, flag
from console.cli.output import Result, table, warn

COMMANDS = Commands()
CSV = flag("--csv", "print CSV, with a column for each field")
COMPARED_CHARS = 36
_DID = {"up": "liked", "down": "passed", "save": "saved", "stage": "set its stage"}


def _dollars(amount: int | None) -> str:
    return "" if amount is None else money(amount)


def _figure(number: float | None) -> str:
    return "" if number is None else f"{number:,g}"


def _status(home: HomeSummary) -> str:
    if home.missing_from and home.status in ("for_sale", "unconfirmed"):
        return "may be gone"
    return home.status.replace("_", " ")


def _header(homes: Sequence[HomeSummary]) -> list[str]:
    places = [f"mi to {name}" for name in homes[0].miles] if homes else []
    return [
        "listing",
        "address",
        "ask",
        "monthly",
        "hoa",
        "beds",
        "baths",
        "sq ft",
        "days",
        *places,
        "status",
    ]


def _cells(home: HomeSummary) -> list[str]:
    dollars = map(_dollars, (home.ask, home.monthly, home.hoa))
    figures = map(
        _figure, (home.beds, home.baths, home.sqft, home.days_listed, *home.miles.values())
    )
    return [home.listing, home.title, *dollars, *figures, _status(home)]


def _votes(home: HomeDetails) -> str:
    return ", ".join(f"{name} {_DID.get(vote, vote)}" for name, vote in home.verdicts.items())


def _notes(home: HomeDetails) -> list[str]:
    return [f"  #{note.event} {note.by}, {note.at[:10]}: {note.text}" for note in home.notes]


def _as_csv(text: str) -> Result:
    return Result(text, text.removesuffix("\n"))


@COMMANDS.add(
    "homes",
    "list homes for sale; for an advisor, those that meet its musts, best first",
    AGENT,
    arg(
        "--where",
        "a criterion, such as 'hoa<=100'; repeatable",
        metavar="CRITERION",
        action="append",
    ),
    arg("--sort", f"one of {fields.NAMES}", metavar="FIELD"),
    flag("--desc", "sort the other way"),
    arg("--limit", "how many (default: all)", metavar="N", type=as_count),
    CSV,
)
async def homes(caller: Caller, args: Namespace) -> Result:
    query = Query(where=args.where, sort=args.sort, desc=args.desc, limit=args.limit)
    if args.csv:
        return _as_csv(await browsing.homes_csv(caller, args.agent, query))
    found = await browsing.homes(caller, args.agent, query)
    for warning in found.warnings:
        warn(warning)

    def text() -> str:
        rows = ([*_cells(home), home.area, home.reaction] for home in found.homes)
        shown = table([*_header(found.homes), "area", "you"], rows, "No homes.")
        if len(found.homes) < found.total:
            shown += f"\n{len(found.homes):,} of {count(found.total, 'home')}."
        return shown

    return Result(found.homes, text)


@COMMANDS.add(
    "shortlist",
    "list the saved homes, or add one that the market lacks",
    ADVISOR,
    CSV,
    arg(
        "--add",
        "save the home at this address; again, to change it",
        metavar="ADDRESS",
        dest="address",
    ),
    arg("--ask", "its asking price", metavar="USD"),
    arg("--beds", "its bedrooms", metavar="N"),
    arg("--baths", "its bathrooms", metavar="N"),
    arg("--sqft", "its living space", metavar="N"),
    arg("--acres", "its lot", metavar="N"),
    arg("--year-built", "when it was built", metavar="YEAR"),
    arg("--hoa", "its HOA fee, a month", metavar="USD"),
    arg("--type", "house, condo, townhouse, multi_family, manufactured or land"),
    arg("--area", "its neighborhood"),
    arg("--url", "a link to it"),
    arg("--at", "where it is, for miles to your places", metavar="LAT,LON"),
    arg("--note", "a note on it", metavar="TEXT"),
    BY,
)
async def shortlist(caller: Caller, args: Namespace) -> Result:
    given = {field.name: getattr(args, field.name) for field in dataclasses.fields(OwnHome)}
    if args.address is not None:
        await actions.add_home(caller, args.agent, OwnHome(**given), by=args.by, note=args.note)
    elif any(value is not None for value in (*given.values(), args.note, args.by)):
        raise BadInput("Those describe a home to add. Give its address too, with --add.")
    if args.csv:
        return _as_csv(await browsing.shortlist_csv(caller, args.agent))
    saved = await browsing.shortlist(caller, args.agent)
    rows = [[signals.STAGES[home.stage or ""], *_cells(home), _votes(home)] for home in saved]
    empty = "Nothing is saved yet. Save a home with `homezero send ADVISOR save LISTING`."
    lines = [table(["stage", *_header(saved), "votes"], rows, empty)]
    for home in saved:
        if home.notes or home.status_note:
            lines += ["", f"{home.title}: {home.status_note or ''}".rstrip(), *_notes(home)]
    return Result(saved, "\n".join(lines))


def _side_by_side(compared: Sequence[HomeDetails]) -> str:
    rows = [["Status", *map(_status, compared)]]
    for details in zip(*(home.details for home in compared), strict=True):
        if any(detail.value is not None for detail in details):
            rows.append([details[0].label, *(detail.text for detail in details)])
    more = {
        "Comps estimate": [_dollars(home.estimate) for home in compared],
        "Likely price": [_dollars(home.likely) for home in compared],
        "Sold for": [_dollars(home.sold_price) for home in compared],
        "Cash to close": [_dollars(home.cash.total if home.cash else None) for home in compared],
        "Stage": [signals.STAGES.get(home.stage or "", "") for home in compared],
        "Votes": [_votes(home) for home in compared],
    }
    rows += [[label, *cells] for label, cells in more.items() if any(cells)]
    header = ["", *(clip(home.title, COMPARED_CHARS) for home in compared)]
    return table(header, rows, "")


def _remarks(home: HomeDetails) -> list[str]:
    lines = [f"  {home.status_note}"] if home.status_note else []
    lines += [f"  + {text}" for text in home.fits]
    lines += [f"  - {text}" for text in home.misfits]
    return [*lines, *_notes(home)]


@COMMANDS.add(
    "compare",
    "set homes side by side",
    ADVISOR,
    arg(
        "listings", "ids, addresses or URLs (default: the shortlist)", metavar="LISTING", nargs="*"
    ),
)
async def compare(caller: Caller, args: Namespace) -> Result:
    compared = await browsing.compare(caller, args.agent, args.listings)
    if not compared:
        return Result(compared, "Nothing to compare. Name some homes, or save them first.")
    lines = [_side_by_side(compared)]
    if any(home.cash for home in compared):
        lines += ["", CASH_IN_BRIEF]
    for home in compared:
        if remarks := _remarks(home):
            lines += ["", home.title, *remarks]
    return Result(compared, "\n".join(lines))


@COMMANDS.add(
    "home",
    "show all that an advisor knows of one home",
    ADVISOR,
    arg("listing", "an id, address or URL", metavar="LISTING"),
)
async def home(caller: Caller, args: Namespace) -> Result:
    found = await browsing.home(caller, args.agent, args.listing)
    history = [f"  {point.day}  {point.kind:4}  {money(point.price)}" for point in found.history]
    undoable = [f"  #{one.event} {one.by}: {_DID.get(one.type, one.type)}" for one in found.signals]
    parts = [
        _side_by_side([found]),
        found.cost.basis if found.cost else None,
        f"Cash to close: {money(found.cash.total)}. {found.cash.basis}" if found.cash else None,
        "\n".join([*_remarks(found), *undoable]),
        "\n".join(["Price history", *history]) if history else None,
        asking.from_briefing(found.briefing) if found.briefing else found.price_note,
        found.description,
        found.url,
    ]
    return Result(found, "\n\n".join(filter(None, parts)))
