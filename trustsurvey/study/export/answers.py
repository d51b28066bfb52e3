"""The tables of what participants were shown and what they answered."""

from collections.abc import Callable
from typing import Any

import polars as pl
from sqlalchemy import Select, null, select
from sqlalchemy.orm import Session

from trustsurvey.sources.csv_output import whole_where_possible
from trustsurvey.study.export.codebook import build_table, described
from trustsurvey.study.graph import load_rankings
from trustsurvey.study.models import Answer, Friend, ListEntry, Participant, ShownList, Study, Wave


def rows_of(study: Study, model: Any, *columns: Any) -> Select[*tuple[Any, ...]]:
    """The ego's key, the wave's number and `columns`, of the study's rows of `model`."""
    return (
        select(Participant.person_key, Wave.number, *columns)
        .select_from(model)
        .join(Participant, Participant.id == model.participant_id)
        .join(Wave, Wave.id == model.wave_id)
        .where(Participant.study_id == study.id)
        .order_by(Participant.person_key, model.id)
    )


def answers_of(session: Session, study: Study, *block_types: str) -> Any:
    """Rows of ego, wave, question, value and time."""
    answers = rows_of(study, Answer, Answer.question, Answer.value, Answer.answered_at)
    return session.execute(answers.where(Answer.block_type.in_(block_types)))


def written_comments(session: Session, study: Study) -> pl.DataFrame:
    answers = answers_of(session, study, "text")
    rows = [(*key, value["text"], time) for *key, value, time in answers if value["text"]]
    return build_table("comments", rows)


def _rankings(session: Session, study: Study) -> pl.DataFrame:
    rankings = load_rankings(session, study).cast({"wave": pl.Int64})
    return whole_where_possible(rankings.select(list(described()["rankings"])), ["rank"])


def _closed_answers(session: Session, study: Study) -> pl.DataFrame:
    answers = answers_of(session, study, "choice", "scale")
    rows = [
        (*key, chosen, time)
        for *key, value, time in answers
        for chosen in value["chosen"] or [None]
    ]
    return build_table("answers", rows)


def _lists(session: Session, study: Study) -> pl.DataFrame:
    rows = session.execute(
        rows_of(
            study,
            ShownList,
            ShownList.block,
            ShownList.list_order,
            ShownList.position,
            ShownList.algorithm,
            ShownList.direction,
            ShownList.inferred_friends,
            ListEntry.place + 1,
            Friend.person_key,
            ListEntry.inferred,
            null(),
        )
        .join(ListEntry, ListEntry.list_id == ShownList.id)
        .join(Friend, Friend.named_by(ListEntry))
        .order_by(ListEntry.place)
    )
    hers = ["ego", "wave", "block"]
    first_alike = pl.col("position").min().over(*hers, "#friends")
    return (
        build_table("lists", rows)
        .with_columns(pl.col("alter").str.join(" ").over(*hers, "position").alias("#friends"))
        .with_columns(same_as=pl.when(first_alike < pl.col("position")).then(first_alike))
        .drop("#friends")
    )


def _grades(session: Session, study: Study) -> pl.DataFrame:
    graded = (
        (Answer.participant_id == ShownList.participant_id)
        & (Answer.wave_id == ShownList.wave_id)
        & (Answer.question == ShownList.question)
    )
    columns = ShownList.block, ShownList.position, ShownList.algorithm
    answers = session.execute(
        rows_of(study, ShownList, *columns, Answer.value, Answer.answered_at).join(Answer, graded)
    )
    rows = [(*key, *grade, time) for *key, grades, time in answers for grade in grades.items()]
    return build_table("grades", rows)


ANSWER_TABLES: dict[str, Callable[[Session, Study], pl.DataFrame]] = {
    "rankings": _rankings,
    "lists": _lists,
    "grades": _grades,
    "answers": _closed_answers,
}
