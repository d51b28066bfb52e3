import json
from collections import Counter

import numpy as np
import pytest

from trustsurvey.sources.synthetic.population import RATES, Population


@pytest.fixture(scope="module")
def personas():
    population = Population(seed=11)
    return [population.persona(number) for number in range(215)]


def test_it_has_the_thesis_size_and_rates_with_heavy_tails(personas):
    counts = np.vstack([persona.counts for persona in personas])
    totals = np.sort(counts.sum(axis=1))
    assert len(counts) == pytest.approx(83_864, rel=0.1)
    assert (totals > 0).mean() == pytest.approx(42_403 / 83_864, abs=0.04)
    assert counts.mean(axis=0) == pytest.approx(RATES, rel=0.2)
    assert totals[-len(totals) // 100 :].sum() > 0.25 * totals.sum()


def test_participants_are_each_others_friends_mostly_within_communities(personas):
    ties = {(p.number, friend) for p in personas for friend in p.friends.tolist() if friend < 215}
    assert ties == {(b, a) for a, b in ties}
    assert len(ties) > 3 * 215
    assert np.mean([a % 12 == b % 12 for a, b in ties]) > 0.8


def test_names_have_accents_and_namesakes_whom_handles_tell_apart(personas):
    friends = Population(seed=11).record(max(personas, key=lambda p: len(p.friends))).friends
    assert not all(friend.name.isascii() for friend in friends)
    assert max(Counter(friend.name for friend in friends).values()) > 1
    assert len({friend.hint for friend in friends}) == len(friends)


def test_direct_trust_finds_about_two_of_five_and_the_seed_decides_everything(run, tmp_path):
    for folder, seed in [("a", 5), ("b", 5), ("c", 6)]:
        run("synth", "--participants", 100, "--seed", seed, "--out", tmp_path / folder)
    files = {folder: sorted((tmp_path / folder).iterdir()) for folder in "abc"}
    content = {folder: [file.read_bytes() for file in files[folder]] for folder in files}
    assert content["a"] == content["b"] != content["c"]
    results = json.loads(run("evaluate", *files["a"], "--algorithm", "direct", "--json").stdout)
    assert len(results) == 5
    assert results["best_friends_real_life"]["direct"]["match_count"] == pytest.approx(2.1, abs=0.3)
