"""Reading a reply's body off the wire, up to a limit."""

import zlib

import httpx

from connectors.errors import SourceFailed
from connectors.hosts import host_of


async def whole(streamed: httpx.Response, max_bytes: int) -> httpx.Response:
    """Read a streamed response to its end, unpack it, and close it."""
    try:
        body = await _read(streamed, max_bytes)
    finally:
        await streamed.aclose()
    if body and streamed.headers.get("content-encoding", "").lower() == "gzip":
        body = _inflate(streamed, body, max_bytes)
    headers = [pair for pair in streamed.headers.raw if pair[0].lower() != b"content-encoding"]
    response = httpx.Response(
        streamed.status_code, headers=headers, content=body, request=streamed.request
    )
    response.next_request = streamed.next_request
    return response


async def _read(streamed: httpx.Response, max_bytes: int) -> bytes:
    body = bytearray()
    async for chunk in streamed.aiter_raw():
        body += chunk
        if len(body) > max_bytes:
            raise _too_large(streamed, max_bytes)
    return bytes(body)


def _inflate(streamed: httpx.Response, body: bytes, max_bytes: int) -> bytes:
    # httpx inflates without a limit, and a few kilobytes of gzip can stand for gigabytes.
    inflater = zlib.decompressobj(zlib.MAX_WBITS | 16)
    try:
        inflated = inflater.decompress(body, max_bytes + 1)
    except zlib.error as error:
        raise httpx.DecodingError("corrupt gzip") from error
    if len(inflated) > max_bytes:
        raise _too_large(streamed, max_bytes)
    if not inflater.eof:
        raise httpx.DecodingError("truncated gzip")
    return inflated


def _too_large(streamed: httpx.Response, max_bytes: int) -> SourceFailed:
    host = host_of(streamed.url)
    return SourceFailed(
        f"The reply from {host} is over {max_bytes // 2**20} MB. Raise `max_reply_mb`."
    )
