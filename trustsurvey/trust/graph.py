"""A graph of stated trust, from whatever form its owner has it in."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy.sparse import coo_array, csr_array, issparse

from trustsurvey.errors import InputError
from trustsurvey.trust.arrays import Bools, Floats, Ints

NOBODY = -1


@dataclass(frozen=True, eq=False)
class TrustGraph:
    """Each edge once, in order of source and target, which are positions in `nodes`.

    A weight above 0 is trust, one below is distrust, and 0 is a rating of no trust.
    """

    nodes: Sequence[Hashable]
    sources: Ints
    targets: Ints
    weights: Floats

    @classmethod
    def of(cls, graph: Any) -> "TrustGraph":
        """Take a SciPy matrix, a data frame, a networkx graph or (source, target, weight) rows.

        A frame has the columns source, target and perhaps weight and time, or else starts with the
        first three. Of repeated edges the latest counts, or else the last. An undirected edge goes
        both ways, and a missing weight is 1. In a matrix, 0 is no edge and repeats are summed.

        >>> TrustGraph.of([("bo", "cy", 1), ("ann", "bo", 3), ("bo", "cy", -2)]).weights.tolist()
        [3.0, -2.0]
        """
        if isinstance(graph, TrustGraph):
            return graph
        if issparse(graph) or isinstance(graph, np.ndarray):
            return _from_matrix(graph)
        if hasattr(graph, "to_directed"):
            rows = graph.to_directed(as_view=True).edges(data="weight", default=1)
            return _from_columns(*columns_of(rows, 3), isolated=graph.nodes)
        if hasattr(graph, "columns"):
            return _from_frame(graph)
        return _from_columns(*columns_of(graph, 3))

    @property
    def size(self) -> int:
        return len(self.nodes)

    @property
    def scale(self) -> float:
        """The weight of full trust: 1, or the largest weight if that is more."""
        return float(abs(self.weights).max(initial=1))

    @property
    def is_signed(self) -> bool:
        return bool((self.weights > 0).any() and (self.weights <= 0).any())

    def positions(self, ids: Iterable[Hashable]) -> Ints:
        """NOBODY for an id that the graph lacks."""
        position_of = self._position_of
        return np.array([position_of.get(node, NOBODY) for node in ids], dtype=np.int64)

    def known_positions(self, ids: Sequence[Hashable]) -> Ints:
        positions = self.positions(ids)
        for place in np.flatnonzero(positions == NOBODY):
            raise InputError(f"{ids[int(place)]!r} is not in the graph.")
        return positions

    def find(self, sources: Ints, targets: Ints) -> Ints:
        """The number of each pair's edge, or NOBODY."""
        wanted = sources * self.size + targets
        places = np.searchsorted(self._keys[:-1], wanted)
        found = (self._keys[places] == wanted) & (sources != NOBODY) & (targets != NOBODY)
        return np.where(found, places, NOBODY)

    def stated(self, sources: Ints, targets: Ints) -> Floats:
        """The weight of each pair's edge, or NaN."""
        return np.append(self.weights, np.nan)[self.find(sources, targets)]

    def only(self, kept: Bools) -> Self:
        """The same nodes, with only these edges."""
        return replace(
            self, sources=self.sources[kept], targets=self.targets[kept], weights=self.weights[kept]
        )

    def without(self, edges: Ints) -> Self:
        kept = np.ones(len(self.weights), dtype=bool)
        kept[edges] = False
        return self.only(kept)

    def without_loops(self) -> Self:
        return self.only(self.sources != self.targets)

    def has_edges(self) -> Bools:
        """Whether each node rates or is rated."""
        return np.bincount(np.append(self.sources, self.targets), minlength=self.size) > 0

    def matrix(self, values: Floats | None = None) -> csr_array:
        """The weights, or else a value for each edge. Zeros stay stored."""
        starts = np.append(0, np.bincount(self.sources, minlength=self.size).cumsum())
        values = self.weights if values is None else values
        return csr_array((values, self.targets, starts), shape=(self.size, self.size), copy=True)

    @cached_property
    def _position_of(self) -> dict[Hashable, int]:
        return {node: position for position, node in enumerate(self.nodes)}

    @cached_property
    def _keys(self) -> Ints:
        """With one more at the end, where a search beyond the last edge lands."""
        return np.append(self.sources * self.size + self.targets, np.iinfo(np.int64).max)


def columns_of(table: Any, count: int) -> list[list[Any]]:
    """The first `count` columns of a data frame or of rows; source and target if it names them."""
    if hasattr(table, "columns"):
        names = list(table.columns)
        if {"source", "target"} <= set(names):
            names = ["source", "target", *(["weight"] if "weight" in names else [])]
        columns = [table[name].to_list() for name in names[:count]]
    else:
        rows = list(table)
        if any(isinstance(row, str) or not hasattr(row, "__len__") for row in rows):
            raise InputError("Give a list of rows, such as [('ann', 'bo'), ('bo', 'cy')].")
        if len({len(row) for row in rows}) > 1:
            raise InputError("The rows differ in length.")
        columns = [list(column) for column in zip(*rows, strict=True)][:count] if rows else [[], []]
    if len(columns) < 2:
        raise InputError("Each row needs a source and a target.")
    return columns + [[1.0] * len(columns[0])] * (count - len(columns))


def _from_matrix(graph: Any) -> TrustGraph:
    if graph.ndim != 2 or graph.shape[0] != graph.shape[1]:
        raise InputError(f"The graph's matrix must be square, not {graph.shape}.")
    matrix = csr_array(graph, dtype=np.float64, copy=True)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    edges = coo_array(matrix)
    ends = edges.row.astype(np.int64), edges.col.astype(np.int64)
    return _checked(TrustGraph(range(matrix.shape[0]), *ends, edges.data))


def _from_frame(frame: Any) -> TrustGraph:
    columns = columns_of(frame, 3)
    if "time" in frame.columns:
        order = np.argsort(frame["time"].to_numpy(), kind="stable").tolist()
        columns = [[column[row] for row in order] for column in columns]
    return _from_columns(*columns)


def _from_columns(*columns: list[Any], isolated: Iterable[Hashable] = ()) -> TrustGraph:
    sources, targets, weights = columns
    # In an order of their own, so that the order of the rows changes no result.
    nodes = sorted({*sources, *targets, *isolated}, key=str)
    if any(node is None or (isinstance(node, float) and np.isnan(node)) for node in nodes):
        raise InputError("An edge has no source or no target.")
    try:
        values = np.array(weights, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"Every weight must be a number: {error}.") from None
    empty = TrustGraph(nodes, np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0))
    keys = empty.positions(sources) * len(nodes) + empty.positions(targets)
    keys, last = np.unique(keys[::-1], return_index=True)
    return _checked(TrustGraph(nodes, *np.divmod(keys, max(len(nodes), 1)), values[::-1][last]))


def _checked(graph: TrustGraph) -> TrustGraph:
    for edge in np.flatnonzero(~np.isfinite(graph.weights))[:1]:
        source, target = graph.nodes[graph.sources[edge]], graph.nodes[graph.targets[edge]]
        raise InputError(f"The weight of the edge from {source!r} to {target!r} is not a number.")
    return graph
