"""The dark and the light theme.

Every color is one of the 256 that any terminal has, because stock SSH does not pass on that a
client has more. What text is drawn on is a plain gray, so that no row looks like an error.
"""

from rich.terminal_theme import TerminalTheme
from textual.color import Color
from textual.theme import Theme

# Two ANSI colors that text has no use for stand for the cursor's row, with and without the focus.
CURSOR = "on white"
RESTING_CURSOR = "on black"

DARK = {
    "background": "#121212",
    "surface": "#262626",
    "foreground": "#d0d0d0",
    "muted": "#949494",
    "faint": "#4e4e4e",
    "resting": "#1c1c1c",
    "cursor": "#303030",
    "red": "#ff8787",
    "green": "#87d787",
    "yellow": "#d7af5f",
    "blue": "#87afff",
    "magenta": "#d7afff",
    "cyan": "#5fd7d7",
}
LIGHT = {
    "background": "#ffffff",
    "surface": "#eeeeee",
    "foreground": "#262626",
    "muted": "#626262",
    "faint": "#bcbcbc",
    "resting": "#eeeeee",
    "cursor": "#e4e4e4",
    "red": "#af0000",
    "green": "#005f00",
    "yellow": "#875f00",
    "blue": "#005faf",
    "magenta": "#8700af",
    "cyan": "#005f87",
}


def theme(*, dark: bool) -> Theme:
    colors = DARK if dark else LIGHT
    return Theme(
        "dark" if dark else "light",
        primary=colors["blue"],
        secondary=colors["faint"],
        accent=colors["magenta"],
        success=colors["green"],
        warning=colors["yellow"],
        error=colors["red"],
        foreground=colors["foreground"],
        background=colors["background"],
        surface=colors["surface"],
        panel=colors["cursor"],
        dark=dark,
        variables={
            "text-muted": colors["muted"],
            "text-disabled": colors["muted"],
            "input-selection-background": colors["faint"],
        },
    )


def ansi(*, dark: bool) -> TerminalTheme:
    colors = {name: Color.parse(value).rgb for name, value in (DARK if dark else LIGHT).items()}
    hues = [colors[name] for name in ("red", "green", "yellow", "blue", "magenta", "cyan")]
    return TerminalTheme(
        colors["background"],
        colors["foreground"],
        [colors["resting"], *hues, colors["cursor"]],
        [colors["muted"], *hues, colors["faint"]],
    )
