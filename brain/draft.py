"""A Draft: changes laid over a brain, which reach it together or not at all."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from brain.brain import STATE, Brain
from brain.db.protocol import Row
from brain.db.tables import Table
from brain.events import Event
from brain.wiki import files, links
from brain.wiki.files import FILES, PageInfo
from brain.wiki.page import Page, check_path, check_size

Staged = dict[Table, dict[str, Row | None]]


class Change(NamedTuple):
    table: Table
    key: str
    before: Row | None
    after: Row | None


class Draft:
    def __init__(
        self, brain: Brain, run: str, at: str, author: str = "code", paths: tuple[str, ...] = ("*",)
    ) -> None:
        self.brain = brain
        self.run = run
        self.at = at
        self.author = author  # code, model or operator
        self.paths = paths  # globs of the pages that this step may write
        self.events: list[Event] = []
        self.outbox: set[tuple[str, str]] = set()
        self.publishes_later = False  # its keys wait in the outbox, as more is to change in them
        self.resume: Any = None  # where the run takes up again if it is cut short after this commit
        self.tally: str | None = None
        self.notes: Mapping[str, Any] | None = None
        # It only works figures out again. A page's history shows that as part of the change before
        # it, if that was routine too or came from the same beat.
        self.is_routine = False
        self.undoes: list[str] = []  # runs
        self._stored: Staged = defaultdict(dict)
        self._staged: Staged = defaultdict(dict)

    async def rows(self, table: Table, keys: Iterable[str]) -> dict[str, Row]:
        """Load those of these rows that exist, as this draft would leave them."""
        wanted = list(keys)
        await self._load(table, wanted)
        stored = self._stored[table]
        staged = self._staged[table]
        return {key: row for key in wanted if (row := staged.get(key, stored[key])) is not None}

    async def row(self, table: Table, key: str) -> Row | None:
        return (await self.rows(table, [key])).get(key)

    def put(self, table: Table, row: Mapping[str, Any]) -> None:
        whole = (
            dict(row)
            if row.keys() == table.names
            else {column: row.get(column) for column in table.columns}
        )
        self._staged[table][table.key(whole)] = whole

    def drop(self, table: Table, key: str) -> None:
        self._staged[table][key] = None

    def staged(self, table: Table) -> Mapping[str, Row | None]:
        return self._staged[table]

    async def read(self, path: str) -> str | None:
        row = await self.row(FILES, path)
        return row["content"] if row else None

    async def pages(self, paths: Iterable[str]) -> dict[str, Page]:
        return {
            path: Page.parse(row["content"])
            for path, row in (await self.rows(FILES, paths)).items()
        }

    async def page(self, path: str) -> Page | None:
        return (await self.pages([path])).get(path)

    def write(self, path: str, page: Page | str) -> None:
        content = page if isinstance(page, str) else page.render()
        check_size(path, content)
        self._staged[FILES][check_path(path)] = {"path": path, "content": content}

    async def resolve(self, targets: Iterable[str]) -> dict[str, PageInfo | None]:
        """Find the page that each link target means, counting this draft's new pages."""
        found = await files.resolve(self.brain, targets)
        fresh = {path: row for path, row in self._staged[FILES].items() if row}
        for target, stored in found.items():
            path = links.choose(target, [*fresh, *([stored.path] if stored else [])])
            if path in fresh:
                page = Page.parse(fresh[path]["content"])
                found[target] = PageInfo(path, page.title(path), page.stage)
        return found

    async def state(self, key: str, default: Any = None) -> Any:
        row = await self.row(STATE, key)
        return json.loads(row["value"]) if row else default

    def set_state(self, key: str, value: Any) -> None:
        self.put(STATE, {"key": key, "value": json.dumps(value, sort_keys=True)})

    def log(self, event: Event) -> None:
        self.events.append(event)

    def publish(self, topic: str, key: str = "") -> None:
        self.outbox.add((topic, key))

    async def changes(self, only: Table | None = None) -> list[Change]:
        """List what differs from the brain. A row that was staged as it stands is no change."""
        found = []
        for table in [only] if only else list(self._staged):
            staged = self._staged[table]
            await self._load(table, staged)
            stored = self._stored[table]
            found += [
                Change(table, key, stored[key], row)
                for key, row in staged.items()
                if row != stored[key]
            ]
        return found

    def mark(self) -> tuple[Staged, set[tuple[str, str]], int]:
        return (
            {table: dict(rows) for table, rows in self._staged.items()},
            set(self.outbox),
            len(self.events),
        )

    def rewind(self, mark: tuple[Staged, set[tuple[str, str]], int]) -> None:
        self._staged = defaultdict(dict, mark[0])
        self.outbox = mark[1]
        del self.events[mark[2] :]

    async def _load(self, table: Table, keys: Iterable[str]) -> None:
        # What was read stays true, because only the run that holds the token changes the brain.
        stored = self._stored[table]
        missing = [key for key in keys if key not in stored]
        found = await table.load(self.brain.db, missing)
        stored.update((key, found.get(key)) for key in missing)
