"""Reads EagleWeb's pages. Only named labels and columns are read, so an owner's name is never picked up."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date

from bs4 import Tag

from connectors.sources.cells import iso_day, listed, number, positive
from connectors.sources.pages import text_of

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


def labelled(summary: Tag, label: str) -> tuple[str, str] | None:
    """The first cell whose bold label matches: its whole text, and its value, which may be in the next cell."""
    for bold in summary.select("strong, b"):
        name = text_of(bold)
        cell = bold.find_parent("td")
        if cell and re.search(label, name, re.IGNORECASE):
            # A cell may hold several labels, and what follows the next one is not this one's value.
            rest = []
            for sibling in bold.next_siblings:
                if isinstance(sibling, Tag) and sibling.name in ("strong", "b", "table"):
                    break
                rest.append(sibling.get_text(" "))
            own = " ".join(" ".join(rest).split()).lstrip(": ")
            beside = not own or re.fullmatch(r"\(\d{4}\)", own)
            return f"{name} {own}", text_of(cell.find_next_sibling("td")) if beside else own
    return None


def valuation(summary: Tag) -> str | None:
    actual = labelled(summary, r"^actual")
    if not actual or not (dollars := positive(actual[1])):
        return None
    year = re.search(r"\((\d{4})\)", actual[0])
    text = f"The assessor's actual value is ${dollars:,.0f}{f' for {year[1]}' if year else ''}"
    if (assessed := labelled(summary, r"^(non-school )?assessed")) and (
        taxable := positive(assessed[1])
    ):
        text += f", assessed at ${taxable:,.0f}"
    return f"{text}. That is a figure for tax, and not a market price."


def transfers(page: Tag) -> list[Transfer] | None:
    """Newest first. None when the table is missing or cannot be read, which is not the same as no sales."""
    rows = _table(
        page, {"day": "sale date", "price": "sale price"}, {"deed": "doc|deed|instrument"}
    )
    if rows is None:
        return None
    found = []
    for row in rows:
        written = re.search(r"(\d\d?)/(\d\d?)/(\d{4})", row["day"])
        day = iso_day(f"{written[3]}-{written[1]:0>2}-{written[2]:0>2}") if written else None
        price = number(row["price"] or 0)
        if day and price is not None:
            deed = next(
                (
                    name
                    for name, form in _DEEDS.items()
                    if re.search(form, row.get("deed", "").lower())
                ),
                None,
            )
            found.append(Transfer(day, round(price), deed))
    return (
        sorted(found, key=lambda transfer: transfer.day, reverse=True)
        if found or not rows
        else None
    )


def building(page: Tag) -> str | None:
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
    rows = _table(page, {"code": "abstract code", "acres": "acres"}, {}) or []
    acres = sum(
        positive(row["acres"]) or 0
        for row in rows
        if row["code"] and "total" not in row["code"].lower()
    )
    return f"The assessor counts {acres:,g} acres." if acres else None


def tax(page: Tag) -> str | None:
    detail = page.select_one("#TaxAccountDetail")
    rows = (
        _table(detail, {"year": "year", "type": "type", "amount": "amount"}, {}) if detail else None
    )
    charges = [
        (row["year"], amount)
        for row in rows or ()
        if re.fullmatch(r"tax( charge)?", row["type"].lower())
        and (amount := positive(row["amount"]))
    ]
    if not charges:
        return None
    year = max(year for year, _ in charges)
    return f"Property tax charged for {year} was ${sum(amount for at, amount in charges if at == year):,.0f}."


def _table(
    page: Tag, required: Mapping[str, str], optional: Mapping[str, str]
) -> list[dict[str, str]] | None:
    """The rows under the first heading row that has every required column. Counties order columns as they like."""
    for heading in page.select("tr"):
        if heading.find("table"):
            continue
        names = [name.lower() for name in _cells(heading)]
        columns = {
            key: at
            for key, pattern in {**required, **optional}.items()
            for at, name in reversed(list(enumerate(names)))
            if re.search(pattern, name)
        }
        if required.keys() <= columns.keys() and (table := heading.find_parent("table")):
            rows = table.select("tr")
            below = rows[next(at for at, row in enumerate(rows) if row is heading) + 1 :]
            full = [cells for row in below if len(cells := list(_cells(row))) == len(names)]
            return [{key: cells[at] for key, at in columns.items()} for cells in full]
    return None


def _cells(row: Tag) -> Iterator[str]:
    return (text_of(cell) for cell in row.find_all(["th", "td"], recursive=False))
