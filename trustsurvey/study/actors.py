"""A made-up participant, as the simulation of each block meets her."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from trustsurvey.sources.synthetic.population import Persona
from trustsurvey.study.blocks.base import Block
from trustsurvey.study.models import Answer, Participant, Participation, Pick
from trustsurvey.study.survey import new_answer


class Actor(NamedTuple):
    persona: Persona
    participant: Participant
    participation: Participation

    def random(self, block: Block) -> np.random.Generator:
        return np.random.default_rng([self.participation.seed, *block.key.encode()])

    def answer(
        self, block: Block, step: str, value: dict[str, Any], picks: Sequence[Pick] = ()
    ) -> Answer:
        return new_answer(self.participant, self.participation.wave, step, block.type, value, picks)
