"""A home as a model is shown it."""

from collections.abc import Iterable, Sequence

from agents.advisor.display import views
from agents.advisor.homes import card_text
from agents.advisor.results import HomeDetails
from agents.advisor.situation import Situation
from agents.board import fields
from agents.board.briefing import Briefing
from agents.board.entry import Entry
from agents.board.phrases import money
from agents.runtime import prompting
from brain.wiki import claims
from brain.wiki.text import clip, one_line, plain

LISTED_DESCRIPTION_CHARS = 2400  # nearly every description fits; `home` gives the rest
DESCRIPTION_CHARS = 12_000


async def listed(now: Situation, homes: Sequence[Entry]) -> list[str]:
    """Describe homes for a list: every field, how each fits, and its description."""
    return [
        _quoted(home, [*_outline(now, home, shown), _description(home, LISTED_DESCRIPTION_CHARS)])
        for home, shown in zip(homes, await views.details(now, homes), strict=True)
    ]


async def in_full(now: Situation, home: Entry) -> str:
    """Give all that the household could read of a home, its briefing included."""
    shown = await views.in_full(now, home)
    page = await now.draft.page(shown.page) if shown.page else None
    unstated = [detail.label for detail in shown.details if detail.value is None]
    history = [f"{point.day} {point.kind} {money(point.price)}" for point in shown.history]
    lines = [
        *_outline(now, home, shown),
        _line("Not stated", unstated),
        *card_text.facts(home, now.viewpoint),
        _line("Price history", history),
        _line("Your notes on it", map(plain, claims.claims_in(page.prose) if page else ())),
        _description(home, DESCRIPTION_CHARS),
    ]
    if shown.briefing:
        lines += _briefing(shown.briefing)
    elif now.household.mark(home.listing).looked and not shown.own:
        lines.append("Its briefing, with its comps and what to offer, is not ready yet.")
    elif not shown.own:
        lines.append("They get a briefing, with comps and what to offer, once they save it.")
    return _quoted(home, lines, page=shown.page)


def standing(now: Situation, listing: str) -> str:
    """Say where the household stands on a home, or nothing if they have not judged it."""
    mark = now.household.mark(listing)
    parts = [f"{text}." for text, _ in card_text.votes(mark)]
    if mark.ruled_out:
        parts.append(f"RULED OUT: {mark.dismissed}." if mark.dismissed else "RULED OUT.")
    return " ".join(parts)


def _outline(now: Situation, home: Entry, shown: HomeDetails) -> list[str]:
    stated = [
        fields.field(detail.field).say(detail.value)
        for detail in shown.details
        if detail.value is not None
    ]
    notes = [card_text.note(note, now.viewpoint.today) for note in shown.notes]
    return [
        f"{home.title}. {'; '.join(stated)}.",
        shown.status_note or "",
        shown.price_note,
        _line("Fits", shown.fits),
        _line("Does not fit", shown.misfits),
        _line("Lately", shown.changes),
        standing(now, home.listing),
        _line("Their notes", notes),
        "This listing is simulated." if home.simulated else "",
    ]


def _briefing(briefing: Briefing) -> list[str]:
    return [f"The market's briefing: {briefing.verdict}", briefing.deepDive]


def _description(home: Entry, most: int) -> str:
    if not home.description:
        return "The listing has no description."
    text = one_line(home.description)
    rest = " (`home` gives the rest.)" if most < len(text) <= DESCRIPTION_CHARS else ""
    return f"The listing says: {clip(text, most)}{rest}"


def _line(label: str, items: Iterable[str]) -> str:
    joined = "; ".join(item.rstrip(".") for item in items)
    return f"{label}: {joined}." if joined else ""


def _quoted(home: Entry, lines: Sequence[str], page: str | None = None) -> str:
    text = "\n".join(filter(None, lines))
    return prompting.data("home", text, listing=home.listing, address=home.title, page=page)
