"""The header, the row of tabs, the footer, help and the palette's choices."""

from functools import lru_cache
from typing import TYPE_CHECKING

from rich.text import Text

from agents.fleet.action import Role
from brain.wiki.text import count
from console.tui import commands
from console.tui.commands import AGENTS, GENERAL, GROUPS, MOVING, TABS, Command
from console.tui.dialogs.picker import Choice
from console.tui.figures import short
from console.tui.layout import Block, Item, section
from console.tui.live import in_trouble
from console.tui.roster import look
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

if TYPE_CHECKING:
    from console.tui.deck import Deck

_KEPT_LONGER = ("dream", "quit", "search", "palette")  # in a footer too narrow for everything


def _fitting(parts: list[tuple[int, Text]], width: int, gap: Text) -> Text:
    """As many as fit, in their order. Those of the highest rank are left out first."""
    while (
        len(parts) > 1
        and sum(text.cell_len + gap.cell_len for _, text in parts) - gap.cell_len > width
    ):
        parts.remove(max(reversed(parts), key=lambda part: part[0]))
    return gap.join(text for _, text in parts)


def header(deck: "Deck", width: int) -> Text:
    live = deck.live
    role = deck.caller.role
    simulated = deck.caller.fleet.clock.simulated
    lead = say((" HomeZero ", f"bold reverse {ACCENT}"), " ")
    if simulated:
        lead.append_text(say((" SIMULATED ", f"bold reverse {WARN}"), " "))
    facts: list[tuple[int, Part]] = []
    if role is Role.BUYER:
        facts.append((0, "Your home search"))
    elif seen := live.overview:
        if role is Role.VIEWER:
            facts.append((0, ("read-only", WARN)))
        if deck.narrow and live.status:
            facts.append((0, (live.status.name, "bold")))
        facts.append((4, count(len(live.agents), "agent")))
        if troubled := sum(map(in_trouble, live.agents.values())):
            facts.append(
                (
                    1,
                    link(
                        f"{troubled:,} need{'s' * (troubled == 1)} attention",
                        "do:trouble",
                        f"bold {BAD}",
                    ),
                )
            )
        if seen.daemons:
            facts.append(
                (
                    2,
                    (
                        "daemon up until you leave"
                        if deck.owns_daemon and width > 110
                        else "daemon up",
                        GOOD,
                    ),
                )
            )
            facts.append(
                (
                    3,
                    (seen.model.removeprefix("claude-"), DREAM)
                    if seen.model
                    else ("no model", MUTED),
                )
            )
        else:
            facts.append(
                (2, ("daemon starting", WARN) if deck.daemon_starting() else ("no daemon", BAD))
            )
        if seen.model or seen.tokens_today:
            facts.append(
                (
                    5,
                    (
                        f"{short(seen.tokens_today)} of {short(seen.token_budget)} tokens today",
                        MUTED,
                    ),
                )
            )
    clock = (
        f"{live.now:%a %d %b %Y %H:%M} " if simulated and width >= 100 else f"{live.now:%H:%M %Z} "
    )
    room = width - lead.cell_len - len(clock) - 1
    middle = _fitting([(rank, say(part)) for rank, part in facts], room, say((" · ", FAINT)))
    return columns(width, (say(lead, middle), 0), ((clock, MUTED), -len(clock)))


def tabs(deck: "Deck", width: int) -> Text:
    line = Text()
    status = deck.live.status
    if not deck.narrow:
        whose = say(" ", look(status), " ", (status.agent, "bold")) if status else ""
        line = fit(whose, deck.roster.outer_size.width)
    pad = " " * (width - line.cell_len >= 84)
    for name in TABS:
        key = deck.keys[name]
        word = name.capitalize()
        if name == deck.tab.NAME:
            line.append_text(link(f" {key} {word} ", f"do:{name}", f"bold reverse {ACCENT}"))
        else:
            line.append_text(
                say(link(f" {key} ", f"do:{name}", MUTED), link(word + pad, f"do:{name}", ""))
            )
    return line


def footer(deck: "Deck", width: int) -> Text:
    if deck.jobs.running and (job := deck.jobs.running[-1]).label:
        cancel = (
            say("  ", (deck.keys["cancel"], TITLE), " cancel ")
            if job.stoppable or job.run
            else Text()
        )
        return say(" ", job.progress(), cancel if deck.caller.role is Role.OPERATOR else "")
    own = {command.name for command in GROUPS.get(deck.tab.NAME, ())} | deck.tab.HINTS.keys()
    hints = []
    for command in sorted(commands.on(deck.tab.NAME), key=lambda command: command.name not in own):
        name = command.name
        hint = command.hint or deck.tab.HINTS.get(command.name)
        if (
            hint
            and not command.refusal(deck.caller)
            and (deck.tab.NAME or command not in GROUPS[AGENTS])
        ):
            rank = 0 if name == "help" else 1 if name in own else 2 if name in _KEPT_LONGER else 3
            hints.append((rank, name, deck.keys[name], hint, not deck.obstacle(command)))
    return _hints(tuple(hints), width)


@lru_cache(maxsize=64)
def _hints(hints: tuple[tuple[int, str, str, str, bool], ...], width: int) -> Text:
    parts = [
        (
            rank,
            say(
                link(key, f"do:{name}", TITLE if usable else FAINT),
                link(f" {hint}", f"do:{name}", "" if usable else FAINT),
            ),
        )
        for rank, name, key, hint, usable in hints
    ]
    return say(" ", _fitting(parts, width - 2, Text("  ")))


def _offered(deck: "Deck", group: str) -> list[Command]:
    return [
        command
        for command in GROUPS.get(group, ())
        if command.buyer or deck.caller.role is not Role.BUYER
    ]


def help_page(deck: "Deck") -> list[Block]:
    blocks: list[Block] = []
    for group in (deck.tab.NAME, AGENTS, GENERAL, MOVING):
        if offered := _offered(deck, group):
            blocks += section(group.capitalize())
        for command in offered:
            keys = " ".join(deck.keys.all(command.name)) or deck.keys[command.name]
            why = deck.obstacle(command)
            about = say((command.help, MUTED), (f"  {why}", WARN)) if why else say(command.help)
            blocks.append(Item(fit((keys, MUTED if why else "bold"), 16), about))
    return blocks[1:]


def palette(deck: "Deck") -> list[Choice]:
    offered = [
        command for group in (deck.tab.NAME, AGENTS, GENERAL) for command in _offered(deck, group)
    ]
    return [
        *(
            Choice(
                f"do:{c.name}",
                c.name.replace("_", " "),
                c.help,
                "".join(deck.keys.all(c.name)[:1]),
                deck.obstacle(c),
            )
            for c in offered
            if c.name != "palette"
        ),
        *(
            Choice(f"agent:{s.id}", s.name, f"Go to this {s.kind}")
            for s in deck.live.agents.values()
        ),
    ]
