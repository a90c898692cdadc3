"""Bayesian logistic regression, by Laplace's approximation, for a judge who sometimes slips."""

from dataclasses import dataclass

import numpy as np

from agents.advisor.preferences.space import Floats, Rows

# The share of verdicts taken to be accidents, so that one stray thumb cannot undo a taste.
SLIP = 0.1
STEPS = 25


@dataclass(frozen=True)
class Verdicts:
    design: Floats
    liked: Floats
    weights: Floats

    def __getitem__(self, rows: slice) -> "Verdicts":
        return Verdicts(self.design[rows], self.liked[rows], self.weights[rows])

    def using(self, columns: Rows | list[int]) -> "Verdicts":
        return Verdicts(self.design[:, columns], self.liked, self.weights)


@dataclass(frozen=True)
class Fit:
    mean: Floats
    covariance: Floats
    evidence: float  # the log probability of the verdicts under the prior

    @property
    def spread(self) -> Floats:
        return np.sqrt(np.diag(self.covariance))

    def chances(self, design: Floats) -> Floats:
        """Give each row's chance of being liked, slips aside."""
        variance = ((design @ self.covariance) * design).sum(axis=1)
        return logistic(design @ self.mean / np.sqrt(1 + np.pi * variance / 8))


def regress(verdicts: Verdicts, center: Floats, spread: Floats, start: Floats | None = None) -> Fit:
    """Find the posterior, given an independent normal prior on each column."""
    design = verdicts.design
    liked = verdicts.liked
    weights = verdicts.weights
    precision = spread**-2.0

    def fitness(mean: Floats) -> float:
        chance = SLIP + (1 - 2 * SLIP) * logistic((2 * liked - 1) * (design @ mean))
        return float(weights @ np.log(chance) - precision @ (mean - center) ** 2 / 2)

    mean = center if start is None else start
    best = fitness(mean)
    # Fisher scoring: slips make the true Hessian indefinite, but never the expected one.
    for _ in range(STEPS):
        pure = logistic(design @ mean)
        chance = SLIP + (1 - 2 * SLIP) * pure
        slope = (1 - 2 * SLIP) * pure * (1 - pure)
        gain = weights * slope / (chance * (1 - chance))
        information = (design.T * (gain * slope)) @ design + np.diag(precision)
        step = np.linalg.solve(
            information, design.T @ (gain * (liked - chance)) - precision * (mean - center)
        )
        while (reached := fitness(mean + step)) < best and np.abs(step).max() > 1e-4:
            step /= 2
        mean = mean + step
        gained = reached - best
        best = reached
        if gained < 0.005:
            break
    narrowing = np.linalg.slogdet(information)[1] - np.log(precision).sum()
    return Fit(mean, np.linalg.inv(information).astype(float), best - float(narrowing) / 2)


def logistic(scores: Floats) -> Floats:
    return np.asarray((1 + np.tanh(scores / 2)) / 2)
