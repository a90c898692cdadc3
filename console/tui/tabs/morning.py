"""All agents: did each one dream, what did it learn, and is anything wrong?"""

from datetime import timedelta
from typing import TYPE_CHECKING

from rich.text import Text
from textual.app import ComposeResult

from agents.clock import stamp
from agents.fleet.actions import runs
from agents.fleet.status import Status
from brain.wiki.text import count
from console.tui.figures import ago, short, spark, spent, tally_words
from console.tui.layout import Block, Item, field_line
from console.tui.live import in_trouble
from console.tui.roster import look
from console.tui.tabs.tab import Tab
from console.tui.text import ACCENT, BAD, GOOD, MUTED, WARN, Part, columns, link, say
from console.tui.widgets.rows import Rows
from console.tui.widgets.sheet import Sheet

if TYPE_CHECKING:
    from console.tui.deck import Deck

MOST_PROBLEMS = 50


def _row(width: int, name: Part, dreamt: Part, tally: Part, unread: Part, tokens: Part) -> Text:
    return columns(
        width, (name, 18 if width > 70 else 14), (dreamt, 8), (tally, 0), (unread, -6), (tokens, -6)
    )


def _brief(tally: str | None) -> str:
    words = tally_words(tally).replace("; reweighted 0 yearnings", "").replace(", +0 backlinks", "")
    return (
        words.replace("wove ", "")
        .replace("reweighted ", "")
        .replace("backlink", "link")
        .replace(";", ",")
    )


class Morning(Tab):
    NAME = "overview"
    ON_PULSE = True

    def __init__(self, deck: "Deck") -> None:
        super().__init__(deck)
        self.summary = Sheet("This morning", "morning")
        self.problems = Sheet("Needs attention", "problems", colour=BAD)
        self.summary.can_focus = False
        self.table = Rows[Status](
            "Last night",
            self._draw,
            lambda status: status.id,
            head=lambda width: _row(width, "AGENT", "DREAMT", "WHAT IT LEARNT", "UNREAD", "TOKENS"),
            words=lambda status: f"{status.agent} {status.state} {status.tally}",
            opened=lambda status: f"agent:{status.id}",
        )

    def compose(self) -> ComposeResult:
        yield from (self.summary, self.problems, self.table)

    @property
    def home(self) -> Rows[Status]:
        return self.table

    def pointed_at(self) -> str | None:
        return self.table.current.id if self.table.current else None

    def _draw(self, status: Status, width: int) -> Text:
        glyph, colour = look(status)
        mark = ("✓", f"bold {WARN}") if status.id in self.deck.roster.marked else (glyph, colour)
        tally: Part = _brief(status.tally) or ("has not dreamt yet", MUTED)
        if status.state != "ready":
            tally = say(
                (f"{status.state} · ", colour), (status.phase if status.beat else None) or tally
            )
        dreamt = (ago(status.last_dream, self.live.now), MUTED if status.healthy else BAD)
        unread, tokens = (
            short(n) if n else ("·", MUTED) for n in (status.unread, status.tokens_today)
        )
        return _row(width, say(mark, " ", status.name), dreamt, tally, unread, tokens)

    async def load(self) -> None:
        agents = list(self.live.agents.values())
        roster = self.deck.roster
        listed = [status for status in agents if in_trouble(status) or not roster.only_trouble]
        self.table.show(listed, f"No agent is in trouble. {self.keys['trouble']} shows them all.")
        problems = [
            Item(
                say(look(status), " "), say(link(status.name, f"agent:{status.id}"), ": ", problem)
            )
            for status in agents
            for problem in status.problems
        ]
        self.problems.show(problems[:MOST_PROBLEMS])
        self.problems.label(f"Needs attention · {len(problems):,}")
        self.problems.display = bool(problems)
        days = await runs.spending(self.caller)
        self.summary.show(self._summarise(agents, [day.tokens for day in days]))

    def _summarise(self, agents: list[Status], tokens: list[int]) -> list[Block]:
        since = stamp(self.live.now - timedelta(hours=25))
        seen = self.live.overview
        dreamt = sum((status.last_dream or "") >= since for status in agents)
        troubled = sum(map(in_trouble, agents))
        waiting = sum(status.waiting_for_model for status in agents)
        spend: list[Part] = [("No tokens yet.", MUTED)]
        if seen and any(tokens):
            today = f"{spent(seen.tokens_today, seen.dollars_today)} today, of {short(seen.token_budget)}  "
            spend = [today, (spark(tokens, 30, max(tokens)), ACCENT), (" by day", MUTED)]
        return [
            field_line(
                "Dreams",
                (
                    f"{dreamt:,} of {len(agents):,}",
                    f"bold {GOOD if dreamt == len(agents) else WARN}",
                ),
                " dreamt in the last day. ",
                (f"{count(troubled, 'needs', 'need')} attention.", BAD)
                if troubled
                else "Nothing is wrong.",
            ),
            field_line(
                "Backlog",
                f"{count(sum(status.unread for status in agents), 'event')} for the next dreams",
                (f"; {waiting:,} that no model has read" if waiting else "", MUTED),
            ),
            field_line("Spend", *spend),
        ]
