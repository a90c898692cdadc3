"""Homes as CSV, with a column for each field. Text stays text when a spreadsheet opens it."""

import csv
import io
from collections.abc import Mapping, Sequence

from agents.advisor.homes import card_text
from agents.advisor.household.votes import Mark
from agents.board import fields
from agents.board.entry import Entry
from agents.board.fields import Viewpoint
from agents.board.financing import cash_to_close
from brain.wiki.text import one_line

_STARTS_A_FORMULA = tuple("=+-@＝＋－＠")


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not isinstance(value, str):
        return value
    text = one_line(value)
    return f"'{text}" if text.startswith(_STARTS_A_FORMULA) else text


def write(
    homes: Sequence[Entry], viewpoint: Viewpoint, marks: Mapping[str, Mark] | None = None
) -> str:
    """Write a row for each home. With `marks`, each has its stage, votes, notes and cash too."""
    columns = [field for field in fields.every_field(viewpoint) if field.unit != "text"]
    header = ["listing", "address", "status", *(field.name for field in columns)]
    header += ["estimate", "sold_price", "url"]
    if marks is not None:
        header += ["stage", "votes", "notes", "cash_to_close"]
    text = io.StringIO()
    # With every text quoted, a spreadsheet that splits on semicolons starts no cell inside one.
    writer = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    csv.writer(text, lineterminator="\n").writerow(header)
    for home in homes:
        row: list[object] = [home.listing, home.address or home.title, home.status]
        row += [field.read(home, viewpoint) for field in columns]
        row += [home.estimate, card_text.closing_price(home), home.url]
        if marks is not None:
            cash = cash_to_close(home, viewpoint.financing)
            row += [*_theirs(marks[home.listing]), cash and cash.total]
        writer.writerow(map(_cell, row))
    return text.getvalue()


def _theirs(mark: Mark) -> list[object]:
    votes = (f"{name}: {'up' if vote.liked else 'down'}" for name, vote in mark.votes.items())
    notes = (f"{note.by}, {note.at[:10]}: {note.text}" for note in mark.notes)
    return [mark.stage, " | ".join(votes), " | ".join(notes)]
