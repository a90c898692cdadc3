"""An agent's skills: how each is doing, how it has been tuned, and what is on probation."""

from collections.abc import Awaitable, Callable

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal

from agents.fleet.action import Caller
from agents.fleet.actions import mind
from agents.fleet.actions.mind import SkillView
from brain.history import Diff
from brain.skills import SkillChange, playbook_path, skill_path
from console.tui import diffs, markdown
from console.tui.commands import Command, Group, Handler, Handlers
from console.tui.dialogs.form import Form
from console.tui.figures import spark
from console.tui.layout import BLANK, Block, field_line, section
from console.tui.state import ConsoleState
from console.tui.text import ACCENT, BAD, GOOD, MUTED, WARN, columns, link, say
from console.tui.views.view import View
from console.tui.widgets.plot import Plot, Series
from console.tui.widgets.rows import Rows
from console.tui.widgets.sheet import Sheet

_STATES = {"probation": WARN, "kept": GOOD, "reverted": BAD}


def _rate(value: object) -> str:
    """An adopted brain may hold metrics of any kind."""
    return f"{value:.0%}" if isinstance(value, int | float) and 0 <= value <= 1 else str(value)


def _draw(view: SkillView, width: int) -> Text:
    state = ("probation" if view.probation else "", WARN)
    if view.pinned:
        state = ("pinned", ACCENT)
    rate = _rate(view.trend[-1]) if view.trend else ("·", MUTED)
    return columns(
        width,
        (view.skill, 10),
        (rate, -4),
        ((spark(view.trend, width - 27), ACCENT), 0),
        (state, -9),
    )


def _metric(view: SkillView) -> str:
    return (
        str(view.metrics[0].metric_key).replace("_", " ").capitalize() if view.metrics else "Metric"
    )


class Skills(View):
    TITLE = "Skills"
    GROUP = Group.SKILLS
    FOLLOWS_FLEET = False

    def __init__(self, state: ConsoleState) -> None:
        super().__init__(state)
        self.rows = Rows[SkillView](
            "Skills",
            _draw,
            lambda view: view.skill,
            id="skills",
            moved=self._show,
            opened=lambda _: Command.NEXT_PANE.target,
        )
        self.plot = Plot("Metric")
        self.sheet = Sheet("")
        self.reading = self.sheet

    def compose(self) -> ComposeResult:
        yield from (Horizontal(self.rows, self.plot, classes="top"), self.sheet)

    async def load(self) -> None:
        views = await mind.skills(self.caller, self.agent_id)
        self.rows.show(
            sorted(views, key=lambda view: not view.params),
            "It has no skills. A reboot seeds them.",
        )
        self._show()

    def _change(self, change: SkillChange) -> list[Block]:
        before = change.before
        after = change.after
        title = say(
            (self.live.when(change.at), "bold"), " ", (change.state, _STATES.get(change.state, ""))
        )
        blocks: list[Block] = [
            say(title, (f" by {change.author}", MUTED)),
            field_line("  Because", change.reason),
        ]
        blocks += [field_line("  Verdict", change.verdict)] if change.verdict else []
        for name, value in after.params.items():
            if (was := before.params.get(name)) != value:
                blocks.append(
                    field_line("  Tuned", f"{name} ", (str(was), BAD), " → ", (str(value), GOOD))
                )
        if before.playbook != after.playbook:
            blocks += diffs.blocks(Diff.between(change.skill, before.playbook, after.playbook))
        return [*blocks, BLANK]

    def _show(self) -> None:
        if not (view := self.rows.current):
            return
        files = (("instructions", skill_path(view.skill)), ("playbook", playbook_path(view.skill)))
        blocks: list[Block] = [
            field_line(
                str(metric.window).capitalize(),
                (_rate(metric.value), "bold"),
                f" {str(metric.metric_key).replace('_', ' ')}",
                (f", over {metric.n} outcomes", MUTED),
            )
            for metric in view.metrics
        ]
        if view.params:
            blocks.append(
                field_line(
                    "Parameters", ", ".join(f"{name} {n}" for name, n in view.params.items())
                )
            )
        blocks.append(
            field_line("Pages", Text(", ").join(link(name, f"page:{path}") for name, path in files))
        )
        blocks += section("Playbook")
        blocks += markdown.render(view.playbook) or [
            say(("Empty. A model writes it, from outcomes.", MUTED))
        ]
        blocks += section("Versions")
        for change in reversed(view.changes):
            blocks += self._change(change)
        if not view.changes:
            blocks.append(
                say(("No dream has changed it. One does only with enough outcomes.", MUTED))
            )
        self.sheet.show(blocks, (self.agent, view.skill))
        self.sheet.label(view.skill)
        self.plot.label(f"{_metric(view)}, by dream")
        steps = [str(number) for number in range(1, len(view.trend) + 1)]
        self.plot.show(
            Series(steps, view.trend, GOOD, top=1, unit="{:.0%}".format), "No trend yet."
        )

    def spot(self) -> str | None:
        return self.rows.current.skill if self.rows.current else None

    def reveal(self, spot: str) -> None:
        self.rows.select(spot)

    def handlers(self) -> Handlers:
        return {
            **super().handlers(),
            Command.PIN: Handler(self._pin, self._none),
            Command.REVERT: Handler(self._revert, self._nothing_to_revert),
            Command.PROMOTE: Handler(self._promote, self._none),
        }

    def _none(self) -> str | None:
        return None if self.rows.current else "No skill is selected."

    def _nothing_to_revert(self) -> str | None:
        skill = self.rows.current
        if skill and all(change.state == "reverted" for change in skill.changes):
            return "It has no change to revert."
        return self._none()

    @property
    def _selected(self) -> SkillView:
        assert self.rows.current
        return self.rows.current

    async def _pin(self) -> None:
        agent = self.agent_id
        view = self._selected

        async def work(caller: Caller) -> str:
            await mind.pin_skill(caller, agent, view.skill, not view.pinned)
            return (
                f"Unpinned {view.skill}."
                if view.pinned
                else f"Pinned {view.skill}. No dream will change it."
            )

        self.state.jobs.start("Pinning", work)

    async def _confirm(
        self, verb: str, intro: list[Block], act: Callable[[Caller, str, str], Awaitable[None]]
    ) -> None:
        agent = self.agent_id
        skill = self._selected.skill
        title = f"{verb.capitalize()} {skill}"
        await self.state.ask(Form(title, intro, (), lambda caller, _: act(caller, agent, skill)))

    async def _revert(self) -> None:
        last = next(
            change for change in reversed(self._selected.changes) if change.state != "reverted"
        )
        await self._confirm("revert", self._change(last)[:-1], mind.revert_skill)

    async def _promote(self) -> None:
        await self._confirm(
            "promote",
            [say("New agents of this kind will start from this playbook.")],
            mind.promote_skill,
        )
