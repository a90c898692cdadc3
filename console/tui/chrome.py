"""The header, the row of tabs and the footer."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from rich.text import Text

from agents.fleet.action import Role
from brain.wiki.text import count
from console.tui.commands import Command, Group, commands_on
from console.tui.figures import ago, short
from console.tui.live import needs_attention
from console.tui.roster import sign
from console.tui.state import ConsoleState
from console.tui.tabs import FLEET_TABS, Tab, tabs_for
from console.tui.text import (
    ACCENT,
    BAD,
    DREAM,
    FAINT,
    GOOD,
    MUTED,
    TITLE,
    WARN,
    Part,
    columns,
    fit,
    link,
    say,
)
from console.tui.views.view import View

ROSTER_COLUMNS = 26
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True)
class Offer:
    """A command that has a place on the view, and why it cannot be used just now, if so."""

    command: Command
    obstacle: str | None


def _fitting(parts: list[tuple[int, Text]], width: int, gap: Text) -> Text:
    """Join as many as fit, in their order. Those of the highest rank are left out first."""

    def length() -> int:
        return sum(text.cell_len for _, text in parts) + gap.cell_len * (len(parts) - 1)

    while len(parts) > 1 and length() > width:
        parts.remove(max(reversed(parts), key=lambda part: part[0]))
    return gap.join(text for _, text in parts)


def _daemon(is_up: bool, own_daemon: Callable[[], bool] | None, width: int) -> Part:
    if is_up:
        return "daemon up until you leave" if own_daemon and width > 130 else "daemon up", GOOD
    if own_daemon and own_daemon():
        return "daemon starting", WARN
    return "no daemon", BAD


def _facts(
    state: ConsoleState, own_daemon: Callable[[], bool] | None, width: int
) -> Iterator[tuple[int, Part]]:
    live = state.live
    if state.is_buyer:
        yield 0, "Your home search"
    if live.agent and (person := state.visits[live.agent].person) is not None:
        yield 0, (f"as {person or 'the household'}", f"bold {ACCENT}")
    if not (fleet := live.overview):
        return
    if state.caller.role is Role.VIEWER:
        yield 0, ("read-only", WARN)
    if live.status and not state.shows_roster:
        yield 0, say(sign(live.status), " ", (live.status.agent, "bold"))
    yield 5, count(len(live.agents), "agent")
    if troubled := sum(map(needs_attention, live.agents.values())) + len(live.service_problems):
        words = f"{count(troubled, 'needs', 'need')} attention"
        yield 1, link(words, Command.ALL_AGENTS.target, f"bold {BAD}")
    yield 2, _daemon(bool(fleet.daemons), own_daemon, width)
    if made := max(filter(None, (one.last_backup for one in live.agents.values())), default=None):
        yield 4, (f"backup {ago(made, live.now)}", MUTED)
    if fleet.model:
        yield 6, (fleet.model.removeprefix("claude-"), DREAM)
    elif fleet.daemons:
        yield 6, ("no model", MUTED)
    if fleet.model or fleet.tokens_today:
        yield 5, (f"{short(fleet.tokens_today)} of {short(fleet.token_budget)} tokens", MUTED)


def header(state: ConsoleState, own_daemon: Callable[[], bool] | None, width: int) -> Text:
    now = state.live.now
    clock = f"{now:%H:%M %Z} "
    lead = say((" HomeZero ", f"bold reverse {ACCENT}"), " ")
    if state.caller.fleet.clock.simulated:
        lead.append_text(say((" SIMULATED ", f"bold reverse {WARN}"), " "))
        clock = f"{now:%a %b %d, %Y %H:%M} " if width >= 100 else clock
    facts = [(rank, say(part)) for rank, part in _facts(state, own_daemon, width)]
    middle = _fitting(facts, width - lead.cell_len - len(clock) - 3, say((" · ", FAINT)))
    return columns(width, (say(lead, middle), 0), ((clock, MUTED), -len(clock)))


def _tab_labels(state: ConsoleState, tabs: list[Tab], current: Tab | None, tight: bool) -> Text:
    line = Text()
    for tab in tabs:
        key = state.keys[tab.value]
        key = key.translate(_SUPERSCRIPTS) if tight and key.isdigit() else f"{key} "
        target = tab.value.target
        if tab is current:
            line.append_text(link(f" {key}{tab.title} ", target, f"bold reverse {ACCENT}"))
        else:
            line.append_text(say(link(f" {key}", target, MUTED), link(f"{tab.title} ", target, "")))
    return line


def tabs(state: ConsoleState, current: Tab | None, width: int) -> Text:
    status = state.live.status
    own = list(tabs_for(state))
    if not status:
        hint = f"   {state.keys[Command.OVERVIEW]}–{state.keys[Command.MARKET]}: that agent's tabs"
        labels = _tab_labels(state, own, current, tight=False)
        return say(labels, (hint if current is Tab.ALL_AGENTS else "", MUTED))
    name = Text()
    if state.shows_roster:
        name = fit(say(" ", sign(status), " ", (status.agent, "bold")), ROSTER_COLUMNS)
    everything = [tab for tab in Tab if tab in (*own, *FLEET_TABS)]
    for shown, tight in ((everything, False), (own, False), (own, True)):
        line = say(name, _tab_labels(state, shown, current, tight))
        if line.cell_len <= width:
            break
    return line


def _rank(command: Command, view: View) -> int:
    """Rank a footer's hint. In a narrow footer the highest are left out first."""
    if command in (Command.HELP, Command.QUIT):
        return 0
    if command in view.HINTS or command.spec.group not in (Group.AGENTS, Group.GENERAL):
        return 1
    return 2 if command.spec.group is Group.GENERAL or command is Command.DREAM else 3


def footer(
    state: ConsoleState, view: View, offer: Callable[[Command], Offer | None], width: int
) -> Text:
    keys = state.keys
    running = state.jobs.running
    if running and (job := running[-1]).label:
        can_cancel = (job.stoppable or job.run) and state.caller.role is Role.OPERATOR
        cancel = say("  ", (keys[Command.CANCEL], TITLE), " cancel") if can_cancel else ""
        return say(" ", job.progress(), cancel)
    hints = []
    for command in commands_on(view.GROUP):
        words = view.HINTS.get(command, command.spec.hint)
        if words and not command.refusal(state.caller) and (offered := offer(command)):
            hints.append((_rank(command, view), command, keys[command], words, offered.obstacle))
    hints.sort(key=lambda hint: (hint[0] != 1, hint[1] is Command.WHY))
    return _hints(tuple(hints), width)


@lru_cache(maxsize=64)
def _hints(hints: tuple[tuple[int, Command, str, str, str | None], ...], width: int) -> Text:
    parts = []
    for rank, command, key, words, obstacle in hints:
        if not obstacle:
            parts.append(
                (rank, say(link(key, command.target, TITLE), link(f" {words}", command.target, "")))
            )
    return say(" ", _fitting(parts, width - 2, Text("  ")))
