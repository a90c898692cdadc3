"""Reading a form's fields as a criterion, with refusals that need no knowledge of its syntax."""

from collections.abc import Sequence
from typing import get_args

from agents.board import criteria, fields
from agents.errors import BadInput
from connectors.records import HomeType

HOME_TYPES = get_args(HomeType)
MAX_WORDS_CHARS = 100


def criterion(name: str, op: str, typed: Sequence[str]) -> str:
    """Spell a criterion as the actions take it."""
    field = fields.field(name)
    values = [value.strip() for value in typed if value.strip()]
    if not values:
        raise BadInput(
            f"{field.label}: {'choose at least one' if field.unit == 'names' else 'fill this in'}."
        )
    try:
        if field.unit == "names":
            return str(criteria.of_names(field.name, op, values))
        if field.unit == "text":
            return field.name + op + _words(values[0])
        return f"{field.name}{op}{criteria.read_number(field, values[0])}"
    except BadInput as error:
        reason = str(error).replace(f"{field.name} goes", "It goes")
        raise BadInput(f"{field.label}: {reason}") from None


def _words(text: str) -> str:
    if len(text) > MAX_WORDS_CHARS or not any(letter.isalnum() for letter in text):
        raise BadInput("Give a few words to look for, such as “fenced yard”.")
    return f'"{text}"'
