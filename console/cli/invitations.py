"""Commands that lead to a household's pages."""

import asyncio
import signal
import webbrowser
from argparse import Namespace
from dataclasses import replace
from urllib.parse import urlsplit

from agents.advisor import inviting
from agents.errors import BadInput
from agents.fleet import addresses, registry
from agents.fleet.action import Caller
from agents.kinds import open_fleet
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


@COMMANDS.add_bare(
    "open",
    "open your pages in this computer's browser, serving them if no daemon does",
    arg("agent", "whose pages (default: the only advisor)", metavar="ADVISOR", nargs="?"),
    arg("--name", "who you are (default: the whole household)", metavar="NAME"),
    arg("--port", "serve on this port (default: any free one)", metavar="PORT", type=as_count),
    flag("--no-browser", "only print the link"),
)
async def open_pages(args: Namespace) -> None:
    from console.daemon import serve

    if (args.port or 0) > 65535:
        raise BadInput(f"A port goes up to 65535, not {args.port}.")
    async with open_fleet(args.home, args.config, args.clock) as fleet:
        caller = Caller(fleet, who())
        advisor = (
            await registry.find(fleet, args.agent or await _only_advisor(caller), "advisor")
        ).id
        if await addresses.listening(fleet):
            base = await addresses.public_url(fleet)
            return await _open_in_browser(caller, advisor, base or "", args)

        stop = asyncio.Event()
        for number in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
        serving = asyncio.create_task(serve(fleet, stop, http=("127.0.0.1", args.port or 0)))
        try:
            while not serving.done() and not (base := await addresses.listening(fleet)):
                await asyncio.sleep(POLL_SECONDS)
            if not serving.done():
                warn("Your pages are open, and your agents at work, until you press Ctrl-C.")
                await _open_in_browser(caller, advisor, base or "", args)
        except BaseException:
            stop.set()
            raise
        finally:
            await serving
