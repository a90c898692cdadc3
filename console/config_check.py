"""The part of a config that only the console can judge."""

from agents.config import Config


def check_keys(config: Config) -> None:
    """Raise BadInput if `console.keys` would keep the console from opening."""
    if config.console.keys:
        from console.tui.keymap import Keymap

        Keymap(config.console.keys)
