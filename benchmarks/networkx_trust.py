"""The algorithms written plainly on networkx, as a peer. Weights are above 0."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import Any

import networkx as nx

from trustsurvey.trust.arrays import TOLERANCE

Node = Hashable
Values = dict[Node, float]
NAN = float("nan")


def next_layer(graph: nx.DiGraph, layer: Iterable[Node], seen: Any, sink: Node) -> list[Any]:
    """The edges from a layer to nodes that are new, and not the sink."""
    return [
        (node, other, edge["weight"])
        for node in layer
        for other, edge in graph.succ[node].items()
        if other not in seen and other != sink
    ]


def ratings_of(graph: nx.DiGraph, sink: Node, raters: Any) -> Values:
    return {rater: edge["weight"] for rater, edge in graph.pred[sink].items() if rater in raters}


def tidal_layers(graph: nx.DiGraph, source: Node, sink: Node, depth: int) -> list[Values]:
    """Each layer's path strengths. The search ends at the first layer that rates the sink."""
    layers, seen = [{source: float("inf")}], {source}
    while layers[-1] and len(layers) < depth:
        strengths: Values = defaultdict(float)
        for node, other, weight in next_layer(graph, layers[-1], seen, sink):
            strengths[other] = max(strengths[other], min(layers[-1][node], weight))
        layers.append(strengths)
        seen.update(strengths)
        if sink in graph and ratings_of(graph, sink, strengths):
            break
    return layers


def tidal_score(graph: nx.DiGraph, layers: list[Values], sink: Node) -> float:
    for nearest in range(1, len(layers)):
        if answers := ratings_of(graph, sink, layers[nearest]):
            break
    else:
        return NAN
    threshold = max(layers[nearest][rater] for rater in answers) * (1 - TOLERANCE)
    for layer in layers[nearest - 1 :: -1]:
        heard = defaultdict(list)
        for node, answer in answers.items():
            for asker, weight in ratings_of(graph, node, layer).items():
                if weight >= threshold:
                    heard[asker].append((weight, answer))
        answers = {asker: weighted_mean(each) for asker, each in heard.items()}
    return next(iter(answers.values()))


def mole_trust(graph: nx.DiGraph, source: Node, sink: Node, depth: int) -> Values:
    trust, layer = {source: 1.0}, [source]
    for _ in range(depth - 1):
        heard = defaultdict(list)
        for node, other, weight in next_layer(graph, layer, trust, sink):
            heard[other].append((trust[node], weight))
        trust |= {node: mean_of_trusted(ratings) for node, ratings in heard.items()}
        layer = list(heard)
    del trust[source]
    return trust


def mole_score(graph: nx.DiGraph, trust: Values, sink: Node) -> float:
    ratings = [(trust[rater], rating) for rater, rating in ratings_of(graph, sink, trust).items()]
    return mean_of_trusted(ratings) if ratings else NAN


def eigen_walks(graph: nx.DiGraph, source: Node, sink: Node, depth: int) -> Values:
    walked: Values = defaultdict(float)
    last = {source: 1.0}
    for _ in range(depth - 1):
        following: Values = defaultdict(float)
        for node, other, weight in next_layer(graph, last, (source,), sink):
            following[other] += last[node] * weight
            walked[other] += last[node] * weight
        last = following
    return walked


def eigen_score(graph: nx.DiGraph, walked: Values, sink: Node) -> float:
    return sum(walked[rater] * rating for rater, rating in ratings_of(graph, sink, walked).items())


def weighted_mean(ratings: list[tuple[float, float]]) -> float:
    return sum(trust * rating for trust, rating in ratings) / sum(trust for trust, _ in ratings)


def mean_of_trusted(ratings: list[tuple[float, float]]) -> float:
    least = 0.6 * max(ratings)[0] * (1 - TOLERANCE)
    return weighted_mean([(trust, rating) for trust, rating in ratings if trust >= least])


# A search from the source that avoids the sink, and the sink's score from that search.
ALGORITHMS: dict[str, tuple[Any, Any]] = {
    "tidal": (tidal_layers, tidal_score),
    "mole": (mole_trust, mole_score),
    "eigen": (eigen_walks, eigen_score),
}


def score_pair(graph: nx.DiGraph, name: str, source: Node, sink: Node, depth: int) -> float:
    search, score = ALGORITHMS[name]
    return float(score(graph, search(graph, source, sink, depth), sink))
