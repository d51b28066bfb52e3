"""Figures from an independent implementation, on public data that is not part of the project."""

import json

import pytest

from tests.support.programs import research_data

# Highschool: rank difference and match. Office: rank difference, match, exact and Kendall.
EXPECTED = {
    "direct": (45.3195, 3.1789, 43.3500, 2.1434, 0.5647, 3.9875),
    "normalized": (44.4098, 3.3281, 43.3500, 2.1434, 0.5647, 3.9875),
    "tidal": (178.8947, 0.7365, 70.9500, 1.0741, 0.1390, 4.7250),
    "mole": (197.5376, 0.5146, 69.0000, 0.9917, 0.1833, 4.6500),
    "eigen": (47.1128, 2.3684, 59.9500, 1.4000, 0.3250, 4.7000),
    "direct+tidal": (88.2744, 1.8195, 47.4375, 1.9151, 0.4844, 4.2125),
    "direct+mole": (97.3195, 1.6383, 45.3375, 1.8292, 0.5083, 3.9875),
    "normalized+eigen": (26.0451, 3.1805, 41.5750, 2.2750, 0.6500, 3.9750),
}
MEASURES = ("rank_difference", "match_count", "exact_count", "kendall_distance")


def files(name):
    return research_data(name) / "interactions.csv", research_data(name) / "rankings.csv"


def test_evaluate_reproduces_the_table(run):
    school = json.loads(run("evaluate", *files("highschool"), "--json").stdout)["friends"]
    office = json.loads(run("evaluate", *files("office"), "--json").stdout)["talk_most"]
    for name, expected in EXPECTED.items():
        found = [school[name][m] for m in MEASURES[:2]] + [office[name][m] for m in MEASURES]
        assert found == pytest.approx(expected, abs=5.1e-5), name


def test_calibrate_finds_the_known_minimum(run):
    result = json.loads(run("calibrate", *files("highschool"), "--json").stdout)
    assert (round(result["rank_difference"], 4), result["combinations"]) == (44.1316, 39**6)
