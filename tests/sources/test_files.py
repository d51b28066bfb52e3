import gzip

import numpy as np
import polars as pl
import pytest

from trustsurvey.errors import InputError
from trustsurvey.sources.csv_output import write_csv
from trustsurvey.sources.files import read_interactions, read_rankings

CLEAN = "ego,alter,post_likes,calls\n007,NA,3,0.5\n007,Zoë,0,2\n7,NA,1,\n"
SAVED = {
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "a byte order mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "headings in another case": CLEAN.replace("ego,alter,post_likes", "Ego, ALTER ,Post Likes"),
    "a title and empty rows": "My study, 2026\n\n" + CLEAN.replace("\n7", "\n,,,\n\n7") + "\n\n",
    "Excel's separator line": "sep=,\n" + CLEAN,
    "whole numbers as floats": CLEAN.replace(",3,", ",3.0,"),
    "everything quoted": "".join('"' + line.replace(",", '","') + '"\n' for line in CLEAN.split()),
    "spaces after commas": CLEAN.replace(",", ", "),
    "empty columns at the end": CLEAN.replace("\n", ",,\n"),
    "pandas' row numbers": "".join(f"{n or ''},{line}\n" for n, line in enumerate(CLEAN.split())),
    "decomposed accents": CLEAN.replace("ë", "e\u0308"),
}


def test_ids_stay_text_and_an_empty_column_is_not_available(write):
    found = read_interactions(write(CLEAN)).interactions()
    assert found.people.tolist() == ["007", "7", "NA", "Zoë"]
    np.testing.assert_equal(found.counts, [[3, 0.5], [0, 2], [1, np.nan]])


@pytest.mark.parametrize("way", SAVED)
def test_a_file_as_people_save_it_reads_as_the_clean_one(write, way):
    assert read_interactions(write(SAVED[way])).rows.equals(read_interactions(write(CLEAN)).rows)


def test_a_gzipped_file_reads_as_the_plain_one(write):
    packed = write(gzip.compress(CLEAN.encode()), "table.csv.gz")
    assert read_interactions(packed).rows.equals(read_interactions(write(CLEAN)).rows)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("ego,alter,n\na,b,1\n\na,c,-2\n", "line 4: n is -2. A count cannot be negative"),
        ("Title\nego,alter,n\na,b,many\n", "line 3: n is 'many', which is not a plain number"),
        ('ego,alter,n\n"a\nb",b,1\na,c,inf\n', "line 4: n is 'inf'"),
        (
            "ego,alter,n\na,b,1\na,c,1\na,b,2\n",
            "line 4: ego 'a' and alter 'b' are already on line 2",
        ),
        ("ego,alter,n\na,b,1\na,c,\n", "line 3: n is empty here, but filled in other rows"),
        ("ego,alter,n\na,,1\n", "line 2: the alter is empty"),
        ("ego,alter,n\na,a,1\n", "line 2: 'a' is both ego and alter"),
        ("ego,alter,n\na,b,1,5\n", "line 2: cell 4, '5', has no heading"),
        ('ego,alter,n\na,b,"1,234"\n', "line 2: n is '1,234', which could be a whole number"),
        ("ego;alter;n\na;b;1.234\n", "line 2: n is '1.234', which could be a whole number"),
        ('ego,alter,n\na,b,1\na,"c,1\n', "line 3: a quotation mark is out of place"),
        ("ego,alter,n,N\na,b,1,1\n", "line 1: two columns are called 'n'"),
        ("ego,alter,n,direction\na,b,1,up\n", "line 2: the direction is 'up'"),
        ("ego,friend,n\na,b,1\n", "there is no column 'alter'"),
        ("ego,alter\na,b\n", "no column of counts"),
        ("ego,alter,n\n", "no rows below the header"),
        ("", "there is no column 'ego'"),
    ],
)
def test_bad_input_is_refused_with_file_line_and_cause(write, content, message):
    with pytest.raises(InputError) as refusal:
        read_interactions(write(content))
    assert "table.csv" in str(refusal.value)
    assert message in str(refusal.value)


def test_directions_are_never_pooled(write):
    table = read_interactions(write("ego,alter,direction,n\na,b,in,1\na,b,OUT,5\n"))
    with pytest.raises(InputError, match="--direction"):
        table.interactions()
    assert table.interactions("out").counts.tolist() == [[5]]


def test_a_ranking_cannot_name_one_friend_twice_but_can_have_several_who_are_not_listed(write):
    assert len(read_rankings(write("ego,alter,rank\na,,1\na,,2\na,b,3\n"))) == 3
    with pytest.raises(InputError, match=r"line 3: .* already on line 2"):
        read_rankings(write("ego,alter,rank\na,b,1\na,b,2\n"))


def test_written_text_is_no_formula_and_reads_back_unchanged(tmp_path):
    ids = ["=1+1", "@ann", "-5", "'=x", "+49 170", "Zoë"]
    write_csv(pl.DataFrame({"ego": "a", "alter": ids, "n": 1}), tmp_path / "out.csv")
    text = (tmp_path / "out.csv").read_text(encoding="utf-8")
    assert text.startswith("\ufeffego")
    assert [line.split(",")[1] for line in text.splitlines()[1:4]] == ["'=1+1", "'@ann", "-5"]
    assert read_interactions(tmp_path / "out.csv").rows["alter"].to_list() == ids
