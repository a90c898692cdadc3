"""The building permits of one property, from a city's or county's open-data portal."""

import re
from collections.abc import Mapping
from datetime import date
from typing import Any, Self

from pydantic import Field, model_validator

from connectors.cells import any_day, code, counted, whole
from connectors.http import Client
from connectors.options import Name, Options
from connectors.records import Fact, Harvest
from connectors.services import portals
from connectors.services.portals import Column, Row, Table
from connectors.source import Source
from connectors.streets import Street
from connectors.target import Target

_TOPIC = "permits"
_LABEL_CHARS = 80
_TOKEN_COST = 1  # entered where a form demands a value


class PermitColumns(Options):
    """The table's own column names. A description is never read, since it often names people."""

    date: Column
    type: Column
    parcel: Column | None = None
    # The whole street line; or its parts, the house number first.
    address: Column | tuple[Column, ...] = ()
    zip: Column | None = None
    status: Column | None = None
    cost: Column | None = None

    @property
    def address_parts(self) -> tuple[str, ...]:
        return (self.address,) if isinstance(self.address, str) else self.address

    @property
    def wanted(self) -> list[str]:
        names = [self.date, self.type, self.parcel, self.zip, self.status, self.cost]
        return [*filter(None, names), *self.address_parts]

    @model_validator(mode="after")
    def _can_find_a_home(self) -> Self:
        if not (self.parcel or self.address):
            raise ValueError("it must name the parcel or the address")
        return self


class HomePermitOptions(Table):
    fields: PermitColumns
    issued_by: Name = "Local building permits"
    limit: int = Field(10, ge=1, le=50)


class HomePermits(Source[HomePermitOptions]):
    name = "home_permits"
    tier = 2
    gives = "the property's building permits"
    topics = (_TOPIC,)
    options_type = HomePermitOptions

    def __init__(self, options: Mapping[str, Any]) -> None:
        super().__init__(options)
        self.credit = self.options.issued_by

    async def fetch(self, client: Client, target: Target) -> Harvest:
        columns = self.options.fields
        street = target.street
        can_use_parcel = columns.parcel and target.parcel_number
        can_use_address = columns.address and street and street.number
        if not (can_use_parcel or can_use_address):
            return Harvest.of(
                _summary("This home has no parcel number or address to find permits by.")
            )
        rows = await self._of_parcel(client, target.parcel_number)
        # Portals spell parcel numbers in their own ways, so finding none by number settles nothing.
        if not rows and street and can_use_address:
            rows = await self._of_address(client, street, target.home.zip if target.home else None)
        if not rows:
            text = (
                "The portal lists no permit for this property. Older permits may not be online, "
                "and work is sometimes done without one."
            )
            return Harvest.of(_summary(text))
        rows.sort(key=lambda row: any_day(row.get(columns.date)) or date.min, reverse=True)
        shown = rows[: self.options.limit]
        text = f"The portal lists {counted(len(rows), 'permit')} for this property or its building."
        if len(shown) < len(rows):
            text += f" These are the latest {len(shown)}."
        facts = [self._fact(number, row) for number, row in enumerate(shown)]
        return Harvest.of(_summary(text), *facts)

    async def probe(self, client: Client) -> None:
        await self.options.probe(client, self.options.fields.wanted)

    async def _of_parcel(self, client: Client, parcel: str | None) -> list[Row]:
        columns = self.options.fields
        if not (columns.parcel and parcel):
            return []
        spellings = dict.fromkeys([parcel, re.sub(r"[\W_]", "", parcel)])
        condition = portals.among(columns.parcel, spellings)
        rows = await self.options.rows(client, columns.wanted, condition)
        return [row for row in rows if code(row.get(columns.parcel)) in spellings]

    async def _of_address(self, client: Client, street: Street, zip_code: str | None) -> list[Row]:
        """Fetch the permits with this house number, and keep those that are on this street."""
        columns = self.options.fields
        first = columns.address_parts[0]
        number = str(street.number).upper()
        if len(columns.address_parts) == 1:
            condition = f"upper({first}) LIKE {portals.quoted(f'{number} %')}"
        else:
            condition = f"{first} = {portals.quoted(number)}"
        house = street.house_pattern
        assert house
        found = []
        for row in await self.options.rows(client, columns.wanted, condition):
            parts = [code(row.get(name)) for name in columns.address_parts]
            their_zip = code(row.get(columns.zip or ""))
            is_elsewhere = their_zip and zip_code and not their_zip.startswith(zip_code)
            if house.match(" ".join(filter(None, parts))) and not is_elsewhere:
                found.append(row)
        return found

    def _fact(self, number: int, row: Row) -> Fact:
        columns = self.options.fields
        day = any_day(row.get(columns.date))
        kind = code(row.get(columns.type)) or "kind not stated"
        text = f"A permit dated {day}" if day else "An undated permit"
        text += f": {kind[:_LABEL_CHARS]}"
        cost = whole(row.get(columns.cost or "")) or 0
        if cost > _TOKEN_COST:
            text += f", valued at ${cost:,}"
        if status := code(row.get(columns.status or "")):
            text += f" (status: {status[:_LABEL_CHARS]})"
        return Fact(_TOPIC, f"permit-{number}", f"{text}.", day)


def _summary(text: str) -> Fact:
    return Fact(_TOPIC, "summary", text)
