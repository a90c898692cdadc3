"""Which key runs which command, as `[console.keys]` leaves them."""

import difflib
from collections.abc import Mapping

from textual.keys import Keys, _character_to_key

from agents.errors import BadInput
from console.tui.commands import EVERYWHERE, GROUPS, Command, Group, commands_on

_NAMED_KEYS = {key.value for key in Keys} | {"space"}
_SHOWN = {
    "escape": "esc",
    "pagedown": "pgdn",
    "pageup": "pgup",
    "up": "↑",
    "down": "↓",
    "left": "←",
    "right": "→",
}


def _command_named(name: str) -> Command:
    known = {command.config_name: command for command in Command}
    if name in known:
        return known[name]
    close = difflib.get_close_matches(name, known, 1)
    hint = f"Did you mean {close[0]}?" if close else "docs/console.md lists them."
    raise BadInput(f"In the config, console.keys.{name} is not an action of the console. {hint}")


def _checked_keys(name: str, keys: str) -> list[str]:
    for key in keys.split():
        is_character = len(key) == 1 and key.isprintable()
        if key not in _NAMED_KEYS and not is_character:
            raise BadInput(
                f"In the config, console.keys.{name} = {keys!r} is not a key. "
                'Write one character, or a name like "f5" or "ctrl+r".'
            )
    return keys.split()


class Keymap:
    """A key given in the config replaces all of that command's own."""

    def __init__(self, changes: Mapping[str, str]) -> None:
        given = {_command_named(name): _checked_keys(name, keys) for name, keys in changes.items()}
        taken = {key for keys in given.values() for key in keys}
        self._keys: dict[Command, list[str]] = {}
        for command in Command:
            lost = taken if command.spec.yields else set()
            self._keys[command] = [key for key in command.spec.keys.split() if key not in lost]
        self._keys |= given
        own_groups = [group for group in Group if group not in EVERYWHERE]
        self._by_group = {group: self._bind(group) for group in (None, *own_groups)}

    def _bind(self, group: Group | None) -> dict[str, Command]:
        bound: dict[str, Command] = {}
        for command in commands_on(group):
            for key in self._keys[command]:
                other = bound.setdefault(_character_to_key(key) if len(key) == 1 else key, command)
                if other is not command:
                    raise BadInput(
                        f"In the config, console.keys gives {key!r} to both {other.config_name} "
                        f"and {command.config_name}. Give one of them another key."
                    )
        return bound

    def command(self, key: str, group: Group | None = None) -> Command | None:
        return self._by_group[group].get(key)

    def all(self, command: Command) -> list[str]:
        return [_SHOWN.get(key, key) for key in self._keys[command]]

    def __getitem__(self, command: Command) -> str:
        """Say what to press."""
        return next(iter(self.all(command)), f":{command.config_name}")


def reference() -> str:
    """Write the key reference of docs/console.md."""
    keymap = Keymap({})
    parts = []
    for group, commands in GROUPS.items():
        lines = [f"### {group.capitalize()}", "", "| Key | Action | Does |", "|---|---|---|"]
        for command in commands:
            keys = " ".join(f"`{key}`" for key in keymap.all(command)) or "palette"
            mark = " †" if command.spec.yields else ""
            lines.append(f"| {keys} | `{command.config_name}`{mark} | {command.spec.help} |")
        if commands:
            parts.append("\n".join(lines))
    return "\n\n".join(parts)
