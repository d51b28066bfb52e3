"""The neighbour methods as their papers state them, on dictionaries. Slow, and easy to check."""

import networkx as nx
import numpy as np
from scipy.stats import beta as beta_distribution

GRID = (np.arange(20_000) + 0.5) / 20_000


def correlation(own, theirs, confidence=None):
    shared = sorted(own.keys() & theirs.keys())
    if len(shared) < 2:
        return 0
    c = np.array([(confidence or {}).get(item, 1) for item in shared])
    x, y = np.array([own[item] for item in shared]), np.array([theirs[item] for item in shared])
    x, y = c * (x - np.average(x, weights=c)), y - y.mean()
    return x @ y / np.sqrt((x @ x) * (y @ y)) if min(x @ x, y @ y, x @ y) > 1e-9 else 0


def weighted_mean(ratings, item, weights):
    pairs = [(w, ratings[v][item]) for v, w in weights.items() if w and item in ratings.get(v, {})]
    return sum(w * r for w, r in pairs) / sum(w for w, _ in pairs) if pairs else None


def merge(ratings, trust, user, item, depth=3, alpha=0.5, beta=0.3, middle=3):
    """With a depth of 0 this is `pearson`."""
    distrusted = {v for (u, v), weight in trust.items() if u == user and weight < 0}
    graph = nx.DiGraph([edge for edge, weight in trust.items() if weight > 0])
    graph.add_node(user)
    open_graph = graph.subgraph(set(graph) - distrusted)
    distances = nx.single_source_shortest_path_length(open_graph, user, depth)
    own = {i: rating for i, rating in ratings.get(user, {}).items() if i != item}
    weights = {}
    for v in distances.keys() - {user}:
        mine, theirs = set(graph[user]), set(graph[v])
        weights[v] = (
            alpha * correlation(own, ratings.get(v, {}))
            + beta / distances[v]
            + (1 - alpha - beta) * len(mine & theirs) / len(mine | theirs)
        )
    merged, confidence = dict(own), {}
    for i in {i for v in weights for i in ratings.get(v, {})} - own.keys():
        liked = [ratings[v][i] > middle for v in weights if i in ratings.get(v, {})]
        density = beta_distribution.pdf(GRID, sum(liked) + 1, len(liked) - sum(liked) + 1)
        merged[i], confidence[i] = weighted_mean(ratings, i, weights), abs(density - 1).mean() / 2
    others = ratings.keys() - distrusted - {user}
    similar = {v: correlation(merged, ratings[v], confidence) for v in others}
    return weighted_mean(ratings, item, similar)
