"""Commands that say where notifications go."""

from argparse import Namespace
from collections.abc import Sequence

from agents.fleet.action import Caller
from agents.fleet.actions import notifications as actions
from agents.fleet.actions.notifications import Listed
from console.cli.command import Commands, arg
from console.cli.output import Result, read_text, table

COMMANDS = Commands()


def _table(found: Sequence[Listed], when_fine: str) -> str:
    rows = [
        (each.id, each.service, each.agent or "the operator", each.error or when_fine)
        for each in found
    ]
    return table(
        ("id", "service", "for", ""), rows, "None yet. Add one with `homezero notify add URL`."
    )


@COMMANDS.add(
    "notify add",
    "send a household's news, or the operator's alerts, to an Apprise URL",
    arg("url", "such as ntfys://TOPIC; - reads it from standard input", metavar="URL"),
    arg(
        "--agent",
        "the household whose news it gets (default: the operator's alerts)",
        metavar="ADVISOR",
    ),
)
async def add(caller: Caller, args: Namespace) -> Result:
    added = await actions.notify_add(
        caller, read_text("-") if args.url == "-" else args.url, args.agent
    )
    what = f"The news of {added.agent}" if added.agent else "Alerts"
    return Result(
        added, f"{what} will go to {added.service}. Try it: homezero notify test {added.id}"
    )


@COMMANDS.add("notify list", "where notifications go; the URLs themselves are never shown")
async def list_(caller: Caller, args: Namespace) -> Result:
    found = await actions.notify_list(caller)
    return Result(found, _table(found, ""))


@COMMANDS.add(
    "notify test",
    "send a test message; exit 1 if any fails",
    arg("id", "only to this one", metavar="ID", nargs="?"),
    arg("--agent", "only to this household's", metavar="ADVISOR"),
)
async def test(caller: Caller, args: Namespace) -> Result:
    found = await actions.notify_test(caller, args.id, args.agent)
    return Result(found, _table(found, "sent"), int(any(each.error for each in found)))


@COMMANDS.add(
    "notify remove",
    "stop sending to a URL, and forget it",
    arg("id", "from `notify list`", metavar="ID"),
)
async def remove(caller: Caller, args: Namespace) -> Result:
    removed = await actions.notify_remove(caller, args.id)
    return Result(removed, f"Removed {removed.service} ({removed.id}).")
