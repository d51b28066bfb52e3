"""What Tidal, Mole and Eigen share: the graph, and its division into searches.

A path may not pass through its sink. A sink with no outgoing edge is on no path anyway, so one
search from a source serves all such sinks. Every other sink gets a search that avoids it.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import njit
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import coo_array, csr_array

from trustsurvey.errors import InputError
from trustsurvey.trust.arrays import Floats, Ints

Graph = coo_array | csr_array

NOBODY = -1
UNREACHED = -1


class Edges(NamedTuple):
    """Node n's edges are at `starts[n]:starts[n + 1]` of `ends` and `weights`."""

    starts: Ints
    ends: Ints
    weights: Floats


class Searches(NamedTuple):
    """Search i leaves `sources[i]`, avoids `avoided[i]` and serves `starts[i]:starts[i + 1]`."""

    onward: Edges  # only the edges that a path can go on from
    incoming: Edges
    depth: int
    sources: Ints
    avoided: Ints
    starts: Ints
    sinks: Ints
    pairs: Ints  # where each of `sinks` stood in the caller's list


def plan_searches(graph: Graph, sources: ArrayLike, sinks: ArrayLike, depth: int) -> Searches:
    """Group source-sink pairs into searches. Loops and edges not above 0 are no edges."""
    if depth < 2:
        raise InputError(f"The depth is {depth}. An inferred score needs a depth of 2 or more.")
    matrix = coo_array(graph)
    size = matrix.shape[0]
    source_nodes, sink_nodes = (np.asarray(nodes, dtype=np.int64) for nodes in (sources, sinks))
    if matrix.shape != (size, size):
        raise InputError(f"The graph's matrix must be square, not {matrix.shape}.")
    if source_nodes.shape != sink_nodes.shape:
        raise InputError("There must be as many sources as sinks.")
    if any(((nodes < 0) | (nodes >= size)).any() for nodes in (source_nodes, sink_nodes)):
        raise InputError(f"Sources and sinks must be nodes of the graph: 0 to {size - 1}.")

    real = (matrix.data > 0) & (matrix.row != matrix.col)
    raters, rated, weights = matrix.row[real], matrix.col[real], matrix.data[real]
    rates_others = np.bincount(raters, minlength=size) > 0
    leads_on = rates_others[rated]

    avoided = np.where(rates_others[sink_nodes], sink_nodes, NOBODY)
    search_keys = source_nodes * (size + 1) + avoided + 1
    pairs = np.argsort(search_keys, kind="stable")
    firsts = np.flatnonzero(np.diff(search_keys[pairs], prepend=-1))
    return Searches(
        onward=_edges(raters[leads_on], rated[leads_on], weights[leads_on], size),
        incoming=_edges(rated, raters, weights, size),
        depth=depth,
        sources=source_nodes[pairs[firsts]],
        avoided=avoided[pairs[firsts]],
        starts=np.append(firsts, len(pairs)),
        sinks=sink_nodes[pairs],
        pairs=pairs,
    )


def _edges(origins: NDArray[Any], ends: NDArray[Any], weights: NDArray[Any], size: int) -> Edges:
    matrix = csr_array((weights.astype(np.float64), (origins, ends)), shape=(size, size))
    return Edges(matrix.indptr.astype(np.int64), matrix.indices.astype(np.int64), matrix.data)


@njit(cache=True, nogil=True)
def blank_layout(searches: Searches) -> tuple[Ints, Ints]:
    """The two arrays that `lay_out` fills."""
    size = len(searches.onward.starts) - 1
    return np.full(size, UNREACHED, np.int64), np.empty(size, np.int64)


@njit(cache=True, nogil=True)
def clear_layout(layers: Ints, reached: Ints, count: int) -> None:
    """Undo `lay_out`, in time that follows the search's size and not the graph's."""
    for position in range(count):
        layers[reached[position]] = UNREACHED


@njit(cache=True, nogil=True)
def lay_out(searches: Searches, search: int, layers: Ints, reached: Ints) -> int:
    """Layer a search's nodes by distance, up to depth - 1, and return how many there are.

    Fills `layers` by node, and `reached` nearest first.
    """
    starts, ends, _ = searches.onward
    reached[0] = searches.sources[search]
    layers[reached[0]] = 0
    count, position = 1, 0
    while position < count and layers[reached[position]] < searches.depth - 1:
        node = reached[position]
        position += 1
        for edge in range(starts[node], starts[node + 1]):
            neighbour = ends[edge]
            if layers[neighbour] == UNREACHED and neighbour != searches.avoided[search]:
                layers[neighbour] = layers[node] + 1
                reached[count] = neighbour
                count += 1
    return count
