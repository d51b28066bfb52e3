"""A timeline as a figure: the clusters above, the lasting core below."""

import warnings
from pathlib import Path

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm

from trustsurvey.analysis.figures import COLOURS, new_figure, save_figure
from trustsurvey.analysis.timeline import Timeline

MOST_PEOPLE = 25
MOST_LABELS = 12
_LASTING_COLOURS = COLOURS[:6]


def plot_timeline(timeline: Timeline, path: Path) -> None:
    starts = timeline.windows["window"]
    people = timeline.people.with_columns(place=pl.col("window").rank("dense") - 1)
    core = timeline.core["person"].head(MOST_PEOPLE).to_list()
    height = 0.8 + 0.16 * len(core)
    with new_figure(8, 3.6 + height) as figure, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        above, below = figure.subplots(2, sharex=True, height_ratios=[2.6, height])
        _draw_clusters(above, people)
        _draw_core(below, people, core, len(starts))
        shown = f", first {len(core)} of" if len(core) < len(timeline.core) else ":"
        below.set_title(f"The lasting core{shown} {len(timeline.core)}", loc="left")
        ticks = range(0, len(starts), -(-len(starts) // MOST_LABELS))
        below.set_xticks(ticks, [str(starts[tick]) for tick in ticks], rotation=30, ha="right")
        below.set_xlabel("Start of the window")
        save_figure(figure, path)


def _draw_clusters(axes: Axes, people: pl.DataFrame) -> None:
    sizes = people.group_by("place", "cluster").len("size")
    lives = sizes.group_by("cluster").agg(pl.col("size").sum(), windows=pl.len())
    lasting = lives.filter(pl.col("windows") > 1).sort("size", "cluster", descending=True)
    order = lasting["cluster"].head(len(_LASTING_COLOURS)).to_list()
    layer = pl.col("cluster").replace_strict(order, range(len(order)), default=len(order))
    sizes = sizes.with_columns(layer=layer).sort("layer", -pl.col("size").cast(int), "cluster")
    sizes = sizes.with_columns(top=pl.col("size").cum_sum().over("place"))
    # Clusters too thin to see share one bar, which keeps the figure quick to draw.
    thin = (pl.col("layer") == len(order)) & (pl.col("size") < pl.col("top").max() / 100)
    bars = sizes.group_by("place", "layer", pl.when(~thin).then("cluster"), maintain_order=True)
    drawn = bars.agg(pl.col("size").sum(), pl.col("top").max())
    for (place,), part in drawn.group_by("layer", maintain_order=True):
        is_lasting = place < len(order)
        axes.bar(
            part["place"],
            part["size"],
            bottom=part["top"] - part["size"],
            color=_LASTING_COLOURS[place] if is_lasting else "#cccccc",
            label=f"cluster {order[place]}" if is_lasting else "others",
            edgecolor="white",
            linewidth=0.4,
        )
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
    axes.set_ylabel("People")
    axes.set_title("Clusters, with the largest that outlast a window in colour", loc="left")


def _draw_core(axes: Axes, people: pl.DataFrame, core: list[str], windows: int) -> None:
    labels = [person if len(person) <= 30 else person[:29] + "…" for person in core]
    axes.set_yticks(range(len(core)), labels)
    if not core:
        return
    centrality = np.full((len(core), windows), np.nan)
    rows = people.filter(pl.col("person").is_in(core)).select("person", "place", "centrality")
    for person, place, value in rows.iter_rows():
        centrality[core.index(person), place] = value
    highest = max(2, np.nanmax(centrality))
    image = axes.imshow(centrality, aspect="auto", cmap="viridis_r", norm=LogNorm(0.5, highest))
    bar = axes.figure.colorbar(image, cax=axes.inset_axes((1.02, 0, 0.025, 1)), format="%g")
    bar.set_ticks([tick for tick in (1, 2, 5, 10, 20, 50, 100, 1000) if tick <= highest])
    bar.minorticks_off()
    bar.set_label("Centrality\n(mean 1; white: absent)")
