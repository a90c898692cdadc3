"""The blocks of facts on a home's page, which are also its card."""

from collections.abc import Iterable, Mapping, Sequence

from agents.advisor.homes import card_text
from agents.advisor.homes.card_rows import CardRow
from agents.advisor.household.history import Household
from agents.board.entry import Entry
from agents.board.fields import Viewpoint, capitalized
from brain.wiki.claims import cite
from brain.wiki.text import as_text, clip, escape

ORDER = ("home", "note", "fits", "misfits", "price", "yours")
NOTES_SHOWN = 20  # the rest are among their words
LINE_CHARS = 1000
NO_FITS = "Too early to say. A thumb either way teaches me."
NO_MISFITS = "Nothing that I know of yet."
SIMULATED = "*Simulated: this listing, and its ask, are made up from a real sale.*"
WITHHELD_NOTE = "My note on this home did not pass my fact check, so I left it out."
BY_MODEL = "(Written by a model.)"

Blocks = Mapping[str, str | None]


def bullets(heading: str, lines: Iterable[str], empty: str | None = None) -> str | None:
    body = "\n".join(f"- {line}" for line in lines) or empty
    return f"## {heading}\n\n{body}" if body else None


def items(block: str | None) -> tuple[str, ...]:
    """Read back the lines of `bullets`, as plain text."""
    lines = (block or "").split("\n")
    return tuple(as_text(line.removeprefix("- ")) for line in lines if line.startswith("- "))


def _line(text: str) -> str:
    # Clipped, so that no number of long notes or criteria can outgrow a page.
    return escape(clip(text, LINE_CHARS))


def cited(text: str, event: int) -> str:
    return f"{_line(text)} {cite([event])}"


def _note(card: CardRow) -> str | None:
    if card.note:
        return f"{escape(card.note)} {BY_MODEL}"
    return WITHHELD_NOTE if card.note_withheld else None


def write(
    home: Entry,
    household: Household,
    viewpoint: Viewpoint,
    card: CardRow | None = None,
    liked: Sequence[str] = (),
    disliked: Sequence[str] = (),
) -> Blocks:
    """Write each block in Markdown. `liked` and `disliked` are what their thumbs say of it."""
    lines = [f"**{escape(card_text.headline(home, card.was_ask if card else None))}**"]
    lines += map(escape, card_text.facts(home, viewpoint))
    if card and card.why:
        lines.append(f"Not on the board: {escape(card.why.rstrip('.'))}.")
    if home.simulated:
        lines.append(SIMULATED)

    fits, misfits = card_text.against_search(home, household.search, viewpoint)
    fits = [*map(capitalized, liked), *fits]
    misfits = [*misfits, *map(capitalized, disliked)]
    if card and card.misfit:
        misfits.append(f"{capitalized(card.misfit)} {BY_MODEL}")

    mark = household.mark(home.listing)
    theirs = [cited(text, event) for text, event in card_text.votes(mark)]
    for note in mark.notes[-NOTES_SHOWN:]:
        theirs.append(cited(card_text.note(note, viewpoint.today), note.event))
    return {
        "home": "\n\n".join(lines),
        "note": _note(card) if card else None,
        "fits": bullets("Why it fits", map(_line, fits), NO_FITS),
        "misfits": bullets("What does not", map(_line, misfits), NO_MISFITS),
        "price": f"## Price against comps\n\n{escape(card_text.prices(home))}",
        "yours": bullets("Your votes and notes", theirs),
    }
