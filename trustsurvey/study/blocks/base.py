"""What every block of a study file has."""

from dataclasses import dataclass
from typing import Annotated, ClassVar

from pydantic import BaseModel, ConfigDict, StringConstraints

Name = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]*$", max_length=60)]
Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True)


@dataclass(frozen=True)
class Standing:
    """What decides which steps a participant gets, and which of them she has done."""

    friend_count: int | None  # None until she has given her friends
    answered: frozenset[str]


class Block(Section):
    """One or more pages of the survey. Each is a step, whose answer is stored by its name."""

    type: str
    key: Name

    needs_friends: ClassVar[bool] = False
    # The types of block that may not come later.
    comes_after: ClassVar[tuple[str, ...]] = ()

    @property
    def steps(self) -> list[str]:
        return [self.key]

    def applies(self, standing: Standing) -> bool:
        return not (self.needs_friends and standing.friend_count == 0)

    def is_done(self, step: str, standing: Standing) -> bool:
        return step in standing.answered
