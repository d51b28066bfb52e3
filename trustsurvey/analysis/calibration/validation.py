"""How well calibrated weights do on other people, and how well the answers determine them."""

from dataclasses import dataclass

import numpy as np
from joblib import Parallel, delayed

from trustsurvey.analysis.calibration.calibrate import planes_for
from trustsurvey.analysis.calibration.grid import Grid
from trustsurvey.analysis.calibration.planes import Planes
from trustsurvey.analysis.calibration.search import GridSearch, Progress
from trustsurvey.analysis.folds import deal_folds
from trustsurvey.analysis.picks import Picks
from trustsurvey.errors import InputError
from trustsurvey.trust.arrays import Floats
from trustsurvey.trust.interactions import Interactions


@dataclass(frozen=True)
class Validation:
    """Rank differences are by participant, in the order of their numbers."""

    weights: Floats  # fitted to everyone
    in_sample: Floats
    fold_weights: Floats  # folds by kinds: fitted without that fold
    held_out: Floats
    values: Floats  # the grid's
    profiles: Floats  # kinds by values by participants: one weight moved, the others kept


def cross_validate(
    interactions: Interactions,
    picks: Picks,
    algorithm: str,
    grid: str,
    seed: int,
    progress: Progress | None = None,
) -> Validation:
    """Calibrate exactly on everyone, and without each fold of participants."""
    values, folds = Grid.parse(grid), deal_folds(interactions, picks, seed)
    if folds.max() < 1:
        raise InputError(f"Cross-validation needs answers to {picks.question} from 2 people.")
    planes = planes_for(interactions, picks, algorithm, values, folds)
    search = GridSearch(planes, values)
    search.run(progress)
    found, axis = np.array(search.best_weights), values.values()
    differences, own_fold = planes.rank_differences(found), folds[folds >= 0]
    moved = [np.where(is_kind, axis[:, None], found[-1]) for is_kind in np.eye(found.shape[1])]
    return Validation(
        weights=found[-1],
        in_sample=differences[-1],
        fold_weights=found[:-1],
        held_out=differences[own_fold, np.arange(len(own_fold))],
        values=axis,
        profiles=np.array([planes.rank_differences(line) for line in moved]),
    )


def resampled_weights(
    interactions: Interactions, picks: Picks, algorithm: str, grid: str, resamples: int, seed: int
) -> Floats:
    """The exact optimum of each bootstrap sample of participants, on joblib's current backend."""
    values = Grid.parse(grid)
    planes = planes_for(interactions, picks, algorithm, values)
    pickers = np.unique(planes.egos)
    by_id = pickers[np.argsort(interactions.people[pickers])]
    samples = np.random.default_rng(seed).choice(by_id, (resamples, len(by_id)))
    jobs = (delayed(_optimum)(planes.of_egos(sample), values) for sample in samples)
    return np.array(Parallel(n_jobs=-1, prefer="threads")(jobs))


def _optimum(planes: Planes, grid: Grid) -> list[float]:
    search = GridSearch(planes, grid)
    search.run(threads=1)
    return search.best_weights[-1]
