"""Recorded sales, from a county's open-data portal."""

import asyncio
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date, timedelta
from typing import Literal, Self

from pydantic import Field, model_validator

from connectors.cells import any_day, code, counted, iso_day
from connectors.errors import SourceFailed, UnreadableFile
from connectors.http import Client
from connectors.options import Name
from connectors.readers.harvest import read_sheet
from connectors.readers.objects import records_sheet
from connectors.records import Harvest
from connectors.services import portals
from connectors.services.portals import Column, Row, Table
from connectors.source import Source
from connectors.target import Target

KEYS_PER_QUERY = 50  # they go in the address, whose length servers limit
_YES = ("true", "t", "yes", "y", "1")
# Deeds whose price was not agreed on the open market. A trustee's deed is often an ordinary sale.
_NO_SALE = {
    "a quitclaim deed": r"quit.?claim|\bqcd?\b",
    "a distress sale": r"foreclos|sheriff|in lieu|\btax\b|treasurer",
    "a gift or an inheritance": r"\bgift|beneficiary|on death",
}

# As `import --map` names them.
SaleField = Literal[
    "sale_date", "sale_price", "parcel", "deed", "address", "unit", "city", "state", "zip", "area",
    "lat", "lon", "type", "beds", "baths", "full_baths", "half_baths", "sqft", "lot_sqft", "acres",
    "year_built", "assessed",
]  # fmt: skip
FieldMap = Mapping[SaleField, Column | tuple[Column, ...]]  # several are joined with spaces
Record = dict[str, object]


class Join(Table):
    """Another table, with more about each parcel."""

    parcel: Column
    fields: FieldMap = Field(min_length=1)


class SalesOptions(Table):
    fields: FieldMap
    joins: tuple[Join, ...] = ()
    caveats: Mapping[Column, Name] = {}  # a yes-or-no column, and why a yes is no comp
    deed_type: Column | None = None
    types: Mapping[str, Name] = {}  # the county's codes, and what each means, such as "condo"
    dates_are_text: bool = False  # if so, the portal cannot filter by them
    days_back: int = Field(1095, ge=1, le=7300)
    recheck_days: int = Field(180, ge=1)  # deeds are recorded late, and corrected
    whole_county: bool = False

    @property
    def caveat_columns(self) -> list[str]:
        return [*self.caveats, *filter(None, [self.deed_type])]

    @model_validator(mode="after")
    def _has_what_it_needs(self) -> Self:
        if not {"sale_date", "sale_price"} <= self.fields.keys():
            raise ValueError("`fields` must name the sale_date and the sale_price")
        if not {"parcel", "address"} & self.fields.keys():
            raise ValueError("`fields` must name the parcel or the address")
        if self.joins and "parcel" not in self.fields:
            raise ValueError("`joins` go by the parcel, so `fields` must name it")
        return self


class CountySales(Source[SalesOptions]):
    name = "sales"
    tier = 1
    gives = "a county's recorded sales"
    yields = "sales"
    credit = "County records"
    every_days = 7
    stale_days = 180
    options_type = SalesOptions

    async def fetch(self, client: Client, target: Target) -> Harvest:
        search = f"{self.options!r} {target.zips}"
        newest = iso_day(str(target.notes.get("newest")))
        since = target.today - timedelta(self.options.days_back)
        if newest and target.notes.get("search") == search:
            since = max(since, newest - timedelta(self.options.recheck_days))
        records = self._in_market(await self._sales(client, since), target)
        for join in self.options.joins:
            await self._add(client, join, records)
            records = self._in_market(records, target)
        if not records:
            raise SourceFailed(
                f"The portal has no sale in this market since {since}. Check `url`, `where` and "
                "`fields`."
            )
        harvest = await asyncio.to_thread(self._read, records, target.today)
        newest = max(sale.sold_on for sale in harvest.sales)
        return replace(harvest, newest=newest, notes={"newest": str(newest), "search": search})

    async def probe(self, client: Client) -> None:
        options = self.options
        await options.probe(client, [*_columns(options.fields), *options.caveat_columns])
        for join in options.joins:
            await join.probe(client, [join.parcel, *_columns(join.fields)])

    async def _sales(self, client: Client, since: date) -> list[Record]:
        options = self.options
        date_column = _names(options.fields["sale_date"])[0]
        condition = "" if options.dates_are_text else options.on_or_after(date_column, since)
        columns = [date_column, *_columns(options.fields), *options.caveat_columns]
        rows = await options.rows(client, columns, condition, with_centers=True)
        days = [any_day(row.get(date_column)) for row in rows]
        if rows and not any(days):
            raise SourceFailed(
                f"The portal's {date_column} did not parse as dates. Check `fields`."
            )
        records = []
        for row, day in zip(rows, days, strict=True):
            if day and day >= since:
                record = _record(row, options.fields)
                records.append(record | {"sale_date": day, "caveat": self._caveat(row)})
        return records

    def _caveat(self, row: Row) -> str | None:
        for column, reason in self.options.caveats.items():
            if (code(row.get(column)) or "").lower() in _YES:
                return reason
        deed = code(row.get(self.options.deed_type or "")) or ""
        return next((why for why, words in _NO_SALE.items() if re.search(words, deed, re.I)), None)

    def _in_market(self, records: list[Record], target: Target) -> list[Record]:
        """Leave out the sales that are known to be in another ZIP."""
        if self.options.whole_county or not target.zips:
            return records
        return [each for each in records if _zip(each) in (None, *target.zips)]

    async def _add(self, client: Client, join: Join, records: Sequence[Record]) -> None:
        """Fill in what the records lack from another table. Its later rows win over earlier ones."""
        parcels = sorted({str(each["parcel"]) for each in records if each.get("parcel")})
        columns = [join.parcel, *_columns(join.fields)]
        details: dict[str | None, Record] = {}
        for start in range(0, len(parcels), KEYS_PER_QUERY):
            condition = portals.among(join.parcel, parcels[start : start + KEYS_PER_QUERY])
            for row in await join.rows(client, columns, condition, with_centers=True):
                details[code(row.get(join.parcel))] = _record(row, join.fields)
        for record in records:
            for field, value in details.get(str(record.get("parcel")), {}).items():
                record.setdefault(field, value)

    def _read(self, records: Sequence[Record], today: date) -> Harvest:
        """Read the records as an assessor's file is read, which screens out nominal prices."""
        for record in records:
            if "type" in record:
                record["type"] = self.options.types.get(str(record["type"]), record["type"])
        sheet = records_sheet(records)
        mapping = {name: name for name in sheet.header}
        try:
            harvest = read_sheet(sheet, mapping, today, file_name=None).harvest
        except UnreadableFile as error:
            raise SourceFailed(f"The portal's sales did not parse: {error}") from None
        if not harvest.sales:
            why = "".join(f" ({row.reason})" for row in harvest.skipped[:1])
            raise SourceFailed(f"None of the portal's rows is a priced sale{why}. Check `fields`.")
        return replace(harvest, warnings=(*_unusable(harvest), *harvest.warnings))


def _names(columns: str | tuple[str, ...]) -> tuple[str, ...]:
    return (columns,) if isinstance(columns, str) else columns


def _columns(fields: FieldMap) -> list[str]:
    return [name for columns in fields.values() for name in _names(columns)]


def _record(row: Row, fields: FieldMap) -> Record:
    """Rename a row's columns as the field map says, leaving out those that are blank."""
    record: Record = {}
    if center := row.get(portals.CENTER):
        record = {"lat": round(center.lat, 6), "lon": round(center.lon, 6)}
    for field, columns in fields.items():
        cells = [row.get(name) for name in _names(columns)]
        if text := " ".join(filter(None, map(code, cells))):
            record[field] = text
    return record


def _zip(record: Record) -> str | None:
    digits = str(record.get("zip") or "").partition("-")[0]
    return digits.zfill(5)[:5] if digits.strip("0") else None


def _unusable(harvest: Harvest) -> list[str]:
    """Warn if most of the sales say too little to be comps."""
    homes = [home for home in harvest.listings if home.type != "land"]
    lacking = {
        "a floor area": sum(not home.sqft for home in homes),
        "coordinates or a ZIP": sum(home.lat is None and not home.zip for home in homes),
    }
    return [
        f"{counted(count, 'sale')} of {len(homes):,} came without {what}, and so cannot serve as "
        "comps. Add that to `fields`, or join a table that has it."
        for what, count in lacking.items()
        if count * 2 > len(homes)
    ]
