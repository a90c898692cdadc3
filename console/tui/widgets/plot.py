"""Plots over time, drawn by plotext."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from rich.text import Text
from textual.strip import Strip

from console.tui.figures import short
from console.tui.text import ACCENT, MUTED, clean
from console.tui.widgets.pane import LOADING, Pane


@dataclass(frozen=True)
class Series:
    labels: Sequence[str]
    values: Sequence[float]
    colour: str = ACCENT
    bars: bool = False
    top: float | None = None  # of the scale, which then starts at zero
    unit: Callable[[float], str] = short


class Plot(Pane, can_focus=False):
    def __init__(self, title: str, id: str | None = None) -> None:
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

    def render_line(self, y: int) -> Strip:
        if not self.series or self.width < 12 or self.size.height < 3:
            return self.empty_line(y) if not self.series else self.strip(Text())
        if self._drawn[0] != (key := (self.series, self.size)):
            self._drawn = (key, _draw(self.series, self.width, self.size.height))
        return self.strip(self._drawn[1][y] if y < len(self._drawn[1]) else Text())


def _draw(series: Series, width: int, height: int) -> list[Text]:
    from textual_plotext.plot import Plot as Figure

    # A bar needs a column of its own, so the oldest are left out of a plot that is too narrow for them all.
    most = width - 8 if series.bars else len(series.values)
    values, labels = list(series.values[-most:]), series.labels[-most:]
    low, high = 0 if series.bars or series.top else min(values), series.top or max(values)
    high = high if high > low else low + 1
    figure, xs = Figure(), list(range(len(values)))
    figure.theme("clear")
    figure._limit_size(False, False)
    figure.plot_size(width, height)
    figure.frame(False)
    if series.bars:
        tall = [x for x in xs if values[x]]
        if len(xs) * 3 <= width:
            for x in tall:
                figure.rectangle([x - 0.25, x + 0.25], [0, values[x]], marker="sd", color=series.colour, fill=True)
        else:
            figure.scatter(tall, [values[x] for x in tall], marker="sd", color=series.colour, fillx=True)
        figure.xlim(-0.5, len(xs) - 0.5)
    else:
        figure.plot(xs, values, marker="braille", color=series.colour)
    figure.ylim(low, high)
    levels = [low, high] if height < 6 or (series.bars and high < 4) else [low, (low + high) / 2, high]
    figure.yticks(levels, [f"{series.unit(level)} " for level in levels])
    # Few enough that none overlap: plotext would choose between those at random.
    step = -(-len(xs) // max((width - 8) // (2 * max(map(len, labels)) + 2), 1))
    ticks = xs[::-1][::step][::-1]
    figure.xticks(ticks, [clean(labels[x]) for x in ticks])
    lines = list(Text.from_ansi(figure.build()).split("\n"))
    for line in lines:
        line.stylize_before(MUTED)
    return lines
