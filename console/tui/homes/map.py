"""A map of homes, with the names of their areas, and one home and its comps marked."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from statistics import median

from rich.cells import cell_len
from rich.text import Text

from agents.board.entry import Entry
from brain.wiki.text import clip
from console.tui.commands import Command
from console.tui.text import ACCENT, FAINT, GOOD, MUTED, WARN, say
from console.tui.widgets.pane import LOADING, Line, Pane

Point = tuple[float, float]  # latitude, longitude
Cells = dict[tuple[int, int], tuple[str, str]]  # a glyph and its style, by line and column
_BRAILLE_DOTS = ((0x01, 0x08), (0x02, 0x10), (0x04, 0x20), (0x40, 0x80))
MILES_PER_DEGREE = 69.0
CLOSEST_MILES = 2.0
CELLS_PER_NAME = 160
NAME_CHARS = 20
_HOME = ("◆", f"bold {WARN}")
_COMP = ("●", GOOD)
_FOR_SALE = ("•", ACCENT)
_EMPTY = (" ", MUTED)


def point(lat: float | None, lon: float | None) -> list[Point]:
    """Give a place as a list of one, or of none if it has no coordinates."""
    return [] if lat is None or lon is None else [(lat, lon)]


def _joined(cells: Iterable[tuple[str, str]]) -> Text:
    """Write a line of cells as runs of one style, which are far fewer to paint and to send."""
    runs = groupby(cells, key=itemgetter(1))
    return say(*(("".join(glyph for glyph, _ in run), style) for style, run in runs))


@dataclass(frozen=True)
class _Frame:
    """The piece of the world on screen. A braille dot is about square, so one scale serves."""

    top: float
    left: float
    degrees_per_dot: float
    narrowing: float  # of a degree of longitude, this far from the equator
    width: int
    height: int

    @classmethod
    def around(cls, points: Sequence[Point], width: int, height: int) -> "_Frame":
        lats = [lat for lat, _ in points]
        lons = [lon for _, lon in points]
        middle = (min(lats) + max(lats)) / 2
        narrowing = max(math.cos(math.radians(middle)), 0.05)
        dot = 1.15 * max(
            (max(lats) - min(lats)) / (height * 4),
            (max(lons) - min(lons)) * narrowing / (width * 2),
            CLOSEST_MILES / MILES_PER_DEGREE / (width * 2),
        )
        left = (min(lons) + max(lons)) / 2 - dot * width / narrowing
        return cls(middle + dot * height * 2, left, dot, narrowing, width, height)

    def dots(self, points: Iterable[Point]) -> set[tuple[int, int]]:
        top = self.top
        left = self.left
        down = 1 / self.degrees_per_dot
        across = self.narrowing * down
        bottom = top - self.height * 4 / down
        right = left + self.width * 2 / across
        return {
            (int((top - lat) * down), int((lon - left) * across))
            for lat, lon in points
            if bottom < lat < top and left < lon < right
        }

    def cells(self, points: Iterable[Point], sign: tuple[str, str]) -> Cells:
        return {(y // 4, x // 2): sign for y, x in self.dots(points)}


class Map(Pane):
    """Enter switches between the whole market and the home's surroundings."""

    MARGIN = 0

    def __init__(self) -> None:
        super().__init__("Map", "map")
        self._sold: list[Point] = []
        self._for_sale: list[Point] = []
        self._areas: list[tuple[str, Point]] = []  # the largest first
        self._corners: list[Point] = []
        self.home: Sequence[Point] = ()
        self.comps: Sequence[Point] = ()
        self._close = False
        self._ground: tuple[_Frame | None, Cells] = (None, {})
        self._drawn: tuple[object, list[Line]] = (None, [])

    def clear(self, placeholder: str = LOADING) -> None:
        self.show(())
        self.mark((), ())
        super().clear(placeholder)

    def show(self, homes: Iterable[Entry]) -> None:
        self._sold = []
        self._for_sale = []
        areas: dict[str, list[Point]] = defaultdict(list)
        for home in homes:
            if home.lat is not None and home.lon is not None:
                place = (home.lat, home.lon)
                (self._sold if home.status == "sold" else self._for_sale).append(place)
                areas[home.area or ""].append(place)
        self._areas = [
            (name, (median(lat for lat, _ in places), median(lon for _, lon in places)))
            for name, places in sorted(areas.items(), key=lambda area: -len(area[1]))
            if name
        ]
        # One home that was geocoded to the wrong state would shrink all the others to a dot.
        lats = sorted(lat for lat, _ in self._sold + self._for_sale)
        lons = sorted(lon for _, lon in self._sold + self._for_sale)
        cut = len(lats) // 200
        self._corners = [(lats[cut], lons[cut]), (lats[-1 - cut], lons[-1 - cut])] if lats else []
        self.placeholder = "These homes have no coordinates."
        self._ground = (None, {})
        self._stale()

    def mark(self, home: Sequence[Point], comps: Sequence[Point]) -> None:
        if (home, comps) != (self.home, self.comps):
            self.home = home
            self.comps = comps
            self._stale()

    def _stale(self) -> None:
        self._drawn = (None, [])
        self.refresh()

    def press(self, command: Command) -> str | None:
        if command is Command.OPEN:
            self._close = not self._close
            self._stale()
        return None

    def line(self, y: int) -> Line:
        if not self._corners or not self.width:
            return self.empty_line(y)
        if self._drawn[0] != self.outer_size:
            lines = self._draw(self.width, max(self.room - 1, 1))
            self._drawn = (self.outer_size, [self.paint(line) for line in lines])
        return self._drawn[1][y] if y < len(self._drawn[1]) else self.blank

    def restyled(self) -> None:
        self._drawn = (None, [])

    def _draw_ground(self, frame: _Frame) -> Cells:
        bits: dict[tuple[int, int], int] = defaultdict(int)
        for y, x in frame.dots(self._sold):
            bits[y // 4, x // 2] |= _BRAILLE_DOTS[y % 4][x % 2]
        cells = {cell: (chr(0x2800 + value), MUTED) for cell, value in bits.items()}
        for_sale = frame.cells(self._for_sale, _FOR_SALE)
        return cells | for_sale | self._names(frame, for_sale)

    def _names(self, frame: _Frame, homes: Cells) -> Cells:
        """Write the largest areas' names near their middles, where they hide the fewest homes."""
        cells: Cells = {}
        room = max(frame.width * frame.height // CELLS_PER_NAME, 2)
        for area, middle in self._areas:
            fitted = clip(area, min(NAME_CHARS, frame.width))
            name = "".join(letter for letter in fitted if cell_len(letter) == 1)
            for line, x in frame.cells([middle], _HOME):
                start = max(min(x - len(name) // 2, frame.width - len(name)), 0)
                around = range(start - 2, start + len(name) + 2)
                hidden = {
                    y: sum((y, column) in homes for column in around)
                    for y in (line, line - 1, line + 1)
                    if 0 <= y < frame.height and not any((y, column) in cells for column in around)
                }
                if room and hidden:
                    y = min(hidden, key=hidden.__getitem__)
                    cells |= {(y, start + at): (letter, "bold") for at, letter in enumerate(name)}
                    room -= 1
        return cells

    def _draw(self, width: int, height: int) -> list[Text]:
        close = self._close and self.home
        frame = _Frame.around([*self.home, *self.comps] if close else self._corners, width, height)
        if self._ground[0] != frame:
            self._ground = (frame, self._draw_ground(frame))
        cells = self._ground[1] | frame.cells(self.comps, _COMP) | frame.cells(self.home, _HOME)
        lines = [_joined(cells.get((y, x), _EMPTY) for x in range(width)) for y in range(height)]
        key = say(
            *(" ", _HOME, "this "),
            *((_COMP, "comp ") if self.comps else ()),
            *((_FOR_SALE, "for sale ") if self._for_sale else ()),
            *((("⠶", MUTED), "sold") if self._sold else ()),
        )
        miles = frame.degrees_per_dot * 16 * MILES_PER_DEGREE
        scale = say((" ├──────┤", FAINT), (f" {miles:.2g} mi", MUTED))
        return [*lines, say(key, scale if key.cell_len + scale.cell_len < width else "")]
