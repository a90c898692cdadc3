"""Keeping homes still on screen while a household works down them."""

from collections.abc import Sequence
from typing import TypeVar

from agents.advisor.results import HomeDetails
from agents.board.entry import Entry

AnyHome = TypeVar("AnyHome", Entry, HomeDetails)


class FirstSeenOrder:
    """A thumb or a stage ranks the homes anew. The new order waits until the view is next opened."""

    def __init__(self) -> None:
        self._places: dict[str, int] = {}

    def __call__(self, homes: Sequence[AnyHome]) -> list[AnyHome]:
        for home in homes:
            self._places.setdefault(home.listing, len(self._places))
        return sorted(homes, key=lambda home: self._places[home.listing])
