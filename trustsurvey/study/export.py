"""A study's data as tables with pseudonyms. Each is built from a list of allowed columns."""

from typing import Any

import polars as pl
from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from trustsurvey.sources.csv_output import whole_where_possible
from trustsurvey.study.calibrations import all_calibrations
from trustsurvey.study.database import snapshot
from trustsurvey.study.graph import load_interactions, load_rankings, pseudonyms
from trustsurvey.study.models import (
    Answer,
    Friend,
    Import,
    ImportState,
    ListEntry,
    Participant,
    Participation,
    Revision,
    ShownList,
    Study,
    Wave,
)
from trustsurvey.study.studies import kind_ids, weights_of

TIME = pl.Datetime("us", "UTC")


def export_tables(session: Session, study: Study, *, comments: bool) -> dict[str, pl.DataFrame]:
    """Comments are free text, which can name people, so they come only when asked for."""
    with snapshot(session):
        tables = {
            "participants": _participants(session, study),
            "interactions": _interactions(session, study),
            "rankings": whole_where_possible(load_rankings(session, study), ["rank"]),
            "lists": _lists(session, study),
            "grades": _grades(session, study),
            "weights": _weights(session, study),
            "calibrations": _calibrations(session, study),
        }
        return tables | ({"comments": written_comments(session, study)} if comments else {})


def written_comments(session: Session, study: Study) -> pl.DataFrame:
    answers = session.execute(
        _of_study(study, Answer, Answer.question, Answer.value, Answer.answered_at).where(
            Answer.block_type == "text"
        )
    )
    return _table(
        [(*key, value["text"], time) for *key, value, time in answers if value["text"]],
        {
            "ego": pl.Int64,
            "wave": pl.Int64,
            "question": pl.String,
            "text": pl.String,
            "answered_at": TIME,
        },
    )


def _participants(session: Session, study: Study) -> pl.DataFrame:
    """Everyone, also those with no friends or no answers."""
    given = (Import.participant_id == Participant.id) & (Import.state == ImportState.GIVEN)
    rows = session.execute(
        select(
            Participant.person_key,
            Participant.synthetic,
            Import.source,
            Import.friend_count,
            Import.unmatched,
            Wave.number,
            Revision.number,
            Participation.created_at,
            Participation.finished_at,
        )
        .outerjoin(Import, given)
        .outerjoin(Participation, Participation.participant_id == Participant.id)
        .outerjoin(Wave, Wave.id == Participation.wave_id)
        .outerjoin(Revision, Revision.id == Participation.revision_id)
        .where(Participant.study_id == study.id)
        .order_by(Participant.person_key)
    )
    schema = {"ego": pl.Int64, "synthetic": pl.Boolean, "source": pl.String}
    numbers = dict.fromkeys(("friends", "unmatched", "wave", "revision"), pl.Int64)
    return _table(rows, schema | numbers | {"consented_at": TIME, "finished_at": TIME})


def _interactions(session: Session, study: Study) -> pl.DataFrame:
    table = load_interactions(session, study)
    direction = ["direction"] if (table.rows["direction"] == "out").any() else []
    rows = table.rows.select("ego", "alter", *direction, *table.kinds)
    return whole_where_possible(rows, list(table.kinds))


def _lists(session: Session, study: Study) -> pl.DataFrame:
    rows = session.execute(
        _of_study(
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
        )
        .join(ListEntry, ListEntry.list_id == ShownList.id)
        .join(Friend, Friend.named_by(ListEntry))
        .order_by(ListEntry.place)
    )
    schema = {
        "ego": pl.Int64,
        "wave": pl.Int64,
        "block": pl.String,
        "list_order": pl.Int64,
        "position": pl.Int64,
        "algorithm": pl.String,
        "direction": pl.String,
        "inferred_friends": pl.Int64,
        "rank": pl.Int64,
        "alter": pl.Int64,
        "inferred": pl.Boolean,
    }
    hers = ["ego", "wave", "block"]
    first_alike = pl.col("position").min().over(*hers, "#friends")
    return (
        _table(rows, schema)
        .with_columns(pseudonyms("alter"))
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
        _of_study(study, ShownList, *columns, Answer.value, Answer.answered_at).join(Answer, graded)
    )
    schema = {
        "ego": pl.Int64,
        "wave": pl.Int64,
        "block": pl.String,
        "position": pl.Int64,
        "algorithm": pl.String,
        "sentence": pl.String,
        "grade": pl.Int64,
        "answered_at": TIME,
    }
    rows = [(*key, *grade, time) for *key, grades, time in answers for grade in grades.items()]
    return _table(rows, schema)


def _weights(session: Session, study: Study) -> pl.DataFrame:
    kinds = kind_ids(session, study)
    waves = session.scalars(select(Wave).filter_by(study_id=study.id).order_by(Wave.number))
    rows = [(wave.number, *weight) for wave in waves for weight in weights_of(wave, kinds).items()]
    return _table(rows, {"wave": pl.Int64, "kind": pl.String, "weight": pl.Float64})


def _calibrations(session: Session, study: Study) -> pl.DataFrame:
    rows = [
        (
            *(stored.number, stored.wave.number, stored.participants),
            *(stored.question, stored.algorithm, stored.direction, stored.grid, kind),
            *(weight, stored.rank_difference),
        )
        for stored in all_calibrations(session, study)
        for kind, weight in stored.weights.items()
    ]
    schema = (
        dict.fromkeys(("calibration", "wave", "participants"), pl.Int64)
        | dict.fromkeys(("question", "algorithm", "direction", "grid", "kind"), pl.String)
        | dict.fromkeys(("weight", "rank_difference"), pl.Float64)
    )
    return _table(rows, schema)


def _of_study(
    study: Study, model: type[Answer | ShownList], *columns: Any
) -> Select[*tuple[Any, ...]]:
    """The ego, the wave and `columns`, of the study's rows."""
    return (
        select(Participant.person_key, Wave.number, *columns)
        .select_from(model)
        .join(Participant, Participant.id == model.participant_id)
        .join(Wave, Wave.id == model.wave_id)
        .where(Participant.study_id == study.id)
        .order_by(Participant.person_key, model.id)
    )


def _table(rows: Any, schema: dict[str, Any]) -> pl.DataFrame:
    table = pl.DataFrame(list(map(tuple, rows)), schema=schema, orient="row")
    return table.with_columns(pseudonyms("ego")) if "ego" in schema else table
