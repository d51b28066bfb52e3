"""The TOML file that defines a study."""

import tomllib
from functools import lru_cache
from importlib import resources
from pathlib import Path
from typing import Annotated, Self, TypeVar

from pydantic import Field, ValidationError, model_validator
from pydantic_core import ErrorDetails

from trustsurvey.errors import InputError
from trustsurvey.study.blocks import AnyBlock
from trustsurvey.study.blocks.base import Block, Name, Section, Text

MAX_BYTES = 1_000_000
OneBlock = TypeVar("OneBlock", bound=Block)


class StudyFile(Section):
    title: Text
    consent: Text
    thanks: Text
    calibration_question: Name | None = None
    blocks: list[Annotated[AnyBlock, Field(discriminator="type")]] = Field(min_length=1)

    @model_validator(mode="after")
    def _blocks_fit_together(self) -> Self:
        types = [block.type for block in self.blocks]
        if types.count("connect") > 1:
            raise ValueError("there can be only one connect block")
        for place, block in enumerate(self.blocks):
            if any(block.key == earlier.key for earlier in self.blocks[:place]):
                raise ValueError(f"two blocks have the key {block.key!r}")
            if block.needs_friends and "connect" not in types[:place]:
                raise ValueError(f"the block {block.key!r} needs a connect block before it")
            for later in self.blocks[place + 1 :]:
                if later.type in block.comes_after:
                    raise ValueError(f"the block {later.key!r} must come before {block.key!r}")
        return self

    def blocks_of(self, block_type: type[OneBlock]) -> list[OneBlock]:
        return [block for block in self.blocks if isinstance(block, block_type)]


@lru_cache(maxsize=64)
def parse_study_file(text: str, origin: str = "The study file") -> StudyFile:
    try:
        return StudyFile.model_validate(tomllib.loads(text))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{origin}: {error}") from None
    except RecursionError:
        raise InputError(f"{origin}: it is nested too deeply.") from None
    except ValidationError as invalid:
        raise InputError("\n".join(f"{origin}: {_describe(e)}" for e in invalid.errors())) from None


def read_study_file(path: Path) -> str:
    """The file's text, once it is known to be a valid study."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path}: a study file may have at most {MAX_BYTES:,} bytes.")
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path}: this is not UTF-8 text. Save it as UTF-8.") from None
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None
    parse_study_file(text, str(path))
    return text


def bundled_study(name: str) -> str:
    folder = resources.files("trustsurvey.study") / "bundled"
    files = {file.name.removesuffix(".toml"): file for file in folder.iterdir()}
    if name not in files:
        raise InputError(f"There is no bundled study {name!r}. Choose from: {', '.join(files)}.")
    return files[name].read_text(encoding="utf-8")


def _describe(error: ErrorDetails) -> str:
    place = list(error["loc"])
    if place[:1] == ["blocks"] and len(place) > 1:
        # pydantic counts from 0, and names the block's type next.
        place[:3] = [f"block {int(place[1]) + 1}"]
    causes = {"extra_forbidden": "there is no such key", "missing": "this key is required"}
    cause = causes.get(error["type"], error["msg"].removeprefix("Value error, "))
    return ": ".join([*map(str, place), cause])
