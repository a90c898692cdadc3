"""The form for a household's search. It shows what stands, and counts the homes as it is edited."""

from collections.abc import Mapping, Sequence
from typing import Any

from agents.advisor import actions, birth, browsing
from agents.advisor.household import limits
from agents.advisor.household.search import PLACE, TERMS, typed_terms
from agents.advisor.results import CriterionCount, SearchSummary
from agents.board import criteria, fields, places
from agents.board.criteria import Criterion
from agents.board.places import Place
from agents.errors import BadInput
from agents.fleet.action import Caller
from brain.wiki.text import count
from console.tui.dialogs.form import WHOLE_FORM, Answers, Field, FieldErrors, Form

_OPTIONS = {option.name: option for option in birth.SEARCH_OPTIONS}
_LIMIT_OF = {pair: name for name, pair in limits.LIMITS.items()}
_CRITERION_HELP = f"FIELD, then <= >= = != or ~, then a value. The fields: {fields.NAMES}."
_PLACE_HELP = "NAME=LAT,LON, or NAME=ADDRESS. Then miles:NAME<=5 can be a must or a preference."


def _criterion(counted: CriterionCount) -> Criterion:
    return Criterion(counted.field, counted.op, counted.value, counted.must)


def _typed_place(place: Place) -> str:
    return f"{place.name}={place.lat},{place.lon}"


def _lines(name: str, label: str, standing: Sequence[str], example: str, help: str) -> list[Field]:
    """Make a field for each that stands, and a blank one for more."""
    return [
        Field(
            f"{name}:{number}", label if text else f"+ {label}", "" if text else example, text, help
        )
        for number, text in enumerate([*standing, ""])
    ]


def _fields(search: SearchSummary) -> list[Field]:
    own_line = dict.fromkeys(limits.LIMITS, "")
    musts = []
    for one in search.criteria:
        if one.must and (name := _LIMIT_OF.get((one.field, one.op))):
            value = one.value
            own_line[name] = ", ".join(value) if isinstance(value, tuple) else f"{value:,}"
        elif one.must:
            musts.append(one.criterion)
    preferences = [one.criterion for one in search.criteria if not one.must]
    terms = typed_terms(search.financing)

    def option(name: str, value: str, help: str) -> Field:
        return Field(name, _OPTIONS[name].label, _OPTIONS[name].example, value, help)

    return [
        *(
            option(name, value, "Left blank, there is no limit.")
            for name, value in own_line.items()
        ),
        *_lines("must", "Must", musts, "hoa<=100; type!=condo", _CRITERION_HELP),
        *_lines("prefer", "Prefer", preferences, "garage>=2; text~fenced yard", _CRITERION_HELP),
        *_lines("place", "Place", [*map(_typed_place, search.places)], places.EXAMPLE, _PLACE_HELP),
        *(option(name, terms.get(name, ""), "Left blank, it is assumed.") for name in TERMS),
    ]


class _Edit:
    """The answers, read as a change to the search as it stands."""

    def __init__(self, search: SearchSummary, answers: Answers) -> None:
        self.errors = FieldErrors()
        self.criteria: dict[str, Sequence[Criterion]] = {}  # by the field that gives them
        self.wishes: dict[str, dict[str, Any]] = {}  # what each field adds
        self._search = search
        self._answers = answers
        self._standing = [_criterion(one) for one in search.criteria]
        self._places: set[str] = set()
        for name, text in answers.items():
            with self.errors.of(name):
                self._read(name, text)

    def _read(self, name: str, text: str) -> None:
        kind = name.partition(":")[0]
        parts = [part.strip() for part in text.split(";") if part.strip()]
        if name in limits.LIMITS and text:
            given = text.split(",") if name in ("types", "areas") else text
            self.criteria[name] = limits.from_limits({name: given}).add
        elif kind in ("must", "prefer"):
            self.criteria[name] = [criteria.parse(part, must=kind == "must") for part in parts]
        elif kind == "place":
            self._places |= {places.split(part)[0].casefold() for part in parts}
            known = set(map(_typed_place, self._search.places))
            self.wishes[name] = {"places": [part for part in parts if part not in known]}
        elif text and text != typed_terms(self._search.financing).get(name):
            self.wishes[name] = {name: text}
        new = [one for one in self.criteria.get(name, ()) if one not in self._standing]
        if new:
            self.wishes[name] = {"must" if new[0].must else "prefer": list(map(str, new))}

    def _drops(self) -> list[str]:
        wanted = [one for each in self.criteria.values() for one in each]
        search = self._search
        return [
            *(str(one) for one in self._standing if one not in wanted),
            *(PLACE + one.name for one in search.places if one.name.casefold() not in self._places),
            *(name for name in typed_terms(search.financing) if not self._answers[name]),
        ]

    def change(self, names: Sequence[str] | None = None) -> dict[str, Any]:
        """Merge what these fields add or, with none named, the whole change."""
        merged: dict[str, Any] = {"drop": self._drops()} if names is None else {}
        for name in self.wishes if names is None else names:
            for key, value in self.wishes[name].items():
                merged[key] = merged.get(key, []) + value if isinstance(value, list) else value
        return {key: value for key, value in merged.items() if value}


async def _find_errors(caller: Caller, agent: str, edit: _Edit) -> None:
    """Try each field by itself, after the places, which a distance needs."""
    good_places: list[str] = []
    for name in sorted(edit.wishes, key=lambda name: not name.startswith("place")):
        with edit.errors.of(name):
            await browsing.search(caller, agent, **edit.change([*good_places, name]))
            good_places += [name] if name.startswith("place") else []
    edit.errors.raise_any()


def _notes(edit: _Edit, after: SearchSummary) -> dict[str, str]:
    counted = {one.criterion.casefold(): one for one in after.criteria}
    notes = {}
    for name, own in edit.criteria.items():
        found = [counted[key] for one in own if (key := str(one).casefold()) in counted]
        notes[name] = "; ".join(count(one.homes, "home") for one in found)
    return notes | {WHOLE_FORM: " ".join([after.tally, *after.warnings[:2]])}


def criteria_form(reader: Caller, agent: str, search: SearchSummary, person: str | None) -> Form:
    async def preview(answers: Answers) -> Mapping[str, str]:
        edit = _Edit(search, answers)
        try:
            edit.errors.raise_any()
            return _notes(edit, await browsing.search(reader, agent, **edit.change()))
        except BadInput:  # as it is while half typed
            return dict.fromkeys(edit.errors.by_field, "…") | {WHOLE_FORM: "…"}

    async def submit(caller: Caller, answers: Answers) -> str:
        edit = _Edit(search, answers)
        await _find_errors(caller, agent, edit)
        if not (change := edit.change()):
            return "Nothing was changed."
        done = await actions.set_limits(caller, agent, by=person, **change)
        matching = f"{count(done.homes, 'home meets', 'homes meet')} every must."
        return " ".join([done.limits, matching, *done.warnings])

    return Form("Your search", (), _fields(search), submit, verb="save", preview=preview)
