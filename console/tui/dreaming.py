"""How a dream is told, wherever it appears: its phases as it runs, and then what it learned."""

from collections.abc import Mapping, Sequence

from rich.text import Text

from brain.events import Event
from brain.history import Diff, Dream
from brain.wiki.page import Page
from brain.wiki.text import clip, one_line
from brain.yearnings import Move
from console.tui import diffs
from console.tui.figures import arrow, gauge, spent, tally_words
from console.tui.layout import BLANK, Block, Item, Section
from console.tui.live import Live
from console.tui.text import BAD, DREAM, FAINT, GOOD, MUTED, TITLE, WARN, fit, link, say

# agents.runtime.dream.PHASES, which a test holds this to. Importing it would load the runtime.
PHASES = ("orient", "gather", "consolidate", "prune & index")
_MEANINGS = (
    "Recalling who it is, and what it wants to know.",
    "Filing what happened since its last dream.",
    "Weaving that into its pages.",
    "Dropping what is stale, and rebuilding its index.",
)
_GAUGE_COLUMNS = 10
_QUOTED = 400  # characters of an event


def progress(phase: str | None, detail: str | None, fraction: float | None) -> list[Block]:
    reached = PHASES.index(phase) if phase in PHASES else -1
    steps = []
    for number, name in enumerate(PHASES):
        if number < reached:
            steps.append(say(("✓ ", GOOD), name))
        elif number == reached:
            steps.append(say((f"◐ {name}", f"bold {DREAM}")))
        else:
            steps.append(say((f"· {name}", MUTED)))
    share = (max(reached, 0) + (fraction or 0)) / len(PHASES)
    doing = detail or (_MEANINGS[reached] if reached >= 0 else "")
    return [Text("  ").join(steps), gauge(share, 50, DREAM), say((doing, MUTED))]


def headline(dream: Dream) -> str:
    """Give the first thing that it learned. A dream stored without any has its tally."""
    return dream.learned[0] if dream.learned else tally_words(dream.tally)


def cost(dream: Dream) -> str:
    if not dream.finished:
        return "cut short"
    model = "no model" if dream.no_model else spent(dream.tokens, dream.dollars)
    return f"{model} · {dream.seconds:g} s"


def _moved(move: Move) -> Text:
    return say(f"{move.was:.2f} → {move.now:.2f}")


def _shift(move: Move) -> Text:
    """Draw a confidence, with what this move added or took away in color."""
    low, high = sorted(round(level * _GAUGE_COLUMNS) for level in (move.was, move.now))
    change = ("━" * (high - low), GOOD if move.now > move.was else BAD)
    return say(("━" * low, MUTED), change, ("─" * (_GAUGE_COLUMNS - high), FAINT))


def _moves(moves: Sequence[Move], roomy: bool) -> list[Block]:
    width = max((len(move.yearning) for move in moves), default=0)
    blocks: list[Block] = []
    for move in moves:
        name = fit(link(move.yearning, f"yearning:{move.yearning}"), width)
        lead = say(arrow(move.now - move.was), " ", name, " ", _shift(move), " ", _moved(move))
        blocks.append(Item(say(lead, "  "), say((move.reason, MUTED))) if roomy else lead)
    return blocks


def learned(dream: Dream, moves: Sequence[Move] = (), *, roomy: bool = True) -> list[Block]:
    """Tell what it learned. Unless `roomy`, each move's reason is left for `why`."""
    blocks: list[Block] = []
    if dream.undone:
        blocks.append(say(("↶ This dream was undone, so it no longer believes this.", WARN)))
    style = MUTED if dream.undone else "bold"
    blocks += [Item(say(("✦ ", DREAM)), say((sentence, style))) for sentence in dream.learned]
    blocks += _moves(moves, roomy)
    if blocks and not dream.counts and not dream.lint:
        return blocks
    tally = tally_words(dream.tally)
    counts = link(tally[:1].upper() + tally[1:], f"dream:{dream.run}", MUTED if blocks else "bold")
    lint = ", ".join(f"{number} {kind.replace('_', ' ')}" for kind, number in dream.lint.items())
    return [*blocks, say(counts, (f"; lint found {lint}" if lint else "", WARN))]


def page_heading(change: Diff) -> Section:
    title = Page.parse(change.after or change.before or "").title(change.path)
    if change.after is None:
        return Section(say((title, TITLE), (" removed", BAD)))
    new = (" new", GOOD) if change.before is None else ""
    return Section(say(link(title, f"page:{change.path}", TITLE), new))


def cited(moves: Sequence[Move], changes: Sequence[Diff]) -> list[int]:
    """List the events that moved a yearning, or that a page newly cites."""
    found = [event for move in moves for event in move.evidence]
    found += [event for change in changes for _, own in diffs.new_claims(change) for event in own]
    return list(dict.fromkeys(found))


def why(
    live: Live, moves: Sequence[Move], changes: Sequence[Diff], events: Mapping[int, Event]
) -> list[Block]:
    """Set each thing that it now believes above the events that it rests on."""

    def quoted(numbers: Sequence[int]) -> list[Block]:
        found: list[Block] = []
        for event in filter(None, map(events.get, numbers)):
            source = f"  {event.origin}, {live.when(event.at, '%b %d')} "
            number = link(f"[{event.id}]", f"event:{event.id}", DREAM)
            words = say(clip(one_line(event.text), _QUOTED), (source, MUTED), number)
            found.append(Item(say(("  ↳ ", DREAM)), words))
        return found

    blocks: list[Block] = []
    for move in moves:
        name = link(move.yearning, f"yearning:{move.yearning}", TITLE)
        blocks += [Section(say(name, " ", _moved(move))), say((move.reason, "bold"))]
        blocks += [*quoted(move.evidence), BLANK]
    for change in changes:
        claims: list[Block] = []
        for claim, numbers in diffs.new_claims(change):
            if grounds := quoted(numbers):
                claims += [say((claim.plain, "bold")), *grounds]
        blocks += [page_heading(change), *claims, BLANK] if claims else []
    return blocks[:-1]
