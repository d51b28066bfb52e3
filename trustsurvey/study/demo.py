"""A study filled with made-up participants who have already answered."""

import numpy as np
from sqlalchemy.orm import Session

from trustsurvey.defaults import THESIS_PARTICIPANTS
from trustsurvey.errors import InputError
from trustsurvey.sources.synthetic.population import Persona, Population
from trustsurvey.study.blocks import ListsBlock, RankingBlock, TextBlock
from trustsurvey.study.imports import give_unreviewed
from trustsurvey.study.models import Participant, Participation, Study, SyntheticPopulation, now
from trustsurvey.study.participants import enrol, join_wave
from trustsurvey.study.rankings import make_picks
from trustsurvey.study.shown_lists import find_top_friends, store_lists
from trustsurvey.study.studies import create_study, current_wave, file_of, find_study
from trustsurvey.study.study_file import bundled_study
from trustsurvey.study.survey import new_answer


def demo_study(
    session: Session, bundled: str, participants: int = THESIS_PARTICIPANTS, seed: int = 1
) -> Study:
    """The demo of a bundled study, filled on first use."""
    name = f"demo-{bundled}"
    if study := find_study(session, name):
        if not study.synthetic:
            raise InputError(f"A real study is called {name}. Use another TRUSTSURVEY_HOME.")
        return study
    return create_synthetic_study(session, name, bundled_study(bundled), participants, seed)


def create_synthetic_study(
    session: Session, name: str, text: str, participants: int, seed: int
) -> Study:
    study = create_study(session, name, text, synthetic=True)
    session.add(
        SyntheticPopulation(
            study_id=study.id, seed=seed, participants=participants, people_drawn=participants
        )
    )
    wave, population = current_wave(session, study), Population(seed, participants)
    cast = []
    for persona in map(population.persona, range(participants)):
        participant = enrol(session, study)
        give_unreviewed(session, participant, population.record(persona))
        participation = join_wave(session, participant, wave)
        participation.seed, participation.finished_at = seed + persona.number, now()
        cast.append((persona, participant, participation))

    for block in file_of(wave).blocks:
        if isinstance(block, ListsBlock):
            _grade_lists(session, study, cast, block)
        for persona, participant, _ in cast:
            if isinstance(block, RankingBlock):
                friends = persona.ranking(block.key, block.picks).tolist()
                picks = make_picks(
                    participant, zip(friends, range(1, block.picks + 1), strict=False)
                )
                session.add(new_answer(participant, wave, block.key, block.type, picks=picks))
            elif isinstance(block, TextBlock):
                session.add(new_answer(participant, wave, block.key, block.type, {"text": ""}))
    session.flush()
    return study


def _grade_lists(
    session: Session,
    study: Study,
    cast: list[tuple[Persona, Participant, Participation]],
    block: ListsBlock,
) -> None:
    tops = find_top_friends(session, study, [participation for *_, participation in cast], block)
    for persona, participant, participation in cast:
        random = np.random.default_rng(participation.seed)
        for shown in store_lists(session, participation, block, tops[participant.id]):
            friends = [entry.friend_number for entry in shown.entries]
            grades = {sentence: persona.grade(friends, random) for sentence in block.sentences}
            session.add(
                new_answer(participant, participation.wave, shown.question, block.type, grades)
            )
