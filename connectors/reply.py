"""A service's whole reply, and the strict ways to read it."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar, cast

import httpx
from pydantic import TypeAdapter, ValidationError

from connectors.errors import SourceFailed
from connectors.hosts import host_of

T = TypeVar("T")

# Only the title counts: ordinary pages carry CAPTCHA widgets on their contact forms.
_CHALLENGE_TITLE = re.compile(
    r"<title[^>]*>\s*(human verification|just a moment|attention required|are you a (human|robot)|[^<]{0,20}captcha)",
    re.IGNORECASE,
)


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
        """The JSON body as `shape`. Anything else is a failure, and never an empty result."""
        try:
            return cast(T, _adapter(cast(Any, shape)).validate_json(self.body))
        except ValidationError as error:
            first = error.errors()[0]
            where = ".".join(map(str, first["loc"]))
            why = f"{where}: {first['msg']}" if where else first["msg"]
            # The cause would print the reply, which can echo a key or name an owner.
            raise self.unparsed(self.quote(why)) from None

    def unparsed(self, why: str) -> SourceFailed:
        return SourceFailed(
            f"The reply from {self.host} did not parse ({why}). Check the source's address."
        )

    def failure(self) -> SourceFailed:
        said = "" if self.is_html else self.quote(self.text)
        remedy = {401: "Check its key.", 404: "Check the source's address."}.get(
            self.status, "Try again later."
        )
        return SourceFailed(
            f"{self.host} answered {self.status}{f' ({said})' if said else ''}. {remedy}"
        )

    def quote(self, said: str) -> str:
        """The service's own words, made fit for an error: one short printable line, with no key in it."""
        for secret in filter(None, self.secrets):
            said = said.replace(secret, "…").replace(
                str(httpx.QueryParams(k=secret)).removeprefix("k="), "…"
            )
        return "".join(filter(str.isprintable, " ".join(said[:2000].split())))[:200]


def is_challenge_page(html: str) -> bool:
    return _CHALLENGE_TITLE.search(html[:20_000]) is not None


@cache
def _adapter(shape: Any) -> TypeAdapter[Any]:
    return TypeAdapter(shape)
