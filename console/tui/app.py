"""The Textual application: themes, the way in for every key, and no way out to the machine that it runs on."""

import asyncio
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import ClassVar

from textual import events
from textual.app import App
from textual.binding import BindingType
from textual.filter import LineFilter
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import Input, TextArea

from agents.fleet.action import Caller
from console.tui import themes
from console.tui.dialogs.dialog import Dialog
from console.tui.keymap import Keymap
from console.tui.messages import Go
from console.tui.screen import MainScreen
from console.tui.text import Printable

_PRINTABLE = Printable()
READ_SECONDS = 1.5  # a message that has shown this long is cleared by the next key


async def _caught_up(widget: Widget) -> None:
    """Wait until a widget has taken in all that was typed before now."""
    done = asyncio.Event()
    if widget.call_later(done.set):
        with suppress(TimeoutError):  # it was removed meanwhile
            await asyncio.wait_for(done.wait(), 1)


class Console(App[str], inherit_bindings=False):
    TITLE = "HomeZero"
    CSS_PATH = "console.tcss"
    # The stock palette can write a screenshot to this machine's disk. The console has a palette of its own.
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = []

    def __init__(self, caller: Caller, daemon_alive: Callable[[], bool] | None = None) -> None:
        """`daemon_alive` is given if this console started a daemon of its own."""
        settings = caller.fleet.config.console
        self.caller = caller
        self.keys = Keymap(settings.keys)
        self.daemon_alive = daemon_alive
        super().__init__()
        for dark in (True, False):
            self.register_theme(themes.theme(dark=dark))
        self.ansi_theme_dark = themes.ansi(dark=True)
        self.ansi_theme_light = themes.ansi(dark=False)
        self.theme = settings.theme
        self.animation_level = "none"

    def get_default_screen(self) -> Screen[None]:
        self.main = MainScreen(self.caller, self.keys, self.daemon_alive, self._handle_exception)
        return self.main

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [*super().get_line_filters(), _PRINTABLE]

    async def on_event(self, event: events.Event) -> None:
        # Each key is finished with before the next is looked at. Textual would route "/water", typed quickly over a
        # slow link, before the search box had the focus, and the w would be a wipe.
        if isinstance(event, events.Key) and not event.is_forwarded:
            self.app_focus = True
            self._clear_read_messages()
            screen = self.screen
            command = self.keys.command(event.key)
            editing = isinstance(screen.focused, Input | TextArea) and not event.is_printable
            if editing and screen.focused:
                await _caught_up(screen.focused)
            if isinstance(screen, Dialog):
                if await screen.press("escape" if event.key == "ctrl+c" else event.key, command):
                    return
            elif await self.main.press(event.key):
                return
            if editing and await self._check_bindings(event.key):
                return
        await super().on_event(event)

    def _clear_read_messages(self) -> None:
        shown = list(self._notifications)
        if shown and all(time.time() - one.raised_at > READ_SECONDS for one in shown):
            self.clear_notifications()

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if isinstance(event.widget, Input | TextArea):
            # A blink is a frame, sent down the line twice a second.
            event.widget.cursor_blink = False

    async def on_go(self, message: Go) -> None:
        if isinstance(self.screen, Dialog):
            await self.pop_screen()
        await self.main.go(message.target)

    @property
    def failure(self) -> Exception | None:
        return self._exception

    def open_url(self, url: str, *, new_tab: bool = True) -> None:
        """Never: the browser would start on the server. Addresses are shown for the user's own terminal to open."""

    def action_screenshot(self, filename: str | None = None, path: str | None = None) -> None:
        """Never: it would write to the server's disk."""

    def action_suspend_process(self) -> None:
        """Never: over SSH there is no shell to come back from."""

    def _fatal_error(self) -> None:
        # Textual's own report prints every local variable.
        from rich.traceback import Traceback

        self._exit_renderables.append(Traceback(show_locals=False))
        self._close_messages_no_wait()

    def _print_error_renderables(self) -> None:
        if self.caller.remote:
            self._exit_renderables.clear()  # a traceback shows the server's paths and source
        super()._print_error_renderables()
