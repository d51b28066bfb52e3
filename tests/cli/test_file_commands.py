import json
import subprocess
import sys

import pytest

from tests.support.command import rows_of
from tests.support.programs import ROOT

INTERACTIONS = "ego,alter,calls,visits\nann,bo,1,0\nann,cy,0,1\nann,di,0,0\nbo,cy,2,1\n"
RANKINGS = "ego,question,alter,rank\nann,close,cy,1\nann,close,bo,2\nann,fun,bo,1\nann,fun,zed,2\n"


@pytest.fixture
def files(write):
    return write(INTERACTIONS, "interactions.csv"), write(RANKINGS, "rankings.csv")


def test_score_prints_full_precision_shared_ranks_and_empty_scores(run, files, home):
    weighted = rows_of(
        run("score", files[0], "--algorithm", "direct", "--weights", "Visits=2").stdout
    )
    assert weighted[0] == {"ego": "ann", "alter": "cy", "score": repr(2 / 3), "rank": "1.0"}
    inferred = rows_of(run("score", files[0], "--algorithm", "tidal").stdout)
    assert [(row["score"], row["rank"]) for row in inferred[:3]] == [
        ("1.0", "1.0"),
        ("", "2.5"),
        ("", "2.5"),
    ]
    assert not home.exists()


def test_evaluate_reports_by_question_and_algorithm_and_says_what_it_left_out(run, files):
    result = run("evaluate", *files, "--json")
    measures = json.loads(result.stdout)
    assert (list(measures), len(measures["close"])) == (["close", "fun"], 8)
    assert measures["close"]["direct"] == {
        "rank_difference": 1,
        "rank_difference_filtered": 1,
        "big_misses": 0,
        "kendall_distance": 0.5,
        "match_count": 2,
        "exact_count": 1,
    }
    assert "fun: 1 of 2 picks" in result.stderr
    assert "normalized+eigen" in run("evaluate", *files).stdout


def test_calibrate_gives_the_first_best_weights(run, files):
    result = json.loads(run("calibrate", *files, "--question", "close", "--json").stdout)
    assert result.pop("search_seconds") > 0
    weights = {"calls": 1, "visits": 1.5}
    assert result == {
        "weights": weights,
        "rank_difference": 0,
        "combinations": 39**2,
        "participants": 1,
    }


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("calibrate I R", "--question: close, fun"),
        ("calibrate I R --question dull", "with answers: close, fun"),
        ("calibrate I", "both INTERACTIONS and RANKINGS"),
        ("calibrate I R --question fun --grid 1-20", "START:STOP:STEP"),
        ("score I --algorithm best", "Choose from: direct"),
        ("score I --algorithm direct --weights calls", "KIND=NUMBER"),
        ("score I --algorithm direct --weights cals=1", "calls, visits"),
        ("evaluate R I", "a rankings file"),
        ("export --out out", "no study yet"),
    ],
)
def test_bad_input_exits_2_with_its_cause(run, files, arguments, cause):
    paths = dict(zip("IR", files, strict=True))
    result = run(*(paths.get(word, word) for word in arguments.split()), code=2)
    assert cause in result.stderr
    assert result.stdout == ""


def test_a_grid_too_large_to_search_is_refused_with_advice(run, write):
    kinds = range(12)
    lines = [f"a,f{k}," + ",".join(str((k + 2) * (j + 3) % 7) for j in kinds) for k in kinds]
    interactions = write("\n".join(["ego,alter," + ",".join(f"k{k}" for k in kinds), *lines]))
    result = run("calibrate", interactions, write("ego,alter,rank\na,f1,1\n", "r.csv"), code=2)
    assert "--grid 1:" in result.stderr


def test_the_calibration_script_is_the_command(files):
    script = [
        sys.executable,
        ROOT / "scripts" / "calibrate_weights.py",
        *files,
        "--question",
        "close",
    ]
    assert "Rank difference 0.0000" in subprocess.run(script, capture_output=True, text=True).stdout


def test_help_loads_no_heavy_library():
    check = (
        "import sys, trustsurvey.cli; print({'numpy', 'flask', 'sqlalchemy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", check], text=True).strip() == "set()"
