"""Opening the installation and a study for one command."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

from trustsurvey.cli.output import say

if TYPE_CHECKING:
    from sqlalchemy.orm import Session

    from trustsurvey.study.installation import Installation
    from trustsurvey.study.models import Study


@contextmanager
def opened_installation() -> "Iterator[tuple[Installation, Session]]":
    """Commits at the end, or stores nothing. Deletion dates hold even where no server runs."""
    from trustsurvey.study.fieldwork import delete_what_is_due, deletion_warnings
    from trustsurvey.study.installation import Installation

    with closing(Installation()) as installation, installation.transaction() as session:
        delete_what_is_due(installation, session)
        for warning in deletion_warnings(session):
            say(warning)
        yield installation, session


@contextmanager
def opened_study(name: str | None) -> "Iterator[tuple[Installation, Session, Study]]":
    from trustsurvey.study.studies import choose_study

    with opened_installation() as (installation, session):
        study = choose_study(session, name)
        if study.state == "deleted":
            say(f"The data of {study.name} has been deleted.")
        yield installation, session, study


def log_action(session: "Session", study: "Study", action: str) -> None:
    from trustsurvey.study import audit

    audit.record(session, study, audit.COMMAND_LINE, action)


def say_if_not_open(session: "Session", study: "Study") -> bool:
    from trustsurvey.study.studies import current_wave, file_of

    missing = [] if study.synthetic else file_of(current_wave(session, study)).missing_keys
    if missing:
        say(
            f"{study.name} does not open until its file has: {', '.join(missing)}. Edit the file "
            "and run `trustsurvey init`, or give that command --contact and --delete-on."
        )
    return bool(missing)
