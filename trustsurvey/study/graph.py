"""Reading stored counts and rankings into the same tables that files give."""

from collections.abc import Collection

import polars as pl
from sqlalchemy import ColumnElement, exists, func, select
from sqlalchemy.orm import Session

from trustsurvey.errors import InputError
from trustsurvey.sources.interaction_table import InteractionTable
from trustsurvey.study.database import read_frame, snapshot
from trustsurvey.study.models import (
    Answer,
    Coverage,
    Friend,
    Import,
    ImportState,
    Participant,
    Pick,
    StoredCount,
    Study,
    Wave,
)
from trustsurvey.study.participants import pseudonym
from trustsurvey.study.studies import kind_ids

# Kinds are the researcher's to name, so our own columns start with a mark that theirs cannot.
PARTICIPANT, FRIEND = "#participant", "#friend"

_HAS_COUNTS = exists().where(Friend.named_by(StoredCount))


def load_study(session: Session, study: Study) -> tuple[InteractionTable, pl.DataFrame]:
    """All interactions and rankings, as they were at one moment."""
    with snapshot(session):
        table, rankings = load_interactions(session, study), load_rankings(session, study)
    if table.rows.is_empty() or rankings.is_empty():
        raise InputError(f"Nobody in {study.name} has ranked her friends yet.")
    return table, rankings


def load_interactions(
    session: Session,
    study: Study,
    participants: Collection[int] | None = None,
    raters: Collection[int] = (),
) -> InteractionTable:
    """The friendships of `participants` (all by default), and the edges of `raters`.

    Rows also have PARTICIPANT and FRIEND, the stored id and number.
    """
    chosen: ColumnElement[bool] = Participant.study_id == study.id
    wanted: ColumnElement[bool] = chosen
    if participants is not None:
        chosen = Participant.id.in_([*participants, *raters])
        wanted = chosen & (Participant.id.in_(participants) | _HAS_COUNTS)
    ids = select(Participant.id).where(chosen)
    kinds = kind_ids(session, study)
    friends = read_frame(
        session,
        select(Friend.participant_id, Friend.number, Participant.person_key, Friend.person_key)
        .join(Participant)
        .where(wanted),
        dict.fromkeys((PARTICIPANT, FRIEND, "ego", "alter"), pl.Int64),
    )
    coverage = read_frame(
        session,
        select(Coverage.participant_id, Coverage.direction, Coverage.kind_id).where(
            Coverage.participant_id.in_(ids)
        ),
        {PARTICIPANT: pl.Int64, "direction": pl.String, "kind": pl.Int64},
    )
    key = (StoredCount.participant_id, StoredCount.friend_number, StoredCount.direction)
    counts = read_frame(
        session,
        select(*key, StoredCount.kind_id, func.sum(StoredCount.amount))
        .where(StoredCount.participant_id.in_(ids))
        .group_by(*key, StoredCount.kind_id),
        {
            PARTICIPANT: pl.Int64,
            FRIEND: pl.Int64,
            "direction": pl.String,
            "kind": pl.Int64,
            "amount": pl.Float64,
        },
    )
    return InteractionTable(_spread(friends, coverage, counts, kinds), tuple(kinds))


def _spread(
    friends: pl.DataFrame, coverage: pl.DataFrame, counts: pl.DataFrame, kinds: dict[str, int]
) -> pl.DataFrame:
    """A row per friend and direction, and a column per kind: 0 if covered, else null."""
    is_kind = {name: pl.col("kind") == kind_id for name, kind_id in kinds.items()}
    covered = coverage.group_by(PARTICIPANT, "direction").agg(
        matches.any().alias(f"#has {name}") for name, matches in is_kind.items()
    )
    totals = (
        counts.with_columns(
            (pl.col("amount") * matches).alias(f"#sum {name}") for name, matches in is_kind.items()
        )
        .drop("kind", "amount")
        .group_by(PARTICIPANT, FRIEND, "direction")
        .sum()
    )
    return (
        friends.join(covered, on=PARTICIPANT, how="left")
        .with_columns(pl.col("direction").fill_null("in"))
        .join(totals, on=[PARTICIPANT, FRIEND, "direction"], how="left")
        .sort("ego", "direction", "alter")
        .select(
            PARTICIPANT,
            FRIEND,
            pseudonyms("ego"),
            pseudonyms("alter"),
            "direction",
            *(
                pl.when(pl.col(f"#has {name}"))
                .then(pl.col(f"#sum {name}").fill_null(0))
                .alias(name)
                for name in kinds
            ),
        )
    )


def raters_within_reach(
    session: Session, study: Study, participants: Collection[int], depth: int
) -> set[int]:
    """The others at most depth - 1 edges from these: all who can add to their scores."""
    reached, frontier = set(participants), set(participants)
    for _ in range(depth - 1):
        linked = select(Friend.person_key).where(Friend.participant_id.in_(frontier), _HAS_COUNTS)
        neighbours = (
            select(Participant.id)
            .join(Import)
            .where(
                Participant.study_id == study.id,
                Participant.person_key.in_(linked),
                Import.state == ImportState.GIVEN,
            )
        )
        frontier = set(session.scalars(neighbours)) - reached
        reached |= frontier
    return reached - set(participants)


def load_rankings(session: Session, study: Study) -> pl.DataFrame:
    rows = read_frame(
        session,
        select(Participant.person_key, Answer.question, Friend.person_key, Pick.rank, Wave.number)
        .select_from(Pick)
        .join(Answer)
        .join(Wave)
        .join(Participant, Participant.id == Answer.participant_id)
        .outerjoin(Friend, Friend.named_by(Pick))
        .where(Participant.study_id == study.id)
        .order_by(Participant.person_key, Answer.id, Pick.place),
        {
            "ego": pl.Int64,
            "question": pl.String,
            "alter": pl.Int64,
            "rank": pl.Float64,
            "wave": pl.Int64,
        },
    )
    return rows.with_columns(pseudonyms("ego"), pseudonyms("alter"), pl.col("wave").cast(pl.String))


def pseudonyms(column: str) -> pl.Expr:
    return pl.format(pseudonym("{}"), column).alias(column)
