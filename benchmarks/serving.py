"""A trustsurvey server in a process and a home of its own."""

import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

COMMAND = [sys.executable, "-m", "trustsurvey"]


@contextmanager
def scratch_home() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["TRUSTSURVEY_HOME"] = str(Path(folder) / "home")
        yield Path(folder)


def run(*arguments: object) -> str:
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


@contextmanager
def serving(*arguments: object) -> Iterator[tuple[str, psutil.Process]]:
    """The survey's link, and the server."""
    command = [*COMMAND, *map(str, arguments), "--port", "0"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, text=True, **pipes) as server:  # type: ignore[call-overload]
        try:
            yield server.stdout.readline().strip(), psutil.Process(server.pid)
        finally:
            server.terminate()


@contextmanager
def peak_megabytes(process: psutil.Process) -> Iterator[list[float]]:
    """Yields a list whose one item is the most that the process and its children have held."""
    peak, done = [0.0], threading.Event()

    def watch() -> None:
        family = [process, *process.children(recursive=True)]
        while not done.wait(0.03):
            with suppress(psutil.Error):
                # Pages that forked processes share count once.
                sizes = [each.memory_full_info() for each in family]
                peak[0] = max(peak[0], sum(getattr(s, "pss", s.rss) for s in sizes) / 1e6)

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield peak
    finally:
        done.set()
        watcher.join()
