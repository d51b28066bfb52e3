"""Intervals and tests. The participant is always the unit."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from trustsurvey.trust.arrays import Floats

RESAMPLES = 2000
_AT_ONCE = 100


class Comparison(NamedTuple):
    first: str
    second: str
    difference: Floats  # the mean of first - second, and the ends of its interval
    p: float
    adjusted_p: float


def mean_intervals(values: Floats, seed: int) -> Floats:
    """For each row: its mean, and the ends of its 95% percentile bootstrap interval.

    Columns are participants. Every row is resampled alike, so that differences are paired.

    >>> mean_intervals(np.array([[2.0, 2.0, 2.0]]), seed=1).tolist()
    [[2.0, 2.0, 2.0]]
    """
    random, size = np.random.default_rng(seed), values.shape[1]
    means = [
        values @ random.multinomial(size, np.full(size, 1 / size), _AT_ONCE).T / size
        for _ in range(RESAMPLES // _AT_ONCE)
    ]
    return np.column_stack([values.mean(axis=1), *np.quantile(np.hstack(means), [0.025, 0.975], 1)])


def compare_all(values: dict[str, Floats], seed: int) -> list[Comparison]:
    """Wilcoxon's signed-rank test for each pair, with Holm's correction over all the pairs."""
    from scipy.stats import wilcoxon

    pairs = [(later, earlier) for earlier, later in combinations(values, 2)]
    if not pairs:
        return []
    # Rounding keeps equal differences equal.
    differences = np.array([values[first] - values[second] for first, second in pairs]).round(9)
    p, differ = np.ones(len(pairs)), differences.any(axis=1)
    if differ.any():
        tested = wilcoxon(
            differences[differ], correction=True, method="asymptotic", axis=1, keepdims=True
        )
        p[differ] = tested.pvalue[:, 0]
    intervals, adjusted = mean_intervals(differences, seed), holm(p)
    return [
        Comparison(*pair, intervals[at], float(p[at]), float(adjusted[at]))
        for at, pair in enumerate(pairs)
    ]


def holm(p: Floats) -> Floats:
    """
    >>> holm(np.array([0.01, 0.04, 0.03])).round(2).tolist()
    [0.03, 0.06, 0.06]
    """
    order, adjusted = np.argsort(p), np.empty_like(p)
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(adjusted, 1)
