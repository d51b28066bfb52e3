"""The edges and pairs files."""

from pathlib import Path

import polars as pl

from trustsurvey.sources.files import id_column
from trustsurvey.sources.table import Table, read_table
from trustsurvey.sources.times import read_times

ENDS = ("source", "target")
MAX_WEIGHT = 1e12
# Below this a number is no Unix time, but a step such as a round or a year.
_FIRST_UNIX_TIME = 1e8


def read_edges(path: Path) -> pl.DataFrame:
    """The columns source, target and weight, and time if the file has it; a row for each line.

    With only two columns, every weight is 1. Times are dates, or else plain numbers of steps.
    """
    table = _read_ends(path, ENDS, "edges")
    edges = table.rows.select(*map(id_column, ENDS), weight=_weights(table))
    return edges.with_columns(time=_times(table)) if "time" in table.columns else edges


def read_pairs(path: Path, names: tuple[str, str] = ENDS) -> pl.DataFrame:
    """The two columns of ids called `names`, or the first two of a file with no header."""
    return _read_ends(path, names, "pairs").rows.select(*map(id_column, names))


def _read_ends(path: Path, names: tuple[str, str], sheet: str) -> Table:
    table = read_table(path, names, sheet, unnamed=(*names, "weight", "time"), ids_suffice=True)
    for name in names:
        table.require(name)
    # Two words above nothing but numbers are headings that we don't know, not ids.
    in_digits = [pl.col(name).str.contains(r"^\d+$") for name in names]
    only_words = ~pl.any_horizontal(in_digits).first() & pl.all_horizontal(in_digits).slice(1).all()
    table.refuse(
        pl.repeat(only_words, pl.len()) & (pl.len() > 1),
        f"this looks like a header. It must name {names[0]} and {names[1]}.",
    )
    return table


def _weights(table: Table) -> pl.Series:
    if "weight" not in table.columns:
        if others := [name for name in table.columns if name not in (*ENDS, "time")]:
            raise table.header_error(
                f"there is no column 'weight'. If {others[0]!r} holds the trust, rename it."
            )
        return pl.ones(len(table.rows), eager=True)
    return table.bounded_numbers(
        "weight", MAX_WEIGHT, "10^12", "Remove an edge that nobody stated."
    )


def _times(table: Table) -> pl.Series:
    cells = table.rows["time"]
    steps = cells.cast(pl.Float64, strict=False)
    if steps.count() == cells.count() and (steps.abs() < _FIRST_UNIX_TIME).all():
        return steps
    return read_times(table, "time")
