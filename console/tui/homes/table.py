"""A table of homes, which a filter narrows by the same criteria as a search."""

import asyncio
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from operator import attrgetter

from agents.board import criteria, fields
from agents.board.entry import Entry
from agents.board.fields import Field, Value, Viewpoint
from connectors.records import OpenHouse
from console.tui.homes.columns import field_column, open_house_column, status_words
from console.tui.text import MUTED, Part
from console.tui.widgets.columns import Column, is_condition
from console.tui.widgets.table import Table

_TAKES_WORDS = re.compile(r"(area|neighborhood|type|text|description|status)[=!~]", re.I)
_OWN_COLUMNS = re.compile(r"(status|price|date|built|\$/sqft)\b", re.I)


@dataclass(frozen=True, slots=True, eq=False)
class Home:
    """An entry with its columns worked out, so that sorting 20,000 computes nothing."""

    entry: Entry
    title: str
    status: str  # in words
    price: int | None  # what it sold for, or else its ask
    day: str | None  # when it sold, or else was listed
    values: tuple[Value | None, ...]  # of the fields


def _home(entry: Entry, shown: Sequence[Field], viewpoint: Viewpoint) -> Home:
    is_sold = entry.status == "sold"
    return Home(
        entry,
        entry.title,
        status_words(entry.status, bool(entry.missing_from))[0],
        entry.sold_price if is_sold else entry.ask,
        entry.sold_on if is_sold else entry.listed_on,
        tuple([field.read(entry, viewpoint) for field in shown]),
    )


def _price(home: Home) -> Part:
    return f"${home.price:,}" if home.price else "", MUTED if home.status == "sold" else ""


def _status(home: Home) -> Part:
    return status_words(home.entry.status, bool(home.entry.missing_from))


def _open_houses(home: Home) -> Sequence[OpenHouse]:
    return home.entry.open_houses


def _reader(index: int) -> Callable[[Home], Value | None]:
    return lambda home: home.values[index]


class HomeTable(Table[Home]):
    filter_example = "ask<=500k beds>=3 hoa<100 area=Old Town"

    def __init__(
        self,
        marks: Callable[[str], Part],
        moved: Callable[[], None],
        opened: Callable[[Home], str | None],
    ) -> None:
        """`marks` gives what stands before a home, from its listing."""
        super().__init__(
            "Homes",
            (),
            attrgetter("entry.listing"),
            id="homes",
            words=lambda home: f"{home.title} {home.entry.area} {home.status}",
            moved=moved,
            opened=opened,
        )
        self._marks = marks
        self._viewpoint = Viewpoint(date.min)
        self._known: dict[str, Home] = {}

    async def show_homes(self, entries: Sequence[Entry], viewpoint: Viewpoint, empty: str) -> None:
        shown = [field for field in fields.every_field(viewpoint) if field.unit != "text"]
        known = self._known if viewpoint == self._viewpoint else {}

        def row(entry: Entry) -> Home:
            old = known.get(entry.listing)
            return old if old and old.entry is entry else _home(entry, shown, viewpoint)

        rows = await asyncio.to_thread(lambda: [row(entry) for entry in entries])
        self._known = {home.entry.listing: home for home in rows}
        self._viewpoint = viewpoint
        self.set_columns(self._columns_for({home.status for home in rows}, shown))
        self.show(rows, empty)

    def _columns_for(self, statuses: set[str], shown: Sequence[Field]) -> list[Column[Home]]:
        columns = [
            Column[Home]("", lambda home: None, lambda home: self._marks(home.entry.listing)),
            Column[Home]("HOME", attrgetter("title"), least=max(self.app.size.width // 6, 20)),
        ]
        if statuses != {"for sale"}:
            columns.append(Column("STATUS", attrgetter("status"), _status, rank=2))
        of_fields = [field_column(field, _reader(index)) for index, field in enumerate(shown)]
        if "sold" in statuses:  # in place of the ask
            of_fields[:1] = [
                Column("PRICE", attrgetter("price"), _price, right=True),
                Column("DATE", attrgetter("day"), rank=6, descending=True),
            ]
        return [*columns, *of_fields, open_house_column(_open_houses, self._viewpoint.today)]

    def terms(self) -> list[str]:
        """Keep together the words of a value such as `area=Lake View`."""
        found: list[str] = []
        for word in self.filter.split():
            if found and _TAKES_WORDS.match(found[-1]) and not is_condition(word):
                found[-1] += f" {word}"
            else:
                found.append(word)
        return found

    def meeting(self, rows: Sequence[Home], condition: str) -> Sequence[Home]:
        own = _OWN_COLUMNS.match(condition)
        if own and any(column.title == own[1].upper() for column in self._columns):
            return super().meeting(rows, condition)
        criterion = criteria.parse(condition)
        fields.known_field(criterion.field, self._viewpoint)
        kept = criteria.keep((home.entry for home in rows), [criterion], self._viewpoint)
        listings = {entry.listing for entry in kept}
        return [home for home in rows if home.entry.listing in listings]
