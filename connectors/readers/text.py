"""Bytes as text."""

from bs4 import UnicodeDammit


def decode(data: bytes) -> str:
    """Decode a file by its byte-order mark, or else as UTF-8, or else as Windows-1252."""
    # Latin-1 covers the five bytes that Windows-1252 leaves undefined.
    encodings = ["utf-8", "windows-1252", "latin-1"]
    return UnicodeDammit(data, user_encodings=encodings).unicode_markup or ""
