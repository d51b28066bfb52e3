"""How far an algorithm's ranks are from a participant's answer.

Each function takes, for every pick, the algorithm's span of ranks, the pick's own span of
positions, and the participant who made it. It returns the mean over participants.
"""

import numpy as np
import polars as pl

from trustsurvey.analysis.ranks import Spans
from trustsurvey.defaults import DEFAULT_CUTOFF
from trustsurvey.trust.arrays import Floats, Ints


def rank_difference(ranks: Spans, positions: Spans, egos: Ints) -> float:
    """Σ distance from the algorithm's rank to the pick's position.

    >>> ranks, positions = np.array([53, 8, 1, 15, 3]), np.arange(1, 6)
    >>> rank_difference(Spans(ranks, ranks), Spans(positions, positions), np.zeros(5, int))
    73.0
    """
    return _per_participant(_distances(ranks, positions).sum(), egos)


def rank_difference_filtered(
    ranks: Spans, positions: Spans, egos: Ints, cutoff: float = DEFAULT_CUTOFF
) -> float:
    """`rank_difference` without the big misses. It flatters an algorithm that misses widely."""
    distances = _distances(ranks, positions)
    return _per_participant(distances[distances <= cutoff].sum(), egos)


def big_misses(ranks: Spans, positions: Spans, egos: Ints, cutoff: float = DEFAULT_CUTOFF) -> float:
    """Picks that are off by more than `cutoff`."""
    return _per_participant((_distances(ranks, positions) > cutoff).sum(), egos)


def kendall_distance(ranks: Spans, positions: Spans, egos: Ints) -> float:
    """Pairs of picks that the algorithm orders the other way; its ties count ½."""
    picks = pl.DataFrame({"ego": egos, "rank": ranks.first, "position": positions.first})
    pairs = picks.join(picks, on="ego", suffix="_later").filter(
        pl.col("position") < pl.col("position_later")
    )
    signs = np.sign((pairs["rank"] - pairs["rank_later"]).to_numpy())
    return _per_participant((signs + 1).sum() / 2, egos)


def match_count(ranks: Spans, positions: Spans, egos: Ints) -> float:
    """Picks among the algorithm's top k, for k picks; under ties, the expected number."""
    top = Spans(np.ones_like(egos), np.bincount(egos)[egos])
    return _per_participant(_chance_within(ranks, top).sum(), egos)


def exact_count(ranks: Spans, positions: Spans, egos: Ints) -> float:
    """Picks ranked at their position; under ties, the expected number."""
    return _per_participant(_chance_within(ranks, positions).sum(), egos)


def all_measures(
    ranks: Spans, positions: Spans, egos: Ints, cutoff: float = DEFAULT_CUTOFF
) -> dict[str, float]:
    return {
        "rank_difference": rank_difference(ranks, positions, egos),
        "rank_difference_filtered": rank_difference_filtered(ranks, positions, egos, cutoff),
        "big_misses": big_misses(ranks, positions, egos, cutoff),
        "kendall_distance": kendall_distance(ranks, positions, egos),
        "match_count": match_count(ranks, positions, egos),
        "exact_count": exact_count(ranks, positions, egos),
    }


def _distances(ranks: Spans, positions: Spans) -> Floats:
    nearest: Floats = np.clip(ranks.middle, positions.first, positions.last)
    return np.abs(ranks.middle - nearest)


def _chance_within(ranks: Spans, target: Spans) -> Floats:
    shared = np.minimum(ranks.last, target.last) - np.maximum(ranks.first, target.first) + 1
    chances: Floats = np.maximum(shared, 0) / (ranks.last - ranks.first + 1)
    return chances


def _per_participant(total: float, egos: Ints) -> float:
    return float(total) / len(np.unique(egos))
