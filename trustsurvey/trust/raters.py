"""How many other people stand behind an inferred score."""

import numpy as np
from numba import njit
from numpy.typing import ArrayLike

from trustsurvey.defaults import DEFAULT_DEPTH
from trustsurvey.trust.arrays import Ints
from trustsurvey.trust.searches import (
    AnyGraph,
    Searches,
    blank_layout,
    clear_layout,
    lay_out,
    plan_searches,
)


def count_raters(
    graph: AnyGraph, sources: ArrayLike, sinks: ArrayLike, depth: int = DEFAULT_DEPTH
) -> Ints:
    """For each pair, count the others within the source's reach who have an edge to the sink."""
    return _count(plan_searches(graph, sources, sinks, depth))


@njit(cache=True, nogil=True)
def _count(searches: Searches) -> Ints:
    starts, raters, _ = searches.incoming
    counts = np.zeros(len(searches.pairs), np.int64)
    layers, reached = blank_layout(searches)
    for search in range(len(searches.sources)):
        count = lay_out(searches, search, layers, reached)
        for pair in range(searches.starts[search], searches.starts[search + 1]):
            sink = searches.sinks[pair]
            for edge in range(starts[sink], starts[sink + 1]):
                counts[searches.pairs[pair]] += layers[raters[edge]] > 0
        clear_layout(layers, reached, count)
    return counts
