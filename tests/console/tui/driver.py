"""A console under test: press keys, wait until it is idle, and read what is on its screen."""

import os
from contextlib import asynccontextmanager
from pathlib import Path
from unittest.mock import Mock

from textual import events
from textual.keys import _character_to_key

from console.tui.app import Console
from tests.harness import until

WIDE = (120, 40)
SMALL = (80, 24)
PATIENCE = 120  # seconds, for a first import and dream on a busy machine


class Driver:
    def __init__(self, app, pilot):
        self.app = app
        self.pilot = pilot
        self.main = app.main
        self.state = app.main.state
        self.live = app.main.state.live
        self.notify = app.notify = Mock(wraps=app.notify)  # a toast is gone after a few seconds

    @property
    def tab(self):
        return self.main.stage.tab.name.lower()

    @property
    def view(self):
        return self.main.stage.view

    @property
    def notice(self):
        return self.main.stage.notice

    @property
    def dialog(self):
        return None if self.app.screen is self.main else self.app.screen

    @property
    def strips(self):
        return self.app.screen._compositor.render_strips()

    @property
    def text(self):
        return "\n".join(strip.text.rstrip() for strip in self.strips)

    @property
    def said(self):
        return "\n".join(call.args[0] for call in self.notify.call_args_list)

    def post(self, *keys):
        """All at once, as they arrive over a slow link."""
        for key in keys:
            event = (
                events.Key(_character_to_key(key), key) if len(key) == 1 else events.Key(key, None)
            )
            event.set_sender(self.app)
            self.app.post_message(event)

    async def flush(self):
        """Until the keys so far have been handled and drawn, whatever work they started."""
        assert not self.app.failure, self.app.failure
        await self.pilot.pause(0)

    async def settle(self):
        async def idle():
            # Flushing visits every widget, so it waits until the background work has ended.
            await until(lambda: self.main.settled or self.app.failure, PATIENCE)
            await self.flush()
            return self.main.settled and self.live.seq == await self.state.caller.fleet.pulse()

        for _ in range(2):  # what one round ends with, such as a dialog's choice, may start another
            await until(idle, PATIENCE)
        await self.flush()

    async def press(self, *keys):
        for key in keys:
            self.post(key)
            await self.settle()

    async def type(self, text, *then):
        self.post(*text, *then)
        await self.settle()

    async def goto(self, agent):
        await self.type(f":{agent}", "enter")
        assert self.live.status.name == agent

    async def shows(self, words):
        await until(lambda: words in self.text, PATIENCE)

    async def click(self, words):
        y, line = next((y, line) for y, line in enumerate(self.text.split("\n")) if words in line)
        await self.pilot.click(offset=(line.index(words), y))
        await self.settle()

    def sees(self, name, *words):
        """Check that these words are on screen.

        With CONSOLE_PICTURES set to a folder, the screen is also written there as an SVG to look at.
        """
        if folder := os.environ.get("CONSOLE_PICTURES"):
            (Path(folder) / f"{name}.svg").write_text(self.app.export_screenshot())
        for expected in words:
            assert expected in self.text, f"{name} lacks {expected!r}:\n{self.text}"
        assert "Loading…" not in self.text


@asynccontextmanager
async def driving(caller, size=WIDE, *, toasts=False):
    app = Console(caller)
    async with app.run_test(size=size, notifications=toasts) as pilot:
        driver = Driver(app, pilot)
        await driver.settle()
        yield driver
