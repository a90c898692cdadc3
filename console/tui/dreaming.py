"""How a dream is told, wherever it appears: its phases as it runs, and then what it learned."""

from collections.abc import Sequence

from rich.text import Text

from brain.history import Dream
from brain.yearnings import Move
from console.tui.figures import arrow, gauge, spent, tally_words
from console.tui.layout import Block, Item
from console.tui.text import DREAM, GOOD, MUTED, WARN, link, say

# agents.runtime.dream.PHASES, which a test holds this to. Importing it would load the runtime.
PHASES = ("orient", "gather", "consolidate", "prune & index")
_MEANINGS = (
    "Recalling who it is, and what it wants to know.",
    "Filing what happened since its last dream.",
    "Weaving that into its pages.",
    "Dropping what is stale, and rebuilding its index.",
)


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


def learned(dream: Dream, moves: Sequence[Move] = ()) -> list[Block]:
    blocks: list[Block] = []
    if dream.undone:
        blocks.append(say(("↶ This dream was undone, so it no longer believes this.", WARN)))
    style = MUTED if dream.undone else "bold"
    blocks += [Item(say(("✦ ", DREAM)), say((sentence, style))) for sentence in dream.learned]
    for move in moves:
        name = link(move.yearning, f"yearning:{move.yearning}")
        words = say(name, f" {move.was:.0%} → {move.now:.0%} sure  ", (move.reason, MUTED))
        blocks.append(Item(say(arrow(move.now - move.was), " "), words))
    if blocks and not dream.counts and not dream.lint:
        return blocks
    tally = tally_words(dream.tally)
    counts = link(tally[:1].upper() + tally[1:], f"dream:{dream.run}", MUTED if blocks else "bold")
    lint = ", ".join(f"{number} {kind.replace('_', ' ')}" for kind, number in dream.lint.items())
    return [*blocks, say(counts, (f"; lint found {lint}" if lint else "", WARN))]
