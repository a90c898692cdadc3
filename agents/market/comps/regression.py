"""A ridge regression that outliers cannot bend, and that can forget any of its rows."""

import numpy as np

from agents.market.comps.columns import Floats, Ints, spread

_NOISE = 0.13  # the usual scatter of log prices about a good fit; it sets how much the priors count
_HUBER = 1.5  # residuals, in deviations, past which a row counts for less, and then for nothing
_JUNK = 6.0
_LEAST_DEVIATION = 0.04


class Regression:
    def __init__(self, x: Floats, y: Floats, priors: Floats) -> None:
        self.x = x
        self.weights = np.ones(len(y))
        y = y - np.median(y)
        plain = gram = x.T @ x + np.diag((_NOISE / priors) ** 2)
        for _ in range(2):
            residuals = y - x @ np.linalg.solve(gram, x.T @ (self.weights * y))
            size = np.abs(residuals) / max(spread(residuals), _LEAST_DEVIATION)
            self.weights = np.where(size > _JUNK, 0, _HUBER / np.maximum(size, _HUBER))
            # Few rows lose weight, so taking their share out is cheaper than a new product.
            lighter = np.flatnonzero(self.weights < 1)
            lost = x[lighter] * np.sqrt(1 - self.weights[lighter])[:, None]
            gram = plain - lost.T @ lost
        self._inverse = np.linalg.inv(gram)
        self.coefficients: Floats = self._inverse @ (x.T @ (self.weights * y))
        self._residuals = y - x @ self.coefficients
        self.deviation = max(spread(self._residuals), _LEAST_DEVIATION)

    def without(self, omitted: list[Ints]) -> Floats:
        """For each set of rows, the coefficients of the same fit with those rows left out."""
        rows = np.concatenate(omitted)
        root = np.sqrt(self.weights[rows])
        x = self.x[rows] * root[:, None]
        residuals = self._residuals[rows] * root
        pull = x @ self._inverse
        result = np.tile(self.coefficients, (len(omitted), 1))
        end = 0
        for coefficients, some in zip(result, omitted, strict=True):
            own = slice(end, end + len(some))
            end = end + len(some)
            if len(some):
                coefficients -= (
                    np.linalg.solve(np.eye(len(some)) - pull[own] @ x[own].T, residuals[own])
                    @ pull[own]
                )
        return result
