"""The guard: four rules over what a draft changed. Each refusal says how to put it right.

1. Nothing cited is lost.  2. A new claim cites evidence.  3. Yearnings move slowly.
4. A step keeps to its paths.
"""

from agents.runtime.guard.drafts import Refused, check

__all__ = ["Refused", "check"]
