"""The forms that add an agent or change its settings, made from its kind's own options."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from zoneinfo import available_timezones

from textual.screen import Screen

from agents.clock import zone
from agents.errors import BadInput
from agents.fleet import registry
from agents.fleet.action import Caller
from agents.fleet.actions import adding, settings, views
from agents.fleet.status import Status
from agents.runtime.kind import Kind, Option
from console.tui.commands import Command, Handler, Handlers
from console.tui.dialogs.form import Answers, Done, Field, FieldErrors, Form, one_of
from console.tui.dialogs.picker import Choice, Picker
from console.tui.layout import bullet
from console.tui.state import ConsoleState
from console.tui.text import MUTED, say

Options = Mapping[str, Sequence[str]]
_KIND_ADDED_BY = {Command.ADD_MARKET: "market", Command.ADD_ADVISOR: "advisor"}


def slug(name: str) -> str:
    """Make a name such as "North Fork" into one that an agent can have. One that can is kept."""
    if not name:
        raise BadInput("Give it a name.")
    try:
        return registry.check_name(name)
    except BadInput:
        words = re.findall(r"[^\W_]+", re.sub("['’]", "", name.lower()))
        return registry.check_name("-".join(words) or name)


def name_note(name: str) -> str:
    try:
        return "" if slug(name) == name else f"as {slug(name)}"
    except BadInput:
        return ""


def option_field(option: Option) -> Field:
    several = " Separate several with semicolons." if option.many else ""
    meaning = f"{option.help[:1].upper()}{option.help[1:]}.{several}"
    return Field(option.name, option.label, option.example, help=meaning)


def zone_field() -> Field:
    meaning = "Where its nights and mornings are."
    return Field("tz", "Time zone", "America/Denver", "", meaning, one_of(available_timezones()))


def given(options: Sequence[Option], answers: Answers) -> Options:
    """Read the options that were filled in. Commas separate too, but not within a value."""
    found = {}
    for option in options:
        text = answers.get(option.name, "")
        is_list = not re.search("[=<>~]", text)
        parts = re.split("[;,]" if is_list else ";", text) if option.many else [text]
        if values := [part.strip() for part in parts if part.strip()]:
            found[option.name] = values
    return found


def settings_form(kind: Kind, agent: Status, present: Mapping[str, object]) -> Form:
    """Make the form for those of a kind's options that can be changed later."""

    def typed(name: str) -> str:
        value = present.get(name)
        return ", ".join(value) if isinstance(value, list) else str(value or "")

    options = [option for option in kind.options if option.is_setting]
    fields = [*map(option_field, options), zone_field()]
    fields = [replace(field, value=typed(field.name)) for field in fields]

    async def submit(caller: Caller, answers: Answers) -> str:
        changed = {name: text for name, text in answers.items() if text != typed(name)}
        if not changed:
            return "Nothing was changed."
        values = {one.name: given([one], changed).get(one.name, ()) for one in options}
        values = {name: value for name, value in values.items() if name in changed}
        done = await settings.change_settings(caller, agent.id, values, tz=changed.get("tz"))
        return done.summary

    return Form(f"Settings of {agent.name}", (), fields, submit, verb="save")


def ready(state: ConsoleState, message: str, status: Status, notes: Sequence[str]) -> Done:
    """End on a new agent's board, with any notes on it left open to be read."""
    own = [bullet(note) for note in notes if "homezero " not in note]  # others name a command
    show = partial(state.show, f"{status.name} is ready", own) if own else None
    return Done(message, f"agent:{status.id}:tab:BOARD", show)


class Adding:
    def __init__(self, state: ConsoleState, screen: Screen[None]) -> None:
        self._state = state
        self._screen = screen

    def handlers(self) -> Handlers:
        own_keys = {
            command: Handler(partial(self._open, kind), partial(self._no_parent, kind))
            for command, kind in _KIND_ADDED_BY.items()
        }
        return own_keys | {Command.ADD: Handler(self._pick_kind)}

    def _no_parent(self, kind_name: str) -> str | None:
        parent = self._state.caller.fleet.kind(kind_name).parent
        if parent and not self._state.live.names_of(parent):
            return f"There is no {parent} yet. Add one first."
        return None

    async def _pick_kind(self) -> None:
        kinds = self._state.caller.fleet.kinds
        choices = [Choice(kind, kind, "A new one", "", self._no_parent(kind)) for kind in kinds]
        await self._screen.app.push_screen(Picker("Add an agent", choices, self._open))

    async def _open(self, kind_name: str) -> None:
        if obstacle := self._no_parent(kind_name):
            self._state.tell(obstacle, True)
        else:
            await self._state.ask(self._form(self._state.caller.fleet.kind(kind_name)))

    def _form(self, kind: Kind) -> Form:
        live = self._state.live

        async def preview(answers: Answers) -> Mapping[str, str]:
            return {"name": name_note(answers["name"])}

        async def submit(caller: Caller, answers: Answers) -> Done:
            options = given(adding.options_of(kind), answers)
            errors = FieldErrors(await views.refused_options(caller, kind.name, options))
            with errors.of("name"):
                name = slug(answers["name"])
                if name in live.names_of(kind.name):
                    raise BadInput(f"There is already a {kind.name} called {name}.")
            with errors.of("tz"):
                zone(answers["tz"] or "UTC")
            errors.raise_any()
            added = await adding.add(
                caller, f"{kind.name}/{name}", options, tz=answers["tz"] or None
            )
            return ready(self._state, f"{name} is ready.", added.status, added.notes)

        fields = [Field("name", "Name", help="A short name. Spaces become dashes.")]
        if kind.parent:
            parents = live.names_of(kind.parent)
            meaning = f"The {kind.parent} that it belongs to."
            fields.append(
                Field(
                    kind.parent, kind.parent.capitalize(), "", parents[0], meaning, one_of(parents)
                )
            )
        fields += [*(option_field(one) for one in kind.options if one.label), zone_field()]
        article = "an" if kind.name[0] in "aeiou" else "a"
        intro = [say(("Only a name is needed. The rest can be left blank.", MUTED))]
        return Form(f"Add {article} {kind.name}", intro, fields, submit, preview=preview)
