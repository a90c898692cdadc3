"""Messages that only move one home on the shortlist: "save 42 Oakwood", "we toured Maple"."""

import re

from agents.board import streets
from agents.board.entry import Entry

SAVE = "save"
_HOME = "(?P<home>[^?]{1,100}?)"
_LIST = "(?:the|our|my) (?:short ?)?list"
_WE_JUST = "(?:we|i)(?:'ve| have)?(?: just)?"
_DAY = "(?:mon|tues|wednes|thurs|fri|satur|sun)day"
_LATELY = f"today|yesterday|last night|this (?:morning|afternoon|evening|weekend)|(?:on )?{_DAY}"
_ORDERS = {
    SAVE: (f"(?:save|shortlist) {_HOME}", f"(?:add|put) {_HOME} (?:to|on) {_LIST}"),
    "viewed": (
        f"{_WE_JUST} (?:toured|visited|viewed|went to see) {_HOME}",
        f"mark {_HOME} as viewed",
    ),
    "offered": (
        f"{_WE_JUST} (?:made|put|put in|submitted) an offer (?:on|for) {_HOME}",
        f"{_WE_JUST} offered on {_HOME}",
        f"mark {_HOME} as offered",
    ),
    "out": (
        f"(?:take|remove|drop|cross) {_HOME} (?:off|off of|from) {_LIST}",
        f"(?:rule out|cross off) {_HOME}",
    ),
}


def read(message: str) -> tuple[str, str] | None:
    """Give SAVE or the stage that a message asks for, and the words that should name the home."""
    plain = " ".join(message.lower().replace("’", "'").split())
    for order, patterns in _ORDERS.items():
        for pattern in patterns:
            when = _LATELY if pattern.startswith(_WE_JUST) else "today|now"
            whole = f"(?:(?:ok|please|pls|let'?s),? )*{pattern}(?:,? (?:{when}|please|pls))?[.!]*"
            if said := re.fullmatch(whole, plain):
                return order, said["home"]
    return None


def order_for(message: str, home: Entry) -> str | None:
    """Give SAVE or a stage, if that is all that a message says of this home."""
    said = read(message)
    return said[0] if said and streets.only_names(said[1], home) else None
