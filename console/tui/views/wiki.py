"""The wiki: pages by type, search, and one page with its links, backlinks and lint."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal

from agents.errors import NotFound
from agents.fleet.action import Caller
from agents.fleet.actions import wiki
from brain.wiki.files import PageInfo
from brain.wiki.page import INDEX, is_derived
from brain.wiki.search import Hit
from brain.wiki.text import count, plain
from console.tui import diffs, evidence, markdown
from console.tui.commands import Command, Group, Handler, Handlers
from console.tui.layout import BLANK, Block, Item, Section, bullet, field_line, section
from console.tui.messages import OffersChanged
from console.tui.state import ConsoleState
from console.tui.text import MUTED, WARN, columns, fit, link, say
from console.tui.views.view import View
from console.tui.widgets.rows import Heading, Rows
from console.tui.widgets.sheet import Sheet

MOST_HITS = 100
MOST_BACKLINKS = 60
MOST_CITED = 30
MOST_REVISIONS = 25
PREVIEW_SECONDS = 0.07  # under a held key the preview follows at this pace, so the cursor keeps up


def _shelf(path: str) -> str:
    folders = path.split("/", 2)[:-1]
    if folders[:1] == ["wiki"]:
        return folders[-1]
    return folders[0] if folders else ""


def shelve(pages: Sequence[PageInfo]) -> list[PageInfo | Heading]:
    """Group pages by type, the smaller types first, because those are the ones that people read."""
    shelves: dict[str, list[PageInfo]] = defaultdict(list)
    for page in pages:
        shelves[_shelf(page.path)].append(page)
    shelves.get("", []).sort(key=lambda page: page.path != INDEX)
    rows: list[PageInfo | Heading] = []
    for name in sorted(
        shelves, key=lambda name: (name != "", name in ("hub", "skills"), len(shelves[name]))
    ):
        rows += [Heading(f"{name.upper()} · {len(shelves[name]):,}")] if name else []
        rows += shelves[name]
    return rows


def page_blocks(page: wiki.PageView) -> list[Block]:
    lint = [
        Item(say(("▲ ", WARN)), say((f"{p.kind.replace('_', ' ')}: {p.detail}", WARN)))
        for p in page.problems
    ]
    blocks = [*lint, *([BLANK] if lint else []), *markdown.render(page.content, page.targets)]
    if page.backlinks:
        blocks += section(f"Linked from {count(len(page.backlinks), 'page')}")
        blocks += [
            bullet(link(page.titles[path], f"page:{path}"))
            for path in page.backlinks[:MOST_BACKLINKS]
        ]
    if more := page.backlinks[MOST_BACKLINKS:]:
        blocks.append(say((f"  and {len(more):,} more", MUTED)))
    return blocks


class Wiki(View):
    TITLE = "Wiki"
    GROUP = Group.WIKI
    FOLLOWS_FLEET = False
    HINTS: ClassVar[Mapping[Command, str]] = {Command.NEXT_LINK: "link", Command.SEARCH: "search"}

    def __init__(self, state: ConsoleState) -> None:
        super().__init__(state)
        self.pages = Rows[PageInfo](
            "Pages",
            self._draw,
            lambda page: page.path,
            id="pages",
            moved=self._moved,
            opened=self._read_on,
        )
        self.hits = Rows[Hit](
            "Search",
            self._draw_hit,
            lambda hit: hit,
            id="hits",
            height=2,
            moved=self._moved,
            opened=self._read_on,
        )
        self.sheet = Sheet("", "page")
        self.reading = self.sheet
        self._paging = self.feed(self._load_page)
        self._searching = self.feed(self._load_hits)
        self._paging.pace = PREVIEW_SECONDS
        self.reset()

    def compose(self) -> ComposeResult:
        yield Horizontal(self.pages, self.hits, self.sheet)

    def reset(self) -> None:
        self.path = INDEX
        self.query_text = ""
        self._answered = ""  # the path that the sheet is showing, or has found no page at
        self.page: wiki.PageView | None = None
        self._listed: int | None = None  # the commit that the list is of
        self._linted: set[str] = set()
        self.pages.display = True
        self.hits.display = False

    def _draw(self, page: PageInfo, width: int) -> Text:
        title = (page.title, MUTED if page.stage == "archived" else "")
        return (
            columns(width, (title, 0), (("▲", WARN), 1))
            if page.path in self._linted
            else fit(title, width)
        )

    def _draw_hit(self, hit: Hit, width: int) -> list[Text]:
        lines = [fit((hit.title, "bold"), width), fit((hit.snippet, MUTED), width)]
        for line in lines:
            line.highlight_words(self.query_text.split(), WARN, case_sensitive=False)
        return lines

    def _moved(self) -> None:
        row = self.hits.current if self.query_text else self.pages.current
        if row and row.path != self.path:
            self.path = row.path
            self._paging.ask()

    def _read_on(self, row: object) -> None:
        self.sheet.take_focus()

    async def load(self) -> None:
        self._paging.ask()
        commit = (await wiki.edition(self.caller, self.agent_id))[0]
        if commit != self._listed:
            rows = shelve(await wiki.pages(self.caller, self.agent_id))
            if self._listed is None:
                self.pages.select(self.path)
            self.pages.show(rows, "No pages yet.")
            self._listed = commit
            self._searching.ask()

    async def _load_page(self) -> None:
        path = self.path
        try:
            page = await wiki.page(self.caller, self.agent_id, path)
        except NotFound:
            self.page = None
            self._answered = path
            self.sheet.clear(
                f"There is no such page. Esc goes back; {self.keys[Command.SEARCH]} searches."
            )
            self.sheet.label(path)
            return
        if path != self.path:
            return  # the cursor has moved on, and its page is next
        self._answered = page.path
        if page != self.page:
            first = self.page is None
            self.page = page
            self.sheet.show(page_blocks(page), (self.agent, page.path), "This page is empty.")
            notes = ("pinned" if page.pinned else "", page.stage, count(len(page.links), "link"))
            self.sheet.label(
                page.path,
                " · ".join(filter(None, (*notes, count(len(page.backlinks), "backlink")))),
            )
            if first:
                self.post_message(OffersChanged())
        if path != page.path:
            self.path = page.path
            self.pages.select(page.path)

    async def _load_hits(self) -> None:
        if text := self.query_text:
            hits = await wiki.search(self.caller, self.agent_id, text, MOST_HITS, as_you_type=True)
            if text == self.query_text:
                more = "+" if len(hits) == MOST_HITS else ""
                self.hits.show(hits, "No page has those words. Esc goes back.")
                self.hits.label(f"/{text}", f"{len(hits)}{more} found")

    def _search(self, text: str) -> None:
        self.query_text = text.strip()
        self.pages.display = not self.query_text
        self.hits.display = bool(self.query_text)
        if self.state.prompt.returns_to:
            self.state.prompt.returns_to = self.hits if self.query_text else self.pages
        if self.query_text:
            self.hits.clear("Searching…")
            self._searching.ask()
        else:
            self.pages.select(self.path)

    async def _ask_words(self) -> None:
        pane = self.hits if self.query_text else self.pages
        self.state.prompt.open("Search", pane, self.query_text, typed=self._search)

    @property
    def ready(self) -> bool:
        return self.loaded and self._answered == self.path

    def spot(self) -> str:
        return self.path

    def reveal(self, spot: str) -> None:
        self.path = spot
        self.pages.select(spot)
        self._paging.ask()
        self.sheet.take_focus()

    def back(self) -> bool:
        if self.query_text and self.screen.focused is self.hits:
            self._search("")
            self.pages.take_focus()
            return True
        return super().back()

    def handlers(self) -> Handlers:
        return {
            Command.SEARCH: Handler(self._ask_words),
            Command.WHY: Handler(self._why, self._no_page),
            Command.HISTORY: Handler(self._history, self._no_page),
            Command.EDIT: Handler(self._edit, self._not_editable),
            Command.PIN: Handler(self._pin, self._not_editable),
            Command.LINT: Handler(self._lint),
        }

    def _no_page(self) -> str | None:
        return None if self.page else "No page is open."

    def _not_editable(self) -> str | None:
        if self.page and is_derived(self.page.path):
            return "Code rebuilds this page from the others."
        return self._no_page()

    def page_citing(self, event: int) -> str | None:
        return self.path

    async def _why(self) -> None:
        assert self.page
        kind, _, event = (self.sheet.chosen or "").partition(":")
        if cited := [int(event)] if kind == "event" else self.page.citations[:MOST_CITED]:
            self.explain(cited, self.path)
        else:
            await self._history(
                say(("This page cites no event. These are the runs that wrote it.", MUTED)), BLANK
            )

    async def _history(self, *lead: Block) -> None:
        agent = self.agent_id
        path = self.path

        async def fetch(caller: Caller) -> list[Block]:
            history = await wiki.page_history(caller, agent, path)
            blocks = list(lead)
            for revision in history.revisions[:MOST_REVISIONS]:
                blocks += [
                    Section(evidence.author(self.live, revision)),
                    *diffs.blocks(revision.diff),
                    BLANK,
                ]
            for claim in history.retired:
                blocks.append(Section(say((f"{claim.how} on {self.live.when(claim.at)}", WARN))))
                because = (
                    link(f" [{claim.because}]", f"event:{claim.because}") if claim.because else ""
                )
                blocks += [
                    say(plain(claim.text)),
                    field_line("Because", claim.reason, because),
                    BLANK,
                ]
            return blocks or [say(("Its earlier versions have expired.", MUTED))]

        self.state.read(f"History of {path}", fetch)

    async def _edit(self) -> None:
        from console.tui.dialogs.editor import Editor

        assert self.page
        await self.app.push_screen(Editor(self.state.jobs, self.agent_id, self.page))

    async def _pin(self) -> None:
        assert self.page
        agent = self.agent_id
        page = self.page

        async def work(caller: Caller) -> str:
            await wiki.pin(caller, agent, page.path, not page.pinned)
            return "Unpinned." if page.pinned else "Pinned. No dream will change its text."

        self.state.jobs.start("Pinning", work)

    async def _lint(self) -> None:
        agent = self.agent_id

        async def fetch(caller: Caller) -> list[Block]:
            problems = await wiki.check(caller, agent)
            self._linted = {problem.path for problem in problems}
            self.pages.redraw()
            found: list[Block] = [
                field_line(
                    p.kind.replace("_", " "),
                    link(p.path, f"page:{p.path}"),
                    f" {p.detail}",
                    width=14,
                )
                for p in problems[:500]
            ]
            return [say((f"{count(len(problems), 'problem')}.", "bold")), *found]

        self.state.read("Lint", fetch)
