"""A source's options: the types that they share, and checking them."""

import os
from collections.abc import Mapping
from typing import Annotated, Any, TypeVar

import httpx
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from connectors.errors import BadSetting


def _checked_address(text: str) -> str:
    try:
        url = httpx.URL(text)
    except httpx.InvalidURL:
        raise ValueError("it is not an address") from None
    if url.scheme not in ("http", "https") or not url.host:
        raise ValueError("it must start with http:// or https://")
    if url.userinfo:
        raise ValueError("it must not hold a password")
    return text


def _checked_path(text: str) -> str:
    # A daemon and a command may run in different folders, so a relative path means two things.
    path = os.path.expanduser(text)
    if not os.path.isabs(path) or "\0" in path:
        raise ValueError("it must be a whole path, or start with ~")
    return path


Address = Annotated[str, AfterValidator(_checked_address)]
# An address that paths are added to.
BaseAddress = Annotated[Address, AfterValidator(lambda text: text.rstrip("/"))]
WholePath = Annotated[str, AfterValidator(_checked_path)]
Name = Annotated[str, Field(min_length=1)]
Latitude = Annotated[float, Field(ge=-90, le=90)]
Longitude = Annotated[float, Field(ge=-180, le=180)]


class Options(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


OptionsT = TypeVar("OptionsT", bound=Options)


def checked(source: str, options_type: type[OptionsT], given: Mapping[str, Any]) -> OptionsT:
    """Read a source's options, or raise BadSetting naming each that is unknown, missing or wrong."""
    try:
        return options_type.model_validate(dict(given))
    except ValidationError as error:
        complaints = [_complaint(source, options_type, problem) for problem in error.errors()]
        # The cause would print the value, which may be a key pasted in by mistake.
        raise BadSetting(" ".join(complaints)) from None


def _complaint(source: str, options_type: type[Options], problem: Mapping[str, Any]) -> str:
    steps = problem["loc"]
    key = f"sources.{source}"
    for step in steps:
        key += f"[{step}]" if isinstance(step, int) else f".{step}"
    if problem["type"] == "missing":
        return f"{key} is required."
    if problem["type"] != "extra_forbidden":
        return f"{key} is wrong: {problem['msg'].removeprefix('Value error, ')}."
    if len(steps) > 1:
        return f"{key} is not an option."
    return f"{key} is not an option. The options are {', '.join(options_type.model_fields)}."


def secret(variable: str) -> str:
    """Read a key from the environment. A missing one is empty."""
    return os.environ.get(variable, "").strip()
