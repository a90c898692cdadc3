"""The first screen: is anything wrong, who needs me, and what did they learn?"""

import time
from collections.abc import Mapping, Sequence
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult

from agents.fleet.actions import runs
from agents.fleet.problems import Level
from agents.fleet.status import Status
from console.tui import attention, demo
from console.tui.attention import Need
from console.tui.commands import Command, Group, Handler, Handlers
from console.tui.dialogs.picker import Picker
from console.tui.figures import age, ago, short, spark, spent
from console.tui.glances import Glances
from console.tui.layout import Block, Item, bullet
from console.tui.live import worst
from console.tui.roster import MARKED, sign
from console.tui.state import ConsoleState
from console.tui.text import ACCENT, BAD, DREAM, MUTED, WARN, Part, fit, link, say
from console.tui.views.lately import Lately
from console.tui.views.view import View
from console.tui.widgets.columns import Column
from console.tui.widgets.rows import Rows
from console.tui.widgets.sheet import Sheet
from console.tui.widgets.table import Table

READ_AHEAD = 100  # agents below the top of the table whose brains are read unasked
REDRAW_SECONDS = 0.25  # while brains are being read
FROM_THE_FLEET = ("AGENT", "KIND", "DREAMED", "UNREAD", "TOKENS")  # columns that need no brain
LOW_SHARE = 0.3
LINES_A_LESSON = 3  # what an agent takes of a screen that has room to tell what each learned
FRAME_LINES = 12
LONGEST_NAME = 18


def _tokens(status: Status) -> Part:
    return short(status.tokens_today) if status.tokens_today else ""


def _width_of(names: Sequence[str]) -> int:
    return min(max(map(len, names), default=0) + 1, LONGEST_NAME)


def _timeline(status: Status) -> str:
    return f"agent:{status.id}:tab:BOARD/Timeline"


class AllAgents(View):
    TITLE = "Agents"
    GROUP = Group.BOARD
    HINTS: ClassVar[Mapping[Command, str]] = {
        Command.OPEN: "open",
        Command.CHAT: "reply",
        Command.SORT: "sort",
        Command.FIND: "search",
        Command.INVITE: "invite",
        Command.ALL_AGENTS: "",
    }

    def __init__(self, state: ConsoleState) -> None:
        super().__init__(state)
        self._glances = Glances(self.caller)
        self._name_width = 1
        self.needs = Rows[Need](
            "Needs attention",
            self._draw_need,
            lambda need: need.key,
            id="needs",
            moved=self._show_lessons,
            opened=self._open_need,
            glance=True,
            color=BAD,
        )
        self.table = Table[Status](
            "Agents",
            self._columns(),
            lambda status: status.id,
            words=lambda status: f"{status.agent} {status.state} {self._learned(status)}",
            moved=self._moved,
            opened=lambda status: f"agent:{status.id}",
        )
        self.table.filter_example = "cards=0 liked<50%"
        self._glancing = self.feed(self._read_glances)
        self._glancing.pace = REDRAW_SECONDS
        self.table.filtered = self._glancing.restart
        self.lessons = Sheet("What they learned", "lessons", color=DREAM)
        self.lately = Lately(self.live)
        self.lately.display = False
        self.link = Sheet("In a browser", "demo-link")
        self.link.can_focus = False
        self.link.display = False

    def compose(self) -> ComposeResult:
        yield from (self.needs, self.table, self.lessons, self.lately, self.link)

    def handlers(self) -> Handlers:
        return {**super().handlers(), Command.CHAT: Handler(self._reply, self._nobody_to_reply_to)}

    def _columns(self) -> list[Column[Status]]:
        glances = self._glances

        return [
            Column(
                "",
                lambda one: None,
                lambda one: MARKED if one.id in self.state.marked else sign(one),
            ),
            Column("AGENT", lambda one: one.name, least=12),
            Column("KIND", lambda one: one.kind, lambda one: (one.kind, MUTED), rank=8),
            Column("DREAMED", lambda one: one.last_dream, self._dreamed, right=True, rank=4),
            Column("HEARD", lambda one: glances[one].heard_at, self._heard, right=True, rank=1),
            Column("CARDS", lambda one: glances[one].cards, right=True, rank=3),
            Column("SAVED", lambda one: glances[one].saved, right=True, rank=5, descending=True),
            Column("LIKED", self._liked, self._liked_cell, right=True, rank=2),
            Column("UNREAD", lambda one: one.unread or None, right=True, rank=7, descending=True),
            Column(
                "TOKENS", lambda one: one.tokens_today or None, _tokens, True, 6, descending=True
            ),
            Column("LEARNED LAST NIGHT", self._learned, self._learned_cell, least=34),
        ]

    def _dreamed(self, status: Status) -> Part:
        return age(status.last_dream, self.live.now), BAD if status.state == "overdue" else MUTED

    def _heard(self, status: Status) -> Part:
        return age(self._glances[status].heard_at, self.live.now), MUTED

    def _liked(self, status: Status) -> float | None:
        shares = self._glances[status].liked
        return shares[-1] if shares else None

    def _liked_cell(self, status: Status) -> Part:
        if not (shares := self._glances[status].liked):
            return ""
        color = WARN if shares[-1] < LOW_SHARE else ACCENT
        return say((spark(shares, len(shares)), color), f"{shares[-1]:5.0%}")

    def _is_news(self, status: Status) -> bool:
        return bool(status.last_dream) and self._glances[status].learned_at == status.last_dream

    def _learned(self, status: Status) -> str:
        glance = self._glances[status]
        words = " ".join(glance.learned)
        if self._is_news(status):
            return words
        if words:
            return f"{ago(glance.learned_at, self.live.now)}: {words}"
        return "Nothing yet" if self._glances.has(status) else ""

    def _learned_cell(self, status: Status) -> Part:
        if status.beat:
            return f"{status.beat} · {status.detail or status.phase or 'running'}", DREAM
        state = "" if status.state in ("ready", "failing") else f"{status.state} · "
        words = (self._learned(status), "" if self._is_news(status) else MUTED)
        return say((state, sign(status)[1]), words)

    def _moved(self) -> None:
        self._show_lessons()
        self._glancing.ask()

    def _lesson(self, status: Status) -> Text:
        glance = self._glances[status]
        when = "" if self._is_news(status) else f" ({ago(glance.learned_at, self.live.now)})"
        return say(" ".join(glance.learned), (when, MUTED))

    def _show_lessons(self) -> None:
        """Write out in full what a few agents learned or, of many, the line under the cursor."""
        rows = len(self.live.agents)
        spare = self.app.size.height - FRAME_LINES - len(self.needs.items)
        are_few = rows * LINES_A_LESSON <= spare
        self.table.styles.height = rows + 3 if are_few else "1fr"
        self.lately.display = are_few and not self.state.short
        heights = ("1fr", 4) if self.state.short else ("auto", 5)
        self.lessons.styles.height = heights[0] if are_few else heights[1]
        blocks: list[Block] = []
        if are_few:
            width = _width_of([status.name for status in self.table.shown])
            for status in filter(lambda one: self._glances[one].learned, self.table.shown):
                name = fit(link(status.name, f"agent:{status.id}:tab:DREAMS"), width)
                blocks.append(Item(say(name, " "), self._lesson(status)))
            self.lessons.label("What they learned", "")
        elif self.screen.focused is self.needs and (need := self.needs.current):
            blocks.append(say(need.text))
            self.lessons.label(need.name, self._hint(need))
        elif one := self.table.current:
            blocks += [self._lesson(one)] if self._glances[one].learned else []
            more = f"{self.keys[Command.DREAMS]} shows its dreams"
            self.lessons.label(f"What {one.name} learned", more)
        self.lessons.can_focus = are_few
        self.lessons.show(blocks, empty="Nothing to show yet.")

    def on_descendant_focus(self) -> None:
        self._show_lessons()

    def _hint(self, need: Need) -> str:
        if need.level is Level.WAITING:
            return f"{self.keys[Command.CHAT]}: reply"
        return f"{self.keys[Command.OPEN]}: what to do"

    def _draw_need(self, need: Need, width: int) -> Text:
        return attention.draw(need, self._name_width, self._hint(need), width)

    def enter(self) -> None:
        super().enter()
        self._show()
        self.needs.move_to(0)

    def _show(self) -> None:
        needs = attention.needs(self._glances, self.live)
        self._name_width = _width_of([need.name for need in needs])
        if self.needs.has_focus and not needs:
            self.table.take_focus()
        self.needs.show(needs)
        self.needs.label(f"Needs attention · {len(needs):,}")
        self.needs.display = bool(needs)
        self.needs.styles.height = len(needs) + 2
        listed = sorted(self.state.listed, key=lambda status: attention.rank(worst(status)))
        everyone = f"{self.keys[Command.TROUBLE]} shows them all."
        self.table.show(listed, f"No agent needs attention. {everyone}")
        self._show_lessons()
        marked = f" · {len(self.state.marked):,} marked" if self.state.marked else ""
        self.table.label(f"Agents{marked}" + ("" if needs else " · nothing needs attention"))

    async def load(self) -> None:
        self._show()
        self._glancing.ask()
        if self.caller.fleet.clock.simulated and not self.link.display:
            blocks = await demo.link_to_pages(self.state)
            self.link.show(blocks)
            self.link.display = bool(blocks)
        tokens = [day.tokens for day in await runs.spending(self.caller)]
        if any(tokens) and (fleet := self.live.overview) and not self.table.filter:
            today = spent(fleet.tokens_today, fleet.dollars_today)
            self.table.label(note=f"{spark(tokens, 14, max(tokens))} {today} today")

    async def _read_glances(self) -> None:
        """Read those on screen first. A sort or a filter needs them all."""
        table = self.table
        wanted = table.shown[table.top : table.top + READ_AHEAD]
        wanted += [status for status in self.live.agents.values() if status.waiting_since]
        if table.filter or (table.sorted_by and table.sorted_by.title not in FROM_THE_FLEET):
            wanted += self.state.listed
        stale = await self._glances.stale({status.id: status for status in wanted}.values())
        if self.lately.display:
            listed = {status.id for status in table.shown}
            self.lately.show_runs([run for run in self._glances.latest if run.agent_id in listed])
        shown_at = time.monotonic()
        for status in stale:
            if not await self._glances.read(status) and status.healthy:
                self.live.refresh()  # which has the fleet say why
            if status is stale[-1] or time.monotonic() - shown_at > REDRAW_SECONDS:
                self._show()
                shown_at = time.monotonic()

    @property
    def _pointed(self) -> Status | None:
        if self.screen.focused is self.needs and self.needs.current:
            return self.needs.current.status
        return self.table.current

    def pointed_at(self) -> str | None:
        return self._pointed.id if self._pointed else None

    def listed_agents(self) -> Sequence[Status]:
        return self.table.shown

    def spot(self) -> str | None:
        return self.table.current.id if self.table.current else None

    def reveal(self, spot: str) -> None:
        self.table.select(spot)
        self.table.take_focus()

    def _open_need(self, need: Need) -> str:
        is_message = need.level is Level.WAITING
        return _timeline(need.status) if need.status and is_message else "here:remedies"

    async def follow(self, what: str) -> None:
        """Offer what can be done about the line under the cursor."""
        if not (need := self.needs.current):
            return

        texts = (self.live.shortened(problem.text) for problem in need.problems)
        intro = [bullet(attention.without_commands(text)) for text in texts]
        choices = attention.remedies(need)
        await self.app.push_screen(
            Picker(f"What to do: {need.name}", choices, self.state.go, intro=intro)
        )

    def _to_reply_to(self) -> Status | None:
        """Give the household under the cursor if it waits, or else the first that does."""
        waiting = [one for one in self.live.agents.values() if one.waiting_since]
        pointed = self._pointed
        return pointed if pointed and pointed.waiting_since else next(iter(waiting), None)

    def _nobody_to_reply_to(self) -> str | None:
        return None if self._to_reply_to() else "No household is waiting. Its Board has its chat."

    async def _reply(self) -> None:
        status = self._to_reply_to()
        assert status
        self.state.visits[status.id].speak_as(None)
        await self.state.go(_timeline(status))
        await self.state.go(Command.CHAT.target)
