"""A question, with any number of fields. What is refused is said in the form, and what was typed stays."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass

from rich.text import Text
from textual.containers import Horizontal, VerticalScroll
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Input, Label

from agents.fleet.action import Caller
from console.tui.dialogs.dialog import Dialog, hints
from console.tui.jobs import Job, Jobs
from console.tui.layout import Block
from console.tui.text import clean
from console.tui.widgets.sheet import Sheet

Answers = dict[str, str]


@dataclass(frozen=True)
class Field:
    name: str
    label: str
    example: str = ""
    value: str = ""


class Form(Dialog):
    """`submit` does the work, and returns what to say once it is done."""

    def __init__(
        self,
        jobs: Jobs,
        title: str,
        intro: Sequence[Block],
        fields: Sequence[Field],
        verb: str,
        submit: Callable[[Caller, Answers], Awaitable[str | None]],
        *,
        danger: bool = False,
        stoppable: bool = False,
    ) -> None:
        super().__init__(title)
        self.set_class(danger, "danger")
        self._jobs = jobs
        self._fields = fields
        self._verb = verb
        self._submit = submit
        self._stoppable = stoppable
        self.intro = Sheet(None, "intro")
        self._error = Label(id="error")
        self.intro.show(intro)
        self.intro.can_focus = False
        self.intro.display = bool(intro)
        self._error.display = False
        self.inputs = {
            field.name: Input(
                clean(field.value),
                field.example and f"e.g. {field.example}",
                compact=True,
                select_on_focus=False,
            )
            for field in fields
        }
        self.error = ""
        self._job: Job | None = None

    def body(self) -> Iterable[Widget]:
        rows = [
            Horizontal(Label(Content(clean(field.label))), self.inputs[field.name], classes="field")
            for field in self._fields
        ]
        yield VerticalScroll(self.intro, *rows, can_focus=False)
        yield self._error

    def hint(self) -> Text:
        if self._job:
            return Text("  ").join([self._job.progress(), hints(("esc", "hide"))])
        return hints(
            ("enter", self._verb),
            *[("tab", "next field")] * (len(self.inputs) > 1),
            ("esc", "cancel"),
        )

    def press(self, key: str, command: str | None) -> bool:
        if key in ("down", "tab", "up", "shift+tab"):
            (self.focus_next if key in ("down", "tab") else self.focus_previous)()
        elif key == "enter":
            self._send()
        else:
            return super().press(key, command)
        return True

    def _send(self) -> None:
        if not self._job:
            answers = {name: field.value.strip() for name, field in self.inputs.items()}
            self._error.display = False
            self._job = self._jobs.start(
                self.heading,
                lambda caller: self._submit(caller, answers),
                stoppable=self._stoppable,
                moved=self.foot.update,
                ended=self._ended,
            )
            self.foot.update()

    def _ended(self, error: str | None) -> bool:
        if not self.is_active:
            return False
        self._job = None
        self.error = error or ""
        if error:
            self._error.update(Content(clean(error)))
            self._error.display = True
            self.foot.update()
        else:
            self.close()
        return True
