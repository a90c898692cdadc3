"""Handling signals in a way that Windows has too, where the event loop's own way is missing."""

import asyncio
import signal
from collections.abc import Callable, Sequence
from contextlib import suppress

STOP = ("SIGTERM", "SIGINT", "SIGBREAK")


def handle(names: Sequence[str], handler: Callable[[signal.Signals], None]) -> None:
    """Call the handler, on the running loop, for those of these signals that this system has."""
    loop = asyncio.get_running_loop()

    def pass_to_loop(number: int, frame: object) -> None:
        with suppress(RuntimeError):  # the loop has closed already
            loop.call_soon_threadsafe(handler, signal.Signals(number))

    for name in names:
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), pass_to_loop)
