"""Arithmetic on days that are written as ISO text, which is how the market stores them."""

from datetime import date, timedelta
from functools import lru_cache


@lru_cache(maxsize=16_384)
def shift(day: str, days: int) -> str:
    return (date.fromisoformat(day) + timedelta(days)).isoformat()


@lru_cache(maxsize=16_384)
def apart(first: str, second: str) -> int:
    return abs((date.fromisoformat(first) - date.fromisoformat(second)).days)
