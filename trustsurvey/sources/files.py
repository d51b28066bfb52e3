"""The interactions and rankings files."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from trustsurvey.errors import InputError
from trustsurvey.sources.csv_output import FORMULA
from trustsurvey.sources.record import DIRECTIONS, Account, Count, Direction, FriendRecord
from trustsurvey.sources.table import LINE, Table, read_table
from trustsurvey.trust.interactions import Interactions

SOURCE = "file"
MAX_COUNT = 1e12
UNNAMED_QUESTION = "ranking"
_NOT_KINDS = ("ego", "alter", "direction", "name")


@dataclass(frozen=True)
class InteractionTable:
    """`rows` has ego, alter, direction and name, and a column per kind: null if not available."""

    rows: pl.DataFrame
    kinds: tuple[str, ...]

    def interactions(self, direction: str | None = None) -> Interactions:
        """The counts of one direction, which must be named if there are both."""
        present = self.rows["direction"].unique().to_list()
        if direction is None and len(present) > 1:
            raise InputError(
                "There are counts of both directions, which are never pooled. "
                "Choose --direction in or --direction out."
            )
        if direction is not None and direction not in present:
            raise InputError(f"There are no counts with the direction {direction!r}.")
        return self.as_arrays(self.rows.filter(direction=direction) if direction else self.rows)

    def rankings_for(self, rankings: pl.DataFrame, direction: str | None) -> pl.DataFrame:
        """The rankings without the egos whose counts are all of the other direction."""
        if direction is None:
            return rankings
        others = self.rows.filter((pl.col("direction") != direction).all().over("ego"))
        return rankings.join(others, on="ego", how="anti", maintain_order="left")

    def as_arrays(self, rows: pl.DataFrame) -> Interactions:
        ids = pl.concat([rows["ego"], rows["alter"]])
        people = ids.unique(maintain_order=True)
        nodes = ids.replace_strict(people, range(len(people)), return_dtype=pl.Int64).to_numpy()
        counts = rows.select(self.kinds).to_numpy(order="c").reshape(len(rows), len(self.kinds))
        return Interactions(
            people.to_numpy(), nodes[: len(rows)], nodes[len(rows) :], self.kinds, counts
        )

    def records(self, also_egos: Iterable[str] = ()) -> Iterator[FriendRecord]:
        """A record for each ego, and one with no friends for those of `also_egos` with no rows."""
        by_ego = self.rows.partition_by("ego", maintain_order=True, as_dict=True)
        yield from map(self._record, by_ego.values())
        for ego in also_egos:
            if (ego,) not in by_ego:
                yield FriendRecord(SOURCE, file_account(ego), [], [], [])

    def _record(self, rows: pl.DataFrame) -> FriendRecord:
        names: dict[str, str | None] = {}
        for alter, name in rows.select("alter", "name").iter_rows():
            names[alter] = names.get(alter) or name
        positions = {alter: position for position, alter in enumerate(names)}
        available: list[tuple[str, Direction]] = []
        counts: list[Count] = []
        for direction in DIRECTIONS:
            part = rows.filter(direction=direction)
            friends = np.array([positions[alter] for alter in part["alter"]])
            for kind in self.kinds:
                if part[kind].count():
                    available.append((kind, direction))
                    amounts = part[kind].to_numpy()
                    nonzero = zip(
                        friends[amounts > 0].tolist(), amounts[amounts > 0].tolist(), strict=True
                    )
                    counts += [Count(friend, kind, direction, None, n) for friend, n in nonzero]
        accounts = [file_account(alter, name) for alter, name in names.items()]
        return FriendRecord(SOURCE, file_account(rows["ego"][0]), accounts, available, counts)


def file_account(identifier: str, name: str | None = None) -> Account:
    """The same id is the same person, in every file of a study."""
    return Account(f"{SOURCE}:{identifier}", name or identifier, identifier if name else "")


def read_interactions(path: Path) -> InteractionTable:
    table = read_table(path, ("ego", "alter"))
    kinds = tuple(column for column in table.columns if column not in _NOT_KINDS)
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
    rows = table.rows.select(
        LINE,
        _ids("ego"),
        _ids("alter"),
        *(_counts(table, kind, direction) for kind in kinds),
        direction=direction,
        name=_optional(table, "name"),
    )
    _refuse_repeats(table, rows, ["ego", "alter", "direction"])
    return InteractionTable(rows.drop(LINE), kinds)


def read_rankings(path: Path) -> pl.DataFrame:
    """The columns ego, question, alter, rank and wave. A null alter is someone not listed."""
    table = read_table(path, ("ego", "alter", "rank"))
    for column in ("ego", "rank", "question", "wave"):
        if column in table.columns:
            table.require(column)
    ranks = table.numbers("rank")
    table.refuse(
        (ranks < 1) | (ranks > 1e6),
        "the rank is {cell}. Ranks run from 1, the best, to at most 1,000,000.",
        cell=pl.col("rank"),
    )
    question = _optional(table, "question").fill_null(UNNAMED_QUESTION)
    rows = table.rows.select(
        LINE,
        _ids("ego"),
        _ids("alter"),
        question=question.first().over(question.str.to_lowercase()),
        rank=ranks,
        wave=_optional(table, "wave"),
    )
    _refuse_repeats(table, rows, ["ego", "question", "alter", "wave"])
    return rows.drop(LINE)


def _optional(table: Table, column: str) -> pl.Expr:
    if column in table.columns:
        return pl.col(column)
    return pl.repeat(None, pl.len(), dtype=pl.String)


def _ids(column: str) -> pl.Expr:
    """With accents in one spelling, and without the apostrophe that `write_csv` may add."""
    return pl.col(column).str.normalize("NFC").str.replace(f"^'{FORMULA}", "$1")


def _counts(table: Table, kind: str, direction: pl.Expr) -> pl.Series:
    counts = table.numbers(kind)
    about = {"kind": pl.lit(kind), "cell": pl.lit(table.rows[kind]), "ego": pl.col("ego")}
    table.refuse(counts < 0, "{kind} is {cell}. A count cannot be negative.", **about)
    table.refuse(counts > MAX_COUNT, "{kind} is {cell}, above the limit of 10^12.", **about)
    if counts.has_nulls():
        empty = pl.col(kind).is_null()
        table.refuse(
            empty & ~empty.all().over("ego", direction),
            "{kind} is empty here, but filled in other rows of ego {ego!r}. Write 0 for no "
            "interactions; leave it empty in all of an ego's rows if it was not available.",
            **about,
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
