"""The dark and the light theme."""

from rich.terminal_theme import TerminalTheme
from textual.color import Color
from textual.theme import Theme

# The ANSI colours that text has no use for stand for the cursor's background, in a pane with and without the focus.
CURSOR = "on white"
RESTING_CURSOR = "on black"

_COLOURS = {
    "background": ("#14161e", "#fbfaf7"),
    "surface": ("#1c1f2b", "#f0eee8"),
    "foreground": ("#ccd3e6", "#272b36"),
    "muted": ("#7f89a8", "#6a7080"),
    "faint": ("#3a415a", "#c9c8c4"),
    "resting": ("#212536", "#edebe5"),
    "cursor": ("#2b3554", "#d9e3f7"),
    "red": ("#f2798d", "#bd2740"),
    "green": ("#93cf85", "#27752f"),
    "yellow": ("#e6b969", "#94620a"),
    "blue": ("#82a7f8", "#2a59c2"),
    "magenta": ("#c09df6", "#7b40c0"),
    "cyan": ("#72cbdc", "#0b7186"),
}


def _colours(dark: bool) -> dict[str, str]:
    return {name: pair[not dark] for name, pair in _COLOURS.items()}


def theme(*, dark: bool) -> Theme:
    of = _colours(dark)
    return Theme(
        "dark" if dark else "light",
        primary=of["blue"],
        secondary=of["faint"],
        accent=of["magenta"],
        success=of["green"],
        warning=of["yellow"],
        error=of["red"],
        foreground=of["foreground"],
        background=of["background"],
        surface=of["surface"],
        panel=of["cursor"],
        dark=dark,
        variables={"text-muted": of["muted"], "text-disabled": of["muted"]},
    )


def ansi(*, dark: bool) -> TerminalTheme:
    of = {name: Color.parse(value).rgb for name, value in _colours(dark).items()}
    hues = [of[name] for name in ("red", "green", "yellow", "blue", "magenta", "cyan")]
    return TerminalTheme(
        of["background"],
        of["foreground"],
        [of["resting"], *hues, of["cursor"]],
        [of["muted"], *hues, of["faint"]],
    )
