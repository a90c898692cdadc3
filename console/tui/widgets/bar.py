"""One line across the screen, whose links can be clicked."""

from collections.abc import Callable

from rich.text import Text
from textual import events
from textual.strip import Strip
from textual.widget import Widget

from console.tui.messages import Go
from console.tui.text import target_of


class Bar(Widget):
    ALLOW_SELECT = False

    def __init__(self, draw: Callable[[int], Text], id: str | None = None) -> None:
        super().__init__(id=id)
        self.auto_links = False
        self._draw = draw
        self._shown: tuple[int, Text] | None = None

    def update(self) -> None:
        """Repaint, if it would look any different."""
        if self._shown and self._draw(self._shown[0]) != self._shown[1]:
            self._shown = None
            self.refresh()

    def render_line(self, y: int) -> Strip:
        width = self.size.width
        base = self.rich_style
        self._shown = (width, self._draw(width))
        return (
            Strip(self._shown[1].render(self.app.console))
            .apply_style(base)
            .adjust_cell_length(width, base)
        )

    def on_click(self, event: events.Click) -> None:
        if target := target_of(event.style):
            self.post_message(Go(target))
