"""A document of any length, whose links can be reached by key and by mouse."""

from collections.abc import Hashable, Sequence

from rich.style import Style
from rich.text import Text
from textual.geometry import Size

from console.tui import layout
from console.tui.commands import Command
from console.tui.layout import Block, Section
from console.tui.messages import Go
from console.tui.text import FAINT, say, target_of
from console.tui.widgets.pane import LOADING, Line, Pane, lines_moved

MAX_REMEMBERED = 100
MAX_DRAWN = 400


class Sheet(Pane):
    def __init__(
        self, title: str | None, id: str | None = None, *, tail: bool = False, color: str = FAINT
    ) -> None:
        """With `tail`, a reader who is at the end stays at the end as it grows."""
        super().__init__(title, id, color)
        self._tail = tail
        self._blocks: Sequence[Block] = ()
        self._subject: Hashable = None
        self._places: dict[Hashable, tuple[int, int | None]] = {}
        self._laid_for = 0
        self._text: list[Text] = []
        self._headings: list[int] = []
        self._links: list[tuple[int, Style]] = []  # each one's first line, and its own style
        self._chosen: int | None = None
        self._drawn: dict[int, Line] = {}

    @property
    def plain(self) -> str:
        return "\n".join(line.plain for block in self._blocks for line in layout.lines(block, 400))

    @property
    def length(self) -> int:
        return len(self._text)

    @property
    def has_links(self) -> bool:
        return bool(self._links)

    @property
    def chosen(self) -> str | None:
        """The target of the link that the keys are on."""
        return None if self._chosen is None else target_of(self._links[self._chosen][1])

    def clear(self, placeholder: str = LOADING) -> None:
        self.show(())
        super().clear(placeholder)

    def show(self, blocks: Sequence[Block], subject: Hashable = None, empty: str = "") -> None:
        """The reader's place is kept while the subject is the same, and is found again when it comes back."""
        self.placeholder = empty or self.placeholder
        if subject == self._subject and blocks and blocks == self._blocks:
            return
        y = self.top
        at_end = self.top >= self.last_top
        if subject != self._subject:
            self._places[self._subject] = (y, self._chosen)
            if len(self._places) > MAX_REMEMBERED:
                del self._places[next(iter(self._places))]
            (y, self._chosen) = self._places.pop(subject, (0, None))
            at_end = True
        self._blocks = blocks
        self._subject = subject
        self._lay_out(self.width)
        self.scroll(len(self._text) if self._tail and at_end else y)
        self.refresh(layout=self.styles.height is not None and self.styles.height.is_auto)

    def _lay_out(self, width: int) -> None:
        self._laid_for = width
        self._drawn = {}
        self._text = []
        self._headings = []
        for block in self._blocks if width > 0 else ():
            if isinstance(block, Section):
                self._headings.append(len(self._text))
            self._text += layout.lines(block, width)
        found: dict[int, tuple[int, Style]] = {}
        for y, line in enumerate(self._text):
            for span in line.spans:
                if isinstance(span.style, Style) and target_of(span.style):
                    found.setdefault(id(span.style), (y, span.style))
        self._links = list(found.values())
        if self._chosen is not None and self._chosen >= len(self._links):
            self._chosen = None

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        blocks = self._blocks or [say(self.placeholder)]
        lines = sum(
            1 for block in blocks for _ in layout.lines(block, max(self.width_within(width), 1))
        )
        return max(lines, 1) + 2 * self.frame

    def on_resize(self) -> None:
        if self.width != self._laid_for:
            self._lay_out(self.width)
            self.refresh()
        self.scroll(len(self._text) if self._tail else self.top)

    def restyled(self) -> None:
        self._drawn.clear()
        if self.width != self._laid_for:  # it is drawn before it is told of its new size
            self.on_resize()

    def press(self, command: Command) -> str | None:
        if step := lines_moved(command, max(self.room - 2, 1), len(self._text)):
            self.scroll(self.top + step)
        elif command is Command.NEXT_GROUP:
            self.scroll(min((y for y in self._headings if y > self.top), default=self.top))
        elif command is Command.PREVIOUS_GROUP:
            self.scroll(max((y for y in self._headings if y < self.top), default=0))
        elif command is Command.OPEN and self.chosen and self._chosen in self._in_view():
            return self.chosen
        elif command in (Command.OPEN, Command.NEXT_LINK):
            self._choose(1)
        elif command is Command.PREVIOUS_LINK:
            self._choose(-1)
        return None

    def _in_view(self) -> list[int]:
        return [n for n, (y, _) in enumerate(self._links) if 0 <= y - self.top < self.room]

    def _choose(self, step: int) -> None:
        if not self._links:
            return
        in_view = self._in_view()
        if self._chosen is not None and self._chosen in in_view:
            self._chosen = (self._chosen + step) % len(self._links)
        elif in_view:
            self._chosen = in_view[0 if step > 0 else -1]
        else:
            above = sum(y < self.top for y, _ in self._links)
            self._chosen = (above - (step < 0)) % len(self._links)
        y = self._links[self._chosen][0]
        self.scroll(min(max(self.top, y + 3 - self.room), y - 1))
        self._drawn.clear()
        self.refresh()

    def clicked(self, x: int, y: int, style: Style) -> None:
        if target := target_of(style):
            self.post_message(Go(target))

    def line(self, y: int) -> Line:
        if not self._text:
            return self.empty_line(y)
        if (y := y + self.top) >= len(self._text):
            return self.blank
        if y not in self._drawn:
            if len(self._drawn) > MAX_DRAWN:
                self._drawn.clear()
            line = self._text[y].copy()
            for span in self._text[y].spans:
                if self._chosen is not None and span.style is self._links[self._chosen][1]:
                    line.stylize("reverse", span.start, span.end)
                elif self.app.no_color and target_of(span.style):
                    line.stylize("underline", span.start, span.end)
            self._drawn[y] = self.paint(line)
        return self._drawn[y]
