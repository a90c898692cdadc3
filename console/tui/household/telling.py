"""How a household's homes read: a row's marks, one home in full, and several side by side."""

from collections.abc import Mapping, Sequence

from rich.text import Text

from agents.advisor.homes import card_text
from agents.advisor.household.signals import HOUSEHOLD, STAGES
from agents.advisor.household.votes import Note
from agents.advisor.results import Card, Detail, HomeDetails
from agents.board import fields
from agents.board.briefing import Briefing
from agents.board.financing import CASH_IN_BRIEF
from console.tui.figures import price
from console.tui.homes import prices
from console.tui.homes.columns import less_is_better, status_words
from console.tui.layout import BLANK, Block, Grid, Item, bullet, prose, section
from console.tui.live import Live
from console.tui.text import BAD, DREAM, GOOD, MUTED, WARN, Part, say, web

SAVED = ("★", WARN)
MARKED = ("✓", f"bold {WARN}")
_THUMBS = {"up": ("▲", "liked", GOOD), "down": ("▼", "passed", BAD), "save": ("★", "saved", GOOD)}
_MORE_IS_BETTER = ("beds", "baths", "sqft", "acres", "year_built", "garage")
_COLUMNS_A_HOME = 18
_LABEL_COLUMNS = 18


def votes(by_person: Mapping[str, str], *, brief: bool = False) -> Text:
    """Write each person's thumb: with their name or, if `brief`, their initial."""
    parts = []
    for person, thumb in by_person.items():
        glyph, word, color = _THUMBS[thumb]
        if brief:
            parts.append(say((glyph if person == HOUSEHOLD else glyph + person[0], color)))
        else:
            parts.append(say((f"{glyph} {word if person == HOUSEHOLD else person}", color)))
    return Text(" ").join(parts)


def marks(home: HomeDetails, briefed: bool | None) -> Text:
    """Write where a home stands. With `briefed` None, its briefing is not mentioned."""
    parts = [votes(home.named_verdicts)]
    if home.stage:
        parts.append(say((f"★ {STAGES[home.stage].lower()}", WARN)))
    if briefed or (home.zeroed and briefed is not None):
        parts.append(say(("◆ briefed" if briefed else "◇ digging", DREAM)))
    if home.status != "for_sale" or home.missing_from:
        parts.insert(0, say(status_words(home.status, bool(home.missing_from))))
    return Text(" ").join(part for part in parts if part)


def latest_change(home: HomeDetails) -> str | None:
    # That a briefing is ready is news of nearly every saved home, and would hide a price cut.
    return next((text for text in reversed(home.changes) if "briefing" not in text), None)


def _facts(home: HomeDetails) -> list[Block]:
    unsaid = ("ask", "monthly") if home.cut else ("ask", "monthly", "cut")
    stated = [one for one in home.details if one.value is not None and one.field not in unsaid]
    said = [fields.field(one.field).say(one.value) for one in stated]
    headline: list[Part] = [(price(home.ask), "bold")]
    if home.monthly:
        headline.append(f" · {price(home.monthly)} a month")
    blocks: list[Block] = [say(*headline), say(" · ".join(said))]
    if home.status_note:
        blocks.append(say((home.status_note, WARN)))
    if home.simulated:
        blocks.append(say(("Simulated: a made-up listing and ask.", WARN)))
    for times in home.open_houses:
        blocks.append(say(("Open house ", GOOD), card_text.open_house(times)))
    return blocks


def _listed(title: str, glyph: tuple[str, str], lines: Sequence[str]) -> list[Block]:
    items = [Item(say(glyph, " "), say(line)) for line in lines]
    return [*section(title), *items] if items else []


def _author(note: Note) -> str:
    if note.model:
        return "A model"
    return "" if note.by == HOUSEHOLD else note.by


def _theirs(live: Live, home: HomeDetails) -> list[Block]:
    blocks: list[Block] = []
    for signal in home.signals:
        if signal.reasons:
            who = "" if signal.by == HOUSEHOLD else f"{signal.by}: "
            why = ", ".join(fields.field(name).label for name in signal.reasons)
            blocks.append(
                bullet(who, "Passed for " if signal.type == "down" else "Liked for ", why)
            )
    for note in home.notes:
        signed = ", ".join(filter(None, (_author(note), live.when(note.at, "%b %d"))))
        blocks.append(bullet(note.text, (f"  {signed}", MUTED)))
    return [*section("Your notes"), *blocks] if blocks else []


def _cost(home: HomeDetails) -> list[Block]:
    if not (cost := home.cost):
        return []
    parts = {
        "loan": cost.loan,
        "tax": cost.tax,
        "insurance": cost.insurance,
        "mortgage insurance": cost.mortgage_insurance,
        "HOA": cost.hoa,
    }
    itemized = " + ".join(f"${amount:,} {name}" for name, amount in parts.items() if amount)
    total = say((price(cost.total), "bold"), f" = {itemized}")
    return [*section("Each month"), total, say((cost.basis, MUTED))]


def _cash(home: HomeDetails) -> list[Block]:
    if not (cash := home.cash):
        return []
    return [*section("Cash to close"), say((price(cash.total), "bold")), say((cash.basis, MUTED))]


def in_full(
    live: Live, home: HomeDetails, briefing: Briefing | None, question: Sequence[Block] = ()
) -> list[Block]:
    blocks: list[Block] = [say((home.title, f"bold {DREAM}"))]
    blocks += filter(None, [marks(home, bool(briefing))])
    blocks += _facts(home)
    blocks += [web(home.url)] if home.url else []
    if isinstance(home, Card) and home.note:
        blocks += [BLANK, say(home.note, (" (Written by a model.)", MUTED))]
    blocks += _listed("What changed", ("•", WARN), home.changes)
    blocks += _theirs(live, home)
    blocks += _listed("Why it fits", ("✓", GOOD), home.fits)
    blocks += _listed("What does not", ("✕", BAD), home.misfits)
    blocks += question
    if briefing:
        blocks += prices.briefing(briefing)
    else:
        blocks += [*section("Price"), *prose(home.price_note)]
    return blocks + _cost(home) + _cash(home)


def _compared(details: Sequence[Detail]) -> list[Text]:
    """Write one field of each home, picking out the best where less or more is plainly better."""
    name = details[0].field
    figures = {one.value for one in details if isinstance(one.value, int | float)}
    best = None
    if len(figures) > 1 and name in _MORE_IS_BETTER:
        best = max(figures)
    elif len(figures) > 1 and less_is_better(name) and name != "days_listed":
        best = min(figures)
    cells = []
    for one in details:
        text = say((one.text, MUTED if one.value is None else ""))
        is_best = best is not None and one.value == best
        cells.append(say((text.plain, f"bold {GOOD}")) if is_best else text)
    return cells


def _signed(note: Note) -> str:
    who = _author(note)
    return f"{who}: {note.text}" if who else note.text


def side_by_side(homes: Sequence[HomeDetails], width: int) -> list[Block]:
    """Compare homes, in as many grids as the width needs."""
    rows: list[tuple[str, list[Text]]] = [
        ("", [say((home.title, f"bold {DREAM}")) for home in homes]),
        ("Where it stands", [marks(home, briefed=None) for home in homes]),
    ]
    for details in zip(*(home.details for home in homes), strict=True):
        if any(one.value is not None for one in details):
            rows.append((details[0].label, _compared(details)))
    texts: dict[str, list[str]] = {
        "Open house": [", ".join(map(card_text.open_house, home.open_houses)) for home in homes],
        "Comps estimate": [price(home.estimate) if home.estimate else "" for home in homes],
        "Likely price": [price(home.likely) if home.likely else "" for home in homes],
        "Sold for": [price(home.sold_price) if home.sold_price else "" for home in homes],
        "Cash to close": [price(home.cash.total) if home.cash else "" for home in homes],
        "Against it": ["; ".join(home.misfits) for home in homes],
        "Notes": ["; ".join(map(_signed, home.notes)) for home in homes],
    }
    rows += [(name, [say(it) for it in row]) for name, row in texts.items() if any(row)]
    across = max((width - _LABEL_COLUMNS) // _COLUMNS_A_HOME, 2)
    blocks: list[Block] = []
    for start in range(0, len(homes), across):
        grid = [[say((name, MUTED)), *row[start : start + across]] for name, row in rows]
        blocks += [Grid(grid, [False] * len(grid[0])), BLANK]
    if any(home.cash for home in homes):
        return [*blocks, say((CASH_IN_BRIEF, MUTED))]
    return blocks[:-1]
