import json

import pytest

from tests.support.command import rows_of
from tests.support.literal_graphs import two_camps

GOLBECK = "1 2 9\n1 3 8\n1 4 10\n2 5 9\n3 5 10\n3 6 10\n4 5 8\n4 6 9\n5 7 8\n6 7 6\n"


@pytest.fixture
def camps(write):
    return write("".join(f"{a},{b},{weight}\n" for a, b, weight in two_camps()), "camps.csv")


def test_infer_answers_each_pair_in_order_and_says_what_it_could_not(run, write, home):
    edges, pairs = write("1 2 1\n" + GOLBECK), write("7 1\n1 7\n1 =ann\n", "pairs.txt")
    result = run("infer", edges, pairs, "--algorithm", "tidal")
    assert [list(row.values()) for row in rows_of(result.stdout)] == [
        ["7", "1", ""],
        ["1", "7", repr(132 / 19)],
        ["1", "'=ann", ""],
    ]
    for message in "repeat an edge: 1. The last", "such as '=ann'", "no score: 2 of 3":
        assert message in result.stderr
    assert not home.exists()


def test_explain_shows_the_paths(run, write):
    arguments = "explain", write(GOLBECK), 1, 7, "--algorithm", "tidal"
    assert "1 > 2 > 5" in run(*arguments).stdout
    raters = json.loads(run(*arguments, "--json").stdout)["raters"]
    assert [(rater["path"], rater["contribution"] * 19) for rater in raters] == [
        (["1", "2", "5"], pytest.approx(72)),
        (["1", "4", "6"], pytest.approx(60)),
    ]


def test_evaluate_graph_breaks_its_measures_down_and_draws_them(run, camps, tmp_path):
    arguments = "evaluate-graph", camps, "--algorithm", "tidal", "--algorithm", "eigentrust"
    result = json.loads(run(*arguments, "--json", "--plot", tmp_path / "plot.svg").stdout)
    tidal = result["algorithms"]["tidal"]
    assert tidal["overall"]["auc"] == 1
    assert sum(group["edges"] for group in tidal["by_path_length"].values()) == result["scored"]
    assert tidal["by_removed"]["75%"]["coverage"] < tidal["by_removed"]["0%"]["coverage"]
    assert "eigentrust" in (tmp_path / "plot.svg").read_text()
    assert "by shared triangles" in run(*arguments).stdout


def test_describe_graph_takes_signed_and_rated_graphs(run, camps, write):
    described = json.loads(run("describe-graph", camps, "--json").stdout)
    assert described["triads"]["shares"]["balance"]["observed"] == 1
    assert "balance" in run("describe-graph", camps).stdout
    assert "no distrust" in run("describe-graph", write(GOLBECK)).stdout


def test_simulate_binary_covers_the_grid(run, tmp_path):
    result = run("simulate-binary", "--nodes", 30, "--graphs", 1, "--plot", tmp_path / "plot.png")
    assert len(rows_of(result.stdout)) == 400
    assert (tmp_path / "plot.png").stat().st_size


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("explain", 1, 9, "--algorithm", "mole"), "'9' is not in the graph"),
        (("explain", 1, 7, "--algorithm", "mole", "--restart", 0.2), "no option 'restart'"),
        (("evaluate-graph", "--algorithm", "dubois"), "both trust and distrust"),
        (("evaluate-graph", "--remove", "half"), "'half' is not a valid"),
        (("evaluate-graph", "--plot", "plot.bmp"), ".svg, .pdf, .png"),
    ],
)
def test_bad_arguments_are_refused(run, write, arguments, cause):
    assert cause in run(arguments[0], write(GOLBECK), *arguments[1:], code=2).stderr
