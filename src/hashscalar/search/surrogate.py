"""Guesses the scores of untried machines from those tried, to choose which to simulate next."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

Choice = tuple[int, ...]
"""One machine: for each axis, the position of its value."""

_Array = NDArray[np.float64]

_RIDGE = 1e-4
_SMOOTHNESS = 0.05


class Axis(NamedTuple):
    """A searched setting. It is `ordered` if neighbouring values make similar machines."""

    length: int
    ordered: bool


class Surrogate:
    """Kernel ridge regression on the logarithms of the scores."""

    def __init__(self, axes: Sequence[Axis], choices: Sequence[Choice], scores: _Array) -> None:
        self._axes = axes
        self._known = self._features(choices)
        # Costs and times multiply, so logarithms fit better wherever a score keeps its sign.
        self._sign = np.sign(scores[0])
        self._logarithmic = (scores * self._sign > 0).all(axis=0)
        logarithms = np.log(np.where(self._logarithmic, np.abs(scores), 1))
        targets = np.where(self._logarithmic, logarithms, scores)
        self._mean = targets.mean(axis=0)
        # Rounding depends on the number of threads, and the search must not.
        with threadpool_limits(1):
            gram = self._kernel(self._known) + _RIDGE * np.eye(len(choices))
            self._weights = np.linalg.solve(gram, targets - self._mean)

    def predict(self, choices: Sequence[Choice]) -> _Array:
        with threadpool_limits(1):
            targets = self._kernel(self._features(choices)) @ self._weights + self._mean
        scores = self._sign * np.exp(np.where(self._logarithmic, targets, 0))
        return np.asarray(np.where(self._logarithmic, scores, targets))

    def _features(self, choices: Sequence[Choice]) -> _Array:
        """Zeros and ones, so that two machines differ in as many places as they are steps apart."""
        positions = np.array(choices)
        columns = [
            positions[:, [index]] > np.arange(axis.length - 1)
            if axis.ordered
            else (positions[:, [index]] == np.arange(axis.length)) / np.sqrt(2)
            for index, axis in enumerate(self._axes)
        ]
        return np.hstack(columns, dtype=float)

    def _kernel(self, features: _Array) -> _Array:
        lengths, known_lengths = ((part**2).sum(axis=1) for part in (features, self._known))
        steps = lengths[:, None] + known_lengths - 2 * features @ self._known.T
        return np.asarray(np.exp(-_SMOOTHNESS * steps))


def most_promising(predicted: _Array, front: _Array, count: int) -> list[int]:
    """The rows that would push the front furthest, each judged as if the earlier were on it."""
    span = np.ptp(front, axis=0)
    span = np.where(span > 0, span, np.where(front[0] != 0, np.abs(front[0]), 1))
    # Rounded so that the last bits, which differ between processors, do not break ties.
    candidates = np.round(predicted / span, 7)
    gain = np.full(len(candidates), np.inf)
    for member in front / span:
        gain = np.minimum(gain, (member - candidates).max(axis=1))
    picked: list[int] = []
    for _ in range(min(count, len(candidates))):
        picked.append(int(gain.argmax()))
        gain = np.minimum(gain, (candidates[picked[-1]] - candidates).max(axis=1))
        gain[picked[-1]] = -np.inf
    return picked
