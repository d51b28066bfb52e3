"""Real programs that some tests need."""

import os
import shutil
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
FULL_TRIALS = os.environ.get("TRIALS") == "full"


def find_program(names, folders=()):
    """Skips the test if it is missing, except in CI, which installs all of them."""
    path = os.pathsep.join([*map(str, folders), os.environ["PATH"]])
    for name in names:
        if found := shutil.which(name, path=path):
            return found
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not installed")


def research_data(name):
    folder = Path(os.environ.get("RESEARCH_DATA", ROOT.parent / "shared" / "data")) / name
    if not folder.is_dir():
        pytest.skip(f"set RESEARCH_DATA to a folder that holds {name}")
    return folder


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.1)
    return result
