"""A question, with any number of fields. Every error shows at once, and what was typed stays."""

from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Self

from rich.text import Text
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.content import Content
from textual.suggester import Suggester
from textual.widget import Widget
from textual.widgets import Input, Label

from agents.errors import BadInput
from agents.fleet.action import Caller
from console.tui.commands import Command
from console.tui.dialogs.dialog import Dialog, hints
from console.tui.feed import Feed
from console.tui.jobs import Job, Jobs
from console.tui.layout import Block
from console.tui.messages import Go
from console.tui.text import clean
from console.tui.widgets.sheet import Sheet

Answers = dict[str, str]
WHOLE_FORM = ""  # in place of a field's name, for an error or note on no one field


@dataclass(frozen=True)
class Field:
    name: str
    label: str
    example: str = ""
    value: str = ""
    help: str = ""  # shown while the field has the focus
    complete: Callable[[str], str | None] | None = None  # gives what is typed, finished


@dataclass(frozen=True)
class Done:
    """What to say once a form has done its work, and where to go."""

    message: str
    target: str | None = None
    then: Callable[[], Awaitable[None]] | None = None  # once it is there


class FieldErrors(BadInput):
    """Gathers a form's errors, so that all of them are raised together."""

    def __init__(self, by_field: Mapping[str, str] | None = None) -> None:
        super().__init__()
        self.by_field = dict(by_field or {})

    def __str__(self) -> str:
        return " ".join(self.by_field.values())

    @contextmanager
    def of(self, field: str) -> Iterator[None]:
        try:
            yield
        except BadInput as error:
            self.by_field.setdefault(field, str(error))

    def raise_any(self) -> None:
        if self.by_field:
            raise self


def yes_or_no(text: str) -> bool:
    if text.casefold() not in ("", "y", "yes", "n", "no"):
        raise BadInput("Write yes or no.")
    return text.casefold().startswith("y")


def one_of(choices: Iterable[str]) -> Callable[[str], str | None]:
    """Make a completion from a list."""
    known = sorted(choices)

    def complete(typed: str) -> str | None:
        return next((each for each in known if each.casefold().startswith(typed.casefold())), None)

    return complete


class _Completion(Suggester):
    def __init__(self, complete: Callable[[str], str | None]) -> None:
        super().__init__(use_cache=False, case_sensitive=True)
        self._complete = complete

    async def get_suggestion(self, value: str) -> str | None:
        return self._complete(value)


class _Row(Vertical):
    def __init__(self, field: Field, label_width: int) -> None:
        super().__init__(classes="field")
        self.field = field
        self._label = Label(Content(clean(field.label)), classes="name")
        self._label.styles.width = label_width
        self.input = Input(
            clean(field.value),
            field.example and f"e.g. {field.example}",
            suggester=_Completion(field.complete) if field.complete else None,
            compact=True,
            select_on_focus=False,
        )
        self.note = Label(classes="note")
        self.error = Label(classes="error")
        self.error.styles.padding = (0, 0, 0, label_width + 1)
        self.note.display = False
        self.error.display = False

    def compose(self) -> Iterable[Widget]:
        return Horizontal(self._label, self.input, self.note), self.error

    def finish(self) -> bool:
        """Accept the completion, if there is one that adds anything."""
        typed = self.input.value
        finished = self.field.complete(typed) if self.field.complete and typed else None
        if not finished or finished == typed:
            return False
        self.input.value = finished
        self.input.cursor_position = len(finished)
        return True


def _write(label: Label, text: str | None) -> None:
    if text or label.display:
        label.update(Content("\n".join(map(clean, (text or "").split("\n")))))
        label.display = bool(text)


class Form(Dialog):
    """`submit` does the work. `preview` gives notes by field, for the answers as they are typed."""

    def __init__(
        self,
        title: str,
        intro: Sequence[Block],
        fields: Sequence[Field],
        submit: Callable[[Caller, Answers], Awaitable[str | Done | None]],
        *,
        verb: str | None = None,
        preview: Callable[[Answers], Awaitable[Mapping[str, str]]] | None = None,
        danger: bool = False,
        stoppable: bool = False,
    ) -> None:
        super().__init__(title)
        self.set_class(danger, "danger")
        self.set_class(len(fields) > 7, "long")
        self._verb = verb or title.split()[0].lower()
        self._submit = submit
        self._preview = preview
        self._stoppable = stoppable
        self.intro = Sheet(None, "intro")
        self.intro.show(intro)
        self.intro.can_focus = False
        self.intro.display = bool(intro)
        label_width = max((len(field.label) + 2 for field in fields), default=0)
        self._rows = {field.name: _Row(field, label_width) for field in fields}
        self.inputs = {name: row.input for name, row in self._rows.items()}
        self.errors: Mapping[str, str] = {}
        self._help = Label(id="help")
        self._help.display = any(field.help for field in fields)
        self._summary = Label(id="summary")
        self._summary.display = False
        self._error = Label(id="error")
        self._error.display = False
        self._job: Job | None = None
        self._done = Done("")

    def run_by(self, jobs: Jobs, feed: Callable[[Callable[[], Awaitable[None]]], Feed]) -> Self:
        self._jobs = jobs
        self._previewing = feed(self._show_preview) if self._preview else None
        return self

    @property
    def answers(self) -> Answers:
        return {name: field.value.strip() for name, field in self.inputs.items()}

    @property
    def _focused_row(self) -> _Row | None:
        return next((row for row in self._rows.values() if row.input is self.focused), None)

    def body(self) -> Iterable[Widget]:
        yield VerticalScroll(self.intro, *self._rows.values(), can_focus=False)
        yield from (self._summary, self._help, self._error)

    def hint(self) -> Text:
        if self._job:
            return Text("  ").join([self._job.progress(), hints(("esc", "hide"))])
        pairs = [("enter", self._verb)]
        if (row := self._focused_row) and row.field.complete:
            pairs.append(("tab", "complete, or next field"))
        elif len(self._rows) > 1:
            pairs.append(("tab", "next field"))
        return hints(*pairs, ("esc", "cancel"))

    def on_descendant_focus(self) -> None:
        for each in self._rows.values():
            each.set_class(each is self._focused_row, "current")
        if (row := self._focused_row) and self._help.display:
            self._help.update(Content(clean(row.field.help)))
        self.foot.update()

    def on_mount(self) -> None:
        self.on_input_changed()

    def on_input_changed(self) -> None:
        if self._previewing:
            self._previewing.ask()

    async def _show_preview(self) -> None:
        assert self._preview
        notes = await self._preview(self.answers)
        for name, row in self._rows.items():
            _write(row.note, notes.get(name))
        _write(self._summary, notes.get(WHOLE_FORM))

    async def press(self, key: str, command: Command | None) -> bool:
        row = self._focused_row
        if key == "tab" and row and row.finish():
            return True
        if key in ("down", "tab"):
            self.focus_next()
        elif key in ("up", "shift+tab"):
            self.focus_previous()
        elif key == "enter":
            self._send()
        else:
            return await super().press(key, command)
        return True

    def _send(self) -> None:
        if self._job:
            return
        answers = self.answers

        async def work(caller: Caller) -> str | None:
            done = await self._submit(caller, answers)
            if not isinstance(done, Done):
                return done
            self._done = done
            return done.message

        self._show_errors({})
        self._job = self._jobs.start(
            self.heading, work, stoppable=self._stoppable, moved=self.foot.update, ended=self._ended
        )
        self.foot.update()

    def _show_errors(self, errors: Mapping[str, str]) -> None:
        self.errors = errors
        for name, row in self._rows.items():
            _write(row.error, errors.get(name))
        elsewhere = [error for name, error in errors.items() if name not in self._rows]
        _write(self._error, " ".join(elsewhere))
        if first := next((row for name, row in self._rows.items() if name in errors), None):
            self.set_focus(first.input)
            self.call_after_refresh(first.scroll_visible, animate=False)

    def _ended(self, error: Exception | None) -> bool:
        if not self.is_active:
            return False
        self._job = None
        if error:
            by_field = error.by_field if isinstance(error, FieldErrors) else None
            self._show_errors(by_field or {WHOLE_FORM: str(error)})
            self.foot.update()
        else:
            self.close()
            if self._done.target:
                self.app.post_message(Go(self._done.target))
            if self._done.then:
                self.app.call_later(self._done.then)
        return True
