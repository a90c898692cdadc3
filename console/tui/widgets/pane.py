"""A titled, scrolling box that draws only the lines on screen.

It draws its own frame and keeps its own scroll position. Textual's borders and scrollbars lay the screen out again
and restyle every line at each step, which took a held key over its 30 ms.
"""

from collections.abc import Sequence
from itertools import pairwise

from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual import events
from textual.color import Color
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from console.tui.commands import Command
from console.tui.layout import wrap
from console.tui.text import ACCENT, FAINT, MUTED, TITLE, clean, say

LOADING = "Loading…"
WHEEL_LINES = 3
MAX_INKS = 1000
MAX_STRIPS = 200
Line = list[Segment]


def lines_moved(command: Command, page: int, everything: int) -> int:
    """Say how far down a command moves. One that does not move gives 0."""
    steps = {
        Command.DOWN: 1,
        Command.UP: -1,
        Command.PAGE_DOWN: page,
        Command.PAGE_UP: -page,
        Command.BOTTOM: everything,
        Command.TOP: -everything,
    }
    return steps.get(command, 0)


class Pane(Widget, can_focus=True):
    """With no title at all, not even an empty one, it has no frame."""

    ALLOW_SELECT = False
    ALLOW_MAXIMIZE = True
    MARGIN = 1  # columns between the frame and the text

    def __init__(self, title: str | None, id: str | None = None, color: str | None = None) -> None:
        super().__init__(id=id)
        self.auto_links = False
        self.placeholder = LOADING  # shown while there is nothing else
        self.top = 0  # the first line in view
        self.frame = int(title is not None)
        self._color = color or FAINT
        self._title = title or ""
        self._labels = (self._title, "")
        self._look: object = None
        self._edges: dict[object, Line] = {}
        self._inks: dict[object, Style] = {}
        self._strips: dict[tuple[int, ...], tuple[Sequence[Line], Strip]] = {}
        self._base = Style()

    @property
    def width(self) -> int:
        return self.width_within(self.outer_size.width)

    def width_within(self, outer: int) -> int:
        return max(outer - 2 - 2 * self.MARGIN * self.frame, 0)

    @property
    def room(self) -> int:
        return max(self.outer_size.height - 2 * self.frame, 0)

    @property
    def length(self) -> int:
        """In lines."""
        return 0

    @property
    def last_top(self) -> int:
        return max(self.length - self.room, 0)

    def label(self, title: str | None = None, note: str | None = None) -> None:
        """The words in its top and bottom borders."""
        labels = (
            self._labels[0] if title is None else title,
            self._labels[1] if note is None else note,
        )
        if labels != self._labels:
            self._labels = labels
            self._edges = {}
            self.refresh()

    def clear(self, placeholder: str = LOADING) -> None:
        self.placeholder = placeholder
        self.label(self._title, "")
        self.refresh()

    def take_focus(self) -> None:
        """Take the focus at once, so that the next key arrives here."""
        if self.screen.maximized not in (None, self):
            self.screen.minimize()
        self.display = True
        self.screen.set_focus(self, scroll_visible=False)

    def press(self, command: Command) -> str | None:
        """Do what a moving key asks, if it means anything here. Returns a link to follow."""
        return None

    def scroll(self, top: int) -> None:
        if (top := min(max(top, 0), self.last_top)) != self.top:
            self.top = top
            self.refresh()

    def on_mouse_scroll_down(self) -> None:
        self.scroll(self.top + WHEEL_LINES)

    def on_mouse_scroll_up(self) -> None:
        self.scroll(self.top - WHEEL_LINES)

    def on_click(self, event: events.Click) -> None:
        if not 0 <= (y := event.y - self.frame) < self.room:
            return
        if event.x == self.outer_size.width - 1:
            self.scroll(round(self.last_top * y / max(self.room - 1, 1)))
        else:
            self.clicked(event.x - self.frame, y, event.style)

    def clicked(self, x: int, y: int, style: Style) -> None:
        """Take a click, at a place that counts from inside the frame."""

    def line(self, y: int) -> Line:
        """What `paint` makes of a line inside the frame."""
        raise NotImplementedError

    def restyled(self) -> None:
        """Lines that were painted before are of the wrong size or colors now."""

    def paint(self, text: Text, style: str = "", width: int | None = None) -> Line:
        plain = text.plain
        at = 0
        pieces: list[tuple[str, str | Style]] = []
        if any(first.end > second.start for first, second in pairwise(text.spans)):
            pieces = [(part.text, part.style or "") for part in text.render(self.app.console)]
        else:  # nearly always, and several times as fast
            for start, end, own in text.spans:
                pieces += [(plain[at:start], ""), (plain[start:end], own)]
                at = end
            pieces.append((plain[at:], ""))
        segments = [Segment(clean(words), self._ink(own, style)) for words, own in pieces if words]
        return Segment.adjust_line_length(
            segments, self.width if width is None else width, self._ink("", style)
        )

    def _ink(self, own: str | Style, under: str) -> Style:
        """A style as the terminal gets it: on this pane's background, and in the theme's colors, or in none."""
        if (own, under) not in self._inks:
            if len(self._inks) > MAX_INKS:
                self._inks.clear()
            styles = (Style.parse(each) if isinstance(each, str) else each for each in (under, own))
            sample = [Segment(" ", Style.chain(self._base, *styles))]
            for each in self._filters:
                sample = each.apply(sample, self._background)
            self._inks[own, under] = sample[0].style or Style()
        return self._inks[own, under]

    def empty_line(self, y: int) -> Line:
        lines = wrap(
            say((self.placeholder, MUTED)), self.width if self.room < 4 else min(self.width, 56)
        )
        y -= max(self.room - len(lines), 0) // 3
        if not 0 <= y < len(lines):
            return self.blank
        return self.paint(say(" " * ((self.width - len(lines[y].plain.rstrip())) // 2), lines[y]))

    @property
    def blank(self) -> Line:
        return self._edge(" " * self.width, "")

    def _edge(self, text: str, style: str) -> Line:
        if (text, style) not in self._edges:
            self._edges[text, style] = self.paint(say((text, style)), width=len(text))
        return self._edges[text, style]

    def _border(self, y: int, color: str, glyphs: str) -> Line:
        """Draw the top edge with the title at its left, or the bottom with the note at its right."""
        if y in self._edges:
            return self._edges[y]
        is_bottom = y > 0
        span = self.outer_size.width - 4
        style = "" if color == FAINT else color
        if is_bottom:
            style = MUTED
        elif self.has_focus:
            style = TITLE
        label = say((self._labels[is_bottom], style))
        label.truncate(max(span - 2, 1), overflow="ellipsis")
        label = say(" ", label, " ") if label else label
        rule = (glyphs[4] * (span - label.cell_len), color)
        corners = glyphs[2:4] if is_bottom else glyphs[:2]
        middle = say(rule, label) if is_bottom else say(label, rule)
        line = say((corners[0] + glyphs[4], color), middle, (glyphs[4] + corners[1], color))
        self._edges[y] = self.paint(line, width=span + 4)
        return self._edges[y]

    def _strip(self, *parts: Line) -> Strip:
        """Join painted lines. A strip is slow to make, and remembers its escapes, so it is kept."""
        key = tuple(map(id, parts))
        if key not in self._strips:
            if len(self._strips) > MAX_STRIPS:
                self._strips.clear()
            segments = [segment for part in parts for segment in part]
            # The parts are held too, so that no other line can take their ids.
            self._strips[key] = (parts, Strip(segments, self.outer_size.width))
        return self._strips[key][1]

    def render_lines(self, crop: Region) -> list[Strip]:
        size = self.outer_size
        focused = self.has_focus
        if self._look != (look := (size, focused, self.app.theme)):
            # From the theme itself, since the stylesheet follows a change of theme a frame later.
            theme = self.app.current_theme
            self._look = look
            self._edges = {}
            self._inks = {}
            self._strips = {}
            self._base = Style(color=theme.foreground, bgcolor=theme.background)
            self._filters = self.get_line_filters()
            self._background = Color.parse(theme.background or "black")
            self.restyled()
        color = ACCENT if focused else self._color
        margin = " " * self.MARGIN
        glyphs = "┏┓┗┛━┃█" if focused and self.app.no_color else "╭╮╰╯─│┃"
        room = self.room
        thumb = range(0)
        if last_top := self.last_top:
            span = max(room * room // self.length, 1)
            start = round((room - span) * min(self.top / last_top, 1))
            thumb = range(start, start + span)
        left = self._edge(glyphs[5] + margin if self.frame else "", color)
        rail = self._edge(margin + glyphs[5] if self.frame else "  ", color)
        held = self._edge((margin if self.frame else " ") + glyphs[6], ACCENT if focused else MUTED)
        strips = []
        for y in crop.line_range:
            if 0 <= (inner := y - self.frame) < room:
                strips.append(self._strip(left, self.line(inner), held if inner in thumb else rail))
            else:
                strips.append(self._strip(self._border(y, color, glyphs)))
        return (
            strips
            if crop.width == size.width
            else [strip.crop(crop.x, crop.right) for strip in strips]
        )
