"""Headless Chromium, for a page that is empty until its scripts run."""

import asyncio
import base64
import contextlib
import json
import os
import shutil
import signal
import tempfile
from collections.abc import Sequence

import httpx

from connectors.errors import SourceFailed
from connectors.hosts import host_of

_FLAGS = (
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--blink-settings=imagesEnabled=false",
    "--virtual-time-budget=10000",
    "--dump-dom",
)
# The browser runs a stranger's scripts, so it is not handed this process's keys.
_INHERITED = ("PATH", "HOME", "LANG", "TMPDIR", "SYSTEMROOT")


async def render(
    program: str,
    url: str,
    *,
    own: Sequence[str],
    agent: str,
    proxy: str,
    timeout_seconds: float,
    max_bytes: int,
) -> str:
    """The page's HTML once its scripts have run. The browser can reach only the hosts of the `own` addresses."""
    found = shutil.which(program)
    if not found:
        raise SourceFailed(
            f"Chromium was not found at {program!r}. Install it, or correct the `chromium` setting."
        )
    flags = [
        *_FLAGS,
        f"--user-agent={agent}",
        *_fence([httpx.URL(address) for address in own], proxy),
    ]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("--no-sandbox")  # Chromium refuses to start as root without it
    with tempfile.TemporaryDirectory(
        prefix="homezero-chromium-", ignore_cleanup_errors=True
    ) as profile:
        process = await asyncio.create_subprocess_exec(
            found,
            *flags,
            f"--user-data-dir={profile}",
            url,
            stdin=asyncio.subprocess.DEVNULL,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.DEVNULL,
            env={name: os.environ[name] for name in _INHERITED if name in os.environ},
            start_new_session=True,
        )
        assert process.stdout
        page = bytearray()
        try:
            async with asyncio.timeout(timeout_seconds):
                while chunk := await process.stdout.read(65536):
                    page += chunk
                    if len(page) > max_bytes:
                        raise SourceFailed(
                            f"The page from {host_of(url)} is too large. Raise `max_reply_mb`."
                        )
                await process.wait()
        except TimeoutError:
            raise SourceFailed(
                f"Chromium did not finish {host_of(url)} in {timeout_seconds:g} seconds."
            ) from None
        finally:
            if process.returncode is None:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
                await process.communicate()
    if process.returncode or not page.strip():
        raise SourceFailed(
            f"Chromium could not render {host_of(url)} (exit status {process.returncode})."
        )
    return page.decode(errors="replace")


def _fence(own: Sequence[httpx.URL], proxy: str) -> list[str]:
    """Flags under which no name or address resolves but the source's own, or the proxy that leads only to them."""
    if not proxy:
        return ["--no-proxy-server", _resolving(own)]
    via = httpx.URL(proxy)
    if via.userinfo:
        raise SourceFailed(
            "Chromium cannot sign in to a proxy. Use one without a password, or turn `render` off."
        )
    route = f"{'HTTPS' if via.scheme == 'https' else 'PROXY'} {_endpoint(via)}"
    hosts = json.dumps([url.host for url in own])
    script = f"function FindProxyForURL(url, host) {{ return {hosts}.includes(host) ? '{route}' : 'DIRECT'; }}"
    encoded = base64.b64encode(script.encode()).decode()
    return [
        f"--proxy-pac-url=data:application/x-ns-proxy-autoconfig;base64,{encoded}",
        _resolving([via]),
    ]


def _resolving(urls: Sequence[httpx.URL]) -> str:
    rules = [f"MAP {_endpoint(url)} {_endpoint(url)}" for url in urls]
    return "--host-resolver-rules=" + ", ".join([*rules, "MAP * ~NOTFOUND"])


def _endpoint(url: httpx.URL) -> str:
    return host_of(url) if url.port else f"{host_of(url)}:{443 if url.scheme == 'https' else 80}"
