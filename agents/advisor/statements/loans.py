"""Sentences that give the terms of a household's loan: "We have $90k for a down payment"."""

import re
from dataclasses import replace

from agents.advisor.statements import context
from agents.advisor.statements.spelling import respell, sentences
from agents.board.financing import Financing
from connectors.readers.values import amount

_DOLLARS = r"(?P<down>\$?\d{1,3}(?:,\d{3}){1,2}|\$?\d{4,8}|\$?\d{1,4}(?:\.\d+)?k)"
_DOWN = rf"(?:{_DOLLARS}|(?P<share>\d\d?(?:\.\d\d?)?) ?(?:%|percent))"
_PERCENT = r"(?P<rate>(?:[1-9]|1\d)(?:\.\d{1,3})?) ?(?:%|percent)"
_WE_HAVE = r"(?:we|i)(?: have|'ve got|'ve| have got| got)(?: saved)?"
_WE_PUT = (
    r"(?:we|i)(?: can| will|'ll| plan to| want to)? put|(?:we|i)(?: can| will|'ll) do"
    r"|(?:we're|we are|i'm|i am) (?:putting|doing|going to put)"
)
_SAYINGS = (
    rf"{_WE_HAVE} {_DOWN}(?: saved)? (?:for (?:a|the|our|my) down ?payment|to put down|down)",
    rf"(?:{_WE_PUT}) {_DOWN} down",
    rf"(?:{_WE_PUT}) down {_DOWN}",
    rf"(?:(?:our|my|the) )?down ?payment (?:is|will be) {_DOWN}",
    rf"(?:our|my) (?:interest |mortgage )?rate (?:is|will be) {_PERCENT}",
    rf"(?:we|i)(?: are|'re| am|'m| were| was| got)? (?:pre-?approved|locked(?: in)?) at {_PERCENT}",
    rf"(?:we|i)(?: just)? (?:locked(?: in)?(?: a rate of)?|got a rate of) {_PERCENT}",
)


def terms(message: str) -> tuple[Financing, str]:
    """Read the terms that a message plainly gives, and give the words that are left."""
    found = Financing()
    rest = []
    for sentence in sentences(message):
        plain = sentence.lower().replace("’", "'").strip(" .!")
        said = next(filter(None, (re.fullmatch(one, plain) for one in _SAYINGS)), None)
        if not said:
            rest.append(sentence)
        elif dollars := said.groupdict().get("down"):
            found = replace(found, down=round(amount(dollars)), down_percent=None)
        elif share := said.groupdict().get("share"):
            found = replace(found, down=None, down_percent=float(share))
        else:
            found = replace(found, rate=float(said["rate"]))
    others = [respell(sentence) for sentence in rest]
    is_in_doubt = context.is_in_doubt("", others) or any(map(context.takes_back, others))
    if found == Financing() or is_in_doubt:
        return Financing(), message
    return found, " ".join(rest)
