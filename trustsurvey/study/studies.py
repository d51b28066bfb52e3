"""Creating and finding studies, and moving them from wave to wave."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from sqlalchemy import bindparam, exists, select
from sqlalchemy.orm import Session

from trustsurvey.defaults import DEFAULT_STUDY
from trustsurvey.errors import InputError
from trustsurvey.study.database import lock
from trustsurvey.study.models import Answer, Kind, Participation, Revision, Study, Wave
from trustsurvey.study.study_file import StudyFile, bundled_study, parse_study_file, read_study_file
from trustsurvey.trust.weights import DEFAULT_WEIGHTS, complete_weights

_STUDY_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,59}")
# Queries that every page makes are built once: building one costs more than running it.
_BY_NAME = select(Study).filter_by(name=bindparam("name"))


def check_study_name(name: str) -> str:
    if not _STUDY_NAME.fullmatch(name):
        raise InputError(
            f"{name!r} cannot name a study, since it goes into links. "
            "Use up to 60 small letters, digits, - and _."
        )
    return name


def create_study(session: Session, name: str, text: str, *, synthetic: bool = False) -> Study:
    parse_study_file(text)
    study = Study(
        name=check_study_name(name),
        synthetic=synthetic,
        sealed_key=session.info["key"].new_sealed_key(),
    )
    session.add(study)
    session.flush()
    revision = Revision(study_id=study.id, number=1, text=text)
    session.add(Wave(study_id=study.id, number=1, revision=revision, weights=DEFAULT_WEIGHTS))
    session.flush()
    return study


def set_up_study(
    session: Session, home: Path, name: str, file: Path | None = None
) -> tuple[Study, Wave, Path]:
    """Create or revise a study from `file`, by default its own file in the home folder."""
    study = find_study(session, check_study_name(name))
    path = file or home / f"{name}.toml"
    if not path.exists():
        text = current_wave(session, study).revision.text if study else bundled_study(DEFAULT_STUDY)
        path.write_text(text, encoding="utf-8")
    text = read_study_file(path)
    study = study or create_study(session, name, text)
    return study, revise_study(session, study, text), path


def find_study(session: Session, name: str) -> Study | None:
    return session.scalar(_BY_NAME, {"name": name}) if _STUDY_NAME.fullmatch(name) else None


def all_studies(session: Session) -> list[Study]:
    return list(session.scalars(select(Study).order_by(Study.id)))


def choose_study(session: Session, name: str | None = None) -> Study:
    """The study named; else the only real one; else the only demo."""
    studies = all_studies(session)
    names = ", ".join(study.name for study in studies)
    if not studies:
        raise InputError("There is no study yet. Run `trustsurvey init` or `trustsurvey demo`.")
    if name is not None:
        candidates = [study for study in studies if study.name == name]
        if not candidates:
            raise InputError(f"There is no study {name!r}. The studies: {names}.")
    else:
        candidates = [study for study in studies if not study.synthetic] or studies
    if len(candidates) > 1:
        raise InputError(f"There are several studies. Choose one with --study: {names}.")
    return candidates[0]


def current_wave(session: Session, study: Study) -> Wave:
    latest = select(Wave).filter_by(study_id=study.id).order_by(Wave.number.desc()).limit(1)
    return session.scalars(latest.execution_options(populate_existing=True)).one()


def file_of(wave: Wave) -> StudyFile:
    return parse_study_file(wave.revision.text)


def revise_study(session: Session, study: Study, text: str) -> Wave:
    """Make `text` the study file for those who start from now on."""
    parse_study_file(text)
    lock(session, study)
    wave = current_wave(session, study)
    if wave.revision.text != text:
        wave = _changeable(session, wave)
        wave.revision = Revision(study_id=study.id, number=wave.revision.number + 1, text=text)
        session.flush()
    return wave


def use_weights(session: Session, study: Study, chosen: Mapping[str, float]) -> Wave:
    """Make these the weights for those who start from now on. Other kinds keep theirs."""
    lock(session, study)
    wave = current_wave(session, study)
    before = weights_of(wave, kind_ids(session, study))
    after = complete_weights(list(before), before | dict(chosen))
    if after != before:
        wave = _changeable(session, wave)
        wave.weights = wave.weights | after
        session.flush()
    return wave


def weights_of(wave: Wave, kinds: Iterable[str]) -> dict[str, float]:
    """A wave's weights for these kinds, or for the usual ones while there are none."""
    names = list(kinds) or list(DEFAULT_WEIGHTS)
    return complete_weights(names, {k: wave.weights[k] for k in names if k in wave.weights})


def kind_ids(session: Session, study: Study) -> dict[str, int]:
    """The kinds that the study has met, in column order."""
    kinds = select(Kind.name, Kind.id).filter_by(study_id=study.id).order_by(Kind.id)
    return dict(session.execute(kinds).all())


def register_kinds(session: Session, study: Study, names: Iterable[str]) -> dict[str, int]:
    wanted, known = list(dict.fromkeys(names)), kind_ids(session, study)
    if not set(wanted) <= set(known):
        lock(session, study)
        known = kind_ids(session, study)
        session.add_all(Kind(study_id=study.id, name=name) for name in wanted if name not in known)
        known = kind_ids(session, study)
    return known


def _changeable(session: Session, wave: Wave) -> Wave:
    """The wave itself if nobody has used it yet, or else a new one that follows it."""
    used = exists().where(Participation.wave_id == wave.id) | exists().where(
        Answer.wave_id == wave.id
    )
    if not session.scalar(select(used)):
        return wave
    following = Wave(
        study_id=wave.study_id, number=wave.number + 1, revision=wave.revision, weights=wave.weights
    )
    session.add(following)
    return following
