"""Keeping the results of a study's calibrations."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from trustsurvey.analysis.calibration.calibrate import Calibration
from trustsurvey.analysis.picks import Picks
from trustsurvey.errors import InputError
from trustsurvey.study.database import lock
from trustsurvey.study.models import StoredCalibration, Study, Wave


def store_calibration(
    session: Session,
    study: Study,
    picks: Picks,
    result: Calibration,
    *,
    algorithm: str,
    direction: str,
    grid: str,
) -> StoredCalibration:
    lock(session, study)
    wave = select(Wave).filter_by(study_id=study.id, number=int(picks.wave or 1))
    stored = StoredCalibration(
        study_id=study.id,
        number=len(all_calibrations(session, study)) + 1,
        wave=session.scalars(wave).one(),
        question=picks.question,
        algorithm=algorithm,
        direction=direction,
        grid=grid,
        weights=result.weights,
        rank_difference=result.rank_difference,
        participants=result.participants,
    )
    session.add(stored)
    return stored


def all_calibrations(session: Session, study: Study) -> list[StoredCalibration]:
    stored = select(StoredCalibration).filter_by(study_id=study.id)
    return list(session.scalars(stored.order_by(StoredCalibration.number)))


def find_calibration(session: Session, study: Study, number: int) -> StoredCalibration:
    stored = all_calibrations(session, study)
    if not 1 <= number <= len(stored):
        raise InputError(f"There is no calibration {number}. {study.name} has {len(stored)}.")
    return stored[number - 1]
