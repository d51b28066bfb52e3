"""Triads of a reader and two authors: are they balanced more often than chance would have it?"""

import numpy as np

from trustsurvey.analysis.graphs.triads import SIGN_PATTERNS, Share, share_beside_shuffles
from trustsurvey.analysis.statistics import RESAMPLES, mean_intervals
from trustsurvey.trust.arrays import Bools, Floats, Ints


def is_balanced(signs: Ints) -> Bools:
    return np.asarray(signs.prod(axis=1) > 0)


def triad_shares(signs: Ints, seed: int) -> dict[str, Share]:
    """`signs` has a row for each triad: her two answers, and the tie between the authors.

    A shuffle deals all answers out anew. The ties stay, since nobody chose them.

    >>> shares = triad_shares(np.array([[1, 1, 1], [1, -1, -1], [1, 1, -1], [-1, -1, 1]]), seed=1)
    >>> shares["balanced"].observed, shares["+--"].observed
    (0.75, 0.5)
    """
    random, negative = np.random.default_rng(seed), (signs < 0).astype(int)
    answers, ties = negative[:, :2].ravel(), negative[:, 2]

    def tally(dealt: Ints) -> Ints:
        return np.bincount(dealt[::2] + dealt[1::2] + ties, minlength=len(SIGN_PATTERNS))

    shuffled = (tally(random.permutation(answers)) for _ in range(RESAMPLES))
    columns = np.array([tally(answers), *shuffled]).T
    counts = dict(zip(SIGN_PATTERNS, columns, strict=True)) | {"balanced": columns[0] + columns[2]}
    return {name: share_beside_shuffles(found, len(signs)) for name, found in counts.items()}


def pooled_share(hits: Bools, participants: Ints, seed: int) -> Floats:
    """The share of hits among all rows, and the ends of its 95% interval over participants.

    Participants have unequal numbers of rows, so this resamples the ratio's linear approximation.
    If all rows are alike, resampling would claim certainty, so the interval is the exact binomial.

    >>> pooled_share(np.array([True, True, True, False]), np.array([7, 7, 7, 9]), 1)[0].item()
    0.75
    >>> pooled_share(np.ones(4, bool), np.arange(4), 1).round(2).tolist()
    [1.0, 0.4, 1.0]
    """
    _, owners = np.unique(participants, return_inverse=True)
    share, rows = hits.mean(), np.bincount(owners)
    if share in (0, 1):
        least = 0.025 ** (1 / len(rows))
        return np.array([1, least, 1] if share else [0, 0, 1 - least], float)
    influence = (np.bincount(owners, hits) - share * rows) / rows.mean()
    return np.asarray(share + mean_intervals(influence[None], seed)[0]).clip(0, 1)
