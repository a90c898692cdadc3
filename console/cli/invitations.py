"""Commands that lead to a household's pages."""

import asyncio
import webbrowser
from argparse import Namespace
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from urllib.parse import urlsplit

from agents.advisor import inviting
from agents.errors import BadInput, HomeZeroError
from agents.fleet import addresses, registry
from agents.fleet.action import Caller
from agents.fleet.fleet import Fleet
from agents.kinds import open_fleet
from console import logs, signals
from console.cli.command import ADVISOR, Commands, arg, as_count, flag, who
from console.cli.output import Result, show, warn

COMMANDS = Commands()
POLL_SECONDS = 0.05


@COMMANDS.add(
    "invite",
    "make a link to a household's pages for one person, with its QR code",
    ADVISOR,
    arg("--name", "who it is for, as the household calls them", metavar="NAME", required=True),
)
async def invite(caller: Caller, args: Namespace) -> Result:
    from console import qr

    if not args.name.strip():
        raise BadInput("Give the name of the person whom the link is for.")
    made = await inviting.invite(caller, args.agent, args.name)
    if made.warning:
        warn(made.warning)
    lines = [
        qr.as_text(made.url),
        made.url,
        f"Send this to {made.name} alone. It works once, until {made.expires_at[:10]}.",
        f"To end it, used or not: homezero token revoke {made.id}",
    ]
    return Result(made, "\n".join(lines))


async def _only_advisor(caller: Caller) -> str:
    names = [
        agent.ref for agent in await registry.everyone(caller.fleet) if agent.kind == "advisor"
    ]
    if not names:
        raise BadInput("There is no advisor yet. Add one: `homezero add advisor/us --market NAME`.")
    if len(names) > 1:
        raise BadInput(f"Say whose pages to open, such as {' or '.join(names[:3])}.")
    return names[0]


async def _open_in_browser(caller: Caller, advisor: str, base: str, args: Namespace) -> None:
    made = await inviting.invite(caller, advisor, args.name)
    made = replace(made, url=base + urlsplit(made.url).path, warning=None)
    show(Result(made, made.url), as_json=args.json)
    if not args.no_browser:
        await asyncio.to_thread(webbrowser.open, made.url)


@asynccontextmanager
async def _own_daemon(fleet: Fleet, port: int) -> AsyncIterator[str]:
    """Run a daemon on loopback, and yield its address. Leaving waits for Ctrl-C."""
    from console.daemon import serve

    stop = asyncio.Event()
    signals.handle(signals.STOP, lambda _: stop.set())
    with (fleet.root / "daemon.log").open("a", encoding="utf-8") as log:
        logs.start(log)
        serving = asyncio.create_task(serve(fleet, stop, http=("127.0.0.1", port)))
        try:
            while not (address := await addresses.listening(fleet)):
                if serving.done():
                    raise HomeZeroError("The pages were stopped before they could be served.")
                await asyncio.sleep(POLL_SECONDS)
            yield address
        except BaseException:
            stop.set()
            raise
        finally:
            await serving  # which raises its own error, such as that the port is in use


@COMMANDS.add_bare(
    "open",
    "open your pages in this computer's browser, serving them if no daemon does",
    arg("agent", "whose pages (default: the only advisor)", metavar="ADVISOR", nargs="?"),
    arg("--name", "who you are (default: the whole household)", metavar="NAME"),
    arg("--port", "serve on this port (default: any free one)", metavar="PORT", type=as_count),
    flag("--no-browser", "only print the link"),
)
async def open_pages(args: Namespace) -> None:
    if (args.port or 0) > 65535:
        raise BadInput(f"A port goes up to 65535, not {args.port}.")
    async with open_fleet(args.home, args.config, args.clock) as fleet:
        caller = Caller(fleet, who())
        advisor = await registry.find(fleet, args.agent or await _only_advisor(caller), "advisor")
        if await addresses.listening(fleet) and (base := await addresses.public_url(fleet)):
            await _open_in_browser(caller, advisor.id, base, args)
            return
        async with _own_daemon(fleet, args.port or 0) as base:
            await _open_in_browser(caller, advisor.id, base, args)
            warn("Your pages are open, and your agents at work, until you press Ctrl-C.")
