"""Ordering authors by one reader's trust, which accounts that praise each other cannot buy."""

from collections.abc import Hashable, Sequence

import numpy as np

from trustsurvey.trust.arrays import Floats, Ints
from trustsurvey.trust.eigentrust import EigenTrust
from trustsurvey.trust.graph import NOBODY, TrustGraph

# Higher than EigenTrust's usual 0.15: a walk that enters a closed group must not linger there.
RESTART = 0.5
# With a single rater, an author's place would show what that one person stated.
MIN_RATERS = 2


def order_by_trust(graph: TrustGraph, reader: Hashable, authors: Sequence[Hashable]) -> Ints:
    """Places in `authors`, the most trusted first. Equals keep their order.

    Those whom she trusts herself come first, and those whom she distrusts last. Between them, the
    rest go by inferred trust, which is 0 where too little is known.

    >>> edges = [("me", "a", 1), ("me", "b", 0.5), ("me", "foe", -1), ("x", "y", 1)]
    >>> edges += [(rater, rated, sign) for rater in "ab" for rated, sign in (("c", 1), ("d", -1))]
    >>> authors = ["foe", "d", "y", "c", "b", "a"]
    >>> [authors[place] for place in order_by_trust(TrustGraph.of(edges), "me", authors)]
    ['a', 'b', 'c', 'y', 'd', 'foe']
    """
    (source,), targets = graph.positions([reader]), graph.positions(authors)
    if source == NOBODY:
        return np.arange(len(authors))
    stated = np.nan_to_num(graph.stated(np.full(len(targets), source), targets))
    inferred = np.where(targets == NOBODY, 0, _inferred(graph, source)[targets])
    return np.lexsort((-inferred, -stated))


def _inferred(graph: TrustGraph, source: int) -> Floats:
    """Each rater shares out the reader's personal EigenTrust in her, for and against.

    So distrust goes one step, and what a distrusted person states counts for nothing.
    """
    is_foe = np.zeros(graph.size, bool)
    is_foe[graph.targets[(graph.sources == source) & (graph.weights < 0)]] = True
    graph = graph.only(~is_foe[graph.sources] & (graph.weights != 0)).without_loops()
    trust = EigenTrust(graph, RESTART).personal(np.array([source]))[0]
    heard = graph.only((trust[graph.sources] > 0) & (graph.sources != source))
    totals = np.bincount(heard.sources, abs(heard.weights), graph.size)
    shares = trust[heard.sources] * heard.weights / totals[heard.sources]
    raters = np.bincount(heard.targets, minlength=graph.size)
    return np.where(raters >= MIN_RATERS, np.bincount(heard.targets, shares, graph.size), 0)


def compile_ordering() -> None:
    order_by_trust(TrustGraph.of([(0, 1, 1), (1, 2, 1), (2, 1, 1), (2, 0, 1)]), 0, [2])
