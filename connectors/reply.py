"""A service's whole reply, and the strict ways to read it."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar, cast

import httpx
from pydantic import BaseModel, TypeAdapter, ValidationError

from connectors.errors import Blocked, ReplyLost, SourceFailed
from connectors.hosts import host_of

T = TypeVar("T")

# Only the title counts: ordinary pages carry CAPTCHA widgets on their contact forms.
_CHALLENGE_TITLE = re.compile(
    r"<title[^>]*>\s*(human verification|just a moment|attention required"
    r"|are you a (human|robot)|[^<]{0,20}captcha)",
    re.IGNORECASE,
)
_FROM_A_GATEWAY = (502, 504)  # the service behind it may have done what was asked
_REMEDIES = {401: "Check its key.", 404: "Check the source's address."}


class _Error(BaseModel):
    """As RentCast and Socrata write one."""

    error: str | bool
    message: str


@dataclass(frozen=True, slots=True, repr=False)
class Reply:
    response: httpx.Response
    secrets: tuple[str, ...] = ()

    @property
    def status(self) -> int:
        return self.response.status_code

    @property
    def url(self) -> str:
        """Where the reply came from, after redirects. It may hold a key."""
        return str(self.response.url)

    @property
    def host(self) -> str:
        return host_of(self.response.url)

    @property
    def body(self) -> bytes:
        return self.response.content

    @property
    def text(self) -> str:
        return self.response.text

    @property
    def is_html(self) -> bool:
        return "html" in self.response.headers.get("content-type", "")

    @property
    def is_challenge(self) -> bool:
        headers = self.response.headers
        if headers.get("cf-mitigated") == "challenge" or "x-amzn-waf-action" in headers:
            return True
        return self.is_html and is_challenge_page(self.text)

    def read(self, shape: type[T]) -> T:
        """Read the JSON body as `shape`. Anything else is a failure, and never an empty result."""
        try:
            return cast(T, _adapter(cast(Any, shape)).validate_json(self.body))
        except ValidationError as error:
            if said := self._error_message():
                raise SourceFailed(f"{self.host} reported an error ({said}).") from None
            first = error.errors()[0]
            where = ".".join(map(str, first["loc"]))
            why = f"{where}: {first['msg']}" if where else first["msg"]
            # The cause would print the reply, which can echo a key or name an owner.
            raise self.unparsed(self.quote(why)) from None

    def _error_message(self) -> str:
        """Give the message of a body that is an error, whatever its status."""
        try:
            return self.quote(_Error.model_validate_json(self.body).message)
        except ValidationError:
            return ""

    def unparsed(self, why: str) -> SourceFailed:
        """Make the error for a reply that is not what its service should send."""
        return SourceFailed(
            f"The reply from {self.host} did not parse ({why}). Check the source's address."
        )

    def failure(self) -> SourceFailed:
        """Make the error for a reply's status."""
        remedy = _REMEDIES.get(self.status, "Try again later.")
        failure = ReplyLost if self.status in _FROM_A_GATEWAY else SourceFailed
        return failure(f"{self.host} answered {self.status}{self.explanation}. {remedy}")

    def block(self, how: str = "") -> Blocked:
        """Make the error for a 403, or for the other refusal that `how` names."""
        how = how or f"a 403{self.explanation}"
        return Blocked(
            f"{self.host} refused with {how}, and was left alone. "
            "Ask its owner for access, or switch it off."
        )

    @property
    def explanation(self) -> str:
        """What the service said, in parentheses. A web page says nothing worth quoting."""
        said = "" if self.is_html else self.quote(self.text)
        return f" ({said})" if said else ""

    def quote(self, said: str, most: int = 200) -> str:
        """Make the service's words fit for an error: one short printable line, with no key in it."""
        for secret in filter(None, self.secrets):
            in_a_query = str(httpx.QueryParams(k=secret)).removeprefix("k=")
            said = said.replace(secret, "…").replace(in_a_query, "…")
        line = " ".join(said[:2000].split())
        return "".join(filter(str.isprintable, line))[:most]


def is_challenge_page(html: str) -> bool:
    return _CHALLENGE_TITLE.search(html[:20_000]) is not None


@cache
def _adapter(shape: Any) -> TypeAdapter[Any]:
    return TypeAdapter(shape)
