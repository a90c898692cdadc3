"""Reading EagleWeb's pages. Only named labels and columns are read, and so no owner's name."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from bs4 import Tag

from connectors.cells import any_day, listed, number, positive
from connectors.services.pages import text_of

NOMINAL_DOLLARS = 1000
_DEEDS = {
    "quitclaim deed": r"quit ?claim|\bqcd?\b",
    "special warranty deed": r"special warranty|\bswd\b",
    "warranty deed": r"warranty|\bwd\b",
    "personal representative's deed": r"personal rep|\bprd\b",
    "treasurer's deed": r"treasurer",
    "trustee's deed": r"trustee",
    "beneficiary deed": r"beneficiary",
    "bargain and sale deed": r"bargain",
}
_OPEN_MARKET = (None, "warranty deed", "special warranty deed")
_BUILDING = {
    "year built": "built in {}",
    "bedrooms": "{} bedrooms",
    "baths": "{} baths",
    "design": "{} design",
}


@dataclass(frozen=True, slots=True)
class Transfer:
    day: date
    price: int
    deed: str | None

    @property
    def caveat(self) -> str | None:
        if self.price < NOMINAL_DOLLARS:
            return "nominal price"
        return None if self.deed in _OPEN_MARKET else self.deed


class Labeled(NamedTuple):
    cell: str  # its whole text, with the label
    value: str  # which may be in the next cell


def labeled(summary: Tag, label: str) -> Labeled | None:
    """Find the first cell whose bold label matches."""
    for bold in summary.select("strong, b"):
        name = text_of(bold)
        cell = bold.find_parent("td")
        if cell and re.search(label, name, re.IGNORECASE):
            own = _text_after(bold)
            is_beside = not own or re.fullmatch(r"\(\d{4}\)", own)
            value = text_of(cell.find_next_sibling("td")) if is_beside else own
            return Labeled(f"{name} {own}", value)
    return None


def _text_after(label: Tag) -> str:
    """Read what follows a label, up to the next one in its cell."""
    rest = []
    for sibling in label.next_siblings:
        if isinstance(sibling, Tag) and sibling.name in ("strong", "b", "table"):
            break
        rest.append(sibling.get_text(" "))
    return " ".join(" ".join(rest).split()).lstrip(": ")


def valuation(summary: Tag) -> str | None:
    """Put the assessor's values into words."""
    actual = labeled(summary, r"^actual")
    if not actual or not (dollars := positive(actual.value)):
        return None
    text = f"The assessor's actual value is ${dollars:,.0f}"
    if year := re.search(r"\((\d{4})\)", actual.cell):
        text += f" for {year[1]}"
    assessed = labeled(summary, r"^(non-school )?assessed")
    if assessed and (taxable := positive(assessed.value)):
        text += f", assessed at ${taxable:,.0f}"
    return f"{text}. That is a figure for tax, and not a market price."


def transfers(page: Tag) -> list[Transfer] | None:
    """List the transfers, newest first. None means that they cannot be read, not that none exist."""
    required = {"day": "sale date", "price": "sale price"}
    rows = _table(page, required, {"deed": "doc|deed|instrument"})
    if rows is None:
        return None
    found = [transfer for row in rows if (transfer := _transfer(row))]
    if rows and not found:
        return None
    return sorted(found, key=lambda transfer: transfer.day, reverse=True)


def _transfer(row: Mapping[str, str]) -> Transfer | None:
    written = re.search(r"\d\d?/\d\d?/\d{4}", row["day"])
    day = any_day(written[0]) if written else None
    price = number(row["price"] or 0)
    if not day or price is None:
        return None
    document = row.get("deed", "").lower()
    deeds = (name for name, pattern in _DEEDS.items() if re.search(pattern, document))
    return Transfer(day, round(price), next(deeds, None))


def building(page: Tag) -> str | None:
    """Put the building's description into words."""
    fields: dict[str, str] = {}
    for label in page.select("span.fieldLabel"):
        value = label.find_next_sibling("span")
        if value and "field" in value.get_attribute_list("class"):
            fields.setdefault(text_of(label).lower().rstrip(": "), text_of(value))
    said = [
        form.format(fields[name])
        for name, form in _BUILDING.items()
        if fields.get(name, "0") not in ("", "0")
    ]
    return f"The assessor describes the building: {listed(said)}." if said else None


def land(page: Tag) -> str | None:
    """Put the acreage into words."""
    rows = _table(page, {"code": "abstract code", "acres": "acres"}, {}) or []
    pieces = [row for row in rows if row["code"] and "total" not in row["code"].lower()]
    acres = sum(positive(row["acres"]) or 0 for row in pieces)
    return f"The assessor counts {acres:,g} acres." if acres else None


def tax(page: Tag) -> str | None:
    """Put the latest year's tax into words."""
    detail = page.select_one("#TaxAccountDetail")
    if not detail:
        return None
    charged: dict[str, float] = defaultdict(float)
    for row in _table(detail, {"year": "year", "type": "type", "amount": "amount"}, {}) or ():
        amount = positive(row["amount"])
        if amount and re.fullmatch(r"tax( charge)?", row["type"].lower()):
            charged[row["year"]] += amount
    if not charged:
        return None
    year = max(charged)
    return f"Property tax charged for {year} was ${charged[year]:,.0f}."


def _table(
    page: Tag, required: Mapping[str, str], optional: Mapping[str, str]
) -> list[dict[str, str]] | None:
    """Read the rows under the first heading that has every required column, in whatever order."""
    for heading in page.select("tr"):
        table = heading.find_parent("table")
        if not table or heading.find("table"):
            continue
        names = [name.lower() for name in _cells(heading)]
        columns = _columns(names, {**required, **optional})
        if required.keys() <= columns.keys():
            rows = table.select("tr")
            start = next(at for at, row in enumerate(rows) if row is heading) + 1
            below = [list(_cells(row)) for row in rows[start:]]
            full = [cells for cells in below if len(cells) == len(names)]
            return [{key: cells[at] for key, at in columns.items()} for cells in full]
    return None


def _columns(names: list[str], patterns: Mapping[str, str]) -> dict[str, int]:
    """Find the first heading that matches each pattern."""
    found: dict[str, int] = {}
    for at, name in enumerate(names):
        for key, pattern in patterns.items():
            if re.search(pattern, name):
                found.setdefault(key, at)
    return found


def _cells(row: Tag) -> Iterator[str]:
    return (text_of(cell) for cell in row.find_all(["th", "td"], recursive=False))
