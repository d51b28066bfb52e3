"""Every benchmark of docs/performance.md, each with its peers, in one run.

python -m benchmarks [--otree PROGRAM] [--data FOLDER]
"""

import argparse
import subprocess
import sys
from pathlib import Path

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--otree", type=Path, help="oTree's program, in an environment of its own.")
parser.add_argument("--data", type=Path, help="A folder that holds the highschool data.")
arguments = parser.parse_args()
for name, *options in [
    ("calibration", *([arguments.data / "highschool"] if arguments.data else [])),
    ("scoring",),
    ("survey", *(["--otree", arguments.otree] if arguments.otree else [])),
    ("scale", "--report"),
    ("archive",),
]:
    print(f"\n{name}", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *map(str, options)], check=True)
