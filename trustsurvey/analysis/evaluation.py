"""Scores as a table, and every measure for each question and algorithm."""

from collections.abc import Iterable, Sequence

import numpy as np
import polars as pl

from trustsurvey.analysis.measures import all_measures
from trustsurvey.analysis.picks import Picks
from trustsurvey.analysis.ranks import rank_spans
from trustsurvey.defaults import DEFAULT_CUTOFF
from trustsurvey.trust.arrays import Floats
from trustsurvey.trust.interactions import Interactions

Evaluation = dict[str, dict[str, dict[str, float]]]


def score_table(interactions: Interactions, scores: Floats) -> pl.DataFrame:
    """ego, alter, score and rank, with each ego's friends together and best first."""
    people = pl.Series(interactions.people.tolist())
    ranks = rank_spans(scores, interactions.egos).middle
    order = np.lexsort((ranks, interactions.egos))
    return pl.DataFrame(
        {
            "ego": people.gather(interactions.egos[order]),
            "alter": people.gather(interactions.alters[order]),
            "score": pl.Series(scores[order], nan_to_null=True),
            "rank": ranks[order],
        }
    )


def evaluate(
    interactions: Interactions,
    questions: Sequence[Picks],
    scores: Iterable[tuple[str, Floats]],
    cutoff: float = DEFAULT_CUTOFF,
) -> Evaluation:
    """{question: {algorithm: {measure: mean}}}, for the questions that have a listed pick."""
    answered = [picks for picks in questions if len(picks.rows)]
    results: Evaluation = {picks.question: {} for picks in answered}
    for algorithm, values in scores:
        ranks = rank_spans(values, interactions.egos)
        for picks in answered:
            results[picks.question][algorithm] = all_measures(
                ranks.take(picks.rows), picks.positions, interactions.egos[picks.rows], cutoff
            )
    return results
