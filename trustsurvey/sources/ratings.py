"""The ratings file."""

from pathlib import Path

import polars as pl

from trustsurvey.sources.files import id_column
from trustsurvey.sources.table import read_table
from trustsurvey.sources.times import read_times

PAIR = ("user", "item")
MAX_RATING = 1e6


def read_ratings(path: Path) -> pl.DataFrame:
    """The columns user, item and rating, oldest first if there are times. Repeats are kept."""
    table = read_table(path, (*PAIR, "rating"), "ratings", unnamed=(*PAIR, "rating", "time"))
    for column in PAIR:
        table.require(column)
    values = table.bounded_numbers(
        "rating", MAX_RATING, "1,000,000", "Remove the row if there is none."
    )
    rows = table.rows.select(*map(id_column, PAIR), rating=values)
    if "time" in table.columns and rows.select(PAIR).is_duplicated().any():
        return rows.sort(pl.lit(read_times(table, "time")), maintain_order=True)
    return rows
