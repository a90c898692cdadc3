"""A map of homes in braille dots, with one home and its comps marked."""

import math
from collections.abc import Sequence

from rich.text import Text

from console.tui.text import ACCENT, FAINT, GOOD, MUTED, WARN, say
from console.tui.widgets.pane import LOADING, Line, Pane

Point = tuple[float, float]  # latitude, longitude
_DOTS = ((0x01, 0x08), (0x02, 0x10), (0x04, 0x20), (0x40, 0x80))
MILES_PER_DEGREE = 69.0
CLOSEST_MILES = 2.0


class Chart(Pane):
    """Enter switches between the whole market and the home's surroundings."""

    MARGIN = 0

    def __init__(self, title: str) -> None:
        super().__init__(title)
        self._sold: Sequence[Point] = ()
        self._for_sale: Sequence[Point] = ()
        self._whole: Sequence[Point] = ()
        self.home: Point | None = None
        self.comps: Sequence[Point] = ()
        self._close = True
        self._drawn: tuple[object, list[Text]] = (None, [])

    def clear(self, placeholder: str = LOADING) -> None:
        self.show((), ())
        self.mark(None, ())
        super().clear(placeholder)

    def show(self, sold: Sequence[Point], for_sale: Sequence[Point]) -> None:
        self._sold = sold
        self._for_sale = for_sale
        self.placeholder = "These homes have no coordinates."
        # One home that was geocoded to the wrong state would shrink all the others to a dot.
        lats, lons = (sorted(point[axis] for point in (*sold, *for_sale)) for axis in (0, 1))
        cut = len(lats) // 200
        self._whole = [(lats[cut], lons[cut]), (lats[-1 - cut], lons[-1 - cut])] if lats else []
        self._stale()

    def mark(self, home: Point | None, comps: Sequence[Point]) -> None:
        self.home = home
        self.comps = comps
        self._stale()

    def _stale(self) -> None:
        self._drawn = (None, [])
        self.refresh()

    def press(self, command: str) -> bool:
        if command == "open":
            self._close = not self._close
            self._stale()
        return command == "open"

    def line(self, y: int) -> Line:
        if not self._whole or not self.width:
            return self.empty_line(y)
        if self._drawn[0] != self.outer_size:
            self._drawn = (self.outer_size, self._draw(self.width, max(self.room - 1, 1)))
        return self.paint(self._drawn[1][y] if y < len(self._drawn[1]) else Text())

    def _draw(self, width: int, height: int) -> list[Text]:
        marked = [self.home, *self.comps] if self.home else []
        frame = marked if self._close and marked[1:] else [*self._whole, *marked]
        (south, north), (west, east) = ((min(axis), max(axis)) for axis in zip(*frame, strict=True))
        squeeze = max(math.cos(math.radians((south + north) / 2)), 0.05)
        # A braille dot is about as tall as it is wide, so one scale serves both ways.
        dot = 1.15 * max(
            (north - south) / (height * 4),
            (east - west) * squeeze / (width * 2),
            CLOSEST_MILES / MILES_PER_DEGREE / (width * 2),
        )
        top = (north + south) / 2 + dot * height * 2
        left = (east + west) / 2 - dot * width / squeeze
        bottom = top - dot * height * 4
        right = left + dot * width * 2 / squeeze

        def dots(points: Sequence[Point]) -> set[tuple[int, int]]:
            inside = (
                point for point in points if bottom < point[0] < top and left < point[1] < right
            )
            return {
                (int((top - lat) / dot), int((lon - left) * squeeze / dot)) for lat, lon in inside
            }

        cells: dict[tuple[int, int], tuple[str, str]] = {}
        for points, colour in ((self._sold, MUTED), (self._for_sale, ACCENT)):
            bits: dict[tuple[int, int], int] = {}
            for y, x in dots(points):
                bits[y // 4, x // 2] = bits.get((y // 4, x // 2), 0) | _DOTS[y % 4][x % 2]
            cells |= {cell: (chr(0x2800 + value), colour) for cell, value in bits.items()}
        for points, sign in ((self.comps, ("●", GOOD)), (marked[:1], ("◆", f"bold {WARN}"))):
            cells |= {(y // 4, x // 2): sign for y, x in dots(points)}
        key = say(
            ("◆", WARN),
            " home ",
            ("●", GOOD),
            " comp ",
            ("⠶", ACCENT),
            " for sale ",
            ("⠶", MUTED),
            " sold",
        )
        scale = say(("  ├──────┤", FAINT), (f" {dot * 16 * MILES_PER_DEGREE:.2g} mi", MUTED))
        lines = [say(*(cells.get((y, x), " ") for x in range(width))) for y in range(height)]
        return [*lines, say(" ", key, scale if key.cell_len + scale.cell_len < width else "")]
