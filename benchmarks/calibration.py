"""The exact calibration beside a NumPy sweep and SciPy's differential evolution.

python -m benchmarks.calibration [--seeds 101 102 103] [FOLDER ...]

A FOLDER holds an interactions.csv and a rankings.csv; its first question is used.
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
from scipy.optimize import Bounds, differential_evolution
from scipy.sparse import csr_array

from trustsurvey.analysis.calibration.calibrate import calibrate, planes_for
from trustsurvey.analysis.calibration.grid import Grid
from trustsurvey.analysis.picks import Picks, find_picks
from trustsurvey.defaults import DEFAULT_GRID
from trustsurvey.sources.csv_output import write_folder
from trustsurvey.sources.files import read_interactions, read_rankings
from trustsurvey.sources.synthetic.tables import synthetic_tables
from trustsurvey.trust.arrays import Floats
from trustsurvey.trust.interactions import Interactions

GRID = Grid.parse(DEFAULT_GRID)


class Objective:
    """The mean rank difference of many weightings at once. The peers get our merged planes."""

    def __init__(self, interactions: Interactions, picks: Picks) -> None:
        planes = planes_for(interactions, picks, "direct", GRID)
        self._planes, self._normals = planes, planes.normals.astype(float)
        columns = np.arange(len(planes.repeats))
        self._by_pick = csr_array((planes.repeats.astype(float), columns, planes.starts))
        self._participants = len(np.unique(interactions.egos[picks.rows]))

    def __call__(self, weights: Floats) -> Floats:
        planes = self._planes
        ranks = planes.base_ranks[:, None] + self._by_pick @ np.sign(self._normals @ weights)
        nearest = np.clip(ranks, planes.first_positions[:, None], planes.last_positions[:, None])
        return np.asarray(abs(ranks - nearest).sum(axis=0) / 2 / self._participants)


def compare(name: str, folder: Path) -> None:
    interactions = read_interactions(folder / "interactions.csv").interactions()
    picks = find_picks(interactions, read_rankings(folder / "rankings.csv"))[0]
    kinds = len(interactions.kinds)
    calibrate(interactions, picks, grid="1:2:1")  # loads the compiled code
    ours = calibrate(interactions, picks)
    normalized = calibrate(interactions, picks, "normalized")

    objective, random = Objective(interactions, picks), np.random.default_rng(0)
    started = time.perf_counter()
    for _ in range(100):
        objective(random.integers(GRID.start, GRID.stop + 1, (kinds, 64)).astype(float))
    sweep = (time.perf_counter() - started) / 6400 * ours.combinations

    started = time.perf_counter()
    evolved = differential_evolution(
        objective,  # type: ignore[arg-type]
        Bounds([GRID.start] * kinds, [GRID.stop] * kinds),
        integrality=[True] * kinds,
        tol=0,
        maxiter=300,
        vectorized=True,
        updating="deferred",
        polish=False,
        rng=0,
    )
    evolution = time.perf_counter() - started
    print(
        f"{name}: exact {ours.search_seconds:.2f} s ({ours.rank_difference:.4f}), "
        f"normalized {normalized.search_seconds:.2f} s; "
        f"sweep {sweep / 86400:.1f} days, extrapolated ({sweep / ours.search_seconds:,.0f}x); "
        f"evolution {evolution:.2f} s ({evolved.fun:.4f})"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--seeds", nargs="*", type=int, default=[101, 102, 103])
    parser.add_argument("--participants", type=int, default=100)
    arguments = parser.parse_args()
    for folder in arguments.folders:
        compare(folder.name, folder)
    for seed in arguments.seeds:
        with tempfile.TemporaryDirectory() as scratch:
            interactions, rankings = synthetic_tables(arguments.participants, seed)
            tables = {"interactions": interactions, "rankings": rankings}
            write_folder(tables, Path(scratch), replace=False)
            compare(f"synthetic, seed {seed}", Path(scratch))


if __name__ == "__main__":
    main()
