"""A titled, scrolling box that draws only the lines on screen."""

from dataclasses import dataclass

from rich.style import Style
from rich.text import Text
from textual.content import Content
from textual.geometry import Region
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from console.tui.layout import wrap
from console.tui.text import MUTED, clean, say

LOADING = "Loading…"


@dataclass
class Go(Message):
    """A link was followed."""

    target: str


class Pane(ScrollView, can_focus=True, inherit_bindings=False):
    ALLOW_SELECT, ALLOW_MAXIMIZE = False, True

    def __init__(self, title: str, id: str | None = None) -> None:
        super().__init__(id=id)
        self.auto_links = False
        self.placeholder = LOADING  # shown while there is nothing else
        self._base = Style()
        self._labels = ("", "")
        self.label(title)

    @property
    def width(self) -> int:
        return self.scrollable_content_region.width

    def label(self, title: str | None = None, note: str | None = None) -> None:
        """The words in its top and bottom borders."""
        labels = (self._labels[0] if title is None else title, self._labels[1] if note is None else note)
        if labels != self._labels:
            self._labels = labels
            self.border_title, self.border_subtitle = (Content(clean(words)) if words else None for words in labels)

    def clear(self, placeholder: str = LOADING) -> None:
        self.placeholder = placeholder
        self.refresh()

    def press(self, command: str) -> bool:
        """Do what a moving key asks, if it means anything here."""
        return False

    def scroll_now(self, y: float) -> None:
        # scroll_to waits for a refresh, which would put the cursor and the scroll in different frames.
        self.scroll_y = self.scroll_target_y = min(max(y, 0), self.max_scroll_y)

    def strip(self, line: Text, style: str = "") -> Strip:
        base = self._base + Style.parse(style) if style else self._base
        return Strip(line.render(self.app.console)).apply_style(base).adjust_cell_length(self.width, base)

    def render_lines(self, crop: Region) -> list[Strip]:
        if self._base != (base := self.rich_style):
            self._base = base
            self.restyled()
        return super().render_lines(crop)

    def restyled(self) -> None:
        """Lines that were drawn before are in the wrong colours now."""

    def empty_line(self, y: int) -> Strip:
        lines = wrap(say((self.placeholder, MUTED)), min(self.width, 56))
        y -= max(self.size.height - len(lines), 0) // 3
        if not 0 <= y < len(lines):
            return self.strip(Text())
        return self.strip(say(" " * ((self.width - len(lines[y].plain.rstrip())) // 2), lines[y]))
