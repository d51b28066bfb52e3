from itertools import product

import numpy as np
import polars as pl
import pytest

from tests.support import literal_ratings
from tests.support.programs import research_data
from trustsurvey.analysis.ratings import learned
from trustsurvey.analysis.ratings.data import Ratings
from trustsurvey.analysis.ratings.evaluation import evaluate
from trustsurvey.analysis.ratings.methods import METHODS, Settings
from trustsurvey.analysis.ratings.recommender import Recommender
from trustsurvey.sources.edges import read_edges
from trustsurvey.sources.ratings import read_ratings

# The example of Guo, Zhang and Thalmann.
EXAMPLE = {
    1: {3: 5},
    2: {1: 5, 3: 4, 5: 3, 8: 2},
    3: {2: 4, 4: 3, 8: 1},
    4: {1: 3, 3: 5, 5: 2},
    5: {2: 4, 3: 4, 5: 3, 8: 3},
    6: {2: 3, 3: 3, 4: 5, 5: 5},
    7: {7: 5, 9: 4},
    8: {3: 4, 5: 2, 8: 1},
    9: {3: 4, 5: 5, 8: 5},
}
EXAMPLE_TRUST = {1: (2, 3), 2: (3, 4), 3: (2, 4), 4: (5,), 5: (4, 6), 6: (3, 4)}


def as_ratings(ratings, trust, scale=None):
    rows = [(u, i, float(r)) for u, rated in ratings.items() for i, r in rated.items()]
    edges = [(*edge, weight) for edge, weight in trust.items()]
    return Ratings.from_tables(
        pl.DataFrame(rows, ["user", "item", "rating"], orient="row"),
        pl.DataFrame(edges, ["source", "target", "weight"], orient="row"),
        scale,
    )


def predicted(ratings, algorithm, pairs, **settings):
    frame = pl.DataFrame(pairs, ["user", "item"], orient="row")
    return Recommender(ratings, algorithm, Settings(**settings)).predict(frame)["rating"].to_list()


def random_case(seed, users=8, items=7):
    random = np.random.default_rng(seed)
    ratings = {
        user: {item: int(random.integers(1, 6)) for item in range(items) if random.random() < 0.6}
        for user in range(users)
    }
    edges = [(u, v) for u, v in product(range(users), repeat=2) if u != v]
    return ratings, {
        edge: int(random.choice([-1, 1, 2, 3])) for edge in edges if random.random() < 2 / users
    }


def test_merge_gives_the_papers_example():
    trust = {(u, v): 1 for u, trusted in EXAMPLE_TRUST.items() for v in trusted}
    found = predicted(as_ratings(EXAMPLE, trust), "merge", [(1, 5)], alpha=0, beta=1)
    assert found == pytest.approx([2.43], abs=0.005)


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize(("algorithm", "depth"), [("pearson", 0), ("merge", 3)])
def test_neighbour_methods_agree_with_the_literal_ones(seed, algorithm, depth):
    ratings, trust = random_case(seed)
    pairs = list(product(range(9), range(8)))
    expected = [literal_ratings.merge(ratings, trust, *pair, depth) for pair in pairs]
    found = predicted(as_ratings(ratings, trust, (1, 5)), algorithm, pairs)
    assert found == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("inference", ["tidal", "mole"])
def test_trust_mean_takes_own_edges_first_and_no_path_through_the_distrusted(inference):
    trust = {"ab": 8, "ac": 1, "bc": 9, "bd": 1, "ax": -5, "bx": 9, "xy": 9, "az": 0, "bz": 9}
    ratings = as_ratings({"c": {1: 0}, "d": {1: 3}} | {one: {1: 5} for one in "xyz"}, trust)
    assert predicted(ratings, "trust-mean", [("a", 1)], inference=inference) == [1.5]
    assert predicted(ratings, "trust-mean", [("a", 1)], inference=inference, depth=1) == [0]
    assert Recommender(ratings).reviewers("a", "1").select("reviewer", "trust").rows() == [
        ("c", 1),
        ("d", 1),
        ("y", None),
        ("z", 0),
        ("x", -5),
    ]


@pytest.mark.parametrize("algorithm", METHODS)
def test_the_ratings_of_the_distrusted_change_nothing(algorithm, monkeypatch):
    monkeypatch.setattr(learned, "DISTRUST_GROUPS", 2)
    ratings, trust = random_case(1, users=40, items=16)
    trust |= {(0, 1): -1, (1, 0): -1, (0, 2): 3, (2, 1): 3}
    raised = ratings | {1: {item: 5 + item for item in ratings[1]}}
    pairs = [(0, item) for item in range(16)]
    before, after = (predicted(as_ratings(r, trust), algorithm, pairs) for r in (ratings, raised))
    assert any(before)
    assert after == pytest.approx(before)


def test_learned_finds_tastes_and_uses_trust():
    """Friends share their opinion of an item, in circles too many for the factors to hold."""
    random = np.random.default_rng(0)
    opinions = random.normal(size=(60, 30))
    ratings = {
        user: {i: opinions[user // 4, i] + i % 2 for i in range(30) if random.random() < 0.5}
        for user in range(240)
    }
    trust = {(u, v): 1 for u, v in product(range(240), repeat=2) if u // 4 == v // 4}
    with_trust, without = (
        evaluate(as_ratings(ratings, edges), "learned", folds=2)["all"] for edges in (trust, {})
    )
    assert with_trust["coverage"] == without["coverage"] == 1
    assert with_trust["rmse"] + 0.1 < without["rmse"] < as_ratings(ratings, {}).values.std()


@pytest.mark.parametrize(
    "ratings", [{1: {1: 3}}, {u: dict.fromkeys(range(20), 3) for u in range(20)}]
)
def test_learned_covers_unknown_ids_even_with_nothing_to_learn(ratings):
    found = predicted(as_ratings(ratings, {}), "learned", [(1, 1), (1, 99), (99, 1), (99, 99)])
    assert found == pytest.approx([3] * 4, abs=0.01)


@pytest.mark.parametrize("algorithm", METHODS[:3])
def test_leaving_one_out_equals_a_fold_for_every_rating(algorithm):
    ratings = as_ratings(*random_case(3), (1, 5))
    one_out = evaluate(ratings, algorithm, folds=None)
    folded = evaluate(ratings, algorithm, folds=len(ratings.values))
    for view in ("all", "far"):
        assert one_out[view]["coverage"] > 0
        assert one_out[view] == pytest.approx(folded[view])


def test_merge_reproduces_its_row_on_filmtrust():
    folder = research_data("filmtrust")
    tables = read_ratings(folder / "ratings.txt"), read_edges(folder / "trust.txt")
    found = evaluate(Ratings.from_tables(*tables), "merge", folds=None)
    row = [found[view][measure] for view in ("all", "cold") for measure in ("mae", "coverage")]
    assert row == pytest.approx([0.708, 0.9506, 0.768, 0.5428], abs=0.003)
