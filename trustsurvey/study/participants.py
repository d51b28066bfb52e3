"""A participant's life in a study: enrolment, consent, ways back in, and erasure."""

import base64
import hashlib
import secrets

from sqlalchemy import bindparam, delete, select
from sqlalchemy.orm import Session

from trustsurvey.errors import InputError, phrase
from trustsurvey.study.database import lock
from trustsurvey.study.keys import Key, random_number
from trustsurvey.study.models import Participant, Participation, Study, Wave
from trustsurvey.study.name_links import revising_links
from trustsurvey.study.studies import current_wave

_BY_SESSION = select(Participant).filter_by(
    study_id=bindparam("study"), session_token=bindparam("token")
)
_LATEST_PARTICIPATION = (
    select(Participation)
    .filter_by(participant_id=bindparam("participant"))
    .order_by(Participation.wave_id.desc())
    .limit(1)
)


def new_session_token() -> str:
    return secrets.token_urlsafe(24)


def enrol(session: Session, study: Study, session_token: str | None = None) -> Participant:
    installation_key: Key = session.info["key"]
    sealed_key = installation_key.new_sealed_key()
    participant = Participant(
        study=study,
        person_key=random_number(),
        session_token=session_token or new_session_token(),
        link_hash=_link_hash(_link_token(Key(installation_key.unseal(sealed_key)))),
        sealed_key=sealed_key,
    )
    session.add(participant)
    session.flush()
    return participant


def give_consent(
    session: Session, study: Study, session_token: str, revision_number: int
) -> Participant:
    """Record consent to the text of that revision, enrolling her if she is new.

    The token comes from her browser, so a form that is sent twice makes one participant.
    """
    lock(session, study)
    wave = current_wave(session, study)
    if wave.revision.number != revision_number:
        raise InputError(phrase("This text has changed since you opened it. Please read it again."))
    participant = find_by_session(session, study, session_token) or enrol(
        session, study, session_token
    )
    if find_participation(session, participant) is None:
        join_wave(session, participant, wave)
    return participant


def join_wave(session: Session, participant: Participant, wave: Wave) -> Participation:
    participation = Participation(
        participant_id=participant.id, wave=wave, revision_id=wave.revision_id, seed=random_number()
    )
    session.add(participation)
    session.flush()
    return participation


def find_participation(session: Session, participant: Participant) -> Participation | None:
    """She stays in the wave in which she consented, also when a later one opens."""
    return session.scalar(_LATEST_PARTICIPATION, {"participant": participant.id})


def find_by_session(session: Session, study: Study, token: str) -> Participant | None:
    return session.scalar(_BY_SESSION, {"study": study.id, "token": token})


def find_by_link(session: Session, study: Study, token: str) -> Participant | None:
    return session.scalar(
        select(Participant).filter_by(study_id=study.id, link_hash=_link_hash(token))
    )


def find_by_identity(session: Session, study: Study, identity: str) -> Participant | None:
    key = study.key.digest("identity", identity)
    return session.scalar(select(Participant).filter_by(study_id=study.id, identity_key=key))


def link_token(participant: Participant) -> str:
    """Derived from her key, so that the database alone does not give it away."""
    return _link_token(participant.key)


def adopt_identity(session: Session, participant: Participant, identity: str) -> Participant:
    """Whoever signed in as `identity` before, or else `participant`, who now takes it."""
    study = participant.study
    lock(session, study)
    known = find_by_identity(session, study, identity)
    if known is None:
        participant.identity_key = study.key.digest("identity", identity)
    return known or participant


def delete_participant(session: Session, participant: Participant) -> None:
    """Her key goes with her row, and every row of hers by cascade."""
    if participant.name_key is not None:
        with revising_links(session, participant.study):
            participant.name_key = None
    session.execute(delete(Participant).filter_by(id=participant.id))


def pseudonym(person_key: int | str) -> str:
    """A person's id in exports. The letter stops spreadsheets from reading it as a number."""
    return f"p{person_key}"


def _link_token(key: Key) -> str:
    return base64.b32encode(key.digest("link")[:20]).decode().lower()


def _link_hash(token: str) -> bytes:
    return hashlib.sha256(token.encode()).digest()
