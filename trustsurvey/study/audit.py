"""A study's log of exports, deletions and other changes."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from trustsurvey.study.models import LogEntry, Study

# No researcher's name has a space.
COMMAND_LINE = "the command line"
A_PARTICIPANT = "a participant"
THE_SCHEDULE = "the schedule"
PAYMENTS = "Export the recruitment ids"


def record(session: Session, study: Study, actor: str, action: str) -> None:
    session.add(LogEntry(study_id=study.id, actor=actor, action=action))


def log_of(session: Session, study: Study) -> list[LogEntry]:
    """Newest first."""
    entries = select(LogEntry).filter_by(study_id=study.id)
    return list(session.scalars(entries.order_by(LogEntry.id.desc())))


def export_action(*, comments: bool) -> str:
    return "Export the data" + ", with comments" * comments
