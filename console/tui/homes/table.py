"""A table of homes, which a filter narrows by the same criteria as a search."""

import asyncio
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date

from agents.board import criteria, fields
from agents.board.entry import Entry
from agents.board.fields import Value, Viewpoint
from connectors.records import OpenHouse
from console.tui.homes.columns import field_column, open_house_column, status_words
from console.tui.text import MUTED, Part
from console.tui.widgets.columns import Column, is_condition
from console.tui.widgets.table import Table

_TAKES_WORDS = re.compile(r"(area|neighborhood|type|text|description)[=!~]", re.I)
_OWN_COLUMNS = re.compile(r"(status|price|date|built|\$/sqft)\b", re.I)


@dataclass(frozen=True, slots=True, eq=False)
class Home:
    """An entry with its fields worked out, so that sorting 20,000 computes nothing."""

    entry: Entry
    values: tuple[Value | None, ...]


def _price(home: Home) -> int | None:
    return home.entry.sold_price if home.entry.status == "sold" else home.entry.ask


def _price_cell(home: Home) -> Part:
    price = _price(home)
    return f"${price:,}" if price else "", MUTED if home.entry.status == "sold" else ""


def _date(home: Home) -> str | None:
    return home.entry.sold_on if home.entry.status == "sold" else home.entry.listed_on


def _open_houses(home: Home) -> Sequence[OpenHouse]:
    return home.entry.open_houses


def _status(home: Home) -> tuple[str, str]:
    return status_words(home.entry.status, bool(home.entry.missing_from))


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
            lambda home: home.entry.listing,
            id="homes",
            words=lambda home: f"{home.entry.title} {home.entry.area} {home.entry.status}",
            moved=moved,
            opened=opened,
        )
        self._marks = marks
        self._viewpoint = Viewpoint(date.min)
        self._known: dict[str, Home] = {}

    async def show_homes(self, entries: Sequence[Entry], viewpoint: Viewpoint, empty: str) -> None:
        shown = [field for field in fields.every_field(viewpoint) if field.unit != "text"]
        known = self._known if viewpoint == self._viewpoint else {}

        def home(entry: Entry) -> Home:
            old = known.get(entry.listing)
            if old and old.entry is entry:
                return old
            return Home(entry, tuple([field.read(entry, viewpoint) for field in shown]))

        rows = await asyncio.to_thread(lambda: [home(entry) for entry in entries])
        self._known = {row.entry.listing: row for row in rows}
        self._viewpoint = viewpoint
        of_fields = [field_column(field, _reader(index)) for index, field in enumerate(shown)]
        columns = [
            Column[Home]("", lambda home: None, lambda home: self._marks(home.entry.listing)),
            Column[Home]("HOME", lambda home: home.entry.title, least=20),
        ]
        if any(entry.status != "for_sale" or entry.missing_from for entry in entries):
            columns.append(Column("STATUS", lambda home: _status(home)[0], _status, rank=2))
        if any(entry.status == "sold" for entry in entries):  # in place of the ask
            of_fields[:1] = [
                Column("PRICE", _price, _price_cell, right=True),
                Column(
                    "DATE", _date, lambda home: (_date(home) or "", MUTED), rank=6, descending=True
                ),
            ]
        open_house = open_house_column(_open_houses, viewpoint.today)
        self.set_columns([*columns, *of_fields, open_house])
        self.show(rows, empty)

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
        kept = set(
            map(id, criteria.keep((row.entry for row in rows), [criterion], self._viewpoint))
        )
        return [row for row in rows if id(row.entry) in kept]
