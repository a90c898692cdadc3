"""Finding a gap that is told the wrong way around: "3% below its comps", for 3% above them."""

import re
from collections.abc import Sequence

from agents.runtime.gate import attribution
from agents.runtime.gate.attribution import Remark
from agents.runtime.gate.figures import Figure

_GAP = (
    r" (?:(?P<up>over|above|more than|higher than)|under|below|less than|lower than)"
    r" (?:what )?(?:your |the |its )?(?:\$[\d,]+ )?(?:that its )?"
    r"(?:(?P<budget>budget|limit|ceiling)|comps|estimated?)\b(?!'| range)"
)
_SUPPOSING = re.compile(r"\b(?:if|would|could|now|lowered|raised|offer\w*)\b|'d\b", re.I)


def is_reversed(claimed: Figure, remark: Remark | None, evidence: Sequence[str]) -> bool:
    """Say whether a home is put on one side of the budget or its comps, and is on the other."""
    said = re.match(_GAP, claimed.after)
    if not (said and remark) or len(remark.homes) > 1 or _SUPPOSING.search(remark.text):
        return False
    sides = {
        bool(shown["up"])
        for piece in evidence
        if attribution.home_of(piece) in remark.homes
        for shown in re.finditer(rf"[\d%]{_GAP}", piece)
        if bool(shown["budget"]) == bool(said["budget"])
    }
    return sides == {not said["up"]}
