"""Headless Chromium, for a page that is empty until its scripts run."""

import asyncio
import base64
import contextlib
import json
import os
import shutil
import signal
import subprocess
import sys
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
_INHERITED = ("PATH", "HOME", "LANG", "TMPDIR", "SYSTEMROOT", "TEMP", "LOCALAPPDATA")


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
    """Give a page's HTML once its scripts have run. The browser reaches only the `own` hosts."""
    found = shutil.which(program)
    if not found:
        raise SourceFailed(
            f"Chromium was not found at {program!r}. Install it, or correct the `chromium` setting."
        )
    allowed = [httpx.URL(address) for address in own]
    flags = [*_FLAGS, f"--user-agent={agent}", *_network_flags(allowed, proxy)]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("--no-sandbox")  # Chromium refuses to start as root without it
    host = host_of(url)
    with tempfile.TemporaryDirectory("-homezero-chromium", ignore_cleanup_errors=True) as profile:
        process = await asyncio.create_subprocess_exec(
            found,
            *flags,
            f"--user-data-dir={profile}",
            url,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={name: os.environ[name] for name in _INHERITED if name in os.environ},
            start_new_session=True,
        )
        try:
            page = await asyncio.wait_for(_output(process, host, max_bytes), timeout_seconds)
        except TimeoutError:
            raise SourceFailed(
                f"Chromium did not finish {host} in {timeout_seconds:g} seconds."
            ) from None
        finally:
            if process.returncode is None:
                kill_with_children(process.pid)
                await process.communicate()
    if process.returncode or not page.strip():
        raise SourceFailed(f"Chromium could not render {host} (exit status {process.returncode}).")
    return page.decode(errors="replace")


async def _output(process: asyncio.subprocess.Process, host: str, max_bytes: int) -> bytearray:
    assert process.stdout
    page = bytearray()
    while chunk := await process.stdout.read(65536):
        page += chunk
        if len(page) > max_bytes:
            raise SourceFailed(f"The page from {host} is too large. Raise `max_reply_mb`.")
    await process.wait()
    return page


def kill_with_children(pid: int) -> None:
    """End a browser and the processes that it started, which would keep its output open."""
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(pid)], capture_output=True)
    else:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(pid, signal.SIGKILL)


def _network_flags(allowed: Sequence[httpx.URL], proxy: str) -> list[str]:
    """Give flags under which only these hosts resolve, or only a proxy that is used for them."""
    if not proxy:
        return ["--no-proxy-server", _resolving_only(allowed)]
    via = httpx.URL(proxy)
    if via.userinfo:
        raise SourceFailed(
            "Chromium cannot sign in to a proxy. Use one without a password, or unset `chromium`."
        )
    kind = "HTTPS" if via.scheme == "https" else "PROXY"
    hosts = json.dumps([url.host for url in allowed])
    route = f"{hosts}.includes(host) ? '{kind} {_endpoint(via)}' : 'DIRECT'"
    script = f"function FindProxyForURL(url, host) {{ return {route}; }}"
    encoded = base64.b64encode(script.encode()).decode()
    return [
        f"--proxy-pac-url=data:application/x-ns-proxy-autoconfig;base64,{encoded}",
        _resolving_only([via]),
    ]


def _resolving_only(urls: Sequence[httpx.URL]) -> str:
    rules = [f"MAP {_endpoint(url)} {_endpoint(url)}" for url in urls]
    return "--host-resolver-rules=" + ", ".join([*rules, "MAP * ~NOTFOUND"])


def _endpoint(url: httpx.URL) -> str:
    if url.port:
        return host_of(url)
    port = 443 if url.scheme == "https" else 80
    return f"{host_of(url)}:{port}"
