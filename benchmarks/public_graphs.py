"""The public graphs, in a folder that has a subfolder for each."""

from pathlib import Path

import numpy as np

from trustsurvey.sources.edges import read_edges
from trustsurvey.trust import TrustGraph

FILES = {
    "bitcoin-otc": "bitcoin-otc/soc-sign-bitcoinotc.csv.gz",
    "wikipedia": "wiki-elections/votes.tsv.gz",
    "slashdot": "slashdot/soc-sign-Slashdot090221.txt.gz",
    "epinions": "epinions/soc-sign-epinions.txt.gz",
    "advogato": "advogato/out.advogato.gz",
}
# Master, Journeyer, Apprentice and Observer, as Lin, Gao and Li (2020) map them.
ADVOGATO_LEVELS = (0.9, 0.7, 0.4, 0.1)


def read_graph(folder: Path, name: str) -> TrustGraph:
    return TrustGraph.of(read_edges(folder / FILES[name]))


def read_advogato_levels(folder: Path) -> TrustGraph:
    rows = np.loadtxt(folder / "advogato/advogato-rating_4_label.txt.gz", dtype=int)
    sources, targets = rows[:, :2].T.tolist()
    return TrustGraph.of(zip(sources, targets, rows[:, 2:] @ ADVOGATO_LEVELS, strict=True))
