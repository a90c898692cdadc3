"""A text that a model wrote for people, and the checks that code makes on it."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from agents.runtime.gate.acts import Deed
from brain.wiki.text import clip

_WEB_ADDRESS = re.compile(r"\S*(?:://|\bwww\.)\S*")


@dataclass(frozen=True)
class Writing:
    about: str  # what it is or does, in code's words, such as "A claim on the page Water"
    text: str  # the model's own words, which a change to a search does not have
    evidence: tuple[str, ...]  # quoted data: all that it may rest on

    def __str__(self) -> str:
        return f'"{clip(self.text, 80)}"' if self.text else clip(self.about, 120)


def faults(writing: Writing, done: Collection[Deed] = ()) -> list[str]:
    """Say what is wrong with a writing, naming the words. `done` is what its tools really did."""
    # Their patterns take a tenth of a second to compile, which a command with no model is spared.
    from agents.runtime.gate import arithmetic, deeds, fair_housing

    text = writing.text
    found = [
        f"The figure {figure} is not in your evidence, nor simple arithmetic on it, or it belongs "
        "to another home or cost. Check it and which way it runs, name its home, or leave it out."
        for figure in arithmetic.unsupported(text, writing.evidence)
    ]
    found += [
        f'"{phrase}" describes a place by who lives there, which fair housing law forbids. '
        "Say nothing of residents, even to repeat a request."
        for phrase in fair_housing.steering(text)
    ]
    found += [
        f'"{phrase}" claims an act that none of your tools performed. '
        "Say only what you did, and what they can do themselves."
        for phrase in deeds.unperformed(text, done, writing.evidence)
    ]
    found += [f"Leave out the web address {address}." for address in _WEB_ADDRESS.findall(text)]
    return found
