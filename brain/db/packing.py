"""Compressing long text that is stored often, and that SQL never has to read."""

import zlib

PACKED_FROM = 600  # characters; anything shorter would gain little, and stays text


def pack(text: str | None) -> str | bytes | None:
    return zlib.compress(text.encode()) if text and len(text) >= PACKED_FROM else text


def unpack(stored: str | bytes | None) -> str | None:
    return zlib.decompress(stored).decode() if isinstance(stored, bytes) else stored
