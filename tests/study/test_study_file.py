import itertools
from collections import Counter

import pytest

from trustsurvey.errors import InputError
from trustsurvey.study.shown_lists import williams_square
from trustsurvey.study.study_file import bundled_study, parse_study_file

THESIS = bundled_study("friend-trust")
LATE_RANKING = '\n[[blocks]]\ntype = "ranking"\nkey = "late"\ntext = "Who?"\n'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (THESIS.replace("title =", "titel ="), "titel: there is no such key"),
        (
            THESIS.replace('key = "travel"', 'key = "travel"\npicks = 0'),
            "block 6: picks: Input should be greater",
        ),
        (
            THESIS.replace('"direct+mole"', '"moll"'),
            "block 7: algorithms: There is no algorithm 'moll'",
        ),
        (THESIS.replace("min_raters = 2", "min_raters = 1"), "block 7: min_raters"),
        (THESIS.replace('key = "travel"', 'key = "pet_sitting"'), "two blocks have the key"),
        (THESIS.replace('type = "text"', 'type = "essay"'), "'essay'"),
        (THESIS + LATE_RANKING, "'late' must come before 'list'"),
        ("title = ", "Invalid value"),
        ("a = " + "[" * 100_000, "nest"),
    ],
    ids=range(9),
)
def test_errors_name_the_key_and_the_cause(text, message):
    with pytest.raises(InputError) as refusal:
        parse_study_file(text)
    assert message in str(refusal.value)


@pytest.mark.parametrize("size", range(2, 9))
def test_list_orders_balance_both_position_and_predecessor(size):
    square = williams_square(size)
    places = Counter(pair for row in square for pair in enumerate(row))
    neighbours = Counter(pair for row in square for pair in itertools.pairwise(row))
    assert (len(places), len(neighbours)) == (size * size, size * (size - 1))
    assert len({*places.values(), *neighbours.values()}) == 1
