"""How a home's comps and its briefing look."""

from collections.abc import Sequence

from agents.board.briefing import Briefing, ComparableSale, ValueFactor
from console.tui.figures import price
from console.tui.layout import BLANK, Block, Grid, Item, bullet, prose, section
from console.tui.text import BAD, GOOD, MUTED, fit, link, say, web

_BAR_COLUMNS = 6


def factors(found: Sequence[ValueFactor]) -> list[Block]:
    most = max((abs(factor.dollars) for factor in found), default=0) or 1
    blocks: list[Block] = section("Against its comps") if found else []
    for factor in found:
        color = GOOD if factor.dollars >= 0 else BAD
        amount = f"{'+' if factor.dollars >= 0 else '−'}${abs(factor.dollars):,}"
        bar = "━" * max(round(abs(factor.dollars) / most * _BAR_COLUMNS), 1)
        lead = say(fit((amount, color), 9, right=True), " ", fit((bar, color), _BAR_COLUMNS + 1))
        blocks.append(Item(lead, say(factor.label)))
    return blocks


def comps(found: Sequence[ComparableSale], *, with_pages: bool) -> list[Block]:
    if not found:
        return []
    rows = [[say((name, MUTED)) for name in ("Home", "Sold", "Miles", "Price", "Adjusted")]]
    for comp in found:
        title = link(comp.title, f"page:{comp.page}") if with_pages else say(comp.title)
        miles = "" if comp.miles is None else f"{comp.miles:.{2 if comp.miles < 0.1 else 1}f}"
        figures = (comp.sold_on, miles, price(comp.price), price(comp.adjusted_price))
        rows.append([title, *map(say, figures)])
    return [*section("Comps"), Grid(rows, (False, False, True, True, True))]


def advice(text: str | None, reasons: Sequence[str]) -> list[Block]:
    return [*section("What to offer"), say((text, "bold")), *map(bullet, reasons)] if text else []


def briefing(found: Briefing) -> list[Block]:
    blocks = [*section("Briefing"), *prose(found.verdict)]
    if not (found.advice or found.comps or found.facts):  # as an earlier release published it
        return [*blocks, *factors(found.valueFactors), BLANK, *prose(found.deepDive)]
    blocks += advice(found.advice, found.reasons)
    blocks += [*factors(found.valueFactors), *comps(found.comps, with_pages=False)]
    if found.facts or found.notes:
        blocks += section("In depth")
    for fact in found.facts:
        credit = (f" ({', '.join(filter(None, (fact.credit, fact.as_of)))}) ", MUTED)
        blocks.append(bullet(fact.text, credit, web(fact.url) if fact.url else ""))
    return [*blocks, *map(bullet, found.notes)]
