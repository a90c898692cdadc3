"""Making and deleting remote databases: on Turso, or as namespaces of a self-hosted sqld.

Every call can be repeated, so a birth or a removal that was cut short is simply run again.
"""

import re
from dataclasses import dataclass, field
from urllib.parse import quote

import httpx

from connectors.errors import SourceFailed

TURSO_API = "https://api.turso.tech"
TIMEOUT_SECONDS = 30
_SQLD_REMEDY = "Use its admin address, and start it with --enable-namespaces."


@dataclass(frozen=True)
class Provisioned:
    url: str
    # A namespace has none of its own: the server's token holds.
    token: str | None = field(default=None, repr=False)


@dataclass(frozen=True)
class _Service:
    name: str
    url: str
    scheme: str
    token: str = field(repr=False)

    async def call(
        self, method: str, path: str, body: dict[str, str] | None = None
    ) -> httpx.Response:
        if not re.fullmatch("[!-~]*", self.token):
            raise SourceFailed(
                f"The token for {self.name} has a space or a stray character in it. Copy it again."
            )
        headers = {"Authorization": f"{self.scheme} {self.token}"} if self.token else {}
        try:
            async with httpx.AsyncClient(timeout=TIMEOUT_SECONDS) as client:
                return await client.request(method, self.url + path, json=body, headers=headers)
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            cause = type(error).__name__
            raise SourceFailed(
                f"{self.name} did not answer ({cause}). Check its address and the network."
            ) from None

    def check(self, response: httpx.Response, doing: str, remedy: str) -> None:
        """Raise an error that says what the service would not do, unless it did it."""
        if response.is_success:
            return
        if response.status_code in (401, 403):
            remedy = "Check its token."
        elif response.status_code == 429 or response.is_server_error:
            remedy = "Try again later."
        text = response.text.replace(self.token, "[token]") if self.token else response.text
        said = f"{response.status_code} {' '.join(text.split())[:200]}".strip()
        raise SourceFailed(f"{self.name} would not {doing} ({said}). {remedy}")


async def create_turso(
    org: str, group: str, name: str, platform_token: str, *, api_url: str = TURSO_API
) -> Provisioned:
    turso = _turso(org, platform_token, api_url)
    path = f"/databases/{_checked(name)}"
    remedy = (
        f"Check that the organization {org} has a group {group}, and room for another database."
    )
    made = await turso.call("POST", "/databases", {"name": name, "group": group})
    if made.status_code == 409:
        made = await turso.call("GET", path)
    turso.check(made, f"create {name}", remedy)
    hostname = _text(made, "database", "Hostname")
    minted = await turso.call("POST", f"{path}/auth/tokens?authorization=full-access")
    turso.check(minted, f"make a token for {name}", "Try again.")
    return Provisioned(f"libsql://{hostname}", _text(minted, "jwt"))


async def delete_turso(
    org: str, name: str, platform_token: str, *, api_url: str = TURSO_API
) -> None:
    turso = _turso(org, platform_token, api_url)
    response = await turso.call("DELETE", f"/databases/{_checked(name)}")
    if response.status_code != 404:
        turso.check(response, f"delete {name}", "Check that it is not protected from deletion.")


async def create_namespace(
    admin_url: str, url_template: str, name: str, admin_token: str | None = None
) -> Provisioned:
    """Make a namespace. Clients reach it at `url_template`, such as `http://{name}.localhost`."""
    if "{name}" not in url_template:
        raise SourceFailed(
            "The sqld URL template has no {name}, so all agents would share one database. Add it."
        )
    sqld = _sqld(admin_url, admin_token)
    response = await sqld.call("POST", f"/{_checked(name)}/create", {})
    if "already exists" not in response.text:
        sqld.check(response, f"create {name}", _SQLD_REMEDY)
    return Provisioned(url_template.replace("{name}", name))


async def delete_namespace(admin_url: str, name: str, admin_token: str | None = None) -> None:
    sqld = _sqld(admin_url, admin_token)
    response = await sqld.call("DELETE", f"/{_checked(name)}")
    # A bare 404 is the wrong port, and the database is still there.
    if "doesn't exist" not in response.text:
        sqld.check(response, f"delete {name}", _SQLD_REMEDY)


def _turso(org: str, token: str, api_url: str) -> _Service:
    url = f"{api_url.rstrip('/')}/v1/organizations/{quote(org, safe='')}"
    return _Service("Turso", url, "Bearer", token.strip())


def _sqld(admin_url: str, token: str | None) -> _Service:
    url = f"{admin_url.rstrip('/')}/v1/namespaces"
    return _Service("sqld's admin API", url, "basic", (token or "").strip())


def _checked(name: str) -> str:
    # It becomes a path segment and the first label of a host name.
    if not re.fullmatch("[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?", name):
        raise SourceFailed(
            f"{name!r} cannot name a database. Use up to 63 lower-case letters, digits and dashes."
        )
    return name


def _text(response: httpx.Response, *keys: str) -> str:
    try:
        value = response.json()
        for key in keys:
            value = value[key]
    except (ValueError, LookupError, TypeError):
        value = None
    if not value or not isinstance(value, str):
        raise SourceFailed(f"Turso's reply has no {keys[-1]}. Check the address of its API.")
    return value
