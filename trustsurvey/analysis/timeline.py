"""Clusters and centrality through time, and who stays central."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

import networkx as nx
import polars as pl

from trustsurvey.errors import InputError

WINDOWS = {"day": "1d", "week": "1w", "month": "1mo", "quarter": "1q", "year": "1y"}
MAX_WINDOWS = 1000
CENTRAL_SHARE = 0.1
SAME_CLUSTER = 0.25  # the least Jaccard overlap with a cluster of the window before


@dataclass(frozen=True)
class Timeline:
    """`people` has a row per window and active person: cluster, centrality and central.

    `windows` has a row for each window with any events, and `core` one for each lasting member.
    """

    people: pl.DataFrame
    windows: pl.DataFrame
    core: pl.DataFrame


def follow(
    events: pl.DataFrame, window: str = "month", core_share: float = 0.5, seed: int = 0
) -> Timeline:
    """Follow `events`, of ego, alter, direction, time and amount, through calendar windows.

    Clusters are Louvain's, on ties of either direction. Centrality is PageRank from those who act
    to those they address, over its mean. The top tenth of a window are central, and the core are
    those who are central in at least `core_share` of the windows.
    """
    by_window = _ties(events, window).partition_by("window", as_dict=True, include_key=False)
    if not 0 < len(by_window) <= MAX_WINDOWS:
        raise InputError(
            f"There are {len(by_window):,} windows with interactions, not 1 to {MAX_WINDOWS:,}."
            + (" Choose a longer --window." if by_window else "")
        )
    parts, summaries, numbers = [], [], count(1)
    cluster_of: dict[str, int] = {}
    for (start,), ties in by_window.items():
        # Numbered, since sets of text, and so Louvain's sums, change their order from run to run.
        names = pl.concat([ties["actor"], ties["target"]]).unique().sort()
        numbered = ties.cast(dict.fromkeys(("actor", "target"), pl.Enum(names)))
        directed = nx.DiGraph()
        directed.add_weighted_edges_from(numbered.select(pl.all().to_physical()).iter_rows())
        mutual = nx.from_scipy_sparse_array(
            (matrix := nx.to_scipy_sparse_array(directed, range(len(names)))) + matrix.T
        )
        clusters = nx.community.louvain_communities(mutual, seed=seed)
        members = [names.gather(sorted(cluster)).to_list() for cluster in clusters]
        cluster_of = _carry_numbers(members, cluster_of, numbers)
        ranks = nx.pagerank(directed, tol=1e-10, max_iter=1000)
        parts.append(
            pl.DataFrame({"person": names}).select(
                window=start,
                person="person",
                cluster=pl.Series([cluster_of[name] for name in names]),
                centrality=pl.Series([ranks[node] * len(names) for node in range(len(names))]),
            )
        )
        summaries.append(
            {
                "window": start,
                "people": len(names),
                "ties": mutual.number_of_edges(),
                "clusters": len(clusters),
                "largest": max(map(len, clusters)),
                "modularity": nx.community.modularity(mutual, clusters),
            }
        )
    return _summarise(pl.concat(parts), pl.DataFrame(summaries), core_share)


def _ties(events: pl.DataFrame, window: str) -> pl.DataFrame:
    if window not in WINDOWS:
        raise InputError(f"There is no window {window!r}. Choose from: {', '.join(WINDOWS)}.")
    ego_acts = pl.when(pl.col("direction") == "out")
    return (
        events.filter(pl.col("amount") > 0, pl.col("time").is_not_null())
        .group_by(
            window=pl.col("time").dt.truncate(WINDOWS[window]).dt.date(),
            actor=ego_acts.then("ego").otherwise("alter"),
            target=ego_acts.then("alter").otherwise("ego"),
        )
        .agg(pl.col("amount").sum())
        .sort("window", "actor", "target")
    )


def _carry_numbers(
    clusters: list[list[str]], before: dict[str, int], unused: Iterator[int]
) -> dict[str, int]:
    """Each person's cluster number. A cluster keeps that of the earlier one it is most like."""
    clusters = sorted(clusters, key=lambda members: (-len(members), members))
    sizes = Counter(before.values())
    overlaps = [
        (shared / (len(members) + sizes[number] - shared), place, number)
        for place, members in enumerate(clusters)
        for number, shared in Counter(before[one] for one in members if one in before).items()
    ]
    numbers: dict[int, int] = {}
    for overlap, place, number in sorted(overlaps, reverse=True):
        if overlap >= SAME_CLUSTER and place not in numbers and sizes.pop(number, 0):
            numbers[place] = number
    numbered = [(numbers.get(place) or next(unused), ones) for place, ones in enumerate(clusters)]
    return {person: number for number, members in numbered for person in members}


def _summarise(people: pl.DataFrame, windows: pl.DataFrame, core_share: float) -> Timeline:
    centrality = pl.col("centrality").round(6)
    place = centrality.rank("min", descending=True)
    # Where most are tied, as those whom nobody addresses are, they are not all central.
    central = (place <= (CENTRAL_SHARE * pl.len()).round(9).ceil()) & (centrality >= 1)
    people = people.with_columns(central=central.over("window")).sort(
        "window", -centrality, "person"
    )
    core = (
        people.group_by("person")
        .agg(
            pl.col("central").sum(),
            active=pl.len(),
            centrality=pl.col("centrality").sum() / len(windows),
        )
        .filter(pl.col("central") / len(windows) >= core_share)
        .sort(["central", "centrality", "person"], descending=[True, True, False])
    )
    people = people.with_columns(core=pl.col("person").is_in(core["person"].implode()))
    leaders = people.group_by("window").agg(
        pl.col("core").sum(), most_central=pl.col("person").first()
    )
    return Timeline(people, windows.join(leaders, on="window", maintain_order="left"), core)
