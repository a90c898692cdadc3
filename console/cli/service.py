"""Commands that run HomeZero as a service."""

import asyncio
import signal
import sys
import threading
from argparse import Namespace

from agents.fleet.action import Caller


async def daemon(caller: Caller, args: Namespace) -> None:
    from console.daemon import serve

    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    for number in (signal.SIGTERM, signal.SIGINT):
        loop.add_signal_handler(number, stop.set)

    def watch_parent() -> None:
        sys.stdin.read()
        loop.call_soon_threadsafe(stop.set)

    if args.child:
        threading.Thread(target=watch_parent, daemon=True).start()
    await serve(caller.fleet, stop, replay=args.replay)
