"""Calibration, from counts and picks to weights."""

import time
from dataclasses import dataclass

import numpy as np

from trustsurvey.analysis.calibration.grid import Grid
from trustsurvey.analysis.calibration.planes import build_planes
from trustsurvey.analysis.calibration.search import GridSearch, Progress
from trustsurvey.analysis.measures import rank_difference
from trustsurvey.analysis.picks import Picks
from trustsurvey.analysis.ranks import rank_spans
from trustsurvey.defaults import DEFAULT_GRID
from trustsurvey.errors import InputError
from trustsurvey.trust.algorithms import Scorer
from trustsurvey.trust.direct import shares
from trustsurvey.trust.interactions import Interactions


@dataclass(frozen=True)
class Calibration:
    weights: dict[str, float]
    rank_difference: float
    combinations: int
    participants: int
    search_seconds: float


def calibrate(
    interactions: Interactions,
    picks: Picks,
    algorithm: str = "direct",
    grid: str = DEFAULT_GRID,
    progress: Progress | None = None,
    threads: int | None = None,
) -> Calibration:
    """The grid's weights with the lowest mean rank difference; among equals, the first.

    The search is exact. The rank difference is in-sample, and so no estimate of accuracy.
    """
    if algorithm not in ("direct", "normalized"):
        raise InputError(f"Only direct and normalized can be calibrated, not {algorithm!r}.")
    values = Grid.parse(grid)
    values.check_searchable(len(interactions.kinds))
    egos, counts = interactions.egos, interactions.counts

    started = time.perf_counter()
    planes = build_planes(
        counts if algorithm == "direct" else shares(counts, egos), egos, picks, values
    )
    found = GridSearch(planes, values).run(progress, threads)
    seconds = time.perf_counter() - started

    weights = dict(zip(interactions.kinds, found, strict=True))
    ranks = rank_spans(Scorer(interactions, weights).scores(algorithm), egos)
    pickers = egos[picks.rows]
    return Calibration(
        weights=weights,
        rank_difference=rank_difference(ranks.take(picks.rows), picks.positions, pickers),
        combinations=values.combinations(len(found)),
        participants=len(np.unique(pickers)),
        search_seconds=seconds,
    )
