import itertools
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import literal
from tests.support.strategies import answers, as_interactions, as_picks, studies
from trustsurvey.analysis.calibration import search
from trustsurvey.analysis.calibration.calibrate import calibrate
from trustsurvey.analysis.calibration.grid import Grid
from trustsurvey.analysis.measures import rank_difference
from trustsurvey.analysis.picks import Picks
from trustsurvey.analysis.ranks import Spans, rank_spans
from trustsurvey.errors import InputError
from trustsurvey.sources.synthetic.population import Population
from trustsurvey.trust.algorithms import Scorer
from trustsurvey.trust.interactions import Interactions

GRIDS = {
    "1:3:0.5": ["1", "1.5", "2", "2.5", "3"],
    "0:2:1": ["0", "1", "2"],
    "0.1:0.45:0.1": ["0.1", "0.2", "0.3", "0.4"],
    "2:20:6": ["2", "8", "14", "20"],
    "3:3:1": ["3"],
}
ALGORITHMS = st.sampled_from(["direct", "normalized"])


@settings(max_examples=120)
@given(st.data(), st.integers(1, 3), st.sampled_from(sorted(GRIDS)), ALGORITHMS)
def test_the_search_finds_the_first_best_point_of_brute_force(data, kinds, grid, algorithm):
    study = data.draw(studies(kinds) | studies(kinds, counts=(0, 0.1, 0.2, 0.3, 1.5)))
    picks = answers(data.draw(st.randoms(use_true_random=False)), study)

    def cost(weights):
        normalize = algorithm == "normalized"
        scores = {ego: literal.direct(study[ego], weights, normalize=normalize) for ego in study}
        return sum(literal.rank_difference(scores[ego], picks[ego]) for ego in study)

    points = [p for p in itertools.product(map(Fraction, GRIDS[grid]), repeat=kinds) if any(p)]
    best = min(points, key=cost)
    interactions = as_interactions(study)
    found = calibrate(interactions, as_picks(interactions, picks), algorithm, grid)
    assert list(found.weights.values()) == list(map(float, best))
    assert found.rank_difference == pytest.approx(float(cost(best)) / len(study))
    assert (found.combinations, found.participants) == (len(points), len(study))


def synthetic(seed, participants, kinds):
    personas = [Population(seed).persona(number) for number in range(participants)]
    sizes = [len(persona.friends) for persona in personas]
    alters = np.concatenate([persona.friends for persona in personas])
    counts = np.vstack([persona.counts for persona in personas])[:, :kinds].astype(float)
    egos = np.repeat(range(participants), sizes)
    starts = np.cumsum([0, *sizes])
    rows = np.concatenate([starts[p.number] + p.ranking("travel") for p in personas])
    positions = np.tile(np.arange(1, 6), participants)
    interactions = Interactions(
        np.arange(alters.max() + 1), egos, alters, tuple("abcdef"[:kinds]), counts
    )
    return interactions, Picks("travel", None, rows, Spans(positions, positions), 0)


@pytest.mark.parametrize("algorithm", ["direct", "normalized"])
@pytest.mark.parametrize(
    ("kinds", "values"), [(2, range(1, 40)), (4, range(1, 7)), (6, range(1, 4))]
)
def test_lifelike_data_gives_brute_forces_result_however_the_work_is_shared(
    algorithm, kinds, values, monkeypatch
):
    interactions, picks = synthetic(seed=kinds, participants=6, kinds=kinds)

    def cost(weights):
        scores = Scorer(interactions, dict(zip(interactions.kinds, weights, strict=True))).scores(
            algorithm
        )
        ranks = rank_spans(scores, interactions.egos).take(picks.rows)
        return rank_difference(ranks, picks.positions, interactions.egos[picks.rows]).mean()

    best = min(itertools.product(values, repeat=kinds), key=cost)
    for threads, budget in [(1, 100_000), (4, 3)]:
        monkeypatch.setattr(search, "BOXES_PER_TASK", budget)
        found = calibrate(interactions, picks, algorithm, f"1:{values[-1]}:1", threads=threads)
        assert tuple(found.weights.values()) == best


def test_progress_accounts_for_every_one_of_the_whole_grids_combinations():
    reports = []
    found = calibrate(*synthetic(1, 4, 6), progress=lambda *report: reports.append(report))
    assert reports == sorted(reports)
    assert reports[-1] == (found.combinations, 39**6)


@pytest.mark.parametrize(
    "text",
    [
        "1:20",
        "a:b:c",
        "1:20:0",
        "5:1:1",
        "-1:1:1",
        "0:0:1",
        "1:nan:1",
        "1:inf:1",
        "1:1e999999:1",
        "1:20:0.000001",
    ],
)
def test_an_unusable_grid_is_refused(text):
    with pytest.raises(InputError, match="The grid"):
        Grid.parse(text)
