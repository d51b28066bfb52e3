"""Everything that a study holds of one participant, for her to download."""

from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from trustsurvey.study.counts import load_counts, load_monthly
from trustsurvey.study.directory import display_name, listed
from trustsurvey.study.friends import load_names
from trustsurvey.study.imports import find_import
from trustsurvey.study.models import (
    Answer,
    Draft,
    Judgement,
    Participant,
    Participation,
    Rating,
    RouteComment,
    ShownList,
)
from trustsurvey.study.participants import pseudonym, recruit_of
from trustsurvey.study.studies import file_of, kind_ids


def own_data(session: Session, participant: Participant) -> dict[str, Any]:
    """Friends go by number, since their pseudonyms would let her find them in a published export.

    Lists do not name their algorithms: she may still be grading, or may tell those who are.
    """

    def hers(model: Any) -> list[Any]:
        return list(session.scalars(select(model).filter_by(participant_id=participant.id)))

    job, recruit = find_import(session, participant), recruit_of(participant)
    return {
        "study": participant.study.name,
        "pseudonym": pseudonym(participant.person_key),
        "recruitment": recruit and recruit._asdict(),
        "consent": [
            {
                "text": file_of(each.wave, each.language).consent,
                "given_at": each.created_at,
                "finished_at": each.finished_at,
            }
            for each in hers(Participation)
        ],
        "import": job and {"source": job.source, "state": job.state, "given_at": job.given_at},
        "friends": _friends(session, participant, job.friend_count if job else 0),
        "answers": [
            {"question": each.question, "answered_at": each.answered_at}
            | each.value
            | ({"friends": [pick.friend_number for pick in each.picks]} if each.picks else {})
            for each in hers(Answer)
        ],
        "unconfirmed_answers": {
            each.question: each.value["picks"]
            for each in hers(Draft)
            if not each.value["confirmed"]
        },
        "lists": {
            each.question: [entry.friend_number for entry in each.entries]
            for each in hers(ShownList)
        },
        "display_name": display_name(session, participant) or None,
        "ratings": _ratings(session, hers(Rating)),
        "route_comments": _fields(
            hers(RouteComment), "scenario", "route", "stance", "text", "created_at", "hidden_at"
        ),
        "judgements": _fields(
            hers(Judgement), "scenario", "place", "author_class", "sign", "answered_at"
        ),
    }


def _fields(rows: list[Any], *names: str) -> list[dict[str, Any]]:
    return [{name: getattr(row, name) for name in names} for row in rows]


def _ratings(session: Session, ratings: list[Rating]) -> list[dict[str, Any]]:
    """An imported friend goes by number, and one from the directory by display name."""
    rated = listed(session, Participant.id.in_([each.rated_id for each in ratings]))
    names: dict[int | None, str] = {friend.number: friend.name for friend in rated}
    return [
        {"friend": names.get(each.rated_id, each.friend_number), "answered_at": each.answered_at}
        | each.points
        for each in ratings
    ]


def _friends(session: Session, participant: Participant, count: int) -> list[dict[str, Any]]:
    friends: list[dict[str, Any]] = [{"number": n, "counts": []} for n in range(count)]
    for number, name, hint in load_names(session, participant)[1]:
        friends[number] |= {"name": name, "hint": hint}
    kinds = {number: name for name, number in kind_ids(session, participant.study).items()}
    hers = Participant.id == participant.id
    for matrix, monthly in zip(
        load_counts(session, hers), load_monthly(session, hers), strict=True
    ):
        rows, columns = matrix.totals.nonzero()
        counts: list[Any] = monthly.tolist() or [
            (row, column, None, matrix.totals[row, column])
            for row, column in zip(rows, columns, strict=True)
        ]
        for friend, column, month, amount in counts:
            friends[friend]["counts"].append(
                {
                    "kind": kinds[int(matrix.kind_ids[column])],
                    "direction": matrix.direction,
                    "month": month and f"{month:%Y-%m}",
                    "amount": float(amount),
                }
            )
    return friends
