"""The participant chooses whether the others can find her, and under which name."""

from typing import ClassVar, Literal

from trustsurvey.study.blocks.base import Block, Name

MAX_NAME_LENGTH = 40


class DirectoryBlock(Block):
    type: Literal["directory"]
    key: Name = "directory"

    is_single: ClassVar[bool] = True
