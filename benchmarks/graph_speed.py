"""The speed of inference beside igraph and networkx, and its time and memory on Epinions.

python -m benchmarks.graph_speed FOLDER [eigentrust] [paths] [epinions]

networkx is timed on the first tenth of the pairs, and extrapolated.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import igraph
import networkx as nx
import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from benchmarks.networkx_trust import score_pair
from benchmarks.public_graphs import FILES, read_graph
from benchmarks.timing import timed
from trustsurvey.defaults import DEFAULT_DEPTH
from trustsurvey.sources.edges import read_edges
from trustsurvey.trust import infer, personal_trust
from trustsurvey.trust.graph_algorithms import GRAPH_ALGORITHMS

SOURCES = 1000
PAIRS = 10_000
PEER_PAIRS = 1000
CHECKED_SOURCES = 10


def eigentrust(folder: Path) -> None:
    graph = read_graph(folder, "advogato")
    sources = np.random.default_rng(0).choice(np.unique(graph.sources), SOURCES, replace=False)
    ids = [graph.nodes[source] for source in sources]
    peer = igraph.Graph(graph.size, np.column_stack([graph.sources, graph.targets]), directed=True)
    peer.es["weight"] = graph.weights.tolist()
    ours, seconds = timed(lambda: personal_trust(graph, ids), repeats=3)
    rank = partial(peer.personalized_pagerank, weights="weight")
    # One thread, as ours has.
    with threadpool_limits(1):
        theirs, peer_seconds = timed(lambda: [rank(reset_vertices=s) for s in sources.tolist()], 2)

    exact = nx.from_scipy_sparse_array(graph.matrix(), create_using=nx.DiGraph)
    pagerank = partial(nx.pagerank, exact, tol=1e-19, max_iter=1000)
    rows = [
        list(pagerank(personalization={source: 1}).values()) for source in sources[:CHECKED_SOURCES]
    ]
    errors = [
        abs(np.array(found[:CHECKED_SOURCES]) - rows).sum(axis=1).max() for found in (ours, theirs)
    ]
    print(
        f"eigentrust, {SOURCES:,} sources: {seconds:.2f} s, igraph {peer_seconds:.2f} s "
        f"({peer_seconds / seconds:.1f}x). Largest summed difference from a converged networkx, "
        f"on {CHECKED_SOURCES} sources: {errors[0]:.0e}, igraph {errors[1]:.0e}"
    )


def paths(folder: Path) -> None:
    graph, random = read_graph(folder, "advogato").without_loops(), np.random.default_rng(0)
    peer = nx.from_scipy_sparse_array(graph.matrix(), create_using=nx.DiGraph)
    edges = random.choice(len(graph.weights), PAIRS, replace=False)
    strangers = np.column_stack(
        [
            random.choice(np.unique(graph.sources), 2 * PAIRS),
            random.choice(np.unique(graph.targets), 2 * PAIRS),
        ]
    )
    for kind, pairs in {
        "random pairs": strangers[strangers[:, 0] != strangers[:, 1]][:PAIRS].tolist(),
        "stated edges": np.column_stack([graph.sources, graph.targets])[edges].tolist(),
    }.items():
        ids = [(graph.nodes[source], graph.nodes[sink]) for source, sink in pairs]
        for name, depth in ("tidal", graph.size), ("mole", DEFAULT_DEPTH):
            ours, seconds = timed(partial(infer, graph, ids, name), repeats=3)
            started = time.perf_counter()
            theirs = [
                score_pair(peer, name, source, sink, depth) for source, sink in pairs[:PEER_PAIRS]
            ]
            peer_seconds = (time.perf_counter() - started) * PAIRS / PEER_PAIRS
            np.testing.assert_allclose(ours[:PEER_PAIRS], theirs, rtol=1e-9)
            print(
                f"{name}, {PAIRS:,} {kind}: {seconds:.3f} s, networkx {peer_seconds:.1f} s "
                f"({peer_seconds / seconds:.0f}x), with equal scores",
                flush=True,
            )


def epinions(folder: Path, algorithms: list[str]) -> None:
    """The whole `infer` command. The learned models get a fifth of the edges to predict."""
    edges = read_edges(folder / FILES["epinions"]).sample(fraction=1, shuffle=True, seed=0)
    with tempfile.TemporaryDirectory() as scratch:
        edges_file, pairs_file = Path(scratch, "edges.csv"), Path(scratch, "pairs.csv")
        for name in algorithms:
            count = len(edges) // 5 if name.startswith("learned") else 1000
            edges[count:].write_csv(edges_file)
            edges[:count].select(pl.exclude("weight")).write_csv(pairs_file)
            command = ["trustsurvey", "infer", edges_file, pairs_file, "--algorithm", name]
            started = time.perf_counter()
            with subprocess.Popen(
                [sys.executable, "-m", *map(str, command)],
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            ) as process:
                _, status, usage = os.wait4(process.pid, 0)
            assert status == 0, f"{name} failed"
            print(
                f"{name}, {count:,} pairs: {time.perf_counter() - started:.1f} s, "
                f"{usage.ru_maxrss * 1024 / 1e9:.2f} GB",  # Linux counts in KiB
                flush=True,
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("parts", nargs="*", default=["eigentrust", "paths", "epinions"])
    parser.add_argument("--algorithms", nargs="+", default=list(GRAPH_ALGORITHMS))
    arguments = parser.parse_args()
    parts = {
        "eigentrust": partial(eigentrust, arguments.folder),
        "paths": partial(paths, arguments.folder),
        "epinions": partial(epinions, arguments.folder, arguments.algorithms),
    }
    for part in arguments.parts:
        parts[part]()


if __name__ == "__main__":
    main()
