"""MoleTrust (Massa and Avesani), with a threshold relative to the most trusted rater."""

import numpy as np
from numba import njit
from numpy.typing import ArrayLike

from trustsurvey.defaults import DEFAULT_DEPTH
from trustsurvey.trust.arrays import TOLERANCE, Floats, Ints
from trustsurvey.trust.searches import (
    Edges,
    Graph,
    Searches,
    blank_layout,
    clear_layout,
    lay_out,
    plan_searches,
)

RATER_THRESHOLD = 0.6


def mole(graph: Graph, sources: ArrayLike, sinks: ArrayLike, depth: int = DEFAULT_DEPTH) -> Floats:
    """Score each pair by spreading trust outwards, leaving out the pair's own edge.

    The source has trust 1. A node's trust is the mean of the edges into it from the layer before,
    weighted by the raters' trust, over raters with at least 60% of the most trusted one's. The sink
    is scored likewise from its raters in all layers but the source's. NaN where there is none.

    >>> from scipy.sparse import coo_array
    >>> raters, rated = [0, 0, 0, 1, 2, 3], [1, 2, 3, 4, 4, 4]
    >>> graph = coo_array(([0.8, 1, 0.1, 0.6, 0.9, 1], (raters, rated)), shape=(5, 5))
    >>> mole(graph, [0], [4]).round(4).tolist()
    [0.7667]
    """
    return _score(plan_searches(graph, sources, sinks, depth))


@njit(cache=True, nogil=True)
def _score(searches: Searches) -> Floats:
    scores = np.full(len(searches.pairs), np.nan)
    layers, reached = blank_layout(searches)
    trust = np.ones(len(layers))
    incoming = searches.incoming
    for search in range(len(searches.sources)):
        count = lay_out(searches, search, layers, reached)
        trust[reached[0]] = 1.0
        for node in reached[1:count]:
            before = layers[node] - 1
            trust[node] = _mean_rating(incoming, node, layers, trust, before, before)
        for pair in range(searches.starts[search], searches.starts[search + 1]):
            sink = searches.sinks[pair]
            scores[searches.pairs[pair]] = _mean_rating(
                incoming, sink, layers, trust, 1, searches.depth - 1
            )
        clear_layout(layers, reached, count)
    return scores


@njit(cache=True, nogil=True, inline="always")
def _mean_rating(
    incoming: Edges, node: int, layers: Ints, trust: Floats, first_layer: int, last_layer: int
) -> float:
    starts, raters, ratings = incoming
    highest = 0.0
    for edge in range(starts[node], starts[node + 1]):
        if first_layer <= layers[raters[edge]] <= last_layer:
            highest = max(highest, trust[raters[edge]])
    threshold = RATER_THRESHOLD * highest * (1 - TOLERANCE)
    weighted, total = 0.0, 0.0
    for edge in range(starts[node], starts[node + 1]):
        rater = raters[edge]
        if first_layer <= layers[rater] <= last_layer and trust[rater] >= threshold:
            weighted += trust[rater] * ratings[edge]
            total += trust[rater]
    return weighted / total if total > 0 else np.nan
