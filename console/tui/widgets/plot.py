"""Plots over time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from rich.text import Text

from console.tui.figures import short
from console.tui.text import ACCENT, MUTED, clean, fit, say
from console.tui.widgets.pane import LOADING, Line, Pane


@dataclass(frozen=True)
class Series:
    labels: Sequence[str]
    values: Sequence[float]
    color: str = ACCENT
    bars: bool = False
    top: float | None = None  # of the scale, which then starts at zero
    unit: Callable[[float], str] = short


class Plot(Pane, can_focus=False):
    def __init__(self, title: str | None, id: str | None = None) -> None:
        super().__init__(title, id)
        self.series: Series | None = None
        self._drawn: tuple[object, list[Text]] = (None, [])

    def clear(self, placeholder: str = LOADING) -> None:
        self.series = None
        super().clear(placeholder)

    def show(self, series: Series, empty: str) -> None:
        enough = any(series.values) if series.bars else len(series.values) > 1
        if not enough:
            self.clear(empty)
        elif series != self.series:
            self.series = series
            self.refresh()

    def line(self, y: int) -> Line:
        if not self.series or self.width < 12 or self.room < 3:
            return self.empty_line(y) if not self.series else self.blank
        if self._drawn[0] != (key := (self.series, self.outer_size)):
            self._drawn = (
                key,
                (_bars if self.series.bars else _line)(self.series, self.width, self.room),
            )
        return self.paint(self._drawn[1][y] if y < len(self._drawn[1]) else Text())


def _ticks(labels: Sequence[str], width: int) -> range:
    """Few enough that none overlap, ending with the latest."""
    step = -(-len(labels) // max(width // (2 * max(map(len, labels)) + 2), 1))
    return range((len(labels) - 1) % step, len(labels), step)


def _line(series: Series, width: int, height: int) -> list[Text]:
    from textual_plotext.plot import Plot as Figure

    low = 0 if series.top else min(series.values)
    high = series.top or max(series.values)
    high = high if high > low else low + 1
    figure = Figure()
    figure.theme("clear")
    figure._limit_size(False, False)  # type: ignore[attr-defined]  # or it would measure the terminal
    figure.plot_size(width, height)
    figure.frame(False)
    figure.plot(
        list(range(len(series.values))), list(series.values), marker="braille", color=series.color
    )
    figure.ylim(low, high)
    levels = [low, (low + high) / 2, high] if height > 5 else [low, high]
    figure.yticks(levels, [f"{series.unit(level)} " for level in levels])
    ticks = _ticks(series.labels, width - 6)
    figure.xticks(list(ticks), [clean(series.labels[x]) for x in ticks])
    lines = list(Text.from_ansi(figure.build()).split("\n"))
    for line in lines:
        line.stylize_before(MUTED)
    return lines


def _bars(series: Series, width: int, height: int) -> list[Text]:
    """Not plotext's, which are uneven in width and know no height between one line and the next."""
    room = width - 6
    rows = height - 1
    values = series.values[-room:]
    labels = series.labels[-room:]
    top = max(values) or 1
    pitch = min(room // len(values), 8)
    thick = pitch - (pitch > 1) - (pitch > 5)
    eighths = [max(round(value / top * rows * 8), value > 0) for value in values]
    lines = []
    for row in reversed(range(rows)):
        scale = series.unit(top) if row == rows - 1 else "" if row else "0"
        bars = "".join(
            (" ▁▂▃▄▅▆▇█"[min(max(n - row * 8, 0), 8)] * thick).ljust(pitch) for n in eighths
        )
        lines.append(say(fit((scale, MUTED), 5, right=True), " ", (bars, series.color)))
    axis = ""
    for x in _ticks(labels, pitch * len(values) * 3 // 2):
        start = min(6 + x * pitch + (thick - len(labels[x])) // 2, width - len(labels[x]))
        axis = axis.ljust(start) + labels[x] if start > len(axis) else axis
    return [*lines, say((axis, MUTED))]
