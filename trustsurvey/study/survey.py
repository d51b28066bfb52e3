"""One participant's way through the steps of her wave, and storing her answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Select, bindparam, select
from sqlalchemy.orm import Session
from sqlalchemy.orm.attributes import set_committed_value

from trustsurvey.errors import InputError, phrase
from trustsurvey.study.blocks import ListsBlock
from trustsurvey.study.blocks.base import Block, Standing
from trustsurvey.study.database import lock
from trustsurvey.study.friends import erase_names
from trustsurvey.study.imports import find_import
from trustsurvey.study.models import (
    Answer,
    Draft,
    ImportState,
    Participant,
    Participation,
    Pick,
    ShownList,
    Wave,
    now,
)
from trustsurvey.study.studies import file_of
from trustsurvey.study.study_file import StudyFile

_ANSWERS, _DRAFTS, _ANY_LIST, _FINISHED_AT = (
    select(what)
    .filter_by(participant_id=bindparam("participant"), wave_id=bindparam("wave"))
    .execution_options(populate_existing=True)
    for what in (Answer, Draft, ShownList.id, Participation.finished_at)
)


class OutOfDateError(InputError):
    """A form came from a page that no longer shows what is stored."""

    def __init__(self) -> None:
        super().__init__(
            phrase("That page was out of date, so nothing changed. This is your latest answer.")
        )


@dataclass(frozen=True)
class Step:
    name: str
    block: Block
    position: int  # within its block


def steps_for(file: StudyFile, standing: Standing) -> list[Step]:
    return [
        Step(name, block, position)
        for block in file.blocks
        if block.applies(standing)
        for position, name in enumerate(block.steps)
    ]


class Survey:
    def __init__(
        self,
        session: Session,
        participant: Participant,
        participation: Participation,
        language: str | None = None,
    ) -> None:
        self.session, self.participant, self.participation = session, participant, participation
        self.file = file_of(participation.wave, language or participation.language)
        self._load()

    @property
    def finished(self) -> bool:
        return self.participation.finished_at is not None

    @property
    def current_step(self) -> Step | None:
        """The first that is not done."""
        return next((step for step in self.steps if not self.is_done(step)), None)

    @property
    def is_between_visits(self) -> bool:
        """Whether her next step is a list that waits until the researcher opens the grading."""
        block = self.current_step.block if self.current_step else None
        waits = isinstance(block, ListsBlock) and block.second_visit
        return waits and self.participation.wave.grading_opened_at is None

    def is_done(self, step: Step) -> bool:
        return step.block.is_done(step.name, self.standing)

    def open_step(self, name: str) -> Step | None:
        """The step, if she has got that far and has not finished."""
        for step in [] if self.finished else self.steps:
            if step.name == name:
                return step
            if not self.is_done(step):
                break
        return None

    def neighbour(self, step: Step, offset: int) -> Step | None:
        place = self.steps.index(step) + offset
        return self.steps[place] if 0 <= place < len(self.steps) else None

    def has_seen_lists(self) -> bool:
        return bool(self._her_rows(_ANY_LIST))

    def begin_change(self) -> None:
        """Make her other requests wait until this one commits, and see what they stored."""
        if not lock(self.session, self.participant):
            raise OutOfDateError
        (finished_at,) = self._her_rows(_FINISHED_AT)
        set_committed_value(self.participation, "finished_at", finished_at)
        self._load()

    def version_of(self, step: Step) -> int:
        return self.answers[step.name].version if step.name in self.answers else 0

    def answer(self, step: Step, value: dict[str, Any], seen_version: int) -> None:
        """Store an answer. The same one again changes nothing; another needs a current page."""
        self.begin_change()
        stored = self.answers.get(step.name)
        if stored is None or stored.value != value:
            if self.finished or seen_version != self.version_of(step):
                raise OutOfDateError
            self.store(step, value)
        self.commit()

    def store(self, step: Step, value: dict[str, Any]) -> Answer:
        if step.name not in self.answers:
            self.answers[step.name] = new_answer(
                self.participant, self.participation.wave, step.name, step.block.type
            )
            self.session.add(self.answers[step.name])
        answer = self.answers[step.name]
        answer.value, answer.version, answer.answered_at = value, answer.version + 1, now()
        return answer

    def commit(self) -> None:
        """She counts as finished in the very transaction that stores her last answer."""
        self._take_stock()
        if self.current_step is None and not self.finished:
            self.participation.finished_at = now()
            if self.job:
                erase_names(self.session, self.participant)
        self.session.commit()

    def _load(self) -> None:
        self.job = find_import(self.session, self.participant)
        self.answers: dict[str, Answer] = {each.question: each for each in self._her_rows(_ANSWERS)}
        self.drafts: dict[str, Draft] = {each.question: each for each in self._her_rows(_DRAFTS)}
        self._take_stock()

    def _her_rows(self, query: Select[Any]) -> Sequence[Any]:
        hers = {"participant": self.participant.id, "wave": self.participation.wave_id}
        return self.session.scalars(query, hers).all()

    def _take_stock(self) -> None:
        # A ranking that she went back and changed is open again, until she confirms it.
        reopened = {name for name, draft in self.drafts.items() if not draft.value["confirmed"]}
        given = self.job if self.job and self.job.state == ImportState.GIVEN else None
        self.standing = Standing(
            friend_count=given.friend_count if given else None,
            answered=frozenset(self.answers.keys() - reopened),
        )
        self.steps = steps_for(self.file, self.standing)


def new_answer(
    participant: Participant,
    wave: Wave,
    question: str,
    block_type: str,
    value: dict[str, Any] | None = None,
    picks: Sequence[Pick] = (),
) -> Answer:
    return Answer(
        participant_id=participant.id,
        wave_id=wave.id,
        revision_id=wave.revision_id,
        question=question,
        block_type=block_type,
        value=value or {},
        version=0,
        answered_at=now(),
        picks=list(picks),
    )
