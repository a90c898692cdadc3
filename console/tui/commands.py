"""The one registry of what a key can do. It feeds the keys, the footer, help, the palette and docs/console.md."""

import difflib
from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module

from textual.keys import Keys, _character_to_key

from agents.errors import BadInput
from agents.fleet.action import RULES, Caller, Role

TABS = ("overview", "wiki", "yearnings", "dreams", "board", "skills", "market", "activity")
MOVING = "moving"  # the groups whose keys work on every tab
GENERAL = "general"
AGENTS = "agents"


@dataclass(frozen=True)
class Command:
    name: str  # its handler is `do_NAME`, on the tab, the navigation or the steering
    keys: str  # separated by spaces; the first is the one that is shown
    help: str
    hint: str = ""  # its word in the footer, if it has a place there
    action: str = ""  # the action whose rule decides who may, as MODULE.FUNCTION under `agents`
    buyer: bool = False

    def refusal(self, caller: Caller) -> str | None:
        if caller.role is Role.BUYER and not self.buyer:
            return "A buyer has their own board, and nothing else."
        if not self.action or (caller.role is Role.OPERATOR and not caller.remote):
            return None
        module, _, function = f"agents.{self.action}".rpartition(".")
        return RULES[getattr(import_module(module), function)].refusal(caller)


_RUNS, _LIFE, _WIKI, _MIND = (
    f"fleet.actions.{name}" for name in ("runs", "lifecycle", "wiki", "mind")
)
_SEND = "advisor.actions.send"
_WHY = Command(
    "why", "y", "Why does it believe that? Show the evidence, and the dream that wrote it", "why"
)

GROUPS: Mapping[str, tuple[Command, ...]] = {
    MOVING: (
        Command("down", "j down", "Down", buyer=True),
        Command("up", "k up", "Up", buyer=True),
        Command("page_down", "pagedown ctrl+d", "Down a screen", buyer=True),
        Command("page_up", "pageup ctrl+u", "Up a screen", buyer=True),
        Command("top", "g home", "To the top", buyer=True),
        Command("bottom", "G end", "To the bottom", buyer=True),
        Command("next_group", "}", "To the next heading of a list"),
        Command("previous_group", "{", "To the heading before"),
        Command("next_pane", "tab l right", "Next pane", buyer=True),
        Command("previous_pane", "shift+tab h left", "Pane before", buyer=True),
        Command("next_link", "n", "Next link", buyer=True),
        Command("previous_link", "N", "Link before", buyer=True),
        Command("open", "enter", "Open the row, or follow the link", buyer=True),
        Command("back", "escape [", "Go back", buyer=True),
        Command("forward", "]", "Go forward again"),
    ),
    GENERAL: (
        *(
            Command(tab, str(number), f"Show the {tab.capitalize()} tab")
            for number, tab in enumerate(TABS, 1)
        ),
        Command("view", "v", "Next view of this tab", buyer=True),
        Command("zoom", "f", "Fill the screen with this pane, or stop", buyer=True),
        Command("theme", "T", "Switch between dark and light", buyer=True),
        Command("search", "/", "Search the wiki, or filter this list", "search", buyer=True),
        Command(
            "palette", ": ctrl+p", "Find a command or an agent by name", "commands", buyer=True
        ),
        Command("help", "?", "Show the keys", "help", buyer=True),
        Command("quit", "q ctrl+c", "Leave", "quit", buyer=True),
    ),
    AGENTS: (
        Command("dream", "d", "Dream now", "dream", f"{_RUNS}.start_beat"),
        Command("beat", "b", "Pick a beat to run", "beat", f"{_RUNS}.start_beat"),
        Command("undo", "u", "Undo a dream, with a reason", "undo", f"{_MIND}.undo"),
        Command(
            "reboot", "r", "Reboot: stop the run in flight and reload", "reboot", f"{_LIFE}.reboot"
        ),
        Command(
            "wipe", "w", "Wipe: also end the session and drop queued runs", "wipe", f"{_LIFE}.wipe"
        ),
        Command("pause", "p", "Pause or resume", "pause", f"{_LIFE}.pause"),
        Command("cancel", "x", "Cancel the run in flight", "", f"{_RUNS}.cancel"),
        Command("ask", "Q", "Ask the agent a question", "", f"{_WIKI}.ask"),
        Command("mark", "space", "Mark an agent, to act on several at once"),
        Command("trouble", "!", "Show only the agents in trouble, or all"),
        Command("next_agent", "J", "Next agent, from any pane"),
        Command("previous_agent", "K", "Agent before"),
        Command("add_market", "M", "Add a market", "", "market.actions.add_market"),
        Command("add_advisor", "A", "Add an advisor", "", "advisor.actions.add_advisor"),
        Command(
            "import_file", "I", "Import a file into a market", "", "market.actions.import_files"
        ),
        Command("remove", "", "Remove an agent and destroy its brain", "", f"{_LIFE}.remove"),
    ),
    "wiki": (
        _WHY,
        Command("history", "H", "Show the page's history", "history"),
        Command("edit", "e", "Edit the page", "edit", f"{_WIKI}.edit"),
        Command("pin", "P", "Pin or unpin, so that no dream changes it", "pin", f"{_WIKI}.pin"),
        Command("lint", "L", "Lint every page, and mark those with problems"),
    ),
    "yearnings": (
        _WHY,
        Command("add_yearning", "a", "Add a yearning", "add", f"{_MIND}.set_yearning"),
        Command("reword", "e", "Reword it", "reword", f"{_MIND}.set_yearning"),
        Command("resolve", "s", "Resolve or reopen it", "resolve", f"{_MIND}.set_yearning"),
    ),
    "board": (
        Command("thumb_up", "+ =", "Thumbs up", "like", _SEND, buyer=True),
        Command("thumb_down", "-", "Thumbs down", "pass", _SEND, buyer=True),
        Command("save", "s", "Save the home", "save", _SEND, buyer=True),
        Command("zero", "z", "Dig deeper: ask the market for a briefing", "dig", _SEND, buyer=True),
        Command("answer", "a", "Answer the card's question", "answer", _SEND, buyer=True),
        Command("chat", "c", "Write to the advisor", "chat", _SEND, buyer=True),
        Command(
            "limits",
            "L",
            "Change the budget and other limits",
            "",
            "advisor.actions.set_limits",
            buyer=True,
        ),
        Command("copy_link", "o", "Copy the listing's link to your clipboard", buyer=True),
        _WHY,
    ),
    "skills": (
        Command(
            "pin", "P", "Pin or unpin, so that no dream changes it", "pin", f"{_MIND}.pin_skill"
        ),
        Command("revert", "R", "Revert the skill's last change", "revert", f"{_MIND}.revert_skill"),
        Command(
            "promote",
            "",
            "Make this playbook the one that newborns start from",
            "",
            f"{_MIND}.promote_skill",
        ),
    ),
    "activity": (
        Command("retry", "R", "Retry a failed or stopped run", "retry", f"{_RUNS}.retry"),
    ),
}
_EVERYWHERE = (*GROUPS[AGENTS], *GROUPS[GENERAL], *GROUPS[MOVING])
_SHOWN = {
    "escape": "esc",
    "pagedown": "pgdn",
    "pageup": "pgup",
    "up": "↑",
    "down": "↓",
    "left": "←",
    "right": "→",
}


def on(tab: str) -> tuple[Command, ...]:
    """Those that work on a tab, its own first."""
    return (*GROUPS.get(tab, ()), *_EVERYWHERE)


class Keymap:
    """The keys as `[console.keys]` leaves them. A key given there replaces all of that action's own."""

    def __init__(self, changes: Mapping[str, str]) -> None:
        self._keys = {
            command.name: command.keys.split() for group in GROUPS.values() for command in group
        }
        named = {key.value for key in Keys} | {"space"}
        for name, keys in changes.items():
            if name not in self._keys:
                close = difflib.get_close_matches(name, self._keys, 1)
                hint = f"Did you mean {close[0]}?" if close else "docs/console.md lists them."
                raise BadInput(
                    f"In the config, console.keys.{name} is not an action of the console. {hint}"
                )
            self._keys[name] = keys.split()
            for key in keys.split():
                if key not in named and not (len(key) == 1 and key.isprintable()):
                    raise BadInput(
                        f"In the config, console.keys.{name} = {keys!r} is not a key. "
                        'Write one character, or a name like "f5" or "ctrl+r".'
                    )
        self._by_tab = {tab: self._bind(tab) for tab in ("", *TABS)}

    def _bind(self, tab: str) -> dict[str, Command]:
        bound: dict[str, Command] = {}
        for command in on(tab):
            for key in self._keys[command.name]:
                other = bound.setdefault(_character_to_key(key) if len(key) == 1 else key, command)
                if other is not command:
                    raise BadInput(
                        f"In the config, console.keys gives {key!r} to both {other.name} and {command.name}. "
                        "Give one of them another key."
                    )
        return bound

    def command(self, key: str, tab: str = "") -> Command | None:
        return self._by_tab[tab].get(key)

    def all(self, name: str) -> list[str]:
        return [_SHOWN.get(key, key) for key in self._keys[name]]

    def __getitem__(self, name: str) -> str:
        """What to tell someone to press."""
        return next(iter(self.all(name)), f":{name}")


def reference() -> str:
    """The key reference in docs/console.md."""
    keymap = Keymap({})
    parts = []
    for group, commands in GROUPS.items():
        rows = [
            f"| {' '.join(f'`{key}`' for key in keymap.all(command.name)) or 'palette'} | `{command.name}` "
            f"| {command.help} |"
            for command in commands
        ]
        parts.append(
            "\n".join(
                [f"### {group.capitalize()}", "", "| Key | Action | Does |", "|---|---|---|", *rows]
            )
        )
    return "\n\n".join(parts)
