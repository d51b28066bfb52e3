"""docs/graphs.md, word for word and slowly. A graph is {(rater, rated): weight} on seven nodes."""

import itertools

import networkx as nx
import numpy as np
from hypothesis import strategies as st

from tests.support import literal
from trustsurvey.trust import TrustGraph

NODES = 7
PAIRS = list(itertools.permutations(range(NODES), 2))


@st.composite
def signed_graphs(draw, weights=(-1, -0.4, 0, 0.3, 0.5, 0.6, 0.9, 1, 1)):
    random = draw(st.randoms(use_true_random=False))
    edges = [*random.sample(PAIRS, random.randint(6, 24)), (3, 3)]
    return {edge: random.choice(weights) for edge in edges}


def as_networkx(graph):
    made = nx.DiGraph()
    made.add_nodes_from(range(NODES))
    made.add_weighted_edges_from((*edge, weight) for edge, weight in graph.items())
    return made


def as_trust_graph(graph):
    return TrustGraph.of(as_networkx(graph))


def others(graph, source, sink):
    return {(a, b): w for (a, b), w in graph.items() if a != b and (a, b) != (source, sink)}


def on_paths(graph, source, sink):
    """Trust, and any rating of the sink."""
    return {(a, b): w for (a, b), w in others(graph, source, sink).items() if w > 0 or b == sink}


def tidal(graph, source, sink):
    return literal.tidal(on_paths(graph, source, sink), source, sink, NODES - 1)


def eigen(graph, source, sink):
    return literal.eigen(on_paths(graph, source, sink), source, sink, 3)


def mole(graph, source, sink, classic=False):
    graph = others(graph, source, sink)

    def score(node, raters):
        ratings = [(trust[r], graph[r, node]) for r in raters if (r, node) in graph]
        ratings = [(t, x) for t, x in ratings if t is not None and t > 0]
        least = 0.6 if classic else 0.6 * max((t for t, _ in ratings), default=0)
        return literal.weighted_mean([(t, x) for t, x in ratings if literal.at_least(t, least)])

    trust, layer = {source: 1}, {source}
    for _ in range(2):
        following = {b for (a, b), w in graph.items() if a in layer and w > 0} - {*trust, sink}
        trust.update({node: score(node, layer) for node in following})
        layer = following
        if classic and any((rater, sink) in graph for rater in layer):
            return score(sink, layer)
    return score(sink, set(trust) - {source})


def binary(graph, source, sink):
    graph = others(graph, source, sink)
    asks = nx.DiGraph(
        (a, b) for (a, b), w in graph.items() if w > 0 and b != sink and (a, sink) not in graph
    )
    asks.add_node(source)
    layers = nx.single_source_shortest_path_length(asks, source)

    def answer(node):
        if (node, sink) in graph:
            return int(graph[node, sink] > 0)
        answers = [answer(asked) for asked in asks[node] if layers[asked] == layers[node] + 1]
        answers = [each for each in answers if each is not None]
        return int(np.mean(answers) >= 0.5) if answers else None

    return answer(source)


def eigentrust(graph, source, sink, pretrusted=None):
    trust = as_networkx({edge: w for edge, w in graph.items() if w > 0 and edge != (source, sink)})
    start = dict.fromkeys(pretrusted or [source], 1)
    return nx.pagerank(trust, personalization=start, nstart=start, tol=1e-13, max_iter=999)[sink]


def guha(graph, source, sink, model):
    signed = nx.to_numpy_array(as_networkx(others(graph, source, sink)))
    b = signed if model == "propagated" else signed.clip(0)
    c = 0.4 * b + 0.4 * b.T @ b + 0.1 * b.T + 0.1 * b @ b.T
    last = signed if model == "one-step" else np.eye(NODES)
    return sum(0.5**k * np.linalg.matrix_power(c, k) @ last for k in (1, 2, 3))[source, sink]


def triads(graph):
    """Each triad's number of negative edges, and whether it follows status."""
    for nodes in itertools.combinations(range(NODES), 3):
        sides = [
            [edge for edge in ((a, b), (b, a)) if graph.get(edge)]
            for a, b in itertools.combinations(nodes, 2)
        ]
        for edges in itertools.product(*sides):
            by_status = nx.DiGraph(edge if graph[edge] > 0 else edge[::-1] for edge in edges)
            yield sum(graph[edge] < 0 for edge in edges), nx.is_directed_acyclic_graph(by_status)


def two_camps(size=60, edges=900, seed=0):
    """Rows of edges that trust within a camp and distrust across, more or less strongly."""
    random = np.random.default_rng(seed)
    pairs = {(a, b) for a, b in random.integers(size, size=(edges, 2)).tolist() if a != b}
    return [(a, b, (1 if a % 2 == b % 2 else -1) * (1 + b % 8)) for a, b in sorted(pairs)]
