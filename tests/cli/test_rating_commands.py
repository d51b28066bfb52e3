import json

import pytest

from tests.support.command import rows_of

RATINGS = "user,item,rating\nbo,film,3\ncy,film,1\ncy,book,5\nann,song,4\nbo,song,2\ndi,play,5\n"
TRUST = "ann bo 8\nann cy 2\nann di -1\n"


@pytest.fixture
def files(write):
    return write(RATINGS, "ratings.csv"), write(TRUST, "trust.txt")


def test_predict_keeps_the_order_of_the_pairs_and_leaves_gaps_empty(run, files, write):
    result = run("predict", *files, write("zed film\nann film\n"), "--algorithm", "trust-mean")
    assert result.stdout == "user,item,rating\nzed,film,\nann,film,2.6\n"
    assert "unknown user: 1 of 2" in result.stderr


def test_recommend_names_whose_ratings_led_to_each_unrated_item(run, files):
    command = ("recommend", *files, "ann", "--algorithm", "trust-mean")
    assert run(*command).stdout.splitlines()[1:] == ["book,5.0,1,cy", "film,2.6,2,bo; cy"]
    assert run(*command, "--min-raters", 2).stdout.splitlines()[1:] == ["film,2.6,2,bo; cy"]
    assert "finds no item" in run(*command, "--min-raters", 3).stderr
    learned = rows_of(run("recommend", *files, "ann").stdout)
    assert [(row["item"], row["raters"]) for row in learned] == [("book", "1"), ("film", "2")]


def test_reviewers_come_in_the_order_of_trust(run, files):
    assert run("reviewers", *files, "ann", "film").stdout.split()[1:] == [
        "bo,8.0,3.0",
        "cy,2.0,1.0",
    ]


def test_evaluate_ratings_measures_each_view(run, files):
    results = json.loads(run("evaluate-ratings", *files, "--leave-one-out", "--json").stdout)
    assert results["trust-mean"]["far"] == pytest.approx(
        {"ratings": 4, "mae": 2, "rmse": 2, "coverage": 1 / 4, "f1": 1 / 3}
    )
    assert run("evaluate-ratings", *files).stdout.count("learned") == 3


def test_the_latest_of_repeated_ratings_counts(run, files, write):
    ratings = write("bo film 5 1600000002\nbo film 1 1600000001\n")
    result = run("reviewers", ratings, files[1], "ann", "film")
    assert (rows_of(result.stdout)[0]["rating"], "leaves out 1" in result.stderr) == ("5.0", True)


@pytest.mark.parametrize(
    ("ratings", "more", "cause"),
    [
        ("user,item,rating\nbo,film,good\n", ["ann"], "line 2: rating is 'good'"),
        ("user,item,rating\nbo,film,\n", ["ann"], "line 2: the rating is empty"),
        ("1 film 3\n", ["1"], "nobody here has a rating"),
        (RATINGS, ["zed"], "no user 'zed'"),
        (RATINGS, ["ann", "--scale", 1, 4], "does not fit"),
        (RATINGS, ["ann", "--algorithm", "merge", "--alpha", 0.9], "at most 1 together"),
    ],
)
def test_bad_input_is_refused_with_its_cause(run, files, write, ratings, more, cause):
    assert cause in run("recommend", write(ratings), files[1], *more, code=2).stderr
