"""The main screen: it keeps the roster and the view current, and finds the handler for each key."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.screen import Screen

from agents.fleet.action import Caller
from console.tui import chrome, feed, help, importing, inviting
from console.tui.adding import Adding
from console.tui.agent_commands import AgentCommands
from console.tui.chrome import Offer
from console.tui.commands import Command, Group, Handler, Handlers, commands_on
from console.tui.dialogs.picker import Picker
from console.tui.keymap import Keymap
from console.tui.navigation import Navigation
from console.tui.roster import Roster
from console.tui.stage import Stage
from console.tui.state import ConsoleState
from console.tui.tabs import Tab
from console.tui.widgets.bar import Bar
from console.tui.widgets.pane import Pane

REST_SECONDS = 0.1  # longer than between the repeats of a held key
QUICK_SECONDS = 0.06
READY_SECONDS = 1.0
_STEPS = (Command.DOWN, Command.UP, Command.NEXT_AGENT, Command.PREVIOUS_AGENT)
_SORT_KEYS = (Command.SORT, Command.SORT_BACK, Command.REVERSE)
_LINK_KEYS = (Command.NEXT_LINK, Command.PREVIOUS_LINK)


class MainScreen(Screen[None]):
    AUTO_FOCUS = ""
    ALLOW_IN_MAXIMIZED_VIEW = "#header, #footer, Prompt"

    def __init__(
        self,
        caller: Caller,
        keys: Keymap,
        own_daemon: Callable[[], bool] | None,
        crash: Callable[[Exception], None],
    ) -> None:
        """`own_daemon` says whether the daemon that this console started, if it did, is alive."""
        super().__init__()
        state = ConsoleState(self, caller, keys, self.go, crash)
        self.state = state
        self.roster = Roster(state, self._agent_moved)
        self.stage = Stage(state)
        self.navigation = Navigation(state, self.roster, self.stage)
        self._header = Bar(lambda width: chrome.header(state, own_daemon, width), "header")
        self._tabs = Bar(lambda width: chrome.tabs(state, self.stage.tab, width), "tabs")
        self._footer = Bar(
            lambda width: chrome.footer(state, self.stage.view, self.offer, width), "footer"
        )
        on_agents = AgentCommands(state, self.roster, self.stage)
        self._handlers: Handlers = {
            **self.navigation.handlers(),
            **({} if state.is_buyer else on_agents.handlers()),
            **Adding(state, self).handlers(),
            **importing.handlers(state),
            **inviting.handlers(state, self.stage),
            Command.THEME: Handler(self._switch_theme),
            Command.PALETTE: Handler(self._open_palette),
            Command.HELP: Handler(self._open_help),
            Command.QUIT: Handler(self._quit),
        }
        self._opened = asyncio.Event()
        self._following = state.feed(self._follow_roster)
        self._moved_at = 0.0

    @property
    def settled(self) -> bool:
        """Whether what is on screen is all that has been asked for."""
        state = self.state
        busy = state.jobs.running or any(each.busy for each in state.feeds)
        return self._opened.is_set() and not busy and state.live.seq >= 0 and self.stage.is_current

    def compose(self) -> ComposeResult:
        yield self._header
        yield self._tabs
        yield Horizontal(self.roster, self.stage, id="body")
        yield self._footer
        yield self.state.prompt

    def on_mount(self) -> None:
        self._arrange()
        self.run_worker(self.state.live.poll())

    async def on_unmount(self) -> None:
        await self.state.close()

    def on_resize(self) -> None:
        self._arrange()
        self.stage.view.reload()  # some lay themselves out by the screen's size

    def on_descendant_focus(self) -> None:
        self._arrange()

    def _arrange(self) -> None:
        state = self.state
        self.set_class(state.narrow, "narrow")
        self.set_class(state.short, "short")
        needed = self.roster in (self.focused, state.prompt.returns_to)
        self.roster.display = self.roster.in_use and (needed or state.shows_roster)
        self._tabs.display = not state.is_buyer and bool(state.live.agents)
        self.on_offers_changed()

    # Keeping current

    def on_offers_changed(self) -> None:
        for bar in (self._header, self._tabs, self._footer):
            bar.update()

    def on_trouble_changed(self) -> None:
        self.stage.show_trouble()

    def on_brain_changed(self) -> None:
        self.stage.view.reload()

    def on_fleet_changed(self) -> None:
        state = self.state
        live = state.live
        state.marked &= live.agents.keys()
        if not self._opened.is_set() and len(live.agents) == 1:
            live.watch(next(iter(live.agents)))
            self.stage.choose(Tab.OVERVIEW)
        self._opened.set()
        self.roster.update()
        self.stage.view.fleet_changed()
        self.stage.show_trouble()
        self._following.ask()
        self._arrange()

    def _agent_moved(self) -> None:
        live = self.state.live
        current = self.roster.current
        # With nothing left by a filter, the agent on screen stays, unless it has been removed.
        staying = live.agent if live.status else None
        agent = current.id if current else staying
        if self.roster.in_use and agent != live.agent:
            live.watch(agent)
            self._tabs.update()
            self._moved_at = time.monotonic()
            self._following.ask()

    async def _follow_roster(self) -> None:
        """Bring the view to the agent once the cursor rests, with no "Loading…" if it is quick."""
        while (rest := self._moved_at + REST_SECONDS - time.monotonic()) > 0:
            await asyncio.sleep(rest)
        if not self.stage.is_current:
            try:
                with self.app.batch_update():
                    await self._update_stage()
                    await self.stage.wait_until_ready(QUICK_SECONDS)
            finally:
                self.check_idle()

    async def _update_stage(self) -> None:
        if self.stage.is_current:
            return
        is_another = await self.stage.update()
        on_roster = self.focused is self.roster and self.roster.in_use
        pane = self.stage.view.first_pane
        if is_another and pane and not on_roster and not self.state.prompt.is_open:
            pane.take_focus()
        self._arrange()

    # Keys

    def offer(self, command: Command) -> Offer | None:
        """Say whether a command can be used just now. None means that it has no place here."""
        handler = self._handler(command)
        if handler is None and command.spec.group is not Group.MOVING and not self._taker(command):
            return None
        obstacle = command.refusal(self.state.caller) or (handler.obstacle() if handler else None)
        return Offer(command, obstacle)

    def _handler(self, command: Command) -> Handler | None:
        return self.stage.view.own_handlers.get(command) or self._handlers.get(command)

    def _taker(self, command: Command) -> str | None:
        """Name the other view of this tab that a command brings up."""
        return next((view.TITLE for view in self.stage.views if command in view.TAKES), None)

    async def press(self, key: str) -> bool:
        """Take a key before the focused widget sees it."""
        self.state.live.key_at = time.monotonic()
        if not self._opened.is_set() and not self.stage.notice:
            # A key typed while the console starts is meant for the agents that are about to show.
            with suppress(TimeoutError):
                await asyncio.wait_for(self._opened.wait(), feed.SLOW_SECONDS)
        if self.state.prompt.is_open:
            return self.state.prompt.press(key)
        keys = self.state.keys
        is_step = keys.command(key) in _STEPS and self.stage.tab is not None
        if self._opened.is_set() and not is_step:
            await self._update_stage()  # a key typed ahead is meant for what is about to show
        if command := keys.command(key, self.stage.view.GROUP):
            await self.run(command)
        return True

    async def go(self, target: str) -> None:
        """Follow a link: `do:COMMAND`, `sort:COLUMN`, or any that `Navigation.go` takes."""
        kind, _, name = target.partition(":")
        if kind == "do":
            await self.run(Command[name])
        elif kind == "sort" and (table := self.stage.view.table_in_hand):
            table.sort_by_title(name)
        else:
            await self.navigation.go(target)
        self._arrange()

    async def run(self, command: Command) -> None:
        if refusal := command.refusal(self.state.caller):
            self.state.tell(refusal, True)
            return
        if not self._handler(command) and (title := self._taker(command)):
            await self.navigation.go(f"view:{title}")
        if self._needs_the_view(command):
            await self.stage.wait_until_ready(READY_SECONDS)
        handler = self._handler(command)
        if obstacle := self._obstacle(command, handler):
            self.state.tell(obstacle, True)
        elif handler:
            await handler.run()
            self._arrange()
        else:
            await self._move(command)
        self._footer.update()

    def _needs_the_view(self, command: Command) -> bool:
        view = self.stage.view
        if command.spec.group is Group.MOVING:
            moves_within = command not in self._handlers and self.focused is not self.roster
            return moves_within and not view.loaded
        return command in view.own_handlers or not (view.agent or view.loaded)

    def _obstacle(self, command: Command, handler: Handler | None) -> str | None:
        if handler is None:
            return None if command.spec.group is Group.MOVING else "That is not for this view."
        view = self.stage.view
        if command not in self._handlers and command is not Command.SEARCH and not view.ready:
            return "That has not loaded yet."
        return handler.obstacle()

    async def _move(self, command: Command) -> None:
        pane = self.focused
        if command in _SORT_KEYS:
            pane = self.stage.view.table_in_hand
        if command in _LINK_KEYS and self.stage.view.reading:
            pane = self.stage.view.reading
            pane.take_focus()
        if isinstance(pane, Pane) and (target := pane.press(command)):
            await self.go(target)

    def _offers(self) -> list[Offer]:
        offers = (self.offer(command) for command in commands_on(self.stage.view.GROUP))
        hidden = self.state.is_buyer
        return [each for each in offers if each and (each.command.spec.rule.buyer or not hidden)]

    async def _switch_theme(self) -> None:
        self.app.theme = "light" if self.app.theme == "dark" else "dark"

    async def _open_palette(self) -> None:
        choices = help.palette(self.state, self._offers(), self.stage.view)
        await self.app.push_screen(Picker("Commands", choices, self.go))

    async def _open_help(self) -> None:
        await self.state.show("Keys", help.page(self.state, self.stage.view.GROUP, self._offers()))

    async def _quit(self) -> None:
        self.app.exit()
