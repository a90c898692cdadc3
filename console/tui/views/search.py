"""Searching every agent's pages and events at once."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal

from agents.fleet.actions import wiki
from agents.fleet.status import Status
from brain.events import Event
from brain.wiki.text import count
from console.tui import evidence, markdown
from console.tui.commands import Command, Handler, Handlers
from console.tui.feed import EXPECTED
from console.tui.state import ConsoleState
from console.tui.text import MUTED, WARN, columns, fit
from console.tui.views.view import View
from console.tui.widgets.rows import Heading, Rows
from console.tui.widgets.sheet import Sheet

HITS_AN_AGENT = 5
TYPING_SECONDS = 0.15


@dataclass(frozen=True)
class Found:
    agent: str  # its id
    title: str
    passage: str
    path: str | None = None
    event: Event | None = None

    @property
    def key(self) -> tuple[str, str | int | None]:
        return self.agent, self.event.id if self.event else self.path


class Search(View):
    TITLE = "Search"
    ABOUT = "find words in every agent's pages and events"
    HINTS: ClassVar[Mapping[Command, str]] = {Command.SEARCH: "search", Command.OPEN: "open"}
    FOLLOWS_FLEET = False

    def __init__(self, state: ConsoleState) -> None:
        super().__init__(state)
        self.hits = Rows[Found](
            "Search",
            self._draw,
            lambda found: found.key,
            id="found",
            height=2,
            moved=lambda: self._previewing.ask(),
            opened=self._open,
        )
        self.sheet = Sheet("")
        self.reading = self.sheet
        self.words = ""
        self._searched: str | None = None
        self._previewing = self.feed(self._load_preview)

    def compose(self) -> ComposeResult:
        yield Horizontal(self.hits, self.sheet)

    def handlers(self) -> Handlers:
        return {Command.SEARCH: Handler(self._ask)}

    def pointed_at(self) -> str | None:
        return self.hits.current.agent if self.hits.current else None

    def _draw(self, found: Found, width: int) -> list[Text]:
        what = "said" if found.event else "page"
        lines = [
            columns(width, ((found.title, "bold"), 0), ((what, MUTED), -5)),
            fit((found.passage, MUTED), width),
        ]
        for line in lines:
            line.highlight_words(self.words.split(), WARN, case_sensitive=False)
        return lines

    def _open(self, found: Found) -> str:
        path = found.event.page if found.event else found.path
        return f"agent:{found.agent}:page:{path}" if path else f"agent:{found.agent}"

    async def _ask(self) -> None:
        def typed(text: str) -> None:
            self.words = text.strip()
            self.load_afresh()

        self.state.prompt.open("Search all agents", self.hits, self.words, typed=typed)

    async def _search(self, status: Status) -> list[Found]:
        caller = self.caller
        events = await wiki.search_events(
            caller, status.id, self.words, HITS_AN_AGENT, as_you_type=True
        )
        pages = await wiki.search(caller, status.id, self.words, HITS_AN_AGENT, as_you_type=True)
        found = [
            Found(status.id, f"{event.type}, {self.live.when(event.at)}", event.text, event=event)
            for event in events
            if event.words
        ]
        return found + [Found(status.id, hit.title, hit.snippet, hit.path) for hit in pages]

    async def load(self) -> None:
        if self.words == self._searched:
            return
        self._searched = None
        if not self.words:
            self.hits.clear(f"{self.keys[Command.SEARCH]} searches every agent.")
            self.sheet.clear("")
            return
        await asyncio.sleep(TYPING_SECONDS)  # each search opens every brain
        rows: list[Found | Heading] = []
        unread = []
        agents = list(self.live.agents.values())
        self.hits.clear("Searching…")
        for number, status in enumerate(agents, 1):
            try:
                found = await self._search(status)
            except EXPECTED:
                unread.append(status.name)
                continue
            if found:
                rows = [*rows, Heading(status.agent), *found]
                self.hits.show(rows)
            self.hits.label(f"/{self.words}", f"{number:,} of {len(agents):,}")
        self.hits.show(rows, "No agent has those words.")
        summary = f"in {count(sum(isinstance(row, Heading) for row in rows), 'agent')}"
        skipped = f" · could not read {', '.join(unread)}" if unread else ""
        self.hits.label(f"/{self.words}", summary + skipped)
        self._searched = self.words
        self._previewing.ask()

    async def _load_preview(self) -> None:
        found = self.hits.current
        if not found:
            self.sheet.clear("")
        elif found.event:
            self.sheet.show(evidence.event(self.live, found.event), found.key)
            self.sheet.label(f"Event {found.event.id}")
        elif found.path:
            page = await wiki.page(self.caller, found.agent, found.path)
            self.sheet.show(markdown.render(page.content, page.targets), found.key)
            self.sheet.label(page.path)
