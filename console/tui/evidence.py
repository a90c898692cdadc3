"""How events, diffs, phases and a model's turns are shown, wherever they appear."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from rich.text import Text

from agents.fleet.actions.wiki import Provenance
from agents.fleet.queue import Run
from brain.events import Event
from brain.history import Revision
from brain.sessions import GUARD, Turn
from brain.wiki.text import clip, plain
from console.tui.figures import tally_words
from console.tui.layout import BLANK, Block, Item, Section, field_line
from console.tui.live import Live
from console.tui.text import ACCENT, BAD, DREAM, GOOD, MUTED, WARN, fit, link, say

OUTCOMES = {
    "ok": ("✓", GOOD),
    "running": ("◐", DREAM),
    "queued": ("·", MUTED),
    "stopped": ("■", WARN),
}
_OF_NOTHING = re.compile(r"(?:^|[,;] )(?:[a-z]+ ){0,2}\+?0 [a-z ]+(?=$|[,;])")


def outcome(run: Run) -> tuple[str, str]:
    return OUTCOMES.get(run.outcome, ("✕", BAD))


def doing(run: Run) -> str:
    if run.outcome == "running":
        return " · ".join(filter(None, (run.phase, run.detail))) or "running"
    # The header says whether there is a model, and the run's own pane says why not.
    summary = (run.summary or run.outcome).partition(" (without its model")[0]
    return tally_words(summary) if run.beat == "dream" else summary


def news(run: Run) -> str:
    """Say what a run did, without its counts of nothing. One that did nothing gives ""."""
    words = doing(run)
    return _OF_NOTHING.sub("", words).lstrip(",; ") if run.outcome == "ok" else words


def author(live: Live, revision: Revision) -> Text:
    words = f"the {revision.beat} of {live.when(revision.at)}"
    by = f" ({revision.author}, since undone)" if revision.undone else f" ({revision.author})"
    return say(
        link(words, f"dream:{revision.run}") if revision.beat == "dream" else words, (by, MUTED)
    )


def event(live: Live, found: Event) -> list[Block]:
    title = say(
        (f"[{found.id}] ", DREAM),
        (found.type, "bold"),
        (f" · {found.origin} · {live.when(found.at)}", MUTED),
    )
    return [Section(title), *map(say, found.text.split("\n"))]


def provenance(
    live: Live, found: Sequence[Provenance], path: str | None, content: str
) -> list[Block]:
    blocks: list[Block] = []
    for source in found:
        blocks += event(live, source.event)
        for line in content.split("\n"):
            if f"[^{source.event.id}]" in line and not line.startswith("[^"):
                blocks.append(field_line("Supports", plain(line).lstrip("- ")))
        if source.revision:
            blocks.append(field_line("Written by", author(live, source.revision)))
        if (about := source.event.page) and about != path:
            blocks.append(field_line("About", link(about, f"page:{about}")))
        blocks.append(BLANK)
    return blocks


def _parts(content: str) -> list[dict[str, Any]]:
    try:
        parsed = json.loads(content)
    except ValueError:
        parsed = None
    parts = parsed if isinstance(parsed, list) else [parsed]
    return parts if all(isinstance(part, dict) for part in parts) else [{"text": content}]


def _turn(turn: Turn, size: int) -> Iterator[tuple[str, str, Text]]:
    if turn.role == GUARD:
        yield "✕ refused", BAD, say((clip(turn.content, size), BAD))
    elif turn.role not in ("assistant", "tool"):
        yield (
            turn.role,
            MUTED,
            say((clip(turn.content, size if turn.role in ("heard", "said") else size // 3), MUTED)),
        )
    else:
        for part in _parts(turn.content):
            if part.get("type") == "tool_use":
                given = part["input"] if isinstance(part.get("input"), dict) else {}
                arguments = [
                    say((f"  {name} ", MUTED), clip(str(value), size))
                    for name, value in given.items()
                ]
                yield "→ call", ACCENT, say((str(part.get("name")), "bold"), *arguments)
            elif "content" in part and not part.get("is_error"):  # a refusal has a turn of its own
                yield "← result", MUTED, say((clip(str(part["content"]), size // 2), MUTED))
            elif part.get("text"):
                yield "model", DREAM, say(clip(str(part["text"]), size))


def deeds(turns: Sequence[Turn]) -> list[Item]:
    """Show what a model said and did, without the prompts that it was given."""
    return transcript([turn for turn in turns if turn.role not in ("system", "user")])


def transcript(turns: Sequence[Turn], size: int = 300) -> list[Item]:
    return [
        Item(fit((who, style), 10), words)
        for turn in turns
        for who, style, words in _turn(turn, size)
    ]
