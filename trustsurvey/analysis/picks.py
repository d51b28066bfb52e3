"""Finding the friends whom participants named among the interactions' rows."""

from dataclasses import dataclass

import polars as pl

from trustsurvey.analysis.ranks import Spans, rank_spans
from trustsurvey.errors import InputError
from trustsurvey.trust.arrays import Ints
from trustsurvey.trust.interactions import Interactions


@dataclass(frozen=True)
class Picks:
    """The answers to one question: each pick's row of the interactions, and its position."""

    question: str
    wave: str | None
    rows: Ints
    positions: Spans
    left_out: int
    excluded: int = 0  # participants


def match_rankings(interactions: Interactions, rankings: pl.DataFrame) -> pl.DataFrame:
    """Add each pick's `row` of the interactions; null for someone who is not in the friend list.

    `rankings` has the columns ego, question, alter, rank and wave. A null alter says outright that
    the pick is not listed, so only the others can show that the two tables' ids disagree.
    """
    people = pl.Series(interactions.people.tolist(), dtype=rankings.schema["ego"])
    friendships = pl.DataFrame(
        {"ego": people.gather(interactions.egos), "alter": people.gather(interactions.alters)}
    ).with_row_index("row")
    matched = rankings.join(friendships, on=["ego", "alter"], how="left", maintain_order="left")
    named = matched.drop_nulls("alter")
    missing = named.filter(pl.col("row").is_null())
    if 2 * len(missing) > len(named):
        raise InputError(
            f"{len(missing)} of {len(named)} picks have no row in the interactions, such as ego "
            f"{missing['ego'][0]!r} with alter {missing['alter'][0]!r}. Use the same ids in both."
        )
    return matched


def find_picks(
    interactions: Interactions,
    rankings: pl.DataFrame,
    question: str | None = None,
    wave: str | None = None,
) -> list[Picks]:
    """The picks of each question, or of the one named. Waves are never pooled."""
    matched = match_rankings(interactions, rankings)
    for column, chosen in (("wave", wave), ("question", question)):
        if chosen is not None:
            matched = select_answers(matched, column, chosen)
    if "excluded" not in matched.columns:
        matched = matched.with_columns(excluded=None)
    if matched.filter(pl.col("excluded").is_null())["row"].is_null().all():
        raise InputError("No participant has picked a listed friend, so there is nothing to score.")
    return [
        _picks(interactions, answers)
        for answers in matched.partition_by("question", maintain_order=True)
    ]


def find_one_question(
    interactions: Interactions, rankings: pl.DataFrame, question: str | None, wave: str | None
) -> Picks:
    picks, *others = find_picks(interactions, rankings, question, wave)
    if others:
        names = ", ".join(each.question for each in (picks, *others))
        raise InputError(f"There are several questions. Choose one with --question: {names}.")
    return picks


def select_answers(matched: pl.DataFrame, column: str, chosen: str) -> pl.DataFrame:
    """The rankings of one question or wave."""
    selected = matched.filter(pl.col(column).str.to_lowercase() == chosen.lower())
    if selected.is_empty():
        raise InputError(
            f"There are no answers for {column} {chosen!r}. "
            f"The {column}s with answers: {', '.join(_distinct(matched, column)) or 'none'}."
        )
    return selected


def _distinct(answers: pl.DataFrame, column: str) -> list[str]:
    return answers[column].drop_nulls().unique(maintain_order=True).to_list()


def _picks(interactions: Interactions, answers: pl.DataFrame) -> Picks:
    question, waves = answers["question"][0], _distinct(answers, "wave")
    if len(waves) > 1:
        raise InputError(
            f"The question {question!r} has answers in waves {', '.join(waves)}. "
            "Choose one with --wave."
        )
    kept = answers.filter(pl.col("excluded").is_null())
    listed, excluded = kept.drop_nulls("row"), answers["ego"].n_unique() - kept["ego"].n_unique()
    rows = listed["row"].cast(pl.Int64).to_numpy()
    positions = rank_spans(-listed["rank"].cast(pl.Float64).to_numpy(), interactions.egos[rows])
    return Picks(question, answers["wave"][0], rows, positions, len(kept) - len(listed), excluded)
