"""A criterion, `FIELD OP VALUE`: reading one, checking a home against it, and saying it."""

import operator
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, get_args

from agents.board import fields
from agents.board.entry import Entry
from agents.board.fields import Field, Viewpoint, capitalized
from agents.board.phrases import money, noun
from agents.errors import BadInput
from brain.wiki.text import clip, one_line
from connectors.readers import values, words
from connectors.records import HomeType

MAX_CHARS = 1000
EXAMPLES = "hoa<=100, type!=condo, area=Lake View,Uptown, miles:work<=5 or text~fenced yard"
_SHAPE = re.compile(r"([^<>=!~]+)(<=|>=|!=|!~|==|<|>|=|~)([^<>=!~].*)")
_NUMBER = re.compile(r"(?:[0-9]{1,3}(?:,[0-9]{3})+|[0-9]+)(?:\.[0-9]+)?|\.[0-9]+")
_COMPARE: dict[str, Callable[[Any, Any], bool]] = {
    "<=": operator.le,
    "<": operator.lt,
    ">=": operator.ge,
    ">": operator.gt,
    "=": operator.eq,
    "!=": operator.ne,
}
_OPS = {"names": ("=", "!="), "text": ("~", "!~")}
_BOUNDS = {
    "<=": "at most {}",
    "<": "less than {}",
    ">=": "at least {}",
    ">": "more than {}",
    "=": "exactly {}",
    "!=": "anything but {}",
}
_YEAR_BOUNDS = {
    "<=": "in {} or earlier",
    "<": "before {}",
    ">=": "in {} or later",
    ">": "after {}",
    "=": "in {}",
    "!=": "in any year but {}",
}
_PLURALS = {"land": "land", "other": "other kinds of property"}
_TYPE_NAMES = {
    "single_family": "house",
    "single_family_home": "house",
    "townhome": "townhouse",
    "condominium": "condo",
    "multifamily": "multi_family",
    "lot": "land",
    "mobile": "manufactured",
}


@dataclass(frozen=True, slots=True)
class Criterion:
    field: str
    op: str
    value: bool | int | float | str | tuple[str, ...]  # names for `type` and `area`
    must: bool = True  # otherwise it is a preference

    def __post_init__(self) -> None:
        if isinstance(self.value, list):  # as JSON gives it back
            object.__setattr__(self, "value", tuple(self.value))

    def __str__(self) -> str:
        """Write it as `parse` reads it."""
        value = self.value
        if isinstance(value, tuple):
            value = ",".join(value)
        elif isinstance(value, bool):
            value = "yes" if value else "no"
        return f"{self.field}{self.op}{value}"

    @property
    def is_strict(self) -> bool:
        """Whether a home that does not state the field fails. "No condos" needs a known condo."""
        return fields.field(self.field).strict and self.op != "!="

    @property
    def names(self) -> tuple[str, ...]:
        return self.value if isinstance(self.value, tuple) else ()


def parse(text: str, *, must: bool = True) -> Criterion:
    """Read `FIELD OP VALUE`. What cannot be read is refused with the fields and an example."""
    if len(text) > MAX_CHARS:
        raise BadInput(f"A criterion has {MAX_CHARS:,} characters at most, not {len(text):,}.")
    typed = one_line(text).replace("≤", "<=").replace("≥", ">=").replace("≠", "!=")
    try:
        shape = _SHAPE.fullmatch(typed)
        if not shape:
            raise BadInput("It needs a field, then one of <= >= < > = != ~ !~, then a value.")
        op = shape[2].replace("==", "=")
        return _read(fields.field(shape[1]), op, shape[3].strip(), must)
    except BadInput as error:
        listed = "" if fields.NAMES in str(error) else f" The fields: {fields.NAMES}."
        raise BadInput(
            f"Cannot read the criterion {clip(typed, 80)!r}. {error}{listed} "
            f"For example: {EXAMPLES}."
        ) from None


def _read(field: Field, op: str, text: str, must: bool) -> Criterion:
    allowed = _OPS.get(field.unit, tuple(_COMPARE))
    if op not in allowed:
        raise BadInput(f"{field.name} takes {' or '.join(allowed)}, not {op}.")
    if field.unit == "text":
        if not re.search(r"\w", text):
            raise BadInput("Give some words to look for.")
        return Criterion(field.name, op, text.strip("\"'“”"), must)
    if field.unit == "names":
        return of_names(field.name, op, text.split(","), must=must)
    if field.zero and op in ("=", "!=") and not _NUMBER.search(text):
        return _having(field, _yes(text) == (op == "="), must)
    number = read_number(field, text)
    if field.unit == "yes_no":
        with_it = _COMPARE[op](1, number)
        if with_it == _COMPARE[op](0, number):
            raise BadInput(f"{field.name} is yes or no.")
        return _having(field, with_it, must)
    return Criterion(field.name, op, number, must)


def _yes(text: str) -> bool:
    try:
        return text.lower() != "none" and words.yes_or_no(text)
    except ValueError:
        raise BadInput(f"{clip(text, 40)!r} is not a number, yes or no.") from None


def _having(field: Field, wanted: bool, must: bool) -> Criterion:
    if field.unit == "yes_no":
        return Criterion(field.name, "=", wanted, must)
    return Criterion(field.name, ">" if wanted else "=", 0, must)


def read_number(field: Field, text: str) -> int | float:
    """Read a figure for this field, as a person types it."""
    if field.unit == "dollars":
        try:
            number: float = values.amount(text)
        except ValueError as error:
            raise BadInput(str(error)) from None
    elif _NUMBER.fullmatch(text):
        number = float(text.replace(",", ""))
    else:
        raise BadInput(f"{clip(text, 40)!r} is not a number of 0 or more.")
    if number > field.most:
        raise BadInput(f"{field.name} goes up to {field.most:,}, not {clip(text, 40)}.")
    if field.unit == "year" and number < 1000:
        raise BadInput(f"Write the year in full, like 1990, not {clip(text, 40)}.")
    return int(number) if number == int(number) else number


def of_names(field: str, op: str, names: Iterable[str], *, must: bool = True) -> Criterion:
    """Make a criterion on `type` or `area` from a list of names."""
    tidy = [text for name in names if (text := one_line(name).strip('"“”')[:80])]
    if not tidy:
        raise BadInput(f"Give at least one {field}.")
    if field == "type":
        tidy = [_home_type(name) for name in tidy]
    return Criterion(field, op, tuple(dict.fromkeys(tidy)), must)


def _home_type(name: str) -> str:
    spelled = name.lower().replace("-", "_").replace(" ", "_").removesuffix("s")
    spelled = _TYPE_NAMES.get(spelled, spelled)
    if spelled not in get_args(HomeType):
        types = ", ".join(get_args(HomeType))
        raise BadInput(f"{name!r} is not a type of home. The types: {types}.")
    return spelled


def area_names(home: Entry) -> list[str]:
    """List every name by which `area=` finds this home."""
    names = (home.area, home.city, home.zip, home.zip and f"ZIP {home.zip}")
    return [name for name in names if name]


def checker(criterion: Criterion, viewpoint: Viewpoint) -> Callable[[Entry], bool | None]:
    """Make a function that says whether a home meets this, or None where it does not state it."""
    read = fields.field(criterion.field).read
    wanted = criterion.value
    positive = not criterion.op.startswith("!")
    names = {name.casefold() for name in criterion.names}
    by_place: dict[object, bool | None] = {}  # many homes share one

    def in_area(home: Entry) -> bool | None:
        place = (home.area, home.city, home.zip)
        if place not in by_place:
            own = {name.casefold() for name in area_names(home)}
            by_place[place] = bool(own & names) == positive if own else None
        return by_place[place]

    def is_named(home: Entry) -> bool | None:
        value = read(home, viewpoint)
        return None if value is None else (value in names) == positive

    def has_words(home: Entry) -> bool | None:
        value = read(home, viewpoint)
        return None if value is None else mentions(str(value), str(wanted)) == positive

    def compares(home: Entry) -> bool | None:
        value = read(home, viewpoint)
        return None if value is None else compare(value, wanted)

    if isinstance(wanted, tuple):
        return in_area if criterion.field == "area" else is_named
    if isinstance(wanted, str):
        return has_words
    compare = _COMPARE[criterion.op]
    return compares


def check(criterion: Criterion, home: Entry, viewpoint: Viewpoint) -> bool | None:
    """Say whether one home meets this, or None where it does not state the field."""
    return checker(criterion, viewpoint)(home)


def keep(
    homes: Iterable[Entry], criteria: Iterable[Criterion], viewpoint: Viewpoint
) -> list[Entry]:
    """Keep the homes that fail none of these. Few criteria fail a home that does not say."""
    kept = list(homes)
    for criterion in criteria:
        meets = checker(criterion, viewpoint)
        if criterion.is_strict:
            kept = [home for home in kept if meets(home)]
        else:
            kept = [home for home in kept if meets(home) is not False]
    return kept


@lru_cache(maxsize=256)
def _phrase_pattern(phrase: str) -> tuple[str, re.Pattern[str]]:
    parts = re.findall(r"\w+", phrase.lower()) or [phrase]
    body = r"\W+".join(map(re.escape, parts))
    return max(parts, key=len), re.compile(rf"{body}(?:e?s)?\b")


def mentions(description: str, phrase: str) -> bool:
    """Say whether a description has these words in a row. "No pool" does not mention a pool."""
    longest, pattern = _phrase_pattern(phrase)
    text = description.lower()
    if longest not in text:
        return False
    for match in pattern.finditer(text):
        before = text[max(match.start() - 12, 0) : match.start()]
        if not re.search(r"(?:\w|\b(?:no|not|without)(?: an?)?[ -])\Z", before):
            return True
    return False


def describe(criterion: Criterion) -> str:
    """Say a criterion in words, such as "HOA fee of at most $100 a month"."""
    field = fields.field(criterion.field)
    op = criterion.op
    value = criterion.value
    if isinstance(value, str):
        return f"Description {'mentions' if op == '~' else 'does not mention'} “{value}”"
    if isinstance(value, tuple):
        if field.name == "area":
            return f"{'Only' if op == '=' else 'Not'} in {', '.join(value)}"
        types = [_PLURALS.get(name) or f"{noun(name)}s" for name in value]
        return f"{'Only' if op == '=' else 'No'} {' or '.join(types)}"
    if field.unit == "yes_no" or (field.zero and not value and op in ("=", "<=")):
        return field.say(value)
    if field.zero and not value and op == ">":
        return field.zero.replace("No HOA", "Has an HOA").replace("No ", "Has a ")
    if field.name == "ask" and op == "<=" and criterion.must:
        return f"Budget up to {money(value)}"
    bounds = _YEAR_BOUNDS if field.unit == "year" else _BOUNDS
    return capitalized(field.sentence.format(bounds[op].format(field.amount(value))))


def added(standing: Sequence[Criterion], new: Criterion) -> list[Criterion]:
    """Add a criterion to a household's, without what it restates or contradicts."""
    kept = (_what_is_left(old, new) for old in standing)
    return [*(old for old in kept if old), new]


def _what_is_left(old: Criterion, new: Criterion) -> Criterion | None:
    if old.field.casefold() != new.field.casefold():
        return old
    if isinstance(new.value, str):
        return None if str(old.value).casefold() == new.value.casefold() else old
    if replace(old, must=new.must) == new:
        return None
    if old.must != new.must:
        return old
    if isinstance(new.value, tuple):
        if old.op == new.op == "=":
            return None
        named = {name.casefold() for name in new.value}
        rest = tuple(name for name in old.names if name.casefold() not in named)
        return replace(old, value=rest) if rest else None
    assert isinstance(old.value, int | float)
    is_range = {old.op[0], new.op[0]} == {"<", ">"} and _COMPARE[old.op](new.value, old.value)
    return old if is_range else None
