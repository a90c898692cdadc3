"""The acts that a writing may report."""

from enum import Enum, auto


class Deed(Enum):
    """What an agent can really do for a household."""

    CHANGED_SEARCH = auto()
    ADDED_CARD = auto()
    REMOVED_CARD = auto()
    CHANGED_SHORTLIST = auto()
