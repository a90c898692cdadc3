"""The wiki: pages by type, search, and one page with its links, backlinks and lint."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, ClassVar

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
from console.tui import evidence, markdown
from console.tui.layout import BLANK, Block, Item, Section, bullet, field_line, section
from console.tui.tabs.tab import Tab
from console.tui.text import MUTED, WARN, columns, fit, link, say
from console.tui.widgets.rows import Heading, Rows
from console.tui.widgets.sheet import Sheet

if TYPE_CHECKING:
    from console.tui.deck import Deck

MOST_HITS = 100
MOST_BACKLINKS = 60
MOST_CITED = 30
MOST_REVISIONS = 25
PREVIEW_SECONDS = (
    0.07  # under a held key the preview follows at this pace, so that the cursor keeps up
)


def shelve(pages: Sequence[PageInfo]) -> list[PageInfo | Heading]:
    """The smaller types first, because those are the ones that a person reads."""
    shelves: dict[str, list[PageInfo]] = defaultdict(list)
    for page in pages:
        parts = page.path.split("/", 2)
        shelves[
            "" if len(parts) == 1 else parts[1] if parts[0] == "wiki" and parts[2:] else parts[0]
        ].append(page)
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


class Wiki(Tab):
    NAME = "wiki"
    HINTS: ClassVar[Mapping[str, str]] = {"next_link": "link"}

    def __init__(self, deck: "Deck") -> None:
        super().__init__(deck)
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
        self.reading = self.sheet = Sheet("", "page")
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
        self.deck.focus_on(self.sheet)

    async def load(self) -> None:
        self._paging.ask()
        commit = (await wiki.edition(self.caller, self.id_of_agent))[0]
        if commit != self._listed:
            rows = shelve(await wiki.pages(self.caller, self.id_of_agent))
            if self._listed is None:
                self.pages.select(self.path)
            self.pages.show(rows, "No pages yet.")
            self._listed = commit
            self._searching.ask()

    async def _load_page(self) -> None:
        path = self.path
        try:
            page = await wiki.page(self.caller, self.id_of_agent, path)
        except NotFound:
            self.page = None
            self._answered = path
            self.sheet.clear(
                f"There is no such page. Esc goes back; {self.keys['search']} searches."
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
            notes = ("pinned" * page.pinned, page.stage, count(len(page.links), "link"))
            self.sheet.label(
                page.path,
                " · ".join(filter(None, (*notes, count(len(page.backlinks), "backlink")))),
            )
            if first:
                self.deck.redraw()
        if path != page.path:
            self.path = page.path
            self.pages.select(page.path)

    async def _load_hits(self) -> None:
        if text := self.query_text:
            hits = await wiki.search(
                self.caller, self.id_of_agent, text, MOST_HITS, as_you_type=True
            )
            if text == self.query_text:
                self.hits.show(hits, "No page has those words. Esc goes back.")
                self.hits.label(f"/{text}", f"{len(hits)}{'+' * (len(hits) == MOST_HITS)} found")

    def _search(self, text: str) -> None:
        self.query_text = text.strip()
        self.pages.display = not self.query_text
        self.hits.display = bool(self.query_text)
        if self.deck.prompt.returns_to:
            self.deck.prompt.returns_to = self.hits if self.query_text else self.pages
        if self.query_text:
            self.hits.clear("Searching…")
            self._searching.ask()
        else:
            self.pages.select(self.path)

    async def do_search(self) -> None:
        if self.deck.focused is self.deck.roster:
            self.deck.focus_on(self.home)
        self.deck.prompt.open(
            "Search", self.home or self.pages, self.query_text, typed=self._search
        )

    @property
    def ready(self) -> bool:
        return self.loaded and self._answered == self.path

    def spot(self) -> str:
        return self.path

    def reveal(self, spot: str) -> None:
        self.path = spot
        self.pages.select(spot)
        self._paging.ask()
        self.deck.focus_on(self.sheet)

    def back(self) -> bool:
        if self.query_text and self.deck.focused is self.hits:
            self._search("")
            self.deck.focus_on(self.pages)
            return True
        return super().back()

    def obstacle(self, command: str) -> str | None:
        if command in ("why", "history", "edit", "pin") and not self.page:
            return "No page is open."
        if command in ("edit", "pin") and self.page and is_derived(self.page.path):
            return "Code rebuilds this page from the others."
        return super().obstacle(command)

    def explain(
        self, cited: Sequence[int], path: str | None = None, lead: Sequence[Block] = ()
    ) -> None:
        super().explain(cited, self.path, lead)

    async def do_why(self) -> None:
        assert self.page
        kind, _, event = (self.sheet.chosen or "").partition(":")
        if cited := [int(event)] if kind == "event" else self.page.citations[:MOST_CITED]:
            self.explain(cited)
        else:
            await self.do_history(
                say(("This page cites no event. These are the runs that wrote it.", MUTED)), BLANK
            )

    async def do_history(self, *lead: Block) -> None:
        agent = self.id_of_agent
        path = self.path

        async def fetch(caller: Caller) -> list[Block]:
            history = await wiki.page_history(caller, agent, path)
            blocks = list(lead)
            for revision in history.revisions[:MOST_REVISIONS]:
                blocks += [
                    Section(evidence.author(self.live, revision)),
                    *evidence.diff(revision.diff),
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

        self.deck.read(f"History of {path}", fetch)

    async def do_edit(self) -> None:
        from console.tui.dialogs.editor import Editor

        assert self.page
        await self.app.push_screen(Editor(self.deck.jobs, self.id_of_agent, self.page))

    async def do_pin(self) -> None:
        assert self.page
        agent = self.id_of_agent
        page = self.page

        async def work(caller: Caller) -> str:
            await wiki.pin(caller, agent, page.path, not page.pinned)
            return "Unpinned." if page.pinned else "Pinned. No dream will change its text."

        self.deck.jobs.start("Pinning", work)

    async def do_lint(self) -> None:
        agent = self.id_of_agent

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

        self.deck.read("Lint", fetch)
