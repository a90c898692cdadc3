"""What the sources have in common: checked options, and keys from the environment."""

import os
from collections.abc import Mapping
from typing import Annotated, Any, Generic, Literal, TypeVar

import httpx
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from connectors.errors import BadSetting, SourceFailed


def _address(text: str) -> str:
    try:
        url = httpx.URL(text)
    except httpx.InvalidURL:
        raise ValueError("it is not an address") from None
    if url.scheme not in ("http", "https") or not url.host:
        raise ValueError("it must start with http:// or https://")
    if url.userinfo:
        raise ValueError("it must not hold a password")
    return text


Address = Annotated[str, AfterValidator(_address)]
Base = Annotated[
    Address, AfterValidator(lambda text: text.rstrip("/"))
]  # an address that paths are added to
Name = Annotated[str, Field(min_length=1)]
Latitude = Annotated[float, Field(ge=-90, le=90)]
Longitude = Annotated[float, Field(ge=-180, le=180)]


class Options(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


OptionsT = TypeVar("OptionsT", bound=Options)


class Connector(Generic[OptionsT]):
    name: str
    tier: Literal[1, 2]
    kind = "facts"
    topics: tuple[str, ...] = ()
    credit: str
    every_days = 1
    shape: type[OptionsT]

    def __init__(self, options: Mapping[str, Any]) -> None:
        try:
            self.options = self.shape.model_validate(dict(options))
        except ValidationError as error:
            # The cause would print the value, which may be a key pasted in by mistake.
            raise BadSetting(
                " ".join(self._complaint(problem) for problem in error.errors())
            ) from None

    def needs(self) -> str | None:
        return None

    def require(self) -> None:
        if missing := self.needs():
            raise SourceFailed(missing)

    def _complaint(self, problem: Mapping[str, Any]) -> str:
        where = problem["loc"]
        key = f"sources.{self.name}" + "".join(
            f"[{at}]" if isinstance(at, int) else f".{at}" for at in where
        )
        if problem["type"] == "extra_forbidden":
            known = (
                f" The options are {', '.join(self.shape.model_fields) or 'none'}."
                if len(where) == 1
                else ""
            )
            return f"{key} is not an option.{known}"
        if problem["type"] == "missing":
            return f"{key} is required."
        return f"{key} is wrong: {problem['msg'].removeprefix('Value error, ')}."


def secret(variable: str) -> str:
    return os.environ.get(variable, "").strip()
