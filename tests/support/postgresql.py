import itertools
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import psycopg
import pytest

from tests.support.programs import find_program, free_port

_numbers = itertools.count()


@pytest.fixture(scope="session")
def postgresql_server():
    programs = Path(find_program(["initdb"], Path("/usr/lib/postgresql").glob("*/bin"))).parent
    # PostgreSQL refuses to run as root.
    user = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments):
            command = [programs / program, "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        port = free_port()
        run("initdb", "-U", "tester", "-A", "trust", "-E", "UTF8", "--no-sync", "--no-locale")
        options = f"-h 127.0.0.1 -p {port} -k {folder} -c fsync=off"
        run("pg_ctl", "-w", "-o", options, "-l", f"{folder}/log", "start")
        yield f"postgresql://tester@127.0.0.1:{port}"
        run("pg_ctl", "-m", "immediate", "stop")


@pytest.fixture(params=["sqlite", "postgresql"])
def either_database(request, home, monkeypatch):
    """Runs the test once on each engine."""
    if request.param == "postgresql":
        server, name = request.getfixturevalue("postgresql_server"), f"test{next(_numbers)}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        monkeypatch.setenv("TRUSTSURVEY_DATABASE_URL", f"{server}/{name}")
    return request.param
