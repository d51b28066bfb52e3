"""A real PostgreSQL on loopback, in a folder of its own, for tests and benchmarks."""

import itertools
import os
import shutil
import socket
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psycopg

DEBIAN_FOLDERS = sorted(Path("/usr/lib/postgresql").glob("*/bin"))


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


class PostgreSQL:
    def __init__(self, programs: Path, folder: Path, *, fsync: bool) -> None:
        self._programs, self.folder, self._port = programs, folder, free_port()
        self._options = f"-h 127.0.0.1 -p {self._port} -k {folder} -c fsync={fsync}"
        self._numbers = itertools.count()
        # PostgreSQL refuses to run as root.
        self._user = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
        if self._user:
            shutil.chown(folder, self._user)
        self._run("initdb", "-U", "tester", "-A", "trust", "-E", "UTF8", "--no-sync", "--no-locale")

    def start(self) -> None:
        self._run("pg_ctl", "-w", "-o", self._options, "-l", f"{self.folder}/log", "start")

    def crash(self) -> None:
        self._run("pg_ctl", "-m", "immediate", "stop", check=False)

    def new_database(self) -> str:
        server, name = f"postgresql://tester@127.0.0.1:{self._port}", f"db{next(self._numbers)}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{server}/{name}"

    def _run(self, program: str, *arguments: str, check: bool = True) -> None:
        command = [str(self._programs / program), "-D", f"{self.folder}/data", *arguments]
        subprocess.run(
            command, user=self._user, cwd=self.folder, check=check, stdout=subprocess.DEVNULL
        )


@contextmanager
def running_postgresql(programs: Path, *, fsync: bool) -> Iterator[PostgreSQL]:
    with tempfile.TemporaryDirectory() as folder:
        server = PostgreSQL(programs, Path(folder), fsync=fsync)
        server.start()
        try:
            yield server
        finally:
            server.crash()
