"""The interactions and rankings files."""

import re
from collections.abc import Sequence
from pathlib import Path

import polars as pl

from trustsurvey.errors import InputError
from trustsurvey.sources.csv_output import FORMULA
from trustsurvey.sources.interaction_table import InteractionTable
from trustsurvey.sources.mail.reading import is_mail, read_mail
from trustsurvey.sources.record import DIRECTIONS
from trustsurvey.sources.table import LINE, MAX_COLUMNS, NAME_PATTERN, Table, read_table, tidy_name
from trustsurvey.sources.times import TIME_COLUMNS, read_times
from trustsurvey.trust.weights import USUAL_KINDS

MAX_COUNT = 1e12
UNNAMED_QUESTION = "ranking"
_NOT_KINDS = ("ego", "alter", "direction", "name")
_REMARKS = re.compile("notes?|remarks?")
_NOT_EXCLUDED = ("0", "false", "no", "na")
_FRIENDSHIP = ["ego", "alter", "direction"]


def read_interactions(
    path: Path, half_life: float | None = None, owners: Sequence[str] = ()
) -> InteractionTable:
    """Counts, events, or the mail of `owners`. With `half_life`, in days, old events fade."""
    table = read_mail(path, owners).table if is_mail(path) else _read_counts(path)
    return table if half_life is None else table.decayed(half_life)


def _read_counts(path: Path) -> InteractionTable:
    """A row per friend with a column per kind, or a row per event with a column `kind`."""
    table = read_table(path, ("ego", "alter"), "interactions", unnamed=("ego", "alter", "count"))
    kinds = tuple(
        column
        for column in table.columns
        if column not in _NOT_KINDS and not _holds_remarks(table, column)
    )
    if not kinds:
        raise InputError(f"{path}: there is no column of counts beside ego and alter.")
    if "rank" in kinds:
        raise InputError(f"{path}: this has a rank column, so it is a rankings file, not counts.")
    table.require("ego")
    table.require("alter")
    table.refuse(
        pl.col("ego") == pl.col("alter"),
        "{ego!r} is both ego and alter. Remove interactions with oneself.",
        ego=pl.col("ego"),
    )
    direction = _optional(table, "direction").str.to_lowercase().fill_null("in")
    table.refuse(
        ~direction.is_in(DIRECTIONS), "the direction is {cell!r}, not in or out.", cell=direction
    )
    friends = table.rows.select(
        LINE,
        id_column("ego"),
        id_column("alter"),
        direction=direction,
        name=_optional(table, "name"),
    )
    if "kind" in kinds:
        return _sum_events(table, friends, [column for column in kinds if column != "kind"])
    if times := set(kinds) & set(TIME_COLUMNS):
        raise InputError(
            f"{path}: there is a column {times.pop()!r}, but no column 'kind'. With times, "
            "each row is one event: give the columns ego, alter, kind and time."
        )
    _refuse_repeats(table, friends, _FRIENDSHIP)
    counts = [_counts(table, kind, direction) for kind in kinds]
    return InteractionTable(friends.drop(LINE).with_columns(counts), kinds)


def read_rankings(path: Path) -> pl.DataFrame:
    """The columns ego, question, alter, rank, wave and excluded. A null alter is not listed."""
    table = read_table(path, ("ego", "alter", "rank"), "rankings")
    for column in ("ego", "rank", "question", "wave"):
        if column in table.columns:
            table.require(column)
    ranks = table.numbers("rank")
    table.refuse(ranks.is_null(), "the rank is missing.")
    table.refuse(
        (ranks < 1) | (ranks > 1e6),
        "the rank is {cell}. Ranks run from 1, the best, to at most 1,000,000.",
        cell=pl.col("rank"),
    )
    question = _optional(table, "question").fill_null(UNNAMED_QUESTION)
    reason = _optional(table, "excluded")
    rows = table.rows.select(
        LINE,
        id_column("ego"),
        id_column("alter"),
        question=question.first().over(
            question.str.normalize("NFKC").str.strip_chars_end(".").str.to_lowercase()
        ),
        rank=ranks,
        wave=_optional(table, "wave"),
        excluded=pl.when(~reason.str.to_lowercase().is_in(_NOT_EXCLUDED)).then(reason),
    )
    _refuse_repeats(table, rows, ["ego", "question", "alter", "wave"])
    return rows.drop(LINE)


def _optional(table: Table, column: str) -> pl.Expr:
    if column in table.columns:
        return pl.col(column)
    return pl.repeat(None, pl.len(), dtype=pl.String)


def id_column(column: str) -> pl.Expr:
    """With accents in one spelling, and without the apostrophe that `write_csv` may add."""
    return pl.col(column).str.normalize("NFC").str.replace(f"^'{FORMULA}", "$1")


def _holds_remarks(table: Table, column: str) -> bool:
    numbers = table.rows[column].cast(pl.Float64, strict=False)
    return (
        bool(_REMARKS.fullmatch(column)) and not 0 < numbers.count() == table.rows[column].count()
    )


def _sum_events(table: Table, friends: pl.DataFrame, others: list[str]) -> InteractionTable:
    """A row with no kind is a friend with no interactions."""
    time = next((column for column in TIME_COLUMNS if column in others), None)
    if unknown := [column for column in others if column not in (time, "count")]:
        raise InputError(
            f"{table.path}: a table with a column 'kind' has one event a row, and may also have "
            f"time, count, direction, name and notes. Remove or rename the column {unknown[0]!r}."
        )
    kind = table.rows["kind"]
    kind = kind.replace({name: tidy_name(name) for name in kind.drop_nulls().unique()})
    table.refuse(
        ~kind.str.contains(f"^{NAME_PATTERN}$")
        | kind.is_in([*_NOT_KINDS, "kind", "rank", *TIME_COLUMNS]),
        "{cell!r} cannot name a kind. Use a word, such as post_likes.",
        cell=pl.col("kind"),
    )
    # An order that does not depend on the rows', since it breaks ties in a calibration.
    present = set(kind.drop_nulls().unique())
    kinds = (*filter(present.__contains__, USUAL_KINDS), *sorted(present - set(USUAL_KINDS)))
    if not 0 < len(kinds) <= MAX_COLUMNS:
        raise InputError(f"{table.path}: there are {len(kinds)} kinds, not 1 to {MAX_COLUMNS}.")
    amount = _amounts(table, "count") if "count" in others else pl.Series([1.0] * len(kind))
    table.refuse(kind.is_not_null() & amount.is_null(), "the count is empty.")
    table.refuse(kind.is_null() & (amount > 0) & ("count" in others), "the kind is empty.")
    events = friends.with_columns(kind=kind, amount=amount)
    if time:
        events = events.with_columns(time=read_times(table, time))
        table.refuse(kind.is_null() & events["time"].is_not_null(), "the kind is empty.")
    of_kind = {name: pl.col("kind") == name for name in kinds}
    rows = events.group_by(_FRIENDSHIP, maintain_order=True).agg(
        pl.col("name").drop_nulls().first(),
        *(pl.col("amount").filter(matches).sum().alias(name) for name, matches in of_kind.items()),
    )
    timed = events.drop_nulls("kind").drop(LINE, "name") if time else None
    return InteractionTable(rows, kinds, timed)


def _amounts(table: Table, column: str) -> pl.Series:
    counts = table.numbers(column)
    about = {"kind": pl.lit(column), "cell": pl.lit(table.rows[column])}
    table.refuse(counts < 0, "{kind} is {cell}. A count cannot be negative.", **about)
    table.refuse(counts > MAX_COUNT, "{kind} is {cell}, above the limit of 10^12.", **about)
    return counts


def _counts(table: Table, kind: str, direction: pl.Expr) -> pl.Series:
    counts = _amounts(table, kind)
    if counts.has_nulls():
        empty = pl.col(kind).is_null()
        in_part = empty & ~empty.all().over("ego", direction)
        table.refuse(
            table.rows.with_columns(counts).select(in_part).to_series(),
            "{kind} is empty here, but filled in other rows of ego {ego!r}. Write 0 for no "
            "interactions; leave it empty in all of an ego's rows if it was not available.",
            kind=pl.lit(kind),
            ego=pl.col("ego"),
        )
    return counts


def _refuse_repeats(table: Table, rows: pl.DataFrame, key: list[str]) -> None:
    repeated = rows.select(~pl.struct(key).is_first_distinct() & pl.col("alter").is_not_null())
    if repeated.to_series().any():
        table.refuse(
            repeated.to_series(),
            "ego {ego!r} and alter {alter!r} are already on line {first}. Keep one of the rows.",
            ego=rows["ego"],
            alter=rows["alter"],
            first=rows.select(pl.col(LINE).first().over(key)).to_series(),
        )
