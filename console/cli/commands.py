"""Every command and its arguments. Scripts depend on these: add freely, and rename nothing."""

import argparse
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

Argument = tuple[tuple[str, ...], dict[str, Any]]


@dataclass(frozen=True)
class Command:
    handler: str  # module.function under console.cli, imported only when it runs
    help: str
    arguments: tuple[Argument, ...] = ()


def _arg(name: str, help: str, **options: Any) -> Argument:
    return (name,), {"help": help, **options}


def _flag(name: str, help: str) -> Argument:
    return _arg(name, help, action="store_true")


def _command(handler: str, help: str, *arguments: Argument) -> Command:
    return Command(handler, help, arguments)


def _amount(text: str) -> int:
    from connectors.readers.values import amount

    try:
        return amount(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _count(text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 16):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number, 0 or more")
    return int(text)


def _day(text: str) -> date:
    try:
        return date.fromisoformat(text[:10])
    except ValueError:
        raise argparse.ArgumentTypeError(
            f"{text!r} is not a date; write it as 2026-06-26"
        ) from None


def _path(text: str) -> Path:
    return Path(text).expanduser()


def _listener(text: str) -> tuple[str, int]:
    host, _, port = text.rpartition(":")
    if not (port.isascii() and port.isdigit() and int(port) < 65536):
        raise argparse.ArgumentTypeError(f"{text!r} is not PORT or HOST:PORT")
    return host.strip("[]") or "127.0.0.1", int(port)


COMMON = (
    _arg(
        "--home",
        "the data folder (HOMEZERO_HOME; default: your user's data folder)",
        metavar="DIR",
        type=_path,
    ),
    _arg(
        "--config",
        "the settings (default: config.toml in the home folder)",
        metavar="FILE",
        type=_path,
    ),
    _flag("--json", "print one JSON value"),
    _arg(
        "--now",
        "act as if it were this time, for backfills and replays (HOMEZERO_NOW)",
        metavar="ISO-TIME",
    ),
)
AGENT = _arg("agent", "market/NAME, advisor/NAME, or a bare NAME", metavar="AGENT")
ANY_AGENT = _arg("agent", "only this agent", metavar="AGENT", nargs="?")
MARKET = _arg("agent", "a market", metavar="MARKET")
ADVISOR = _arg("agent", "an advisor", metavar="ADVISOR")
PAGE = _arg("path", "the page's path, or what a link to it says", metavar="PATH")
FOLDER = _arg("folder", "a folder", metavar="DIR", type=_path)
YES = _flag("--yes", "confirm")
LIMITS = (
    _arg(
        "--budget",
        "the most to pay, such as 450000 or $450k; 0 lifts it",
        metavar="USD",
        type=_amount,
    ),
    _arg("--min-beds", "the fewest bedrooms", metavar="N", type=float),
    _arg("--min-acres", "the smallest lot", metavar="N", type=float),
    _arg(
        "--type",
        "house, condo, townhouse, multi_family, manufactured or land; repeatable; `any` lifts it",
        action="append",
    ),
    _arg("--area", "a neighborhood, ZIP or city; repeatable; `any` lifts it", action="append"),
)
GRANT = (
    _arg("--role", "what it may do", choices=("operator", "viewer", "buyer"), required=True),
    _arg("--agent", "a buyer's advisor", metavar="ADVISOR"),
    _arg("--label", "a name for it, in lists and the audit log"),
)

COMMANDS: dict[str, Command] = {
    "console": _command("screens.console", "open the console; `homezero` alone does too"),
    "demo": _command(
        "screens.demo",
        "build the demo in a folder of its own, and open the console on it",
        _flag("--headless", "replay and exit, with no console"),
        _arg(
            "--days",
            "days to replay beyond its opening day (headless default: 1)",
            metavar="N",
            type=_count,
        ),
        _flag("--model", "let the demo spend tokens"),
    ),
    "add": _command(
        "fleet.add",
        "create a market, or give birth to an advisor; a second time changes nothing",
        _arg("agent", "market/NAME or advisor/NAME", metavar="AGENT"),
        _arg("--preset", "a market's ready-made sources: north-fork"),
        _arg("--zip", "a ZIP code of the market; repeatable", action="append"),
        _arg("--tz", "the time zone of its schedule, such as America/Denver", metavar="ZONE"),
        _arg("--market", "an advisor's market", metavar="NAME"),
        *LIMITS,
        _arg("--brief", "what the household wants, in its own words", metavar="TEXT"),
        _arg("--brain", "keep the brain in this empty database", metavar="URL"),
        _arg(
            "--from",
            "copy in a brain that has only the five original tables",
            metavar="FILE-OR-URL",
            dest="adopt",
        ),
    ),
    "set": _command("advisor.set_limits", "change an advisor's limits", ADVISOR, *LIMITS),
    "import": _command(
        "market.import_",
        "read listings, sales or parcels into a market, or a folder of Markdown notes into any wiki",
        AGENT,
        _arg(
            "paths", "export files, or one folder of notes", metavar="FILE", nargs="+", type=_path
        ),
        _arg(
            "--as-of",
            "the day of the download (default: a date in the file or its name, else today)",
            metavar="DATE",
            type=_day,
        ),
        _flag("--complete", "homes that are not in the file are off the market"),
        _arg(
            "--map",
            "which column holds a field; repeatable",
            metavar="FIELD=COLUMN",
            action="append",
        ),
        _flag("--dry-run", "report, and change nothing"),
    ),
    "status": _command(
        "fleet.status", "how each agent is doing; exit 1 if one is failing or overdue", ANY_AGENT
    ),
    "beat": _command(
        "fleet.beat",
        "run one beat now, and wait for it",
        _arg("agent", "an agent, or a glob such as 'advisor/*'", metavar="AGENT"),
        _arg(
            "beat",
            "dream, metrics, sweep or drain; or dream, react, tend, scout or brief",
            metavar="BEAT",
        ),
    ),
    "tick": _command("fleet.tick", "run whatever is due, markets before their advisors, then exit"),
    "runs": _command(
        "fleet.runs",
        "runs, newest first",
        ANY_AGENT,
        _arg("--limit", "how many", type=_count, default=1000, metavar="N"),
    ),
    "cancel": _command(
        "fleet.cancel",
        "stop a run; what it has committed stays",
        AGENT,
        _arg("run", "its number", metavar="RUN", type=_count),
    ),
    "wipe": _command(
        "fleet.wipe",
        "stop its runs and end its session; its wiki, yearnings, skills and events stay",
        AGENT,
        YES,
    ),
    "reboot": _command(
        "fleet.reboot",
        "stop the run in flight, reload, and have the agent say who it is",
        AGENT,
        YES,
    ),
    "pause": _command("fleet.pause", "run nothing on schedule until resumed", AGENT),
    "resume": _command("fleet.resume", "end a pause", AGENT),
    "remove": _command(
        "fleet.remove",
        "destroy an agent's brain, and purge it from the board and the fleet",
        AGENT,
        YES,
    ),
    "send": _command(
        "advisor.send",
        "send a buyer's signal, or many from a file",
        _arg("agent", "an advisor", metavar="ADVISOR", nargs="?"),
        _arg("type", "say, answer, up, down, view, save or zero", metavar="TYPE", nargs="?"),
        _arg("listing", "an id, address or URL", metavar="LISTING", nargs="?"),
        _arg("--text", "what the buyer says; for an answer, a choice or its number"),
        _arg("--yearning", "the question that is answered (default: the card's)", metavar="KEY"),
        _arg(
            "--file",
            "JSON Lines of {agent, type, listing?, text?, yearning?, at?, id?}; - for standard input",
        ),
    ),
    "board": _command("advisor.board", "what an agent has published", AGENT),
    "listings": _command(
        "market.listings",
        "a market's listings, whatever their status",
        MARKET,
        _flag("--sold", "its sales instead"),
    ),
    "comps": _command(
        "market.comps",
        "estimates, with their comps and an 80% range",
        MARKET,
        _arg(
            "listings",
            "ids, addresses or URLs (default: all for sale)",
            metavar="LISTING",
            nargs="*",
            default=[],
        ),
    ),
    "backtest": _command(
        "market.backtest", "estimate the last fifth of sales from earlier ones", MARKET
    ),
    "sources": _command("market.sources", "each source's tier and state", MARKET),
    "pages": _command(
        "wiki.pages",
        "list pages",
        AGENT,
        _arg("glob", "such as 'wiki/theme/*'", metavar="GLOB", nargs="?", default="*"),
    ),
    "page": _command("wiki.page", "print a page", AGENT, PAGE),
    "history": _command("wiki.history", "a page's revisions and retired claims", AGENT, PAGE),
    "edit": _command(
        "wiki.edit",
        "edit or create a page, in $EDITOR or from a file",
        AGENT,
        PAGE,
        _arg("--file", "take the page from this file; - for standard input"),
    ),
    "pin": _command("wiki.pin", "keep every dream from changing a page's text", AGENT, PAGE),
    "unpin": _command("wiki.unpin", "end that", AGENT, PAGE),
    "search": _command(
        "wiki.search",
        "search pages and retired claims",
        AGENT,
        _arg("text", "words or a question, never syntax", metavar="TEXT", nargs="+"),
        _flag("--events", "search events instead"),
        _arg("--limit", "how many", type=_count, default=10, metavar="N"),
    ),
    "ask": _command(
        "wiki.ask",
        "an answer from the wiki, with its pages",
        AGENT,
        _arg("text", "the question", metavar="QUESTION", nargs="+"),
    ),
    "lint": _command(
        "wiki.lint", "check every page; exit 1 on a broken link or an unreachable page", AGENT
    ),
    "export": _command(
        "wiki.export",
        "write the wiki as an Obsidian vault",
        AGENT,
        FOLDER,
        _flag("--force", "replace files that are yours, or were edited"),
    ),
    "yearnings": _command("mind.yearnings", "an agent's standing questions", AGENT),
    "yearning": _command(
        "mind.yearning",
        "add, reword, reweight or resolve a yearning",
        AGENT,
        _arg("key", "such as school-run", metavar="KEY"),
        _arg("--prompt", "the question", metavar="TEXT"),
        _arg("--status", "whether it is settled", choices=("open", "resolved")),
        _arg("--confidence", "0 to 1", type=float, metavar="N"),
        _arg("--weight", "0 to 10: how much it matters", type=float, metavar="N"),
    ),
    "skills": _command("mind.skills", "each skill's metrics, parameters and probation", AGENT),
    "skill": _command(
        "mind.skill",
        "pin, unpin or revert a skill, or promote its playbook to newborns",
        AGENT,
        _arg("skill", "such as scout", metavar="SKILL"),
        _arg("verb", "what to do", choices=("pin", "unpin", "revert", "promote")),
    ),
    "dreams": _command("mind.dreams", "dreams and their tallies, newest first", AGENT),
    "diff": _command(
        "mind.diff",
        "what a dream changed",
        AGENT,
        _arg("commit", "from `dreams`", metavar="COMMIT", type=_count),
    ),
    "undo": _command(
        "mind.undo",
        "take back the last dream, or all back to COMMIT",
        AGENT,
        _arg("commit", "from `dreams`", metavar="COMMIT", type=_count, nargs="?"),
        _arg("--reason", "what was wrong; the next dream reads it as a correction", metavar="TEXT"),
    ),
    "events": _command(
        "mind.events",
        "an agent's events, oldest first",
        AGENT,
        _arg("--offset", "only those after this event", type=_count, default=0, metavar="N"),
        _arg("--limit", "how many (default: all)", type=_count, metavar="N"),
        _flag("--follow", "go on printing new ones; with --json, one object a line"),
    ),
    "audit": _command(
        "fleet.audit",
        "who did what, newest first",
        _arg("--limit", "how many", type=_count, default=200, metavar="N"),
    ),
    "backup": _command(
        "fleet.backup", "copy every database into a new folder; safe beside a daemon", FOLDER
    ),
    "restore": _command("fleet.restore", "restore a backup into an empty home folder", FOLDER),
    "move": _command(
        "fleet.move",
        "move a brain, verified; safe beside a daemon",
        AGENT,
        _arg("to", "an empty database or a new file", metavar="URL-OR-FILE"),
    ),
    "daemon": _command(
        "service.daemon",
        "run the schedule, headless",
        _arg(
            "--ssh",
            "serve the console over SSH; the host defaults to loopback",
            metavar="[HOST:]PORT",
            type=_listener,
        ),
        _arg(
            "--http",
            "serve the HTTP API; the host defaults to loopback",
            metavar="[HOST:]PORT",
            type=_listener,
        ),
        _flag("--print-unit", "print a systemd unit for these options, and exit"),
        # For a daemon that a console starts: stop when standard input closes, and play this many days of the demo.
        _flag("--child", argparse.SUPPRESS),
        _arg("--replay", argparse.SUPPRESS, type=int),
    ),
    "ssh allow": _command(
        "service.ssh_allow",
        "let a public key open the console",
        _arg("file", "an OpenSSH public key", metavar="PUBLIC-KEY-FILE", type=_path),
        *GRANT,
    ),
    "ssh list": _command("service.ssh_list", "the allowed keys"),
    "ssh revoke": _command(
        "service.ssh_revoke",
        "revoke a key, and end its connections",
        _arg("key", "its id, label, fingerprint or file", metavar="KEY"),
    ),
    "token new": _command(
        "service.token_new", "make a bearer token for HTTP; it is shown once", *GRANT
    ),
    "token list": _command("service.token_list", "the tokens"),
    "token revoke": _command(
        "service.token_revoke",
        "revoke a token",
        _arg("token", "its id or label, or the token", metavar="TOKEN"),
    ),
    "mcp": _command(
        "service.mcp",
        "an MCP server on standard input and output",
        _flag("--operator", "let it start beats too"),
    ),
    "eval": _command(
        "evaluation.evaluate",
        "score the configured model's dreams on short scenarios, in a scratch folder",
        _arg("--only", "just this scenario; repeatable", metavar="NAME", action="append"),
    ),
    "doctor": _command(
        "service.doctor", "check config, databases, keys and sources, and say how to mend each"
    ),
}
