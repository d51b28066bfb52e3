"""A study's course: opening, pausing, ending, and the deletion of its data."""

from collections.abc import Callable
from dataclasses import dataclass

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from trustsurvey.errors import InputError
from trustsurvey.sources.reading import Reading
from trustsurvey.study import audit, imports
from trustsurvey.study.connecting import after_deleting
from trustsurvey.study.database import lock
from trustsurvey.study.directory import erase_display_names
from trustsurvey.study.friends import erase_names
from trustsurvey.study.installation import Installation
from trustsurvey.study.models import (
    Import,
    ImportState,
    Names,
    OAuthApp,
    Participant,
    Study,
    StudyState,
    Task,
    Wave,
    now,
)
from trustsurvey.study.revising import unused_wave
from trustsurvey.study.studies import all_studies, current_wave, file_of

WARNING_DAYS = 60
_UNDER_WAY = (StudyState.OPEN, StudyState.PAUSED)


@dataclass(frozen=True)
class Action:
    label: str
    effect: str
    states: tuple[StudyState, ...]  # in which it can be taken
    change: Callable[[Session, Study], object]
    is_final: bool = False


def _pause(_session: Session, study: Study) -> None:
    study.state = StudyState.PAUSED


def _resume(_session: Session, study: Study) -> None:
    study.state = StudyState.OPEN


def _open_grading(session: Session, study: Study) -> None:
    waves = update(Wave).filter_by(study_id=study.id, grading_opened_at=None)
    session.execute(waves.values(grading_opened_at=now()))


def _end(session: Session, study: Study) -> None:
    study.state = StudyState.ENDED
    named = select(Participant).join(Names).where(Participant.study_id == study.id)
    for participant in session.scalars(named).all():
        erase_names(session, participant)
    erase_display_names(session, study)


def _delete(session: Session, study: Study) -> None:
    """The study file, the weights and the log stay: they hold nothing of any one person."""
    for model in (Participant, Task, OAuthApp):
        session.execute(delete(model).filter_by(study_id=study.id))
    session.execute(delete(Study).filter_by(preview_of_id=study.id))
    study.state, study.sealed_key = StudyState.DELETED, session.info["key"].new_sealed_key()


ACTIONS = {
    "pause": Action(
        "Pause", "Nobody new can start. Those under way can finish.", (StudyState.OPEN,), _pause
    ),
    "resume": Action("Resume", "New participants can start.", (StudyState.PAUSED,), _resume),
    "open-grading": Action(
        "Open grading",
        "Those who wait for their second visit can grade their lists.",
        _UNDER_WAY,
        _open_grading,
    ),
    "next-wave": Action(
        "Open the next wave", "New participants join a new wave.", _UNDER_WAY, unused_wave
    ),
    "end": Action(
        "End the study",
        "Nobody can answer any more, and all names are erased. The results stay.",
        _UNDER_WAY,
        _end,
        is_final=True,
    ),
    "delete": Action(
        "Delete all data",
        "Every participant's counts and answers are deleted. Export them first.",
        (*_UNDER_WAY, StudyState.ENDED),
        _delete,
        is_final=True,
    ),
}


def take_action(
    installation: Installation, session: Session, study: Study, name: str, actor: str
) -> None:
    action = ACTIONS[name]
    lock(session, study)
    session.refresh(study)
    if study.state not in action.states:
        raise InputError(f"{study.name} is {study.state}, so that cannot be done.")
    readings = _stop_imports(session, study) if action.is_final else []
    action.change(session, study)
    audit.record(session, study, actor, action.label)
    session.commit()
    if action.is_final:
        after_deleting(installation, session, *readings)


def days_to_deletion(session: Session, study: Study) -> int | None:
    """None if there is nothing to delete: demos keep their made-up people."""
    date = file_of(current_wave(session, study)).delete_on
    if study.synthetic or study.state == StudyState.DELETED or date is None:
        return None
    return (date - now().date()).days


def deletion_warning(session: Session, study: Study) -> str | None:
    days = days_to_deletion(session, study)
    if days is None or days > WARNING_DAYS:
        return None
    date = file_of(current_wave(session, study)).delete_on
    return f"All data of {study.name} will be deleted on {date}, in {days} days. Export it first."


def deletion_warnings(session: Session) -> list[str]:
    return list(filter(None, (deletion_warning(session, study) for study in all_studies(session))))


def delete_what_is_due(installation: Installation, session: Session) -> None:
    for study in all_studies(session):
        if (days := days_to_deletion(session, study)) is not None and days <= 0:
            take_action(installation, session, study, "delete", audit.THE_SCHEDULE)


def _stop_imports(session: Session, study: Study) -> list[Reading | None]:
    unfinished = select(Participant).join(Import).where(Import.state != ImportState.GIVEN)
    importing = session.scalars(unfinished.where(Participant.study_id == study.id)).all()
    return [imports.discard(session, participant) for participant in importing]
