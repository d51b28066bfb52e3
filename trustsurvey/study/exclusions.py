"""Whose answers the analysis leaves out, and why. Nothing of theirs is deleted."""

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from trustsurvey.study.models import Answer, Participant, Participation, Study
from trustsurvey.study.studies import all_waves, file_of
from trustsurvey.study.tasks import forget_results

REASONS = {
    "researcher": "Excluded by a researcher",
    "attention": "Failed an attention check",
    "repeated_id": "Came with a recruitment id that had already finished or begun",
    "earlier_wave": "Ranked her friends in an earlier wave, so may have been calibrated on",
}


def find_exclusions(session: Session, study: Study) -> dict[tuple[int, int], str]:
    """The first of REASONS that applies, by a participant's key and a wave's number."""
    waves = {wave.id: wave for wave in all_waves(session, study)}
    found: dict[tuple[int, int], str] = {}
    hers = select(Participant.person_key).filter_by(study_id=study.id)
    for key in session.scalars(hers.filter_by(is_excluded=True)):
        found |= {(key, wave.number): "researcher" for wave in waves.values()}

    for wave in waves.values():
        checks = {block.key: block for block in file_of(wave).blocks if block.is_attention_check}
        answers = hers.add_columns(Answer.question, Answer.value).join(Answer)
        for key, question, value in session.execute(
            answers.where(Answer.wave_id == wave.id, Answer.question.in_(checks))
        ):
            if checks[question].is_failed_by(value):
                found.setdefault((key, wave.number), "attention")

    # Ids are public, so a stranger's unfinished start must not spoil its owner's answers.
    recruited = (
        hers.add_columns(Participant.panel_key, Participation.wave_id)
        .join(Participation)
        .where(Participant.panel_key.is_not(None))
        .order_by(Participation.finished_at.nulls_last(), Participant.id)
    )
    holders: dict[bytes | None, int] = {}
    for key, panel_key, wave_id in session.execute(recruited):
        if holders.setdefault(panel_key, key) != key:
            found.setdefault((key, waves[wave_id].number), "repeated_id")

    if len(waves) > 1:
        first_ranked = (
            hers.add_columns(func.min(Answer.wave_id))
            .join(Answer)
            .where(Answer.block_type == "ranking")
            .group_by(Participant.person_key)
        )
        for key, wave_id in session.execute(first_ranked):
            for later in (wave for wave in waves.values() if wave.id > wave_id):
                found.setdefault((key, later.number), "earlier_wave")
    return found


def exclude(session: Session, participant: Participant, *, is_excluded: bool) -> None:
    participant.is_excluded = is_excluded
    forget_results(session, participant.study)
