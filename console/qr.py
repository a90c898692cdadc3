"""A link as a QR code that a phone can read off a terminal."""

import io

import segno


def as_text(url: str) -> str:
    """Draw it in half blocks, for light text on a dark background: 45 columns or so, by 23."""
    drawn = io.StringIO()
    segno.make(url, error="l", micro=False).terminal(drawn, border=2, compact=True)
    return drawn.getvalue().rstrip("\n")
