"""Choosing a few homes that suit everyone, and that are worth a reaction."""

from collections.abc import Sequence

import numpy as np

from agents.advisor.preferences.space import Floats, Homes, Rows
from agents.advisor.preferences.taste import Taste

SHORTLIST = 300
BOLDNESS = 2.0  # standard errors of optimism, at explore=1 with nothing known
PATIENCE = 35  # reactions, after which that is halved
REASON_WORTH = 4  # reactions
ORDINARY = 1.5  # standard deviations
FIRST_IMPRESSION = 5  # reactions
LESSON = 0.25  # the information in one thumb
_PLAIN = ("ask", "acres", "sqft", "beds", "baths", "condition", "hoa")


class _Outlook:
    """What one person may think of each candidate, as the day's homes are chosen."""

    def __init__(self, taste: Taste, homes: Homes, explore: float) -> None:
        known = sum(REASON_WORTH if each.reasons else 1 for each in taste.reactions)
        self._boldness = BOLDNESS * explore / (1 + (known / PATIENCE) ** 2)
        self._design = homes.design(taste.names)
        self._shared = self._design @ taste.fit.covariance
        self._variance = (self._shared * self._design).sum(axis=1)
        self._acceptable = np.log(taste.acceptable(homes) + 1e-9)
        promise = self._design @ taste.fit.mean / np.sqrt(1 + np.pi * self._variance / 8)
        # A shack or a mansion would teach the most, and would make a poor first impression.
        shyness = self._boldness / (1 + (len(taste.reactions) / FIRST_IMPRESSION) ** 2)
        plain = self._design[:, np.isin(taste.names, _PLAIN)]
        self._promise = promise - shyness * np.maximum(np.abs(plain) - ORDINARY, 0).sum(axis=1)

    def worth(self) -> Floats:
        """Give the log of an optimistic chance that each home is liked."""
        hope = self._promise + self._boldness * np.sqrt(np.maximum(self._variance, 0))
        return np.asarray(self._acceptable - np.logaddexp(0, -hope))

    def show(self, row: int) -> None:
        """Note that the verdict on this home will leave less to learn from those like it."""
        overlap = self._shared @ self._design[row]
        lesson = overlap / (overlap[row] + 1 / LESSON)
        self._shared = self._shared - np.outer(lesson, self._shared[row])
        self._variance = self._variance - lesson * overlap


def pick(tastes: Sequence[Taste], allowed: Rows, count: int, explore: float, seed: int) -> Rows:
    """Choose up to `count` of these rows of the market. With no `explore`, take the likeliest."""
    market = tastes[0].lens.market
    rows = np.random.default_rng(seed % 2**64).permutation(np.unique(allowed))
    candidates = market[rows]
    everyone = np.prod([taste.chances(candidates) for taste in tastes], axis=0)
    # The favorites, and as many others by lot, since what is worth trying may be nothing like them.
    size = max(SHORTLIST, count)
    favorites = np.argsort(-everyone, kind="stable")[:size]
    rows = rows[np.union1d(favorites, np.arange(len(rows))[:size])]

    # Each person's share of it, or a couple would be shown twice as many long shots.
    exploring = min(max(explore, 0), 1) / len(tastes)
    outlooks = [_Outlook(taste, market[rows], exploring) for taste in tastes]
    chosen: list[int] = []
    for _ in range(min(count, len(rows))):
        worth = np.sum([outlook.worth() for outlook in outlooks], axis=0)
        worth[chosen] = -np.inf
        chosen.append(int(worth.argmax()))
        for outlook in outlooks:
            outlook.show(chosen[-1])
    return rows[chosen]
