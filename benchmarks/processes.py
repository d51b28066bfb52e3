"""The time and peak memory of a whole command, on Linux."""

import os
import subprocess
import sys
import tempfile
import time
from typing import NamedTuple


class Measured(NamedTuple):
    seconds: float
    megabytes: float
    output: str

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:,.0f} MB at the peak"


def measure_command(*arguments: object) -> Measured:
    command = [sys.executable, "-m", "trustsurvey", *map(str, arguments)]
    with tempfile.TemporaryFile("w+", encoding="utf-8") as output:
        started = time.perf_counter()
        with subprocess.Popen(command, stdout=output, stderr=subprocess.DEVNULL) as process:
            _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        if status:
            raise SystemExit(f"Failed: {' '.join(command)}")
        output.seek(0)
        return Measured(seconds, usage.ru_maxrss * 1024 / 1e6, output.read())
