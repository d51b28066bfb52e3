from pathlib import Path

import pytest

from benchmarks.postgresql import DEBIAN_FOLDERS, running_postgresql
from tests.support.programs import FULL_TRIALS, find_program


@pytest.fixture(scope="session")
def postgresql():
    programs = Path(find_program(["initdb"], DEBIAN_FOLDERS)).parent
    with running_postgresql(programs, fsync=FULL_TRIALS) as server:
        yield server


@pytest.fixture(params=["sqlite", "postgresql"])
def either_database(request, home, monkeypatch):
    """Runs the test once on each engine."""
    if request.param == "postgresql":
        url = request.getfixturevalue("postgresql").new_database()
        monkeypatch.setenv("TRUSTSURVEY_DATABASE_URL", url)
    return request.param
