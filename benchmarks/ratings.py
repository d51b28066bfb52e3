"""Predicting ratings: accuracy and speed on FilmTrust, and memory on made-up ratings.

python -m benchmarks.ratings accuracy|speed FOLDER
python -m benchmarks.ratings scale [--ratings 1000000]

FOLDER holds FilmTrust's ratings.txt and trust.txt. `speed` needs scikit-surprise.
"""

import argparse
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.processes import measure_command
from trustsurvey.analysis.ratings.data import Ratings
from trustsurvey.analysis.ratings.evaluation import Measures, assign_folds, evaluate
from trustsurvey.analysis.ratings.methods import METHODS, Settings
from trustsurvey.analysis.ratings.neighbours import Pearson
from trustsurvey.sources.edges import read_edges
from trustsurvey.sources.ratings import read_ratings


def read_filmtrust(folder: Path, *, with_trust: bool = True) -> Ratings:
    trust = read_edges(folder / "trust.txt")
    ratings = read_ratings(folder / "ratings.txt")
    return Ratings.from_tables(ratings, trust if with_trust else trust.clear())


def show(title: str, views: dict[str, Measures]) -> None:
    parts = (
        f"{view} {found['mae']:.4f} / {found['rmse']:.4f} / {found['coverage']:.2%}"
        for view, found in views.items()
    )
    print(f"{title}: {'; '.join(parts)}", flush=True)


def accuracy(folder: Path, seeds: list[int]) -> None:
    print("MAE / RMSE / coverage")
    ratings, alone = read_filmtrust(folder), read_filmtrust(folder, with_trust=False)
    for name in METHODS[:-1]:
        show(f"{name}, leave one out", evaluate(ratings, name, Settings("mole"), folds=None))
    for seed in seeds:
        show(f"learned, 5 folds, seed {seed}", evaluate(ratings, "learned", seed=seed))
        show("  without trust", evaluate(alone, "learned", seed=seed))


def speed(folder: Path) -> None:
    from surprise import Dataset, KNNBasic, Reader

    ratings = read_filmtrust(folder)
    folds = assign_folds(ratings, 5, seed=0)
    Pearson(ratings).predict(ratings.users[:1], ratings.items[:1])  # loads the compiled code
    ours, theirs, differences = 0.0, 0.0, []
    for fold in range(5):
        training, test = ratings.only(folds != fold), ratings.only(folds == fold)
        training_rows, test_rows = (
            list(zip(part.users.tolist(), part.items.tolist(), part.values.tolist(), strict=True))
            for part in (training, test)
        )
        dataset = Dataset(Reader(rating_scale=ratings.scale))
        trainset = dataset.construct_trainset([(*row, None) for row in training_rows])

        started = time.perf_counter()
        predictions = Pearson(training).predict(test.users, test.items)
        ours += time.perf_counter() - started

        peer = KNNBasic(sim_options={"name": "pearson"}, verbose=False)
        started = time.perf_counter()
        peer.fit(trainset).test(test_rows)
        theirs += time.perf_counter() - started

        peer.k = ratings.shape[0]  # with every neighbour, it is the same method
        differences.append(abs(predictions - [found.est for found in peer.test(test_rows)]))
    made = np.concatenate(differences)
    print(
        f"pearson {ours:.2f} s, KNNBasic (k = 40) {theirs:.2f} s: {theirs / ours:.1f}x. "
        f"With all neighbours, {(made[~np.isnan(made)] < 1e-6).mean():.2%} of predictions agree."
    )
    files = folder / "ratings.txt", folder / "trust.txt"
    measured = measure_command("evaluate-ratings", *files, "--algorithm=merge", "--leave-one-out")
    print(f"merge, leave one out: {measured}")


def write_synthetic(folder: Path, count: int) -> None:
    """About 40 ratings and 3 edges a user. A few items get most of the ratings."""
    random = np.random.default_rng(1)
    user_count, item_count = count // 40, count // 100
    popularity = 1 / np.arange(10, item_count + 10)
    drawn = {
        "user": random.integers(user_count, size=2 * count),
        "item": random.choice(item_count, 2 * count, p=popularity / popularity.sum()),
    }
    pairs = pl.DataFrame(drawn).unique(maintain_order=True)
    pairs.slice(count, 5000).write_csv(folder / "pairs.csv")
    pairs = pairs.head(count)
    tastes = random.normal(size=(user_count, 3))[pairs["user"].to_numpy()]
    traits = random.normal(size=(item_count, 3))[pairs["item"].to_numpy()]
    values = 3 + (tastes * traits).sum(axis=1) / 2 + random.normal(0, 0.6, len(pairs))
    pairs.with_columns(rating=values.round().clip(1, 5)).write_csv(folder / "ratings.csv")
    ends = random.integers(user_count, size=(3 * user_count, 2))
    pl.DataFrame(ends, ["source", "target"]).write_csv(folder / "trust.csv")


def scale(count: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        # In a process of its own, since a command's peak memory starts at its parent's.
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            pool.submit(write_synthetic, Path(scratch), count).result()
        files = [Path(scratch) / f"{name}.csv" for name in ("ratings", "trust", "pairs")]
        for name in METHODS:
            measured = measure_command("predict", *files, "--algorithm", name)
            print(f"{name}, 5,000 pairs from {count:,} synthetic ratings: {measured}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["accuracy", "speed", "scale"])
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--ratings", type=int, default=1_000_000)
    parser.add_argument("--seeds", nargs="*", type=int, default=[0, 1, 2])
    arguments = parser.parse_args()
    if arguments.part == "scale":
        scale(arguments.ratings)
    elif arguments.folder is None:
        parser.error(f"{arguments.part} needs a FOLDER")
    elif arguments.part == "speed":
        speed(arguments.folder)
    else:
        accuracy(arguments.folder, arguments.seeds)


if __name__ == "__main__":
    main()
